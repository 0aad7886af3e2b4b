"""The export formats. A writer turns each piece into text as it comes, and keeps no messages."""

from typing import Protocol

from macwright.core.results import Json, compact_json
from macwright.toolsets.messages.export.html import Html, PictureLoader
from macwright.toolsets.messages.export.markdown import Markdown


class Writer(Protocol):
    def begin(self, title: str) -> str: ...

    def chat(self, chat: Json) -> str: ...

    def message(self, message: Json) -> str: ...

    def end(self) -> str: ...


class JsonLines:
    def __init__(self) -> None:
        self._chat: Json = {}

    def begin(self, title: str) -> str:
        return ""

    def chat(self, chat: Json) -> str:
        self._chat = {"chat_id": chat["id"], "chat": chat["name"]}
        return ""

    def message(self, message: Json) -> str:
        line = compact_json({**self._chat, **message})
        # Some readers, Python's `splitlines` among them, also end a line at these.
        return (
            line.replace("\x85", "\\u0085").replace("\u2028", "\\u2028").replace("\u2029", "\\u2029") + "\n"
        )

    def end(self) -> str:
        return ""


def make_writer(name: str, load_picture: PictureLoader) -> Writer:
    return Html(load_picture) if name == "html" else JsonLines() if name == "jsonl" else Markdown()
