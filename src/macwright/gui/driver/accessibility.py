"""xa11y's elements as plain nodes, and queries that a frozen app cannot hold up."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any, TypeVar

import xa11y

from macwright.core.threads import run_in_daemon_thread
from macwright.gui.driver.platform import NativeElement, Platform, Window
from macwright.gui.geometry import Point, Rect

T = TypeVar("T")
_TITLE_BAR_SUBROLES = ("AXCloseButton", "AXMinimizeButton", "AXZoomButton", "AXFullScreenButton")
_POPUP_SUBROLES = ("AXUnknown", "AXSystemDialog")
_SCROLL_AREA_ROLES = ("AXScrollArea", "scroll pane", "viewport")
_OBJECT_REPLACEMENT = "\ufffc"
"""Marks the place of a child element in its parent's text."""
_OFF_SCREEN_X = -(2**30)
_SAME_TITLE_SCORE = 0.5
_SURE_MATCH_SCORE = 0.9
_MIN_MATCH_SCORE = 0.5


@dataclass(eq=False)
class Node:
    """One element of an accessibility tree as it was read, or one phrase from OCR (with the role `ocr`)."""

    role: str
    name: str = ""
    value: str = ""
    frame: Rect | None = None
    states: tuple[str, ...] = ()
    actions: tuple[str, ...] = ()
    visible: bool = True
    identity: str = ""
    """Unique to this element while it exists, where the system has such a thing."""
    handle: NativeElement = None
    children: list["Node"] = field(default_factory=list)
    unread: str = ""
    """Why its children were not read: one of the reasons in observe/tree_walk.py."""
    scrolls: bool = False
    hidden_length: int = 0
    """The length of a password, whose value is never kept."""

    @property
    def is_password(self) -> bool:
        return self.role == "password"

    @property
    def has_size(self) -> bool:
        return self.frame is not None and self.frame.area > 0

    def contains(self, point: Point) -> bool:
        return self.frame is not None and self.frame.contains(point)


def start_query(query: Callable[[], T]) -> Future[T]:
    """Call xa11y on a thread that is left behind if the app never answers, since it cannot be interrupted."""
    return run_in_daemon_thread(query, "accessibility")


def node_of(element: NativeElement) -> Node:
    """An element as a node without children."""
    raw = element.raw
    bounds = element.bounds
    role = _role_of(element, raw)
    value = element.value or ""
    is_password = role == "password"
    return Node(
        role=role,
        name=_collapse_spaces(element.name) or _collapse_spaces(element.description),
        value="" if is_password else value.replace(_OBJECT_REPLACEMENT, ""),
        frame=Rect(bounds.x, bounds.y, bounds.width, bounds.height) if bounds else None,
        states=_states_of(element),
        actions=tuple(element.actions),
        visible=element.visible and not (bounds and bounds.x < _OFF_SCREEN_X),
        identity=f"{raw['bus_name']}{raw['object_path']}" if "object_path" in raw else "",
        handle=element,
        scrolls=_scrolls(element, raw, role),
        hidden_length=len(value) if is_password else 0,
    )


def children_of(node: Node) -> list[Node]:
    """Read a node's children. A combo box without a value is given that of its selected option."""
    try:
        children = [node_of(child) for child in node.handle.children()]
    except xa11y.XA11yError:
        return []  # It went away just now.
    if node.role == "combo_box" and not node.value:
        options = (option for menu in children if menu.role == "menu" for option in children_of(menu))
        node.value = next((option.name for option in options if "selected" in option.states), "")
    return children


def has_gone(node: Node) -> bool:
    """Whether its app has dropped the element. xa11y raises nothing for one, but finds no parent."""
    try:
        return node.handle.parent() is None
    except xa11y.XA11yError:
        return True


def refreshed(node: Node) -> Node | None:
    """The element as it is now, found through its parent. None if it has gone, or a sibling is identical."""
    try:
        parent = node.handle.parent()
    except xa11y.XA11yError:
        return None
    siblings = children_of(Node("group", handle=parent)) if parent else []
    wanted = (node.identity, node.role, node.name)
    found = [each for each in siblings if (each.identity, each.role, each.name) == wanted]
    return found[0] if len(found) == 1 else None


def window_node(platform: Platform, window: Window) -> Node | None:
    """The app's own element for a window. The two share no id, so they are matched by frame and title."""

    def score(node: Node) -> float:
        frame = node.frame or Rect(0, 0, 0, 0)
        overlap = frame.intersection(window.frame).area / max(1, frame.union(window.frame).area)
        return overlap + _SAME_TITLE_SCORE if node.name == window.title else overlap

    nodes = _top_level_nodes(platform, window.pid)
    candidates = [node for node in nodes if node.role not in ("menu_bar", "menu") and not _is_gtk_popup(node)]
    if not any(score(node) > _SURE_MATCH_SCORE for node in candidates):
        # A sheet is a window to the system, and a child of its parent window to the app.
        candidates += [child for node in nodes for child in children_of(node) if child.role == "dialog"]
    best = max(candidates, key=score, default=None)
    return best if best and score(best) >= _MIN_MATCH_SCORE else None


def open_menus(platform: Platform, pid: int) -> list[Node]:
    """An app's open context menus. They belong to the app, and to none of its windows."""
    nodes = [node for node in _top_level_nodes(platform, pid) if node.visible]
    in_popups = [child for node in nodes if _is_gtk_popup(node) for child in children_of(node)]
    return [node for node in nodes + in_popups if node.role == "menu"]


def _role_of(element: NativeElement, raw: dict[str, Any]) -> str:
    """xa11y's role, made more exact where the system's own attributes allow."""
    role: str = element.role
    subrole = raw.get("ax_subrole")
    if subrole == "AXSecureTextField" or raw.get("atspi_role") == "password text":
        return "password"
    if subrole in _TITLE_BAR_SUBROLES:
        return "title_bar_button"
    if role == "group" and element.editable and element.focusable:
        return "text_area"
    if role == "window" and element.modal:
        return "dialog"
    if role == "window" and subrole in _POPUP_SUBROLES and not element.active:
        return "popup"
    if role == "menu_item" and not element.name and _OBJECT_REPLACEMENT in (element.value or ""):
        return "menu"  # Chromium's list of options.
    return role


def _states_of(element: NativeElement) -> tuple[str, ...]:
    states = [state for state in ("focused", "selected", "expanded") if getattr(element, state)]
    checked = element.checked
    if checked == "on":
        states.append("checked")
    elif checked == "mixed":
        states.append("mixed")
    if not element.enabled:
        states.append("disabled")
    return tuple(states)


def _scrolls(element: NativeElement, raw: dict[str, Any], role: str) -> bool:
    if role in ("web_area", "table", "list"):
        return True
    # In Chromium, the only sign of a box that scrolls is that it can be focused.
    if role == "group" and element.focusable:
        return True
    return (raw.get("ax_role") or raw.get("atspi_role")) in _SCROLL_AREA_ROLES


def _top_level_nodes(platform: Platform, pid: int) -> list[Node]:
    app = platform.application(pid)
    return children_of(Node("application", handle=app)) if app else []


def _is_gtk_popup(node: Node) -> bool:
    """Whether it is the window that GTK puts around a menu. GTK's other windows are frames and dialogs."""
    return bool(node.handle.raw.get("atspi_role") == "window")


def _collapse_spaces(text: str | None) -> str:
    return " ".join((text or "").replace(_OBJECT_REPLACEMENT, "").split())
