"""Which tables and columns this database has. Two Macs on one system version can differ, so we ask."""

import sqlite3
from typing import Any, NewType, get_args

from macwright.toolsets.messages.store.dates import in_nanoseconds

Date = NewType("Date", int)
"""Marks a row's field as a date, to be read in nanoseconds."""

_TABLES = (
    *("message", "chat", "handle", "attachment", "chat_message_join", "chat_handle_join"),
    *("message_attachment_join", "chat_recoverable_message_join", "recoverable_message_part"),
    *("chat_lookup", "sqlite_sequence"),
)
# Stand-ins for absent tables, so that every query can be written once.
_EMPTY = {
    "chat": "guid",
    "handle": "id",
    "attachment": "guid",
    "chat_message_join": "chat_id, message_id",
    "chat_handle_join": "chat_id, handle_id",
    "message_attachment_join": "message_id, attachment_id",
    "chat_recoverable_message_join": "chat_id, message_id, delete_date",
    "recoverable_message_part": "message_id, part_index, part_text",
    "chat_lookup": "identifier, chat",
}
_COLUMN_OF_FIELD = {"id": "ROWID", "address": "id", "body": "attributedBody"}
FEATURES = {
    "chats": "chat_message_join.chat_id",
    "attachments": "attachment.filename",
    "styled bodies": "message.attributedBody",
    "group events": "message.item_type",
    "tapbacks": "message.associated_message_guid",
    "link previews and apps": "message.payload_data",
    "linked handles": "handle.person_centric_id",
    "fast paging": "chat_message_join.message_date",
    "threads": "message.thread_originator_guid",
    "edits and unsends": "message.date_edited",
    "recently deleted": "chat_recoverable_message_join.message_id",
    "emoji tapbacks": "message.associated_message_emoji",
    "scheduled messages": "message.schedule_type",
    "linked chats": "chat_lookup.identifier",
}


class Schema:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._columns = {
            table: {row[1].lower() for row in connection.execute(f"PRAGMA main.table_info({table})")}
            for table in _TABLES
        }
        self._select_lists: dict[tuple[str, type], str] = {}

    def has(self, table: str, column: str = "ROWID") -> bool:
        columns = self._columns[table]
        return bool(columns) and (column == "ROWID" or column.lower() in columns)

    def features(self) -> dict[str, bool]:
        return {name: self.has(*column.split(".")) for name, column in FEATURES.items()}

    def stand_ins(self) -> list[str]:
        """Statements that make an empty temporary table for each one that is absent."""
        absent = (table for table in _EMPTY if not self.has(table))
        return [f"CREATE TEMP TABLE {table} ({_EMPTY[table]})" for table in absent]

    def column(self, table: str, column: str) -> str:
        return f"{table}.{column}" if self.has(table, column) else "NULL"

    def number(self, column: str) -> str:
        """SQL for a numeric column of `message`, with 0 where it is absent or NULL."""
        return f"ifnull({self.column('message', column)}, 0)"

    def select_list(self, table: str, row_type: type) -> str:
        """SQL for the fields of a named tuple. Each is cast, since SQLite lets any column hold anything."""
        if (table, row_type) not in self._select_lists:
            self._select_lists[table, row_type] = ", ".join(
                _cast(self.column(table, _COLUMN_OF_FIELD.get(field, field)), kind)
                for field, kind in row_type.__annotations__.items()
            )
        return self._select_lists[table, row_type]


def _cast(column: str, kind: Any) -> str:
    if kind is Date:
        return in_nanoseconds(column)
    if kind is int:
        return f"CAST(ifnull({column}, 0) AS INTEGER)"
    if kind is str:
        return f"CAST(ifnull({column}, '') AS TEXT)"
    return f"CAST({column} AS {'BLOB' if bytes in get_args(kind) else 'TEXT'})"
