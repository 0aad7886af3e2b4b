"""Waiting for what happens next.

New rows are found by ROWID, which only grows. Edits and unsends change a row in place, and their dates come
from other people's clocks, so the cursor carries a short hash of each recent one that has been reported.
"""

import time
import zlib
from dataclasses import dataclass

from macwright.core.context import CallContext
from macwright.core.cursors import make_cursor, read_cursor
from macwright.core.errors import ToolError
from macwright.core.results import Json, count_fitting
from macwright.toolsets.messages.results.message import describe
from macwright.toolsets.messages.service import History, Messages
from macwright.toolsets.messages.store.messages import chat_links, last_id, messages_by_id
from macwright.toolsets.messages.store.source import MessagesDb

# Apple allows an edit for 15 minutes, so only recent rows can change.
_RECENT_ROWS = 1_000
_POLL_SECONDS = 0.1
# Messages writes a row and its link to a chat in two steps.
_FILING_GRACE_SECONDS = 1.0
_ROWS_AWAITED = 20
_ROWS_PER_LOOK = 5_000


@dataclass(frozen=True)
class WaitCursor:
    """How far a watcher has got."""

    top: int
    unfiled: frozenset[int]
    """Recent rows up to `top` that had no chat yet, and may still turn out to be in the watched one."""
    revisions: frozenset[bytes]

    @classmethod
    def of_cursor(cls, cursor: str) -> "WaitCursor":
        (top, size), rest = read_cursor("wait", cursor, 2)
        bits = int.from_bytes(rest[:size])
        unfiled = frozenset(top - age for age in range(bits.bit_length()) if bits >> age & 1)
        return cls(top, unfiled, frozenset(rest[at : at + 4] for at in range(size, len(rest), 4)))

    def cursor(self) -> str:
        bits = sum(1 << (self.top - at) for at in self.unfiled)
        bitmap = bits.to_bytes((bits.bit_length() + 7) // 8)
        return make_cursor("wait", (self.top, len(bitmap)), bitmap + b"".join(sorted(self.revisions)))

    def advance(
        self, arrived: list[int], unfiled: list[int], left: set[int], revisions: dict[int, bytes]
    ) -> "WaitCursor":
        """The place after reporting everything but `left`, for which the result had no room."""
        top = min((at - 1 for at in left if at > self.top), default=max([self.top, *arrived]))
        recent = range(top - _RECENT_ROWS + 1, top + 1)
        return WaitCursor(
            top,
            frozenset(at for at in (*unfiled, *(self.unfiled & left)) if at in recent),
            frozenset(mark for at, mark in revisions.items() if at in recent and at not in left),
        )


@dataclass(frozen=True)
class MessageWaiter:
    library: Messages
    call: CallContext
    chat: str | None
    chat_id: int | None
    from_me: bool | None
    limit: int
    max_chars: int

    def wait(self, cursor: str | None, seconds: float) -> Json:
        deadline = time.monotonic() + seconds
        with self.library.read(self.call) as db:
            place = _resume(db, cursor) if cursor else _now(db)
        seen: object = None
        while True:
            with self.library.read(self.call) as db:
                version = db.pool.version()
                if version != seen:
                    found, place, more = self._look(db, place)
                    if found or (more and time.monotonic() >= deadline):
                        return {
                            "messages": found,
                            "cursor": place.cursor(),
                            **({"truncated": True} if more else {}),
                        }
                    if more:
                        continue
                    seen = version
            if time.monotonic() >= deadline:
                return {"messages": [], "cursor": place.cursor(), "timed_out": True}
            self.call.sleep(min(_POLL_SECONDS, deadline - time.monotonic()))

    def _look(self, db: MessagesDb, place: WaitCursor) -> tuple[list[Json], WaitCursor, bool]:
        """What is new since `place`, the place after it, and whether there is more already."""
        sql = f"SELECT ROWID FROM message WHERE ROWID > ? ORDER BY ROWID LIMIT {_ROWS_PER_LOOK}"
        arrived = [row[0] for row in db.rows(sql, [place.top])]
        self._await_filing(db, arrived[-_ROWS_AWAITED:])
        # Before the rows are read, so that an edit made in between is reported next time, not lost.
        revisions = _revisions(db, place.top, max([place.top, *arrived]))
        revised = [at for at, mark in revisions.items() if at <= place.top and mark not in place.revisions]
        history = History(db, self.library.directory(db))
        wanted, unfiled = self._select(
            history, list(dict.fromkeys([*revised, *sorted(place.unfiled), *arrived]))
        )

        rows = messages_by_id(db, wanted)
        rows = [row for row in rows if self.from_me in (None, bool(row.is_from_me))]
        found = describe(history, rows[: self.limit], name_chats=True)
        found = [{**message, "changed": True} if message["id"] in revised else message for message in found]
        found = found[: count_fitting(found, self.max_chars, place.cursor())]

        left = {row.id for row in rows[len(found) :]}
        after = place.advance(arrived, unfiled, left, revisions)
        return found, after, bool(left) or len(arrived) == _ROWS_PER_LOOK

    def _select(self, history: History, ids: list[int]) -> tuple[list[int], list[int]]:
        """Those in the watched chat, and those that cannot be placed yet."""
        conversation, filed = history.conversation(self.chat, self.chat_id), chat_links(history.db, ids)
        ids = [at for at in ids if filed[at].deleted is None]
        if conversation is None:
            return ids, []
        wanted = [at for at in ids if not conversation.chat_ids.isdisjoint(filed[at].chat_ids)]
        return wanted, [at for at in ids if not filed[at].chat_ids]

    def _await_filing(self, db: MessagesDb, ids: list[int]) -> None:
        deadline = time.monotonic() + _FILING_GRACE_SECONDS
        while len(chat_links(db, ids)) < len(ids) and time.monotonic() < deadline:
            self.call.sleep(_POLL_SECONDS / 4)


def _now(db: MessagesDb) -> WaitCursor:
    top = last_id(db)
    return WaitCursor(top, frozenset(), frozenset(_revisions(db, top, top).values()))


def _resume(db: MessagesDb, cursor: str) -> WaitCursor:
    place = WaitCursor.of_cursor(cursor)
    if place.top > last_id(db):
        has_sequence = db.schema.has("sqlite_sequence")
        ever = db.value("SELECT seq FROM sqlite_sequence WHERE name = 'message'") if has_sequence else None
        if place.top > (ever or 0):
            cause = "`cursor` is from another database, or from before this one was restored."
            raise ToolError(
                "invalid_argument", cause, "Search for what you missed, then wait without a cursor."
            )
    return place


def _revisions(db: MessagesDb, old_top: int, new_top: int) -> dict[int, bytes]:
    edited, retracted = (
        db.schema.number("message", "date_edited"),
        db.schema.number("message", "date_retracted"),
    )
    summary = db.schema.column("message", "message_summary_info")
    # "Rrp" is how a binary plist spells the key for unsent parts.
    sql = f"""SELECT ROWID, {edited}, {retracted}, length({summary}) FROM message
              WHERE ROWID > ? AND ROWID <= ?
              AND ({edited} OR {retracted} OR instr({summary}, CAST('Rrp' AS BLOB)))"""
    rows = db.rows(sql, (old_top - _RECENT_ROWS, new_top))
    return {row[0]: zlib.crc32(repr(row).encode()).to_bytes(4) for row in rows}
