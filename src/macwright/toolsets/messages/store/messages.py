"""Rows of `message`, and the rows that refer to them."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Annotated, NamedTuple

from macwright.appdata.sqlite.schema import Column, Schema
from macwright.toolsets.messages.decode.body import Body, decode_body
from macwright.toolsets.messages.store.dates import in_nanoseconds
from macwright.toolsets.messages.store.schema import Date, RowId
from macwright.toolsets.messages.store.source import MessagesDb

TAPBACKS = ("loved", "liked", "disliked", "laughed", "emphasized", "questioned", "reacted", "sticker")
PLACED_STICKER = 1000
POLL_VOTE = 4000
REACTION_TYPES = range(PLACED_STICKER, POLL_VOTE + 1)
_FIRST_TAPBACK, _FIRST_WITHDRAWAL = 2000, 3000


class MessageRow(NamedTuple):
    """Fields are named for their columns. One that this database lacks is None or 0."""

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
    associated_message_guid: str | None
    associated_message_type: int
    associated_message_emoji: str | None
    balloon_bundle_id: str | None
    payload_data: bytes | None
    expressive_send_style_id: str | None
    message_summary_info: bytes | None
    thread_originator_guid: str | None
    schedule_type: int

    def decode_body(self) -> Body:
        return decode_body(self.body, self.text)

    @property
    def is_reaction(self) -> bool:
        """A tapback, a sticker on a bubble, or a vote."""
        return self.associated_message_type in REACTION_TYPES

    @property
    def tapback(self) -> str | None:
        kind = self.associated_message_type
        if not _FIRST_TAPBACK <= kind < POLL_VOTE:
            return "sticker" if kind == PLACED_STICKER else None
        return TAPBACKS[kind % 1000] if kind % 1000 < len(TAPBACKS) else "reacted"

    @property
    def is_withdrawal(self) -> bool:
        return _FIRST_WITHDRAWAL <= self.associated_message_type < POLL_VOTE

    @property
    def target(self) -> tuple[str, int]:
        """The GUID and part that this row refers to: `p:PART/GUID`, `bp:GUID` or a bare GUID."""
        reference = self.associated_message_guid or ""
        prefix, slash, guid = reference.partition("/")
        if slash and prefix.startswith("p:"):
            return guid, int(prefix[2:]) if prefix[2:].isdecimal() and len(prefix) < 9 else 0
        return reference.removeprefix("bp:"), 0


class ChatLinks(NamedTuple):
    """Where a message is kept."""

    chat_ids: tuple[int, ...] = ()
    deleted: int | None = None
    """When it was moved to Recently Deleted."""


def is_ordinary(schema: Schema) -> str:
    """SQL that is true for a message that someone wrote: no event, tapback or vote."""
    reactions = f"{REACTION_TYPES[0]} AND {REACTION_TYPES[-1]}"
    kind = schema.number("message", "associated_message_type")
    return f"({schema.number('message', 'item_type')} = 0 AND {kind} NOT BETWEEN {reactions})"


def messages_where(db: MessagesDb, condition: str, *parameters: object) -> list[MessageRow]:
    return list(map(MessageRow._make, db.rows(f"{_select(db)} WHERE {condition}", parameters)))


def messages_by_id(db: MessagesDb, ids: Iterable[int]) -> list[MessageRow]:
    """In the order asked for, without those that are gone."""
    ids = list(ids)
    found = {row.id: row for row in _among(db, "ROWID", ids)}
    return [found[message_id] for message_id in ids if message_id in found]


def messages_by_guid(db: MessagesDb, guids: Iterable[str]) -> dict[str, MessageRow]:
    return {row.guid: row for row in _among(db, "guid", set(guids))}


def rows_referring_to(db: MessagesDb, part_counts: dict[str, int]) -> dict[str, list[MessageRow]]:
    """The tapbacks, votes and updates on each of these GUIDs, oldest first."""
    references = [
        f"{prefix}{guid}"
        for guid, parts in part_counts.items()
        for prefix in ("", "bp:", *(f"p:{part}/" for part in range(parts)))
    ]
    found = defaultdict(list)
    for row in sorted(_among(db, "associated_message_guid", references), key=lambda row: (row.date, row.id)):
        found[row.target[0]].append(row)
    return found


def replies_to(db: MessagesDb, guids: Iterable[str]) -> dict[str, list[int]]:
    """The ids of the replies in each thread, oldest first."""
    found = defaultdict(list)
    if db.schema.has("message", "thread_originator_guid"):
        sql = "SELECT thread_originator_guid, ROWID FROM message WHERE thread_originator_guid IN (?)"
        for guid, reply in db.rows_among(f"{sql} AND {is_ordinary(db.schema)} ORDER BY date, ROWID", guids):
            found[guid].append(reply)
    return found


def chat_links(db: MessagesDb, ids: Iterable[int]) -> defaultdict[int, ChatLinks]:
    ids = list(ids)
    found: defaultdict[int, ChatLinks] = defaultdict(ChatLinks)
    sql = "SELECT message_id, chat_id FROM chat_message_join WHERE message_id IN (?)"
    for message_id, chat_id in db.rows_among(sql, ids):
        found[message_id] = ChatLinks((*found[message_id].chat_ids, chat_id))
    sql = f"""SELECT message_id, chat_id, {in_nanoseconds("delete_date")}
              FROM chat_recoverable_message_join WHERE message_id IN (?)"""
    for message_id, chat_id, deleted in db.rows_among(sql, (i for i in ids if i not in found)):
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


def _select(db: MessagesDb) -> str:
    return f"SELECT {db.schema.select_list('message', MessageRow)} FROM message"


def _among(db: MessagesDb, column: str, values: Iterable[object]) -> list[MessageRow]:
    if not db.schema.has("message", column):
        return []
    return list(map(MessageRow._make, db.rows_among(f"{_select(db)} WHERE {column} IN (?)", values)))
