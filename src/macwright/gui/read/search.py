"""Looking for an element among those that are off screen."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from macwright.core.context import CallContext
from macwright.gui.cell_addresses import CellPosition
from macwright.gui.driver.accessibility import Node
from macwright.gui.geometry import Rect
from macwright.gui.observe.off_screen import is_squeezed_out
from macwright.gui.read.contents import Contents, Gathered, unread
from macwright.gui.read.inline import holds_others, is_inline
from macwright.gui.read.sheets import filled_rows

SEARCH_SECONDS = 20


@dataclass
class _Extent:
    """How much a search has met in one scrolling element."""

    count: int = 0
    in_view: int = 0
    top: float = float("inf")
    bottom: float = float("-inf")


@dataclass(frozen=True)
class Hit:
    """An element that is off screen."""

    node: Node
    ancestors: tuple[Node, ...]
    """From its parent up."""
    scroller: Node
    """The node of the observation in which it was found."""
    _order: int = 0
    _extent: _Extent = field(default_factory=_Extent)

    @property
    def scroll_position(self) -> float:
        """A position of the scroll bar that shows it: the share of the content that lies before it."""
        frame = self.node.frame
        extent = self._extent
        if frame and _is_placed(frame) and extent.bottom - extent.top > frame.height:
            return (frame.y - extent.top) / (extent.bottom - extent.top - frame.height)
        # Without frames the share is rough, so aim for the middle of the view.
        return max(0, self._order - extent.in_view / 2) / max(1, extent.count - extent.in_view)


def search(root: Node, is_wanted: Callable[[Node], bool], call: CallContext) -> Gathered[Hit]:
    """The wanted elements that are out of view, in the parts of an observed tree that hold more."""
    contents = Contents()

    def hits() -> Iterator[Hit]:
        for scroller in _outermost_with_more(root):
            extent = _Extent()
            for node, ancestors, view in _descendants(unread(scroller), (), scroller.frame, contents):
                if _is_in_view(node, view):
                    extent.in_view += 1
                elif is_wanted(node):
                    yield Hit(node, ancestors, scroller, extent.count, extent)
                extent.count += 1
                if node.frame and _is_placed(node.frame):
                    extent.top = min(extent.top, node.frame.y)
                    extent.bottom = max(extent.bottom, node.frame.y + node.frame.height)

    return contents.gather(hits(), SEARCH_SECONDS, call)


def without_repeats(hits: list[Hit]) -> list[Hit]:
    """Without the text in a link, a cell or a heading that was itself found, by the same words."""
    labels = {hit.node: hit.node.name or hit.node.value for hit in hits}
    return [
        hit for hit in hits if not any(labels[hit.node] in labels.get(each, "") for each in hit.ancestors)
    ]


def _outermost_with_more(node: Node) -> Iterator[Node]:
    if node.off_screen:
        yield node
    else:
        for child in node.children:
            yield from _outermost_with_more(child)


def _descendants(
    node: Node, ancestors: tuple[Node, ...], view: Rect | None, contents: Contents
) -> Iterator[tuple[Node, tuple[Node, ...], Rect | None]]:
    """Everything under a node, each with its ancestors and the area in which it could be seen."""
    ancestors = (node, *ancestors)
    if node.sheet:
        for row, texts in filled_rows(node.sheet, None, 0, contents):
            for column, text in texts.items():
                yield Node("table_cell", CellPosition(row, column).address, text), ancestors, None
        return
    if view and node.scrolls and node.frame:
        view = view.intersection(node.frame)
    for _, child in contents.of(node):
        yield child, ancestors, view
        if not is_inline(child) or holds_others(child):
            yield from _descendants(child, ancestors, view, contents)


def _is_in_view(node: Node, view: Rect | None) -> bool:
    if not (view and node.frame) or is_squeezed_out(node.frame, view):
        return False
    return node.frame.intersection(view).area > 1


def _is_placed(frame: Rect) -> bool:
    """Whether it is a true frame. Some apps give what is off screen a frame of one point."""
    return min(frame.width, frame.height) > 1
