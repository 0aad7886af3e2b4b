"""The shape of a message and of a chat, as the tools return them and the exports and terminal read them."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

from macwright.toolsets.messages.store.chats import FiledAs

ChatEventKind = Literal[
    "added",
    "removed",
    "changed_number",
    "renamed",
    "left",
    "photo_set",
    "photo_removed",
    "background_set",
    "background_removed",
    "location_shared",
    "location_ended",
    "audio_kept",
    "call",
    "unsupported",
]


class ChatParticipant(TypedDict):
    """Someone in a chat, other than the user."""

    name: NotRequired[str | None]
    """Their name in Contacts."""
    handles: list[str]
    """Their phone numbers and email addresses."""


class AppleChat(TypedDict):
    """A conversation. One person's iMessage, SMS and RCS chats count as one."""

    id: int
    """Pass it as `chat_id`."""
    name: str
    """A contact's name or a group's title, or else the members' names or handles."""
    is_group: bool
    """It is a group chat."""
    services: list[str]
    """Which of iMessage, SMS and RCS it uses."""
    participants: list[ChatParticipant]
    """Its members, apart from the user."""
    more_participants: NotRequired[int]
    """How many members a list of chats left out to stay small. `messages_read_chat` gives them all."""
    filed_as: NotRequired[FiledAs]
    """The folder in which Messages hides it."""


class Mention(TypedDict):
    """A person who is mentioned in a message."""

    text: str
    """The words that mention them."""
    handle: str
    """Their phone number or email address."""
    name: str
    """Their name in Contacts, or else their handle."""


class DetectedText(TypedDict):
    """A part of the text that Messages recognised."""

    kind: str
    """`address`, `phone_number`, `date`, `one_time_code` or `money`."""
    text: str
    """The words that were recognised."""


class StyledText(TypedDict):
    """A part of the text that is formatted or animated."""

    text: str
    """The words that have the styles."""
    start: int
    """Where they start in the message's `text`, in code points."""
    styles: list[str]
    """`bold`, `italic`, `underline`, `strikethrough`, or an animation such as `shake`."""


class MessageAttachment(TypedDict):
    """A file or a sticker in a message."""

    id: int
    """Pass it to `messages_get_attachment`."""
    name: NotRequired[str]
    """The file's name."""
    mime_type: NotRequired[str | None]
    """The file's type, such as `image/jpeg`."""
    size: NotRequired[int | None]
    """The file's size in bytes."""
    is_sticker: NotRequired[bool]
    """It is a sticker."""
    description: NotRequired[str | None]
    """What a Genmoji shows."""


class MessageEdit(TypedDict):
    """One version of an edited part of a message."""

    part: int
    """Which part of the message, counted from 0."""
    date: str | None
    """When this version was written."""
    text: str
    """What it said."""


class DeletedPart(TypedDict):
    """A part of a message that is in Recently Deleted."""

    part: int
    """Which part of the message, counted from 0."""
    text: str
    """What it said."""


class MessageCard(TypedDict):
    """A link preview, or a bubble that an app draws."""

    kind: str
    """`link`, `music`, `place`, `app_store`, `collaboration`, `app` or `unsupported`."""
    source: NotRequired[str | None]
    """The site or app that it comes from."""
    title: NotRequired[str | None]
    """Its heading."""
    summary: NotRequired[str | None]
    """The text under the heading."""
    url: NotRequired[str | None]
    """Where it leads."""


class PollOption(TypedDict):
    """One choice in a poll."""

    text: str
    """What the choice says."""
    voters: list[str]
    """Who chooses it now."""


class MessagePoll(TypedDict):
    """A poll, with each voter's latest choice."""

    title: NotRequired[str | None]
    """Its question."""
    options: NotRequired[list[PollOption]]
    """Its choices, with any that were added later."""


class Tapback(TypedDict):
    """A reaction or a sticker that is on a message now."""

    kind: str
    """`loved`, `liked`, `disliked`, `laughed`, `emphasized`, `questioned`, `sticker` or `reacted`."""
    emoji: NotRequired[str | None]
    """The emoji, where the kind is `reacted`."""
    sender: NotRequired[str]
    """Who reacted."""
    part: NotRequired[int | None]
    """Which part of the message it is on, unless that is the first."""
    attachment_id: NotRequired[int | None]
    """A sticker's picture, for `messages_get_attachment`."""


class QuotedMessage(TypedDict):
    """The message that a reply or a reaction refers to."""

    id: NotRequired[int]
    """Pass it to `messages_get`."""
    sender: NotRequired[str]
    """Who wrote it."""
    text: NotRequired[str]
    """The start of its text."""
    missing: NotRequired[bool]
    """It is deleted or is not in this history, so there are no other fields."""


class MessageReaction(TypedDict):
    """A tapback or a vote that is shown as a message of its own."""

    kind: str
    """A tapback's kind, or `vote`."""
    emoji: NotRequired[str | None]
    """The emoji, where the kind is `reacted`."""
    removed: NotRequired[bool]
    """It takes an earlier tapback back."""
    to: NotRequired[QuotedMessage | None]
    """The message that it is on, unless that is gone."""


class ChatEvent(TypedDict):
    """Something that happened in a chat, such as a member leaving."""

    kind: ChatEventKind
    """What happened."""
    text: str
    """The same as a sentence, with names."""


class AppleMessage(TypedDict):
    """A message with its tapbacks, votes and edits. An optional field appears only where it applies."""

    id: int
    """Pass it as `message_id`, `around_id` or `before_id`."""
    chat_id: NotRequired[int]
    """The id of its chat, in a result that is not about one chat."""
    chat: NotRequired[str]
    """The name of that chat."""
    filed_as: NotRequired[FiledAs]
    """The folder in which Messages hides its chat."""
    date: str | None
    """When it was sent, in local ISO 8601."""
    is_from_me: bool
    """The user sent it."""
    sender: str
    """A name from Contacts, a handle, `Me` or `Unknown`."""
    handle: NotRequired[str]
    """The phone number or email address of a sender who is shown by name."""
    service: NotRequired[str]
    """iMessage, SMS or RCS."""
    echo: NotRequired[bool]
    """It is the received copy of a note that the user sent to themselves, and no one's reply."""
    link_id: NotRequired[int]
    """The id of a second row, in which Messages stored its link. Either id leads to the whole message."""
    event: NotRequired[ChatEvent]
    """What happened, where this is an event and not something that was written."""
    reaction: NotRequired[MessageReaction]
    """On a tapback or a vote itself: in `messages_wait`, or when its target is gone."""
    subject: NotRequired[str]
    """Its subject line."""
    text: NotRequired[str]
    """What it says now."""
    links: NotRequired[list[str]]
    """The links in the text."""
    mentions: NotRequired[list[Mention]]
    """The people who are mentioned in the text."""
    detected: NotRequired[list[DetectedText]]
    """Addresses, dates and the like that Messages recognised in the text."""
    styles: NotRequired[list[StyledText]]
    """The formatted parts of the text."""
    attachments: NotRequired[list[MessageAttachment]]
    """Its files, in the order that they appear."""
    transcript: NotRequired[str]
    """What an audio message says."""
    edited: NotRequired[bool]
    """It was edited after it was sent."""
    edits: NotRequired[list[MessageEdit]]
    """Every version, the original first."""
    unsent: NotRequired[bool]
    """The sender took all of it back."""
    unsent_parts: NotRequired[list[int]]
    """The parts that the sender took back, counted from 0."""
    card: NotRequired[MessageCard]
    """Its link preview or app bubble."""
    effect: NotRequired[str]
    """The effect that it was sent with, such as `balloons`."""
    damaged: NotRequired[bool]
    """Some of it could not be decoded. Whatever text could be saved is shown."""
    poll: NotRequired[MessagePoll]
    """The poll that it holds."""
    tapbacks: NotRequired[list[Tapback]]
    """Each person's current tapback, and the stickers placed on it."""
    reply_to: NotRequired[QuotedMessage]
    """The first message of the thread that it replies in."""
    replies: NotRequired[int]
    """How many replies are in the thread that it starts."""
    send_error: NotRequired[int]
    """Messages' error number, if it could not be sent."""
    unread: NotRequired[bool]
    """The user has not read it."""
    scheduled: NotRequired[bool]
    """It is waiting to be sent later."""
    deleted: NotRequired[str | bool]
    """When it was moved to Recently Deleted, or true if the date is unknown."""
    deleted_parts: NotRequired[list[DeletedPart]]
    """Its parts that are in Recently Deleted, with `include_deleted`."""
    changed: NotRequired[bool]
    """Only from `messages_wait`: it is not new, but was just edited or unsent, or its link has arrived."""
    backfilled: NotRequired[bool]
    """Only from `messages_wait`: it is old, and has only now been downloaded."""
    guid: NotRequired[str]
    """Only from `messages_get`: Apple's own identifier for it."""
    date_delivered: NotRequired[str]
    """Only from `messages_get`: when it was delivered."""
    date_read: NotRequired[str]
    """Only from `messages_get`: when it was read."""
