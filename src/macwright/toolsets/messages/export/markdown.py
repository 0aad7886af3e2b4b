"""Markdown in which nobody's text can become markup."""

import re

from macwright.core.results import Json
from macwright.core.text import one_line, printable
from macwright.toolsets.messages.export.labels import day_of, details, flags, members, time_of

_MARKUP = re.compile(r"[\\`*_\[\]<>|~$#]|&(?=#?\w+;)|^[-+=]|(?<=\d)[.)](?=\s|$)")


class Markdown:
    def __init__(self) -> None:
        self._day = ""

    def begin(self, title: str) -> str:
        return ""

    def chat(self, chat: Json) -> str:
        self._day = ""
        return f"# {_inline(chat['name'])}\n\n{_inline(members(chat))}\n\n"

    def message(self, message: Json) -> str:
        day = day_of(message)
        heading, self._day = ("" if day == self._day else f"## {day}\n\n"), day
        if "event" in message:
            return f"{heading}*{time_of(message)} {_inline(message['event']['text'])}*\n\n"
        about = " · ".join([time_of(message), *map(_inline, flags(message))])
        lines = [f"**{_inline(message['sender'])}** {about}"]
        lines += [_escape(line) for line in printable(message.get("text", "")).split("\n") if line.strip()]
        notes = [f"> {_inline(detail)}" for detail in details(message)]
        return heading + "\n".join("  \n".join(block) for block in (lines, notes) if block) + "\n\n"

    def end(self) -> str:
        return ""


def _escape(line: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", line.strip())


def _inline(text: str) -> str:
    return _escape(printable(one_line(text, len(text))))
