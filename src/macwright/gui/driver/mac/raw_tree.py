"""A window's elements with every attribute as its app gives it, for bug reports.

The form is the JSON that tests/fake_frameworks/README.md describes, so that a saved window can be tested.
"""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import ApplicationServices
from ApplicationServices import (
    AXUIElementCopyActionNames,
    AXUIElementCopyAttributeNames,
    AXUIElementCopyAttributeValue,
    AXValueGetType,
    AXValueGetValue,
    AXValueRef,
)

from macwright.gui.driver.mac import apps, ax, window_server
from macwright.gui.driver.mac.pool import pooled
from macwright.gui.driver.platform import Window

FORMAT = 1
MAX_ELEMENTS = 3000
MAX_DEPTH = 90
_LONG_LIST_ROWS = 200
_ROWS_KEPT_AT_EACH_END = 30
_MAX_TEXT_CHARS = 2000
_FOLLOW_FROM_THE_TREE = ("AXChildren", "AXParent", "AXWindow", "AXTopLevelUIElement", "AXFrame")
_WRITTEN_BY_THE_DRIVER = ("AXValue", "AXFocused", "AXSelectedTextRange", *ax.FRAME_ATTRIBUTES)
_GEOMETRY_KINDS = {
    ApplicationServices.kAXValueTypeCGPoint: "point",
    ApplicationServices.kAXValueTypeCGSize: "size",
    ApplicationServices.kAXValueTypeCGRect: "rect",
    ApplicationServices.kAXValueTypeCFRange: "range",
}

RawNode = dict[str, Any]
IndexPath = tuple[int, ...]


class RawWindow(NamedTuple):
    """A window's document, and how much of its tree that holds."""

    document: dict[str, Any]
    elements: int
    left_out: int
    """How many children were passed over, with whatever is under them."""


class _Failure(NamedTuple):
    code: int


@pooled
def read_window(window: Window, root: ax.Ref | None) -> RawWindow:
    """Read everything under `root`, within the limits. It raises `TimeoutError` if the app is frozen."""
    reader = _TreeReader()
    level = next((each.level for each in window_server.everywhere() if each.id == window.id), 0)
    document = {
        "format": FORMAT,
        "app": {
            "name": window.app,
            "bundle_id": apps.identify(window.pid).bundle_id,
            "policy": "regular" if apps.is_regular(window.pid) else "accessory",
        },
        "window": {"frame": list(window.frame), "level": level, "title": window.title},
        "tree": reader.read(root),
    }
    return RawWindow(document, len(reader.paths), reader.left_out)


@dataclass
class _TreeReader:
    paths: dict[ax.Ref, IndexPath] = field(default_factory=dict)
    left_out: int = 0

    def read(self, root: ax.Ref | None) -> RawNode | None:
        """Go breadth first, so that a huge page cannot crowd out the rest of its window."""
        tree = _read_node(root)
        if tree is None:
            return None
        self.paths[root] = ()
        nodes = [tree]
        waiting = deque([(root, tree)])
        while waiting:
            children = self._add_children(*waiting.popleft())
            waiting.extend(children)
            nodes.extend(node for _, node in children)
        # Only now, since an attribute may refer to any element.
        for node in nodes:
            node["attributes"] = {name: self._encode(value) for name, value in node["attributes"].items()}
        return tree

    def _add_children(self, element: ax.Ref, node: RawNode) -> list[tuple[ax.Ref, RawNode]]:
        path = self.paths[element]
        listed = ax.related_list(element, "AXChildren")
        wanted = _without_unseen_rows(element, listed)
        self.left_out += len(listed) - len(wanted)
        added: list[tuple[ax.Ref, RawNode]] = []
        for child in wanted:
            if child in self.paths:  # As a table's cell is, under its column.
                node["attributes"]["AXChildren"] = listed
            elif len(self.paths) >= MAX_ELEMENTS or len(path) >= MAX_DEPTH:
                self.left_out += 1
            elif child_node := _read_node(child):
                self.paths[child] = (*path, len(added))
                added.append((child, child_node))
        node["children"] = [child_node for _, child_node in added]
        return added

    def _encode(self, value: Any) -> Any:
        if value is None or isinstance(value, int):
            return value
        if isinstance(value, float):
            return value if math.isfinite(value) else None
        if isinstance(value, _Failure):
            return {"error": value.code}
        if ax.is_element(value):
            return {"element": list(self.paths[value])} if value in self.paths else None
        if isinstance(value, AXValueRef):
            return _encode_geometry(value)
        if isinstance(value, Sequence) and not isinstance(value, str | bytes):
            return [each for each in map(self._encode, value) if each is not None]
        return str(value)[:_MAX_TEXT_CHARS]  # Text, or an object such as a URL or a date.


def _read_node(element: ax.Ref | None) -> RawNode | None:
    """An element without its children, and with its values not yet encoded. None if it has gone."""
    role = ax.attribute(element, "AXRole")
    if role is None:
        return None
    _, listed = AXUIElementCopyAttributeNames(element, None)
    _, actions = AXUIElementCopyActionNames(element, None)
    names = [str(name) for name in listed or () if name not in _FOLLOW_FROM_THE_TREE]
    return {
        "attributes": {name: _read_attribute(element, name) for name in names} | {"AXRole": role},
        "actions": list(map(str, actions or ())),
        "settable": [
            name for name in names if name in _WRITTEN_BY_THE_DRIVER and ax.is_settable(element, name)
        ],
    }


def _read_attribute(element: ax.Ref, name: str) -> Any:
    """Read it by itself, since the driver's batches may be what is at fault."""
    error, value = AXUIElementCopyAttributeValue(element, name, None)
    if error == ApplicationServices.kAXErrorCannotComplete:
        ax.attribute(element, "AXRole")  # It raises if the whole app has frozen.
    if error == ApplicationServices.kAXErrorNoValue:
        return None
    return _Failure(int(error)) if error else value


def _without_unseen_rows(element: ax.Ref, children: list[ax.Ref]) -> list[ax.Ref]:
    """Of a long list, only both ends and what is on screen."""
    if len(children) <= _LONG_LIST_ROWS:
        return children
    kept = {
        *children[:_ROWS_KEPT_AT_EACH_END],
        *children[-_ROWS_KEPT_AT_EACH_END:],
        *ax.related_list(element, "AXVisibleRows"),
        *ax.related_list(element, "AXVisibleChildren"),
    }
    return [child for child in children if child in kept]


def _encode_geometry(value: Any) -> dict[str, list[float]] | None:
    value_type = AXValueGetType(value)
    kind = _GEOMETRY_KINDS.get(value_type)
    if kind is None:
        return None
    _, (first, second) = AXValueGetValue(value, value_type, None)
    numbers = [*first, *second] if kind == "rect" else [first, second]
    return {kind: numbers} if all(map(math.isfinite, numbers)) else None
