"""A conversation's rows in date order. ROWID is the order of arrival, which a back-fill upsets."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from macwright.toolsets.messages.store.dates import EARLIEST, LARGEST_IN_SECONDS, LATEST, in_nanoseconds
from macwright.toolsets.messages.store.source import MessagesDb

_DATE = in_nanoseconds("message.date")


class Position(NamedTuple):
    date: int
    id: int


NO_CHAT = 0
"""Stands for the rows that belong to no chat."""
_UNFILED = f"""SELECT {NO_CHAT} AS chat_id, ROWID AS message_id FROM message
               WHERE ROWID NOT IN (SELECT ifnull(message_id, 0) FROM chat_message_join
                                   UNION SELECT ifnull(message_id, 0) FROM chat_recoverable_message_join)"""
START, END = Position(EARLIEST, EARLIEST), Position(LATEST, LATEST)


@dataclass(frozen=True)
class Timeline:
    db: MessagesDb
    chat_ids: Collection[int]
    include_deleted: bool = False
    below_id: int = LATEST

    def between(self, low: Position, high: Position, limit: int, *, newest_first: bool) -> list[Position]:
        """The first `limit` positions strictly between two others, from one end."""
        order = "DESC" if newest_first else "ASC"
        found: set[Position] = set()
        for date, source in self._parts():
            sql = f"""SELECT CAST({date} AS INTEGER), message_id FROM {source}
                      AND chat_id = ?1 AND +message_id < ?7
                      AND ({date}, message_id) > (?2, ?3) AND ({date}, message_id) < (?4, ?5)
                      ORDER BY {date} {order}, message_id {order} LIMIT ?6"""
            # As a bound of the range, rather than a second condition, this lets SQLite seek to `low`.
            start = max(low, Position(LARGEST_IN_SECONDS, LATEST)) if date == "message_date" else low
            for chat_id in self.chat_ids:
                rows = self.db.rows(sql, (chat_id, *start, *high, limit, self.below_id))
                found.update(map(Position._make, rows))
        return sorted(found, reverse=newest_first)[:limit]

    def position_of(self, message_id: int) -> Position | None:
        for date, source in self._parts():
            sql = f"SELECT chat_id, CAST({date} AS INTEGER) FROM {source} AND message_id = ?"
            for chat_id, found in self.db.rows(sql, [message_id]):
                if chat_id in self.chat_ids and (date != "message_date" or (found or 0) > LARGEST_IN_SECONDS):
                    return Position(found, message_id)
        return None

    def _parts(self) -> list[tuple[str, str]]:
        """Each place where rows can be, with its date. The first is indexed; the others are seldom used."""
        joined = "CROSS JOIN message ON message.ROWID = message_id WHERE"
        if NO_CHAT in self.chat_ids:
            return [(_DATE, f"({_UNFILED}) {joined} 1")]
        if self.db.schema.has("chat_message_join", "message_date"):
            parts = [
                ("message_date", "chat_message_join WHERE 1"),
                (_DATE, f"chat_message_join {joined} message_date <= {LARGEST_IN_SECONDS}"),
                (_DATE, f"chat_message_join {joined} message_date IS NULL"),
            ]
        else:
            parts = [(_DATE, f"chat_message_join {joined} 1")]
        if self.include_deleted:
            parts.append((_DATE, f"chat_recoverable_message_join {joined} 1"))
        return parts
