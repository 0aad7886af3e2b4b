"""A conversation's rows in date order.

ROWID order will not do: it is the order of arrival, and old messages can arrive late, as in an iCloud sync.
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from macwright.toolsets.messages.store.dates import EARLIEST, LARGEST_IN_SECONDS, LATEST, in_nanoseconds
from macwright.toolsets.messages.store.source import MessagesDb

_DATE = in_nanoseconds("message.date")
_INDEXED_DATE = "message_date"
"""The copy of the date in `chat_message_join`. It is used only where it is in nanoseconds."""


class Position(NamedTuple):
    """A message's place in date order. The id breaks ties."""

    date: int
    id: int


NO_CHAT = 0
"""Stands for the rows that belong to no chat, or to one that is gone."""
START = Position(EARLIEST, EARLIEST)
END = Position(LATEST, LATEST)


def rows_in_no_chat(include_deleted: bool) -> str:
    """SQL for the `chat_id` and `message_id` of each row of `NO_CHAT`."""
    chat_exists = "+chat_id IN (SELECT ROWID FROM chat)"
    return f"""SELECT {NO_CHAT} AS chat_id, ROWID AS message_id FROM message WHERE ROWID NOT IN (
                   SELECT ifnull(message_id, 0) FROM chat_message_join WHERE {chat_exists}
                   UNION ALL
                   SELECT ifnull(message_id, 0) FROM chat_recoverable_message_join
                   WHERE {chat_exists if include_deleted else 1})"""


@dataclass(frozen=True)
class Timeline:
    """The rows of some chats, merged in date order."""

    db: MessagesDb
    chat_ids: Collection[int]
    include_deleted: bool = False
    below_id: int = LATEST
    """`between` leaves out rows with this id or a higher one."""

    def between(self, low: Position, high: Position, limit: int, *, newest_first: bool) -> list[Position]:
        """The first `limit` positions strictly between two others, from one end."""
        order = "DESC" if newest_first else "ASC"
        found: set[Position] = set()
        for date, source in self._sources():
            sql = f"""SELECT CAST({date} AS INTEGER), message_id FROM {source}
                      AND chat_id = ?1 AND +message_id < ?7
                      AND ({date}, message_id) > (?2, ?3) AND ({date}, message_id) < (?4, ?5)
                      ORDER BY {date} {order}, message_id {order} LIMIT ?6"""
            start = low
            if date == _INDEXED_DATE:
                # Dates in seconds are left out by the bound, not by a second condition, so SQLite can seek.
                start = max(low, Position(LARGEST_IN_SECONDS, LATEST))
            for chat_id in self.chat_ids:
                rows = self.db.rows(sql, (chat_id, *start, *high, limit, self.below_id))
                found.update(map(Position._make, rows))
        return sorted(found, reverse=newest_first)[:limit]

    def position_of(self, message_id: int) -> Position | None:
        """A message's position, or None if it is not in these chats."""
        for date, source in self._sources():
            sql = f"SELECT chat_id, CAST({date} AS INTEGER) FROM {source} AND message_id = ?"
            for chat_id, found in self.db.rows(sql, [message_id]):
                is_usable = date != _INDEXED_DATE or (found or 0) > LARGEST_IN_SECONDS
                if chat_id in self.chat_ids and is_usable:
                    return Position(found, message_id)
        return None

    def _sources(self) -> list[tuple[str, str]]:
        """SQL for each set of rows to search: its date, and its tables with the start of a WHERE clause.

        Where the database has the indexed date, nearly every row is in the first set.
        """
        joined = "CROSS JOIN message ON message.ROWID = message_id WHERE"
        if NO_CHAT in self.chat_ids:
            return [(_DATE, f"({rows_in_no_chat(self.include_deleted)}) {joined} 1")]
        if self.db.schema.has("chat_message_join", "message_date"):
            sources = [
                (_INDEXED_DATE, "chat_message_join WHERE 1"),
                (_DATE, f"chat_message_join {joined} message_date <= {LARGEST_IN_SECONDS}"),
                (_DATE, f"chat_message_join {joined} message_date IS NULL"),
            ]
        else:
            sources = [(_DATE, f"chat_message_join {joined} 1")]
        if self.include_deleted:
            sources.append((_DATE, f"chat_recoverable_message_join {joined} 1"))
        return sources
