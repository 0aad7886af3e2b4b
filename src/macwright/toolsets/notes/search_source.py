"""Notes as a source of `search_everything`."""

from macwright.appdata.words.query import parse_words
from macwright.core.context import CallContext
from macwright.core.search_source import Hit, SourceAnswer, SourceQuery, cannot_filter_by_person
from macwright.toolsets.notes.results import FoundNote
from macwright.toolsets.notes.search import NoteQuery, search_notes
from macwright.toolsets.notes.service import Notes
from macwright.toolsets.notes.tools import notes_read, notes_search


def search(notes: Notes, call: CallContext, query: SourceQuery) -> SourceAnswer:
    if query.person:
        raise cannot_filter_by_person("notes")
    wanted = NoteQuery(parse_words(query.words), query.dates, query.limit, needs_total=False)
    with notes.library(call) as library:
        page = search_notes(notes, library, wanted)
    hits = [_as_hit(note) for note in page["notes"]]
    return SourceAnswer(hits, notes_search.name, has_more="cursor" in page, not_seen=page.get("not_seen"))


def _as_hit(note: FoundNote) -> Hit:
    return Hit(
        id=note["id"],
        title=note["title"],
        date=note.get("modified"),
        place="/".join(filter(None, [note.get("account"), note.get("folder")])),
        snippet="(locked)" if "locked" in note else note.get("snippet"),
        read_with=f"{notes_read.name}(id)",
    )
