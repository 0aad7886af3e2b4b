"""Sending a message: into the right chat, once, and with the user's own draft kept.

All chats share one input field, and the user can open another chat at any moment. So each step checks again
which chat is open, and the last check comes as close to the key press as it can.
"""

from contextlib import suppress
from dataclasses import replace

from macwright.core.errors import ToolError, busy_error
from macwright.core.results import omit_empty
from macwright.gui.driver.accessibility import Node
from macwright.toolsets.wechat.parsing.pages import Page, Row, new_rows
from macwright.toolsets.wechat.reading.open_chat import ChatQuery, OpenChat, open_chat
from macwright.toolsets.wechat.reading.scroller import Scroller
from macwright.toolsets.wechat.reading.senders import SenderDetector
from macwright.toolsets.wechat.results import WeChatDraftReport, WeChatSendResult
from macwright.toolsets.wechat.session import WeChatSession
from macwright.toolsets.wechat.window_tree import Header, WindowTree
from macwright.toolsets.wechat.writing.rate_limits import SendGuard

_VERIFY_SECONDS = 6
_RESTORE_ATTEMPTS = 2
_EMBEDDED_OBJECT = "\ufffc"
"""Stands for a picture or a file in a field's text."""


def send(session: WeChatSession, query: ChatQuery, text: str, guard: SendGuard) -> WeChatSendResult:
    chat = open_chat(session, query)
    draft = _read_draft(chat)
    try:
        with guard.attempt(session.call):
            _set_input(chat, text)
            before = _submit(chat, text)
        is_sent = _await_bubble(_identified_by_header(chat), before, text)
    except ToolError as error:
        error.details.update(_restore_draft(chat, query, text, draft))
        if session.warnings:
            error.details["warnings"] = session.warnings
        raise
    result: WeChatSendResult = {"outcome": "confirmed", "chat_name": chat.chat.name}
    if chat.is_group:
        result["is_group"] = True
    if not is_sent:
        result["outcome"] = "unconfirmed"
        result["note"] = (
            "No bubble has appeared for it. It may still go out: read the chat instead of sending again."
        )
    result = {**result, **_restore_draft(chat, query, text, draft)}
    if session.warnings:
        result["warnings"] = session.warnings
    return result


def _read_draft(chat: OpenChat) -> str:
    """The text that the user has left in the field. Raises if it is not safe to replace."""
    # Twice, since an observation is not instant: it can pair this chat's header with the next one's field.
    draft = chat.input_text()
    if chat.input_text() != draft:
        cause = "The user is typing in WeChat, or has opened another chat. Nothing was sent."
        raise busy_error(cause, "Try again when they have finished.", retryable=True)
    if draft is None:
        cause = f"{chat.chat.name} is no longer open, or has no field to write in. Nothing was sent."
        raise ToolError("send_failed", cause, "Check WeChat's window. The user may have left that group.")
    if _EMBEDDED_OBJECT in draft:
        cause = "The user's draft has a picture or a file, which could not be put back. Nothing was sent."
        raise busy_error(cause, "Ask the user to send or remove it.", retryable=False)
    return draft


def _set_input(chat: OpenChat, text: str) -> None:
    try:
        chat.session.set_text(chat.observe(), chat.input_field, text)
    except ToolError:
        _remove_from_other_chat(chat, text)
        raise


def _remove_from_other_chat(chat: OpenChat, text: str) -> None:
    """Take the text out of a chat that opened just as it was written, where one key would send it."""
    tree = chat.observe()
    header = tree.header
    field = tree.by_identifier("input")

    def other_field(now: WindowTree) -> Node | None:
        return now.by_identifier("input") if now.header == header else None

    if text and header and field and field.exact_value == text and not chat.is_shown_in(tree):
        chat.session.warnings.append(_overwrite_warning(chat, header))
        chat.session.set_text(tree, other_field, "")


def _overwrite_warning(chat: OpenChat, header: Header) -> str:
    draft = next((each.draft for each in chat.others if header.matches(each.name) and each.draft), None)
    lost = f"its draft (in the sidebar, {draft!r})" if draft else "any draft there"
    return f"{header.title} opened just as the text was written, which replaced {lost}."


def _submit(chat: OpenChat, text: str) -> Page:
    """Press the key that sends, and return the chat's rows as they were just before."""
    call = chat.session.call
    before = _prepare_to_press(chat, text)
    with call.side_effect() as attempt:
        _press_and_wait(chat, text, "enter")
        if not _only_added_a_line(chat, text):
            return before
        attempt.did_nothing()
    # The user has made Command-Return the key that sends.
    _set_input(chat, text)
    before = _prepare_to_press(chat, text)
    with call.side_effect():
        _press_and_wait(chat, text, "cmd+enter")
    return before


def _prepare_to_press(chat: OpenChat, text: str) -> Page:
    """Focus the field and return the chat's rows. Raises unless the key would send just this text here."""
    chat.await_rows()
    chat.session.focus(chat.messages.window, chat.input_field)
    before = chat.messages.read()
    if reason := _reason_not_to_press(chat, text):
        cause = f"Just before sending, {reason}. Nothing was sent."
        raise ToolError("send_failed", cause, "Try again when the user is not using WeChat.")
    chat.session.call.check()
    return before


def _reason_not_to_press(chat: OpenChat, text: str) -> str | None:
    platform = chat.session.platform
    tree = chat.observe()
    field = chat.input_field(tree)
    if field is None:
        return "another chat is open"
    if field.exact_value != text:
        return "the field does not hold exactly the message"
    if "focused" not in field.states:
        return "the field has lost the focus"
    if not (tree.root.is_main and platform.has_keyboard(chat.messages.window)):
        return "another window is in front"
    # Last, since this one query notices both another window and another chat.
    if platform.focused_text() not in (text, None):
        return "the keyboard is in another field"
    return None


def _press_and_wait(chat: OpenChat, text: str, chord: str) -> None:
    """Press a key, and wait for the field to change."""
    session = chat.session
    session.press(chord)
    # Wait even if cancelled: a draft that was put back before the key landed would be sent in its place.
    uncancellable = _identified_by_header(chat.with_session(session.for_cleanup()))
    uncancellable.session.until(lambda: uncancellable.input_text() != text, _VERIFY_SECONDS)
    now = uncancellable.input_text()
    if now is None or (now == text and not session.platform.has_keyboard(chat.messages.window)):
        session.warnings.append(
            "Another chat or window took the keyboard at about the moment of Return. If the key went there, "
            "it sent whatever that held: tell the user."
        )


def _only_added_a_line(chat: OpenChat, text: str) -> bool:
    now = chat.input_text()
    if not now or now == text:
        return False
    return now.replace("\n", "") == text.replace("\n", "")


def _identified_by_header(chat: OpenChat) -> OpenChat:
    """The same chat, recognised by its header alone. Use it to observe, never to write.

    The new bubble moves the rows by which a chat is told from a look-alike.
    """
    return replace(chat, has_look_alikes=False)


def _await_bubble(chat: OpenChat, before: Page, text: str) -> bool:
    """Whether the field emptied and a new bubble with that text appeared in this chat.

    A bubble from the other side does not count, since they may say "ok" too.
    """
    session = chat.session
    messages = chat.messages
    detector = SenderDetector(session, messages, names=False, pictures=False)
    last_checked = before

    def new_bubbles(page: Page) -> list[Row]:
        return [
            row
            for row in new_rows(before, page)
            if row.identifier in session.labels["identifiers.message"] and row.text.split() == text.split()
        ]

    def has_appeared() -> bool:
        nonlocal last_checked
        page = messages.read()
        if page == last_checked or not new_bubbles(page):
            return False
        messages.refresh()
        last_checked = messages.page
        senders = detector.senders(new_bubbles(messages.page))
        return any(sender != "OTHER" for sender in senders) and chat.input_text() is not None

    return chat.input_text() == "" and session.until(has_appeared, _VERIFY_SECONDS)


def _restore_draft(chat: OpenChat, query: ChatQuery, text: str, draft: str) -> WeChatDraftReport:
    """Leave the field as it was found. If that fails, the report holds the draft."""
    was_submitted = chat.session.call.may_have_acted
    session = chat.session.for_cleanup()
    for _ in range(_RESTORE_ATTEMPTS):
        with suppress(ToolError):
            messages = Scroller(session, session.main_window(), "messages")
            chat = replace(chat, session=session, messages=messages)
            chat.await_rows()
            now = chat.input_text()
            if now is None:
                if was_submitted and not draft:
                    return {}
                # Its preview may have changed, to the message or to a draft of it.
                chat = open_chat(session, replace(query, just_written=text))
                now = chat.input_text()
            # Anything else is the user's own typing.
            if now is not None and now.strip() in ("", text, draft.strip()):
                _set_input(chat, draft)
                return omit_empty(WeChatDraftReport(draft_kept=bool(draft)))
    if not was_submitted:
        session.warnings.append("The message may be left in the chat's field.")
    return omit_empty(WeChatDraftReport(lost_draft=draft))
