"""Counting the messages of a period: by chat or sender, by direction and by service."""

import json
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
_FIRST_CHAT = "(SELECT chat_id FROM chat_message_join WHERE message_id = message.ROWID)"
_DELETED_IDS = "(SELECT ifnull(message_id, 0) FROM chat_recoverable_message_join)"
# A link's own copy of the date is indexed, but may be missing or in seconds.
_UNUSABLE_LINK_DATES = (f"<= {LARGEST_IN_SECONDS}", "IS NULL")
# A row's kind. Tapbacks and events are `_OTHER`.
_OTHER, _SENT, _RECEIVED = _KINDS = range(3)

GroupBy = Literal["chat", "handle"]


class Selection(NamedTuple):
    """The messages in some chats, together with those that some handles sent in any chat."""

    chat_ids: frozenset[int]
    handle_ids: frozenset[int] = frozenset()


@dataclass
class Tally:
    """The counts for one span of dates, by key: the id of a chat, or of a handle."""

    rows: Counter[int] = field(default_factory=Counter)
    """By a row's key and kind, packed into one number."""
    by_service: Counter[str] = field(default_factory=Counter)
    attachments: int = 0
    dates: set[int] = field(default_factory=set)
    """Some of its rows' dates, among them the first and the last."""

    @property
    def keys(self) -> list[int]:
        return sorted({packed // len(_KINDS) for packed in self.rows})

    def total(self, keys: Iterable[int]) -> int:
        """How many rows there are, with tapbacks and events."""
        return sum(self.rows.get(key * len(_KINDS) + kind, 0) for key in keys for kind in _KINDS)

    def sent(self, keys: Iterable[int] | None = None) -> int:
        """How many messages the user wrote. By default, under any key but `DELETED`."""
        return self._count(_SENT, keys)

    def received(self, keys: Iterable[int] | None = None) -> int:
        """How many others wrote, likewise."""
        return self._count(_RECEIVED, keys)

    def add(self, other: "Tally") -> None:
        self.rows.update(other.rows)
        self.by_service.update(other.by_service)
        self.attachments += other.attachments
        self.dates |= other.dates

    def _count(self, kind: int, keys: Iterable[int] | None) -> int:
        kinds = len(_KINDS)
        if keys is not None:
            return sum(self.rows.get(key * kinds + kind, 0) for key in keys)
        everywhere = sum(count for packed, count in self.rows.items() if packed % kinds == kind)
        return everywhere - self._count(kind, [DELETED])


def tally_each(
    db: MessagesDb, spans: Sequence[range], selection: Selection | None, group_by: GroupBy
) -> list[Tally]:
    """A tally for each span of dates. The spans are read at the same time."""

    def count(span: range) -> Tally:
        tally = Tally()
        with db.another() as connection:
            for test in _date_tests(connection, span):
                if selection:
                    tally.add(_count_selected(connection, span, test, selection, group_by))
                else:
                    tally.add(_count_all(connection, test))
        return tally

    with ThreadPoolExecutor(_READER_THREADS, "tally") as readers:
        return list(readers.map(count, spans))


def count_rows(db: MessagesDb, span: range) -> int:
    """How many rows are from this span of dates. It reads only an index."""
    return sum(db.value(f"SELECT count(*) FROM message WHERE date {test}") for test in _date_tests(db, span))


def count_rows_in(db: MessagesDb, span: range, chat_ids: Iterable[int]) -> int:
    """How many rows of these chats are from this span of dates. In most databases, it reads only an index."""
    in_chats = f"chat_id IN ({_listed(chat_ids)})"
    by_own_date = f"""SELECT count(*) FROM chat_message_join CROSS JOIN message ON message.ROWID = message_id
                      WHERE {in_chats}
                      AND {in_nanoseconds("date")} BETWEEN {span.start} AND {span.stop - 1}"""
    if not db.schema.has("chat_message_join", "message_date"):
        return int(db.value(by_own_date))
    indexed = f"SELECT count(*) FROM chat_message_join WHERE {in_chats} AND message_date"
    queries = [f"{by_own_date} AND message_date {test}" for test in _UNUSABLE_LINK_DATES]
    return sum(map(db.value, [f"{indexed} {_in_nanosecond_span(span)}", *queries]))


def count_deleted(db: MessagesDb, span: range, selection: Selection | None) -> int:
    """How many of the messages in Recently Deleted are from this span of dates."""
    condition = f"{in_nanoseconds('date')} BETWEEN ? AND ?"
    if selection:
        from_handles = f"handle_id IN ({_listed(selection.handle_ids)}) AND NOT is_from_me"
        condition += f" AND (chat_id IN ({_listed(selection.chat_ids)}) OR {from_handles})"
    sql = f"""SELECT count(DISTINCT message_id) FROM chat_recoverable_message_join
              CROSS JOIN message ON message.ROWID = message_id WHERE {condition}"""
    return int(db.value(sql, [span.start, span.stop - 1]))


def _count_all(db: MessagesDb, date_test: str) -> Tally:
    joined = "message LEFT JOIN chat_message_join ON message_id = message.ROWID"
    tally = _count(db, _chat_key("chat_id"), f"{joined} WHERE date {date_test}")
    if tally.rows.total() == db.value(f"SELECT count(*) FROM message WHERE date {date_test}"):
        return tally
    # Some message is in two chats. This way is slower, and counts it once.
    return _count(db, _chat_key(_FIRST_CHAT), f"message WHERE date {date_test}")


def _count_selected(
    db: MessagesDb, span: range, date_test: str, selection: Selection, group_by: GroupBy
) -> Tally:
    in_chats = f"chat_id IN ({_listed(selection.chat_ids)})"
    links = f"SELECT message_id AS id, chat_id FROM chat_message_join WHERE {in_chats}"
    sources = [links]
    if db.schema.has("chat_message_join", "message_date"):
        link_tests = (_in_nanosecond_span(span), *_UNUSABLE_LINK_DATES)
        sources = [f"{links} AND message_date {test}" for test in link_tests]
    if selection.handle_ids:
        sources.append(f"""SELECT ROWID, {_FIRST_CHAT} FROM message WHERE date {date_test} AND NOT is_from_me
                           AND handle_id IN ({_listed(selection.handle_ids)})
                           AND ROWID NOT IN {_DELETED_IDS}""")
    chosen = f"(SELECT id, chat_id FROM ({' UNION ALL '.join(sources)}) GROUP BY id)"
    key = _chat_key("chat_id") if group_by == "chat" else db.schema.number("message", "handle_id")
    return _count(db, key, f"{chosen} CROSS JOIN message ON message.ROWID = id WHERE +date {date_test}")


def _count(db: MessagesDb, key: str, source: str) -> Tally:
    # Grouping in SQL would sort every row. Packing each into a number and counting those takes half as long.
    kind = f"""CASE WHEN NOT {is_ordinary(db.schema)} THEN {_OTHER}
                    WHEN is_from_me THEN {_SENT} ELSE {_RECEIVED} END"""
    service = db.schema.column("message", "service")
    attachments = "(SELECT count(*) FROM message_attachment_join WHERE message_id = message.ROWID)"
    has_attachments = db.schema.column("message", "cache_has_attachments")
    sql = f"""SELECT json_group_array(CAST({key} AS INTEGER) * {len(_KINDS)} + {kind}),
                     json_group_array(CAST({service} AS TEXT))
                         FILTER (WHERE {service} IS NOT '{_USUAL_SERVICE}'),
                     sum({attachments}) FILTER (WHERE {has_attachments} IS NOT 0),
                     {in_nanoseconds("min(date)")}, {in_nanoseconds("max(date)")}
              FROM {source}"""
    ((packed, other_services, attachment_count, *dates),) = db.rows(sql)
    rows = Counter(json.loads(packed))
    by_service = Counter(json.loads(other_services))
    by_service[_USUAL_SERVICE] += rows.total() - by_service.total()
    del by_service[None], by_service[""]
    return Tally(rows, by_service, attachment_count or 0, {date for date in dates if date > 0})


def _chat_key(chat_id: str) -> str:
    return (
        f"ifnull({chat_id}, CASE WHEN message.ROWID IN {_DELETED_IDS} THEN {DELETED} ELSE {IN_NO_CHAT} END)"
    )


def _date_tests(db: MessagesDb, span: range) -> list[str]:
    """SQL tests of `date` that between them match each row of the span once, and that its index answers."""
    first_second = max(1, -(-span.start // NANOSECONDS))
    last_second = min((span.stop - 1) // NANOSECONDS, LARGEST_IN_SECONDS)
    tests = [_in_nanosecond_span(span), f"BETWEEN {first_second} AND {last_second}"]
    if span is UNDATED:
        tests = ["IS NULL", "<= 0", f"> {LATEST}"]
    return [test for test in tests if db.value(f"SELECT 1 FROM message WHERE date {test} LIMIT 1")]


def _in_nanosecond_span(span: range) -> str:
    return f"BETWEEN {max(span.start, LARGEST_IN_SECONDS + 1)} AND {span.stop - 1}"


def _listed(ids: Iterable[int]) -> str:
    return ",".join(map(str, ids))
