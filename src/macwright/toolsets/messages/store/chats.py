"""Rows of `chat` and `handle`, and figures about chats."""

from collections.abc import Collection
from typing import NamedTuple

from macwright.toolsets.messages.store.database import Reader
from macwright.toolsets.messages.store.dates import LARGEST_IN_SECONDS, in_nanoseconds
from macwright.toolsets.messages.store.messages import is_ordinary, last_id

_GROUP_STYLE = 43


class HandleRow(NamedTuple):
    id: int
    address: str
    service: str | None
    person_centric_id: str | None


class ChatRow(NamedTuple):
    id: int
    guid: str
    chat_identifier: str
    display_name: str | None
    service_name: str | None
    style: int

    @property
    def is_group(self) -> bool:
        return self.style == _GROUP_STYLE or ";+;" in self.guid


class Roster(NamedTuple):
    """Everything that the database says about who is in which chat."""

    handles: list[HandleRow]
    chats: list[ChatRow]
    members: list[tuple[int, int]]
    """Chat id and handle id."""
    lookups: list[tuple[int, str]]
    """Chat id and an identifier that it may share with its siblings."""


def read_roster(db: Reader) -> Roster:
    handles = db.rows(f"SELECT {db.schema.select_list('handle', HandleRow)} FROM handle ORDER BY ROWID")
    chats = db.rows(f"SELECT {db.schema.select_list('chat', ChatRow)} FROM chat ORDER BY ROWID")
    return Roster(
        list(map(HandleRow._make, handles)),
        list(map(ChatRow._make, chats)),
        db.rows("SELECT chat_id, handle_id FROM chat_handle_join ORDER BY chat_id, handle_id"),
        db.rows("SELECT chat, identifier FROM chat_lookup WHERE identifier != ''"),
    )


def last_activity(db: Reader) -> dict[int, int]:
    """The date of the latest row in each chat that has any."""
    rows_of_chat = """FROM chat_message_join AS link CROSS JOIN message ON message.ROWID = link.message_id
                      WHERE link.chat_id = chat.ROWID"""
    fast = f"SELECT message_date {rows_of_chat}"
    slow = f"SELECT max({in_nanoseconds('message.date')}) {rows_of_chat}"
    if db.schema.has("chat_message_join", "message_date"):
        parts = [
            f"{fast} AND message_date > {LARGEST_IN_SECONDS} ORDER BY 1 DESC LIMIT 1",
            f"{slow} AND message_date <= {LARGEST_IN_SECONDS}",
            f"{slow} AND message_date IS NULL",
        ]
    else:
        parts = [slow]
    sql = f"SELECT ROWID, {', '.join(f'CAST(({part}) AS INTEGER)' for part in parts)} FROM chat"
    dates = ((chat_id, [date for date in found if date is not None]) for chat_id, *found in db.rows(sql))
    return {chat_id: max(found) for chat_id, found in dates if found}


def unread_counts(db: Reader) -> dict[int, int]:
    if not db.schema.has("message", "is_read"):
        return {}
    return dict(
        db.rows(f"""SELECT link.chat_id, count(*)
                    FROM message CROSS JOIN chat_message_join AS link ON link.message_id = message.ROWID
                    WHERE is_read = 0 AND is_from_me = 0 AND {is_ordinary(db.schema)} GROUP BY 1""")
    )


def row_counts(db: Reader, chat_ids: Collection[int]) -> dict[int, int]:
    """How many rows each chat has, tapbacks and events included."""
    links = "SELECT count(*) FROM chat_message_join WHERE chat_id = ?"
    # Links to rows that are gone are slow to count, but their number changes only when a row goes.
    highest = max(
        last_id(db), db.value("SELECT CAST(max(message_id) AS INTEGER) FROM chat_message_join") or 0
    )
    gone = highest - db.value("SELECT count(*) FROM message")
    if db.pool.memo.get("gone") != gone:
        db.pool.memo = {"gone": gone}
    memo, counts = db.pool.memo, {}
    for chat_id in chat_ids:
        if gone and ("dangling", chat_id) not in memo:
            sql = f"{links} AND message_id NOT IN (SELECT ROWID FROM message)"
            memo["dangling", chat_id] = db.value(sql, [chat_id])
        counts[chat_id] = db.value(links, [chat_id]) - memo.get(("dangling", chat_id), 0)
    return counts
