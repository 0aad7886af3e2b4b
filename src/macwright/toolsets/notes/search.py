"""Searching notes. A library is small enough to scan, so there is no index."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Literal

from macwright.appdata.core_data import APPLE_EPOCH
from macwright.appdata.notes.body import PLACEHOLDER
from macwright.appdata.notes.rows import NoteRow, read_bodies
from macwright.appdata.words.query import Words
from macwright.appdata.words.snippets import snippet
from macwright.core.cursors import make_cursor, read_cursor
from macwright.core.limits import DEFAULT_MAX_CHARS
from macwright.core.results import count_fitting, omit_empty
from macwright.core.time_range import TimeRange
from macwright.toolsets.notes.attachments import Attachments
from macwright.toolsets.notes.library import Library, folder_names
from macwright.toolsets.notes.matching import matching_notes
from macwright.toolsets.notes.results import FoundNote, NotePage
from macwright.toolsets.notes.search_text import SEPARATOR, plain_text
from macwright.toolsets.notes.service import Notes

DateField = Literal["modified", "created"]
Position = tuple[int, ...]
"""A note's date in microseconds, and its id."""

_MAX_FOLDERS_LISTED = 100
_BEGINNING_CHARS = 600
"""Enough for a title and the snippet after it."""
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
    needs_total: bool = True
    """Without it, the scan stops as soon as it knows that there is a next page."""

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
    is_trash_wanted = query.include_deleted or (query.folder and all(each.is_trash for each in folders))
    searched = {each.id for each in folders if is_trash_wanted or not each.is_trash}
    matches = _notes_in(searched, library, query, purpose="searched")
    gaps = []
    if query.words:
        texts = notes.texts.current(library)
        matching = partial(matching_notes, texts=texts.folded, words=query.words, call=library.db.call)
        if texts.title_only:
            gaps += _unreadable([note for note in matches if note.id in texts.title_only])
        matches = list(islice(matching(matches), None if query.needs_total else query.limit + 1))
        trash = {each.id for each in folders} - searched
        if deleted := list(matching(_notes_in(trash, library, query, purpose="left out"))):
            gaps.append(f"Left out: {len(deleted)} in Recently Deleted.")
    if not query.folder and (older := notes.count_in_older_store(library.db.call)):
        gaps.append(
            f"Up to {older} in mail accounts were not searched: the recipe `notes_search` reaches them."
        )

    page = NotePage(notes=[], total=len(matches))
    if query.folder or not (query.words or query.older_than):
        page["folders"] = folder_names(each for each in folders if each.id in searched)[:_MAX_FOLDERS_LISTED]
    if gaps:
        page["not_seen"] = " ".join(gaps)
    return _fill_page(query.dates.add_to(page), library, matches, query)


def _notes_in(folder_ids: set[int], library: Library, query: NoteQuery, *, purpose: str) -> list[NoteRow]:
    """These folders' notes whose dates fit, newest first. The last order is kept for each `purpose`."""
    notes = (note for note in library.notes if note.folder_id in folder_ids)
    ordered = library.db.pool.cached(
        (_notes_in, purpose),
        lambda: sorted(notes, key=query.position, reverse=True),
        while_same=(library.version, folder_ids, query.dated_by),
    )
    if not query.dates:
        return ordered

    def count_from(seconds: float) -> int:
        return bisect_left(
            ordered, True, key=lambda note: (date := query.date_of(note)) is None or date < seconds
        )

    start, stop = query.dates.seconds_since(APPLE_EPOCH)
    return ordered[count_from(stop) : count_from(start)]


def _unreadable(notes: Sequence[NoteRow]) -> list[str]:
    locked = sum(bool(note.is_locked) for note in notes)
    counts = {"locked": locked, "damaged or not downloaded": len(notes) - locked}
    kinds = " and ".join(f"{count} {kind}" for kind, count in counts.items() if count)
    return [f"Searched by title only: {kinds}."] if kinds else []


def _fill_page(page: NotePage, library: Library, matches: list[NoteRow], query: NoteQuery) -> NotePage:
    if query.older_than:
        matches = [note for note in matches if query.position(note) < query.older_than]
    shown = matches[: query.limit]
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
    if count < len(matches):
        page["truncated"] = True
        page["cursor"] = make_cursor("notes", query.position(shown[count - 1]), query.dates.to_bytes())
    return page


def _excerpt(note: NoteRow, text: str, words: Words) -> str:
    """From the note's own words, unless the match is in a link's address or in an attachment."""
    if not words.terms:
        text = text[:_BEGINNING_CHARS]
    own, *added = text.replace(PLACEHOLDER, " ").split(SEPARATOR)
    first_line, _, rest = own.lstrip().partition("\n")
    if first_line.strip() == note.title.strip():
        own = rest
    any_term = Words((tuple(words.terms),))
    return snippet(words, " … ".join([own, *dict.fromkeys(filter(any_term.matches, added))]).strip(" …\n"))
