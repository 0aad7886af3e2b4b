"""A spreadsheet's addresses, such as `B7` and `A1:D20`. In code, rows and columns count from 0."""

import re
from string import ascii_uppercase
from typing import NamedTuple

MAX_ROWS = 1_048_576
MAX_COLUMNS = 16_384

_CORNER = r"\$?([A-Z]{1,3})?\$?([1-9]\d{0,6})?"
_RANGE = re.compile(rf"{_CORNER}(?:\s*(?::|\.\.|-)\s*{_CORNER})?")
_ADDRESS = re.compile(r"([A-Z]{1,3})([1-9]\d{0,6})")


class CellPosition(NamedTuple):
    """Where a cell is in its table."""

    row: int
    column: int

    @property
    def address(self) -> str:
        return f"{column_letters(self.column)}{self.row + 1}"


class CellRange(NamedTuple):
    """A rectangle of cells."""

    rows: range
    columns: range

    @property
    def address(self) -> str:
        first = CellPosition(self.rows[0], self.columns[0])
        last = CellPosition(self.rows[-1], self.columns[-1])
        return f"{first.address}:{last.address}"


def column_letters(column: int) -> str:
    before, last = divmod(column, len(ascii_uppercase))
    return (column_letters(before - 1) if before else "") + ascii_uppercase[last]


def parse_address(text: str) -> CellPosition | None:
    """The cell that the text names, in either case."""
    match = _ADDRESS.fullmatch(text.strip().upper())
    return CellPosition(int(match[2]) - 1, _column_of(match[1])) if match else None


def parse_range(text: str) -> CellRange | None:
    """A cell, two corners in any order, or whole columns or rows as in `B:D` and `2:9`."""
    match = _RANGE.fullmatch(text.strip().upper())
    if match is None or not (match[1] or match[2]):
        return None
    first_letters, first_number, last_letters, last_number = match.groups()
    if not (last_letters or last_number):
        last_letters = first_letters
        last_number = first_number
    top, bottom = sorted((int(first_number or 1), int(last_number or MAX_ROWS)))
    left = _column_of(first_letters) if first_letters else 0
    right = _column_of(last_letters) if last_letters else MAX_COLUMNS - 1
    left, right = sorted((left, right))
    if bottom > MAX_ROWS or right >= MAX_COLUMNS:
        return None
    return CellRange(range(top - 1, bottom), range(left, right + 1))


def _column_of(letters: str) -> int:
    number = 0
    for letter in letters:
        number = number * len(ascii_uppercase) + ascii_uppercase.index(letter) + 1
    return number - 1
