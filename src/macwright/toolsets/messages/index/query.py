"""Walking the index for the messages that may match, newest first."""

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
    needle: bytes
    """Folded. Empty matches everything."""
    oldest: int = EARLIEST
    before: Position = END
    required: int = 0
    forbidden: int = 0
    chat_ids: frozenset[int] | None = None
    handle_ids: frozenset[int] | None = None

    def allows(self, traits: int) -> bool:
        return traits & self.required == self.required and not traits & self.forbidden

    @cached_property
    def trait_table(self) -> bytes:
        """For `bytes.translate`. Attachments are asked of the database, so here every row may have one."""
        attachment = int(Trait.ATTACHMENT)
        return bytes(self.allows(traits | attachment) for traits in range(256))


def candidates(index: Index, db: MessagesDb, query: Query) -> Iterator[Position]:
    """Every match is among them, but the caller must check each against its row."""
    # Segments overlap in time after a back-fill, so their matches are merged. One is opened only when
    # it could hold something newer than the best match in hand.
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
        segment = index.segment(db, summary) if summary.oldest <= query.before.date else None
        if segment and (not query.needle or contains(segment.text, query.needle)):
            db.call.check()
            advance(_negated_matches(db, summary.number, segment, query))
    yield from newer_than(float("-inf"))


def _negated_matches(
    db: MessagesDb, number: int, segment: Segment, query: Query
) -> Iterator[tuple[int, int]]:
    """Negated, because the heap gives the smallest first."""
    for at in segment.matches(query.needle, query.oldest, query.before, _mask(db, number, query, segment)):
        yield -segment.dates[at], -segment.ids[at]


def _mask(db: MessagesDb, number: int, query: Query, segment: Segment) -> bytes:
    """A 1 for each message that passes the filters."""
    link_tables = []
    if query.chat_ids is not None:
        of_chats = f"chat_id IN ({','.join(map(str, query.chat_ids))}) AND message_id BETWEEN ?1 AND ?2"
        tables = ("chat_message_join", "chat_recoverable_message_join")
        link_tables.append(
            " UNION ALL ".join(f"SELECT message_id FROM {table} WHERE {of_chats}" for table in tables)
        )
    if query.required & Trait.ATTACHMENT:
        link_tables.append(
            "SELECT message_id FROM message_attachment_join WHERE message_id BETWEEN ?1 AND ?2"
        )

    conditions = [({row[0] for row in db.rows(sql, rowids_of(number))}, segment.ids) for sql in link_tables]
    if query.handle_ids is not None:
        conditions.append((set(query.handle_ids), segment.handle_ids))
    mask = segment.traits.translate(query.trait_table)
    for wanted, column in conditions:
        if not wanted or wanted.isdisjoint(column):
            return b""
        both = int.from_bytes(mask) & int.from_bytes(bytes(map(wanted.__contains__, column)))
        mask = both.to_bytes(len(mask))
    return mask
