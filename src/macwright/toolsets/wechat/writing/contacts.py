"""Sending a friend request. An error carries the name of the step that failed, as `stage`."""

from contextlib import suppress
from dataclasses import dataclass

from macwright.core.errors import Code, ToolError, busy_error
from macwright.gui.actions.actionability import try_accessibility_action
from macwright.gui.driver.accessibility import Node
from macwright.toolsets.wechat.results import Privacy, WeChatRequestResult
from macwright.toolsets.wechat.session import WINDOW_SECONDS, FieldFinder, WeChatSession, centre_of
from macwright.toolsets.wechat.window_tree import WindowTree
from macwright.toolsets.wechat.writing.rate_limits import SendGuard

_SEARCH_STAGE = "search_wechat_id"
_PROFILE_STAGE = "add_contacts_window"
_FORM_STAGE = "send_friend_request_window"
_CONFIRM_STAGE = "confirm_request"

_SAME_LINE_POINTS = 6
_CONTROL_SECONDS = 1
_PROFILE_SECONDS = WINDOW_SECONDS + 2


@dataclass(frozen=True)
class ContactRequest:
    """What to put in a friend request. None leaves a field as WeChat filled it in."""

    wechat_id: str
    greeting: str | None
    remark: str | None
    privacy: Privacy | None
    hide_my_posts: bool
    hide_their_posts: bool


def add_contact(session: WeChatSession, request: ContactRequest, guard: SendGuard) -> WeChatRequestResult:
    main = session.main_window()
    # Its button would add whoever it shows.
    if session.find_window(_is_contact_window):
        cause = "A window for adding a contact is already open. No request was sent."
        raise busy_error(cause, "Ask the user to close it.", retryable=False, stage=_PROFILE_STAGE)
    try:
        profile = _open_profile(session, main, request.wechat_id)
        form = _open_form(session, profile, guard)
        _fill_form(session, form, request)
        has_closed = _submit_form(session, session.observe(form.window), guard)
        # The form also closes if WeChat quits.
        is_sent = has_closed and session.desktop.current(main.window.id)
    finally:
        _clean_up(session.for_cleanup(), main)
    if is_sent:
        return {"outcome": "confirmed", "wechat_id": request.wechat_id}
    note = "WeChat left the request open, or quit. Do not send it again unless the user asks."
    return {"outcome": "unconfirmed", "wechat_id": request.wechat_id, "note": note}


def _open_profile(session: WeChatSession, main: WindowTree, wechat_id: str) -> WindowTree:
    if not (_search_box(main) and session.focus(main.window, _search_box)):
        raise _stage_error(_SEARCH_STAGE, "WeChat's search box cannot be used.")
    session.set_text(session.observe(main.window), _search_box, wechat_id)

    def find_results() -> WindowTree | None:
        return session.find_window(lambda tree: _look_up_row(tree, wechat_id))

    results = session.until(find_results, WINDOW_SECONDS)
    row = _look_up_row(results, wechat_id) if results else None
    if not (results and row):
        raise _stage_error(_SEARCH_STAGE, "WeChat does not offer to look that ID up.")
    session.click(results, row, takes_keyboard=False)
    profile = session.until(lambda: session.find_window(_is_loaded_profile), _PROFILE_SECONDS)
    if profile is None:
        cause = "No profile with a button to add it opened. It may be a contact already."
        raise _stage_error(_PROFILE_STAGE, cause)
    if _says_unknown_id(profile):
        raise _stage_error(_PROFILE_STAGE, f"WeChat knows no account {wechat_id!r}.", "not_found")
    return profile


def _look_up_row(tree: WindowTree, wechat_id: str) -> Node | None:
    """The search result that offers to look this ID up."""
    results = tree.by_identifier("search_results")
    if results is None:
        return None
    for row in results.children:
        prefix = next((each for each in tree.labels["contacts.search_id"] if row.name.startswith(each)), None)
        # While results are still coming, the row can be that of an earlier search.
        if prefix and row.name.removeprefix(prefix).strip(" :：") in ("", wechat_id):
            return row
    return None


def _open_form(session: WeChatSession, profile: WindowTree, guard: SendGuard) -> WindowTree:
    if button := _add_button(profile):
        session.click(profile, button)
    # An account that asks for no approval is added by that click alone, so even a cancelled call must wait.
    uncancellable = session.for_cleanup()
    if form := uncancellable.until(lambda: uncancellable.find_window(_is_form), WINDOW_SECONDS):
        return form
    # Only the missing form shows that the click may have had an effect.
    with session.call.side_effect():
        guard.record()
        raise ToolError(
            "unconfirmed",
            "No request form opened.",
            "The contact may have been added, without the privacy that was asked for. Ask the user to check.",
            stage=_FORM_STAGE,
        )


def _fill_form(session: WeChatSession, form: WindowTree, request: ContactRequest) -> None:
    if request.greeting is not None:
        _fill_field(session, form, "greeting", _greeting_field, request.greeting)
    if request.remark is not None:
        _fill_field(session, form, "remark", _remark_field, request.remark)
    if request.privacy == "chats_only":
        if not session.observe(form.window).by_label("contacts.hide_my_posts"):
            # WeChat may remember it from last time. Only a change from the other option shows that it took.
            with suppress(ToolError):
                _choose_privacy(session, session.observe(form.window), "all")
        _choose_privacy(session, session.observe(form.window), "chats_only")
        return
    if request.privacy:
        _choose_privacy(session, session.observe(form.window), request.privacy)
    _set_check_box(session, form, "hide_my_posts", request.hide_my_posts)
    _set_check_box(session, form, "hide_their_posts", request.hide_their_posts)


def _fill_field(session: WeChatSession, form: WindowTree, name: str, find: FieldFinder, text: str) -> None:
    if not find(form):
        raise _stage_error(_FORM_STAGE, f"The request has no field for the {name}.")
    session.set_text(form, find, text)


def _choose_privacy(session: WeChatSession, form: WindowTree, privacy: Privacy) -> None:
    def is_chosen() -> bool:
        now = session.observe(form.window)
        option = _privacy_button(now, privacy)
        if option and {"checked", "selected"} & set(option.states):
            return True
        # The buttons may report no state. The check boxes for posts show only while posts are shared.
        if privacy == "all":
            return _has_check_boxes(now)
        return _has_check_boxes(form) and not _has_check_boxes(now)

    if button := _privacy_button(form, privacy):
        session.click(form, button)
        if session.until(is_chosen, _CONTROL_SECONDS):
            return
    raise _stage_error(_FORM_STAGE, f"The privacy option `{privacy}` is missing, or could not be chosen.")


def _privacy_button(form: WindowTree, privacy: Privacy) -> Node | None:
    """The nearest button to the left of the option's label. The buttons have no names of their own."""
    label = form.by_label(f"contacts.{privacy}", "static_text")
    if label is None:
        return None
    label_x, label_y = centre_of(label)

    def is_left_of_label(button: Node) -> bool:
        x, y = centre_of(button)
        return x < label_x and abs(y - label_y) <= _SAME_LINE_POINTS

    buttons = [node for node in form.nodes("button", "radio_button") if node.frame and is_left_of_label(node)]
    return max(buttons, key=lambda button: centre_of(button)[0], default=None)


def _set_check_box(session: WeChatSession, form: WindowTree, name: str, checked: bool) -> None:
    """Check or clear a box. One that is missing counts as cleared."""

    def find_box() -> Node | None:
        return session.observe(form.window).by_label(f"contacts.{name}", "check_box")

    def is_as_asked() -> bool:
        box = find_box()
        is_checked = box is not None and "checked" in box.states
        return is_checked == checked

    if not is_as_asked():
        box = find_box()
        if box:
            session.click(form, box)
    if not session.until(is_as_asked, _CONTROL_SECONDS):
        raise _stage_error(_FORM_STAGE, f"The control for `{name}` is missing, or could not be set.")


def _submit_form(session: WeChatSession, form: WindowTree, guard: SendGuard) -> bool:
    """Click OK, and return whether the form closed."""
    button = form.by_label("controls.ok", "button")
    if not button:
        raise _stage_error(_CONFIRM_STAGE, "The request has no OK button.")
    session.prepare_pointer(form.window, centre_of(button))
    guard.record()
    with session.call.side_effect():
        session.click(form, button)
    return session.until(lambda: not session.desktop.current(form.window.id), WINDOW_SECONDS)


def _clean_up(session: WeChatSession, main: WindowTree) -> None:
    """Close the windows that the request opened, and empty the search box."""
    with suppress(ToolError):
        for window in session.windows():
            tree = session.observe(window)
            if _is_contact_window(tree):
                try_accessibility_action(tree.root, "close")
        if box := _search_box(session.observe(main.window)):
            try_accessibility_action(box, "set_value", "")


def _is_contact_window(tree: WindowTree) -> bool:
    return tree.has_title("contacts.profile_window") or tree.has_title("contacts.request_window")


def _is_loaded_profile(tree: WindowTree) -> bool:
    return tree.has_title("contacts.profile_window") and bool(_add_button(tree) or _says_unknown_id(tree))


def _is_form(tree: WindowTree) -> bool:
    return tree.has_title("contacts.request_window") and bool(tree.by_label("controls.ok", "button"))


def _has_check_boxes(form: WindowTree) -> bool:
    return bool(form.by_label("contacts.hide_my_posts", "check_box"))


def _says_unknown_id(profile: WindowTree) -> bool:
    texts = (node.name or node.value for node in profile.nodes("static_text"))
    return any(words in text for text in texts for words in profile.labels["contacts.unknown_id"])


def _search_box(main: WindowTree) -> Node | None:
    return main.by_label("controls.search", "text_area", "text_field")


def _add_button(profile: WindowTree) -> Node | None:
    return profile.by_identifier("add_friend") or profile.by_label("contacts.add", "button")


def _greeting_field(form: WindowTree) -> Node | None:
    return next(form.nodes("text_area"), None)


def _remark_field(form: WindowTree) -> Node | None:
    return form.by_label("contacts.remark", "text_field")


def _stage_error(stage: str, cause: str, code: Code = "send_failed") -> ToolError:
    return ToolError(code, f"{cause} No request was sent.", "Ask the user to add them by hand.", stage=stage)
