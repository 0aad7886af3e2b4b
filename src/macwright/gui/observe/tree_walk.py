"""Reading a window's accessibility tree, within bounds of size, depth and time.

Reading one element's children is a query to its app, which may answer late or never. So a few queries run
at once, each on a thread that can be abandoned. An element whose children were not read says why in
`unread`. The app may also replace part of the tree during the walk. Such a torn part is read again.
"""

import time
from collections import deque
from collections.abc import Callable, Collection, Hashable, Iterator
from concurrent.futures import Future, wait
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from macwright.core.context import CallContext
from macwright.gui.driver.accessibility import Node, start_query
from macwright.gui.geometry import Rect
from macwright.gui.observe.off_screen import is_squeezed_out, sides_beyond

# The values of `Node.unread`. Results show them, in outlines and as the keys of `left_out`.
TOO_MANY_NODES = "too many nodes"
TOO_DEEP = "too deep"
TOO_MANY_ROWS = "too many rows"
TOO_SLOW = "timed out"
KEPT_CHANGING = "kept changing"

GRACE_FACTOR = 5
"""A late query no longer holds up the walk, but its answer is accepted for this many times its limit."""
_WALK_TIME_FACTOR = 40
"""A whole walk may take this many times the limit of one query."""
_SHEET_TIME_FACTOR = 5
"""A sheet's one query reads every cell on screen, so it gets this many times as long."""
_MAX_STRETCHED_SECONDS = 0.8
"""With this, a whole walk still ends within a call's time."""
_CONCURRENT_QUERIES = 4
_POLLS_PER_QUERY = 4
_MAX_REREADS = 3
_PARENT_ROLES = ("group", "list", "list_item", "table", "table_row", "table_cell", "tree_item", "web_area")
_MENU_ROLES = ("menu", "menu_item", "combo_box")
_LEAF_ROLES = (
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
    """The bounds of one walk."""

    nodes: int
    depth: int
    seconds: float
    """For one query."""

    def for_load(self, load_per_core: float) -> "WalkLimits":
        """On a busy computer a healthy app answers late too, and OCR in its place would be slower still."""
        stretched = min(self.seconds * load_per_core, _MAX_STRETCHED_SECONDS)
        return replace(self, seconds=max(self.seconds, stretched))


@dataclass(frozen=True, eq=False)
class _Visit:
    """A node whose children are to be read."""

    node: Node
    clip: Rect | None
    """The area in which its children can be seen."""
    ancestors: tuple["_Visit", ...] = ()
    """From its parent up to the root."""


class _Query(NamedTuple):
    visit: _Visit
    started_at: float


class _Answer(NamedTuple):
    children: list[Node]
    torn: _Visit | None
    """The nearest element that still exists, if the app replaced a part of it while that was being read."""


class TreeWalk:
    """One walk of a tree. It is breadth first, so that one long list cannot use up the whole budget."""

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
        self._grace_seconds = GRACE_FACTOR * limits.seconds
        self._has_hung = False
        self._queue: deque[_Visit] = deque()
        self._seen: set[Hashable] = set()
        self._torn: set[_Visit] = set()
        self.unanswered: list[Node] = []
        """The elements whose own query timed out. Others may be left unread because of them."""

    def fill(self, root: Node, clip: Rect, call: CallContext) -> None:
        """Add to `root` its descendants that can be seen within `clip`."""
        deadline = time.monotonic() + _WALK_TIME_FACTOR * self._limits.seconds
        self._read([_Visit(root, clip)], deadline, call)
        for _ in range(_MAX_REREADS):
            # A torn part is discarded before it is read again, so there must be time to finish.
            has_time = time.monotonic() < deadline - self._grace_seconds
            if self._torn and has_time and not self._has_hung:
                self._read(self._discard_torn(), deadline, call)
        for visit in self._torn:
            visit.node.unread = visit.node.unread or KEPT_CHANGING

    def _read(self, visits: list[_Visit], deadline: float, call: CallContext) -> None:
        self._queue.extend(visits)
        running: dict[Future[_Answer], _Query] = {}
        while self._queue or running:
            call.check()
            now = time.monotonic()
            if now > deadline:
                self._has_hung = True
            on_time = [query for query in running.values() if now - query.started_at < self._limits.seconds]
            if self._queue and len(on_time) < _CONCURRENT_QUERIES:
                visit = self._queue.popleft()
                visit.node.unread = self._reason_to_skip(visit)
                if not visit.node.unread:
                    running[start_query(partial(self._query_children, visit))] = _Query(visit, now)
            else:
                self._collect_answers(running)
                self._abandon_overdue(running, now)

    def _collect_answers(self, running: dict[Future[_Answer], _Query]) -> None:
        done, _ = wait(running, self._limits.seconds / _POLLS_PER_QUERY, "FIRST_COMPLETED")
        for future in [each for each in running if each in done]:  # In the order in which they were started.
            visit = running.pop(future).visit
            try:
                children, torn = future.result()
            except TimeoutError:
                self._give_up(visit.node)
                continue
            self._add_children(visit, children)
            if torn:
                self._torn.add(torn)

    def _abandon_overdue(self, running: dict[Future[_Answer], _Query], now: float) -> None:
        overdue = [future for future, query in running.items() if self._is_overdue(query, now)]
        for future in overdue:
            self._give_up(running.pop(future).visit.node)
        if len(overdue) >= _CONCURRENT_QUERIES:
            self._has_hung = True

    def _give_up(self, node: Node) -> None:
        node.unread = TOO_SLOW
        self.unanswered.append(node)

    def _is_overdue(self, query: _Query, now: float) -> bool:
        factor = _SHEET_TIME_FACTOR if query.visit.node.sheet else 1
        return now - query.started_at > factor * self._grace_seconds

    def _query_children(self, visit: _Visit) -> _Answer:
        children = self._children_of(visit.node)
        if children:
            is_torn = any(_looks_dropped(child) and self._has_gone(child) for child in children)
        else:
            is_torn = _usually_has_children(visit) and self._has_gone(visit.node)
        return _Answer(children, self._nearest_existing(visit) if is_torn else None)

    def _nearest_existing(self, visit: _Visit) -> _Visit:
        """The visit itself or its closest ancestor that the app still has. At worst, the root."""
        while visit.ancestors and self._has_gone(visit.node):
            visit = visit.ancestors[0]
        return visit

    def _discard_torn(self) -> list[_Visit]:
        """Empty the outermost torn parts, and return them to be read again."""
        outermost = [visit for visit in self._torn if self._torn.isdisjoint(visit.ancestors)]
        self._torn.clear()
        for visit in outermost:
            for child in visit.node.children:
                self._seen -= {each.key for each in descendants(child)}
            visit.node.children = []
        return outermost

    def _reason_to_skip(self, visit: _Visit) -> str:
        if self._has_hung or slow_key(visit.node) in self._known_slow:
            return TOO_SLOW
        if len(self._seen) >= self._limits.nodes:
            return TOO_MANY_NODES
        if len(visit.ancestors) >= self._limits.depth:
            return TOO_DEEP
        return ""

    def _add_children(self, visit: _Visit, children: list[Node]) -> None:
        parent = visit.node
        parent.scrolls |= any(child.scroll_position is not None for child in children)
        clip = _clip_for_children(visit)
        scroller = next((each.node for each in (visit, *visit.ancestors) if each.node.scrolls), None)
        for child in children:
            if _is_hidden(child) or child.key in self._seen:
                continue
            if clip and child.role != "menu" and not child.has_own_window:
                if scroller:
                    scroller.off_screen |= sides_beyond(child, clip)
                if not _clip_frame(child, clip):
                    continue
            if parent.sheet:  # Its cells have all been read, and are as many as the screen holds.
                parent.children.append(child)
                continue
            if len(self._seen) >= self._limits.nodes:
                parent.unread = TOO_MANY_NODES
                return
            self._seen.add(child.key)
            parent.children.append(child)
            if not (child.is_leaf or child.role in _LEAF_ROLES or _is_closed_menu(child, parent)):
                self._queue.append(_Visit(child, clip, (visit, *visit.ancestors)))


def slow_key(node: Node) -> str:
    """What identifies an element that timed out, from one call to the next."""
    return node.identity or f"{node.role} {node.frame}"


def descendants(node: Node) -> Iterator[Node]:
    """The node itself, and then everything under it, depth first."""
    yield node
    for child in node.children:
        yield from descendants(child)


def _is_hidden(node: Node) -> bool:
    # LibreOffice keeps a second menu bar, without a height, whose menus all claim to be on screen.
    return not node.visible or (node.role == "menu_bar" and node.frame is not None and not node.has_size)


def _is_closed_menu(node: Node, parent: Node) -> bool:
    is_title = node.role == "menu_item" or (node.role == "menu" and parent.role in ("menu_bar", "menu"))
    return is_title and not {"selected", "expanded"} & set(node.states)


def _clip_frame(node: Node, clip: Rect) -> bool:
    """Cut a node's frame to what can be seen of it. False if that is nothing."""
    if node.frame is None or not node.has_size:
        return True
    if is_squeezed_out(node.frame, clip):
        return False
    node.frame = node.frame.intersection(clip)
    return node.has_size


def _clip_for_children(visit: _Visit) -> Rect | None:
    node = visit.node
    if node.role in _MENU_ROLES:
        return None  # An open menu reaches beyond its window.
    if node.has_own_window:
        return node.frame
    if visit.clip and node.frame and node.scrolls:
        return visit.clip.intersection(node.frame)
    return visit.clip


def _looks_dropped(node: Node) -> bool:
    """Whether it lost its frame, and either all of its states or none. A hidden element stays enabled."""
    return node.frame is None and (node.visible or "disabled" in node.states or node.role == "unknown")


def _usually_has_children(visit: _Visit) -> bool:
    if not visit.ancestors:
        return False
    # A native table's cells lie straight under it, by the hundred, and hold nothing.
    is_native_cell = visit.node.role == "table_cell" and visit.ancestors[0].node.role == "table"
    return visit.node.role in _PARENT_ROLES and not is_native_cell
