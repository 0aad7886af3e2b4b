"""Searching one history database. A scan takes milliseconds, so there is no index."""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from macwright.appdata.core_data import APPLE_EPOCH
from macwright.appdata.sqlite.database import Connection
from macwright.appdata.sqlite.spec import DatabaseFile, DatabaseSpec
from macwright.appdata.words.folding import fold
from macwright.appdata.words.query import Term, Words
from macwright.toolsets.history.addresses import page_address
from macwright.toolsets.history.profiles import Browser, Profile

SPEC = DatabaseSpec(
    "browser history",
    required_table="sqlite_master",  # Either browser's tables will do, so `layout_of` checks them.
    remedy="Set `history_db` to Safari's History.db, to Chrome's History, or to the folder of either.",
)
CHROME_ZERO = -11_644_473_600
"""1601, from which Chrome counts microseconds, in seconds since 1970."""
LATEST = 32_503_680_000
"""The year 3000, in seconds since 1970. A date that is later, or before 1970, is damage."""

_CHAIN_END = 0x2000_0000
_IN_CHAIN = 0xD000_0000
"""The bits of a Chrome transition for the start of a redirect chain, and for either kind of redirect."""
_FRAMES_AND_KEYWORDS = "3, 4, 10"
"""Kinds of transition that are no page of their own: a frame's, and the site of a search keyword."""
_MAX_GROUPS_IN_SQL = 4
_FOLDED_TEXTS_KEPT = 50_000
_RECENT_VISITS = 3_000
"""These are searched first, since they usually fill a page."""


@dataclass(frozen=True)
class HistoryFile(DatabaseFile):
    """A history database, and whose it is."""

    profile: Profile


HistoryDb = Connection[HistoryFile]


@dataclass(frozen=True)
class Layout:
    """One browser's tables. `pages` has `id` and `url`, and `visits` has `visit_time`."""

    browser: Browser
    pages: str
    visits: str
    page_of_visit: str
    titles: str
    """The table that has `title`."""
    zero: float
    ticks_per_second: int
    is_page_view: Callable[[HistoryDb], str]
    """Gives SQL that is false for a redirect."""


def _safari_page_view(db: HistoryDb) -> str:
    # The plus keeps SQLite from using the column's unique index, in which nearly every row is NULL.
    return f"+{db.schema.column('history_visits', 'redirect_destination')} IS NULL"


def _chrome_page_view(db: HistoryDb) -> str:
    transition = db.schema.number("visits", "transition")
    is_last = f"({transition} & {_CHAIN_END} OR NOT {transition} & {_IN_CHAIN})"
    return f"{is_last} AND ({transition} & 255) NOT IN ({_FRAMES_AND_KEYWORDS})"


_LAYOUTS = (
    Layout(
        "Safari",
        pages="history_items",
        visits="history_visits",
        page_of_visit="history_item",
        titles="history_visits",
        zero=APPLE_EPOCH.timestamp(),
        ticks_per_second=1,
        is_page_view=_safari_page_view,
    ),
    Layout(
        "Chrome",
        pages="urls",
        visits="visits",
        page_of_visit="url",
        titles="urls",
        zero=CHROME_ZERO,
        ticks_per_second=1_000_000,
        is_page_view=_chrome_page_view,
    ),
)


class VisitedPage(NamedTuple):
    """The visits to one URL in the period that was asked for."""

    url: str
    titles: list[str]
    """Latest first. Safari keeps one for each visit."""
    last_visit: float
    visits: int


def layout_of(db: HistoryDb) -> Layout:
    for layout in _LAYOUTS:
        columns = [
            (layout.pages, "id"),
            (layout.pages, "url"),
            (layout.titles, "title"),
            (layout.visits, layout.page_of_visit),
            (layout.visits, "visit_time"),
        ]
        if all(db.schema.has(*column) for column in columns):
            return layout
    raise SPEC.unrecognised(db.file.path, "it has neither Safari's tables nor Chrome's")


class Visits:
    """The page views that one database has for a period. Times are in seconds since 1970."""

    def __init__(self, db: HistoryDb, start: float, stop: float) -> None:
        self._db = db
        self._layout = layout = layout_of(db)
        first, last = (
            (each - layout.zero) * layout.ticks_per_second for each in (max(start, 0), min(stop, LATEST))
        )
        self._is_wanted = f"+visit_time >= {first} AND +visit_time < {last} AND {layout.is_page_view(db)}"
        self._page = f"{layout.visits}.{layout.page_of_visit}"

    def newest_matches(self, words: Words, count: int, is_shown: Callable[[str], bool]) -> list[VisitedPage]:
        """The URLs that match and were visited last, of at least `count` pages if there are that many."""
        found: list[VisitedPage] = []
        for ids in self._candidates(words):
            for start in range(0, len(ids), count):
                pages = self._pages(ids[start : start + count])
                found += (
                    page
                    for page in pages
                    if words.matches(unquote(page.url), *page.titles) and is_shown(page.url)
                )
                if len({page_address(page.url) for page in found}) >= count:
                    return found
        return found

    def at(self, addresses: Collection[str]) -> list[VisitedPage]:
        """The visits to these pages, at any of their anchors. `$` sorts just after `#`."""
        sql = f"SELECT id, CAST(url AS TEXT) FROM {self._layout.pages} WHERE url >= ? AND url < ?"
        rows = (row for each in addresses for row in self._db.rows(sql, [each, f"{each}$"]))
        return self._pages({row_id for row_id, url in rows if page_address(url) in addresses})

    def earliest(self) -> float | None:
        """When the first visit that the database still has was made, whatever the period."""
        stored = self._db.value(f"SELECT min(visit_time) FROM {self._layout.visits}")
        moment = self._as_moment(stored) if isinstance(stored, int | float) else 0
        return moment if 0 < moment < LATEST else None

    def count(self) -> int:
        return int(self._db.value(f"SELECT count(*) FROM {self._layout.visits} WHERE {self._is_wanted}"))

    def _candidates(self, words: Words) -> Iterator[list[int]]:
        """The ids of pages that may match, latest first: from the recent visits, and then from the rest."""
        layout = self._layout
        groups = sorted(words.required, key=lambda group: -min(len(str(term)) for term in group))
        tests = [self._tests(group) for group in groups[:_MAX_GROUPS_IN_SQL]]
        self._db.define("folded", _folded)
        # Rows are roughly in order of time, and any time will do to divide them.
        sql = f"SELECT visit_time FROM {layout.visits} WHERE {self._is_wanted} ORDER BY ROWID DESC"
        recent = self._db.value(f"{sql} LIMIT 1 OFFSET {_RECENT_VISITS}")
        seen: set[int] = set()
        for comparison in (">=",) if recent is None else (">=", "<"):
            conditions = [f"+visit_time {comparison} ?"]
            for number, (in_visit, in_page) in enumerate(tests):
                # To test all pages once is quicker than to look one up for each of many visits.
                if comparison == "<" and number == 0:
                    has_page = f"+{self._page} IN (SELECT id FROM {layout.pages} WHERE {in_page})"
                else:
                    has_page = f"(SELECT {in_page} FROM {layout.pages} WHERE id = {self._page})"
                conditions.append(f"({in_visit} OR {has_page})")
            sql = f"""SELECT {self._page} FROM {layout.visits}
                WHERE {" AND ".join([*conditions, self._is_wanted])} ORDER BY +visit_time DESC"""
            ids = dict.fromkeys(page for (page,) in self._db.rows(sql, [recent or 0]) if page not in seen)
            seen.update(ids)
            yield list(ids)

    def _tests(self, group: tuple[Term, ...]) -> tuple[str, str]:
        """SQL for a visit and for a page. One is true wherever any of these terms is, and seldom else."""
        in_title = _may_contain("title", group)
        in_address = _may_contain("url", group, "url GLOB '*%[C-Fc-f]*'")  # A percent-encoded letter.
        if self._layout.titles == self._layout.pages:
            return "0", f"{in_address} OR {in_title}"
        return in_title, in_address

    def _pages(self, ids: Collection[int]) -> list[VisitedPage]:
        layout = self._layout
        rows = self._db.rows_among(
            f"""SELECT CAST({layout.pages}.url AS TEXT), CAST(title AS TEXT), max(visit_time) AS last,
            count(*) FROM {layout.pages} CROSS JOIN {layout.visits} ON {self._page} = {layout.pages}.id
            WHERE {layout.pages}.id IN (?) AND {layout.pages}.url != '' AND {self._is_wanted}
            AND NOT {self._db.schema.number(layout.pages, "hidden")}
            GROUP BY {layout.pages}.id, title ORDER BY last DESC""",
            ids,
        )
        pages: dict[str, VisitedPage] = {}
        for url, title, last, count in rows:
            page = pages.get(url) or VisitedPage(url, [], self._as_moment(last), 0)
            if title:
                page.titles.append(title)
            pages[url] = page._replace(visits=page.visits + count)
        return list(pages.values())

    def _as_moment(self, stored: float) -> float:
        return stored / self._layout.ticks_per_second + self._layout.zero


def _may_contain(column: str, terms: tuple[Term, ...], *signs_of_accents: str) -> str:
    """LIKE decides for ASCII. Only other text, which may have accents to ignore, is handed to Python."""
    runs = [max(re.findall("[a-z0-9]*", str(term)), key=len) for term in terms if str(term).isascii()]
    as_bytes = f"CAST({column} AS BLOB)"
    needs_folding = " OR ".join([f"length({column}) != length({as_bytes})", *signs_of_accents])
    in_folded = " OR ".join(f"instr(folded({as_bytes}), x'{term.parts[0].encode().hex()}')" for term in terms)
    return " OR ".join(
        [*(f"{column} LIKE '%{run}%'" for run in runs), f"(({needs_folding}) AND ({in_folded}))"]
    )


@lru_cache(_FOLDED_TEXTS_KEPT)
def _folded(text: bytes) -> bytes:
    return fold(unquote(text.decode(errors="replace"))).encode()
