"""Searching every profile's history and bookmarks, and merging what they say of each page."""

import hashlib
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Literal

from macwright.appdata.hiding import is_inside
from macwright.appdata.words.query import Words
from macwright.appdata.words.snippets import snippet
from macwright.core.context import CallContext
from macwright.core.cursors import make_cursor
from macwright.core.errors import ToolError, suggest
from macwright.core.limits import DEFAULT_MAX_CHARS
from macwright.core.results import count_fitting, omit_empty
from macwright.core.text import one_line
from macwright.core.time_range import UNIX_EPOCH, TimeRange
from macwright.core.times import show_time
from macwright.toolsets.history.addresses import host_of, page_address
from macwright.toolsets.history.bookmarks import Bookmark
from macwright.toolsets.history.profiles import Profile
from macwright.toolsets.history.results import WebPage, WebPageList
from macwright.toolsets.history.service import Browsers
from macwright.toolsets.history.visits import HistoryDb, VisitedPage, Visits

Kind = Literal["all", "history", "bookmarks", "reading_list"]

_MAX_TITLE_CHARS = 300
_MAX_URL_CHARS = 2_000


@dataclass(frozen=True)
class PageQuery:
    """The arguments of one search."""

    words: Words
    dates: TimeRange
    limit: int
    kind: Kind = "all"
    browser: str = ""
    skipped: int = 0
    """How many matches earlier pages gave."""


@dataclass
class _Page:
    """All that the profiles say of one page."""

    url: str
    """The latest of its URLs that matched, which may have an anchor."""
    visited: list[tuple[VisitedPage, Profile]] = field(default_factory=list)
    saved: list[tuple[Bookmark, Profile]] = field(default_factory=list)


class PageSearch:
    """Answers one call."""

    def __init__(self, browsers: Browsers, call: CallContext, query: PageQuery) -> None:
        self._browsers = browsers
        self._call = call
        self._query = query
        self._period = query.dates.seconds_since(UNIX_EPOCH)
        profiles, self._failures = browsers.profiles(call)
        visible = browsers.visible(profiles, self._failures)
        self._profiles = [each for each in visible if is_inside(each.path, query.browser)]
        if query.browser and not self._profiles:
            if self._failures:
                raise self._failures[0]
            cause = f"There is no browser or profile `{query.browser}`."
            raise ToolError("not_found", cause, suggest(query.browser, map(_name_of, visible)))
        self._files_read = 0

    def page(self) -> WebPageList:
        query = self._query
        saved = list(self._bookmarks())
        found = [*self._visited_matches(), *self._saved_matches(saved)]
        if self._failures and not self._files_read:
            raise self._failures[0]
        matches: dict[str, str] = {}
        for url, _ in sorted(found, key=lambda each: -each[1]):
            address = page_address(url)
            matches.setdefault(address, url if "#" in url else address)
        addresses = list(matches)[query.skipped : query.skipped + query.limit]
        shown = {address: _Page(matches[address]) for address in addresses}
        self._gather(shown, saved)
        described = [_describe(each, query.words) for each in shown.values() if each.visited or each.saved]

        page = query.dates.add_to(WebPageList(pages=[], browsers=list(map(_name_of, self._profiles))))
        if gaps := list(self._gaps(has_matches=bool(matches))):
            page["not_seen"] = " ".join(gaps)
        count = count_fitting(described, DEFAULT_MAX_CHARS, beside=page)
        page["pages"] = described[:count]
        if count < len(described) or query.skipped + len(shown) < len(matches):
            page["truncated"] = True
            page["cursor"] = make_cursor("pages", [query.skipped + count], query.dates.to_bytes())
        return page

    def _visited_matches(self) -> Iterator[tuple[str, float]]:
        query = self._query
        if query.kind not in ("all", "history"):
            return

        def search(db: HistoryDb) -> list[VisitedPage]:
            count = query.skipped + query.limit + 1
            return Visits(db, *self._period).newest_matches(query.words, count, self._is_shown)

        found, failures = self._browsers.read_each(self._profiles, self._call, search)
        self._files_read += len(found)
        self._failures += failures
        yield from ((page.url, page.last_visit) for pages in found for page in pages)

    def _saved_matches(self, saved: list[tuple[Bookmark, Profile]]) -> Iterator[tuple[str, float]]:
        query = self._query
        start, stop = self._period
        for bookmark, _ in saved:
            kind = "reading_list" if bookmark.is_in_reading_list else "bookmarks"
            is_in_period = not query.dates or (bookmark.added is not None and start <= bookmark.added < stop)
            if (
                query.kind in ("all", kind)
                and is_in_period
                and query.words.matches_folded(bookmark.folded_texts)
            ):
                yield bookmark.url, bookmark.added or -math.inf

    def _bookmarks(self) -> Iterator[tuple[Bookmark, Profile]]:
        hidden = self._browsers.hidden
        for profile in self._profiles:
            for path in profile.bookmarks:
                try:
                    bookmarks = self._browsers.bookmarks(path)
                except ToolError as error:
                    self._failures.append(error)
                    continue
                self._files_read += self._query.kind != "history"
                for each in bookmarks:
                    if not hidden or (
                        self._is_shown(each.url) and not hidden.covers([*profile.path, *each.folder])
                    ):
                        yield each, profile

    def _gather(self, shown: dict[str, _Page], saved: list[tuple[Bookmark, Profile]]) -> None:
        """A page may have matched in one place, and also be in others."""

        def look_up(db: HistoryDb) -> list[tuple[VisitedPage, Profile]]:
            return [(page, db.file.profile) for page in Visits(db, *self._period).at(shown)]

        if not shown:
            return
        for found in self._browsers.read_each(self._profiles, self._call, look_up)[0]:
            for page, profile in found:
                shown[page_address(page.url)].visited.append((page, profile))
        for bookmark, profile in saved:
            if saved_page := shown.get(page_address(bookmark.url)):
                saved_page.saved.append((bookmark, profile))

    def _is_shown(self, url: str) -> bool:
        """An entry of `hide` may name a site, which covers its subdomains."""
        host = host_of(url) if self._browsers.hidden else None
        if host is None:
            return True
        labels = host.split(".")
        return not self._browsers.hidden.covers(
            [".".join(labels[start:]) for start in range(max(1, len(labels) - 1))]
        )

    def _gaps(self, *, has_matches: bool) -> Iterator[str]:
        yield from (f"{error.cause} {error.remedy}" for error in self._failures)
        kind = self._query.kind
        if kind == "reading_list" and any(each.browser == "Chrome" for each in self._profiles):
            yield "Chrome's reading list is not read."
        if not has_matches and kind in ("all", "history"):
            found, _ = self._browsers.read_each(self._profiles, self._call, _describe_reach)
            if reach := ", ".join(filter(None, found)):
                yield f"Only titles and addresses are searched. The history goes back to {reach}."


def _describe_reach(db: HistoryDb) -> str:
    earliest = Visits(db, -math.inf, math.inf).earliest()
    return f"{_show(earliest)[:10]} in {_name_of(db.file.profile)}" if earliest else ""


def _name_of(profile: Profile) -> str:
    return "/".join(profile.path)


def _describe(found: _Page, words: Words) -> WebPage:
    visited = sorted(found.visited, key=lambda each: -each[0].last_visit)
    saved = [bookmark for bookmark, _ in found.saved]
    titles = [
        *(title for page, _ in visited for title in page.titles),
        *(each.title for each in saved if each.title),
    ]
    title = max(
        titles, key=lambda each: sum(Words(((term,),)).matches(each) for term in words.terms), default=""
    )
    folder = next((each.folder for each in saved if not each.is_in_reading_list), None)
    added = max((each.added for each in saved if each.added), default=None)
    page = WebPage(
        id=hashlib.sha256(page_address(found.url).encode()).hexdigest()[:12],
        title=one_line(title, _MAX_TITLE_CHARS),
        url=found.url[:_MAX_URL_CHARS],
        browser=_name_of((visited or found.saved)[0][1]),
        last_visit=_show(visited[0][0].last_visit) if visited else None,
        visits=sum(page.visits for page, _ in visited) or None,
        bookmark="" if folder is None else "/".join(folder) or "Bookmarks",
        reading_list=any(each.is_in_reading_list for each in saved),
        unread=any(each.is_unread for each in saved),
        saved=_show(added) if added else None,
        snippet=snippet(words, next((each.preview for each in saved if each.preview), "")),
    )
    return {**omit_empty(page), "title": page["title"]}


def _show(moment: float) -> str:
    return show_time(datetime.fromtimestamp(moment, UTC))
