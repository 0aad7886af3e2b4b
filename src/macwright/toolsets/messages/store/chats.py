"""Rows of the `chat` and `handle` tables, and each chat's counts and latest date."""

from collections.abc import Collection, Mapping
from typing import Annotated, NamedTuple

from macwright.appdata.sqlite.database import cached_until_next_write
from macwright.appdata.sqlite.schema import Column
from macwright.toolsets.messages.store.dates import LARGEST_IN_SECONDS, in_nanoseconds
from macwright.toolsets.messages.store.messages import is_ordinary, last_id
from macwright.toolsets.messages.store.schema import RowId
from macwright.toolsets.messages.store.source import MessagesDb

_GROUP_STYLE = 43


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
    links = "FROM chat_message_join AS link WHERE link.chat_id = chat.ROWID"
    rows = """FROM chat_message_join AS link CROSS JOIN message ON message.ROWID = link.message_id
              WHERE link.chat_id = chat.ROWID"""
    latest = f"(SELECT max({in_nanoseconds('message.date')}) {rows})"
    if db.schema.has("chat_message_join", "message_date"):
        # The link's own date is indexed, so use it unless one is missing or in seconds. Those sort first.
        lowest = f"(SELECT message_date {links} ORDER BY 1 LIMIT 1)"
        indexed = f"(SELECT message_date {rows} ORDER BY 1 DESC LIMIT 1)"
        latest = f"CASE WHEN {lowest} > {LARGEST_IN_SECONDS} THEN {indexed} ELSE {latest} END"
    dates = db.rows(f"SELECT ROWID, CAST({latest} AS INTEGER) FROM chat")
    return {chat_id: date for chat_id, date in dates if date is not None}


def last_deleted(db: MessagesDb) -> Mapping[int, int]:
    """The date of each chat's latest message in Recently Deleted, by chat id."""
    sql = f"""SELECT chat_id, max({in_nanoseconds("message.date")})
              FROM chat_recoverable_message_join JOIN message ON message.ROWID = message_id GROUP BY 1"""
    return dict(db.rows(sql))


@cached_until_next_write
def unread_counts(db: MessagesDb) -> Mapping[int, int]:
    """How many incoming messages are unread, by chat id."""
    if not db.schema.has("message", "is_read"):
        return {}
    return dict(
        db.rows(f"""SELECT link.chat_id, count(*)
                    FROM message CROSS JOIN chat_message_join AS link ON link.message_id = message.ROWID
                    WHERE is_read = 0 AND is_from_me = 0 AND {is_ordinary(db.schema)} GROUP BY 1""")
    )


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
