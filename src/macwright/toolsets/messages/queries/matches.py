"""The messages that match a query: their rows, and how many there are.

The index only suggests candidates. Each row is checked as it is now, so no hit is ever stale.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from macwright.toolsets.messages.index.index import Index
from macwright.toolsets.messages.index.query import APPROXIMATE_TRAITS, Filters, Query
from macwright.toolsets.messages.index.scan import Scan
from macwright.toolsets.messages.index.searchable import Trait, read_searchable
from macwright.toolsets.messages.store.messages import MessageRow, chat_links, messages_by_id
from macwright.toolsets.messages.store.source import MessagesDb
from macwright.toolsets.messages.store.split_messages import texts_before
from macwright.toolsets.messages.store.timeline import END, Position

# Counting every hit of a common word would take a hundred times as long as finding a page of them.
STEPS_TO_COUNT = 5000
_LEAST_STEPS = 500
_STEPS_TO_CHECK_A_ROW = 25
_ROWS_CHECKED_AT_ONCE = 500


class Count(NamedTuple):
    """How many messages match."""

    total: int
    is_lower_bound: bool


class Matches:
    """The matches for any query, among the messages that pass some filters. The index must be current."""

    def __init__(self, index: Index, db: MessagesDb, filters: Filters) -> None:
        self._db = db
        self.filters = filters
        self._scan = Scan(index, db, filters)

    def rows(self, query: Query, *, batch_size: int, before: Position = END) -> Iterator[MessageRow]:
        """The rows that match, newest first. They are read as they are asked for."""
        return self._checked(self._scan.candidates(query, before), query, batch_size)

    def exist(self, query: Query, *, before: Position = END) -> bool:
        return next(self.rows(query, batch_size=1, before=before), None) is not None

    def count(self, query: Query, *, before: Position = END, max_steps: float = STEPS_TO_COUNT) -> Count:
        """Count the matches. It stops early once it is clear that `max_steps` would not be enough.

        A candidate's row is read only if its entry in the index leaves a doubt.
        """
        scan = self._scan
        is_approximate = bool(self.filters.required & APPROXIMATE_TRAITS)
        if query == Query() and not is_approximate:
            total = sum(scan.count_passing(segment, before) for segment, _ in scan.segments(query, before))
            return Count(total, is_lower_bound=False)

        doubtful_traits = int(Trait.SPLIT_LINK)
        if query.literal or query.without_literal:
            doubtful_traits |= int(Trait.NOT_LITERAL)
        first_step = scan.steps
        total = 0
        is_lower_bound = False
        doubtful: list[int] = []
        for segment, share_done in scan.segments(query, before):
            last_step = first_step + max(_LEAST_STEPS, max_steps * share_done)
            for position in scan.positions(segment, query, before):
                if is_approximate or segment.traits_at(position) & doubtful_traits:
                    doubtful.append(segment.id_at(position))
                    scan.steps += _STEPS_TO_CHECK_A_ROW
                else:
                    total += 1
                if scan.steps > last_step:
                    break
            if scan.steps > last_step:
                is_lower_bound = True
                break
        checked = self._checked(iter(doubtful), query, _ROWS_CHECKED_AT_ONCE)
        return Count(
            total + sum(1 for _ in once_each(self._db, checked, query, self.filters)), is_lower_bound
        )

    def _checked(self, candidates: Iterator[int], query: Query, batch_size: int) -> Iterator[MessageRow]:
        while ids := list(islice(candidates, batch_size)):
            yield from self._check_batch(ids, query)

    def _check_batch(self, ids: Sequence[int], query: Query) -> list[MessageRow]:
        self._db.call.check()
        links = chat_links(self._db, ids)
        chat_ids = self.filters.chat_ids
        rows = []
        for row in messages_by_id(self._db, ids):
            is_visible = self.filters.include_deleted or links[row.id].deleted is None
            is_in_chat = chat_ids is None or not chat_ids.isdisjoint(links[row.id].chat_ids)
            if is_visible and is_in_chat:
                rows.append(row)
        return rows_that_match(self._db, rows, query, self.filters)


def rows_that_match(
    db: MessagesDb, rows: Sequence[MessageRow], query: Query, filters: Filters
) -> list[MessageRow]:
    """Test each row's content. The filters' dates, chats and senders are left to the caller."""
    return [message.row for message in read_searchable(db, rows) if query.matches(message, filters)]


def once_each(
    db: MessagesDb, rows: Iterable[MessageRow], query: Query, filters: Filters, *, unread_only: bool = False
) -> Iterator[MessageRow]:
    """Skip a link's row if the text that it was split off is a hit too, since both give the same message."""
    for row in rows:
        text = texts_before(db, [row]).get(row.id) if row.balloon_bundle_id else None
        if text and text.date >= filters.oldest and not (unread_only and text.is_read):
            is_repeat = bool(rows_that_match(db, [text], query, filters))
            if is_repeat:
                continue
        yield row
