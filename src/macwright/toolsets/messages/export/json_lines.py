"""The JSON Lines export: one message a line, with its chat's id and name."""

import re
from collections.abc import Iterator

from macwright.core.results import compact_json
from macwright.toolsets.messages.export.stream import ChatStream

# JSON allows these in a string. But a terminal obeys them, or `splitlines` ends a line there.
_RAW_CONTROLS = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def render_json_lines(chats: ChatStream) -> Iterator[str]:
    for chat, messages in chats:
        for message in messages:
            line = compact_json({"chat_id": chat["id"], "chat": chat["name"], **message})
            yield _RAW_CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", line) + "\n"
