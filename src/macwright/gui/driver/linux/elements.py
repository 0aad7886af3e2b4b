"""AT-SPI's elements, through xa11y."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import islice
from typing import Any

import xa11y

from macwright.gui.driver.accessibility import OBJECT_REPLACEMENT, Action, Node, as_name
from macwright.gui.driver.linux import libreoffice, pairing
from macwright.gui.driver.linux.bus import Accessible, as_accessible, ask
from macwright.gui.driver.linux.direct import OFF_SCREEN_X, DirectElement, FlatTable, hit_test
from macwright.gui.driver.platform import Window
from macwright.gui.geometry import Point, Rect

_SCROLL_AREA_ROLES = ("scroll pane", "viewport")
_LIST_ROLES = ("table", "list", "web_area")
_TALL_POINTS = 2000
_MANY_CHILDREN = 100


class LinuxElement:
    """The `Element` for AT-SPI."""

    def __init__(self, element: xa11y.Element) -> None:
        self._element = element

    def children(self) -> list[Node]:
        return self._children_on_screen() or [
            _child_node(child, self._element) for child in _children(self._element)
        ]

    def contents(self, start: int) -> Iterator[tuple[int, Node]]:
        if self._element.role == "table":
            return FlatTable(_address_of(self._element)).contents(start)
        if self._is_in_page:
            return self._direct.contents(start)
        return islice(enumerate(self.children()), start, None)

    def hint(self) -> str:
        return self._direct.hint()

    def child_count(self) -> int | None:
        return len(self._children_on_screen()) or self._direct.child_count()

    @property
    def _direct(self) -> DirectElement:
        return DirectElement(_address_of(self._element))

    def _children_on_screen(self) -> list[Node]:
        """Those alone, if it has so many that reading all would be slow. Otherwise none."""
        element = self._element
        frame = _frame_of(element)
        if frame is None or (element.role not in _LIST_ROLES and frame.height < _TALL_POINTS):
            return []
        if (self._direct.child_count() or 0) <= _MANY_CHILDREN:
            return []
        if self._is_in_page:
            return self._direct.children_within(_page_frame(element) or frame)
        return FlatTable(_address_of(element)).visible_cells(frame) if element.role == "table" else []

    @property
    def _is_in_page(self) -> bool:
        return "tag" in (ask(_address_of(self._element).call("Accessible.GetAttributes")) or {})

    def children_from_end(self) -> Iterator[tuple[int, Node]]:
        return reversed(list(enumerate(self.children())))

    def has_gone(self) -> bool:
        return self.parent() is None  # xa11y raises nothing for a dropped element.

    def read(self) -> Node | None:
        """xa11y's element is a snapshot, so find it again among its parent's children."""
        parent = self.parent()
        before = _node_of(self._element)
        for sibling in LinuxElement(parent).children() if parent else ():
            if (sibling.identity, sibling.role, sibling.name) == (before.identity, before.role, before.name):
                return sibling
        return None

    def perform(self, action: Action, *arguments: Any) -> bool:
        if action == "press":
            # xa11y finds no action on GTK's toggle buttons.
            is_toggle = self._element.raw.get("atspi_role") == "toggle button"
            return self._call("press") or self._call("toggle") or (is_toggle and self._direct.perform(action))
        if action == "choose":  # Chromium's own name for an option's click.
            return (
                self._call("perform_action", "select")
                if "select" in self._element.actions
                else self._call("press")
            )
        if action == "move_caret_to_end":
            end = len(_node_of(self._element).value)
            return self._call("select_text", end, end)
        if action == "scroll_into_view":
            return self._direct.perform(action)
        if action == "set_scroll_position":
            low = self._element.min_value or 0
            return self._call(
                "set_numeric_value", low + arguments[0] * ((self._element.max_value or 0) - low)
            )
        return self._call(action, *arguments)

    def _call(self, method: str, *arguments: Any) -> bool:
        try:
            getattr(self._element, method)(*arguments)
        except (xa11y.ActionNotSupportedError, xa11y.InvalidActionDataError):
            return False
        except xa11y.XA11yError:
            pass  # It may have acted before it failed.
        return True

    def parent(self) -> xa11y.Element | None:
        try:
            return self._element.parent()
        except xa11y.XA11yError:
            return None


def window_root(window: Window, is_active: bool, windows: Sequence[Window]) -> Node | None:
    """The app's own element for one of its `windows`."""
    elements = _top_level_elements(window.pid)
    nodes = (_node_of(element) for element in elements if not _is_gtk_popup(element))
    candidates = [node for node in nodes if node.role not in ("menu_bar", "menu")]
    if found := pairing.node_for(window, is_active, windows, candidates):
        return found
    # A dialog can be a window to the system, and a child of its parent window to the app.
    children = (_node_of(child) for element in elements for child in _children(element))
    return pairing.node_for(window, is_active, windows, [each for each in children if each.role == "dialog"])


def identities_at(page: Node, point: Point) -> list[Hashable]:
    """The element of a page at a point, and its ancestors up to the page."""
    bus_name, slash, path = page.identity.partition("/")
    top = Accessible(bus_name, slash + path)
    lineage: list[Hashable] = []
    element = as_accessible(ask(hit_test(top, *point)))
    while element and element.identity not in lineage:
        lineage.append(element.identity)
        element = None if element == top else as_accessible(ask(element.get("Accessible.Parent")))
    return lineage


def open_menus(pid: int) -> list[Node]:
    shown = [element for element in _top_level_elements(pid) if _node_of(element).visible]
    in_popups = [child for element in shown if _is_gtk_popup(element) for child in _children(element)]
    return [node for node in map(_node_of, shown + in_popups) if node.role == "menu"]


def _node_of(element: xa11y.Element) -> Node:
    raw = element.raw
    frame = _frame_of(element)
    role = _role_of(element)
    value = element.value or ""
    is_password = role == "password"
    return Node(
        role=role,
        name=as_name(element.name) or as_name(element.description),
        value="" if is_password else value.replace(OBJECT_REPLACEMENT, ""),
        frame=frame,
        states=_states_of(element),
        actions=tuple(element.actions),
        visible=element.visible and not (frame and frame.x < OFF_SCREEN_X),
        identity=f"{raw['bus_name']}{raw['object_path']}" if "object_path" in raw else "",
        handle=LinuxElement(element),
        scrolls=_scrolls(element, role),
        hidden_length=len(value) if is_password else 0,
        exact_title=element.name or "",
        exact_value="" if is_password else value,
        is_main=element.active,
        takes_text=role == "combo_box" and element.editable,
        scroll_position=_scroll_position(element) if role == "scroll_bar" else None,
    )


def _child_node(element: xa11y.Element, parent: xa11y.Element) -> Node:
    if element.raw.get("atspi_role") != "root pane":
        return _node_of(element)
    address = _address_of(element)
    pane = libreoffice.root_pane(address, _frame_of(element), _frame_of(parent))
    return Node("group", frame=pane.frame, visible=element.visible, identity=address.identity, handle=pane)


def _frame_of(element: xa11y.Element) -> Rect | None:
    bounds = element.bounds
    return Rect(bounds.x, bounds.y, bounds.width, bounds.height) if bounds else None


def _page_frame(element: xa11y.Element | None) -> Rect | None:
    while element and element.role != "web_area":
        element = LinuxElement(element).parent()
    return _frame_of(element) if element else None


def _address_of(element: xa11y.Element) -> Accessible:
    raw: dict[str, Any] = element.raw
    return Accessible(raw["bus_name"], raw["object_path"])


def _scroll_position(bar: xa11y.Element) -> float | None:
    low = bar.min_value or 0
    length = (bar.max_value or 0) - low
    return ((bar.numeric_value or 0) - low) / length if length > 0 else None


def _role_of(element: xa11y.Element) -> str:
    """xa11y's role, made more exact where AT-SPI's own attributes allow."""
    role: str = element.role
    if element.raw.get("atspi_role") == "password text":
        return "password"
    if role == "group" and element.editable and element.focusable:
        return "text_area"
    if role == "window" and element.modal:
        return "dialog"
    if role == "menu_item" and not element.name and OBJECT_REPLACEMENT in (element.value or ""):
        return "menu"  # Chromium's list of options.
    return role


def _states_of(element: xa11y.Element) -> tuple[str, ...]:
    states = [state for state in ("focused", "selected", "expanded") if getattr(element, state)]
    checked = element.checked
    if checked == "on":
        states.append("checked")
    elif checked == "mixed":
        states.append("mixed")
    if not element.enabled and not (
        element.focusable and DirectElement(_address_of(element)).is_only_read_only()
    ):
        states.append("disabled")
    return tuple(states)


def _scrolls(element: xa11y.Element, role: str) -> bool:
    if role in ("web_area", "table", "list"):
        return True
    # In Chromium, the only sign of a box that scrolls is that it can be focused.
    if role == "group" and element.focusable:
        return True
    return element.raw.get("atspi_role") in _SCROLL_AREA_ROLES


def _children(element: xa11y.Element) -> list[xa11y.Element]:
    try:
        return list(element.children())
    except xa11y.XA11yError:
        return []  # It went away just now.


def _top_level_elements(pid: int) -> list[xa11y.Element]:
    try:
        return _children(xa11y.App.by_pid(pid, timeout=0).as_element())
    except xa11y.XA11yError:
        return []


def _is_gtk_popup(element: xa11y.Element) -> bool:
    """Whether it is the window that GTK puts around a menu. GTK's other windows are frames and dialogs."""
    return bool(element.raw.get("atspi_role") == "window")
