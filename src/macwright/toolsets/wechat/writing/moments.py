"""Posting text to Moments. Each step has the name of its `stage`, which an error carries."""

import re

from macwright.core.errors import ToolError
from macwright.core.results import Json, omit_empty
from macwright.gui.actions.actionability import bring_forward, try_accessibility_action
from macwright.gui.driver.accessibility import Node, node_of
from macwright.gui.observe.tree_walk import descendants
from macwright.toolsets.wechat.session import WINDOW_SECONDS, WeChatSession, centre_of
from macwright.toolsets.wechat.window_tree import WindowTree, exact_value
from macwright.toolsets.wechat.writing.rate_limits import SendGuard

_LONG_PRESS_SECONDS = 1.4
_PREVIEW_SECONDS = 86400


def compose(session: WeChatSession, text: str) -> WindowTree:
    """Leaves the editor open, with the text in it."""
    main = session.main()
    editor = session.pane(_is_editor) or _open_editor(session, _open_moments(session, main))
    field = _text_area(editor)
    state, held = session.wechat.state, exact_value(field) if field else ""
    # An earlier preview of ours may be replaced. Anything else is the user's own writing.
    if held not in ("", text) and not state.get(("wechat_previewed", held)):
        cause = "The editor holds text of the user's own. Nothing was posted."
        raise ToolError("busy", cause, "Ask them to post or cancel it.", stage="text_area")
    state.set(("wechat_previewed", text), True, _PREVIEW_SECONDS)
    try:
        session.write(editor, _text_area, text)
    except ToolError as error:
        error.details["stage"] = "set_text"
        raise
    return editor


def publish(session: WeChatSession, text: str, guard: SendGuard) -> Json:
    # A row has its author and its time as well. "ok" must not be found in a friend's "look".
    whole = re.compile(rf"(?<!\w){re.escape(' '.join(text.split()))}(?!\w)")

    def copies_in_feed() -> int:
        moments = session.pane(lambda pane: pane.identified("feed"))
        feed = moments and moments.identified("feed")
        return sum(bool(whole.search(node.name)) for node in descendants(feed)) if feed else 0

    window = compose(session, text).window
    earlier = copies_in_feed()
    bring_forward(session.desktop, window, session.call)
    editor = session.look(window)
    field, button = _text_area(editor), editor.labelled("moments.post", "button")
    if not (button and field and exact_value(field) == text):
        raise _stop("post_button", "The editor changed, or has no button to post with.")
    session.aim(window, centre_of(button))
    guard.note()
    session.call.may_have_acted = True
    session.click(editor, button)
    is_posted = session.until(
        lambda: copies_in_feed() > earlier and not session.pane(_is_editor), 2 * WINDOW_SECONDS
    )
    note = "It has not appeared in the feed. It may still: look before posting again."
    return {
        "outcome": "confirmed" if is_posted else "unconfirmed",
        **omit_empty({"note": None if is_posted else note}),
    }


def _open_moments(session: WeChatSession, main: WindowTree) -> WindowTree:
    # Choosing it again would close it.
    if moments := session.pane(_is_moments):
        return moments
    if button := main.labelled("moments.open", "button"):
        session.click(main, button)
    else:
        bring_forward(session.desktop, main.window, session.call)
        if item := _menu_item(session, "moments.window_menu", "moments.open"):
            try_accessibility_action(item, "press")
    if not (moments := session.until(lambda: session.pane(_is_moments), WINDOW_SECONDS)):
        raise _stop("editor_root", "Moments did not open.")
    return moments


def _menu_item(session: WeChatSession, *path: str) -> Node | None:
    node = (bar := session.platform.menu_bar(session.pid)) and node_of(bar)
    for key in path:
        children = session.children(node) if node else []
        entries = (
            each
            for child in children
            for each in (session.children(child) if child.role == "menu" else [child])
        )
        node = next((each for each in entries if each.name in session.labels[key]), None)
    return node


def _open_editor(session: WeChatSession, moments: WindowTree) -> WindowTree:
    if button := moments.labelled("moments.post", "button"):
        point = centre_of(button)
        session.aim(moments.window, point)
        session.desktop.input.move(point)
        # A short click would ask for photos.
        with session.desktop.input.holding(point):
            session.until(lambda: session.pane(_is_editor), _LONG_PRESS_SECONDS)
    if not (editor := session.until(lambda: session.pane(_is_editor), WINDOW_SECONDS)):
        raise _stop("editor_root", "The editor for a text Moment did not open.")
    return editor


def _is_moments(pane: WindowTree) -> bool:
    return bool(pane.labelled("moments.post", "button") and pane.labelled("moments.refresh", "button"))


def _is_editor(pane: WindowTree) -> bool:
    return pane.root.role == "dialog" and bool(_text_area(pane) and pane.labelled("moments.post", "button"))


def _text_area(pane: WindowTree) -> Node | None:
    return next(pane.all("text_area"), None)


def _stop(stage: str, cause: str) -> ToolError:
    return ToolError("send_failed", f"{cause} Nothing was posted.", "Look at WeChat's window.", stage=stage)
