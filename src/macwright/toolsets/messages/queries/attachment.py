"""An attachment in a form that a model can take in."""

from macwright.core.pictures import load_picture
from macwright.core.results import Result, omit_empty
from macwright.core.text import decode_saved_text
from macwright.toolsets.messages.store.attachments import find_attachment
from macwright.toolsets.messages.store.source import MessagesDb

_TEXT_SUFFIXES = (".txt", ".md", ".csv", ".json", ".vcf", ".ics")
_MAX_TEXT_BYTES = 1_000_000


def show_attachment(db: MessagesDb, attachment_id: int, max_edge: int) -> Result:
    row, path = find_attachment(db, attachment_id)
    size = path.stat().st_size
    facts = omit_empty(
        {"id": row.id, "name": row.name, "mime_type": row.mime_type, "size": size, "path": str(path)}
    )
    if picture := load_picture(path, max_edge):
        return Result(facts, picture)
    is_text = (row.mime_type or "").startswith("text/") or row.name.lower().endswith(_TEXT_SUFFIXES)
    if is_text and size <= _MAX_TEXT_BYTES:
        try:
            return Result({**facts, "text": decode_saved_text(path.read_bytes())})
        except UnicodeDecodeError:
            pass
    return Result({**facts, "note": "It is not a picture or a short text. The file is at `path`."})
