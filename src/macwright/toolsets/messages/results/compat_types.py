"""The result shapes of apple-messages-mcp 0.2.0. Times are UTC, and no field is ever left out."""

from typing_extensions import TypedDict

from macwright.toolsets.messages.results.tool_types import IndexReport


class MessagesCompatStats(TypedDict):
    """Figures about the whole database."""

    total_messages: int
    total_chats: int
    group_chats: int
    unread_messages: int
    attachments: int
    by_service: dict[str, int]
    oldest_message: str | None
    newest_message: str | None
    database_bytes: int


class MessagesCompatChat(TypedDict):
    """One chat row. A person has one for each service and address."""

    id: int
    guid: str
    identifier: str
    display_name: str | None
    service: str | None
    is_group: bool
    participants: list[str]
    contact_names: list[str]
    message_count: int
    last_message_date: str | None
    last_message_preview: str | None


class MessagesCompatRow(TypedDict):
    """One message row, which may be a tapback."""

    id: int
    guid: str
    chat_id: int | None
    chat_name: str | None
    text: str | None
    date: str | None
    is_from_me: bool
    sender: str | None
    sender_name: str | None
    service: str | None
    has_attachments: bool
    is_read: bool
    is_edited: bool
    is_unsent: bool
    reply_to_guid: str | None
    tapback: str | None


class MessagesCompatAttachment(TypedDict):
    """One attachment row."""

    id: int
    message_id: int
    filename: str | None
    transfer_name: str | None
    mime_type: str | None
    size: int
    is_sticker: bool


class MessagesCompatDetail(MessagesCompatRow):
    """A message row, with its attachments and when it was delivered and read."""

    attachments: list[MessagesCompatAttachment]
    date_read: str | None
    date_delivered: str | None


class MessagesCompatSearch(TypedDict):
    """The newest rows that match a search. `total` counts only those that are returned."""

    query: str
    total: int
    truncated: bool
    messages: list[MessagesCompatRow]


class MessagesCompatFile(TypedDict):
    """An attachment's bytes."""

    filename: str
    mime_type: str
    size: int
    data_base64: str


class MessagesCompatIndex(IndexReport):
    """The state of the search index. `watermark` is the highest message id."""

    built: bool
    watermark: int
    built_at: str


class MessagesCompatDraft(TypedDict):
    """A draft that Messages was asked to open."""

    opened: bool
    sent: bool
    handle: str
    service: str
    body: str
    url: str
    note: str


class MessagesCompatSent(TypedDict):
    """A text that the database shows as sent."""

    sent: bool
    chat_id: int
    chat_guid: str
    chat_name: str
    body: str
    characters: int
