"""The grids of Numbers and Excel, as the screen reader TurnOver's modules for those apps describe them.

Assumed: only the rows on screen are children, and only Numbers gives other cells by their indexes.
"""

from string import ascii_uppercase

from tests.fake_frameworks.apps.controls import ScrollArea
from tests.fake_frameworks.model.element import Element
from tests.fake_frameworks.model.geometry import Range

_CELL_WIDTH = 90
_CELL_HEIGHT = 24


class _Grid(Element):
    def __init__(self, frame, rows, first_index, **attributes):
        x, y, width, _ = frame
        super().__init__("AXTable", (x, y, width, _CELL_HEIGHT * len(rows)), **attributes)
        self.selected = None
        """The address of the cell that was last clicked."""
        for down, texts in enumerate(rows):
            top = y + _CELL_HEIGHT * down
            row = Element("AXRow", (x, top, width, _CELL_HEIGHT))
            for across, text in enumerate(texts):
                address = f"{ascii_uppercase[across]}{down + 1}"
                cell = self._cell((x + _CELL_WIDTH * across, top, _CELL_WIDTH, _CELL_HEIGHT), text, address)
                cell.attributes.update(
                    AXRowIndexRange=Range(first_index + down, 1),
                    AXColumnIndexRange=Range(first_index + across, 1),
                    AXSelected=lambda address=address: self.selected == address,
                )
                cell.on_click = lambda address=address: setattr(self, "selected", address)
                row.add(cell)
            self.add(row)
        self.attributes.update(AXChildren=self.drawn_children, AXRows=self.drawn_children)

    def _cell(self, frame, text, address):
        raise NotImplementedError

    def drawn_children(self):
        view = next(each for each in self.lineage() if each.is_scroll_view).screen_frame
        return [row for row in self.children if view.shared_area(row.screen_frame)]


class NumbersTable(_Grid):
    """A cell's title is its text, and then remarks."""

    def __init__(self, name, frame, rows):
        super().__init__(frame, rows, 0, AXDescription=name, AXRowCount=len(rows), AXColumnCount=len(rows[0]))
        self.attributes["AXVisibleCells"] = lambda: [
            cell for row in self.drawn_children() for cell in row.children
        ]
        self.parameterised["AXCellForColumnAndRow"] = lambda at: self.children[at[1]].children[at[0]]

    def _cell(self, frame, text, address):
        remark = "Column header cell" if address[1:] == "1" else ""
        return Element("AXCell", frame, AXTitle=", ".join(filter(None, (text, remark))))


class ExcelGrid(_Grid):
    """Row 1 and column A have the index 1. This workbook is read-only, so its cells are disabled."""

    def __init__(self, name, frame, rows):
        super().__init__(frame, rows, 1, AXDescription=f"{name}Grid")

    def _cell(self, frame, text, address):
        return Element(
            "AXCell",
            frame,
            Element("AXTextArea", frame, AXValue=text, AXDescription=address),
            AXEnabled=False,
        )


def canvas(frame, *tables):
    """The scrolling area that holds the tables."""
    x, y, width, _ = frame
    height = max(table.frame.y + table.frame.height for table in tables) - y
    return ScrollArea(frame, Element("AXLayoutArea", (x, y, width, height), *tables))
