"""`messages export`: pages from the tools go to a writer one at a time, so memory stays flat."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from macwright.cli.tool_runner import ToolRunner, progress_bar
from macwright.core.errors import ToolError
from macwright.core.files import expand_home
from macwright.core.results import Json, Picture
from macwright.toolsets.messages.export.formats import make_writer

_PAGE = 1000
_PICTURE_EDGE = 1024
_FORMAT_OF_SUFFIX = {
    **dict.fromkeys(("", ".jsonl", ".ndjson", ".json"), "jsonl"),
    **dict.fromkeys((".md", ".markdown"), "md"),
    **dict.fromkeys((".html", ".htm"), "html"),
}


def export_messages(
    session: ToolRunner,
    arguments: dict[str, Any],
    output: str | None,
    format_name: str | None,
    *,
    replace: bool,
) -> int:
    def picture(attachment_id: int) -> Picture | None:
        try:
            given = {"attachment_id": attachment_id, "max_edge": _PICTURE_EDGE}
            return session.run("messages_get_attachment", given).picture
        except ToolError:
            return None  # Offloaded to iCloud, most likely. The page still names it.

    path = None if output in (None, "-") else expand_home(output or "").absolute()
    format_name = format_name or _FORMAT_OF_SUFFIX.get(path.suffix.lower() if path else "")
    if format_name is None:
        remedy = "End the name in .jsonl, .md or .html, or pass --format."
        raise ToolError("invalid_argument", f"No format goes with the name {output}.", remedy)
    writer = make_writer(format_name, picture)
    chats, count = _chats(session, arguments), 0
    total = sum(chat.get("message_count", 0) for chat in chats)
    with _destination(path, replace) as out, progress_bar() as progress:
        out.write(writer.begin(chats[0]["name"] if len(chats) == 1 else "Messages").encode())
        for chat in chats:
            for number, message in enumerate(
                _messages(session, {**arguments, "chat": None, "chat_id": chat["id"]})
            ):
                heading = "" if number else writer.chat(chat)
                out.write((heading + writer.message(message)).encode())
                count += 1
                if path and count % _PAGE == 0:
                    progress(count, max(count, total), "Exporting")
        out.write(writer.end().encode())
    return count


def _chats(session: ToolRunner, arguments: dict[str, Any]) -> list[Json]:
    chats: list[Json] = []
    offset: int | None = 0
    while offset is not None:
        shared = {name: arguments[name] for name in ("max_chars", "include_deleted")}
        page = session.data("messages_list_chats", limit=_PAGE, offset=offset, **shared)
        chats += page["chats"]
        offset = page.get("next_offset")
    if arguments["chat"] is None:
        return [*chats, session.data("messages_read_chat", chat_id=0, limit=1)["chat"]]
    named = session.data("messages_read_chat", **arguments, limit=1)["chat"]
    return [next((chat for chat in chats if chat["id"] == named["id"]), named)]


def _messages(session: ToolRunner, arguments: dict[str, Any]) -> Iterator[Json]:
    cursor = None
    while True:
        page = session.data("messages_read_chat", **arguments, from_oldest=True, limit=_PAGE, cursor=cursor)
        yield from page["messages"]
        if not (cursor := page.get("newer")):
            return


@contextmanager
def _destination(path: Path | None, replace: bool) -> Iterator[IO[bytes]]:
    if path is None:
        yield sys.stdout.buffer
        return
    if path.exists() and not path.is_file():  # A pipe or a device.
        with path.open("wb") as stream:
            yield stream
        return
    if path.exists() and not replace:
        raise ToolError(
            "file_error", f"{path} exists.", "Choose another name, or pass --force to replace it."
        )
    if not path.parent.is_dir():
        raise ToolError("file_error", f"There is no folder {path.parent}.", "Make it, or choose another.")
    # Private, and put in place only when whole, so that a failure leaves an earlier export as it was.
    descriptor, partial = tempfile.mkstemp(dir=path.parent, prefix=".macwright-", suffix=".partial")
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
        Path(partial).replace(path)
    finally:
        Path(partial).unlink(missing_ok=True)
