"""The useful elements of a tree, in reading order, a line each."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from macwright.gui.driver.accessibility import Node
from macwright.gui.observe.tree_walk import descendants

CONTROLS = frozenset(
    """button check_box radio_button switch text_field text_area password combo_box spin_button slider link
    menu_item tab list_item tree_item""".split()  # noqa: SIM905
)
EDITABLE = ("text_field", "text_area", "password", "spin_button")
_CONTAINERS = ("dialog", "alert", "table", "list", "menu", "web_area")
_ROWS = ("table_row", "list_item", "tree_item")
_NAMED_BY_VALUE = ("slider", "combo_box")
_NEVER_SHOWN = ("scroll_bar", "separator", "title_bar_button")
_SHORT_ROLES = {
    "static_text": "",
    "ocr": "",
    "menu_item": "item",
    "table_cell": "cell",
    "text_field": "field",
    "web_area": "page",
}
_VALUE_CHARS = 300


@dataclass(eq=False)
class OutlineItem:
    node: Node
    depth: int
    key: str
    """The same for as long as it is the same element. It holds no readable text."""
    ref: str = ""

    @property
    def label(self) -> str:
        return self.node.name or self.node.value

    def line(self, *, whole: bool = False) -> str:
        node = self.node
        value = "" if node.value.strip() == node.name or node.role == "web_area" else node.value
        name, value = (node.name or value, "") if node.role == "static_text" else (node.name, value)
        parts = (
            self.ref,
            _SHORT_ROLES.get(node.role, node.role),
            _quoted(name, whole),
            f"={_quoted(value, whole)}" if value else "",
            *node.states,
            f"({node.unread})" if node.unread else "",
        )
        return " ".join(filter(None, parts))


def outline(root: Node) -> list[OutlineItem]:
    found = [item for child in root.children for item in _items(child, 0, "", ())]
    # Twins that have no identity of their own are told apart by their order and their neighbours.
    totals, met = Counter(item.key for item in found), Counter[str]()
    beside = {item: _on_its_line(item, found) for item in found if totals[item.key] > 1}
    for item in found:
        met[item.key] += 1
        item.key = hashlib.blake2s(
            f"{item.key}|{met[item.key]}/{totals[item.key]}|{beside.get(item)}".encode(), digest_size=8
        ).hexdigest()
    # A label beside the control that it names says nothing new.
    controls = {item.node.name for item in found if item.node.role in CONTROLS}
    neighbours = zip(found, [*found[1:], None], strict=False)
    return [
        item
        for item, after in neighbours
        if not (
            item.node.role == "static_text"
            and item.label in controls
            and after
            and after.node.name == item.label
        )
    ]


def _on_its_line(item: OutlineItem, items: list[OutlineItem]) -> list[str]:
    middle = item.node.frame.centre[1] if item.node.frame else None
    texts = (each for each in items if each.node.role in ("static_text", "ocr"))
    return [
        each.label
        for each in texts
        if middle is not None and (frame := each.node.frame) and frame.y <= middle < frame.y + frame.height
    ]


def _items(node: Node, depth: int, path: str, said: tuple[str, ...]) -> Iterator[OutlineItem]:
    label = node.name or node.value.strip()
    if node.role in _NEVER_SHOWN:
        return
    has_size = node.frame is not None and node.frame.area > 0
    is_new_text = bool(label) and not any(label in each for each in said)
    repeats_children = node.role == "group" and bool(node.children) and not node.name
    is_shown = (
        (node.role in CONTROLS and has_size)
        or bool(node.unread)
        or (has_size and ("checked" in node.states or "toggle" in node.actions))
        or (node.role in _CONTAINERS and bool(node.children))
        or (is_new_text and not repeats_children and has_size)
    )
    # Without an identity, a row's button goes by the row's text, so that scrolling cannot pass its ref on.
    row = (
        [each.name or each.value for each in descendants(node) if each.role == "static_text"]
        if node.role in _ROWS
        else ""
    )
    path = f"{path}/{node.role}{row}"
    if is_shown:
        # With its name, because a list reuses a row's element for another row.
        yield OutlineItem(
            node,
            depth,
            f"{node.identity or path}|{node.role}|{'' if node.role in _NAMED_BY_VALUE else node.name}",
        )
        said = said if node.role in (*_CONTAINERS, "group") else (*said, node.name, node.value)
    depth += is_shown and node.role != "static_text"
    for child in _in_reading_order(node.children):
        yield from _items(child, depth, f"{path}:{node.name}" if is_shown else path, said)


def _in_reading_order(nodes: list[Node]) -> list[Node]:
    """A grid lists its controls in the order that they were added."""
    if all(node.role in CONTROLS and node.frame for node in nodes):
        return sorted(nodes, key=lambda node: (node.frame.y // 8, node.frame.x) if node.frame else (0, 0))
    return nodes


def _quoted(text: str, whole: bool) -> str:
    if len(text) > _VALUE_CHARS and not whole:
        half = _VALUE_CHARS // 2
        text = f"{text[:half]}… [{len(text) - 2 * half} more] …{text[-half:]}"
    return json.dumps(text, ensure_ascii=False) if text else ""
