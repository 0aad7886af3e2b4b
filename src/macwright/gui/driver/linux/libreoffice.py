"""LibreOffice's own widgets: Calc's sheet of billions of cells, and Writer's text."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby, product
from typing import Any, NamedTuple

from macwright.gui.cell_addresses import MAX_ROWS, CellPosition, parse_address
from macwright.gui.driver.accessibility import Action, Node
from macwright.gui.driver.linux.bus import Accessible, as_accessible, ask, ask_all
from macwright.gui.driver.linux.direct import (
    SCREEN_COORDINATES,
    DirectElement,
    addresses_in,
    hit_test,
    node_of,
    state_of,
    steps_down,
)
from macwright.gui.geometry import Rect

_FLOWS_TO = 10
_FLOWS_FROM = 11
_TABLE_CELL = 56
_DOCUMENT_TEXT = 94
_LEAF_ROLES = ("button", "switch", "check_box", "radio_button", "static_text", "text_field")
_PREVIOUS_LINE, _NEXT_LINE, _PREVIOUS_PAGE, _NEXT_PAGE = range(4)
_MAX_PAGES_AT_ONCE = 200
_SCROLL_ROUNDS = 10
_SPARE_LINES = 3
"""How much more than a screenful Calc's scroll bars reach past the last cell that is used or shown."""


@dataclass(frozen=True)
class OfficeElement(DirectElement):
    """An element in a window of LibreOffice.

    Until the pointer has been in the window, its own widgets leave the height of GTK's menu bar out of their
    frames, while the GTK widgets among them do not. A child as large as its parent shows which it is.
    """

    frame: Rect | None = None

    def adopt(self, address: Accessible, node: Node) -> None:
        node.is_leaf = node.role in _LEAF_ROLES
        shift = self.shift
        if node.frame:
            if self.frame and (node.frame.x, *node.frame[2:]) == (self.frame.x, *self.frame[2:]):
                shift = self.frame.y - node.frame.y
            node.frame = node.frame._replace(y=node.frame.y + shift)
        if node.role == "table" and (ask(address.get("Table.NRows")) or 0) >= MAX_ROWS:
            node.handle = node.sheet = CalcSheet(address, shift, node.frame)
        elif node.role == "web_area" and ask(address.call("Accessible.GetRole")) == _DOCUMENT_TEXT:
            node.handle = WriterText(address, shift, node.frame)
        else:
            node.handle = OfficeElement(address, shift, node.frame)

    def read(self) -> Node | None:
        return OfficeElement(self.accessible, self.shift).read_all([self.accessible])[0]

    @property
    def reported_frame(self) -> Rect:
        """Its frame as LibreOffice has it."""
        frame = self.frame or Rect(0, 0, 0, 0)
        return frame._replace(y=frame.y - self.shift)

    def beyond(self, across: int, down: int) -> Node:
        """A stand-in for what lies off screen on one side."""
        x, y, width, height = self.frame or Rect(0, 0, 0, 0)
        return Node("group", frame=Rect(x + across * width, y + down * height, width, height))


class _Cell(NamedTuple):
    position: CellPosition
    accessible: Accessible
    text: str


@dataclass(frozen=True)
class CalcSheet(OfficeElement):
    """The `Sheet` of Calc, and its `Element`."""

    def children(self) -> list[Node]:
        rows, columns = self._visible_lines()
        if not (rows and columns):
            return []
        cells = self._cells(list(map(CellPosition._make, product(rows, columns))))
        filled = [cell for cell in cells if cell.text]
        last = self.last_cell()
        sides = {
            (0, -1): rows[0] > 0 or rows[-1] - rows[0] >= len(rows) + _SPARE_LINES,
            (-1, 0): columns[0] > 0,
            (0, 1): last.row > rows[-1] + len(rows) + _SPARE_LINES,
            (1, 0): last.column > columns[-1] + len(columns) + _SPARE_LINES,
        }
        return [*self._nodes(filled), *(self.beyond(*side) for side, has_more in sides.items() if has_more)]

    def last_cell(self) -> CellPosition:
        """Only the scroll bars tell how far the sheet is used."""
        ends = (bar and ask(bar.get("Value.MaximumValue")) for bar in self._scroll_bars())
        return CellPosition(*(int(end or MAX_ROWS - 1) for end in ends))

    def scroll_to(self, position: CellPosition) -> bool:
        """Calc's cells do not scroll on request, nor can its bars be set. They do turn pages and lines."""
        for axis, (bar, wanted) in enumerate(zip(self._scroll_bars(), position, strict=True)):
            for _ in range(_SCROLL_ROUNDS):  # Lines differ in size, so a page is only an estimate.
                shown = self._visible_lines()[axis]
                if bar is None or not shown or wanted in shown[:-1]:
                    break
                distance = wanted - shown[len(shown) // 2]
                pages, lines = divmod(abs(distance), len(shown))
                page, line = (_NEXT_PAGE, _NEXT_LINE) if distance > 0 else (_PREVIOUS_PAGE, _PREVIOUS_LINE)
                steps = [page] * min(pages, _MAX_PAGES_AT_ONCE) or [line] * lines
                ask_all([bar.call("Action.DoAction", "i", step) for step in steps])
        return True

    def readable_cells(self) -> None:
        return None

    def texts(self, positions: list[CellPosition]) -> list[str | None]:
        found = {cell.position: cell.text for cell in self._cells(positions)}
        return list(map(found.get, positions))

    def cell(self, position: CellPosition) -> Node | None:
        return next(iter(self._nodes(self._cells([position]))), None)

    def _scroll_bars(self) -> tuple[Accessible | None, Accessible | None]:
        """The upright one, and the other."""
        document = as_accessible(ask(self.accessible.get("Accessible.Parent"))) or self.accessible
        pane = as_accessible(ask(document.get("Accessible.Parent"))) or document
        bars = {
            bar.frame.height > bar.frame.width: bar.handle.accessible
            for bar in DirectElement(pane).children()
            if bar.role == "scroll_bar" and bar.frame and isinstance(bar.handle, DirectElement)
        }
        return bars.get(True), bars.get(False)

    def _cells(self, positions: list[CellPosition]) -> list[_Cell]:
        answers = ask_all([self.accessible.call("Table.GetAccessibleAt", "ii", *each) for each in positions])
        found = {at: cell for at, cell in zip(positions, map(as_accessible, answers), strict=True) if cell}
        texts = ask_all([each.call("Text.GetText", "ii", 0, -1) for each in found.values()])
        return [_Cell(*pair, text or "") for pair, text in zip(found.items(), texts, strict=True)]

    def _nodes(self, cells: list[_Cell]) -> list[Node]:
        states = ask_all([cell.accessible.call("Accessible.GetState") for cell in cells])
        frames = ask_all(
            [cell.accessible.call("Component.GetExtents", "u", SCREEN_COORDINATES) for cell in cells]
        )
        nodes = []
        for cell, state, extents in zip(cells, states, frames, strict=True):
            node = node_of(state_of(state), _TABLE_CELL, cell.position.address, extents)
            node.value = node.exact_value = cell.text
            node.frame = node.frame and node.frame._replace(y=node.frame.y + self.shift)
            node.identity = f"{self.accessible.identity}/{node.name}"  # Its own changes with each read.
            node.is_leaf = True
            node.handle = _CalcCell(
                cell.accessible, self.shift, scroll=partial(self.scroll_to, cell.position)
            )
            nodes.append(node)
        return nodes

    def _visible_lines(self) -> tuple[list[int], list[int]]:
        """The rows and the columns on screen. They have gaps where lines are hidden, or headings frozen."""
        frame = self.reported_frame
        left, _, right, bottom = map(round, frame.edges)
        points = [(right - 2, y) for y in steps_down(frame)]
        points += [(x, bottom - 2) for x in range(left + 1, right, 20)]
        cells = addresses_in(ask_all([hit_test(self.accessible, *point) for point in points]))
        names = ask_all([cell.get("Accessible.Name") for cell in cells])
        positions = list(filter(None, (parse_address(name or "") for name in names)))
        return sorted({each.row for each in positions}), sorted({each.column for each in positions})


@dataclass(frozen=True)
class _CalcCell(OfficeElement):
    scroll: Callable[[], bool] = field(kw_only=True)

    def perform(self, action: Action, *arguments: Any) -> bool:
        return self.scroll() if action == "scroll_into_view" else super().perform(action, *arguments)


@dataclass(frozen=True)
class WriterText(OfficeElement):
    """Writer's document. Its children are the paragraphs on screen, each linked to the next and the last."""

    def children(self) -> list[Node]:
        addresses = self.child_addresses()
        nodes = {at: node for at, node in zip(addresses, self.read_all(addresses), strict=True) if node}
        if any(node.frame and node.frame.area == 1 for node in nodes.values()):
            self._mend_frames(nodes)
        paragraphs = [at for at, node in nodes.items() if node.role in ("text_area", "heading")]
        before = [self.beyond(0, -1)] if paragraphs and _neighbour(paragraphs[0], _FLOWS_FROM) else []
        after = [self.beyond(0, 1)] if paragraphs and _neighbour(paragraphs[-1], _FLOWS_TO) else []
        return [*before, *nodes.values(), *after]

    def contents(self, start: int) -> Iterator[tuple[int, Node]]:
        paragraphs = self._all_paragraphs()
        parents = ask_all([each.get("Accessible.Parent") for each in paragraphs])
        cells = [each if each != self.accessible else None for each in map(as_accessible, parents)]
        runs = groupby(zip(paragraphs, cells, strict=True), lambda pair: pair[1] is not None)
        index = 0
        for is_table, run in runs:
            pairs = list(run)
            if not is_table:
                found = self.read_lazily([paragraph for paragraph, _ in pairs], max(0, start - index))
                yield from ((index + number, node) for number, node in found)
            elif index >= start:
                yield index, self._table(pairs)
            index += 1 if is_table else len(pairs)

    def _all_paragraphs(self) -> list[Accessible]:
        first = self.accessible
        while not _has_text(first) and (inside := DirectElement(first).child_addresses()):
            first = next(filter(_has_text, inside), inside[0])
        return [*reversed(list(_flow(first, _FLOWS_FROM))), first, *_flow(first, _FLOWS_TO)]

    def _table(self, pairs: list[tuple[Accessible, Accessible | None]]) -> Node:
        """A table, put together from its paragraphs and the addresses of their cells."""
        rows: list[Node] = []
        previous = None
        for cell, run in groupby(pairs, lambda pair: pair[1]):
            position = parse_address((cell and ask(cell.get("Accessible.Name"))) or "")
            if not (position and previous and position.row == previous.row):
                rows.append(Node("table_row"))
            previous = position
            paragraphs = self.read_all([paragraph for paragraph, _ in run], as_content=True)
            rows[-1].children.append(Node("table_cell", children=list(filter(None, paragraphs))))
        return Node("table", children=rows)

    def _mend_frames(self, nodes: dict[Accessible, Node]) -> None:
        """A paragraph that was once read off screen has no frame when it scrolls in. A hit test finds it."""
        frame = self.reported_frame
        heights = steps_down(frame)
        hits = map(as_accessible, ask_all([hit_test(self.accessible, frame.centre[0], y) for y in heights]))
        for address, run in groupby(zip(hits, heights, strict=True), lambda pair: pair[0]):
            found = [y + self.shift for _, y in run]
            node = nodes.get(address) if address else None
            if node and node.frame and node.frame.area == 1:
                node.frame = Rect(frame.x, found[0] - 1, frame.width, found[-1] - found[0] + 3)


def root_pane(accessible: Accessible, frame: Rect | None, parent: Rect | None) -> OfficeElement:
    """The element that holds all of LibreOffice's own widgets. It fills its parent, which is GTK's."""
    if frame and parent and frame[2:] == parent[2:]:
        return OfficeElement(accessible, parent.y - frame.y, parent)
    return OfficeElement(accessible, 0, frame)


def _has_text(accessible: Accessible) -> bool:
    return ask(accessible.get("Text.CharacterCount")) is not None


def _neighbour(paragraph: Accessible, relation: int) -> Accessible | None:
    relations = dict(ask(paragraph.call("Accessible.GetRelationSet")) or ())
    return next(iter(addresses_in(relations.get(relation, ()))), None)


def _flow(paragraph: Accessible, relation: int) -> Iterator[Accessible]:
    seen = {paragraph}
    while (following := _neighbour(paragraph, relation)) and following not in seen:
        paragraph = following
        seen.add(paragraph)
        yield paragraph
