"""Choosing a menu item by its path."""

from collections.abc import Sequence
from functools import partial

from macwright.core.context import CallContext
from macwright.core.errors import Code, ToolError
from macwright.gui.actions.actionability import (
    bring_forward,
    ready_for_input,
    try_accessibility_action,
    until,
)
from macwright.gui.desktop import Desktop
from macwright.gui.driver.accessibility import Node, children_of, node_of, run_in_daemon_thread
from macwright.gui.observe.outline import OutlineItem
from macwright.gui.observe.tree_walk import descendants
from macwright.gui.results import DesktopActionResult
from macwright.gui.targets import Target
from macwright.gui.verify.verifier import ActionVerifier

_READ_SECONDS = 5


def choose(desktop: Desktop, target: Target, path: Sequence[str], call: CallContext) -> DesktopActionResult:
    window = target.observation.window
    bar = next((node for node in descendants(target.observation.root) if node.role == "menu_bar"), None)
    is_in_window = bar is not None
    if bar is None:
        bring_forward(desktop, window, call)
        bar = (element := desktop.platform.menu_bar(window.pid)) and node_of(element)
    if bar is None:
        raise ToolError(
            "not_found", f"{window.app} shows no menu bar.", "Use its keyboard shortcut, or click."
        )
    node, entries = bar, _entries(bar)
    for name in path:
        found = [each for each in entries if _plain(each.name) == _plain(name)]
        if len(found) != 1:
            cause = f"{len(found)} items of {node.name or 'the menu bar'} are called {name!r}."
            code: Code = "ambiguous" if found else "not_found"
            raise ToolError(code, cause, "Give one of the `candidates`.", candidates=_listed(entries))
        node, entries = found[0], _entries(found[0])
    if entries:
        cause = f"{node.name or 'The menu bar'} holds several items, so nothing was chosen."
        raise ToolError(
            "ambiguous", cause, "Add one of the `candidates` to the path.", candidates=_listed(entries)
        )
    if "disabled" in node.states:
        raise ToolError("unsupported", f"{node.name} is disabled.", "Open or select what it acts on first.")
    if is_in_window:
        return _click_through(desktop, target, bar, path, call)
    watch, call.may_have_acted = ActionVerifier(desktop, target, call), True
    if not try_accessibility_action(node, "press"):
        call.may_have_acted = False
        raise ToolError("unsupported", f"{node.name} cannot be pressed.", "Click the menu open instead.")
    return watch.report("accessibility")


def _click_through(
    desktop: Desktop, target: Target, bar: Node, path: Sequence[str], call: CallContext
) -> DesktopActionResult:
    """Asked to press an item that opens a dialog, GTK stops answering until that dialog closes."""
    watch, node = ActionVerifier(desktop, ready_for_input(desktop, target, call), call), bar

    def showing(name: str) -> list[Node]:
        return [each for each in _entries(node) if _plain(each.name) == _plain(name) and each.visible]

    for name in path:
        if not until(partial(showing, name), 2, call):
            desktop.input.press("Escape", [])
            raise ToolError("not_found", f"{name!r} did not come into view.", "Observe the window.")
        if not desktop.platform.has_keyboard(target.observation.window):
            raise ToolError("busy", "Another window came to the front while the menu was open.", "")
        node, call.may_have_acted = showing(name)[0], True
        desktop.input.click(Target(target.observation, OutlineItem(node, 0, "")).point)
    return watch.report("pointer")


def _entries(node: Node) -> list[Node]:
    try:
        children = run_in_daemon_thread(lambda: children_of(node)).result(_READ_SECONDS)
    except TimeoutError:
        raise ToolError("timeout", "The app's menus did not answer.", "Wait for it to recover.") from None
    # A Mac puts a nameless menu between an item and its entries.
    return [
        each
        for child in children
        for each in (_entries(child) if child.role == "menu" else [child])
        if each.name
    ]


def _listed(entries: list[Node]) -> list[dict[str, object]]:
    return [
        {"name": each.name, **({"disabled": True} if "disabled" in each.states else {})} for each in entries
    ]


def _plain(name: str) -> str:
    return name.strip().casefold().rstrip(".…")
