"""Web pages as a source of `search_everything`."""

from macwright.appdata.words.query import parse_words
from macwright.core.context import CallContext
from macwright.core.search_source import Hit, SourceAnswer, SourceQuery, cannot_filter_by_person
from macwright.toolsets.history.results import WebPage
from macwright.toolsets.history.search import PageQuery, PageSearch
from macwright.toolsets.history.service import Browsers
from macwright.toolsets.history.tools import history_search


def search(browsers: Browsers, call: CallContext, query: SourceQuery) -> SourceAnswer:
    if query.person:
        raise cannot_filter_by_person("web pages")
    found = PageSearch(browsers, call, PageQuery(parse_words(query.words), query.dates, query.limit)).page()
    hits = [_as_hit(page) for page in found["pages"]]
    return SourceAnswer(hits, history_search.name, has_more="cursor" in found, not_seen=found.get("not_seen"))


def _as_hit(page: WebPage) -> Hit:
    return Hit(
        id=page["id"],
        title=page["title"] or page["url"],
        date=page.get("last_visit") or page.get("saved"),
        place=page["url"],
        snippet=page.get("snippet"),
    )
