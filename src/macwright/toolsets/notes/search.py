"""Searching notes. A library is small enough to scan, so there is no index."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from macwright.appdata.core_data import APPLE_EPOCH
from macwright.appdata.notes.body import PLACEHOLDER
from macwright.appdata.notes.rows import Folder, NoteRow, read_bodies
from macwright.appdata.words.query import Words
from macwright.appdata.words.snippets import snippet
from macwright.core.cursors import make_cursor, read_cursor
from macwright.core.limits import DEFAULT_MAX_CHARS
from macwright.core.results import count_fitting, omit_empty
from macwright.core.time_range import TimeRange
from macwright.toolsets.notes.attachments import Attachments
from macwright.toolsets.notes.library import Library, folder_names
from macwright.toolsets.notes.results import FoundNote, NotePage
from macwright.toolsets.notes.search_text import SEPARATOR, SearchText, plain_text
from macwright.toolsets.notes.service import Notes

DateField = Literal["modified", "created"]
Position = tuple[int, ...]
"""A note's date in microseconds, and its id."""

_MAX_FOLDERS_LISTED = 100
_NO_DATE = -(2**62)


@dataclass(frozen=True)
class NoteQuery:
    """The arguments of one search."""

    words: Words
    dates: TimeRange
    limit: int
    folder: str = ""
    dated_by: DateField = "modified"
    include_deleted: bool = False
    older_than: Position | None = None

    def date_of(self, note: NoteRow) -> float | None:
        return note.created if self.dated_by == "created" else note.modified

    def position(self, note: NoteRow) -> Position:
        date = self.date_of(note)
        return _NO_DATE if date is None else int(date * 1e6), note.id


def read_position(cursor: str) -> tuple[Position, TimeRange]:
    """Where the last page ended, and the dates that it used."""
    position, dates = read_cursor("notes", cursor, 2)
    return position, TimeRange.from_bytes(dates)


def search_notes(notes: Notes, library: Library, query: NoteQuery) -> NotePage:
    folders = library.find_folders(query.folder) if query.folder else list(library.folders.values())
    left_out = set()
    if not query.include_deleted and not (query.folder and all(each.is_trash for each in folders)):
        left_out = {each.id for each in folders if each.is_trash}
    found = _passing_filters(library, folders, query)
    gaps = []
    if query.words:
        texts = notes.texts.current(library)
        gaps += _unreadable([each for each in found if not texts[each.id].is_whole], left_out)
        found = _matching(found, texts, query.words, library.db.call.check)
    matches = [each for each in found if each.folder_id not in left_out]
    if query.words and len(matches) < len(found):
        gaps.append(f"Left out: {len(found) - len(matches)} in Recently Deleted.")
    if not query.folder and (older := notes.count_in_older_store(library.db.call)):
        gaps.append(
            f"Up to {older} in mail accounts were not searched: the recipe `notes_search` reaches them."
        )

    page = NotePage(notes=[], total=len(matches))
    if query.folder or not (query.words or query.older_than):
        searched = folder_names(each for each in folders if each.id not in left_out)
        page["folders"] = searched[:_MAX_FOLDERS_LISTED]
    if gaps:
        page["not_seen"] = " ".join(gaps)
    return _fill_page(query.dates.add_to(page), library, matches, query)


def _passing_filters(library: Library, folders: Sequence[Folder], query: NoteQuery) -> list[NoteRow]:
    notes = library.notes
    if query.folder:
        ids = {folder.id for folder in folders}
        notes = [note for note in notes if note.folder_id in ids]
    if query.dates:
        start, stop = query.dates.seconds_since(APPLE_EPOCH)
        notes = [note for note in notes if (date := query.date_of(note)) is not None and start <= date < stop]
    return notes


def _matching(
    notes: list[NoteRow], texts: dict[int, SearchText], words: Words, check: Callable[[], None]
) -> list[NoteRow]:
    """One group of terms at a time, so that each narrows what the next must read."""
    for group in words.required:
        check()
        matched = {note.id for term in group for note in notes if term.find(texts[note.id].folded)}
        notes = [note for note in notes if note.id in matched]
    for term in words.excluded:
        check()
        notes = [note for note in notes if not term.find(texts[note.id].folded)]
    return notes


def _unreadable(notes: Sequence[NoteRow], left_out: set[int]) -> list[str]:
    searched = [note for note in notes if note.folder_id not in left_out]
    locked = sum(bool(note.is_locked) for note in searched)
    counts = {"locked": locked, "damaged or not downloaded": len(searched) - locked}
    kinds = " and ".join(f"{count} {kind}" for kind, count in counts.items() if count)
    return [f"Searched by title only: {kinds}."] if kinds else []


def _fill_page(page: NotePage, library: Library, matches: Sequence[NoteRow], query: NoteQuery) -> NotePage:
    remaining = sorted(matches, key=query.position, reverse=True)
    if query.older_than:
        remaining = [note for note in remaining if query.position(note) < query.older_than]
    shown = remaining[: query.limit]
    attachments = Attachments(library.db)
    bodies = read_bodies(library.db, [note.id for note in shown])
    described = []
    for note in shown:
        text = plain_text(note, bodies.get(note.id), attachments)
        excerpt = (
            "" if note.is_locked else _excerpt(note, note.preview if text is None else text, query.words)
        )
        described.append(omit_empty(FoundNote(**library.header(note), snippet=excerpt)))
    count = count_fitting(described, DEFAULT_MAX_CHARS, beside=page)
    page["notes"] = described[:count]
    if count < len(remaining):
        page["truncated"] = True
        page["cursor"] = make_cursor("notes", query.position(shown[count - 1]), query.dates.to_bytes())
    return page


def _excerpt(note: NoteRow, text: str, words: Words) -> str:
    """From the note's own words, unless the match is in a link's address or in an attachment."""
    own, *added = text.replace(PLACEHOLDER, " ").split(SEPARATOR)
    first_line, _, rest = own.lstrip().partition("\n")
    if first_line.strip() == note.title.strip():
        own = rest
    any_term = Words((tuple(words.terms),))
    return snippet(words, " … ".join([own, *dict.fromkeys(filter(any_term.matches, added))]).strip(" …\n"))
