"""The result shapes of wechat-mcp, which its compat profile keeps."""

from typing import NotRequired

from typing_extensions import TypedDict

from macwright.toolsets.wechat.parsing.messages import EntryKind
from macwright.toolsets.wechat.parsing.pixels import Sender
from macwright.toolsets.wechat.results import Privacy, WeChatDraftReport


class WeChatMcpChat(TypedDict):
    """One row of WeChat's sidebar."""

    name: str
    preview: str
    timestamp: str
    duplicate_name: NotRequired[bool]


class WeChatMcpEntry(TypedDict):
    """One row of a chat: a message, a time or a notice."""

    kind: EntryKind
    sender: Sender
    text: str
    media: str | None
    image_path: str | None
    sender_name: str | None


class WeChatMcpWarning(TypedDict):
    """The field that a write gains if it could not be confirmed."""

    warning: NotRequired[str]


class WeChatMcpReply(WeChatMcpWarning):
    """A reply that was sent, or a chat that was only opened."""

    chat_name: str
    reply_message: str | None
    sent: bool
    lost_draft: NotRequired[str]
    warnings: NotRequired[list[str]]


class WeChatMcpRequest(WeChatMcpWarning):
    """A friend request that was sent."""

    wechat_id: str
    friending_msg: str | None
    remark: str | None
    tags: str | None
    privacy: Privacy
    hide_my_posts: NotRequired[bool]
    hide_their_posts: NotRequired[bool]


class WeChatMcpMoment(WeChatMcpWarning):
    """A Moment that was posted, or left in the editor."""

    content: str
    posted: bool


class WeChatMcpCandidates(TypedDict):
    """The names of the chats that may have been meant."""

    sidebar_chats: list[str]


class WeChatMcpFailure(WeChatDraftReport):
    """The fields that every failure has, or may have."""

    error: str
    stage: str
    candidates: NotRequired[WeChatMcpCandidates]
    permission: NotRequired[str]
    retry_after_seconds: NotRequired[int]
    warnings: NotRequired[list[str]]


class WeChatMcpFetchFailure(WeChatMcpFailure):
    """A chat that could not be read."""

    chat_name: str
    tool: str


class WeChatMcpReplyFailure(WeChatMcpFailure):
    """A reply that failed. `sent` is false only if text was given and is known not to have gone out."""

    chat_name: str
    reply_message: str | None
    sent: NotRequired[bool]


class WeChatMcpRequestFailure(WeChatMcpFailure):
    """A friend request that failed."""

    wechat_id: str


class WeChatMcpMomentFailure(WeChatMcpFailure):
    """A Moment that failed."""

    content: str
