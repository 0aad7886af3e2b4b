"""Spreadsheet addresses and ranges."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from macwright.gui.cell_addresses import MAX_COLUMNS, MAX_ROWS, CellPosition, parse_address, parse_range

positions = st.builds(CellPosition, st.integers(0, MAX_ROWS - 1), st.integers(0, MAX_COLUMNS - 1))


@pytest.mark.parametrize(
    ("text", "address"),
    [
        ("b2", "B2:B2"),
        ("$D$20:$A$1", "A1:D20"),
        ("Z:AA", "Z1:AA1048576"),
        ("5:9", "A5:XFD9"),
        ("A2:B", "A2:B1048576"),
    ],
)
def test_a_range_is_read_in_its_usual_forms(text, address):
    assert parse_range(text).address == address


@pytest.mark.parametrize("text", ["", ":", "A0", "XFE1", "A1048577", "A1:B2:C3", "Sheet2!A1"])
def test_anything_else_is_no_range(text):
    assert parse_range(text) is None


@given(positions, positions)
def test_a_range_spans_its_corners(first, second):
    assert parse_address(first.address) == first
    rows, columns = parse_range(f"{first.address}:{second.address}")
    assert ({rows[0], rows[-1]}, {columns[0], columns[-1]}) == (
        {first.row, second.row},
        {first.column, second.column},
    )


@given(st.text("AZaz$:.- 019٣ß", max_size=12))
def test_any_text_gives_cells_or_nothing(text):
    found = parse_range(text)
    assert found is None or (0 < len(found.rows) <= MAX_ROWS and 0 < len(found.columns) <= MAX_COLUMNS)
