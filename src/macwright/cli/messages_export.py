"""`messages export`: fetch pages from the tools and write them out as they come, so memory stays flat."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO, Any, NotRequired, TypedDict

from macwright.cli.tool_runner import ToolRunner, progress_bar
from macwright.core.context import Progress
from macwright.core.errors import ToolError
from macwright.core.files import atomic_write, expand_home
from macwright.core.results import Picture, omit_empty
from macwright.core.time_range import UsedRange
from macwright.toolsets.messages.export.formats import FORMAT_OF_SUFFIX, render
from macwright.toolsets.messages.export.stream import ChatStream
from macwright.toolsets.messages.results.message_types import AppleChat, AppleMessage
from macwright.toolsets.messages.results.tool_types import ListedChat
from macwright.toolsets.messages.store.timeline import NO_CHAT
from macwright.toolsets.messages.tools import messages_get_attachment, messages_list_chats, messages_read_chat

_PAGE_SIZE = 1000
_PICTURE_EDGE = 1024


class ExportSummary(TypedDict):
    """What an export wrote."""

    exported: int
    """How many messages."""
    range: NotRequired[UsedRange]
    """The dates as they were understood, if any were given."""


def export_messages(
    runner: ToolRunner,
    arguments: dict[str, Any],
    output: str | None,
    format_name: str | None,
    *,
    replace: bool,
) -> ExportSummary:
    """Write to the file `output`, or else to stdout.

    `arguments` are those of `messages_read_chat`. Without a `chat` among them, every chat is exported.
    """
    path = None
    if output is not None and output != "-":
        path = expand_home(output).absolute()
    format_name = format_name or FORMAT_OF_SUFFIX.get(path.suffix.lower() if path else "")
    if format_name is None:
        remedy = "End the name in .jsonl, .md or .html, or pass --format."
        raise ToolError("invalid_argument", f"No format goes with the name {output}.", remedy)

    reader = _ExportReader(runner, arguments)
    with _open_output(path, replace) as file, progress_bar() as progress:
        # A progress bar would get mixed up with an export to stdout.
        chats = reader.stream(progress if path else None)
        for piece in render(format_name, reader.title, chats, partial(_load_picture, runner)):
            file.write(piece.encode())
    return omit_empty(ExportSummary(exported=reader.message_count, range=reader.dates))


class _ExportReader:
    """Reads the chats to export, a page at a time, and counts their messages."""

    def __init__(self, runner: ToolRunner, arguments: dict[str, Any]) -> None:
        self._runner = runner
        asked = {name: arguments[name] for name in ("after", "before", "during")}
        in_no_chat = runner.data(messages_read_chat, chat_id=NO_CHAT, limit=1, **asked)
        self.dates: UsedRange = in_no_chat.get("range", {})
        # Every chat gets the dates as they were first understood: `24h` moves on during an export.
        self._arguments = {**arguments, **dict.fromkeys(asked), **self.dates}
        listed = self._list_chats()
        self._chats: list[AppleChat]
        if arguments["chat"] is None:
            self._chats = [*listed, in_no_chat["chat"]]
        else:
            named = runner.data(messages_read_chat, **arguments, limit=1)["chat"]
            self._chats = [named]
            listed = [chat for chat in listed if chat["id"] == named["id"]]
        self._estimated_total = sum(chat["message_count"] for chat in listed)
        self.title = self._chats[0]["name"] if len(self._chats) == 1 else "Messages"
        self.message_count = 0

    def stream(self, progress: Progress | None) -> ChatStream:
        """Each chat that has something to export, with its messages."""
        for chat in self._chats:
            messages = self._read_messages(chat, progress)
            if first := next(messages, None):
                yield chat, chain([first], messages)

    def _list_chats(self) -> list[ListedChat]:
        arguments = {name: self._arguments[name] for name in ("max_chars", "include_deleted")}
        chats: list[ListedChat] = []
        offset: int | None = 0
        while offset is not None:
            page = self._runner.data(messages_list_chats, limit=_PAGE_SIZE, offset=offset, **arguments)
            chats += page["chats"]
            offset = page.get("next_offset")
        return chats

    def _read_messages(self, chat: AppleChat, progress: Progress | None) -> Iterator[AppleMessage]:
        arguments = {**self._arguments, "chat": None, "chat_id": chat["id"], "limit": _PAGE_SIZE}
        cursor = None
        while True:
            page = self._runner.data(messages_read_chat, **arguments, from_oldest=True, cursor=cursor)
            for message in page["messages"]:
                yield message
                self.message_count += 1
                if progress and self.message_count % _PAGE_SIZE == 0:
                    progress(self.message_count, max(self.message_count, self._estimated_total), "Exporting")
            cursor = page.get("newer")
            if not cursor:
                return


def _load_picture(runner: ToolRunner, attachment_id: int) -> Picture | None:
    arguments = {"attachment_id": attachment_id, "max_edge": _PICTURE_EDGE}
    try:
        return runner.run(messages_get_attachment, arguments).picture
    except ToolError:
        return None  # Offloaded to iCloud, most likely. The page still names it.


@contextmanager
def _open_output(path: Path | None, replace: bool) -> Iterator[IO[bytes]]:
    if path is None:
        yield sys.stdout.buffer
        return
    if path.exists() and not path.is_file():  # A pipe or a device.
        with path.open("wb") as stream:
            yield stream
        return
    if path.exists() and not replace:
        remedy = "Choose another name, or pass --force to replace it."
        raise ToolError("file_error", f"{path} exists.", remedy)
    if not path.parent.is_dir():
        raise ToolError("file_error", f"There is no folder {path.parent}.", "Make it, or choose another.")
    with atomic_write(path, private=True) as draft, draft.open("wb") as file:
        yield file
