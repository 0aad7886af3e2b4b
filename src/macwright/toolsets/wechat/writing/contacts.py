"""Sending a friend request. Each step has the name of its `stage`, which an error carries."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from macwright.core.errors import Code, ToolError
from macwright.core.results import Json, omit_empty
from macwright.gui.actions.actionability import try_accessibility_action
from macwright.gui.driver.accessibility import Node
from macwright.toolsets.wechat.session import WINDOW_SECONDS, WeChatSession, centre_of
from macwright.toolsets.wechat.window_tree import WindowTree
from macwright.toolsets.wechat.writing.rate_limits import SendGuard

Privacy = Literal["all", "chats_only"]
_SAME_LINE_POINTS = 6
_TICK_SECONDS = 1


@dataclass(frozen=True)
class ContactRequest:
    wechat_id: str
    greeting: str | None
    remark: str | None
    privacy: Privacy | None
    hide_my_posts: bool
    hide_their_posts: bool


def add_contact(session: WeChatSession, request: ContactRequest, guard: SendGuard) -> Json:
    main = session.main()
    # Its button would add whoever it shows.
    if session.pane(_is_ours):
        raise _stop("add_contacts_window", "A window for adding a contact is already open.", "busy")
    try:
        form = _open_form(session, _open_profile(session, main, request.wechat_id), guard)
        _fill(session, form, request)
        form = session.look(form.window)
        if not (button := form.labelled("controls.ok", "button")):
            raise _stop("confirm_request", "The request has no OK button.")
        session.aim(form.window, centre_of(button))
        guard.note()
        session.call.may_have_acted = True
        session.click(form, button)
        has_closed = session.until(lambda: not session.desktop.current(form.window.id), WINDOW_SECONDS)
        # It also closes if WeChat quits.
        is_sent = has_closed and session.desktop.current(main.window.id)
    finally:
        _tidy(session.afterwards(), main)
    return {
        "outcome": "confirmed" if is_sent else "unconfirmed",
        "wechat_id": request.wechat_id,
    } | omit_empty(
        {"note": None if is_sent else "WeChat left the request open, or quit. Do not send it again unasked."}
    )


def _open_profile(session: WeChatSession, main: WindowTree, wechat_id: str) -> WindowTree:
    def search_row(pane: WindowTree) -> Node | None:
        results, starts = pane.identified("search_results"), session.labels["contacts.search_id"]
        for row in results.children if results else ():
            start = next((each for each in starts if row.name.startswith(each)), None)
            # While results are still coming, the row can be that of an earlier search.
            if start and row.name.removeprefix(start).strip(" :：") in ("", wechat_id):
                return row
        return None

    def has_loaded(pane: WindowTree) -> bool:
        return pane.is_titled("contacts.profile_window") and bool(_add_button(pane) or _is_unknown(pane))

    if not (_search_box(main) and session.focus(main.window, _search_box)):
        raise _stop("search_wechat_id", "WeChat's search box cannot be used.")
    session.write(session.look(main.window), _search_box, wechat_id)
    results = session.until(lambda: session.pane(search_row), WINDOW_SECONDS)
    if not results or not (row := search_row(results)):
        raise _stop("search_wechat_id", "WeChat does not offer to look that ID up.")
    session.click(results, row, takes_keyboard=False)
    profile = session.until(lambda: session.pane(has_loaded), WINDOW_SECONDS + 2)
    if profile is None:
        raise _stop(
            "add_contacts_window", "No profile with a button to add it opened. It may be a contact already."
        )
    if _is_unknown(profile):
        raise _stop("add_contacts_window", f"WeChat knows no account {wechat_id!r}.", "not_found")
    return profile


def _open_form(session: WeChatSession, profile: WindowTree, guard: SendGuard) -> WindowTree:
    def is_form(pane: WindowTree) -> object:
        return pane.is_titled("contacts.request_window") and pane.labelled("controls.ok", "button")

    if button := _add_button(profile):
        session.click(profile, button)
    # An account that asks for no approval is added by that click alone. So even a cancelled call must see.
    uncancelled = session.afterwards()
    form = uncancelled.until(lambda: uncancelled.pane(is_form), WINDOW_SECONDS)
    if form is None:
        session.call.may_have_acted = True
        guard.note()
        raise ToolError(
            "unconfirmed",
            "No request form opened.",
            "The contact may have been added, without the privacy that was asked for.",
            stage="send_friend_request_window",
        )
    return form


def _fill(session: WeChatSession, form: WindowTree, request: ContactRequest) -> None:
    fields: dict[str, tuple[str | None, Callable[[WindowTree], Node | None]]] = {
        "greeting": (request.greeting, lambda pane: next(pane.all("text_area"), None)),
        "remark": (request.remark, lambda pane: pane.labelled("contacts.remark", "text_field")),
    }
    for name, (text, find) in fields.items():
        if text is not None and not find(form):
            raise _stop("send_friend_request_window", f"The request has no field for the {name}.")
        if text is not None:
            session.write(form, find, text)
    if request.privacy == "chats_only" and not session.look(form.window).labelled("contacts.hide_my_posts"):
        # WeChat may remember it from last time. Only a change from the other option shows that it took.
        with suppress(ToolError):
            _choose_privacy(session, session.look(form.window), "all")
    if request.privacy:
        _choose_privacy(session, session.look(form.window), request.privacy)
    if request.privacy != "chats_only":
        _tick(session, form, "hide_my_posts", request.hide_my_posts)
        _tick(session, form, "hide_their_posts", request.hide_their_posts)


def _choose_privacy(session: WeChatSession, form: WindowTree, privacy: Privacy) -> None:
    def option(pane: WindowTree) -> Node | None:
        label = pane.labelled(f"contacts.{privacy}", "static_text")
        x, y = centre_of(label) if label else (float("-inf"), 0)
        placed = ((centre_of(node), node) for node in pane.all("button", "radio_button") if node.frame)
        beside = [(at[0], node) for at, node in placed if at[0] < x and abs(at[1] - y) <= _SAME_LINE_POINTS]
        return max(beside, key=lambda each: each[0])[1] if beside else None

    def has_boxes(pane: WindowTree) -> bool:
        return bool(pane.labelled("contacts.hide_my_posts", "check_box"))

    def is_chosen() -> bool:
        pane = session.look(form.window)
        if (button := option(pane)) and {"checked", "selected"} & set(button.states):
            return True
        # The buttons may tell no state. The boxes for posts show only while posts are shared.
        return has_boxes(pane) if privacy == "all" else has_boxes(form) and not has_boxes(pane)

    if button := option(form):
        session.click(form, button)
    if not (button and session.until(is_chosen, _TICK_SECONDS)):
        raise _stop(
            "send_friend_request_window", f"The privacy option `{privacy}` is missing, or did not take."
        )


def _tick(session: WeChatSession, form: WindowTree, name: str, wanted: bool) -> None:
    def box() -> Node | None:
        return session.look(form.window).labelled(f"contacts.{name}", "check_box")

    def is_right() -> bool:
        return ((node := box()) is not None and "checked" in node.states) == wanted

    if not is_right() and (node := box()):
        session.click(form, node)
    if not session.until(is_right, _TICK_SECONDS):
        raise _stop("send_friend_request_window", f"The control for `{name}` is missing, or did not take.")


def _tidy(session: WeChatSession, main: WindowTree) -> None:
    with suppress(ToolError):
        for pane in filter(_is_ours, map(session.look, session.windows())):
            try_accessibility_action(pane.root, "close")
        if box := _search_box(session.look(main.window)):
            try_accessibility_action(box, "set_value", "")


def _is_ours(pane: WindowTree) -> bool:
    return pane.is_titled("contacts.profile_window") or pane.is_titled("contacts.request_window")


def _search_box(pane: WindowTree) -> Node | None:
    return pane.labelled("controls.search", "text_area", "text_field")


def _add_button(pane: WindowTree) -> Node | None:
    return pane.identified("add_friend") or pane.labelled("contacts.add", "button")


def _is_unknown(pane: WindowTree) -> bool:
    texts = (node.name or node.value for node in pane.all("static_text"))
    return any(words in text for text in texts for words in pane.labels["contacts.unknown_id"])


def _stop(stage: str, cause: str, code: Code = "send_failed") -> ToolError:
    return ToolError(code, f"{cause} No request was sent.", "The user can add them by hand.", stage=stage)
