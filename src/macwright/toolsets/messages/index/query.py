"""Searching the index for the messages that may match, newest first."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from stringzilla import contains

from macwright.toolsets.messages.index.index import Index
from macwright.toolsets.messages.index.searchable import Trait
from macwright.toolsets.messages.index.segment import Segment, rowids_of
from macwright.toolsets.messages.store.dates import EARLIEST
from macwright.toolsets.messages.store.source import MessagesDb
from macwright.toolsets.messages.store.timeline import END, Position


@dataclass(frozen=True)
class Query:
    """The text to find, and the filters that the index can apply."""

    needle: bytes
    """The text, after `fold`. An empty one matches everything."""
    oldest: int = EARLIEST
    before: Position = END
    required: int = 0
    """The `Trait` bits that a message must have."""
    forbidden: int = 0
    """The `Trait` bits that it must not have."""
    chat_ids: frozenset[int] | None = None
    handle_ids: frozenset[int] | None = None

    def allows(self, traits: int) -> bool:
        return traits & self.required == self.required and not traits & self.forbidden

    @cached_property
    def trait_table(self) -> bytes:
        """A table for `bytes.translate`, which turns a row's traits into 1 if they are allowed, or else 0.

        Attachments are looked up in the database, so here every row counts as having one.
        """
        attachment = int(Trait.ATTACHMENT)
        return bytes(self.allows(traits | attachment) for traits in range(256))


def candidates(index: Index, db: MessagesDb, query: Query) -> Iterator[Position]:
    """Yield the messages that may match, newest first. The caller must check each against its row."""
    # Segments overlap in time when old messages arrive late, so their matches are merged through a heap.
    # A segment is opened only when it could hold something newer than the newest match in the heap.
    heads: list[tuple[int, int, Iterator[tuple[int, int]]]] = []

    def advance(rest: Iterator[tuple[int, int]]) -> None:
        if head := next(rest, None):
            heapq.heappush(heads, (*head, rest))

    def newer_than(date: float) -> Iterator[Position]:
        while heads and -heads[0][0] > date:
            negated_date, negated_id, rest = heapq.heappop(heads)
            yield Position(-negated_date, -negated_id)
            advance(rest)

    for summary in index.newest_first:
        if summary.newest < query.oldest:
            break
        if heads:
            yield from newer_than(summary.newest)
        if summary.oldest > query.before.date:
            continue
        segment = index.segment(db, summary)
        if segment and (not query.needle or contains(segment.text, query.needle)):
            db.call.check()
            advance(_negated_matches(db, summary.number, segment, query))
    yield from newer_than(float("-inf"))


def _negated_matches(
    db: MessagesDb, number: int, segment: Segment, query: Query
) -> Iterator[tuple[int, int]]:
    """The date and id of each match in a segment, negated because the heap gives the smallest first."""
    mask = _filter_mask(db, number, query, segment)
    for position in segment.matches(query.needle, query.oldest, query.before, mask):
        yield -segment.dates[position], -segment.ids[position]


def _filter_mask(db: MessagesDb, number: int, query: Query, segment: Segment) -> bytes:
    """A byte for each message in a segment, 1 if it passes the filters. It may be empty if none does."""
    conditions = []
    for sql in _link_queries(query):
        linked_ids = {message_id for (message_id,) in db.rows(sql, rowids_of(number))}
        conditions.append((linked_ids, segment.ids))
    if query.handle_ids is not None:
        conditions.append((set(query.handle_ids), segment.handle_ids))

    mask = segment.traits.translate(query.trait_table)
    for wanted, column in conditions:
        if not wanted or wanted.isdisjoint(column):
            return b""
        is_wanted = bytes(map(wanted.__contains__, column))
        # As integers, the two masks are combined in one step, with no loop in Python.
        both = int.from_bytes(mask) & int.from_bytes(is_wanted)
        mask = both.to_bytes(len(mask))
    return mask


def _link_queries(query: Query) -> list[str]:
    """SQL for each filter that needs a link table. Each gives the ids that pass, in a range of ROWIDs."""
    in_range = "message_id BETWEEN ?1 AND ?2"
    queries = []
    if query.chat_ids is not None:
        in_chats = f"chat_id IN ({','.join(map(str, query.chat_ids))}) AND {in_range}"
        queries.append(
            f"SELECT message_id FROM chat_message_join WHERE {in_chats}"
            f" UNION ALL SELECT message_id FROM chat_recoverable_message_join WHERE {in_chats}"
        )
    if query.required & Trait.ATTACHMENT:
        queries.append(f"SELECT message_id FROM message_attachment_join WHERE {in_range}")
    return queries
