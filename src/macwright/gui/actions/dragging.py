"""Dragging one target onto another, or to just before or after it."""

from dataclasses import replace
from functools import partial
from typing import Literal

from macwright.core.context import CallContext
from macwright.core.errors import ToolError, busy_error
from macwright.gui.actions.actionability import ready_for_input, require_still_ready
from macwright.gui.desktop import Desktop
from macwright.gui.driver.accessibility import Node
from macwright.gui.geometry import Point, Rect
from macwright.gui.observe.observer import WindowObservation
from macwright.gui.observe.tree_walk import descendants
from macwright.gui.results import DesktopActionResult
from macwright.gui.targets import Target, TargetQuery, find_target
from macwright.gui.verify.verifier import ActionVerifier

DropPlace = Literal["on", "before", "after"]

_ROW_ROLES = ("table_row", "list_item", "tree_item", "tab")
# The middle of a row takes a drop onto it. A corner serves a list that runs either way.
_CORNERS = {"before": (0.15, 0.15), "after": (0.85, 0.85)}
_ALIGNMENT_POINTS = 3


def find_ends(
    desktop: Desktop, start: TargetQuery, end: TargetQuery, call: CallContext
) -> tuple[Target, Target]:
    """What to drag, and where to. Text to drop on is looked for in the window of what is dragged."""
    source = find_target(desktop, start, call)
    if end.text is not None:
        end = replace(end, window=str(source.observation.window.id))
    return source, find_target(desktop, end, call)


def drag(
    desktop: Desktop, source: Target, destination: Target, place: DropPlace, call: CallContext
) -> DesktopActionResult:
    start = source.point
    end = destination.point
    drop_window = destination.observation.window
    is_same_window = drop_window.id == source.observation.window.id
    reordering = None
    if place != "on":
        reordering = _Reordering(source, destination, place)
        end = reordering.drop_point
    points = (start, end) if is_same_window else (start,)
    source = ready_for_input(desktop, source, call, *points)
    if not desktop.platform.owns_point(drop_window, end):
        cause = "Another window covers the place to drop on. No input was sent."
        raise busy_error(cause, "Move the windows apart with desktop_window.", retryable=False)
    verifier = ActionVerifier(desktop, Target(source.observation, given_point=end), call)
    require_still_ready(desktop, source, *points)
    look = partial(desktop.observer.observe, drop_window, call, ocr=False)
    with call.side_effect(), desktop.input.dragging(start) as drag_to:
        # A list that sorts itself during the drag would move the row too far if it reached the destination.
        halt = reordering.point_short_of_destination if reordering else None
        if halt:
            drag_to(halt)
        if not (halt and reordering and reordering.has_made_way(look())):
            drag_to(end)
    if reordering and is_same_window:
        return verifier.report("pointer", reordering.is_done)
    result = verifier.report("pointer")
    if result["outcome"] != "confirmed" and place == "on" and destination.item:
        result["note"] = f"{result.get('note', '')} To reorder, give `drop` as before or after.".strip()
    return result


class _Reordering:
    """A drop before or after a destination, and what it should do to the rows around that."""

    def __init__(self, source: Target, destination: Target, place: DropPlace) -> None:
        if destination.item is None:
            raise ToolError(
                "invalid_argument", f"Nothing lies {place} a point.", "Give `to_ref` or `to_text`."
            )
        self._step = -1 if place == "before" else 1
        root = destination.observation.root
        dragged = _same_node(source, destination.observation)
        node = destination.item.node
        rows = _rows_of_one_list(root, dragged, node) if dragged else []
        self._row = next((row for row in rows if node in descendants(row)), None) or _row_around(root, node)
        self.drop_point = (self._row.frame or destination.frame).at(*_CORNERS[place])
        self._neighbour: Node | None = None
        """The row that will be on the dragged row's other side, if the drag passes over it."""
        self._labels = (source.item.label, destination.item.label) if source.item else None
        if dragged and rows:
            origin = next(index for index, row in enumerate(rows) if dragged in descendants(row))
            beside = rows.index(self._row) + self._step
            if origin == beside:
                raise ToolError("invalid_argument", f"It is {place} that already.", "Nothing need be done.")
            if (origin - beside) * self._step > 0:
                self._neighbour = rows[beside]

    @property
    def point_short_of_destination(self) -> Point | None:
        if self._neighbour is None or self._neighbour.frame is None:
            return None
        return self._neighbour.frame.at(*_CORNERS["after" if self._step < 0 else "before"])

    def has_made_way(self, observation: WindowObservation) -> bool:
        """Whether the neighbour has moved aside during the drag."""
        neighbour = self._neighbour
        if neighbour is None or neighbour.frame is None:
            return False
        alike = [each for each in descendants(observation.root) if _text_of(each) == _text_of(neighbour)]
        return bool(alike) and not any(each.contains(neighbour.frame.centre) for each in alike)

    def is_done(self, observation: WindowObservation) -> bool | None:
        """Whether the two are neighbours, in the right order. None if they cannot be found again."""
        found = [[item for item in observation.items if item.label == label] for label in self._labels or ()]
        if not found or not all(self._labels or ()) or any(len(items) != 1 for items in found):
            return None
        dragged, destination = (items[0].node for items in found)
        rows = _rows_of_one_list(observation.root, dragged, destination)
        if not rows:
            return None
        indexes = [
            next(index for index, row in enumerate(rows) if node in descendants(row))
            for node in (dragged, destination)
        ]
        return indexes[0] - indexes[1] == self._step


def _same_node(target: Target, observation: WindowObservation) -> Node | None:
    ref = target.item.ref if target.item else None
    return next((item.node for item in observation.items if item.ref == ref), None)


def _rows_of_one_list(root: Node, first: Node, second: Node) -> list[Node]:
    """The rows of the list in which both lie, in their order on screen. Empty if they are not in one list."""
    parent = [each for each in descendants(root) if {first, second} <= set(descendants(each))][-1]
    own = [row for row in parent.children if {first, second} & set(descendants(row))]
    frames = [row.frame for row in own if row.frame]
    # Two lists side by side are aligned too, but each is much larger than one of its items.
    if len(frames) != 2 or any(_holds_rows(row, node) for row in own for node in (first, second)):
        return []
    for across, along in ((0, 1), (1, 0)):
        if _is_aligned(frames[0], frames[1], across):
            aligned = {
                row: row.frame
                for row in parent.children
                if row.frame and row.has_size and _is_aligned(row.frame, frames[0], across)
            }
            return sorted(aligned, key=lambda row: aligned[row][along]) if set(own) <= aligned.keys() else []
    return []


def _holds_rows(container: Node, node: Node) -> bool:
    if container.role in _ROW_ROLES or node not in descendants(container):
        return False
    if any(each.role in _ROW_ROLES for each in descendants(container)):
        return True
    return bool(container.frame and node.frame and container.frame.height > 4 * node.frame.height)


def _is_aligned(first: Rect, second: Rect, axis: int) -> bool:
    return abs(first[axis] - second[axis]) <= _ALIGNMENT_POINTS


def _row_around(root: Node, node: Node) -> Node:
    rows = [each for each in descendants(root) if each.role in _ROW_ROLES and node in descendants(each)]
    return rows[-1] if rows else node


def _text_of(node: Node) -> list[str]:
    return [each.name or each.value for each in descendants(node)]
