"""Sending a message: into the right chat, once, and with the user's own draft kept."""

from contextlib import suppress
from dataclasses import replace

from macwright.core.errors import ToolError
from macwright.core.results import Json, omit_empty
from macwright.toolsets.wechat.parsing.pages import Page, Row, added
from macwright.toolsets.wechat.reading.open_chat import ChatQuery, OpenChat, open_chat
from macwright.toolsets.wechat.reading.scroller import Scroller
from macwright.toolsets.wechat.reading.senders import SenderDetector
from macwright.toolsets.wechat.session import WeChatSession
from macwright.toolsets.wechat.window_tree import Header, exact_value
from macwright.toolsets.wechat.writing.rate_limits import SendGuard

_PROOF_SECONDS = 6
_ATTEMPTS = 2
_EMBEDDED = "\ufffc"


def send(session: WeChatSession, wanted: ChatQuery, text: str, guard: SendGuard) -> Json:
    chat = open_chat(session, wanted)
    draft = _draft_of(chat)
    try:
        with guard.attempt(session.call):
            _write(chat, text)
            before = _submit(chat, text)
        is_sent = _await_bubble(_by_header(chat), before, text)
    except ToolError as error:
        error.details |= _put_back(chat, wanted, text, draft) | omit_empty({"warnings": session.mishaps})
        raise
    note = "No bubble has appeared for it. It may still go out: read the chat instead of sending again."
    return {
        "outcome": "confirmed" if is_sent else "unconfirmed",
        "chat_name": chat.chat.name,
        **omit_empty({"is_group": chat.is_group, "note": None if is_sent else note}),
        **_put_back(chat, wanted, text, draft),
        **omit_empty({"warnings": session.mishaps}),
    }


def _draft_of(chat: OpenChat) -> str:
    # Twice, since a look is not instant: it can pair this chat's header with the next one's field.
    draft = chat.input_text()
    if chat.input_text() != draft:
        cause = "The user is typing in WeChat, or has opened another chat. Nothing was sent."
        raise ToolError("busy", cause, "Try again when they have finished.")
    if draft is None:
        cause = f"{chat.chat.name} is no longer open, or has no field to write in. Nothing was sent."
        raise ToolError("send_failed", cause, "The user may have left that group. Look at the window.")
    if _EMBEDDED in draft:
        cause = "The user's draft has a picture or a file, which could not be put back. Nothing was sent."
        raise ToolError("busy", cause, "Ask the user to send or remove it.")
    return draft


def _write(chat: OpenChat, text: str) -> None:
    session, window = chat.session, chat.messages.window
    try:
        session.write(session.look(window), chat.input_in, text)
    except ToolError:
        # If another chat opened in that very instant, the text went there, one key away from being sent.
        pane = session.look(window)
        field = pane.identified("input")
        if text and pane.header and field and exact_value(field) == text and not chat.is_shown_in(pane):
            session.mishaps.append(_overwritten(chat, pane.header))
            session.write(
                pane, lambda now: now.identified("input") if now.header == pane.header else None, ""
            )
        raise


def _overwritten(chat: OpenChat, header: Header) -> str:
    draft = next((each.draft for each in chat.others if header.fits(each.name) and each.draft), None)
    lost = f"its draft (in the sidebar, {draft!r})" if draft else "any draft there"
    return f"{header.title} opened just as the text was written, which replaced {lost}."


def _submit(chat: OpenChat, text: str) -> Page:
    """Gives the chat's rows as they were just before."""
    before = _press_if_safe(chat, text, "enter")
    # Where the user has made Command-Return the key that sends, Return has only added a line.
    if (now := chat.input_text()) and now != text and now.replace("\n", "") == text.replace("\n", ""):
        chat.session.call.may_have_acted = False
        _write(chat, text)
        before = _press_if_safe(chat, text, "cmd+enter")
    return before


def _press_if_safe(chat: OpenChat, text: str, chord: str) -> Page:
    session = chat.session
    chat.await_rows()
    session.focus(chat.messages.window, chat.input_in)
    before, uncancelled = chat.messages.read(), session.afterwards()
    if danger := _danger(chat, text):
        cause = f"Just before sending, {danger}. Nothing was sent."
        raise ToolError("send_failed", cause, "Try again when the user is not using WeChat.")
    session.call.check()
    session.call.may_have_acted = True
    session.press(chord)
    # Even if cancelled: a draft that was put back before the key landed would be sent in its place.
    watched = _by_header(chat.through(uncancelled))
    uncancelled.until(lambda: watched.input_text() != text, _PROOF_SECONDS)
    now = watched.input_text()
    if now is None or (now == text and not session.platform.has_keyboard(chat.messages.window)):
        session.mishaps.append(
            "Another chat or window took the keyboard at about the moment of Return. If the key went there, "
            "it sent whatever that held: tell the user."
        )
    return before


def _by_header(chat: OpenChat) -> OpenChat:
    """For watching only. The new bubble moves the rows by which a chat is told from a look-alike."""
    return replace(chat, has_look_alikes=False)


def _danger(chat: OpenChat, text: str) -> str | None:
    platform, window = chat.session.platform, chat.messages.window
    pane = chat.session.look(window)
    if (field := chat.input_in(pane)) is None:
        return "another chat is open"
    if exact_value(field) != text:
        return "the field does not hold exactly the message"
    if "focused" not in field.states:
        return "the field has lost the focus"
    if not (pane.root.handle.active and platform.has_keyboard(window)):
        return "another window is in front"
    # Last, since this one look covers both another window and another chat.
    return None if platform.focused_text() in (text, None) else "the keyboard is in another field"


def _await_bubble(chat: OpenChat, before: Page, text: str) -> bool:
    """A new one with that text, in this chat, and not from the other side: they may say "ok" too."""
    session, messages = chat.session, chat.messages
    inspector, judged = SenderDetector(session, messages, names=False, pictures=False), [before]

    def candidates(page: Page) -> list[Row]:
        bubbles = (
            row for row in added(before, page) if row.identifier in session.labels["identifiers.message"]
        )
        return [row for row in bubbles if row.text.split() == text.split()]

    def has_come() -> bool:
        if (now := messages.read()) == judged[-1] or not candidates(now):
            return False
        messages.refresh()
        judged.append(messages.page)
        senders = inspector.senders(candidates(messages.page))
        return any(sender != "OTHER" for sender in senders) and chat.input_text() is not None

    return chat.input_text() == "" and session.until(has_come, _PROOF_SECONDS)


def _put_back(chat: OpenChat, wanted: ChatQuery, text: str, draft: str) -> Json:
    """Leave the field as it was found. If that fails, the result keeps the draft."""
    session, was_submitted = chat.session.afterwards(), chat.session.call.may_have_acted
    for _ in range(_ATTEMPTS):
        with suppress(ToolError):
            chat = replace(chat, session=session, messages=Scroller(session, session.main(), "messages"))
            chat.await_rows()
            if (now := chat.input_text()) is None:
                if was_submitted and not draft:
                    return {}
                # Its preview may have changed, to the message or to a draft of it.
                chat = open_chat(session, replace(wanted, just_written=text))
                now = chat.input_text()
            # Anything else is the user's own typing.
            if now is not None and now.strip() in ("", text, draft.strip()):
                _write(chat, draft)
                return omit_empty({"draft_kept": bool(draft)})
    if not was_submitted:
        session.mishaps.append("The message may be left in the chat's field.")
    return omit_empty({"lost_draft": draft})
