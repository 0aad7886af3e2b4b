"""Counting the messages of a period: by chat or sender, by direction and by service."""

from collections import Counter
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from macwright.toolsets.messages.store.dates import (
    LARGEST_IN_SECONDS,
    LATEST,
    NANOSECONDS,
    in_nanoseconds,
)
from macwright.toolsets.messages.store.messages import is_ordinary
from macwright.toolsets.messages.store.source import MessagesDb

IN_NO_CHAT = 0
DELETED = -1
"""These two stand in a tally for a chat's id."""
UNDATED = range(0)
"""Stands for the span of the rows that have no usable date."""

_READER_THREADS = 4
_USUAL_SERVICE = "iMessage"
_CHAT = f"""ifnull((SELECT CAST(chat_id AS INTEGER) FROM chat_message_join WHERE message_id = message.ROWID),
    CASE WHEN message.ROWID IN (SELECT message_id FROM chat_recoverable_message_join)
    THEN {DELETED} ELSE {IN_NO_CHAT} END)"""

GroupBy = Literal["chat", "handle"]


class Selection(NamedTuple):
    """The messages in some chats, together with those that some handles sent in any chat."""

    chat_ids: frozenset[int]
    handle_ids: frozenset[int] = frozenset()


@dataclass
class Tally:
    """The counts for one span of dates. Each counter but `by_service` goes by a chat's or a handle's id."""

    rows: Counter[int] = field(default_factory=Counter)
    """Everything, with tapbacks and events."""
    sent: Counter[int] = field(default_factory=Counter)
    received: Counter[int] = field(default_factory=Counter)
    by_service: Counter[str] = field(default_factory=Counter)
    attachments: int = 0
    dates: set[int] = field(default_factory=set)
    """Some of its rows' dates, among them the first and the last."""

    def add(self, other: "Tally") -> None:
        self.rows.update(other.rows)
        self.sent.update(other.sent)
        self.received.update(other.received)
        self.by_service.update(other.by_service)
        self.attachments += other.attachments
        self.dates |= other.dates


def tally_each(
    db: MessagesDb, spans: Sequence[range], selection: Selection | None, group_by: GroupBy
) -> list[Tally]:
    """A tally for each span of dates. The spans are read at the same time."""

    def count(span: range) -> Tally:
        tally = Tally()
        with db.another() as connection:
            for condition in _conditions(connection, span, selection):
                tally.add(_count_where(connection, condition, group_by))
        return tally

    with ThreadPoolExecutor(_READER_THREADS, "tally") as readers:
        return list(readers.map(count, spans))


def count_deleted(db: MessagesDb, span: range, selection: Selection | None) -> int:
    """How many of the messages in Recently Deleted are from this span of dates."""
    condition = f"{in_nanoseconds('date')} BETWEEN ? AND ?"
    if selection:
        from_handles = f"handle_id IN ({_listed(selection.handle_ids)}) AND NOT is_from_me"
        condition += f" AND (chat_id IN ({_listed(selection.chat_ids)}) OR {from_handles})"
    sql = f"""SELECT count(DISTINCT message_id) FROM chat_recoverable_message_join
              CROSS JOIN message ON message.ROWID = message_id WHERE {condition}"""
    return int(db.value(sql, [span.start, span.stop - 1]))


def _count_where(db: MessagesDb, condition: str, group_by: GroupBy) -> Tally:
    # Grouping in SQL would sort every row. Packing each into a number and counting those takes half as long.
    key = _CHAT if group_by == "chat" else f"CAST({db.schema.number('message', 'handle_id')} AS INTEGER)"
    kind = f"CASE WHEN NOT {is_ordinary(db.schema)} THEN 0 WHEN is_from_me THEN 1 ELSE 2 END"
    service = f"ifnull({db.schema.column('message', 'service')}, '')"
    attachments = "(SELECT count(*) FROM message_attachment_join WHERE message_id = message.ROWID)"
    if db.schema.has("message", "cache_has_attachments"):
        attachments = f"CASE WHEN cache_has_attachments THEN {attachments} END"
    sql = f"""SELECT group_concat({key} * 3 + {kind}),
                     group_concat(nullif({service}, '{_USUAL_SERVICE}'), char(10)), sum({attachments}),
                     {in_nanoseconds("min(date)")}, {in_nanoseconds("max(date)")}
              FROM message WHERE {condition}"""
    ((packed, other_services, attachment_count, *dates),) = db.rows(sql)
    tally = Tally(attachments=attachment_count or 0, dates={date for date in dates if date > 0})
    if packed is None:
        return tally
    for number, count in Counter(packed.split(",")).items():
        group, direction = divmod(int(number), 3)
        tally.rows[group] += count
        if direction:
            (tally.sent if direction == 1 else tally.received)[group] += count
    if other_services is not None:
        tally.by_service.update(other_services.split("\n"))
    tally.by_service[_USUAL_SERVICE] += tally.rows.total() - tally.by_service.total()
    del tally.by_service[""]
    return tally


def _conditions(db: MessagesDb, span: range, selection: Selection | None) -> list[str]:
    """SQL conditions that between them match each wanted row once, and that an index can answer."""
    first = span.start
    last = span.stop - 1
    in_nanosecond_span = f"BETWEEN {max(first, LARGEST_IN_SECONDS + 1)} AND {last}"
    tests = [
        in_nanosecond_span,
        f"BETWEEN {max(1, -(-first // NANOSECONDS))} AND {min(last // NANOSECONDS, LARGEST_IN_SECONDS)}",
    ]
    if span is UNDATED:
        tests = ["IS NULL", "<= 0", f"> {LATEST}"]
    tests = [test for test in tests if db.value(f"SELECT 1 FROM message WHERE date {test} LIMIT 1")]
    if selection is None:
        return [f"date {test}" for test in tests]

    links = f"SELECT message_id FROM chat_message_join WHERE chat_id IN ({_listed(selection.chat_ids)})"
    if db.schema.has("chat_message_join", "message_date"):
        link_tests = (in_nanosecond_span, f"<= {LARGEST_IN_SECONDS}", "IS NULL")
        links = " UNION ALL ".join(f"{links} AND message_date {test}" for test in link_tests)
    conditions = []
    for test in tests:
        ids = links
        if selection.handle_ids:
            ids += f""" UNION ALL SELECT ROWID FROM message WHERE date {test} AND NOT is_from_me
                        AND handle_id IN ({_listed(selection.handle_ids)})
                        AND ROWID NOT IN (SELECT ifnull(message_id, 0) FROM chat_recoverable_message_join)"""
        # The plus sign keeps SQLite from walking every row of those dates.
        conditions.append(f"ROWID IN ({ids}) AND +date {test}")
    return conditions


def _listed(ids: Iterable[int]) -> str:
    return ",".join(map(str, ids))
