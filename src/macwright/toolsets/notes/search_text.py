"""The text by which each note is found. It is kept in memory, and never written to disk."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain, zip_longest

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


@dataclass(frozen=True)
class Texts:
    """What a search compares with `words`, by each note's id."""

    folded: dict[int, bytes] = field(default_factory=dict)
    """As UTF-8. One emoji would make a `str` four times as large, and as slow to scan."""
    title_only: set[int] = field(default_factory=set)
    """The notes whose body is locked, not downloaded or damaged."""


class SearchTexts:
    """The folded text of every note. After a write, only the notes that changed are decoded again."""

    def __init__(self) -> None:
        self._texts = Texts()
        self._source_hashes: dict[int, int] = {}
        self._version: object = None
        self._turn = threading.Semaphore()

    def current(self, library: Library) -> Texts:
        with acquired(self._turn, library.db.call):
            if self._version != library.version:
                self._refresh(library)
            return self._texts

    def _refresh(self, library: Library) -> None:
        call = library.db.call
        attachments = Attachments(library.db)
        notes = library.notes
        # A copy, since other calls may be reading the old texts. If this call is cut off, its work stays.
        self._version = None
        kept = self._texts.folded.keys() & {note.id for note in notes}
        self._texts = Texts({each: self._texts.folded[each] for each in kept}, self._texts.title_only & kept)
        self._source_hashes = {each: self._source_hashes[each] for each in kept}
        for start in range(0, len(notes), _NOTES_AT_ONCE):
            if start and len(self._source_hashes) < len(notes) - _NOTES_AT_ONCE:
                call.progress(start, len(notes), "Reading notes")
            batch = notes[start : start + _NOTES_AT_ONCE]
            bodies = read_bodies(library.db, [note.id for note in batch])
            for note in batch:
                blob = bodies.get(note.id)
                source_hash = hash((note, blob, *attachments.of(note)))
                if self._source_hashes.get(note.id) != source_hash:
                    call.check()
                    self._store(note, plain_text(note, blob, attachments))
                    self._source_hashes[note.id] = source_hash
        self._version = library.version

    def _store(self, note: NoteRow, text: str | None) -> None:
        self._texts.folded[note.id] = fold(f"{note.title}{SEPARATOR}{text or ''}").encode()
        if text is None:
            self._texts.title_only.add(note.id)
        else:
            self._texts.title_only.discard(note.id)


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
