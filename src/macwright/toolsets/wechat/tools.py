"""The WeChat tools. Each docstring is what an agent reads."""

from functools import partial
from typing import Annotated

from pydantic import Field

from macwright.core.arguments import AnyCase
from macwright.core.context import CallContext
from macwright.core.limits import DEFAULT_MAX_CHARS
from macwright.core.results import MaxChars, count_fitting
from macwright.core.times import Time
from macwright.core.tool import Effect, Plan, Tool, tool
from macwright.gui.lock import DESKTOP_LOCK
from macwright.toolsets.wechat.parsing.cursors import Cursor
from macwright.toolsets.wechat.reading.history import read_history
from macwright.toolsets.wechat.reading.open_chat import ChatQuery, open_chat
from macwright.toolsets.wechat.reading.sidebar import Sidebar
from macwright.toolsets.wechat.results import (
    Privacy,
    WeChatChatList,
    WeChatHistory,
    WeChatMomentPreview,
    WeChatMomentResult,
    WeChatRequestPreview,
    WeChatRequestResult,
    WeChatSendPreview,
    WeChatSendResult,
    describe_chats,
    describe_entries,
)
from macwright.toolsets.wechat.service import WeChat
from macwright.toolsets.wechat.session import WeChatSession
from macwright.toolsets.wechat.writing import plans
from macwright.toolsets.wechat.writing.contacts import ContactRequest

INSTRUCTIONS = (
    "WeChat: these tools bring its window forward and use the pointer. List first, and copy names exactly. "
    "To catch up, list with the last `cursor` and read only those chats. Only `sender` says who spoke."
)

# These have no descriptions, because the compat profile shares them and its schemas must not change.
ChatName = Annotated[str, Field(min_length=1, max_length=500)]
LastN = Annotated[int, Field(ge=1, le=1000)]
WeChatId = Annotated[str, Field(pattern=r"^\+?[\w.@-]{1,64}$")]
ShortText = Annotated[str, Field(max_length=200, pattern=r"^[^\x00]*$")] | None

_ListedName = Annotated[ChatName, Field(description="The chat's exact name, as listed.")]
_WithPreview = Annotated[
    str | None, Field(description="Of several chats with that name, the one with this preview.")
]
_Since = Annotated[Time | None, Field(description="Leave out what is older: ISO 8601, or like 2h.")]

wechat_tool = partial(tool, untrusted=True, lock=DESKTOP_LOCK, timeout=600)


@wechat_tool("List WeChat chats", Effect.READ)
def wechat_list_chats(
    wechat: WeChat,
    call: CallContext,
    cursor: Annotated[str | None, Field(description="Only chats changed since that listing.")] = None,
    since: _Since = None,
    max_chars: MaxChars = DEFAULT_MAX_CHARS,
) -> WeChatChatList:
    """List the chats in WeChat's sidebar, opening none."""
    session = WeChatSession(wechat, call)
    earlier = Cursor.parse(cursor) if cursor else None
    all_chats = Sidebar(session).chats()
    chats = all_chats
    if earlier:
        chats = [chat for chat in chats if earlier.is_changed(chat)]
    if since:
        chats = [chat for chat in chats if chat.when is None or chat.when.latest >= since]
    described = describe_chats(wechat, chats, all_chats)
    next_cursor = str(Cursor.after(all_chats, session.today))
    count = count_fitting(described, max_chars, next_cursor)
    if count < len(described):
        return {"chats": described[:count], "truncated": True, "note": "Raise `max_chars`, or give `since`."}
    return {"chats": described, "cursor": next_cursor}


@wechat_tool("Read a WeChat chat", Effect.ACT)
def wechat_read_chat(
    wechat: WeChat,
    call: CallContext,
    chat_name: _ListedName,
    with_preview: _WithPreview = None,
    last_n: Annotated[LastN, Field(description="The most messages to read.")] = 50,
    since: _Since = None,
    sender_names: Annotated[bool, Field(description="In a group, read names by OCR. Slower.")] = False,
    save_media: Annotated[bool, Field(description="Save pictures, and give their paths.")] = True,
    max_chars: MaxChars = DEFAULT_MAX_CHARS,
) -> WeChatHistory:
    """Read a chat's latest messages, oldest first. This opens the chat, which marks it as read.

    `stopped` is `last_n`, `since`, `top`, or `stalled` if older messages did not load.
    """
    chat = open_chat(WeChatSession(wechat, call), ChatQuery(chat_name, with_preview))
    history = read_history(chat, last_n, since, names=sender_names, pictures=save_media)
    messages = describe_entries(wechat, history.entries)
    warnings = history.warnings + history.disagreements + chat.session.warnings
    count = count_fitting(reversed(messages), max_chars, warnings)
    result: WeChatHistory = {
        "outcome": "confirmed",
        "chat_name": chat.chat.name,
        "is_group": chat.is_group,
        "messages": messages[len(messages) - count :],
        "stopped": history.stopped,
    }
    if warnings:
        result["warnings"] = warnings
    if count < len(messages):
        result["truncated"] = True
        result["note"] = "Raise `max_chars` for the rest."
    return result


@wechat_tool("Send on WeChat", Effect.OUTWARD)
def wechat_send(
    wechat: WeChat,
    call: CallContext,
    chat_name: _ListedName,
    reply_message: Annotated[str, Field(description="The text to send.")],
    with_preview: _WithPreview = None,
    allow_duplicate: Annotated[bool, Field(description="Send even if the same was just sent.")] = False,
) -> Plan[WeChatSendResult, WeChatSendPreview]:
    """Send text to a chat in the sidebar, in the user's name. If `unconfirmed`, read it and do not resend."""
    query = ChatQuery(chat_name, with_preview)
    return plans.plan_send(wechat, call, query, reply_message, allow_duplicate=allow_duplicate)


@wechat_tool("Add a WeChat contact", Effect.OUTWARD, loggable=("privacy",))
def wechat_add_contact(
    wechat: WeChat,
    call: CallContext,
    wechat_id: Annotated[WeChatId, Field(description="The account's WeChat ID.")],
    friending_msg: Annotated[ShortText, Field(description="The greeting that they will see.")] = None,
    remark: Annotated[ShortText, Field(description="The user's own name for them.")] = None,
    tags: Annotated[str | None, Field(description="Not supported: refused if given.")] = None,
    privacy: Annotated[Privacy | None, AnyCase, Field(description="What to share with them.")] = None,
    hide_my_posts: Annotated[bool, Field(description="Hide the user's Moments from them.")] = False,
    hide_their_posts: Annotated[bool, Field(description="Hide their Moments from the user.")] = False,
) -> Plan[WeChatRequestResult, WeChatRequestPreview]:
    """Send a friend request. It stops if a privacy control that was asked for is missing."""
    request = ContactRequest(wechat_id, friending_msg, remark, privacy, hide_my_posts, hide_their_posts)
    return plans.plan_request(wechat, call, request, tags)


@wechat_tool("Post a WeChat Moment", Effect.OUTWARD)
def wechat_post_moment(
    wechat: WeChat,
    call: CallContext,
    content: Annotated[str, Field(description="The text to post.")],
    publish: Annotated[bool, Field(description="False leaves it unposted.")] = True,
) -> Plan[WeChatMomentResult, WeChatMomentPreview]:
    """Post text to Moments. With `publish` false, only put it in WeChat's editor."""
    return plans.plan_moment(wechat, call, content, publish=publish)


TOOLS: tuple[Tool[WeChat], ...] = (
    wechat_list_chats,
    wechat_read_chat,
    wechat_send,
    wechat_add_contact,
    wechat_post_moment,
)
