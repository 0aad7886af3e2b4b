"""Reading a window's tree, within bounds of size, depth and time."""

import time
from collections import deque
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import Future, wait
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from macwright.core.context import CallContext
from macwright.gui.driver.accessibility import Node, run_in_daemon_thread
from macwright.gui.geometry import Rect

TOO_MANY, TOO_DEEP, TOO_LONG, TOO_SLOW = "too many nodes", "too deep", "too many rows", "timed out"
KEPT_CHANGING = "kept changing"
GRACE = 5
"""A query that is late no longer holds the walk up, but its answer counts for this many times as long."""
_AT_ONCE = 4
_QUERIES_WORTH = 40
"""How long a whole walk may take."""
_REREADS = 3
_HOLDERS = ("group", "list", "list_item", "table", "table_row", "table_cell", "tree_item", "web_area")
_OPENS = ("menu", "menu_item", "combo_box")
_LEAVES = (
    "separator",
    "scroll_bar",
    "slider",
    "spin_button",
    "text_field",
    "password",
    "check_box",
    "radio_button",
)


@dataclass(frozen=True)
class WalkLimits:
    nodes: int
    depth: int
    seconds: float


@dataclass(frozen=True, eq=False)
class _Visit:
    node: Node
    clip: Rect | None
    above: tuple["_Visit", ...] = ()
    """From its parent up to the root."""


class _Answer(NamedTuple):
    children: list[Node]
    torn: _Visit | None
    """The nearest element that still lives, if the app replaced a part of it while that was being read."""


class TreeWalk:
    """Breadth first, so that one long list cannot use up the budget of everything after it."""

    def __init__(
        self,
        limits: WalkLimits,
        children_of: Callable[[Node], list[Node]],
        known_slow: Collection[str],
        has_gone: Callable[[Node], bool] = lambda _node: False,
    ) -> None:
        self._limits = limits
        self._children_of = children_of
        self._known_slow = known_slow
        self._has_gone = has_gone
        self._has_hung = False
        self._waiting: deque[_Visit] = deque()
        self._seen: set[object] = set()
        self._torn: set[_Visit] = set()

    def fill(self, root: Node, clip: Rect, call: CallContext) -> None:
        deadline = time.monotonic() + _QUERIES_WORTH * self._limits.seconds
        self._read([_Visit(root, clip)], deadline, call)
        for _ in range(_REREADS):
            # A part is forgotten before it is read again, so that must have time to finish.
            if (
                self._torn
                and not self._has_hung
                and time.monotonic() < deadline - GRACE * self._limits.seconds
            ):
                self._read(self._forget_torn(), deadline, call)
        for visit in self._torn:
            visit.node.unread = visit.node.unread or KEPT_CHANGING

    def _read(self, visits: list[_Visit], deadline: float, call: CallContext) -> None:
        self._waiting.extend(visits)
        asked: dict[Future[_Answer], tuple[_Visit, float]] = {}
        while self._waiting or asked:
            call.check()
            now = time.monotonic()
            self._has_hung |= now > deadline
            ages = {future: now - began for future, (_, began) in asked.items()}
            if self._waiting and sum(age < self._limits.seconds for age in ages.values()) < _AT_ONCE:
                visit = self._waiting.popleft()
                visit.node.unread = self._reason_to_stop(visit)
                if not visit.node.unread:
                    asked[run_in_daemon_thread(partial(self._ask, visit))] = visit, now
                continue
            done, _ = wait(asked, self._limits.seconds / 4, "FIRST_COMPLETED")
            for future in [each for each in asked if each in done]:
                children, torn = future.result()
                self._take(asked.pop(future)[0], children)
                self._torn.update([torn] if torn else [])
            if late := [future for future in asked if ages[future] > GRACE * self._limits.seconds]:
                for future in late:
                    asked.pop(future)[0].node.unread = TOO_SLOW
                self._has_hung |= len(late) >= _AT_ONCE

    def _ask(self, visit: _Visit) -> _Answer:
        children = self._children_of(visit.node)
        if children:
            is_torn = any(_looks_dropped(child) and self._has_gone(child) for child in children)
        else:
            is_torn = _seldom_is_empty(visit) and self._has_gone(visit.node)
        if not is_torn:
            return _Answer(children, None)
        living = (each for each in (visit, *visit.above) if not (each.above and self._has_gone(each.node)))
        return _Answer(children, next(living))

    def _forget_torn(self) -> list[_Visit]:
        outermost = [visit for visit in self._torn if self._torn.isdisjoint(visit.above)]
        self._torn.clear()
        for visit in outermost:
            self._seen -= {
                node.identity or node for child in visit.node.children for node in descendants(child)
            }
            visit.node.children = []
        return outermost

    def _reason_to_stop(self, visit: _Visit) -> str:
        if self._has_hung or slow_key(visit.node) in self._known_slow:
            return TOO_SLOW
        if len(self._seen) >= self._limits.nodes:
            return TOO_MANY
        return TOO_DEEP if len(visit.above) >= self._limits.depth else ""

    def _take(self, visit: _Visit, children: list[Node]) -> None:
        parent = visit.node
        # An open menu reaches beyond its window.
        clip = None if parent.role in _OPENS else visit.clip
        clip = clip.intersection(parent.frame) if clip and parent.frame and parent.scrolls else clip
        for child in children:
            has_size = child.frame is not None and child.frame.area > 0
            if not child.visible or (child.identity and child.identity in self._seen):
                continue
            if child.frame and has_size and clip and child.role != "menu":
                child.frame = child.frame.intersection(clip)
                if not child.frame.area:
                    continue
            if len(self._seen) >= self._limits.nodes:
                parent.unread = TOO_MANY
                return
            self._seen.add(child.identity or child)
            parent.children.append(child)
            is_closed = child.role == "menu_item" and not {"selected", "expanded"} & set(child.states)
            if not is_closed and child.role not in _LEAVES:
                self._waiting.append(_Visit(child, clip, (visit, *visit.above)))


def _looks_dropped(node: Node) -> bool:
    """It lost its frame, and all of its states or none. One that is only hidden stays enabled."""
    return node.frame is None and (node.visible or "disabled" in node.states or node.role == "unknown")


def _seldom_is_empty(visit: _Visit) -> bool:
    """A native table's cells lie straight under it, by the hundred, and hold nothing."""
    is_native_cell = visit.node.role == "table_cell" and visit.above[0].node.role == "table"
    return bool(visit.above) and visit.node.role in _HOLDERS and not is_native_cell


def slow_key(node: Node) -> str:
    return node.identity or f"{node.role} {node.frame}"


def descendants(node: Node) -> Iterator[Node]:
    yield node
    for child in node.children:
        yield from descendants(child)
