"""The history tool. Its docstring is what an agent reads."""

from typing import Annotated

from pydantic import Field

from macwright.appdata.words.query import WordsArgument, parse_words
from macwright.core.arguments import AnyCase
from macwright.core.context import CallContext
from macwright.core.cursors import read_cursor
from macwright.core.time_range import After, Before, During, TimeRange
from macwright.core.tool import Effect, tool
from macwright.toolsets.history.results import WebPageList
from macwright.toolsets.history.search import Kind, PageQuery, PageSearch
from macwright.toolsets.history.service import Browsers


@tool("Search browser history", Effect.READ, untrusted=True)
def history_search(
    browsers: Browsers,
    call: CallContext,
    words: WordsArgument = None,
    after: After = None,
    before: Before = None,
    during: During = None,
    kind: Annotated[Kind, AnyCase, Field(description="Where to look.")] = "all",
    browser: Annotated[str | None, Field(max_length=1000, description="Safari, Chrome or a profile.")] = None,
    cursor: Annotated[str | None, Field(description="From the last page, with the same filters.")] = None,
    limit: Annotated[int, Field(ge=1, le=500, description="How many to return.")] = 20,
) -> WebPageList:
    """Find web pages by title or address in Safari's and Chrome's history, bookmarks and Reading List.

    Newest first. A page's own text is not searched.
    """
    dates = TimeRange.of(after, before, during)
    skipped = 0
    if cursor:
        (skipped,), packed = read_cursor("pages", cursor, 1)
        dates = TimeRange.from_bytes(packed)
    query = PageQuery(parse_words(words), dates, limit, kind, (browser or "").strip(), skipped)
    return PageSearch(browsers, call, query).page()


TOOLS = (history_search,)
