"""Choosing the useful elements of a tree, in reading order. outline_format.py turns them into text."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest

from macwright.gui.driver.accessibility import Node
from macwright.gui.geometry import Rect
from macwright.gui.observe.outline_format import ROLES_NAMED_BY_VALUE, OutlineElement, short_role
from macwright.gui.observe.tree_walk import descendants

CONTROL_ROLES = frozenset(
    """button check_box radio_button switch text_field text_area password combo_box spin_button slider link
    menu_item tab list_item tree_item""".split()  # noqa: SIM905
)
EDITABLE_ROLES = ("text_field", "text_area", "password", "spin_button")
_CONTAINER_ROLES = ("dialog", "popover", "alert", "table", "list", "menu", "web_area")
_ROW_ROLES = ("table_row", "list_item", "tree_item")
_NEVER_SHOWN_ROLES = ("scroll_bar", "separator", "title_bar_button")
_MAX_TEXT_CHARS = 300
_GRID_ROW_POINTS = 8


@dataclass(eq=False)
class OutlineItem:
    """A node of the tree that has a line in the outline."""

    node: Node
    depth: int
    key: str
    """A hash that stays the same for as long as this is the same element. It holds no readable text."""
    ref: str = ""

    @property
    def label(self) -> str:
        return self.node.name or self.node.value

    def mentions(self, text: str) -> bool:
        """Whether its name, value or hint contains the text, in any case."""
        return text.casefold() in f"{self.node.name} {self.node.value} {self.node.hint}".casefold()

    def element(self, *, whole: bool = False, with_frame: bool = False) -> OutlineElement:
        """What its line shows. Long text is shortened unless `whole`."""
        node = self.node
        name = node.name
        value = node.value
        if value.strip().replace("\N{NO-BREAK SPACE}", " ") == name or node.role == "web_area":
            value = ""
        if node.role == "static_text":
            name = name or value
            value = ""
        if not whole:
            name = _shorten(name)
            value = _shorten(value)
        frame = Rect(*node.frame.rounded()) if with_frame and node.frame else None
        role = short_role(node.role)
        return OutlineElement(
            self.ref, role, name, value, node.states, self.depth, frame, node.unread, node.hint
        )

    def line(self, *, whole: bool = False) -> str:
        """Its line, without the indent."""
        return self.element(whole=whole).summary


def outline(root: Node) -> list[OutlineItem]:
    """The items of a window's outline, with keys but not yet with refs."""
    items = [item for child in root.children for item in _collect_items(child, 0, "", ())]
    _make_keys_unique(items)
    control_names = {item.node.name for item in items if item.node.role in CONTROL_ROLES}
    return [
        item
        for item, following in zip_longest(items, items[1:])
        if not _is_redundant_label(item, following, control_names)
    ]


def _make_keys_unique(items: list[OutlineItem]) -> None:
    """Hash each key. Identical elements are told apart by their order and by the text beside them."""
    totals = Counter(item.key for item in items)
    text_beside = {item: _text_on_same_line(item, items) for item in items if totals[item.key] > 1}
    seen = Counter[str]()
    for item in items:
        seen[item.key] += 1
        unique = f"{item.key}|{seen[item.key]}/{totals[item.key]}|{text_beside.get(item)}"
        item.key = hashlib.blake2s(unique.encode(), digest_size=8).hexdigest()


def _is_redundant_label(item: OutlineItem, following: OutlineItem | None, control_names: set[str]) -> bool:
    """Whether it only repeats the name of the control that follows it."""
    if item.node.role != "static_text" or following is None:
        return False
    return item.label in control_names and following.node.name == item.label


def _text_on_same_line(item: OutlineItem, items: list[OutlineItem]) -> list[str]:
    if item.node.frame is None:
        return []
    _, middle = item.node.frame.centre
    labels = []
    for other in items:
        frame = other.node.frame
        if other.node.role in ("static_text", "ocr") and frame and frame.y <= middle < frame.y + frame.height:
            labels.append(other.label)
    return labels


def _collect_items(node: Node, depth: int, path: str, text_above: tuple[str, ...]) -> Iterator[OutlineItem]:
    """The items of a subtree. `text_above` is what its ancestors' lines already show."""
    if node.role in _NEVER_SHOWN_ROLES:
        return
    path = f"{path}/{node.role}"
    if node.role in _ROW_ROLES:
        # Without an identity, a row's button goes by the row's text, so scrolling cannot pass its ref on.
        path += str([each.name or each.value for each in descendants(node) if each.role == "static_text"])
    if _is_shown(node, text_above):
        # The name is part of the key, because a list reuses a row's element for another row.
        name = "" if node.role in ROLES_NAMED_BY_VALUE else node.name
        yield OutlineItem(node, depth, f"{node.identity or path}|{node.role}|{name}")
        path = f"{path}:{node.name}"
        if node.role not in (*_CONTAINER_ROLES, "group"):
            text_above = (*text_above, node.name, node.value)
        if node.role != "static_text":
            depth += 1
    for child in _in_reading_order(node.children):
        yield from _collect_items(child, depth, path, text_above)


def _is_shown(node: Node, text_above: tuple[str, ...]) -> bool:
    if node.unread or node.sheet or (node.role in _CONTAINER_ROLES and node.children):
        return True
    if not node.has_size:
        return False
    if node.role in (*CONTROL_ROLES, "icon") or "checked" in node.states or "toggle" in node.actions:
        return True
    if node.role == "group" and node.children and not node.name:
        return False  # Its value only repeats its children's text.
    label = node.name or node.value.strip()
    return bool(label) and not any(label in text for text in text_above)


def _in_reading_order(nodes: list[Node]) -> list[Node]:
    """Sort siblings by position if all are controls, since a grid lists them in the order they were added."""
    if all(node.role in CONTROL_ROLES and node.frame for node in nodes):
        return sorted(nodes, key=_grid_position)
    return nodes


def _grid_position(node: Node) -> tuple[float, float]:
    return (node.frame.y // _GRID_ROW_POINTS, node.frame.x) if node.frame else (0, 0)


def _shorten(text: str) -> str:
    if len(text) <= _MAX_TEXT_CHARS:
        return text
    half = _MAX_TEXT_CHARS // 2
    return f"{text[:half]}… [{len(text) - 2 * half} more] …{text[-half:]}"
