"""The JSON Lines export: one message a line, with its chat's id and name."""

from collections.abc import Iterator

from macwright.core.results import compact_json
from macwright.toolsets.messages.export.stream import ChatStream


def render_json_lines(chats: ChatStream) -> Iterator[str]:
    for chat, messages in chats:
        for message in messages:
            line = compact_json({"chat_id": chat["id"], "chat": chat["name"], **message})
            yield _escape_line_separators(line) + "\n"


def _escape_line_separators(line: str) -> str:
    # JSON allows these in a string, but some readers, Python's `splitlines` among them, end a line there.
    return line.replace("\x85", "\\u0085").replace("\u2028", "\\u2028").replace("\u2029", "\\u2029")
