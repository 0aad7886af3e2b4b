"""The text by which each note is found. It is kept in memory, and never written to disk."""

import threading
from collections.abc import Sequence
from itertools import chain, zip_longest
from typing import NamedTuple

from macwright.appdata.errors import DecodeError
from macwright.appdata.notes.body import INLINE, PLACEHOLDER, TABLE, SkimmedBody
from macwright.appdata.notes.rows import AttachmentRow, NoteRow, read_bodies
from macwright.appdata.words.folding import fold
from macwright.core.threads import acquired
from macwright.toolsets.notes.attachments import Attachments, link_of
from macwright.toolsets.notes.library import Library

SEPARATOR = "\0"
"""Between the parts of a note's text. No phrase matches across it."""
_NOTES_AT_ONCE = 500


class SearchText(NamedTuple):
    """What a search compares with `words`."""

    folded: bytes
    """As UTF-8. One emoji would make a `str` four times as large, and as slow to scan."""
    is_whole: bool
    """False if the body is locked, not downloaded or damaged."""
    source_hash: int


class SearchTexts:
    """The folded text of every note. After a write, only the notes that changed are decoded again."""

    def __init__(self) -> None:
        self._texts: dict[int, SearchText] = {}
        self._version: object = None
        self._turn = threading.Semaphore()

    def current(self, library: Library) -> dict[int, SearchText]:
        """By the note's id."""
        with acquired(self._turn, library.db.call):
            if self._version != library.version:
                self._refresh(library)
            return self._texts

    def _refresh(self, library: Library) -> None:
        call = library.db.call
        attachments = Attachments(library.db)
        notes = library.notes
        # A new dictionary, since other calls may be reading the old. If this one is cut off, its work stays.
        self._version = None
        self._texts = texts = {note.id: self._texts[note.id] for note in notes if note.id in self._texts}
        for start in range(0, len(notes), _NOTES_AT_ONCE):
            if start and len(texts) < len(notes) - _NOTES_AT_ONCE:
                call.progress(start, len(notes), "Reading notes")
            batch = notes[start : start + _NOTES_AT_ONCE]
            bodies = read_bodies(library.db, [note.id for note in batch])
            for note in batch:
                blob = bodies.get(note.id)
                source_hash = hash((note, blob, *attachments.of(note)))
                if note.id not in texts or texts[note.id].source_hash != source_hash:
                    call.check()
                    text = plain_text(note, blob, attachments)
                    folded = fold(f"{note.title}{SEPARATOR}{'' if text is None else text}")
                    texts[note.id] = SearchText(folded.encode(), text is not None, source_hash)
        self._version = library.version


def plain_text(note: NoteRow, blob: bytes | None, attachments: Attachments) -> str | None:
    """The text with its tags and tables in place, then what its links and files add. None if unreadable."""
    if note.is_locked or blob is None:
        return None
    try:
        body = SkimmedBody(blob)
        links = body.links()
    except DecodeError:
        return None
    rows = attachments.of(note)
    if not rows:
        return SEPARATOR.join([body.text, *links])
    positions = {row.id: body.position_of(row.identifier) for row in rows}
    placed = sorted((row for row in rows if positions[row.id] >= 0), key=lambda row: positions[row.id])
    placed_ids = {row.id for row in placed}
    inner = [row for row in rows if row.parent_id in placed_ids and row.id not in placed_ids]
    labels = [row.summary if row.type == TABLE else attachments.name(row) for row in placed]
    details = [part for row in (*placed, *inner) for part in _details(row, is_placed=row.id in placed_ids)]
    return SEPARATOR.join([_fill(body.text, labels), *links, *filter(None, details)])


def _fill(text: str, labels: Sequence[str]) -> str:
    """Put each label in its attachment's place, or after the text if the places cannot be told apart."""
    pieces = text.split(PLACEHOLDER)
    if len(pieces) != len(labels) + 1:
        return SEPARATOR.join([" ".join(pieces), *labels])
    return "".join(chain.from_iterable(zip_longest(pieces, (f"{label} " for label in labels), fillvalue="")))


def _details(row: AttachmentRow, *, is_placed: bool) -> list[str]:
    if row.type.startswith(INLINE):
        return [] if is_placed else [row.title]
    return [] if row.type == TABLE else [row.title, link_of(row), row.summary, row.recognized]
