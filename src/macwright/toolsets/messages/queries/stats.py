"""Figures about the history: its size, who the user writes with most, and how that has changed."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import pairwise
from typing import NamedTuple

from macwright.core.errors import ToolError
from macwright.core.text import one_line
from macwright.core.time_range import TimeRange
from macwright.toolsets.messages.people.directory import Conversation, Directory, Person
from macwright.toolsets.messages.people.kinds import filed_as, is_automated
from macwright.toolsets.messages.people.lookup import find_sender
from macwright.toolsets.messages.queries.periods import Periods, previous_range, split_into_periods
from macwright.toolsets.messages.results.content import format_date
from macwright.toolsets.messages.results.history_span import history_if_it_matters
from macwright.toolsets.messages.results.stats_types import MessagesStats, RankedChat
from macwright.toolsets.messages.service import MessageHistory
from macwright.toolsets.messages.store.chats import unread_rows
from macwright.toolsets.messages.store.dates import LATEST, between, from_datetime, to_datetime
from macwright.toolsets.messages.store.tally import (
    UNDATED,
    GroupBy,
    Selection,
    Tally,
    count_deleted,
    count_rows,
    count_rows_in,
    tally_each,
)
from macwright.toolsets.messages.store.timeline import END, Position, Timeline
from macwright.toolsets.messages.store.totals import date_span

_MAX_NAME_CHARS = 50


@dataclass(frozen=True)
class Subject:
    """Whose messages are counted. By default, everyone's."""

    name: str | None = None
    selection: Selection | None = None
    is_group: bool = False

    @property
    def group_by(self) -> GroupBy:
        return "handle" if self.is_group else "chat"


def find_subject(history: MessageHistory, conversation: Conversation | None, person: str | None) -> Subject:
    """A conversation, or a person: their one-to-one chat, and what they wrote in groups."""
    if conversation and person:
        remedy = "Give one of them. A group's figures list its members."
        raise ToolError("invalid_argument", "Both a chat and `person` were given.", remedy)
    if conversation:
        return Subject(conversation.name, Selection(conversation.chat_ids), conversation.is_group)
    if person is None or person.lower() == "me":
        return Subject()
    found = find_sender(history.directory, person)
    direct = [each for each in history.directory.conversations if not each.is_group and found in each.people]
    chat_ids = frozenset(chat.id for each in direct for chat in each.chats)
    return Subject(found.name, Selection(chat_ids, found.handle_ids))


def read_stats(history: MessageHistory, subject: Subject, dates: TimeRange, limit: int) -> MessagesStats:
    """The figures, with the `limit` busiest people and half as many groups."""
    db = history.db
    span = between(dates.after, dates.before)
    now = datetime.now(UTC)
    periods = _periods(history, subject, dates, now)
    edges = [span.start, *map(from_datetime, periods.boundaries), span.stop]
    spans = [range(start, stop) for start, stop in pairwise(edges)]
    if not dates:
        spans.append(UNDATED)
    tallies = db.pool.cached(
        tally_each,
        lambda: tally_each(db, spans, subject.selection, subject.group_by),
        while_same=(db.pool.version(), spans, subject),
    )
    total = Tally()
    for tally in tallies:
        total.add(tally)

    stats = dates.add_to(_totals(history, subject, dates, total))
    if subject.name:
        stats["about"] = subject.name
    start = dates.after
    has_messages = bool(stats["sent"] or stats["received"])
    if has_messages:
        by_period = tallies[: len(periods.first_days)]
        _add_trend(stats, periods, by_period)
        ranking = _Ranking(history, subject, total, by_period, limit)
        if dates.after and to_datetime(date_span(db)[0]) < dates.after < now:
            previous = previous_range(dates.after, dates.before, now)
            ranking.compare_with(previous)
            start = previous.after
        ranking.add_to(stats)
    if covered := history_if_it_matters(db, start, is_empty=not has_messages):
        stats["history"] = covered
    return stats


def _periods(history: MessageHistory, subject: Subject, dates: TimeRange, now: datetime) -> Periods:
    """The periods of the trend. They start no earlier than the messages, and do not run into the future."""
    ends = list(date_span(history.db))
    if subject.selection and not subject.selection.handle_ids:
        timeline = Timeline(history.db, subject.selection.chat_ids)
        after_undated = Position(0, LATEST)
        found = [timeline.between(after_undated, END, 1, newest_first=is_last) for is_last in (False, True)]
        ends = [positions[0].date for positions in found if positions] or ends
    oldest = to_datetime(ends[0])
    newest = to_datetime(ends[-1])
    first = max(dates.after or oldest, oldest)
    return split_into_periods(min(first, now), min(dates.before or newest, now))


def _totals(history: MessageHistory, subject: Subject, dates: TimeRange, total: Tally) -> MessagesStats:
    db = history.db
    span = between(dates.after, dates.before)
    chat_ids: Iterable[int] = total.keys
    if subject.is_group and subject.selection and total.rows:  # Its tally goes by handle.
        chat_ids = subject.selection.chat_ids
    active = set(filter(None, map(history.directory.conversation_of, chat_ids)))
    unread, unread_junk = _count_unread(history, subject.selection, span)
    is_everything = not dates and subject.selection is None
    stats: MessagesStats = {
        "source": db.file.kind,
        "total_messages": total.rows.total(),
        "sent": total.sent(),
        "received": total.received(),
        "total_chats": len(active),
        "group_chats": sum(conversation.is_group for conversation in active),
        "unread_messages": unread,
        "attachments": db.value("SELECT count(*) FROM attachment") if is_everything else total.attachments,
        "recently_deleted": count_deleted(db, span, subject.selection),
        "by_service": dict((+total.by_service).most_common()),
        "oldest_message": format_date(min(total.dates, default=0)),
        "newest_message": format_date(max(total.dates, default=0)),
        "database_bytes": db.pool.states.main.size,
    }
    if unread_junk:
        stats["unread_junk"] = unread_junk
    return stats


def _count_unread(history: MessageHistory, selection: Selection | None, span: range) -> tuple[int, int]:
    """How many are unread in the chats that Messages lists, and how many in those that it files away."""
    filed_away = {chat.id for chat in history.directory.chats.values() if chat.filed_as}
    rows = [row for row in unread_rows(history.db) if row.date in span]
    if selection:
        chat_ids, handle_ids = selection
        rows = [row for row in rows if row.chat_id in chat_ids or row.handle_id in handle_ids]
    listed = {row.id for row in rows if row.chat_id not in filed_away}
    return len(listed), len({row.id for row in rows} - listed)


def _add_trend(stats: MessagesStats, periods: Periods, by_period: Sequence[Tally]) -> None:
    stats["trend"] = {
        "unit": periods.unit,
        "periods": periods.labels,
        "sent": [tally.sent() for tally in by_period],
        "received": [tally.received() for tally in by_period],
    }


class _Previous(NamedTuple):
    """The counts of rows in the span to compare with."""

    dates: TimeRange
    total: int
    by_owner: dict[Conversation | Person, int]


class _Ranking:
    """The busiest people and groups in a tally. For a group, the people are its members."""

    def __init__(
        self, history: MessageHistory, subject: Subject, total: Tally, by_period: Sequence[Tally], limit: int
    ) -> None:
        self._history = history
        self._subject = subject
        self._total = total
        self._by_period = by_period
        self._previous: _Previous | None = None
        self._keys = _keys_by_owner(history.directory, subject, total)
        self._people: list[Conversation | Person] = []
        self._groups: list[Conversation | Person] = []
        self._not_ranked = 0
        counts = Counter({owner: self._count(total, owner) for owner in self._keys})
        for owner, count in (+counts).most_common():
            if subject.selection is None and _is_nobody(owner):
                self._not_ranked += count
            elif isinstance(owner, Conversation) and owner.is_group:
                self._groups.append(owner)
            else:
                self._people.append(owner)
        del self._people[limit:]
        del self._groups[(limit + 1) // 2 :]

    def compare_with(self, dates: TimeRange) -> None:
        """Count the same people and groups in an earlier span. Tapbacks count, so no row need be read."""
        db = self._history.db
        span = between(dates.after, dates.before)
        shown = {owner: self._keys[owner] for owner in (*self._people, *self._groups)}
        if self._subject.selection:
            (tally,) = tally_each(db, [span], self._subject.selection, self._subject.group_by)
            counts = {owner: tally.total(keys) for owner, keys in shown.items()}
            self._previous = _Previous(dates, tally.rows.total(), counts)
        else:
            counts = {owner: count_rows_in(db, span, keys) for owner, keys in shown.items()}
            self._previous = _Previous(dates, count_rows(db, span), counts)

    def add_to(self, stats: MessagesStats) -> None:
        if self._people:
            stats["top_people"] = [self._describe(owner) for owner in self._people]
        if self._groups:
            stats["top_groups"] = [self._describe(owner) for owner in self._groups]
        if self._not_ranked:
            stats["not_ranked"] = self._not_ranked
        if self._previous:
            stats["previous_range"] = self._previous.dates.used
            stats["previous_total"] = self._previous.total

    def _describe(self, owner: Conversation | Person) -> RankedChat:
        sent, received = self._sent_and_received(self._total, owner)
        ranked: RankedChat = {
            "name": one_line(owner.name, _MAX_NAME_CHARS),
            "sent": sent,
            "received": received,
            "trend": [self._count(tally, owner) for tally in self._by_period],
        }
        if self._previous:
            ranked["total"] = self._total.total(self._keys[owner])
            ranked["previous_total"] = self._previous.by_owner[owner]
        if isinstance(owner, Conversation):
            ranked["chat_id"] = owner.id
            if folder := filed_as(owner):
                ranked["filed_as"] = folder
        return ranked

    def _count(self, tally: Tally, owner: Conversation | Person) -> int:
        return sum(self._sent_and_received(tally, owner))

    def _sent_and_received(self, tally: Tally, owner: Conversation | Person) -> tuple[int, int]:
        keys = self._keys[owner]
        # In a group, the user writes to no one member, whichever handle the row carries.
        sent = 0 if self._subject.is_group else tally.sent(keys)
        return sent, tally.received(keys)


def _keys_by_owner(
    directory: Directory, subject: Subject, total: Tally
) -> dict[Conversation | Person, frozenset[int]]:
    """Each conversation that has a message with the ids of its chats, or each member with their handles'."""
    if subject.is_group:
        people = filter(None, map(directory.person_with, total.keys))
        return {person: person.handle_ids for person in people}
    conversations = filter(None, map(directory.conversation_of, total.keys))
    return {conversation: conversation.chat_ids for conversation in conversations}


def _is_nobody(owner: Conversation | Person) -> bool:
    return isinstance(owner, Conversation) and (filed_as(owner) is not None or is_automated(owner))
