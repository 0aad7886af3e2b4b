"""Whether a tree tells the truth about its window, and where it is blind."""

from typing import NamedTuple

from macwright.gui.driver.accessibility import Node
from macwright.gui.geometry import Rect
from macwright.gui.observe.outline import CONTROL_ROLES, OutlineItem
from macwright.gui.observe.tree_walk import KEPT_CHANGING, TOO_LONG, TOO_SLOW, descendants

_CHROME = ("menu_item", "title_bar_button")
_MAY_HIDE_CONTENT = ("group", "image", "unknown", "web_area", "table", "list")
_LEAST_BLIND_SHARE = 0.15


class BlindSpot(NamedTuple):
    region: Rect
    why: str


def find_blind_spots(root: Node, items: list[OutlineItem], window: Rect) -> list[BlindSpot]:
    nodes = list(descendants(root))[1:]
    controls = [node for node in nodes if node.role in CONTROL_ROLES]
    if root.unread == TOO_SLOW:
        return [BlindSpot(window, "the app did not answer in time")]
    if root.frame and root.frame.intersection(window).area < window.area / 2:
        return [BlindSpot(window, "the tree's frames are not where the window is")]
    if len(controls) >= 3 and not any(node.frame and node.frame.area for node in controls):
        return [BlindSpot(window, "the tree's elements have no frames")]
    if all(item.node.role in _CHROME for item in items):
        has_chrome = any(node.role in _CHROME for node in nodes)
        return [
            BlindSpot(window, "the tree has only the window's chrome" if has_chrome else "the tree is empty")
        ]
    blind = [
        BlindSpot(node.frame, f"a {node.role} was not read: {node.unread}")
        for node in (root, *nodes)
        if node.frame and node.unread in (TOO_SLOW, TOO_LONG, KEPT_CHANGING)
    ]
    shown = [item.node for item in items if item.node.frame and not item.node.children]
    for node in nodes:
        frame = node.frame
        if frame and node.role in _MAY_HIDE_CONTENT and not node.children and not node.unread:
            is_empty = not any(
                each is not node and each.frame and frame.contains(each.frame.centre) for each in shown
            )
            is_known = any(each.region.contains(frame.centre) for each in blind)
            if frame.area >= _LEAST_BLIND_SHARE * window.area and is_empty and not is_known:
                blind.append(BlindSpot(frame, "a large part of the window has nothing in the tree"))
    return blind
