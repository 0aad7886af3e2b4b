"""The Notes tools. Each docstring is what an agent reads."""

from typing import Annotated

from pydantic import Field

from macwright.appdata.documents.results import Offset
from macwright.appdata.words.query import WordsArgument, parse_words
from macwright.core.argument_repair import is_filler
from macwright.core.arguments import AnyCase
from macwright.core.context import CallContext
from macwright.core.limits import DEFAULT_MAX_CHARS
from macwright.core.results import MaxChars, Result
from macwright.core.time_range import After, Before, During, TimeRange
from macwright.core.tool import Effect, tool
from macwright.toolsets.notes.read import NoteReader
from macwright.toolsets.notes.results import NoteContent, NotePage
from macwright.toolsets.notes.search import DateField, NoteQuery, read_position, search_notes
from macwright.toolsets.notes.service import Notes


@tool("Search notes", Effect.READ, untrusted=True)
def notes_search(
    notes: Notes,
    call: CallContext,
    words: WordsArgument = None,
    folder: Annotated[
        str | None, Field(max_length=1000, description="A folder or account, with all inside it.")
    ] = None,
    after: After = None,
    before: Before = None,
    during: During = None,
    dated_by: Annotated[
        DateField, AnyCase, Field(description="The date to filter and sort by.")
    ] = "modified",
    include_deleted: Annotated[bool, Field(description="Also Recently Deleted.")] = False,
    cursor: Annotated[str | None, Field(description="From the last page, with the same filters.")] = None,
    limit: Annotated[int, Field(ge=1, le=500, description="How many to return.")] = 20,
) -> NotePage:
    """Find Apple Notes by text, #tags, tables, links and attachments' names, newest first, or list them."""
    older_than, earlier_dates = read_position(cursor) if cursor else (None, None)
    dates = earlier_dates or TimeRange.of(after, before, during)
    query = NoteQuery(
        parse_words(words), dates, limit, (folder or "").strip(), dated_by, include_deleted, older_than
    )
    with notes.library(call) as library:
        return search_notes(notes, library, query)


@tool("Read a note", Effect.READ, untrusted=True)
def notes_read(
    notes: Notes,
    call: CallContext,
    id: Annotated[str, Field(min_length=1, max_length=1000, description="Its `id`, or its title.")],  # noqa: A002
    attachment: Annotated[
        str | None, Field(max_length=1000, description="Show this one instead, by id or name.")
    ] = None,
    offset: Offset = 0,
    max_chars: MaxChars = DEFAULT_MAX_CHARS,
) -> Result[NoteContent]:
    """Read a note as Markdown, with ticks, tables, links and tags, or an attachment as text or an image."""
    with notes.library(call) as library:
        reader = NoteReader(library, library.find_note(id))
        if attachment and not is_filler(attachment):
            return reader.read_attachment(attachment, offset, max_chars)
        return Result(reader.read(offset, max_chars))


TOOLS = (notes_search, notes_read)
