"""Scanning the index for the messages that may match, newest first."""

import heapq
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from operator import not_

from stringzilla import contains, rfind

from macwright.toolsets.messages.index.index import Index
from macwright.toolsets.messages.index.query import Filters, Query
from macwright.toolsets.messages.index.searchable import Trait
from macwright.toolsets.messages.index.segment import ROWIDS_PER_SEGMENT, Segment, Summary, rowids_of
from macwright.toolsets.messages.store.source import MessagesDb
from macwright.toolsets.messages.store.timeline import END, Position

_NOT_LITERAL = int(Trait.NOT_LITERAL)
_STEPS_TO_MATCH_WORDS = 2


class Scan:
    """One call's view of the index, through one set of filters.

    A call may try several queries, so what is learnt of a segment is kept for the next.
    """

    def __init__(self, index: Index, db: MessagesDb, filters: Filters) -> None:
        self.steps = 0
        """The work done so far, in units of about one search of a segment's text."""
        self._index = index
        self._db = db
        self._filters = filters
        self._summaries = [
            summary
            for summary in index.newest_first
            if summary.newest >= filters.oldest and summary.oldest <= filters.before.date
        ]
        self._segments_without: defaultdict[tuple[bytes, ...], set[int]] = defaultdict(set)
        self._masks: dict[int, bytes] = {}
        self._trait_tables = [_trait_table(filters, shift) for shift in (0, 8)]

    def candidates(self, query: Query, before: Position = END) -> Iterator[int]:
        """Yield the id of each message that may match, newest first. Each must be checked against its row."""
        # Segments overlap in time when old messages arrive late, so their matches are merged through a heap,
        # which gives the smallest first. A segment is opened only when it could hold the next match.
        heads: list[tuple[int, int, Iterator[int], Segment]] = []

        def advance(positions: Iterator[int], segment: Segment) -> None:
            if (position := next(positions, None)) is not None:
                heapq.heappush(
                    heads, (-segment.dates[position], -segment.id_at(position), positions, segment)
                )

        def newer_than(date: float) -> Iterator[int]:
            while heads and -heads[0][0] > date:
                _, negated_id, positions, segment = heapq.heappop(heads)
                yield -negated_id
                advance(positions, segment)

        for summary in self._not_ruled_out(query):
            if heads:
                yield from newer_than(summary.newest)
            if summary.oldest <= before.date and (segment := self._open(summary, query)):
                advance(self.positions(segment, query, before), segment)
        yield from newer_than(float("-inf"))

    def segments(self, query: Query) -> Iterator[Segment]:
        """Yield the segments that may hold a match."""
        for summary in self._not_ruled_out(query):
            if segment := self._open(summary, query):
                yield segment

    def positions(self, segment: Segment, query: Query, before: Position = END) -> Iterator[int]:
        """Yield the position of each message in a segment that may match, newest first."""
        low_traits, _ = segment.traits
        for position in self._positions_with_needles(segment, query, before):
            if not low_traits[position] & _NOT_LITERAL:
                if query.lost_characters:
                    continue
                if query.without_literal and not query.matches_literal(segment.texts_at(position)):
                    continue
            if query.words:
                self.steps += _STEPS_TO_MATCH_WORDS * (len(query.needles) + len(query.words.excluded))
                if not query.words.matches_folded(segment.texts_at(position)):
                    continue
            yield position

    def count_passing(self, segment: Segment) -> int:
        """How many of a segment's messages pass the filters."""
        return self._mask(segment).count(1, *segment.between(self._filters.oldest, self._filters.before))

    def _not_ruled_out(self, query: Query) -> list[Summary]:
        ruled_out = set[int]().union(*(self._segments_without[group] for group in query.needles))
        return [summary for summary in self._summaries if summary.number not in ruled_out]

    def _open(self, summary: Summary, query: Query) -> Segment | None:
        """Load a segment, unless it lacks something that every match has."""
        segment = self._index.segment(self._db, summary)
        if segment is None:
            return None
        if query.lost_characters and not query.lost_characters.issubset(segment.lost_characters):
            return None
        for group in query.needles:
            for needle in group:
                if contains(segment.text, needle):
                    break
            else:
                self._segments_without[group].add(summary.number)
                return None
        self._db.call.check()
        return segment

    def _positions_with_needles(self, segment: Segment, query: Query, before: Position) -> Iterator[int]:
        low, high = segment.between(self._filters.oldest, min(before, self._filters.before))
        mask = self._mask(segment)
        starts = segment.starts
        finders = [_finder(segment.text, group, starts[low]) for group in query.needles]
        # The mask and the needles take turns to skip back, so whichever is rarest sets the pace.
        while high := mask.rfind(1, low, high) + 1:
            self.steps += len(finders) or 1
            first_landing = 0
            for find_before in finders:
                found = find_before(starts[high])
                if found < 0:
                    return
                high = bisect_right(starts, found)
                first_landing = first_landing or high
            if high >= first_landing:  # They are all in one message.
                high -= 1
                if mask[high]:
                    yield high

    def _mask(self, segment: Segment) -> bytes:
        """A byte for each message in a segment, 1 if it passes the filters. It may be empty if none does."""
        if segment.number not in self._masks:
            self._masks[segment.number] = self._make_mask(segment)
        return self._masks[segment.number]

    def _make_mask(self, segment: Segment) -> bytes:
        conditions = []
        if self._filters.chat_ids is not None:
            conditions.append((self._offsets_in_chats(segment, self._filters.chat_ids), segment.offsets))
        if self._filters.handle_ids is not None:
            conditions.append((set(self._filters.handle_ids), segment.handle_ids))

        mask = _both(*map(bytes.translate, segment.traits, self._trait_tables))
        for wanted, column in conditions:
            if not wanted or wanted.isdisjoint(column):
                return b""
            mask = _both(mask, bytes(map(wanted.__contains__, column)))
        if deleted := self._deleted_offsets.get(segment.number):
            mask = _both(mask, bytes(map(not_, map(deleted.__contains__, segment.offsets))))
        return mask

    @cached_property
    def _deleted_offsets(self) -> dict[int, set[int]]:
        """The messages to leave out for being in Recently Deleted, by their segment's number."""
        by_segment = defaultdict(set)
        if not self._filters.include_deleted:
            sql = """SELECT message_id FROM chat_recoverable_message_join AS deleted
                     WHERE typeof(message_id) = 'integer' AND NOT EXISTS (
                         SELECT 1 FROM chat_message_join WHERE message_id = deleted.message_id)"""
            for (message_id,) in self._db.rows(sql):
                number, offset = divmod(message_id, ROWIDS_PER_SEGMENT)
                by_segment[number].add(offset)
        return by_segment

    def _offsets_in_chats(self, segment: Segment, chat_ids: Iterable[int]) -> set[int]:
        in_chats = f"chat_id IN ({','.join(map(str, chat_ids))}) AND message_id BETWEEN ?1 AND ?2"
        sql = f"""SELECT message_id - ?1 FROM chat_message_join WHERE {in_chats}
                  UNION ALL SELECT message_id - ?1 FROM chat_recoverable_message_join WHERE {in_chats}"""
        return {offset for (offset,) in self._db.rows(sql, rowids_of(segment.number))}


def _trait_table(filters: Filters, shift: int) -> bytes:
    """A table for `bytes.translate`, which turns one byte of a message's traits into 1 if it is allowed."""
    required = filters.required >> shift & 0xFF
    tested = required | filters.forbidden >> shift & 0xFF
    if required & filters.forbidden >> shift:
        return bytes(256)
    return bytes([traits & tested == required for traits in range(256)])


def _both(first: bytes, second: bytes) -> bytes:
    """Combine two masks. As integers it takes one step, with no loop in Python."""
    return (int.from_bytes(first) & int.from_bytes(second)).to_bytes(len(first))


def _finder(text: bytes, needles: tuple[bytes, ...], start: int) -> Callable[[int], int]:
    """A function that gives the last place before `end` where any of the needles is, or -1."""
    if len(needles) == 1:
        return partial(rfind, text, needles[0], start)
    # Each place is remembered, or a rare needle would be sought again after every match of a common one.
    places = dict.fromkeys(needles, len(text))

    def find_before(end: int) -> int:
        for needle, place in places.items():
            if place >= end:
                places[needle] = rfind(text, needle, start, end)
        return max(places.values())

    return find_before
