"""Rows as a Markdown table."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from macwright.gui.read.blocks import Block


def row_line(cells: Sequence[str]) -> str:
    texts = (cell.strip().replace("\n", "<br>").replace("|", r"\|") for cell in cells)
    return f"| {' | '.join(texts)} |"


def header_lines(cells: Sequence[str]) -> str:
    return f"{row_line(cells)}\n{'|---' * len(cells)}|"


def lay_out(blocks: Iterable[Block], header: Block | None) -> Iterator[Block]:
    """Give the rows among the blocks their text. `header` is the table's, if the blocks start past it.

    Markdown needs a header, so the first row of several cells is taken for one. Until it comes, rows are a
    list's items.
    """
    gap = "\n\n"
    for block in blocks:
        if not block.cells:
            yield block
            gap = "\n\n"
            continue
        row = replace(block, cells=(), gap=gap)
        gap = "\n"
        if header and header.path < block.path:
            cells = block.cells + ("",) * (len(header.cells) - len(block.cells))
            top = f"{header_lines(header.cells)}\n"
            yield replace(row, text=row_line(cells), marker="", is_markup=True, page_header=top)
        elif len(block.cells) > 1:
            header = block
            text = header_lines(block.cells)
            yield replace(row, text=text, marker="", is_markup=True, gap="\n\n", is_header=True)
        else:
            yield replace(row, text=block.cells[0], marker=f"{block.marker}- ")
