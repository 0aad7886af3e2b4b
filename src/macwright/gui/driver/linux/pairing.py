"""Pairing a window with its app's element for it. The two share no id, so frames and titles must tell."""

from collections.abc import Sequence

from macwright.gui.driver.accessibility import Node, as_name
from macwright.gui.driver.platform import Window

_MIN_OVERLAP = 0.5
_SAME_FRAME_OVERLAP = 0.85
"""An app may count the title bar and the shadow, and the window manager does not."""
_EQUAL_SCORES = 0.005


def node_for(
    window: Window, is_active: bool, windows: Sequence[Window], nodes: Sequence[Node]
) -> Node | None:
    """The one node that fits this window best, unless it fits another of the app's `windows` better.

    None is the safe answer: the window is then read by OCR, and nothing is pressed in another.
    """
    if window.title and len(nodes) > 1:  # Chromium's bubble for a link's address has its window's frame.
        nodes = [node for node in nodes if node.name or node.role != "window"]
    own = [node for node in nodes if 0 < _score(node, window) >= _best_score(node, windows) - _EQUAL_SCORES]
    top = max((_score(node, window) for node in own), default=0)
    best = [node for node in own if _score(node, window) >= top - _EQUAL_SCORES]
    twins = [each for each in windows if best and _score(best[0], each) >= top - _EQUAL_SCORES]
    if len(best) > 1 or len(twins) > 1:
        best = [node for node in best if node.is_main == is_active]
        if len(twins) > 2 and not is_active:
            return None
    return best[0] if len(best) == 1 else None


def _best_score(node: Node, windows: Sequence[Window]) -> float:
    return max((_score(node, window) for window in windows), default=0)


def _score(node: Node, window: Window) -> float:
    overlap = node.frame.overlap(window.frame) if node.frame else 0
    title = as_name(window.title)
    if node.name == title and (title or overlap >= _MIN_OVERLAP):
        return 2 + overlap
    if not (node.name and title) or title in node.name or node.name in title:
        return 1 + overlap if overlap >= _MIN_OVERLAP else 0
    return overlap if overlap >= _SAME_FRAME_OVERLAP else 0  # The title may have changed just now.
