"""Which rows some pages of an SQLite database hold. The format is at https://sqlite.org/fileformat2.html.

A table's rows are on its leaf pages, in order of ROWID. A long row continues on a chain of overflow pages.
"""

import struct
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

PAGE_SIZES = frozenset(2**power for power in range(9, 17))
HEADER_PAGE = 1

_PAGE_SIZE = slice(16, 18)
_RESERVED_BYTES = slice(20, 21)
_PAGE_COUNT = slice(28, 32)
_FIRST_TRUNK = slice(32, 36)
"""Where the header names the first trunk page. Each trunk lists some free pages, and names the next."""
_NEXT_PAGE = slice(0, 4)
"""Where an overflow page or a trunk names the next. Its first byte is 0, in a file of up to 64 GB."""
_FREE_PAGE_COUNT = slice(4, 8)
_TABLE_LEAF = 0x0D
_CELL_COUNT = slice(3, 5)
_LIST_OFFSET = 8
"""Where a leaf's list of cells starts, and a trunk's list of free pages."""
_ROWS_PER_PAGE = 64


class Page(NamedTuple):
    """One version of a page."""

    number: int
    """Counted from 1."""
    content: bytes


class PageLayout(NamedTuple):
    """The size of a database's pages, with and without the bytes reserved at the end of each."""

    size: int
    usable_size: int


class _Cell(NamedTuple):
    rowid: int
    first_overflow_page: int
    """0 if the whole row is on its leaf."""


def layout_in(header: bytes) -> PageLayout:
    size = int.from_bytes(header[_PAGE_SIZE])
    if size not in PAGE_SIZES:  # The largest does not fit in two bytes, and is stored as 1.
        size = max(PAGE_SIZES)
    return PageLayout(size, usable_size=size - int.from_bytes(header[_RESERVED_BYTES]))


def rowids_on(pages: Iterable[Page], layout: PageLayout) -> list[range] | None:
    """The ROWIDs on these pages, in whatever table, or None if some page's row cannot be told.

    Where a page comes in several versions, the newest must come last.
    """
    try:
        return _rowids_on(pages, layout)
    except (IndexError, struct.error):
        return None  # A page was read while it was being written.


def _rowids_on(pages: Iterable[Page], layout: PageLayout) -> list[range] | None:
    rowids: set[range] = set()
    header = b""
    leaves: list[bytes] = []
    chained: dict[int, bytes] = {}
    for number, content in pages:
        chained.pop(number, None)
        if number == HEADER_PAGE:
            header = content
        elif content[0] == _TABLE_LEAF and (offsets := _cell_offsets(content)):
            first = _read_cell(content, offsets[0], layout)
            last = _read_cell(content, offsets[-1], layout)
            # Widened, because a row that was deleted from either end is no longer listed.
            rowids.add(range(first.rowid - _ROWS_PER_PAGE, last.rowid + _ROWS_PER_PAGE))
            leaves.append(content)
        elif content[0] == 0:
            chained[number] = content

    # SQLite can rewrite the end of a long row in place, and an overflow page does not say whose it is.
    unexplained = set(chained).difference(_unused_pages(header, chained))
    while unexplained and leaves:
        leaf = leaves.pop()
        for offset in _cell_offsets(leaf):
            unexplained -= _chain(_read_cell(leaf, offset, layout).first_overflow_page, chained)
    return None if unexplained else list(rowids)


def _chain(number: int, chained: Mapping[int, bytes]) -> set[int]:
    """The pages of a chain, as far as they are among those given."""
    found = set()
    while number in chained and number not in found:
        found.add(number)
        number = int.from_bytes(chained[number][_NEXT_PAGE])
    return found


def _unused_pages(header: bytes, chained: Mapping[int, bytes]) -> Iterator[int]:
    """The pages that are past the end of the database, or free."""
    if page_count := int.from_bytes(header[_PAGE_COUNT]):
        yield from (number for number in chained if number > page_count)
    for trunk in _chain(int.from_bytes(header[_FIRST_TRUNK]), chained):
        content = chained[trunk]
        yield trunk
        yield from struct.unpack_from(f">{int.from_bytes(content[_FREE_PAGE_COUNT])}I", content, _LIST_OFFSET)


def _cell_offsets(leaf: bytes) -> tuple[int, ...]:
    return struct.unpack_from(f">{int.from_bytes(leaf[_CELL_COUNT])}H", leaf, _LIST_OFFSET)


def _read_cell(leaf: bytes, offset: int, layout: PageLayout) -> _Cell:
    row_size, offset = _read_varint(leaf, offset)
    rowid, offset = _read_varint(leaf, offset)
    on_leaf = _bytes_on_leaf(row_size, layout.usable_size)
    if on_leaf == row_size:
        return _Cell(rowid, 0)
    return _Cell(rowid, *struct.unpack_from(">I", leaf, offset + on_leaf))


def _bytes_on_leaf(row_size: int, usable_size: int) -> int:
    """How much of a row its leaf holds, by the format's formulas."""
    most = usable_size - 35
    if row_size <= most:
        return row_size
    least = (usable_size - 12) * 32 // 255 - 23
    filling_whole_pages = least + (row_size - least) % (usable_size - 4)
    return filling_whole_pages if filling_whole_pages <= most else least


def _read_varint(page: bytes, start: int) -> tuple[int, int]:
    """A number, and the offset after it. Each byte gives seven bits, and a ninth gives all eight."""
    value = 0
    for offset in range(start, start + 8):
        value = value << 7 | page[offset] & 0x7F
        if page[offset] < 0x80:
            return value, offset + 1
    return int.from_bytes((value << 8 | page[start + 8]).to_bytes(8), signed=True), start + 9
