"""A note's attachments, and the words that stand for each."""

from macwright.appdata.notes.body import INLINE, NOTE_LINK, TABLE, WEB_LINK
from macwright.appdata.notes.rows import AttachmentRow, NoteRow, NotesDb, read_attachments, read_media
from macwright.core.text import one_line

_MAX_NAME_CHARS = 300
_UNTITLED = {
    "com.apple.notes.gallery": "Scan",
    "com.apple.paper.doc": "Scan",
    "com.apple.paper": "Drawing",
    "com.apple.drawing": "Drawing",
    "com.apple.m4a-audio": "Recording",
}
"""By how their types start."""


class Attachments:
    """The attachments of all notes, as one call sees them."""

    def __init__(self, db: NotesDb) -> None:
        self._by_note = read_attachments(db)
        self._media = read_media(db)

    def of(self, note: NoteRow) -> list[AttachmentRow]:
        """With those that have since been removed from its text. A locked note gives none."""
        return [] if note.is_locked else self._by_note.get(note.id, [])

    def filename(self, row: AttachmentRow) -> str:
        return self._media[row.media_id].filename if row.media_id in self._media else ""

    def name(self, row: AttachmentRow) -> str:
        """The name of its file, or else its title. Notes names a drawing's or a scan's file itself."""
        untitled = next((name for start, name in _UNTITLED.items() if row.type.startswith(start)), "")
        if untitled:
            return one_line(row.title, _MAX_NAME_CHARS) or untitled
        return one_line(self.filename(row) or row.title or link_of(row), _MAX_NAME_CHARS) or "Attachment"


def is_file(row: AttachmentRow) -> bool:
    """False for tags, mentions, links and tables, all of which are in the note's Markdown."""
    return not row.type.startswith(INLINE) and row.type not in (TABLE, WEB_LINK)


def link_of(row: AttachmentRow) -> str:
    return row.address if row.type in (WEB_LINK, NOTE_LINK) else ""
