"""The Messages database: how it is recognised, and what differs between its versions."""

from typing import Annotated

from macwright.appdata.sqlite.schema import Column, Schema
from macwright.appdata.sqlite.spec import DatabaseSpec
from macwright.toolsets.messages.store.dates import in_nanoseconds

RowId = Annotated[int, Column("ROWID")]
Date = Annotated[int, Column(convert=in_nanoseconds)]
"""Nanoseconds since 2001, whichever unit the column is in."""

_OPTIONAL_TABLES = {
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
CHAT_DB = DatabaseSpec(
    app="Messages",
    required_table="message",
    required_column="date",
    remedy="Set MACWRIGHT_MESSAGES_DB to a chat.db, an sms.db or an iPhone backup folder.",
    optional_tables=_OPTIONAL_TABLES,
)
# Each feature, and the column that shows whether a database has it.
_FEATURES = {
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


def features(schema: Schema) -> dict[str, bool]:
    """Whether this database has each feature, by the name that `doctor` shows."""
    return {name: schema.has(*column.split(".")) for name, column in _FEATURES.items()}
