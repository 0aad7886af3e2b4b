"""The search index of one database, and how it is kept up to date."""

import threading
from collections import deque
from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from macwright.appdata.sqlite.changes import Bookmark, changes_since
from macwright.toolsets.messages.index.attachments import segments_with_changed_attachments
from macwright.toolsets.messages.index.builder import (
    SegmentRows,
    build_segment,
    read_segment_rows,
    segment_numbers,
)
from macwright.toolsets.messages.index.disk_cache import SegmentCache
from macwright.toolsets.messages.index.segment import ROWIDS_PER_SEGMENT, Segment, Summary
from macwright.toolsets.messages.index.vocabulary import Vocabulary
from macwright.toolsets.messages.store.source import MessagesDb

_READ_AHEAD = 4
"""How many segments are read from the database ahead of the one that is being built."""
_READER_THREADS = 2
_SEGMENTS_WITHOUT_PROGRESS = 16
"""A refresh of no more than this is too quick to be worth reporting."""
_LOCK_POLL_SECONDS = 0.05


@dataclass
class RefreshStats:
    """What one refresh did, counted in rows. A change to one row rebuilds its whole segment."""

    scanned: int = 0
    added: int = 0
    updated: int = 0
    removed: int = 0


class Index:
    """A summary of every segment, and the segments that have been loaded. Threads can share it."""

    def __init__(self, indexes: Path, database: Path) -> None:
        self.disk_cache = SegmentCache(indexes, database)
        self.newest_first: list[Summary] = []
        self._lock = threading.Lock()
        self._version: object = None
        self._bookmark: Bookmark | None = None
        self._summaries: dict[int, Summary] = {}
        self._loaded: dict[str, Segment] = {}
        self._read_before: set[int] = set()
        self._vocabulary = Vocabulary()

    @property
    def size(self) -> int:
        """How many rows are indexed."""
        return sum(summary.size for summary in self.newest_first)

    def refresh(self, db: MessagesDb, *, rebuild: bool = False) -> RefreshStats:
        """Bring the index up to date with the database. With `rebuild`, start from nothing."""
        while not self._lock.acquire(timeout=_LOCK_POLL_SECONDS):
            db.call.check()
        try:
            if rebuild:
                self._clear()
            version = db.pool.version()
            if version == self._version:
                return RefreshStats()
            stats = self._catch_up(db)
            self._version = version
            return stats
        finally:
            self._lock.release()

    def segment(self, db: MessagesDb, summary: Summary) -> Segment | None:
        """Get a segment from memory, else from disk, else from the database. None if its rows are gone."""
        if segment := self._loaded.get(summary.digest):
            return segment
        db.call.check()
        if segment := self.disk_cache.load(summary.digest):
            # Fresh memory costs more than the read, and a command wants most segments only once.
            if summary.number in self._read_before:
                self._loaded[summary.digest] = segment
            self._read_before.add(summary.number)
            return segment
        rows = read_segment_rows(db, summary.number)
        return self._load_or_build(db, rows) if rows else None

    def vocabulary(self, db: MessagesDb) -> Vocabulary:
        """The words of every segment. The first call reads them all, and later ones only what has changed."""
        for summary in self.newest_first:
            if not self._vocabulary.has(summary.digest) and (segment := self.segment(db, summary)):
                db.call.check()
                self._vocabulary.add(summary.digest, segment)
        return self._vocabulary

    def _clear(self) -> None:
        self._version = None
        self._bookmark = None
        self._summaries = {}
        self._loaded = {}
        self._vocabulary = Vocabulary()
        self.disk_cache.remove_all_but(set())

    def _catch_up(self, db: MessagesDb) -> RefreshStats:
        if not self._summaries:
            self._bookmark, saved = self.disk_cache.load_contents()
            self._summaries = {summary.number: summary for summary in saved}
            self.newest_first = saved
        # The old bookmark stands until the end, so a call that is cancelled before then loses nothing.
        bookmark, touched = changes_since(db, self._bookmark)
        stats = RefreshStats()
        self._update_segments(db, self._segments_to_check(db, touched), stats)
        if touched is not None and bookmark != self._bookmark and self._has_deleted_rows(db):
            self._update_segments(db, self._segments_to_check(db, None), stats)

        current = sorted(self._summaries.values(), key=lambda summary: summary.newest, reverse=True)
        if bookmark != self._bookmark or current != self.newest_first:
            self.disk_cache.save_contents(bookmark, current)
        self._bookmark = bookmark
        self.newest_first = current
        for digest in set(self._loaded) - {summary.digest for summary in current}:
            self._loaded.pop(digest, None)
        return stats

    def _has_deleted_rows(self, db: MessagesDb) -> bool:
        """A deleted row is on no page. If its ROWID was far from the next, only the count shows it."""
        indexed = sum(summary.size for summary in self._summaries.values())
        return bool(indexed > db.value("SELECT count(*) FROM message"))

    def _update_segments(self, db: MessagesDb, numbers: list[int], stats: RefreshStats) -> None:
        with closing(_read_ahead(db, numbers)) as rows_of_each:
            for done, (number, rows) in enumerate(zip(numbers, rows_of_each, strict=True), 1):
                db.call.check()
                self._update_segment(db, number, rows, stats)
                if len(numbers) > _SEGMENTS_WITHOUT_PROGRESS:
                    db.call.progress(done, len(numbers), "Indexing messages")

    def _segments_to_check(self, db: MessagesDb, touched: list[range] | None) -> list[int]:
        """The segments that may have changed, last first.

        `touched` has the ranges of ROWIDs that were written to, or is None if that cannot be told.
        """
        present = segment_numbers(db)
        if touched is None:
            return sorted({*present, *self._summaries}, reverse=True)
        spans = {(rows.start // ROWIDS_PER_SEGMENT, rows.stop // ROWIDS_PER_SEGMENT) for rows in touched}
        written_to = {number for first, last in spans for number in present if first <= number <= last}
        added_or_removed = set(present) ^ self._summaries.keys()
        attachments_changed = segments_with_changed_attachments(db, self._summaries, touched)
        return sorted(written_to | added_or_removed | attachments_changed, reverse=True)

    def _update_segment(
        self, db: MessagesDb, number: int, rows: SegmentRows | None, stats: RefreshStats
    ) -> None:
        old = self._summaries.get(number)
        old_size = old.size if old else 0
        if rows is None:
            self._summaries.pop(number, None)
            stats.removed += old_size
        elif old and old.digest == rows.digest:
            stats.scanned += old_size
        else:
            self._summaries[number] = rows.summary(self._load_or_build(db, rows))
            size = self._summaries[number].size
            stats.scanned += size
            stats.added += max(0, size - old_size)
            stats.removed += max(0, old_size - size)
            stats.updated += min(old_size, size)

    def _load_or_build(self, db: MessagesDb, rows: SegmentRows) -> Segment:
        # It may be on disk already, from another server or from a build that was killed.
        segment = self.disk_cache.load(rows.digest)
        if segment is None:
            segment = build_segment(db, rows)
            self.disk_cache.save(rows.digest, segment)
        self._loaded[rows.digest] = segment
        return segment


def _read_ahead(db: MessagesDb, numbers: list[int]) -> Generator[SegmentRows | None, None, None]:
    """Yield each segment's rows in order, while other threads read the next few."""

    def read(number: int) -> SegmentRows | None:
        with db.another() as connection:
            return read_segment_rows(connection, number)

    if len(numbers) <= _READ_AHEAD:
        yield from (read_segment_rows(db, number) for number in numbers)
        return
    with ThreadPoolExecutor(_READER_THREADS, "index") as readers:
        pending = deque(readers.submit(read, number) for number in numbers[:_READ_AHEAD])
        for number in numbers[_READ_AHEAD:]:
            pending.append(readers.submit(read, number))
            yield pending.popleft().result()
        yield from (future.result() for future in pending)
