"""What each write would do, for policy and the user to judge. Making a plan does not touch WeChat."""

from macwright.core.context import CallContext
from macwright.core.duplicates import DuplicateGuard
from macwright.core.errors import ToolError
from macwright.core.results import omit_empty
from macwright.core.text import one_line, printable
from macwright.core.tool import Effect, Plan
from macwright.toolsets.wechat.parsing.chats import without_direction_marks
from macwright.toolsets.wechat.reading.open_chat import ChatQuery
from macwright.toolsets.wechat.results import (
    WeChatMomentPreview,
    WeChatMomentResult,
    WeChatRequestPreview,
    WeChatRequestResult,
    WeChatSendPreview,
    WeChatSendResult,
)
from macwright.toolsets.wechat.service import WeChat
from macwright.toolsets.wechat.session import WeChatSession
from macwright.toolsets.wechat.writing import moments
from macwright.toolsets.wechat.writing.contacts import ContactRequest, add_contact
from macwright.toolsets.wechat.writing.rate_limits import RateLimit, SendGuard
from macwright.toolsets.wechat.writing.send import send

MAX_TEXT_CHARS = 10_000
_NAME_CHARS = 80
"""How much of a chat's name or preview the approval question shows."""
_MINUTE = 60
_DAY = 86400


def plan_send(
    wechat: WeChat, call: CallContext, query: ChatQuery, text: str, *, allow_duplicate: bool
) -> Plan[WeChatSendResult, WeChatSendPreview]:
    name = without_direction_marks(query.name)
    text = _validated_text(text)
    recipient = one_line(name, _NAME_CHARS)
    duplicates = DuplicateGuard(wechat.state, [("wechat_send", name, text)])
    guard = SendGuard(_send_limit(wechat), duplicates, recipient, allow_duplicate)
    guard.check()
    if query.preview is not None:
        recipient += f" (the one that ends “{one_line(query.preview, _NAME_CHARS)}”)"
    return Plan(
        Effect.OUTWARD,
        lambda: send(WeChatSession(wechat, call), query, text, guard),
        question=printable(f"Send this on WeChat to {recipient}?\n\n{text}"),
        preview=omit_empty(WeChatSendPreview(chat_name=name, with_preview=query.preview, text=text)),
        recipients=(f"wechat:{name}",),
    )


def plan_request(
    wechat: WeChat, call: CallContext, request: ContactRequest, tags: str | None
) -> Plan[WeChatRequestResult, WeChatRequestPreview]:
    if tags:
        cause = "Tags cannot be applied: nothing is known of WeChat's controls for them. No request was sent."
        raise ToolError("unsupported", cause, "Leave `tags` out, and let the user add them.")
    duplicates = DuplicateGuard(wechat.state, [("wechat_add_contact", request.wechat_id.casefold())])
    guard = SendGuard(_request_limit(wechat), duplicates, request.wechat_id)
    guard.check()
    preview = omit_empty(
        WeChatRequestPreview(
            wechat_id=request.wechat_id,
            greeting=request.greeting,
            remark=request.remark,
            privacy=request.privacy,
            hide_my_posts=request.hide_my_posts,
            hide_their_posts=request.hide_their_posts,
        )
    )
    lines = "\n".join(
        f"{name.replace('_', ' ')}: {one_line(str(value), MAX_TEXT_CHARS)}" for name, value in preview.items()
    )
    return Plan(
        Effect.OUTWARD,
        lambda: add_contact(WeChatSession(wechat, call), request, guard),
        question=printable(f"Send this friend request on WeChat?\n\n{lines}"),
        preview=preview,
        recipients=(f"wechat:{request.wechat_id}",),
    )


def plan_moment(
    wechat: WeChat, call: CallContext, text: str, *, publish: bool
) -> Plan[WeChatMomentResult, WeChatMomentPreview]:
    text = _validated_text(text)
    preview = WeChatMomentPreview(content=text)

    def only_compose() -> WeChatMomentResult:
        moments.compose(WeChatSession(wechat, call), text)
        note = "It is in WeChat's editor, for the user to see."
        return {"outcome": "confirmed", "posted": False, "note": note}

    if not publish:
        return Plan(Effect.ACT, only_compose, question="", preview=preview)
    duplicates = DuplicateGuard(wechat.state, [("wechat_post_moment", text)])
    guard = SendGuard(_send_limit(wechat), duplicates, "Moments")
    guard.check()
    return Plan(
        Effect.OUTWARD,
        lambda: moments.publish(WeChatSession(wechat, call), text, guard),
        question=printable(f"Post this to your WeChat Moments, for your contacts to see?\n\n{text}"),
        preview=preview,
        recipients=("wechat-moments",),
    )


def _send_limit(wechat: WeChat) -> RateLimit:
    limit = wechat.settings.wechat_sends_per_minute
    return RateLimit(wechat.state, "wechat_sends_per_minute", limit, _MINUTE)


def _request_limit(wechat: WeChat) -> RateLimit:
    limit = wechat.settings.wechat_requests_per_day
    return RateLimit(wechat.state, "wechat_requests_per_day", limit, _DAY)


def _validated_text(text: str) -> str:
    """The text, trimmed and with one kind of line break. Raises if it cannot be sent."""
    text = "\n".join(text.splitlines()).strip()
    if not text or "\0" in text or len(text) > MAX_TEXT_CHARS:
        cause = f"The text is blank, has a NUL, or is over {MAX_TEXT_CHARS:,} characters."
        raise ToolError(
            "invalid_argument", cause, "Give some text, in parts if need be.", stage="validate_input"
        )
    return text
