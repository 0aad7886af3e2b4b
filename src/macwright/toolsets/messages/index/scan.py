"""Scanning the index for the messages that may match, newest first."""

import heapq
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from operator import not_

from stringzilla import contains, count, find, rfind

from macwright.toolsets.messages.index.index import Index
from macwright.toolsets.messages.index.query import Filters, Needles, Query
from macwright.toolsets.messages.index.searchable import SEPARATOR, Trait
from macwright.toolsets.messages.index.segment import ROWIDS_PER_SEGMENT, Segment, Summary, rowids_of
from macwright.toolsets.messages.store.source import MessagesDb
from macwright.toolsets.messages.store.timeline import END, Position

_NOT_LITERAL = int(Trait.NOT_LITERAL)
_IS_NOT_SPLIT_LINK = bytes([not high << 8 & int(Trait.SPLIT_LINK) for high in range(256)])
_STEPS_TO_MATCH_WORDS = 2
_SEGMENTS_SAMPLED = 4


class Scan:
    """One call's view of the index, through one set of filters.

    A call may try several queries, so what is learnt of a segment is kept for the next.
    """

    def __init__(self, index: Index, db: MessagesDb, filters: Filters) -> None:
        self.steps = 0
        """The work done so far, in units of about a microsecond. Searching the text is not counted."""
        self._index = index
        self._db = db
        self._filters = filters
        self._summaries = [
            summary
            for summary in index.newest_first
            if summary.newest >= filters.oldest and summary.oldest <= filters.before.date
        ]
        self._segments_without: defaultdict[Needles, set[int]] = defaultdict(set)
        self._orders: dict[tuple[Needles, ...], list[Needles]] = {}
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

        for summary in self._worth_opening(query, before):
            if heads:
                yield from newer_than(summary.newest)
            if segment := self._open(summary, query):
                advance(self.positions(segment, query, before), segment)
        yield from newer_than(float("-inf"))

    def segments(self, query: Query, before: Position) -> Iterator[tuple[Segment, float]]:
        """Yield the segments that may hold a match, each with the share of the search done by its end."""
        summaries = self._worth_opening(query, before)
        for done, summary in enumerate(summaries, 1):
            if segment := self._open(summary, query):
                yield segment, done / len(summaries)

    def positions(self, segment: Segment, query: Query, before: Position) -> Iterator[int]:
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

    def count_passing(self, segment: Segment, before: Position) -> int:
        """How many of a segment's messages pass the filters. A text and its link count as one."""
        _, high_traits = segment.traits
        mask = self._mask(segment)
        if not mask:
            return 0
        mask = _both(mask, high_traits.translate(_IS_NOT_SPLIT_LINK))
        return mask.count(1, *self._between(segment, before))

    def _worth_opening(self, query: Query, before: Position) -> list[Summary]:
        ruled_out = set[int]().union(*(self._segments_without[group] for group in query.needles))
        return [
            each for each in self._summaries if each.number not in ruled_out and each.oldest <= before.date
        ]

    def _rarest_first(self, query: Query) -> Sequence[Needles]:
        """The query's groups of needles, in the order of their frequency in a few segments."""
        if len(query.needles) < 2:
            return query.needles
        if query.needles not in self._orders:
            self._orders[query.needles] = sorted(query.needles, key=self._frequency)
        return self._orders[query.needles]

    def _frequency(self, group: Needles) -> int:
        sample = self._summaries[:: len(self._summaries) // _SEGMENTS_SAMPLED + 1]
        segments = filter(None, (self._index.segment(self._db, summary) for summary in sample))
        return sum(count(segment.text, needle) for segment in segments for needle in group)

    def _open(self, summary: Summary, query: Query) -> Segment | None:
        """Load a segment, unless it lacks something that every match has."""
        segment = self._index.segment(self._db, summary)
        if segment is None:
            return None
        if query.lost_characters and not query.lost_characters.issubset(segment.lost_characters):
            return None
        for group in self._rarest_first(query):
            for needle in group:
                if contains(segment.text, needle):
                    break
            else:
                self._segments_without[group].add(summary.number)
                return None
        self._db.call.check()
        return segment

    def _between(self, segment: Segment, before: Position) -> tuple[int, int]:
        return segment.between(self._filters.oldest, min(before, self._filters.before))

    def _positions_with_needles(self, segment: Segment, query: Query, before: Position) -> Iterator[int]:
        low, high = self._between(segment, before)
        text = segment.text
        starts = segment.starts
        # With no needle, every message is found by the separator that ends it.
        rarest, *others = self._rarest_first(query) or [(SEPARATOR,)]
        find_before = _finder(text, rarest, starts[low])
        # One needle settles most misses, and is tested here because a call would cost as much as the test.
        second = others.pop(0)[0] if others and len(others[0]) == 1 else b""
        end = starts[high]
        while (found := find_before(end)) >= 0:
            self.steps += 1
            end = rfind(text, SEPARATOR, 0, found) + 1  # The start of this message's entry.
            entry_end = find(text, SEPARATOR, found)
            if second and not contains(text, second, end, entry_end):
                continue
            if others and not _has_each(text, others, end, entry_end):
                continue
            position = bisect_right(starts, found) - 1
            mask = self._mask(segment)
            if mask and mask[position]:
                yield position
            else:  # Skips to the next message that passes, which under a narrow filter is far away.
                end = starts[max(low, mask.rfind(1, low, position) + 1)]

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

        if any(not wanted or wanted.isdisjoint(column) for wanted, column in conditions):
            return b""
        mask = _both(*map(bytes.translate, segment.traits, self._trait_tables))
        for wanted, column in conditions:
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
    if 0 not in second:
        return first
    return (int.from_bytes(first) & int.from_bytes(second)).to_bytes(len(first))


def _has_each(text: bytes, groups: Iterable[Needles], start: int, end: int) -> bool:
    for group in groups:
        for needle in group:
            if contains(text, needle, start, end):
                break
        else:
            return False
    return True


def _finder(text: bytes, needles: Needles, start: int) -> Callable[[int], int]:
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
