"""Choosing a menu item by its path."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from macwright.core.context import CallContext
from macwright.core.errors import Code, ToolError, busy_error
from macwright.core.results import omit_empty
from macwright.gui.actions.actionability import (
    bring_forward,
    ready_for_input,
    try_accessibility_action,
    until,
)
from macwright.gui.desktop import Desktop
from macwright.gui.driver.accessibility import Node, children_of, start_query
from macwright.gui.keys import Chord
from macwright.gui.observe.tree_walk import descendants
from macwright.gui.results import DesktopActionResult
from macwright.gui.targets import Target
from macwright.gui.verify.verifier import ActionVerifier

T = TypeVar("T")
_READ_SECONDS = 5
_OPEN_SECONDS = 2


def choose(desktop: Desktop, target: Target, path: Sequence[str], call: CallContext) -> DesktopActionResult:
    """Choose an item from the window's own menu bar, or else from the screen's, as on a Mac."""
    window = target.observation.window
    for node in descendants(target.observation.root):
        if node.role == "menu_bar":
            _find_item(node, path)  # So that a wrong path fails before any menu is opened.
            return _click_through(desktop, target, node, path, call)
    if window.is_bar:
        menu_bar: Node | None = target.observation.root
    else:
        bring_forward(desktop, window, call)
        menu_bar = _query(partial(desktop.platform.menu_bar, window.pid))
    if menu_bar is None:
        cause = f"{window.app} shows no menu bar."
        raise ToolError("not_found", cause, "Use its keyboard shortcut, or click.")
    item = _find_item(menu_bar, path)
    verifier = ActionVerifier(desktop, target, call)
    with call.side_effect() as attempt:
        if not try_accessibility_action(item, "press"):
            attempt.did_nothing()
            raise ToolError("unsupported", f"{item.name} cannot be pressed.", "Click the menu open instead.")
    return verifier.report("accessibility")


def _find_item(menu_bar: Node, path: Sequence[str]) -> Node:
    """The enabled item at the end of the path. An error lists the entries where the path went wrong."""
    node = menu_bar
    entries = _entries(node)
    for title in path:
        found = _with_title(entries, title)
        if len(found) != 1:
            cause = f"{len(found)} items of {node.name or 'the menu bar'} are called {title!r}."
            code: Code = "ambiguous" if found else "not_found"
            raise ToolError(code, cause, "Give one of the `candidates`.", candidates=_candidates(entries))
        node = found[0]
        entries = _entries(node)
    if entries:
        cause = f"{node.name or 'The menu bar'} holds several items, so nothing was chosen."
        remedy = "Add one of the `candidates` to the path."
        raise ToolError("ambiguous", cause, remedy, candidates=_candidates(entries))
    if "disabled" in node.states:
        raise ToolError("unsupported", f"{node.name} is disabled.", "Open or select what it acts on first.")
    return node


def _click_through(
    desktop: Desktop, target: Target, menu_bar: Node, path: Sequence[str], call: CallContext
) -> DesktopActionResult:
    """Click each title in turn. Asked to press an item that opens a dialog, GTK would stop answering."""
    window = target.observation.window
    verifier = ActionVerifier(desktop, ready_for_input(desktop, target, call), call)
    node = menu_bar
    for title in path:
        if not until(partial(_visible_entries, node, title), _OPEN_SECONDS, call):
            desktop.input.press(Chord("escape"))
            raise ToolError("not_found", f"{title!r} did not come into view.", "Observe the window.")
        if not desktop.platform.has_keyboard(window):
            cause = "Another window came to the front while the menu was open."
            remedy = "Find it with desktop_list_apps and deal with it, then choose the item again."
            raise busy_error(cause, remedy, retryable=False)
        node = _visible_entries(node, title)[0]
        with call.side_effect():
            desktop.input.click((node.frame or window.frame).centre)
    return verifier.report("pointer")


def _entries(node: Node) -> list[Node]:
    """The named items directly under a menu bar, a menu or an item that has a submenu."""
    entries = []
    for child in _query(partial(children_of, node)):
        if child.role == "menu":  # A Mac puts a nameless menu between an item and its entries.
            entries += _entries(child)
        elif child.name:
            entries.append(child)
    return entries


def _query(query: Callable[[], T]) -> T:
    try:
        return start_query(query).result(_READ_SECONDS)
    except TimeoutError:
        raise ToolError("timeout", "The app's menus did not answer.", "Wait for it to recover.") from None


def _visible_entries(node: Node, title: str) -> list[Node]:
    return [entry for entry in _with_title(_entries(node), title) if entry.visible]


def _with_title(entries: list[Node], title: str) -> list[Node]:
    """The entries that match best. A Mac has "Empty Trash…", and also a hidden "Empty Trash"."""
    for normalise in (_without_case, _without_case_or_ellipsis):
        if found := [entry for entry in entries if normalise(entry.name) == normalise(title)]:
            return [entry for entry in found if "disabled" not in entry.states] or found
    return []


def _candidates(entries: list[Node]) -> list[dict[str, object]]:
    return [omit_empty({"name": entry.name, "disabled": "disabled" in entry.states}) for entry in entries]


def _without_case(title: str) -> str:
    return title.strip().casefold().replace("...", "…")


def _without_case_or_ellipsis(title: str) -> str:
    return _without_case(title).rstrip(".…")
