"""The messages that a search finds, newest first, and each only once."""

import heapq
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice

from macwright.appdata.words.query import Words
from macwright.toolsets.mail.index.candidates import Scope
from macwright.toolsets.mail.index.index import Coverage
from macwright.toolsets.mail.index.storage import Storage
from macwright.toolsets.mail.queries.header_scan import scan_headers
from macwright.toolsets.mail.store.headers import Headers
from macwright.toolsets.mail.store.selection import NEWEST, Position, Selection
from macwright.toolsets.mail.store.view import StoreView

_GROWTH = 4


@dataclass(frozen=True)
class Match:
    """A message that was found."""

    headers: Headers
    copies: list[Headers]
    """Its other copies, whether or not they were found."""


@dataclass(frozen=True)
class Matcher:
    """One search. `coverage` is None if it has no words, and so needs no index."""

    store: StoreView
    selection: Selection
    words: Words
    storage: Storage
    coverage: Coverage | None

    def page(self, before: Position, count: int) -> list[Match]:
        positions = self._positions(before, count)
        matches: list[Match] = []
        seen = set()
        size = count
        while len(matches) < count and (batch := list(islice(positions, size))):
            found = self.store.headers([position.id for position in batch], self.selection)
            everyone = [*found.values(), *self.store.copies(found.values())]
            seen |= self._on_earlier_pages(everyone, before)
            by_key: dict[object, list[Headers]] = {}
            for each in everyone:
                by_key.setdefault(each.copy_key, []).append(each)
            for position in batch:
                if (headers := found.get(position.id)) and headers.copy_key not in seen:
                    seen.add(headers.copy_key)
                    matches.append(Match(headers, [c for c in by_key[headers.copy_key] if c is not headers]))
            size = min(size * 2, 2_000)
        return matches[:count]

    def _on_earlier_pages(self, messages: list[Headers], before: Position) -> set[tuple[int, int]]:
        """The keys of the messages that have a matching copy at or above the cursor."""
        keys = {each.id: each.copy_key for each in messages if (each.date, each.id) >= before}
        ids = {rowid for (rowid,) in self.selection.among(self.store.db, keys)} if keys else set()
        if ids and self.coverage:
            ids = {position.id for position in self._with_words(self.coverage, NEWEST, len(ids) + 1, ids)}
        return {keys[rowid] for rowid in ids}

    def _positions(self, before: Position, count: int) -> Iterator[Position]:
        if not self.coverage:
            return _in_batches(partial(self.selection.newest, self.store.db), before, count)
        allowed = self.selection.ids(self.store.db) if self.selection.is_narrow else None
        return self._with_words(self.coverage, before, count, allowed)

    def _with_words(
        self, coverage: Coverage, before: Position, count: int, ids: set[int] | None
    ) -> Iterator[Position]:
        """Some may still fail the selection."""
        db = self.store.db

        def indexed(before: Position, count: int) -> list[Position]:
            scope = Scope(before, self.selection.start, ids)
            return self.storage.search(coverage.state.identity, self.words, scope, count, db.call)

        if math.isfinite(self.selection.stop):
            before = min(before, Position(math.ceil(self.selection.stop), 0))
        sources = [] if coverage.problem else [_in_batches(indexed, before, count)]
        if pending := set(coverage.pending) if ids is None else ids.intersection(coverage.pending):
            sources.append(scan_headers(db, self.words, self.selection, pending, before))
        return heapq.merge(*sources, reverse=True)


def _in_batches(
    fetch: Callable[[Position, int], list[Position]], before: Position, count: int
) -> Iterator[Position]:
    while True:
        batch = fetch(before, count)
        yield from batch
        if len(batch) < count:
            return
        before = batch[-1]
        count *= _GROWTH
