"""xa11y's elements as plain nodes, and queries that a frozen app cannot hold up."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import TypeVar

import xa11y

from macwright.gui.driver.platform import NativeElement, Platform, Window
from macwright.gui.geometry import Rect

T = TypeVar("T")
_TITLE_BAR_BUTTONS = ("AXCloseButton", "AXMinimizeButton", "AXZoomButton", "AXFullScreenButton")
_POPUPS = ("AXUnknown", "AXSystemDialog")
_SCROLL_AREAS = ("AXScrollArea", "scroll pane", "viewport")
_STATES = ("focused", "selected", "expanded")
_NOWHERE = -(2**30)


@dataclass(eq=False)
class Node:
    role: str
    name: str = ""
    value: str = ""
    frame: Rect | None = None
    states: tuple[str, ...] = ()
    actions: tuple[str, ...] = ()
    visible: bool = True
    identity: str = ""
    """Unique to this element while it lives, where the system has such a thing."""
    handle: NativeElement = None
    children: list["Node"] = field(default_factory=list)
    unread: str = ""
    """Why its children were not read."""
    scrolls: bool = False
    hidden_length: int = 0
    """Of a password."""

    @property
    def is_password(self) -> bool:
        return self.role == "password"

    @property
    def has_size(self) -> bool:
        return self.frame is not None and self.frame.area > 0


def node_of(element: NativeElement) -> Node:
    raw, bounds = element.raw, element.bounds
    subrole, role = raw.get("ax_subrole"), element.role
    if subrole == "AXSecureTextField" or raw.get("atspi_role") == "password text":
        role = "password"
    elif subrole in _TITLE_BAR_BUTTONS:
        role = "title_bar_button"
    elif role == "group" and element.editable and element.focusable:
        role = "text_area"
    elif role == "window" and element.modal:
        role = "dialog"
    elif role == "window" and subrole in _POPUPS and not element.active:
        role = "popup"
    elif role == "menu_item" and not element.name and "\ufffc" in (element.value or ""):
        role = "menu"  # Chromium's list of options.
    states = [state for state in _STATES if getattr(element, state)]
    states += {"on": ["checked"], "mixed": ["mixed"]}.get(element.checked or "", [])
    states += [] if element.enabled else ["disabled"]
    return Node(
        role,
        _plain(element.name) or _plain(element.description),
        "" if role == "password" else (element.value or "").replace("\ufffc", ""),
        Rect(bounds.x, bounds.y, bounds.width, bounds.height) if bounds else None,
        tuple(states),
        tuple(element.actions),
        element.visible and not (bounds and bounds.x < _NOWHERE),
        f"{raw['bus_name']}{raw['object_path']}" if "object_path" in raw else "",
        element,
        # Chromium gives no other sign of a box that scrolls than that it can be focused.
        scrolls=role in ("web_area", "table", "list")
        or (role == "group" and element.focusable)
        or (raw.get("ax_role") or raw.get("atspi_role")) in _SCROLL_AREAS,
        hidden_length=len(element.value or "") * (role == "password"),
    )


def children_of(node: Node) -> list[Node]:
    try:
        children = [node_of(child) for child in node.handle.children()]
    except xa11y.XA11yError:
        return []  # It went away just now.
    if node.role == "combo_box" and not node.value:
        options = (option for menu in children if menu.role == "menu" for option in children_of(menu))
        node.value = next((option.name for option in options if "selected" in option.states), "")
    return children


def has_gone(node: Node) -> bool:
    """xa11y raises nothing for an element that its app has dropped. It just has no frame and no kin."""
    try:
        return node.handle.parent() is None
    except xa11y.XA11yError:
        return True


def refreshed(node: Node) -> Node | None:
    """The element as it is now, found through its parent. None if it has gone, or has a twin there."""
    try:
        parent = node.handle.parent()
    except xa11y.XA11yError:
        return None
    siblings = children_of(Node("group", handle=parent)) if parent else []
    found = [
        each
        for each in siblings
        if (each.identity, each.role, each.name) == (node.identity, node.role, node.name)
    ]
    return found[0] if len(found) == 1 else None


def window_node(platform: Platform, window: Window) -> Node | None:
    """The app's own element for a window. The two share no id, so they are paired by place and title."""

    def likeness(node: Node) -> float:
        frame = node.frame or Rect(0, 0, 0, 0)
        return (
            frame.intersection(window.frame).area / max(1, frame.union(window.frame).area)
            + (node.name == window.title) / 2
        )

    nodes = _top_level(platform, window.pid)
    candidates = [node for node in nodes if node.role not in ("menu_bar", "menu") and not _holds_menu(node)]
    if not any(likeness(node) > 0.9 for node in candidates):
        # A sheet is a window to the system, and a child of its parent window to the app.
        candidates += [child for node in nodes for child in children_of(node) if child.role == "dialog"]
    best = max(candidates, key=likeness, default=None)
    return best if best and likeness(best) >= 0.5 else None


def open_menus(platform: Platform, pid: int) -> list[Node]:
    """A context menu belongs to the app, and to none of its windows."""
    nodes = [node for node in _top_level(platform, pid) if node.visible]
    inside = (child for node in nodes if _holds_menu(node) for child in children_of(node))
    return [node for node in (*nodes, *inside) if node.role == "menu"]


def _top_level(platform: Platform, pid: int) -> list[Node]:
    app = platform.application(pid)
    return children_of(Node("application", handle=app)) if app else []


def _holds_menu(node: Node) -> bool:
    """As GTK's pop-up windows do. Its other windows are frames and dialogs."""
    return bool(node.handle.raw.get("atspi_role") == "window")


def run_in_daemon_thread(query: Callable[[], T]) -> Future[T]:
    """On a thread of its own, which is left behind if the app never answers: xa11y cannot be interrupted."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(query())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, name="accessibility", daemon=True).start()
    return future


def _plain(text: str | None) -> str:
    return " ".join((text or "").replace("\ufffc", "").split())
