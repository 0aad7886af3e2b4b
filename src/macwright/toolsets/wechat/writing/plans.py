"""What each write would do, for policy and the person to judge. Making a plan does not touch WeChat."""

from dataclasses import asdict

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.core.results import Json, omit_empty
from macwright.core.text import one_line, printable
from macwright.core.tool import Effect, Plan
from macwright.toolsets.wechat.parsing.chats import plain_name
from macwright.toolsets.wechat.reading.open_chat import ChatQuery
from macwright.toolsets.wechat.service import WeChat
from macwright.toolsets.wechat.session import WeChatSession
from macwright.toolsets.wechat.writing import moments
from macwright.toolsets.wechat.writing.contacts import ContactRequest, add_contact
from macwright.toolsets.wechat.writing.rate_limits import RateLimit, SendGuard
from macwright.toolsets.wechat.writing.send import send

MAX_CHARS = 10_000


def plan_send(wechat: WeChat, call: CallContext, wanted: ChatQuery, text: str, *, may_repeat: bool) -> Plan:
    name, text = plain_name(wanted.name), _sendable(text)
    guard = SendGuard(_sends(wechat), ("wechat_send", name, text), may_repeat=may_repeat)
    guard.check()
    which = "" if wanted.preview is None else f" (the one that ends “{one_line(wanted.preview, 80)}”)"
    return Plan(
        Effect.OUTWARD,
        lambda: send(WeChatSession(wechat, call), wanted, text, guard),
        printable(f"Send this on WeChat to {one_line(name, 80)}{which}?\n\n{text}"),
        omit_empty({"chat_name": name, "with_preview": wanted.preview, "text": text}),
        (f"wechat:{name}",),
    )


def plan_request(wechat: WeChat, call: CallContext, request: ContactRequest, tags: object) -> Plan:
    if tags:
        cause = "Tags cannot be applied: nothing is known of WeChat's controls for them. No request was sent."
        raise ToolError("unsupported", cause, "Leave `tags` out, and let the user add them.")
    settings = wechat.settings
    rate = RateLimit(wechat.state, "wechat_requests_per_day", settings.wechat_requests_per_day, 86400)
    guard = SendGuard(rate, ("wechat_add_contact", request.wechat_id.casefold()), may_repeat=False)
    guard.check()
    preview = omit_empty(dict(**asdict(request)))
    lines = "\n".join(
        f"{name.replace('_', ' ')}: {one_line(str(value), MAX_CHARS)}" for name, value in preview.items()
    )
    return Plan(
        Effect.OUTWARD,
        lambda: add_contact(WeChatSession(wechat, call), request, guard),
        printable(f"Send this friend request on WeChat?\n\n{lines}"),
        preview,
        (f"wechat:{request.wechat_id}",),
    )


def plan_moment(wechat: WeChat, call: CallContext, text: str, *, publish: bool) -> Plan:
    text = _sendable(text)
    guard = SendGuard(_sends(wechat), ("wechat_post_moment", text), may_repeat=False)

    def only_compose() -> Json:
        moments.compose(WeChatSession(wechat, call), text)
        return {
            "outcome": "confirmed",
            "posted": False,
            "note": "It is in WeChat's editor, for the user to see.",
        }

    if not publish:
        return Plan(Effect.ACT, only_compose, "", {"content": text})
    guard.check()
    return Plan(
        Effect.OUTWARD,
        lambda: moments.publish(WeChatSession(wechat, call), text, guard),
        printable(f"Post this to your WeChat Moments, for your contacts to see?\n\n{text}"),
        {"content": text},
        ("wechat-moments",),
    )


def _sends(wechat: WeChat) -> RateLimit:
    return RateLimit(wechat.state, "wechat_sends_per_minute", wechat.settings.wechat_sends_per_minute, 60)


def _sendable(text: str) -> str:
    text = "\n".join(text.splitlines()).strip()
    if not text or "\0" in text or len(text) > MAX_CHARS:
        cause = f"The text is blank, has a NUL, or is over {MAX_CHARS:,} characters."
        raise ToolError(
            "invalid_argument", cause, "Give some text, in parts if need be.", stage="validate_input"
        )
    return text
