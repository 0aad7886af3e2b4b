"""Rows of the `message` table, and the rows that refer to them."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Annotated, NamedTuple

from macwright.appdata.sqlite.schema import Column, Schema
from macwright.toolsets.messages.decode.body import Body, decode_body
from macwright.toolsets.messages.store.dates import in_nanoseconds
from macwright.toolsets.messages.store.schema import Date, RowId
from macwright.toolsets.messages.store.source import MessagesDb

TAPBACKS = ("loved", "liked", "disliked", "laughed", "emphasized", "questioned", "reacted", "sticker")
"""In the order of `associated_message_type`, which counts from 2000 to add one and 3000 to remove it."""
PLACED_STICKER = 1000
POLL_VOTE = 4000
REACTION_TYPES = range(PLACED_STICKER, POLL_VOTE + 1)
_LOCATION_SHARING = 4
"""A value of `item_type`."""
_SEND_LATER = 2
"""The `schedule_type` of a scheduled message."""
_FIRST_TAPBACK = 2000
_FIRST_WITHDRAWAL = 3000
_MAX_PART_DIGITS = 6


class MessageRow(NamedTuple):
    """A row of `message`. Fields are named for their columns, and are None or 0 if the column is absent."""

    id: RowId
    guid: str
    text: str | None
    body: Annotated[bytes | None, Column("attributedBody")]
    subject: str | None
    handle_id: int
    service: str | None
    date: Date
    date_read: Date
    date_delivered: Date
    date_edited: Date
    date_retracted: Date
    is_from_me: int
    is_read: int
    is_sent: int
    is_delivered: int
    error: int
    cache_has_attachments: int
    item_type: int
    other_handle: int
    group_title: str | None
    group_action_type: int
    share_status: int
    share_direction: int
    associated_message_guid: str | None
    associated_message_type: int
    associated_message_emoji: str | None
    balloon_bundle_id: str | None
    payload_data: bytes | None
    expressive_send_style_id: str | None
    message_summary_info: bytes | None
    thread_originator_guid: str | None
    reply_to_guid: str | None
    """Usually just the row before it in the chat. A reply has `thread_originator_guid`."""
    schedule_type: int

    def decode_body(self) -> Body:
        return decode_body(self.body, self.text)

    @property
    def is_mine(self) -> bool:
        """Whether it is the user's. A notice that they shared their location is not `is_from_me`."""
        if self.item_type == _LOCATION_SHARING and self.other_handle and not self.share_direction:
            return True
        return bool(self.is_from_me)

    @property
    def is_scheduled(self) -> bool:
        """Whether it is waiting to be sent later."""
        return self.schedule_type == _SEND_LATER and not self.is_sent

    @property
    def is_reaction(self) -> bool:
        """Whether this row is a tapback, a sticker on a bubble, or a vote."""
        return self.associated_message_type in REACTION_TYPES

    @property
    def tapback(self) -> str | None:
        """The name of the tapback that this row adds or removes, if it is one."""
        kind = self.associated_message_type
        if kind == PLACED_STICKER:
            return "sticker"
        if not _FIRST_TAPBACK <= kind < POLL_VOTE:
            return None
        position = kind % (_FIRST_WITHDRAWAL - _FIRST_TAPBACK)
        return TAPBACKS[position] if position < len(TAPBACKS) else "reacted"

    @property
    def is_withdrawal(self) -> bool:
        """Whether this row removes a tapback."""
        return _FIRST_WITHDRAWAL <= self.associated_message_type < POLL_VOTE

    @property
    def target(self) -> tuple[str, int]:
        """The GUID and part that this row refers to, from `p:PART/GUID`, `bp:GUID` or a bare GUID."""
        reference = self.associated_message_guid or ""
        prefix, slash, guid = reference.partition("/")
        if slash and prefix.startswith("p:"):
            part = prefix.removeprefix("p:")
            if part.isdecimal() and len(part) <= _MAX_PART_DIGITS:
                return guid, int(part)
            return guid, 0
        return reference.removeprefix("bp:"), 0


class ChatLinks(NamedTuple):
    """The chats that a message is in."""

    chat_ids: tuple[int, ...] = ()
    deleted: int | None = None
    """When it was moved to Recently Deleted."""


def is_ordinary(schema: Schema) -> str:
    """SQL that is true for a message that someone wrote: no event, tapback or vote."""
    reactions = f"{REACTION_TYPES[0]} AND {REACTION_TYPES[-1]}"
    kind = schema.number("message", "associated_message_type")
    return f"({schema.number('message', 'item_type')} = 0 AND {kind} NOT BETWEEN {reactions})"


def is_mine(schema: Schema) -> str:
    """SQL for `MessageRow.is_mine`, as 1 or 0."""
    is_sharing = f"{schema.column('message', 'item_type')} IS {_LOCATION_SHARING}"
    other = schema.number("message", "other_handle")
    is_to_other = f"{other} AND NOT {schema.number('message', 'share_direction')}"
    from_me = f"{schema.number('message', 'is_from_me')} != 0"
    return f"(CASE WHEN {is_sharing} AND {is_to_other} THEN 1 ELSE {from_me} END)"


def messages_where(db: MessagesDb, condition: str, *parameters: object) -> list[MessageRow]:
    return list(map(MessageRow._make, db.rows(f"{_select_messages(db)} WHERE {condition}", parameters)))


def messages_by_id(db: MessagesDb, ids: Iterable[int]) -> list[MessageRow]:
    """The rows with these ids, in the order given. Those that no longer exist are left out."""
    ids = list(ids)
    found = {row.id: row for row in _messages_with(db, "ROWID", ids)}
    return [found[message_id] for message_id in ids if message_id in found]


def messages_by_guid(db: MessagesDb, guids: Iterable[str]) -> dict[str, MessageRow]:
    return {row.guid: row for row in _messages_with(db, "guid", set(guids))}


def rows_referring_to(db: MessagesDb, part_counts: dict[str, int]) -> dict[str, list[MessageRow]]:
    """The tapbacks, votes and updates on each of these GUIDs, oldest first."""
    references: list[str] = []
    for guid, part_count in part_counts.items():
        references += (guid, f"bp:{guid}")
        for part in range(part_count):
            references.append(f"p:{part}/{guid}")
    rows = _messages_with(db, "associated_message_guid", references)
    found = defaultdict(list)
    for row in sorted(rows, key=lambda row: (row.date, row.id)):
        found[row.target[0]].append(row)
    return found


def replies_to(db: MessagesDb, guids: Iterable[str]) -> dict[str, list[int]]:
    """The ids of the replies to each of these GUIDs, oldest first."""
    found = defaultdict(list)
    if db.schema.has("message", "thread_originator_guid"):
        sql = "SELECT thread_originator_guid, ROWID FROM message WHERE thread_originator_guid IN (?)"
        for guid, reply in db.rows_among(f"{sql} AND {is_ordinary(db.schema)} ORDER BY date, ROWID", guids):
            found[guid].append(reply)
    return found


def chat_links(db: MessagesDb, ids: Iterable[int]) -> defaultdict[int, ChatLinks]:
    """The chats of each message. One in Recently Deleted has the chat that it was deleted from."""
    ids = list(ids)
    found: defaultdict[int, ChatLinks] = defaultdict(ChatLinks)
    sql = "SELECT message_id, chat_id FROM chat_message_join WHERE message_id IN (?)"
    for message_id, chat_id in db.rows_among(sql, ids):
        found[message_id] = ChatLinks((*found[message_id].chat_ids, chat_id))
    sql = f"""SELECT message_id, chat_id, {in_nanoseconds("delete_date")}
              FROM chat_recoverable_message_join WHERE message_id IN (?)"""
    in_no_chat = [message_id for message_id in ids if message_id not in found]
    for message_id, chat_id, deleted in db.rows_among(sql, in_no_chat):
        found[message_id] = ChatLinks((chat_id,), deleted)
    return found


def deleted_parts(db: MessagesDb, ids: Iterable[int]) -> dict[int, list[tuple[int, str]]]:
    """The index and text of each part that was deleted from a message that is otherwise kept."""
    sql = """SELECT message_id, CAST(ifnull(part_index, 0) AS INTEGER), CAST(part_text AS BLOB)
             FROM recoverable_message_part WHERE message_id IN (?) ORDER BY part_index"""
    found = defaultdict(list)
    for message_id, part, blob in db.rows_among(sql, ids):
        found[message_id].append((part, decode_body(blob).text))
    return found


def last_id(db: MessagesDb) -> int:
    return int(db.value("SELECT max(ROWID) FROM message") or 0)


def _select_messages(db: MessagesDb) -> str:
    return f"SELECT {db.schema.select_list('message', MessageRow)} FROM message"


def _messages_with(db: MessagesDb, column: str, values: Iterable[object]) -> list[MessageRow]:
    if not db.schema.has("message", column):
        return []
    return list(map(MessageRow._make, db.rows_among(f"{_select_messages(db)} WHERE {column} IN (?)", values)))
