"""A spreadsheet's cells, read by position."""

from collections.abc import Iterator
from itertools import islice, product

from macwright.core.markdown import escape_inline
from macwright.gui.cell_addresses import MAX_ROWS, CellPosition, CellRange, column_letters
from macwright.gui.driver.accessibility import Sheet
from macwright.gui.read.blocks import Block, Path
from macwright.gui.read.contents import Contents
from macwright.gui.read.inline import plain_lines
from macwright.gui.read.tables import header_lines, row_line

MAX_COLUMNS = 200
MAX_EMPTY_ROWS = 200
_CELLS_AT_ONCE = 500
_CELLS_AT_ONCE_FROM_END = 100
_ROWS_MEASURED_TOGETHER = 100
_NOT_GIVEN = "The app does not give some cells, such as {}. They may be merged, or off screen."


def filled_rows(
    sheet: Sheet, wanted: CellRange | None, first_row: int, contents: Contents
) -> Iterator[tuple[int, dict[int, str]]]:
    """Each row that holds something, with its texts by column."""
    last = sheet.last_cell()
    rows = range(first_row, last.row + 1)
    columns = range(last.column + 1)
    if readable := sheet.readable_cells():
        note = f"The app gives only the cells {readable.address}. Scroll, and read again, for any off screen."
        contents.notes[note] = None
    for limit in filter(None, (wanted, readable)):
        rows = _shared(rows, limit.rows)
        columns = _shared(columns, limit.columns)
    if len(columns) > MAX_COLUMNS:
        columns = columns[:MAX_COLUMNS]
        contents.notes[f"Columns after {column_letters(columns[-1])} were not read. Give a `range`."] = None
    is_missing_some = False
    last_filled = rows.start
    step = max(1, _CELLS_AT_ONCE // max(1, len(columns)))
    for chunk in (rows[start : start + step] for start in range(0, len(rows), step)):
        contents.check()
        if chunk.start - last_filled > MAX_EMPTY_ROWS:
            note = f"After {MAX_EMPTY_ROWS} empty rows, nothing from row {chunk.start + 1} on was read."
            contents.notes[f"{note} Give a `range`."] = None
            return
        positions = list(map(CellPosition._make, product(chunk, columns)))
        filled: dict[int, dict[int, str]] = {}
        for position, text in zip(positions, sheet.texts(positions), strict=True):
            if text:
                filled.setdefault(position.row, {})[position.column] = text
                last_filled = position.row
            elif text is None and not is_missing_some:
                is_missing_some = True
                contents.notes[_NOT_GIVEN.format(position.address)] = None
        yield from filled.items()


def sheet_blocks(
    sheet: Sheet, wanted: CellRange | None, path: Path, start: Path, contents: Contents
) -> Iterator[Block]:
    """A table under the columns' letters, with each row's number. Empty rows are left out."""
    if wanted and not start:
        _note_end_of_data(sheet, wanted, contents)
    rows = filled_rows(sheet, wanted, start[0] if start else 0, contents)
    first_column = wanted.columns.start if wanted else 0
    columns = range(0)
    is_header = not start and (wanted is None or wanted.rows.start == 0)
    while batch := list(islice(rows, _ROWS_MEASURED_TOGETHER)):
        widest = max(max(texts) for _, texts in batch)
        is_wider = widest >= columns.stop
        if is_wider:
            columns = range(first_column, widest + 1)
        header = f"{header_lines(['', *map(column_letters, columns)])}\n"
        for number, texts in batch:
            cells = [escape_inline(plain_lines(texts.get(column, ""))) for column in columns]
            gap = f"\n\n{header}" if is_wider else "\n"
            is_wider = False
            yield Block(
                (*path, number),
                row_line([str(number + 1), *cells]),
                gap,
                is_markup=True,
                page_header=header,
                is_header=is_header,
                sheet_texts=tuple(cells),
            )
            is_header = False


def _note_end_of_data(sheet: Sheet, wanted: CellRange, contents: Contents) -> None:
    """Look upwards from the app's own limit, which may lie some way past the data."""
    last = sheet.last_cell()
    columns = _shared(range(last.column + 1), wanted.columns)
    if sheet.readable_cells() or not 0 < len(columns) <= MAX_COLUMNS or last.row >= MAX_ROWS - 1:
        return
    rows = range(last.row, -1, -1)
    step = max(1, _CELLS_AT_ONCE_FROM_END // len(columns))
    end = last.row
    for chunk in (rows[start : start + step] for start in range(0, min(len(rows), MAX_EMPTY_ROWS), step)):
        contents.check()
        positions = list(map(CellPosition._make, product(chunk, columns)))
        texts = zip(positions, sheet.texts(positions), strict=True)
        # A cell that the app does not give may hold something.
        if filled := [position.row for position, text in texts if text != ""]:
            end = filled[0]
            break
    contents.notes[f"In these columns, there is no data after row {end + 1}."] = None


def _shared(first: range, second: range) -> range:
    return range(max(first.start, second.start), min(first.stop, second.stop))
