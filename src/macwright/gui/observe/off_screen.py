"""Learning from frames and scroll bars on which sides an element holds more than it shows."""

from macwright.gui.driver.accessibility import Node
from macwright.gui.geometry import Rect

SIDES = ("above", "below", "left", "right")
_OVERHANG_POINTS = 12
"""How far an element may reach out of view, by its padding, with nothing of it lost."""
_PARKED_POINTS = 4000
"""Pages hide text for screen readers this far to the left, where no scrolling leads."""
_END_OF_TRACK = 0.001


def sides_beyond(node: Node, view: Rect) -> set[str]:
    """The sides of the view past which this node lies, or past which it shows that something else does."""
    frame = node.frame
    if frame is None:
        return set()
    if node.role == "scroll_bar":
        return _sides_left_to_scroll(node.scroll_position, is_upright=frame.height > frame.width)
    if is_squeezed_out(frame, view):
        return _side_of_sliver(frame, view)
    if not frame.area or frame.x < view.x - _PARKED_POINTS:
        return set()
    left, top, right, bottom = frame.edges
    view_left, view_top, view_right, view_bottom = view.edges
    reach = (view_top - top, bottom - view_bottom, view_left - left, right - view_right)
    return {side for side, points in zip(SIDES, reach, strict=True) if points > _OVERHANG_POINTS}


def is_squeezed_out(frame: Rect, view: Rect) -> bool:
    """On a Mac, Chromium gives what is off screen a frame one point thick, along the nearest edge."""
    left, top, right, bottom = frame.edges
    view_left, view_top, view_right, view_bottom = view.edges
    is_along_top_or_bottom = 0 < frame.height <= 1 and (top == view_top or bottom == view_bottom)
    is_along_a_side = 0 < frame.width <= 1 and (left == view_left or right == view_right)
    return is_along_top_or_bottom or is_along_a_side


def _side_of_sliver(frame: Rect, view: Rect) -> set[str]:
    if frame.width > 1:
        return {"above" if frame.y == view.y else "below"}
    if frame.height > 1:
        return {"left" if frame.x == view.x else "right"}
    return set()


def _sides_left_to_scroll(position: float | None, *, is_upright: bool) -> set[str]:
    if position is None:
        return set()
    before, after = ("above", "below") if is_upright else ("left", "right")
    distances = {before: position, after: 1 - position}
    return {side for side, distance in distances.items() if distance > _END_OF_TRACK}
