"""The WeChat tools. Each docstring is what an agent reads."""

from functools import partial
from typing import Annotated

from pydantic import Field

from macwright.core.arguments import AnyCase
from macwright.core.context import CallContext
from macwright.core.limits import DEFAULT_MAX_CHARS
from macwright.core.results import Json, MaxChars, count_fitting, omit_empty
from macwright.core.times import Time
from macwright.core.tool import Effect, Plan, Tool, tool
from macwright.gui.lock import DESKTOP_LOCK
from macwright.toolsets.wechat.parsing.cursors import Cursor
from macwright.toolsets.wechat.reading.history import read_history
from macwright.toolsets.wechat.reading.open_chat import ChatQuery, open_chat
from macwright.toolsets.wechat.reading.sidebar import Sidebar
from macwright.toolsets.wechat.results import describe_chats, describe_entries
from macwright.toolsets.wechat.service import WeChat
from macwright.toolsets.wechat.session import WeChatSession
from macwright.toolsets.wechat.writing import plans
from macwright.toolsets.wechat.writing.contacts import ContactRequest, Privacy

INSTRUCTIONS = (
    "WeChat: these tools bring its window forward and use the pointer. List first, and copy names exactly. "
    "To catch up, list with the last `cursor` and read only those chats. Only `sender` says who spoke."
)
ChatName = Annotated[str, Field(min_length=1, max_length=500)]
LastN = Annotated[int, Field(ge=1, le=1000)]
WeChatId = Annotated[str, Field(pattern=r"^\+?[\w.@-]{1,64}$")]
Line = Annotated[str, Field(max_length=200, pattern=r"^[^\x00]*$")] | None
_Pick = Annotated[
    str | None, Field(description="Of several chats with that name, the one with this preview.")
]

wechat_tool = partial(tool, untrusted=True, lock=DESKTOP_LOCK, timeout=600)


@wechat_tool("List WeChat chats", Effect.READ)
def wechat_list_chats(
    wechat: WeChat,
    call: CallContext,
    cursor: Annotated[str | None, Field(description="Only chats changed since that listing.")] = None,
    since: Time | None = None,
    max_chars: MaxChars = DEFAULT_MAX_CHARS,
) -> Json:
    """List the chats in WeChat's sidebar, opening none."""
    session, earlier = WeChatSession(wechat, call), Cursor.parse(cursor) if cursor else None
    every = Sidebar(session).chats()
    chats = [
        chat
        for chat in every
        if (earlier is None or earlier.is_changed(chat))
        and not (since and chat.when and chat.when.latest < since)
    ]
    described, next_cursor = describe_chats(wechat, chats, every), str(Cursor.after(every, session.today))
    count = count_fitting(described, max_chars, next_cursor)
    if count < len(described):
        return {"chats": described[:count], "truncated": True, "note": "Raise `max_chars`, or give `since`."}
    return {"chats": described, "cursor": next_cursor}


@wechat_tool("Read a WeChat chat", Effect.ACT)
def wechat_read_chat(
    wechat: WeChat,
    call: CallContext,
    chat_name: ChatName,
    with_preview: _Pick = None,
    last_n: LastN = 50,
    since: Time | None = None,
    sender_names: Annotated[bool, Field(description="In a group, read names by OCR. Slower.")] = False,
    save_media: Annotated[bool, Field(description="Save pictures, and give their paths.")] = True,
    max_chars: MaxChars = DEFAULT_MAX_CHARS,
) -> Json:
    """Read a chat's latest messages, oldest first. This opens the chat, which marks it as read.

    `stopped` is `last_n`, `since`, `top`, or `stalled` if older messages did not load.
    """
    chat = open_chat(WeChatSession(wechat, call), ChatQuery(chat_name, with_preview))
    history = read_history(chat, last_n, since, names=sender_names, pictures=save_media)
    entries = describe_entries(wechat, history.entries)
    warnings = history.warnings + history.disagreements + chat.session.mishaps
    count = count_fitting(reversed(entries), max_chars, warnings)
    is_cut = count < len(entries)
    return {
        "outcome": "confirmed",
        "chat_name": chat.chat.name,
        "is_group": chat.is_group,
        "messages": entries[len(entries) - count :],
        "stopped": history.stopped,
        **omit_empty(
            {"warnings": warnings, "truncated": is_cut, "note": is_cut and "Raise `max_chars` for the rest."}
        ),
    }


@wechat_tool("Send on WeChat", Effect.OUTWARD)
def wechat_send(
    wechat: WeChat,
    call: CallContext,
    chat_name: ChatName,
    reply_message: str,
    with_preview: _Pick = None,
    allow_duplicate: Annotated[bool, Field(description="Send though the same was just sent.")] = False,
) -> Plan:
    """Send text to a chat in the sidebar, in the user's name. If `unconfirmed`, read it and do not resend."""
    return plans.plan_send(
        wechat, call, ChatQuery(chat_name, with_preview), reply_message, may_repeat=allow_duplicate
    )


@wechat_tool("Add a WeChat contact", Effect.OUTWARD, loggable=("privacy",))
def wechat_add_contact(
    wechat: WeChat,
    call: CallContext,
    wechat_id: WeChatId,
    friending_msg: Line = None,
    remark: Line = None,
    tags: Annotated[str | None, Field(description="Not supported: refused if given.")] = None,
    privacy: Annotated[Privacy | None, AnyCase] = None,
    hide_my_posts: bool = False,
    hide_their_posts: bool = False,
) -> Plan:
    """Send a friend request. It stops if a privacy control that was asked for is missing."""
    request = ContactRequest(wechat_id, friending_msg, remark, privacy, hide_my_posts, hide_their_posts)
    return plans.plan_request(wechat, call, request, tags)


@wechat_tool("Post a WeChat Moment", Effect.OUTWARD)
def wechat_post_moment(wechat: WeChat, call: CallContext, content: str, publish: bool = True) -> Plan:
    """Post text to Moments. With `publish` false, only put it in WeChat's editor."""
    return plans.plan_moment(wechat, call, content, publish=publish)


TOOLS: tuple[Tool, ...] = (
    wechat_list_chats,
    wechat_read_chat,
    wechat_send,
    wechat_add_contact,
    wechat_post_moment,
)
