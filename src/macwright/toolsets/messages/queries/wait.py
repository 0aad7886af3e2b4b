"""Waiting for messages to arrive or change.

New rows are found by ROWID, which only grows. Edits and unsends change a row in place, and their dates come
from other people's clocks, so the cursor carries a short hash of each recent one that has been reported.
"""

import threading
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NamedTuple

from macwright.core.context import CallContext
from macwright.core.cursors import make_cursor, read_cursor
from macwright.core.errors import ToolError
from macwright.core.results import count_fitting
from macwright.core.threads import acquired
from macwright.toolsets.messages.results.message import describe_messages
from macwright.toolsets.messages.results.message_types import AppleMessage
from macwright.toolsets.messages.results.tool_types import NewMessages
from macwright.toolsets.messages.service import MessageHistory, Messages
from macwright.toolsets.messages.store.dates import NANOSECONDS, from_datetime, in_nanoseconds
from macwright.toolsets.messages.store.messages import chat_links, last_id, messages_by_id
from macwright.toolsets.messages.store.source import MessagesDb
from macwright.toolsets.messages.store.split_messages import texts_before

# Apple allows an edit for 15 minutes, so only recent rows can change.
_RECENT_ROWS = 1_000
_HASH_BYTES = 4
_POLL_SECONDS = 0.1
_MAX_ROWS_PER_POLL = 5_000
# Messages writes a row and its link to a chat in two steps, so the newest rows are given time to get one.
_LINK_WAIT_ROWS = 20
_LINK_WAIT_SECONDS = 1.0
_LINK_POLL_SECONDS = 0.025
_DELIVERY_DELAY = 3600 * NANOSECONDS
_OLD_IN_ANY_CASE = 365 * 24 * 3600 * NANOSECONDS

# Each open connection takes file descriptors, and one new message wakes every wait at once.
_readers = threading.Semaphore(4)


@dataclass(frozen=True)
class WaitCursor:
    """A record of what a caller has been told so far."""

    last_id: int
    """The highest ROWID that has been examined."""
    unlinked_ids: frozenset[int]
    """Recent rows up to `last_id` that had no chat yet, and may still turn out to be in the watched one."""
    revision_hashes: frozenset[bytes]
    """The recent edits and unsends that have been reported."""

    @classmethod
    def decode(cls, cursor: str) -> "WaitCursor":
        (newest, bitmap_size), extra = read_cursor("wait", cursor, 2)
        bits = int.from_bytes(extra[:bitmap_size])
        unlinked_ids = frozenset(newest - age for age in range(_RECENT_ROWS) if (bits >> age) & 1)
        hash_starts = range(bitmap_size, len(extra), _HASH_BYTES)
        hashes = frozenset(extra[start : start + _HASH_BYTES] for start in hash_starts)
        return cls(newest, unlinked_ids, hashes)

    def encode(self) -> str:
        """The cursor as text. It holds a bitmap in which bit N means that row `last_id - N` is unlinked."""
        bits = sum(1 << (self.last_id - row_id) for row_id in self.unlinked_ids)
        bitmap = bits.to_bytes((bits.bit_length() + 7) // 8)
        hashes = b"".join(sorted(self.revision_hashes))
        return make_cursor("wait", (self.last_id, len(bitmap)), bitmap + hashes)

    def advance(
        self, arrived: list[int], unlinked: list[int], unreported: set[int], revisions: dict[int, bytes]
    ) -> "WaitCursor":
        """The cursor after reporting every row but the `unreported`, for which the result had no room."""
        if new_but_unreported := [row_id for row_id in unreported if row_id > self.last_id]:
            newest = min(new_but_unreported) - 1
        else:
            newest = max([self.last_id, *arrived])
        recent = range(newest - _RECENT_ROWS + 1, newest + 1)
        pending = {*unlinked, *(self.unlinked_ids & unreported)}
        reported = [row_id for row_id in revisions if row_id in recent and row_id not in unreported]
        return WaitCursor(
            newest,
            frozenset(row_id for row_id in pending if row_id in recent),
            frozenset(revisions[row_id] for row_id in reported),
        )


class _PollResult(NamedTuple):
    """What one poll of the database found."""

    messages: list[AppleMessage]
    cursor: WaitCursor
    has_more: bool


@dataclass(frozen=True)
class MessageWaiter:
    """One call of `messages_wait`. It polls the database until something passes the filters."""

    messages: Messages
    call: CallContext
    chat: str | None
    chat_id: int | None
    from_me: bool | None
    limit: int
    max_chars: int

    def wait(self, given_cursor: str | None, seconds: float) -> NewMessages:
        deadline = time.monotonic() + seconds
        with self._read() as db:
            cursor = _resume(db, given_cursor) if given_cursor else _cursor_for_now(db)
        polled_version: object = None
        while True:
            with self._read() as db:
                version = db.pool.version()
            if version != polled_version:
                arrived = self._new_rows(cursor)
                with self._read() as db:
                    found, cursor, has_more = self._poll(db, cursor, arrived)
                if has_more and (found or time.monotonic() >= deadline):
                    return {"messages": found, "cursor": cursor.encode(), "truncated": True}
                if found:
                    return {"messages": found, "cursor": cursor.encode()}
                if has_more:
                    continue
                polled_version = version
            if time.monotonic() >= deadline:
                return {"messages": [], "cursor": cursor.encode(), "timed_out": True}
            self.call.sleep(min(_POLL_SECONDS, deadline - time.monotonic()))

    @contextmanager
    def _read(self) -> Iterator[MessagesDb]:
        """Open the database for one short step. Never sleep inside it: other waits need their turns."""
        with acquired(_readers, self.call), self.messages.read(self.call) as db:
            yield db

    def _new_rows(self, cursor: WaitCursor) -> list[int]:
        """The ROWIDs after the cursor, once the newest have had time to be linked to their chats."""
        sql = f"SELECT ROWID FROM message WHERE ROWID > ? ORDER BY ROWID LIMIT {_MAX_ROWS_PER_POLL}"
        with self._read() as db:
            arrived = [row[0] for row in db.rows(sql, [cursor.last_id])]
        newest = arrived[-_LINK_WAIT_ROWS:]
        deadline = time.monotonic() + _LINK_WAIT_SECONDS
        while not self._are_linked(newest) and time.monotonic() < deadline:
            self.call.sleep(_LINK_POLL_SECONDS)
        return arrived

    def _are_linked(self, ids: list[int]) -> bool:
        with self._read() as db:
            return len(chat_links(db, ids)) == len(ids)

    def _poll(self, db: MessagesDb, cursor: WaitCursor, arrived: list[int]) -> _PollResult:
        # Hashed before the rows are read, so that an edit made in between is reported next time, not lost.
        revisions = _hash_revisions(db, cursor.last_id, max([cursor.last_id, *arrived]))
        changed = [
            row_id
            for row_id, revision in revisions.items()
            if row_id <= cursor.last_id and revision not in cursor.revision_hashes
        ]
        history = MessageHistory(db, self.messages.directory(db))
        candidate_ids = list(dict.fromkeys([*changed, *sorted(cursor.unlinked_ids), *arrived]))
        ids_in_chat, unlinked = self._filter_by_chat(history, candidate_ids)

        rows = messages_by_id(db, ids_in_chat)
        if self.from_me is not None:
            rows = [row for row in rows if row.is_mine == self.from_me]
        # A text and the link that was split off it are one message, which is reported once.
        texts = texts_before(db, rows)
        ids = {row.id for row in rows}
        rows = [row for row in rows if row.id not in texts or texts[row.id].id not in ids]
        found = describe_messages(history, rows[: self.limit], name_chats=True)
        oldest_new_date = _oldest_new_date(db, cursor.last_id) if found else 0
        for row, message in zip(rows, found, strict=False):
            if row.id in changed or (message["id"] != row.id and message["id"] <= cursor.last_id):
                message["changed"] = True
            elif 0 < row.date < oldest_new_date:
                message["backfilled"] = True
        found = found[: count_fitting(found, self.max_chars, cursor.encode())]

        unreported = {row.id for row in rows[len(found) :]}
        has_more = bool(unreported) or len(arrived) == _MAX_ROWS_PER_POLL
        return _PollResult(found, cursor.advance(arrived, unlinked, unreported, revisions), has_more)

    def _filter_by_chat(self, history: MessageHistory, ids: list[int]) -> tuple[list[int], list[int]]:
        """The ids in the watched chat, and those in no chat yet. Deleted rows are left out of both."""
        conversation = history.conversation(self.chat, self.chat_id)
        links = chat_links(history.db, ids)
        ids = [row_id for row_id in ids if links[row_id].deleted is None]
        if conversation is None:
            return ids, []
        in_chat = [row_id for row_id in ids if not conversation.chat_ids.isdisjoint(links[row_id].chat_ids)]
        unlinked = [row_id for row_id in ids if not links[row_id].chat_ids]
        return in_chat, unlinked


def _oldest_new_date(db: MessagesDb, last_seen_id: int) -> int:
    """A message that arrives with an earlier date than this is old, and is being downloaded late.

    It is measured from the messages already seen, since a Mac that wakes is sent new ones that are days old.
    """
    now = from_datetime(datetime.now(UTC))
    sql = "SELECT date FROM message WHERE date <= ? AND +ROWID <= ? ORDER BY date DESC LIMIT 1"
    newest_seen = db.value(f"SELECT {in_nanoseconds('date')} FROM ({sql})", [now, last_seen_id]) or 0
    return max(newest_seen - _DELIVERY_DELAY, now - _OLD_IN_ANY_CASE)


def _cursor_for_now(db: MessagesDb) -> WaitCursor:
    newest = last_id(db)
    return WaitCursor(newest, frozenset(), frozenset(_hash_revisions(db, newest, newest).values()))


def _resume(db: MessagesDb, given_cursor: str) -> WaitCursor:
    """Decode a cursor, and refuse one that is ahead of every row that this database has ever had."""
    cursor = WaitCursor.decode(given_cursor)
    if cursor.last_id > last_id(db) and cursor.last_id > _highest_id_ever(db):
        cause = "`cursor` is from another database, or from before this one was restored."
        raise ToolError("invalid_argument", cause, "Search for what you missed, then wait without a cursor.")
    return cursor


def _highest_id_ever(db: MessagesDb) -> int:
    if not db.schema.has("sqlite_sequence"):
        return 0
    return db.value("SELECT seq FROM sqlite_sequence WHERE name = 'message'") or 0


def _hash_revisions(db: MessagesDb, old_last_id: int, new_last_id: int) -> dict[int, bytes]:
    """For each recent row that was edited or unsent, a hash that changes when that happens again."""
    edited = db.schema.number("message", "date_edited")
    retracted = db.schema.number("message", "date_retracted")
    summary = db.schema.column("message", "message_summary_info")
    # "Rrp" is how a binary plist spells the key for unsent parts.
    sql = f"""SELECT ROWID, {edited}, {retracted}, length({summary}) FROM message
              WHERE ROWID > ? AND ROWID <= ?
              AND ({edited} OR {retracted} OR instr({summary}, CAST('Rrp' AS BLOB)))"""
    rows = db.rows(sql, (old_last_id - _RECENT_ROWS, new_last_id))
    return {row[0]: zlib.crc32(repr(row).encode()).to_bytes(_HASH_BYTES) for row in rows}
