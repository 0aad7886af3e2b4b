"""The grids of Numbers and Excel, as the screen reader TurnOver found them.

Numbers puts each table straight in a layout area, and gives a cell's text as its title. Excel describes its
table as "<sheet>Grid", counts its headings as row and column 0, and keeps text and address inside the cell.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from macwright.gui.cell_addresses import CellPosition, CellRange, parse_address
from macwright.gui.driver.accessibility import Node
from macwright.gui.driver.mac import ax, nodes
from macwright.gui.driver.mac.pool import pooled

_INDEXES = ("AXRowIndexRange", "AXColumnIndexRange")
_PART_ATTRIBUTES = ("AXTitle", "AXValue", "AXDescription", "AXChildren")
_MAX_PARTS = 6
_CELLS_SEARCHED_FOR_AN_ADDRESS = 60
_NUMBERS_REMARKS = re.compile(
    r"(?:(?:^|, )(?:Column header cell|Row header cell|Footer row cell|Is Editing))+$"
)


def is_sheet(found: nodes.Attributes, parent_role: str) -> bool:
    return found.get("AXRole") == "AXTable" and (parent_role == "AXLayoutArea" or _is_excels(found))


@dataclass(frozen=True)
class MacSheet:
    """The `Sheet` for a cell-based table."""

    ref: ax.Ref
    read_node: Callable[[ax.Ref], Node | None]

    @pooled
    def filled_cells_on_screen(self) -> list[Node]:
        cells = (self._node(cell, self._position(cell)) for cell in self._cells("AXVisibleRows"))
        return [cell for cell in cells if cell and (cell.value or "selected" in cell.states)]

    @pooled
    def last_cell(self) -> CellPosition:
        counts = ax.attributes(self.ref, ("AXRowCount", "AXColumnCount"))
        rows = counts.get("AXRowCount") or ax.count(self.ref, "AXRows") or 0
        columns = counts.get("AXColumnCount") or ax.count(self.ref, "AXColumns") or 0
        # A table that has only the rows on screen may count only those.
        corner = next(filter(None, map(self._position, self._cells("AXRows")[-1:])), CellPosition(0, 0))
        return CellPosition(
            max(corner.row, int(rows) - 1 - self._origin), max(corner.column, int(columns) - 1 - self._origin)
        )

    @pooled
    def readable_cells(self) -> CellRange | None:
        listed = list(filter(None, self._listed_cells))
        if not listed:
            return None
        if ax.attribute(self.ref, "AXRowCount") or ax.count(self.ref, "AXRows") != len(
            {at.row for at in listed}
        ):
            corners = (CellPosition(0, 0), self.last_cell())
            if all(at in listed or ax.is_element(self._ask_for(at)) for at in corners):
                return None
        rows, columns = zip(*listed, strict=True)
        return CellRange(range(min(rows), max(rows) + 1), range(min(columns), max(columns) + 1))

    @pooled
    def texts(self, positions: list[CellPosition]) -> list[str | None]:
        return [None if cell is None else _text(cell) for cell in map(self._cell_at, positions)]

    @pooled
    def cell(self, position: CellPosition) -> Node | None:
        return self._node(self._cell_at(position), position)

    def _node(self, cell: ax.Ref | None, position: CellPosition | None) -> Node | None:
        node = self.read_node(cell) if position else None
        if node and position:
            node.name = position.address
            node.value = _text(cell)
            # Excel disables every cell of a workbook that is only read-only.
            node.states = tuple(state for state in node.states if state != "disabled")
        return node

    def _cell_at(self, position: CellPosition) -> ax.Ref | None:
        cell = self._ask_for(position)
        # A merged cell answers for all that it spans, and an app may count from the first row on screen.
        if ax.is_element(cell) and self._position(cell) == position:
            return cell
        return self._listed_cells.get(position)

    def _ask_for(self, position: CellPosition) -> ax.Ref | None:
        indexes = [position.column + self._origin, position.row + self._origin]
        return ax.parameterised(self.ref, "AXCellForColumnAndRow", indexes)

    @cached_property
    def _listed_cells(self) -> dict[CellPosition | None, ax.Ref]:
        return {self._position(cell): cell for cell in self._cells("AXVisibleRows")}

    def _cells(self, rows_name: str) -> list[ax.Ref]:
        if rows_name == "AXVisibleRows" and (cells := ax.related_list(self.ref, "AXVisibleCells")):
            return cells
        rows = ax.related_list(self.ref, rows_name) or ax.children_with_role(self.ref, "AXRow")
        wanted = rows if rows_name == "AXVisibleRows" else rows[-1:]
        return [cell for row in wanted for cell in ax.related_list(row, "AXChildren")]

    def _position(self, cell: ax.Ref) -> CellPosition | None:
        """None for a heading."""
        indexes = _indexes(cell)
        if indexes is None or min(indexes) < self._origin:
            return None
        return CellPosition(indexes.row - self._origin, indexes.column - self._origin)

    @cached_property
    def _origin(self) -> int:
        """The index of row 1 and of column A. An address tells it in any language."""
        for cell in self._cells("AXVisibleRows")[:_CELLS_SEARCHED_FOR_AN_ADDRESS]:
            for part in islice(_parts(cell), 1, None):
                named = parse_address(nodes.text(part, "AXDescription"))
                indexes = _indexes(cell) if named else None
                if named and indexes:
                    return indexes.row - named.row
        return int(_is_excels(ax.attributes(self.ref, ("AXDescription",))))


def _is_excels(table: nodes.Attributes) -> bool:
    return nodes.text(table, "AXDescription").endswith("Grid")


def _indexes(cell: ax.Ref) -> CellPosition | None:
    found = ax.attributes(cell, _INDEXES)
    if len(found) < len(_INDEXES):
        return None
    return CellPosition(*(int(found[name][0]) for name in _INDEXES))


def _parts(cell: ax.Ref) -> Iterator[nodes.Attributes]:
    """The attributes of a cell, and then of the few elements in it."""
    waiting = [cell]
    for _ in range(_MAX_PARTS):
        if waiting:
            found = ax.attributes(waiting.pop(0), _PART_ATTRIBUTES)
            yield found
            waiting += ax.as_elements(found.get("AXChildren"))


def _text(cell: ax.Ref) -> str:
    for part in _parts(cell):
        value = part.get("AXValue")
        text = f"{value:.15g}" if isinstance(value, int | float) else nodes.text(part, "AXValue")
        if shown := _NUMBERS_REMARKS.sub("", nodes.text(part, "AXTitle")) or text:
            return shown
    return ""
