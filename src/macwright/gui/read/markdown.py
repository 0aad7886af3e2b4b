"""An element and all that it holds, as blocks of Markdown."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from macwright.core.markdown import escape_inline
from macwright.gui.cell_addresses import CellRange
from macwright.gui.driver.accessibility import OBJECT_REPLACEMENT, Node
from macwright.gui.read import inline
from macwright.gui.read.blocks import Block, Path
from macwright.gui.read.contents import Contents
from macwright.gui.read.sheets import sheet_blocks
from macwright.gui.read.tables import lay_out

_LIST_MARKER = re.compile(r"(?:(\d{1,9})[.)]|[•◦▪■‣●○])\s*")
_MAX_HEADING_LEVEL = 6
_MAX_TABLE_COLUMNS = 1000
_ROWS_SEARCHED_FOR_A_HEADER = 4
_ONE_LINE_POINTS = 45


class MarkdownReader:
    """Reads lazily, so that the app is asked for little more than one page needs.

    Each method takes the `path` of its node, and in `start` the path within it at which to begin.
    """

    def __init__(self, contents: Contents, cells: CellRange | None = None) -> None:
        self._contents = contents
        self._cells = cells
        self._skips_toolbars = False

    def read(self, node: Node, start: Path) -> Iterator[Block]:
        self._skips_toolbars = node.role == "window"
        if self._is_rich_text(node):
            yield from _join_neighbours(lay_out(self._flow(node, (), start), None))
        elif node.role == "text_area" and node.value:  # Escaping would only spoil a plain text or a program.
            yield Block((), inline.plain_lines(node.value), is_markup=True)
        elif inline.is_inline(node):
            yield Block((), self._inline(node))
        else:
            yield from _join_neighbours(lay_out(self._blocks(node, (), start), None))

    def _blocks(self, node: Node, path: Path, start: Path) -> Iterator[Block]:
        if self._is_rich_text(node):
            yield from self._flow(node, path, start)
        elif node.sheet:
            if node.name and path and not start:
                yield Block(path, escape_inline(node.name))
            yield from sheet_blocks(node.sheet, self._cells, path, start, self._contents)
        elif node.role == "heading":
            marker = "#" * min(node.level or 2, _MAX_HEADING_LEVEL)
            if title := " ".join(self._text(node).split()):
                yield Block(path, title, marker=f"{marker} ")
        elif node.role in ("table", "list"):
            yield from self._collection(node, path, start)
        elif node.role in ("table_row", "list_item", "tree_item"):
            yield from self._item(node, path, start)
        elif node.is_preformatted:
            yield Block(path, self._code(node).strip("\n"), is_code=True)
        elif node.role == "text_area":
            yield from self._text_area(node, path, start)
        elif node.role == "tab":
            yield from self._tab(node, path, start)
        else:
            yield from self._flow(node, path, start)

    def _flow(self, node: Node, path: Path, start: Path, *, as_items: bool = False) -> Iterator[Block]:
        """The blocks of a node's children. Those that share a line make one paragraph."""
        paragraph = Block(path, "")
        previous = None
        is_empty = not start
        for index, child in self._contents.of(node, start[0] if start else 0):
            is_empty = False
            if child.role == "toolbar" and self._skips_toolbars:
                continue
            if as_items or not inline.is_inline(child) or self._is_rich_text(child):
                yield from _unless_blank(paragraph)
                paragraph = Block(path, "")
                previous = None
                inner_start = start[1:] if start and index == start[0] else ()
                read = self._item if as_items and child.role != "list" else self._blocks
                yield from read(child, (*path, index), inner_start)
            elif text := self._inline(child):
                joint = inline.joint(previous, paragraph.text, child, text) if previous else ""
                if previous is None or joint == "\n":
                    yield from _unless_blank(paragraph)
                    paragraph = Block((*path, index), text, joint or "\n\n", frame=child.frame)
                else:
                    paragraph = replace(paragraph, text=paragraph.text + joint + text)
                previous = child
        if is_empty and node.role not in ("web_area", "window", "table", "list"):
            paragraph = Block(path, inline.own_text(node), frame=node.frame)
        yield from _unless_blank(paragraph)

    def _collection(self, node: Node, path: Path, start: Path) -> Iterator[Block]:
        as_items = node.role == "list"
        header = None
        if start:
            top = islice(self._flow(node, path, (), as_items=as_items), _ROWS_SEARCHED_FOR_A_HEADER)
            header = next((block for block in top if len(block.cells) > 1), None)
        for number, block in enumerate(lay_out(self._flow(node, path, start, as_items=as_items), header)):
            yield block if number else replace(block, gap="\n\n")

    def _item(self, node: Node, path: Path, start: Path) -> Iterator[Block]:
        """A list's item, or a row."""
        indent = "  " * node.level if node.role == "tree_item" else ""
        if inline.is_inline(node):
            blocks = _unless_blank(Block(path, self._inline(node)))
        elif node.role in ("table_row", "tree_item") and (cells := self._cells_of(node)):
            if any(cells):
                yield Block(path, "", marker=indent, cells=cells)
            return
        else:
            blocks = self._flow(node, path, start)
        marker = None
        for block in _join_neighbours(blocks):
            if marker is None:
                found = _LIST_MARKER.match(block.text)
                marker = indent + (f"{found[1]}. " if found and found[1] else "- ")
                text = block.text[found.end() :] if found else block.text
                if not text:  # The page's marker is a block of its own.
                    continue
                yield replace(block, text=text, marker=marker + block.marker, gap="\n")
            else:
                gap = block.gap.replace("\n\n", "\n")
                lead = "" if gap == " " else " " * len(marker)
                yield replace(block, marker=lead + block.marker, gap=gap)

    def _cells_of(self, row: Node) -> tuple[str, ...]:
        """The texts of a row's cells, each in its column. None at all if it is no row of cells."""
        children = [child for _, child in self._contents.of(row)]
        row.children = children
        if row.role != "table_row" and not any(child.role == "table_cell" for child in children):
            return ()
        cells: list[str] = []
        for child in children:
            cells += [""] * (min(child.column or 0, _MAX_TABLE_COLUMNS) - len(cells))
            is_heading = child.role == "button" and child.name  # An app's column heading sorts its table.
            cells.append(escape_inline(child.name) if is_heading else self._text(child))
        return tuple(cells)

    def _tab(self, node: Node, path: Path, start: Path) -> Iterator[Block]:
        """A page's tab holds its own label, and GTK's holds all that it shows."""
        label = inline.own_text(node)
        if node.name and not start:
            yield Block(path, label, frame=node.frame)
        repeats = (label, escape_inline(node.name))
        yield from (
            block for block in self._flow(node, path, start) if block.cells or block.text not in repeats
        )

    def _text_area(self, node: Node, path: Path, start: Path) -> Iterator[Block]:
        if not node.value.strip():
            yield from self._flow(node, path, start)
            return
        if not start:
            yield Block(path, escape_inline(inline.plain_lines(node.value).strip()))
        for index, child in self._contents.of(node, start[0] if start else 0):
            if child.role == "table":  # Word's text only mentions a table, whose cells are elements.
                yield from self._blocks(child, (*path, index), start[1:] if start[:1] == (index,) else ())

    def _is_rich_text(self, node: Node) -> bool:
        """Whether it is a field whose children hold all its text, and its value only the loose words."""
        if node.role not in ("text_field", "text_area") or OBJECT_REPLACEMENT not in node.exact_value:
            return False
        loose = "".join(child.name for _, child in self._contents.of(node) if child.role == "static_text")
        return "".join(loose.split()) == "".join(node.value.split())

    def _inline(self, node: Node) -> str:
        text = self._text(node, may_be_inline=False) if inline.holds_others(node) else inline.own_text(node)
        return inline.link(text, node.url) if node.role == "link" else text

    def _text(self, node: Node, *, may_be_inline: bool = True) -> str:
        """All of a node's text, a line for each block."""
        if may_be_inline and inline.is_inline(node):
            return self._inline(node)
        read = self._text_area if node.role == "text_area" else self._flow
        blocks = _join_neighbours(lay_out(read(node, (), ()), None))
        return "".join(block.gap[0] + block.marker.lstrip("# ") + block.text for block in blocks)[1:]

    def _code(self, node: Node) -> str:
        children = [] if node.role == "static_text" and node.value else list(self._contents.of(node))
        return "".join(self._code(child) for _, child in children) or node.value or node.name


def _unless_blank(block: Block) -> Iterator[Block]:
    if block.text.strip():
        yield block


def _join_neighbours(blocks: Iterator[Block]) -> Iterator[Block]:
    """Keep short blocks that lie side by side on one line, as the boxes in a row of a page's grid do."""
    before = None
    for block in blocks:
        frame = None if block.marker or block.is_markup else block.frame
        is_beside = bool(
            before
            and frame
            and 1 < max(before.height, frame.height) <= _ONE_LINE_POINTS
            and before.y < frame.centre[1] < before.y + before.height
            and frame.x > before.x
        )
        yield replace(block, gap=" ") if is_beside else block
        before = frame
