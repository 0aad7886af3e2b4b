"""What each Messages tool returns."""

from typing import NotRequired

from typing_extensions import TypedDict

from macwright.appdata.documents.results import AttachmentContent
from macwright.core.results import Outcome
from macwright.core.time_range import UsedRange
from macwright.toolsets.messages.results.history_span import HistorySpan
from macwright.toolsets.messages.results.message_types import AppleChat, AppleMessage
from macwright.toolsets.messages.store.chats import FiledAs

LeftOut = dict[str, int]
"""Counts by reason: `junk`, `promotions`, `transactions` or `automated`."""


class LastMessage(TypedDict):
    """A summary of a chat's latest message."""

    id: int
    """Pass it to `messages_get`."""
    date: str | None
    """When it was sent."""
    sender: str
    """Who sent it."""
    preview: str
    """The start of its text, or what it holds, such as `[attachment]`."""
    filed_as: NotRequired[FiledAs]
    """The folder in which Messages hides it, if the rest of the conversation is not hidden."""


class ListedChat(AppleChat):
    """A conversation, with its counts and its latest message."""

    message_count: int
    """How many messages it has, counting tapbacks and events."""
    unread: int
    """How many of them the user has not read."""
    last_message: LastMessage | None
    """With `needs_reply`, the one that awaits a reply. Null if all of its messages are deleted."""


class ChatList(TypedDict):
    """One page of the list of conversations."""

    chats: list[ListedChat]
    """The conversations, the most recently active first."""
    total: int
    """How many match, on all pages."""
    left_out: NotRequired[LeftOut]
    """How many more `include_junk` would add, by reason: a folder, or `automated` for short codes."""
    range: NotRequired[UsedRange]
    """The dates as they were understood, if any were given."""
    truncated: NotRequired[bool]
    """There are more, or something was cut to fit `max_chars`."""
    next_offset: NotRequired[int]
    """Pass it as `offset` for the next page."""


class ChatPage(TypedDict):
    """One page of a conversation."""

    chat: AppleChat
    """The conversation that was read."""
    messages: list[AppleMessage]
    """The messages, oldest first."""
    range: NotRequired[UsedRange]
    """The dates as they were understood, if any were given."""
    truncated: NotRequired[bool]
    """There are more, or something was cut to fit `max_chars`."""
    older: NotRequired[str]
    """Pass it as `cursor` for the page before this one."""
    newer: NotRequired[str]
    """Pass it as `cursor` for the page after this one."""


class UnmatchedWord(TypedDict):
    """A word or phrase of `words` that no message has."""

    word: str
    """As it was compared, without case or accents."""
    similar: NotRequired[list[str]]
    """Near spellings that the history holds."""
    outside_filters: NotRequired[bool]
    """Some message has it, but none that passes the filters."""
    inside_word: NotRequired[bool]
    """Some message has it inside a word, where `query` finds it."""


class MessageSearchPage(TypedDict):
    """One page of the messages that match a search."""

    messages: list[AppleMessage]
    """The matches, newest first."""
    total: int
    """How many messages match, on all pages together."""
    total_is_lower_bound: NotRequired[bool]
    """Counting stopped early, so there may be more than `total`. `exact_total` counts them all."""
    left_out: NotRequired[LeftOut]
    """With `unread`, how many more `include_junk` would add, by the folder that they are in."""
    range: NotRequired[UsedRange]
    """The dates as they were understood, if any were given."""
    truncated: NotRequired[bool]
    """There are more, or something was cut to fit `max_chars`."""
    cursor: NotRequired[str]
    """Pass it back, with the same filters, for the next page."""
    words_finds_more: NotRequired[bool]
    """The same text as `words` would find messages that `query` does not."""
    unmatched: NotRequired[list[UnmatchedWord]]
    """If `words` found nothing, the words that were the cause."""
    fewer_words: NotRequired[list[str]]
    """If `words` found nothing, parts of it that find something, the fullest first."""
    history: NotRequired[HistorySpan]
    """The dates that the database covers, if nothing was found or `range` starts before them."""
    note: NotRequired[str]
    """Why the search may have missed something, and what to try."""


class MessageWithThread(TypedDict):
    """One message, with the reply thread that it is in."""

    message: AppleMessage
    """The message that was asked for."""
    thread: NotRequired[list[AppleMessage]]
    """The thread's first message, and then its replies in order."""
    truncated: NotRequired[bool]
    """The thread is longer than shown, or something was cut to fit `max_chars`."""
    truncated_note: NotRequired[str]
    """How to get the rest."""


class AttachmentFile(AttachmentContent):
    """An attachment's file. A picture comes beside this, as an image."""

    id: int
    """The attachment's id."""
    name: NotRequired[str]
    """The file's name."""
    mime_type: NotRequired[str | None]
    """The file's type, such as `image/jpeg`."""
    size: int
    """The file's size in bytes."""
    path: str
    """Where the file is."""


class IndexReport(TypedDict):
    """The state of the search index, and what this call changed in it."""

    indexed_messages: int
    """How many messages it holds."""
    index_bytes: int
    """Its size on disk."""
    path: str
    """The folder that it is kept in."""
    scanned: int
    """How many messages were read from the database."""
    added: int
    """How many were new to the index."""
    updated: int
    """How many had changed."""
    removed: int
    """How many were no longer in the database."""
    rebuilt: bool
    """The old index was thrown away first."""
    seconds: float
    """How long it took."""


class NewMessages(TypedDict):
    """What arrived or changed since the cursor."""

    messages: list[AppleMessage]
    """Edited and unsent messages, and then new ones in the order that they arrived."""
    cursor: str
    """Pass it to the next call, so that nothing is missed."""
    truncated: NotRequired[bool]
    """More is waiting already, or something was cut to fit `max_chars`."""
    timed_out: NotRequired[bool]
    """Nothing arrived within `timeout`."""


class MessageDraft(TypedDict):
    """A draft that Messages was asked to open, for the user to send."""

    outcome: Outcome
    """Always `unconfirmed`, because the draft's window is not observed."""
    opened: bool
    """Always true: macOS accepted the request to open it."""
    sent: bool
    """Always false."""
    handle: str
    """The recipients' addresses, separated by commas."""
    service: str
    """`imessage` or `sms`."""
    body: str
    """The draft's text."""
    url: str
    """The URL that opens the draft."""
    note: str
    """A reminder that the user has to send it."""


class MessageSendPreview(TypedDict):
    """What would be sent, and to whom."""

    to: str
    """The recipient's or the group's name."""
    recipients: list[str]
    """Every address that would receive it."""
    is_group: NotRequired[bool]
    """It would go to a group chat."""
    members: NotRequired[list[str]]
    """A group's `recipients`, each after the name on their card. Left out if none has a card."""
    service: str
    """iMessage, SMS or RCS."""
    shortcut: NotRequired[str | None]
    """The Shortcut that would send it, if one is set."""
    warning: NotRequired[str | None]
    """Why the send may never be confirmed."""
    body: NotRequired[str]
    """The text."""
    file: NotRequired[str]
    """The file's path, with links resolved."""
    size: NotRequired[int]
    """The file's size in bytes."""
    sha256: NotRequired[str]
    """The file's hash. If the file changes, it is not sent."""


class MessageSendResult(TypedDict):
    """What the database shows of a send."""

    outcome: Outcome
    """`confirmed` if it shows as sent. `unconfirmed` means that it may still go out."""
    to: str
    """The recipient's or the group's name."""
    recipients: list[str]
    """Every address that it was sent to."""
    message_id: NotRequired[int | None]
    """The new message, if it has appeared."""
    chat_id: NotRequired[int | None]
    """The chat that it appeared in."""
    service: NotRequired[str | None]
    """The service that Messages used."""
    delivered: NotRequired[bool]
    """Messages already reports it as delivered."""
    note: NotRequired[str]
    """For an `unconfirmed` send, what was seen and what to do."""
