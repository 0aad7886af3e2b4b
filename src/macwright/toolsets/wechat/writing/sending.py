"""Sending a message: into the right chat, once, and with the user's own draft kept."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from macwright.core.errors import ToolError
from macwright.core.results import Json, sparse
from macwright.toolsets.desktop.driver.accessibility import Node
from macwright.toolsets.wechat.panes import Pane, exact_value
from macwright.toolsets.wechat.parsing.pages import Page, Row, fit
from macwright.toolsets.wechat.reading.opening import OpenChat, Wanted, open_chat
from macwright.toolsets.wechat.reading.scrolling import Scroller
from macwright.toolsets.wechat.session import Session
from macwright.toolsets.wechat.writing.limits import Guard

_PROOF_SECONDS = 6
_ATTEMPTS = 2
_EMBEDDED = "\ufffc"


def send(session: Session, wanted: Wanted, text: str, guard: Guard) -> Json:
    chat = open_chat(session, wanted)
    pane = chat.look()
    field = pane and pane.identified("input")
    if not (pane and field):
        cause = f"{chat.chat.name} shows no field to write in. Nothing was sent."
        raise ToolError("send_failed", cause, "The user may have left that group. Look at the window.")
    draft = exact_value(field)
    if _EMBEDDED in draft:
        cause = (
            "The user's draft there has a picture or a file, which could not be put back. Nothing was sent."
        )
        raise ToolError("busy", cause, "Ask the user to send or remove it.")
    try:
        session.write(pane, _input_of(chat), text)
        guard.note()
        is_sent = _submit(chat, text)
    except ToolError as error:
        if not session.call.may_have_acted:
            guard.withdraw()
        error.details |= _put_back(chat, wanted, text, draft)
        raise
    note = "No bubble has appeared for it. It may still go out: read the chat instead of sending again."
    return {
        "outcome": "confirmed" if is_sent else "unconfirmed",
        "chat_name": chat.chat.name,
        **sparse(is_group=chat.is_group, note=None if is_sent else note),
        **_put_back(chat, wanted, text, draft),
    }


def _input_of(chat: OpenChat) -> Callable[[Pane], Node | None]:
    """All chats share one field, so it is this chat's only under this chat's header."""
    return lambda pane: pane.identified("input") if chat.is_shown_in(pane) else None


def _submit(chat: OpenChat, text: str) -> bool:
    session, window, find = chat.session, chat.messages.window, _input_of(chat)

    def content() -> str | None:
        field = find(session.look(window))
        return exact_value(field) if field else None

    def press_if_safe(chord: str) -> Page:
        chat.await_rows()
        session.focus(window, find)
        before, pane = chat.messages.read(), session.look(window)
        field = find(pane)
        checks: dict[str, Callable[[], object]] = {
            "another chat is open": lambda: field is not None,
            "the field does not hold exactly the message": lambda: field and exact_value(field) == text,
            "the field has lost the focus": lambda: field and "focused" in field.states,
            "another window is in front": lambda: (
                pane.root.handle.active and session.system.has_keyboard(window)
            ),
            # Last, since this one look covers both another window and another chat.
            "the keyboard is in another field": lambda: session.system.focused_text() in (text, None),
        }
        if problem := next((problem for problem, holds in checks.items() if not holds()), None):
            cause = f"Just before sending, {problem}. Nothing was sent."
            raise ToolError("send_failed", cause, "Try again when the user is not using WeChat.")
        session.call.check()
        session.call.may_have_acted = True
        session.press(chord)
        session.until(lambda: content() != text, _PROOF_SECONDS)
        return before

    before = press_if_safe("enter")
    # Where the user has made Command-Return the key that sends, Return has only added a line.
    if (now := content()) and now != text and now.replace("\n", "") == text.replace("\n", ""):
        session.call.may_have_acted = False
        session.write(session.look(window), find, text)
        before = press_if_safe("cmd+enter")

    def has_bubble() -> bool:
        added = _added(before, chat.messages.read())
        bubbles = (row for row in added if row.identifier in session.labels["identifiers.message"])
        return any(row.text.split() == text.split() for row in bubbles)

    return content() == "" and session.until(has_bubble, _PROOF_SECONDS)


def _added(before: Page, now: Page) -> tuple[Row, ...]:
    if not before.rows:
        return now.rows
    if (moved := fit(before, now)) and moved.points > 0:
        return now.rows[len(before.rows) - moved.rows :]
    return tuple(row for row in now.rows if row.position > before.rows[-1].position)


def _put_back(chat: OpenChat, wanted: Wanted, text: str, draft: str) -> Json:
    """Leave the field as it was found. If that fails, the result keeps the draft."""
    session, was_submitted = chat.session.afterwards(), chat.session.call.may_have_acted
    for _ in range(_ATTEMPTS):
        with suppress(ToolError):
            pane = session.main()
            chat = replace(chat, session=session, messages=Scroller(session, pane, "messages"))
            chat.await_rows()
            if not chat.is_shown_in(pane := session.look(pane.window)):
                if was_submitted and not draft:
                    return {}
                # Its preview may have changed, to the message or to a draft of it.
                chat = open_chat(session, replace(wanted, just_written=text))
                pane = session.look(pane.window)
            field = pane.identified("input")
            # Anything else is the user's own typing.
            if field and exact_value(field).strip() in ("", text, draft.strip()):
                session.write(pane, _input_of(chat), draft)
                return sparse(draft_kept=bool(draft))
    return sparse(
        lost_draft=draft, warning=not was_submitted and "The message may be left in the chat's field."
    )
