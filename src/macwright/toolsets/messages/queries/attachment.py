"""Getting an attachment in a form that a model can read: a picture, a text or a path."""

from contextlib import suppress

from macwright.core.files import FileTooLargeError, read_bounded
from macwright.core.pictures import load_picture
from macwright.core.results import Result, omit_empty
from macwright.core.text import decode_saved_text
from macwright.toolsets.messages.results.tool_types import AttachmentFile
from macwright.toolsets.messages.store.attachments import find_attachment
from macwright.toolsets.messages.store.source import MessagesDb

_TEXT_SUFFIXES = (".txt", ".md", ".csv", ".json", ".vcf", ".ics")
_MAX_TEXT_BYTES = 1_000_000


def load_attachment(db: MessagesDb, attachment_id: int, max_edge: int) -> Result[AttachmentFile]:
    row, path = find_attachment(db, attachment_id)
    size = path.stat().st_size
    file = omit_empty(
        AttachmentFile(id=row.id, name=row.name, mime_type=row.mime_type, size=size, path=str(path))
    )
    if picture := load_picture(path, max_edge, db.call):
        return Result(file, picture)
    is_text = (row.mime_type or "").startswith("text/") or row.name.lower().endswith(_TEXT_SUFFIXES)
    if is_text:
        with suppress(FileTooLargeError, UnicodeDecodeError):
            file["text"] = decode_saved_text(read_bounded(path, _MAX_TEXT_BYTES))
    if "text" not in file:
        file["note"] = "It is not a picture or a short text. The file is at `path`."
    return Result(file)
