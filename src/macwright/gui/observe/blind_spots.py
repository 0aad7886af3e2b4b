"""Finding the parts of a window that its accessibility tree does not describe."""

from typing import NamedTuple

from macwright.gui.driver.accessibility import Node
from macwright.gui.geometry import Rect
from macwright.gui.observe.outline import CONTROL_ROLES, OutlineItem
from macwright.gui.observe.tree_walk import KEPT_CHANGING, TOO_MANY_ROWS, TOO_SLOW, descendants

# Results show these as `why`.
NO_ANSWER = "the app did not answer in time"
MISPLACED_FRAMES = "the tree's frames are not where the window is"
NO_FRAMES = "the tree's elements have no frames"
ONLY_CHROME = "the tree has only the window's chrome"
EMPTY_TREE = "the tree is empty"
LARGE_EMPTY_PART = "a large part of the window has nothing in the tree"
NO_PERMISSION = "no Accessibility permission"
OCR_REQUESTED = "it was asked for"

_CHROME_ROLES = ("menu_item", "title_bar_button")
_ROLES_THAT_MAY_HIDE_CONTENT = ("group", "image", "unknown", "web_area", "table", "list")
_ROLES_THAT_SHOW_THEIR_LABEL = ("static_text", "heading", "link", "menu", "menu_item", "table_cell", "tab")
_MIN_FRAMELESS_CONTROLS = 3
_MIN_EMPTY_FRACTION = 0.15


class BlindSpot(NamedTuple):
    """A region of a window that only OCR can read."""

    region: Rect
    why: str
    unread: str = ""
    """If the tree has it: why the walk stopped short."""


def find_blind_spots(root: Node, items: list[OutlineItem], window: Rect) -> list[BlindSpot]:
    """The whole window if its tree is of no use. Otherwise the parts that are unread, or large and empty."""
    nodes = list(descendants(root))[1:]
    if why := _why_tree_is_useless(root, nodes, items, window):
        return [BlindSpot(window, why)]
    spots = [
        BlindSpot(node.frame, f"a {node.role} was not read: {node.unread}", node.unread)
        for node in (root, *nodes)
        if node.frame and node.unread in (TOO_SLOW, TOO_MANY_ROWS, KEPT_CHANGING)
        if node.role != "menu_bar"  # desktop_menu reads that by itself.
    ]
    shown_leaves = [item.node for item in items if not item.node.children]
    for node in nodes:
        frame = node.frame
        if frame is None or node.role not in _ROLES_THAT_MAY_HIDE_CONTENT or node.children or node.unread:
            continue
        if node.sheet or frame.area < _MIN_EMPTY_FRACTION * window.area:
            continue
        others = (leaf.frame for leaf in shown_leaves if leaf is not node and leaf.frame)
        is_empty = not any(frame.contains(other.centre) for other in others)
        if is_empty and not any(spot.region.contains(frame.centre) for spot in spots):
            spots.append(BlindSpot(frame, LARGE_EMPTY_PART))
    return spots


def frames_of_known_text(items: list[OutlineItem]) -> list[Rect]:
    """Where the tree has the text already, so that OCR could only repeat or misread it."""
    nodes = (item.node for item in items if item.label and not (item.node.children or item.node.unread))
    return [node.frame for node in nodes if node.frame and node.role in _ROLES_THAT_SHOW_THEIR_LABEL]


def _why_tree_is_useless(root: Node, nodes: list[Node], items: list[OutlineItem], window: Rect) -> str | None:
    if root.unread == TOO_SLOW:
        return NO_ANSWER
    if root.frame and root.frame.intersection(window).area < window.area / 2:
        return MISPLACED_FRAMES
    controls = [node for node in nodes if node.role in CONTROL_ROLES]
    if len(controls) >= _MIN_FRAMELESS_CONTROLS and not any(node.has_size for node in controls):
        return NO_FRAMES
    if all(item.node.role in _CHROME_ROLES for item in items):
        return ONLY_CHROME if any(node.role in _CHROME_ROLES for node in nodes) else EMPTY_TREE
    return None
