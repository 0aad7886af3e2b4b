"""Rows of the `chat` and `handle` tables, and each chat's counts and latest date."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import Annotated, Literal, NamedTuple

from macwright.appdata.sqlite.database import cached_until_next_write
from macwright.appdata.sqlite.schema import Column
from macwright.toolsets.messages.store.dates import LARGEST_IN_SECONDS, in_nanoseconds
from macwright.toolsets.messages.store.messages import is_ordinary, last_id
from macwright.toolsets.messages.store.schema import RowId
from macwright.toolsets.messages.store.source import MessagesDb

FiledAs = Literal["junk", "promotions", "transactions"]
"""The folders in which Messages puts a chat instead of in its list."""

_GROUP_STYLE = 43
# The low four bits of `is_filtered`. The rest give a subfolder. 1 is an unknown sender, who is still listed.
_FOLDER_BY_CODE: dict[int, FiledAs] = {2: "junk", 3: "promotions", 4: "transactions"}
_FOLDER_BY_TAG: dict[str, FiledAs] = {"filtered": "junk", "smsfp": "promotions", "smsft": "transactions"}
_FOLDER_TAG = re.compile(r"\((filtered|smsfp|smsft)\w*\)$", re.IGNORECASE)


class HandleRow(NamedTuple):
    """A row of `handle`: one phone number or email address, on one service."""

    id: RowId
    address: Annotated[str, Column("id")]
    service: str | None
    person_centric_id: str | None
    """Shared by the handles that Messages knows to be one person's."""


class ChatRow(NamedTuple):
    """A row of `chat`. One conversation can have several, such as one for each service."""

    id: RowId
    guid: str
    chat_identifier: str
    display_name: str | None
    service_name: str | None
    style: int
    group_id: str | None = None
    """Stays the same when Messages gives a group a new row and a new identifier."""
    last_addressed_handle: str = ""
    """The address that the user writes from in this chat."""
    account_login: str = ""
    """The user's account: `P:` and a number, or `E:` and an email address."""
    is_filtered: int = 0
    is_blackholed: int = 0

    @property
    def filed_as(self) -> FiledAs | None:
        """The folder that Messages has put it in, by its code or by the tag after its address."""
        if self.is_blackholed:
            return "junk"
        if folder := _FOLDER_BY_CODE.get(self.is_filtered & 0xF):
            return folder
        tag = _FOLDER_TAG.search(self.chat_identifier)
        return _FOLDER_BY_TAG[tag[1].lower()] if tag else None

    @property
    def is_group(self) -> bool:
        return self.style == _GROUP_STYLE or self.guid.partition(";")[2].startswith("+;")

    @property
    def direct_target(self) -> str:
        """The address in a GUID of the form `service;-;address`. It is empty for any other GUID."""
        return self.guid.partition(";-;")[2]

    @property
    def own_addresses(self) -> list[str]:
        """The user's own addresses in this chat, as stored."""
        login = self.account_login.removeprefix("P:").removeprefix("E:")
        return [address for address in (self.last_addressed_handle, login) if address]


class Roster(NamedTuple):
    """Everything that the database says about who is in which chat."""

    handles: list[HandleRow]
    chats: list[ChatRow]
    members: list[tuple[int, int]]
    """Pairs of a chat's id and a member's handle id."""
    lookups: list[tuple[int, str]]
    """Pairs of a chat's id and an identifier. Chats of the same group share one."""


class LatestRow(NamedTuple):
    """The row that gives a chat its place in the list. Of two, the greater takes precedence."""

    is_written: bool
    """False for an event, which is chosen only in a chat that has nothing else."""
    date: int
    id: int
    chat_id: int


class UnreadRow(NamedTuple):
    """An incoming message that the user has not read."""

    date: int
    id: int
    chat_id: int
    handle_id: int
    is_bubble: bool
    """An app draws it, as it does a link preview or a poll."""


def read_roster(db: MessagesDb) -> Roster:
    handles = db.rows(f"SELECT {db.schema.select_list('handle', HandleRow)} FROM handle ORDER BY ROWID")
    chats = db.rows(f"SELECT {db.schema.select_list('chat', ChatRow)} FROM chat ORDER BY ROWID")
    return Roster(
        list(map(HandleRow._make, handles)),
        list(map(ChatRow._make, chats)),
        db.rows("SELECT chat_id, handle_id FROM chat_handle_join ORDER BY chat_id, handle_id"),
        db.rows("SELECT chat, identifier FROM chat_lookup WHERE identifier != ''"),
    )


@cached_until_next_write
def last_activity(db: MessagesDb) -> Mapping[int, int]:
    """The date of each chat's latest row, by chat id. Empty chats are left out."""
    return {row.chat_id: row.date for row in _latest_rows(db, _last_id_where(db, "1"))}


@cached_until_next_write
def latest_written(db: MessagesDb) -> Mapping[int, LatestRow]:
    """Each chat's latest row that is no event, by chat id. A late sync can add events to any chat."""
    written = _last_id_where(db, f"{db.schema.number('message', 'item_type')} = 0")
    rows = _latest_rows(db, f"ifnull({written}, {_last_id_where(db, '1')})")
    return {row.chat_id: row for row in rows}


def _latest_rows(db: MessagesDb, chosen_id: str) -> list[LatestRow]:
    is_written = f"{db.schema.number('message', 'item_type')} = 0"
    sql = f"""SELECT {is_written}, {in_nanoseconds("message.date")}, message.ROWID, chat.ROWID
              FROM chat CROSS JOIN message ON message.ROWID = {chosen_id}"""
    return list(map(LatestRow._make, db.rows(sql)))


def _last_id_where(db: MessagesDb, condition: str) -> str:
    """SQL for the id of the latest row of `chat` that meets a condition."""

    def last_by(date: str) -> str:
        return f"""(SELECT message_id
                    FROM chat_message_join AS link CROSS JOIN message ON message.ROWID = link.message_id
                    WHERE link.chat_id = chat.ROWID AND {condition}
                    ORDER BY {date} DESC, message_id DESC LIMIT 1)"""

    by_own_date = last_by(in_nanoseconds("message.date"))
    if not db.schema.has("chat_message_join", "message_date"):
        return by_own_date
    # The link's own date is indexed, so use it unless one is missing or in seconds. Those sort first.
    lowest = "(SELECT message_date FROM chat_message_join WHERE chat_id = chat.ROWID ORDER BY 1 LIMIT 1)"
    return f"CASE WHEN {lowest} > {LARGEST_IN_SECONDS} THEN {last_by('message_date')} ELSE {by_own_date} END"


def last_deleted(db: MessagesDb) -> Mapping[int, int]:
    """The date of each chat's latest message in Recently Deleted, by chat id."""
    sql = f"""SELECT chat_id, max({in_nanoseconds("message.date")})
              FROM chat_recoverable_message_join JOIN message ON message.ROWID = message_id GROUP BY 1"""
    return dict(db.rows(sql))


@cached_until_next_write
def unread_rows(db: MessagesDb) -> Sequence[UnreadRow]:
    """The unread messages that are in a chat, newest first."""
    return _unread_in(db, "chat_message_join")


def deleted_unread_rows(db: MessagesDb) -> Sequence[UnreadRow]:
    """The unread messages in Recently Deleted, newest first."""
    return _unread_in(db, "chat_recoverable_message_join")


def _unread_in(db: MessagesDb, links: str) -> list[UnreadRow]:
    if not db.schema.has("message", "is_read"):
        return []
    sql = f"""SELECT {in_nanoseconds("message.date")}, message.ROWID, link.chat_id,
                     {db.schema.number("message", "handle_id")},
                     {db.schema.column("message", "balloon_bundle_id")} IS NOT NULL
              FROM message CROSS JOIN {links} AS link ON link.message_id = message.ROWID
              WHERE is_read = 0 AND is_from_me = 0 AND {is_ordinary(db.schema)} ORDER BY 1 DESC, 2 DESC"""
    return list(map(UnreadRow._make, db.rows(sql)))


@cached_until_next_write
def unread_counts(db: MessagesDb) -> Mapping[int, int]:
    """How many incoming messages are unread, by chat id."""
    return Counter(row.chat_id for row in unread_rows(db))


def row_counts(db: MessagesDb, chat_ids: Collection[int]) -> dict[int, int]:
    """How many rows each chat has, tapbacks and events included."""
    version = db.pool.version()
    missing_rows = _count_missing_rows(db)

    def count_links(chat_id: int, condition: str, while_same: object) -> int:
        sql = f"SELECT count(*) FROM chat_message_join WHERE chat_id = ? AND {condition}"
        return db.pool.cached((sql, chat_id), lambda: int(db.value(sql, [chat_id])), while_same=while_same)

    counts = {chat_id: count_links(chat_id, "1", version) for chat_id in chat_ids}
    if missing_rows:
        # Links to rows that are gone are slow to count, but their number changes only when a row goes.
        is_dangling = "message_id NOT IN (SELECT ROWID FROM message)"
        for chat_id in counts:
            counts[chat_id] -= count_links(chat_id, is_dangling, missing_rows)
    return counts


@cached_until_next_write
def _count_missing_rows(db: MessagesDb) -> int:
    """How many ROWIDs, up to the highest in use, have no message."""
    highest_linked = db.value("SELECT CAST(max(message_id) AS INTEGER) FROM chat_message_join") or 0
    return int(max(last_id(db), highest_linked) - db.value("SELECT count(*) FROM message"))
