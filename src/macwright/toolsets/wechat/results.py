"""What the WeChat tools return, and the conversion of parsed chats and messages to that."""

import hashlib
import io
from collections import Counter
from collections.abc import Sequence
from typing import Literal, NotRequired

from PIL.Image import Image
from typing_extensions import TypedDict

from macwright.core.files import keep_newest, write_private
from macwright.core.results import Outcome, omit_empty
from macwright.toolsets.wechat.parsing.chats import SidebarChat
from macwright.toolsets.wechat.parsing.messages import ChatEntry, EntryKind
from macwright.toolsets.wechat.parsing.pixels import Sender
from macwright.toolsets.wechat.reading.history import StopReason
from macwright.toolsets.wechat.service import WeChat

ChatKind = Literal["direct", "group", "probably_group", "folder"]
Privacy = Literal["all", "chats_only"]
_PICTURES_KEPT = 1000


class WeChatChat(TypedDict):
    """One row of WeChat's sidebar."""

    name: NotRequired[str]
    """The name that the other tools take as `chat_name`. It is absent only if it is blank."""
    kind: NotRequired[ChatKind | None]
    """Certain once the chat has been opened. `probably_group` means that the preview names a speaker."""
    preview: NotRequired[str]
    """The start of the last message, or of the user's draft."""
    time: NotRequired[str | None]
    """When the last message came, in local ISO 8601. Older chats have only a date."""
    unread: NotRequired[int | None]
    """The number of unread messages, where the row shows one."""
    mentioned: NotRequired[bool]
    """An unread message mentions the user."""
    pinned: NotRequired[bool]
    """The chat is pinned to the top."""
    muted: NotRequired[bool]
    """Its notifications are off."""
    duplicate_name: NotRequired[bool]
    """Another chat has the same name, so `with_preview` must pick one."""


class WeChatChatList(TypedDict):
    """The chats in WeChat's sidebar."""

    chats: list[WeChatChat]
    """The chats, from the top of the sidebar down."""
    cursor: NotRequired[str]
    """Pass it to a later listing to get only what changed. It is absent if the list was cut."""
    truncated: NotRequired[bool]
    """Chats were left out to fit `max_chars`."""
    note: NotRequired[str]
    """How to get the rest."""


class WeChatMessage(TypedDict):
    """One row of a chat: a message, a time or a notice."""

    kind: EntryKind
    """`system` is a notice, such as that someone joined."""
    sender: NotRequired[Sender | None]
    """Which side sent a message, as the screen shows it."""
    sender_name: NotRequired[str | None]
    """Who sent it in a group, if `sender_names` was given and OCR could read the name."""
    text: NotRequired[str]
    """The row's text. For media, it is WeChat's label."""
    time: NotRequired[str | None]
    """The time that a `timestamp` row shows, in local ISO 8601."""
    media: NotRequired[str | None]
    """The kind of media, such as `image`, `voice` or `file`."""
    image_path: NotRequired[str | None]
    """A PNG file of the picture, cropped from the screen."""


class WeChatHistory(TypedDict):
    """The latest messages of one chat."""

    outcome: Outcome
    """Always `confirmed`: the chat was opened, which marked it as read."""
    chat_name: str
    """The chat's name in the sidebar."""
    is_group: bool
    """The chat is a group."""
    messages: list[WeChatMessage]
    """The rows, oldest first."""
    stopped: StopReason
    """Why reading stopped. `top` is the chat's start, and `stalled` means that older rows did not load."""
    warnings: NotRequired[list[str]]
    """What could not be seen, disagreed with the sidebar, or was done by accident."""
    truncated: NotRequired[bool]
    """The oldest rows were left out to fit `max_chars`."""
    note: NotRequired[str]
    """How to get the rest."""


class WeChatWriteResult(TypedDict):
    """The fields that the results of all three kinds of write have in common."""

    outcome: Outcome
    note: NotRequired[str]


class WeChatDraftReport(TypedDict):
    """What became of the text that the user had left in a chat's field."""

    draft_kept: NotRequired[bool]
    lost_draft: NotRequired[str]


class WeChatSendResult(TypedDict):
    """What was observed after sending a message."""

    outcome: Outcome
    """`confirmed` means that its bubble appeared in the chat, not that it was delivered."""
    note: NotRequired[str]
    """Why it is unconfirmed, and what to do."""
    chat_name: str
    """The chat's name in the sidebar."""
    is_group: NotRequired[bool]
    """The chat is a group."""
    draft_kept: NotRequired[bool]
    """The user had a draft in this chat, and it was put back."""
    lost_draft: NotRequired[str]
    """The user's draft, which could not be put back."""
    warnings: NotRequired[list[str]]
    """What was done by accident, which the user should be told."""


class WeChatSendPreview(TypedDict):
    """The message that would be sent."""

    chat_name: NotRequired[str]
    """The chat that would get it."""
    with_preview: NotRequired[str | None]
    """The preview that picks one of several chats with that name."""
    text: str
    """The text as it would be sent."""


class WeChatRequestResult(TypedDict):
    """What was observed after sending a friend request."""

    outcome: Outcome
    """`confirmed` means that the request's window closed after OK."""
    note: NotRequired[str]
    """Why it is unconfirmed, and what to do."""
    wechat_id: str
    """The account that it was for."""


class WeChatRequestPreview(TypedDict):
    """The friend request that would be sent."""

    wechat_id: str
    """The account that would get it."""
    greeting: NotRequired[str | None]
    """The text given as `friending_msg`."""
    remark: NotRequired[str | None]
    """The user's own name for the contact."""
    privacy: NotRequired[Privacy | None]
    """What would be shared with the contact."""
    hide_my_posts: NotRequired[bool]
    """The contact would not see the user's Moments."""
    hide_their_posts: NotRequired[bool]
    """The user would not see the contact's Moments."""


class WeChatMomentResult(TypedDict):
    """What was observed after writing a Moment."""

    outcome: Outcome
    """`confirmed` means that the text is in the feed, or in the editor if `publish` was false."""
    note: NotRequired[str]
    """Why it is unconfirmed, or where the unposted text is."""
    posted: NotRequired[bool]
    """Given as false when `publish` was false, so the text is only in the editor."""


class WeChatMomentPreview(TypedDict):
    """The Moment that would be posted."""

    content: str
    """The text as it would be posted."""


def describe_chats(
    wechat: WeChat, chats: Sequence[SidebarChat], all_chats: Sequence[SidebarChat]
) -> list[WeChatChat]:
    """Convert `chats` to results. `all_chats` is the whole sidebar, which shows which names are shared."""
    name_counts = Counter(chat.name for chat in all_chats)
    described: list[WeChatChat] = []
    for chat in chats:
        is_duplicate = name_counts[chat.name] > 1
        is_group = None if is_duplicate else wechat.is_group(chat.name)
        fields: WeChatChat = {
            "name": chat.name,
            "kind": _chat_kind(chat, is_group),
            "preview": chat.preview,
            "time": str(chat.when) if chat.when else None,
            "unread": chat.unread or None,
            "mentioned": chat.mentioned,
            "pinned": chat.pinned,
            "muted": chat.muted,
            "duplicate_name": is_duplicate,
        }
        described.append(omit_empty(fields))
    return described


def _chat_kind(chat: SidebarChat, is_group: bool | None) -> ChatKind | None:
    if chat.is_folder:
        return "folder"
    if is_group or chat.mentioned:
        return "group"
    if is_group is False:
        return "direct"
    return "probably_group" if chat.speaker else None


def describe_entries(wechat: WeChat, entries: Sequence[ChatEntry]) -> list[WeChatMessage]:
    """Convert a chat's rows to results, and save their pictures."""
    described: list[WeChatMessage] = []
    for entry in entries:
        fields: WeChatMessage = {
            "kind": entry.kind,
            "sender": entry.sender if entry.kind == "message" else None,
            "sender_name": entry.sender_name,
            "text": entry.text,
            "time": str(entry.when) if entry.when else None,
            "media": entry.media,
            "image_path": _save_picture(wechat, entry.picture) if entry.picture else None,
        }
        described.append(omit_empty(fields))
    keep_newest(wechat.picture_folder, _PICTURES_KEPT)
    return described


def _save_picture(wechat: WeChat, picture: Image) -> str:
    """Save a PNG and return its path. The name is a hash, so it tells nothing and a reread adds no copy."""
    encoded = io.BytesIO()
    picture.save(encoded, "PNG")
    name = hashlib.blake2s(encoded.getvalue(), digest_size=8).hexdigest()
    return str(write_private(wechat.picture_folder / f"{name}.png", encoded.getvalue()))
