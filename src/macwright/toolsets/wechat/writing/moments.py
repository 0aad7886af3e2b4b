"""Posting text to Moments. An error carries the name of the step that failed, as `stage`."""

import re

from macwright.core.errors import ToolError, busy_error
from macwright.gui.actions.actionability import bring_forward, try_accessibility_action
from macwright.gui.driver.accessibility import Node
from macwright.gui.observe.tree_walk import descendants
from macwright.toolsets.wechat.results import WeChatMomentResult
from macwright.toolsets.wechat.session import CHECK_WINDOW, WINDOW_SECONDS, WeChatSession, centre_of
from macwright.toolsets.wechat.window_tree import WindowTree
from macwright.toolsets.wechat.writing.rate_limits import SendGuard

_LONG_PRESS_SECONDS = 1.4
_POST_SECONDS = 2 * WINDOW_SECONDS
_REMEMBER_TEXT_SECONDS = 86400


def compose(session: WeChatSession, text: str) -> WindowTree:
    """Put the text in the editor, and return the editor, which is left open."""
    main = session.main_window()
    editor = session.find_window(_is_editor) or _open_editor(session, _open_moments(session, main))
    state = session.wechat.state
    field = _text_area(editor)
    existing = field.exact_value if field else ""
    # Text that an earlier call left there may be replaced. Anything else is the user's own writing.
    if existing not in ("", text) and not state.get(("wechat_previewed", existing)):
        cause = "The editor holds text of the user's own. Nothing was posted."
        raise busy_error(cause, "Ask them to post or cancel it.", retryable=False, stage="text_area")
    state.set(("wechat_previewed", text), True, _REMEMBER_TEXT_SECONDS)
    try:
        session.set_text(editor, _text_area, text)
    except ToolError as error:
        error.details["stage"] = "set_text"
        raise
    return editor


def publish(session: WeChatSession, text: str, guard: SendGuard) -> WeChatMomentResult:
    """Post the text. It is confirmed once the editor has closed and the feed has one more copy of it."""
    window = compose(session, text).window
    copies_before = _count_in_feed(session, text)
    bring_forward(session.desktop, window, session.call)
    editor = session.observe(window)
    field = _text_area(editor)
    button = _post_button(editor)
    if not (button and field and field.exact_value == text):
        raise _stage_error("post_button", "The editor changed, or has no button to post with.")
    session.prepare_pointer(window, centre_of(button))
    guard.record()
    with session.call.side_effect():
        session.click(editor, button)

    def is_posted() -> bool:
        return _count_in_feed(session, text) > copies_before and not session.find_window(_is_editor)

    if session.until(is_posted, _POST_SECONDS):
        return {"outcome": "confirmed"}
    note = "It has not appeared in the feed. It may still: look before posting again."
    return {"outcome": "unconfirmed", "note": note}


def _count_in_feed(session: WeChatSession, text: str) -> int:
    moments = session.find_window(lambda tree: tree.by_identifier("feed"))
    feed = moments and moments.by_identifier("feed")
    if not feed:
        return 0
    # A row has its author and its time as well. "ok" must not be found in a friend's "look".
    whole_words = re.compile(rf"(?<!\w){re.escape(' '.join(text.split()))}(?!\w)")
    return sum(1 for node in descendants(feed) if whole_words.search(node.name))


def _open_moments(session: WeChatSession, main: WindowTree) -> WindowTree:
    # Choosing it again would close it.
    if moments := session.find_window(_is_moments):
        return moments
    if button := main.by_label("moments.open", "button"):
        session.click(main, button)
    else:
        bring_forward(session.desktop, main.window, session.call)
        if item := _menu_item(session, "moments.window_menu", "moments.open"):
            try_accessibility_action(item, "press")
    if moments := session.until(lambda: session.find_window(_is_moments), WINDOW_SECONDS):
        return moments
    raise _stage_error("editor_root", "Moments did not open.")


def _menu_item(session: WeChatSession, *path: str) -> Node | None:
    """Follow a path of label keys from the menu bar."""
    node = session.query(lambda: session.platform.menu_bar(session.pid))
    for key in path:
        if node is None:
            break
        node = _item_under(session, node, session.labels[key])
    return node


def _item_under(session: WeChatSession, parent: Node, names: tuple[str, ...]) -> Node | None:
    for child in session.children(parent):
        items = session.children(child) if child.role == "menu" else [child]
        for item in items:
            if item.name in names:
                return item
    return None


def _open_editor(session: WeChatSession, moments: WindowTree) -> WindowTree:
    if button := _post_button(moments):
        point = centre_of(button)
        session.prepare_pointer(moments.window, point)
        session.desktop.input.move(point)
        # A short click would ask for photos.
        with session.desktop.input.holding(point):
            session.until(lambda: session.find_window(_is_editor), _LONG_PRESS_SECONDS)
    if editor := session.until(lambda: session.find_window(_is_editor), WINDOW_SECONDS):
        return editor
    raise _stage_error("editor_root", "The editor for a text Moment did not open.")


def _is_moments(tree: WindowTree) -> bool:
    return bool(_post_button(tree) and tree.by_label("moments.refresh", "button"))


def _is_editor(tree: WindowTree) -> bool:
    return tree.root.role == "dialog" and bool(_text_area(tree) and _post_button(tree))


def _post_button(tree: WindowTree) -> Node | None:
    return tree.by_label("moments.post", "button")


def _text_area(tree: WindowTree) -> Node | None:
    return next(tree.nodes("text_area"), None)


def _stage_error(stage: str, cause: str) -> ToolError:
    return ToolError("send_failed", f"{cause} Nothing was posted.", CHECK_WINDOW, stage=stage)
