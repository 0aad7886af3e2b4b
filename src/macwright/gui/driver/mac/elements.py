"""An element of a Mac app: reading its children, and asking it to act."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from macwright.gui.driver.accessibility import Action, Node
from macwright.gui.driver.mac import ax, nodes
from macwright.gui.driver.mac.pool import pooled
from macwright.gui.driver.mac.sheets import MacSheet, is_sheet
from macwright.gui.driver.mac.utf16 import utf16_length

_VISIBLE_ROWS_ATTRIBUTES = {
    "AXTable": "AXVisibleRows",
    "AXOutline": "AXVisibleRows",
    "AXList": "AXVisibleChildren",
    "AXGrid": "AXVisibleChildren",
}
_LONG_LIST_ROWS = 50


@pooled
def read_node(
    ref: ax.Ref | None, *, is_in_page: bool = False, parent_role: str = "", with_markup: bool = False
) -> Node | None:
    """Read an element. None if it has gone, or is of a kind that is never shown."""
    found = ax.attributes(
        ref, nodes.ATTRIBUTES + nodes.MARKUP_ATTRIBUTES if with_markup else nodes.ATTRIBUTES
    )
    role = nodes.text(found, "AXRole")
    # A column repeats the rows' cells. A minimised window's tile would give away a masked app's title.
    if role in ("", "AXColumn") or found.get("AXSubrole") == "AXMinimizedWindowDockItem":
        return None
    node = nodes.node_of(found, is_in_page=is_in_page)
    if with_markup:
        nodes.add_markup(node, found)
    sheet = MacSheet(ref, read_node) if not is_in_page and is_sheet(found, parent_role) else None
    node.sheet = sheet
    node.handle = MacElement(ref, role, is_in_page or role == "AXWebArea", sheet)
    node.token = ref
    return node


@pooled
def read_window(ref: ax.Ref | None) -> Node | None:
    """Read a window, with the file that it shows."""
    node = read_node(ref)
    address = str(ax.attribute(ref, "AXDocument") or "") if node else ""
    if node and address.startswith("file:///"):
        node.document = Path(unquote(address.removeprefix("file://")))
    return node


@dataclass(frozen=True)
class MacElement:
    """The `Element` for an `AXUIElementRef`."""

    ref: ax.Ref
    role: str
    is_in_page: bool
    sheet: MacSheet | None = None

    @pooled
    def children(self) -> list[Node]:
        if self.sheet:
            return self.sheet.filled_cells_on_screen()
        refs = self._visible_rows() or ax.related_list(self.ref, "AXChildren")
        return [node for node in map(self._read_child, refs) if node]

    def contents(self, start: int) -> Iterator[tuple[int, Node]]:
        header, refs = self._header_and_contents()
        for index, ref in islice(enumerate(refs), start, None):
            node = read_node(ref, is_in_page=self.is_in_page, parent_role=self.role, with_markup=True)
            if node and ref is header:
                node.role = "table_row"
            if node:
                yield index, node

    @pooled
    def hint(self) -> str:
        found = ax.attributes(self.ref, ("AXDOMIdentifier", "AXIdentifier", "AXDOMClassList", "AXURL"))
        classes = map(str, found.get("AXDOMClassList", ()))
        names = (nodes.text(found, "AXDOMIdentifier"), nodes.text(found, "AXIdentifier"))
        return " ".join([*names, *classes, str(found.get("AXURL", ""))])

    @pooled
    def child_count(self) -> int | None:
        return len(self._visible_rows()) or ax.count(self.ref, "AXChildren")

    def children_from_end(self) -> Iterator[tuple[int, Node]]:
        refs = pooled(ax.related_list)(self.ref, "AXChildren")
        for index in reversed(range(len(refs))):
            if node := self._read_child(refs[index]):
                yield index, node

    @pooled
    def has_gone(self) -> bool:
        return ax.attribute(self.ref, "AXRole") is None

    def read(self) -> Node | None:
        return read_node(self.ref, is_in_page=self.is_in_page)

    @pooled
    def perform(self, action: Action, *arguments: Any) -> bool:
        match action:
            case "press" | "choose":
                return ax.perform(self.ref, "AXPress")
            case "focus":
                return ax.set_attribute(self.ref, "AXFocused", True)
            case "set_value":  # WeChat's fields take a value though they say that they do not.
                return ax.set_attribute(self.ref, "AXValue", *arguments)
            case "set_numeric_value":
                return self._set_if_settable("AXValue", *arguments)
            case "move_caret_to_end":
                end = utf16_length(str(ax.attribute(self.ref, "AXValue") or ""))
                return ax.set_attribute(self.ref, "AXSelectedTextRange", ax.range_value(end, 0))
            case "scroll_into_view":
                return ax.perform(self.ref, "AXScrollToVisible")
            case "set_scroll_position":
                return self._set_if_settable("AXValue", float(*arguments))
            case "activate":
                return self._raise_window()
            case "move_to":
                return self._place_window("AXPosition", ax.point_value(*arguments))
            case "resize_to":
                return self._place_window("AXSize", ax.size_value(*arguments))
            case "close":
                return ax.perform(ax.related(self.ref, "AXCloseButton"), "AXPress")

    def _read_child(self, ref: ax.Ref) -> Node | None:
        return read_node(ref, is_in_page=self.is_in_page, parent_role=self.role)

    @pooled
    def _header_and_contents(self) -> tuple[ax.Ref | None, list[ax.Ref]]:
        """A table's children repeat its cells under its columns, and in a page under its header too."""
        rows = ax.related_list(self.ref, "AXRows") if self.role in ("AXTable", "AXOutline") else []
        if not rows:
            return None, ax.related_list(self.ref, "AXChildren")
        header = None if self.is_in_page else ax.related(self.ref, "AXHeader")
        return header, rows if header is None else [header, *rows]

    def _visible_rows(self) -> list[ax.Ref]:
        """The header and the rows on screen, if this is a long list and its app says which they are."""
        name = _VISIBLE_ROWS_ATTRIBUTES.get(self.role)
        if name is None or (ax.count(self.ref, "AXChildren") or 0) <= _LONG_LIST_ROWS:
            return []
        rows = ax.related_list(self.ref, name)
        header = ax.related(self.ref, "AXHeader")
        return [header, *rows] if rows and header is not None else rows

    def _set_if_settable(self, name: str, value: object) -> bool:
        return ax.is_settable(self.ref, name) and ax.set_attribute(self.ref, name, value)

    def _raise_window(self) -> bool:
        """Bring this window to the front of its app. A sheet or a popover comes with its parent."""
        window = next((each for each in ax.ancestors(self.ref) if _is_window(each)), self.ref)
        if ax.attribute(window, "AXMinimized"):
            ax.set_attribute(window, "AXMinimized", False)
        ax.set_attribute(window, "AXMain", True)
        return ax.perform(window, "AXRaise")

    def _place_window(self, name: str, value: object) -> bool:
        # With this on, an app animates the change and may stop short of it.
        app = ax.application(ax.pid_of(self.ref) or 0)
        if not ax.attribute(app, "AXEnhancedUserInterface"):
            return self._set_if_settable(name, value)
        ax.set_attribute(app, "AXEnhancedUserInterface", False)
        try:
            return self._set_if_settable(name, value)
        finally:
            ax.set_attribute(app, "AXEnhancedUserInterface", True)


def _is_window(element: ax.Ref) -> bool:
    return bool(ax.attribute(element, "AXRole") == "AXWindow")
