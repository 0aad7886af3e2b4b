"""Keeping the index level with the database."""

import threading
from collections import deque
from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from macwright.appdata.sqlite.wal import WalPosition, changes_since
from macwright.toolsets.messages.index.builder import (
    SegmentRows,
    build_segment,
    read_material,
    segment_numbers,
)
from macwright.toolsets.messages.index.disk_cache import SegmentCache
from macwright.toolsets.messages.index.segment import ROWIDS_PER_SEGMENT, Segment, Summary
from macwright.toolsets.messages.store.source import MessagesDb

_READ_AHEAD = 4


@dataclass
class RefreshStats:
    """What one refresh did, counted in rows. A change to one row renews its whole segment."""

    scanned: int = 0
    added: int = 0
    updated: int = 0
    removed: int = 0


class Index:
    def __init__(self, indexes: Path, database: Path) -> None:
        self.shelf = SegmentCache(indexes, database)
        self.newest_first: list[Summary] = []
        self._lock = threading.Lock()
        self._version: object = None
        self._mark: WalPosition | None = None
        self._summaries: dict[int, Summary] = {}
        self._loaded: dict[str, Segment] = {}

    @property
    def size(self) -> int:
        return sum(summary.size for summary in self.newest_first)

    def refresh(self, db: MessagesDb, *, rebuild: bool = False) -> RefreshStats:
        while not self._lock.acquire(timeout=0.05):
            db.call.check()
        try:
            if rebuild:
                self._version, self._mark, self._summaries, self._loaded = None, None, {}, {}
                self.shelf.remove_all_but(set())
            version = db.pool.version()
            upkeep = RefreshStats() if version == self._version else self._catch_up(db)
            self._version = version
            return upkeep
        finally:
            self._lock.release()

    def segment(self, db: MessagesDb, summary: Summary) -> Segment | None:
        """From memory, else from disk, else from the database."""
        if segment := self._loaded.get(summary.digest):
            return segment
        db.call.check()
        if segment := self.shelf.load(summary.digest):
            self._loaded[summary.digest] = segment
            return segment
        material = read_material(db, summary.number)
        return self._obtain(db, material) if material else None

    def _catch_up(self, db: MessagesDb) -> RefreshStats:
        if not self._summaries:
            self._mark, saved = self.shelf.load_contents()
            self._summaries = {summary.number: summary for summary in saved}
        mark, touched = changes_since(db.pool, self._mark)
        numbers = self._suspects(db, touched)
        upkeep = RefreshStats()
        # Until this is through, the old mark stands, so a call that is cancelled here loses nothing.
        with closing(_read_ahead(db, numbers)) as materials:
            for done, (number, material) in enumerate(zip(numbers, materials, strict=True), 1):
                db.call.check()
                self._renew(db, number, material, upkeep)
                if len(numbers) > _READ_AHEAD * 4:
                    db.call.progress(done, len(numbers), "Indexing messages")
        current = sorted(self._summaries.values(), key=lambda summary: summary.newest, reverse=True)
        if (mark, current) != (self._mark, self.newest_first):
            self.shelf.save_contents(mark, current)
        self._mark, self.newest_first = mark, current
        for digest in set(self._loaded) - {summary.digest for summary in current}:
            self._loaded.pop(digest, None)
        return upkeep

    def _suspects(self, db: MessagesDb, touched: list[range] | None) -> list[int]:
        present = segment_numbers(db)
        suspects = {*present, *self._summaries}
        if touched is not None:
            spans = {(rows.start // ROWIDS_PER_SEGMENT, rows.stop // ROWIDS_PER_SEGMENT) for rows in touched}
            in_a_span = {number for first, last in spans for number in present if first <= number <= last}
            # The last one always: an audio transcript arrives later, in another table.
            suspects = in_a_span | {*present[-1:]} | (set(present) ^ self._summaries.keys())
        return sorted(suspects, reverse=True)

    def _renew(self, db: MessagesDb, number: int, material: SegmentRows | None, upkeep: RefreshStats) -> None:
        old = self._summaries.get(number)
        old_size = old.size if old else 0
        if material is None:
            self._summaries.pop(number, None)
            upkeep.removed += old_size
        elif old and old.digest == material.digest:
            upkeep.scanned += old_size
        else:
            dates = self._obtain(db, material).dates
            self._summaries[number] = Summary(number, material.digest, len(dates), dates[0], dates[-1])
            upkeep.scanned += len(dates)
            upkeep.added += max(0, len(dates) - old_size)
            upkeep.removed += max(0, old_size - len(dates))
            upkeep.updated += min(old_size, len(dates))

    def _obtain(self, db: MessagesDb, material: SegmentRows) -> Segment:
        # It may be on disk already, from another server or from a build that was killed.
        segment = self.shelf.load(material.digest)
        if segment is None:
            segment = build_segment(db, material)
            self.shelf.save(material.digest, segment)
        self._loaded[material.digest] = segment
        return segment


def _read_ahead(db: MessagesDb, numbers: list[int]) -> Generator[SegmentRows | None, None, None]:
    def read(number: int) -> SegmentRows | None:
        with db.another() as own:
            return read_material(own, number)

    if len(numbers) <= _READ_AHEAD:
        yield from (read_material(db, number) for number in numbers)
        return
    with ThreadPoolExecutor(2, "index") as readers:
        waiting = deque(readers.submit(read, number) for number in numbers[:_READ_AHEAD])
        for number in numbers[_READ_AHEAD:]:
            waiting.append(readers.submit(read, number))
            yield waiting.popleft().result()
        yield from (future.result() for future in waiting)
