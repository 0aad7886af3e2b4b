"""The Markdown export. Everything that people wrote is escaped, so that none of it becomes markup."""

import re
from collections.abc import Iterator
from itertools import groupby

from macwright.core.text import one_line, printable
from macwright.toolsets.messages.export import labels
from macwright.toolsets.messages.export.stream import ChatStream
from macwright.toolsets.messages.export.time_zone import time_zone_name
from macwright.toolsets.messages.results.message_types import AppleMessage

_MARKUP = re.compile(
    r"[\\`*_\[\]<>|~$#]"
    r"|&(?=#?\w+;)"  # An HTML entity.
    r"|^[-+=]"  # A bullet, a rule or a heading's underline.
    r"|(?<=\d)[.)](?=\s|$)"  # A numbered list.
)
_LINE_BREAK = "  \n"
_SPACING = re.compile("^ +| {2,}")
_NO_BREAK_SPACE = "\u00a0"
_TAB_WIDTH = 4


def render_markdown(chats: ChatStream) -> Iterator[str]:
    for chat, messages in chats:
        yield f"# {_escape_inline(chat['name'])}\n\n{_escape_inline(labels.members(chat))}\n\n"
        yield f"Times are in {_escape_inline(time_zone_name())}.\n\n"
        for day, messages_of_day in groupby(messages, labels.day_of):
            yield f"## {day}\n\n"
            yield from map(_render_message, messages_of_day)


def _render_message(message: AppleMessage) -> str:
    time = labels.time_of(message)
    if "event" in message:
        return f"*{time} {_escape_inline(message['event']['text'])}*\n\n"
    time_and_flags = " · ".join([time, *map(_escape_inline, labels.flags(message))])
    lines = [f"**{_escape_inline(message['sender'])}** {time_and_flags}"]
    if text := printable(message.get("text", "")).rstrip():
        lines += map(_keep_spacing, text.split("\n"))
    paragraph = _LINE_BREAK.join(lines)
    if details := labels.detail_lines(message):
        paragraph += "\n" + _LINE_BREAK.join(f"> {_escape_inline(detail)}" for detail in details)
    return paragraph + "\n\n"


def _keep_spacing(line: str) -> str:
    """Escape a line of a message. Markdown would drop its indent, or end the paragraph if it is blank."""
    line = _escape_line(line.rstrip().expandtabs(_TAB_WIDTH))
    return _SPACING.sub(lambda found: _NO_BREAK_SPACE * len(found[0]), line) or _NO_BREAK_SPACE


def _escape_line(line: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", line)


def _escape_inline(text: str) -> str:
    """Escape text that has to stay on one line."""
    return _escape_line(printable(one_line(text, len(text))))
