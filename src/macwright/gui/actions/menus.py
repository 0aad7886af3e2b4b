"""Choosing a menu item by its path.

Many apps fill a menu, or enable its items, only as it opens. So what a closed menu says can rule nothing out.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

from macwright.core.clock import until
from macwright.core.context import CallContext
from macwright.core.errors import Code, ToolError, busy_error
from macwright.core.results import omit_empty
from macwright.gui.actions.actionability import bring_forward, ready_for_input, try_accessibility_action
from macwright.gui.desktop import Desktop
from macwright.gui.driver.accessibility import Node, children_of, start_query
from macwright.gui.driver.platform import Window
from macwright.gui.keys import Chord
from macwright.gui.observe.tree_walk import descendants
from macwright.gui.results import DesktopActionResult
from macwright.gui.targets import Target
from macwright.gui.verify.verifier import ActionVerifier

T = TypeVar("T")
_READ_SECONDS = 5
_OPEN_SECONDS = 3
_UPDATE_SECONDS = 0.7
_CLOSE_SECONDS = 0.5


def choose(desktop: Desktop, target: Target, path: Sequence[str], call: CallContext) -> DesktopActionResult:
    """Choose an item from the window's own menu bar, or else from the screen's, as on a Mac."""
    window = target.observation.window
    for node in descendants(target.observation.root):
        if node.role == "menu_bar":
            return _choose_by_pointer(desktop, target, node, path, call)
    if window.is_bar:
        menu_bar: Node | None = target.observation.root
    else:
        bring_forward(desktop, window, call)
        menu_bar = _query(partial(desktop.platform.menu_bar, window.pid))
    if menu_bar is None:
        cause = f"{window.title or window.app} shows no menu bar."
        remedy = "If that is a dialog, close it first. Otherwise use a keyboard shortcut, or click."
        raise ToolError("not_found", cause, remedy)
    return _choose_by_pressing(desktop, target, menu_bar, path, call)


def _choose_by_pressing(
    desktop: Desktop, target: Target, menu_bar: Node, path: Sequence[str], call: CallContext
) -> DesktopActionResult:
    def press_open(item: Node) -> None:
        if any(child.role == "menu" for child in _query(partial(children_of, item))):
            try_accessibility_action(item, "press")

    verifier = ActionVerifier(desktop, target, call)
    with _open_menus(desktop, target.observation.window, press_open, call) as menus:
        item = _usable_while_closed(menu_bar, path) or menus.open_down_to(menu_bar, path)
        with call.side_effect() as attempt:
            if not try_accessibility_action(item, "press"):
                attempt.did_nothing()
                raise ToolError(
                    "unsupported", f"{item.name} cannot be pressed.", "Click the menu open instead."
                )
    return verifier.report("accessibility")


def _choose_by_pointer(
    desktop: Desktop, target: Target, menu_bar: Node, path: Sequence[str], call: CallContext
) -> DesktopActionResult:
    """Click each title in turn. Asked to press an item that opens a dialog, GTK would stop answering."""
    window = target.observation.window

    def point_at(item: Node, *, clicks: bool) -> None:
        if not desktop.platform.has_keyboard(window):
            cause = "Another window came to the front while the menu was open."
            remedy = "Find it with desktop_list_apps and deal with it, then choose the item again."
            raise busy_error(cause, remedy, retryable=False)
        if not (item.visible and item.frame):
            raise ToolError("not_found", f"{item.name!r} did not come into view.", "Observe the window.")
        if clicks:
            desktop.input.click(item.frame.centre)
        else:
            desktop.input.move(item.frame.centre)

    def point_open(item: Node) -> None:
        # Resting on an item opens its submenu, and is harmless if it turns out to have none.
        point_at(item, clicks=not menus.opened or bool(_entries(item)))

    _entry(menu_bar, _entries(menu_bar), path[0] if path else None)  # Before the focus is taken.
    verifier = ActionVerifier(desktop, ready_for_input(desktop, target, call), call)
    with _open_menus(desktop, window, point_open, call) as menus:
        item = menus.open_down_to(menu_bar, path)
        with call.side_effect():
            point_at(item, clicks=True)
    return verifier.report("pointer")


class _OpenMenus:
    """The menus that were opened on the way to an item."""

    def __init__(self, open_menu: Callable[[Node], None], call: CallContext) -> None:
        self._open_menu = open_menu
        self._call = call
        self.opened: list[Node] = []

    def open_down_to(self, menu_bar: Node, path: Sequence[str]) -> Node:
        """Open each menu of the path, and return the enabled item at its end."""
        item = _entry(menu_bar, _entries(menu_bar), path[0] if path else None)
        for title in path[1:]:
            self._open(item)
            until(partial(_has_enabled_entry, item, title), _UPDATE_SECONDS, self._call)
            item = _entry(item, _entries(item), title)
        # A title of the menu bar may be an empty menu until it opens, or an item in its own right.
        if _entries(item):
            self._open(item)
            _entry(item, _entries(item), None)
        return item

    def _open(self, item: Node) -> None:
        self._open_menu(item)
        self.opened.append(item)
        until(partial(_is_open, item), _OPEN_SECONDS, self._call)


@contextmanager
def _open_menus(
    desktop: Desktop, window: Window, open_menu: Callable[[Node], None], call: CallContext
) -> Iterator[_OpenMenus]:
    """If the block fails, close what it opened: an open menu would take the user's next key or click."""
    menus = _OpenMenus(open_menu, call)
    try:
        yield menus
    except ToolError:
        closing = CallContext()  # The call itself may have been stopped.
        for item in reversed(menus.opened):
            # One Escape too many would reach the window, and might cancel something.
            if _is_open(item) and desktop.platform.has_keyboard(window):
                desktop.input.press(Chord("escape"))
                until(partial(_is_closed, item), _CLOSE_SECONDS, closing)
        raise


def _usable_while_closed(menu_bar: Node, path: Sequence[str]) -> Node | None:
    """The item, if it is there and enabled without any menu being opened."""
    item = menu_bar
    for title in path:
        entries = _entries(item)
        if item is not menu_bar and not _has_enabled(entries, title):
            return None
        item = _entry(item, entries, title)
    if entries := _entries(item):
        _entry(item, entries, None)
    return item


def _entry(menu: Node, entries: list[Node], title: str | None) -> Node:
    """The enabled entry with the title. Otherwise, or if the path ends here, an error that lists them."""
    if title is None:
        cause = f"{menu.name or 'The menu bar'} holds several items, so nothing was chosen."
        remedy = "Add one of the `candidates` to the path."
        raise ToolError("ambiguous", cause, remedy, candidates=_candidates(entries))
    found = _with_title(entries, title)
    if len(found) != 1:
        cause = f"{len(found)} items of {menu.name or 'the menu bar'} are called {title!r}."
        code: Code = "ambiguous" if found else "not_found"
        raise ToolError(code, cause, "Give one of the `candidates`.", candidates=_candidates(entries))
    if "disabled" in found[0].states:
        raise ToolError(
            "unsupported", f"{found[0].name} is disabled.", "Open or select what it acts on first."
        )
    return found[0]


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


def _is_open(item: Node) -> bool:
    return any(entry.visible and entry.has_size for entry in _entries(item))


def _is_closed(item: Node) -> bool:
    return not _is_open(item)


def _has_enabled_entry(item: Node, title: str) -> bool:
    return _has_enabled(_entries(item), title)


def _has_enabled(entries: list[Node], title: str) -> bool:
    return any("disabled" not in entry.states for entry in _with_title(entries, title))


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
