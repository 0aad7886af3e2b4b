"""Blocks of Markdown, and filling a page with them.

A block knows its path of child indexes. So a later page starts there, without reading what came before.
"""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from macwright.core.markdown import code_fence, escape_line_start
from macwright.core.results import compact_json
from macwright.gui.geometry import Rect

Path = tuple[int, ...]


@dataclass(frozen=True)
class Block:
    """A paragraph, a heading, a list's item or a table's row."""

    path: Path
    text: str
    gap: str = "\n\n"
    """What parts it from the block before."""
    marker: str = ""
    """What its first line starts with. The others are indented as far."""
    is_markup: bool = False
    """Its text is final. Otherwise each line's start is still to be escaped."""
    is_code: bool = False
    cells: tuple[str, ...] = ()
    """In place of `text`, for a row whose table has not laid it out yet."""
    page_header: str = ""
    """What must come before it if it starts a page: its table's header."""
    frame: Rect | None = None
    is_header: bool = False
    """It is the row that names a table's columns."""
    sheet_texts: tuple[str, ...] = ()
    """For a spreadsheet's row: its cells, without its number."""
    left_out: int = 0
    """How many rows or paragraphs a filter took out of it. If it took all, there is no text."""

    def render(self, text: str) -> str:
        """Its Markdown, with this part of its text."""
        lines = text.split("\n")
        if self.is_code:
            lines = [code_fence(text), *lines, code_fence(text)]
        elif not self.is_markup:
            lines = [escape_line_start(line.strip()) for line in lines]
        return self.marker + f"\n{' ' * len(self.marker)}".join(lines)


class Position(NamedTuple):
    """Where a page starts."""

    path: Path = ()
    offset: int = 0
    """Into the text of that block."""


class Piece(NamedTuple):
    """One block's share of a page."""

    markdown: str
    start: Position
    fits: bool = True
    """False for the last piece of a full page. It only says where the next page starts."""
    left_out: int = 0


def fill_page(blocks: Iterator[Block], start: Position, room: int) -> Iterator[Piece]:
    """As many blocks as take `room` characters of JSON. Only a block that fills half a page is split."""
    whole_room = room
    for block in blocks:
        if block.left_out and not block.text:
            yield Piece("", Position(block.path), left_out=block.left_out)
            continue
        offset = start.offset if block.path == start.path else 0
        lead = block.page_header if room == whole_room else block.gap
        text = block.text[offset:]
        markdown = lead + block.render(text)
        size = _size(markdown)
        if size > room:
            if size > whole_room // 2 and room > whole_room // 4:
                length = _fitting_length(block, text, room - _size(lead))
                yield Piece(
                    lead + block.render(text[:length].removesuffix("\n")), Position(block.path, offset)
                )
                offset += length
            yield Piece("", Position(block.path, offset), fits=False)
            return
        room -= size
        yield Piece(markdown, Position(block.path, offset), left_out=block.left_out)


def _fitting_length(block: Block, text: str, room: int) -> int:
    """How much of the text fits, up to the end of a line or a word if one is near. At least one character."""
    lengths = range(1, min(len(text), room) + 1)
    length = bisect_right(lengths, room, key=lambda each: _size(block.render(text[:each])))
    for separator in "\n ":
        end = text.rfind(separator, 0, length) + 1
        if end > length // 2:
            return end
    return max(1, length)


def _size(text: str) -> int:
    return len(compact_json(text)) - len('""')
