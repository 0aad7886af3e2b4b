"""Cells by address, in Numbers and Excel."""

import pytest

from tests.fake_frameworks.apps.controls import TextField
from tests.fake_frameworks.apps.spreadsheets import ExcelGrid, NumbersTable, canvas
from tests.gui.mac.conftest import add, lines, pages

VIEW = (0, 28, 400, 240)
SMALL = [["Item", "", "Cost"], ["", "", ""], ["Tea", "a|b", "4.50"]]
LONG = [["Item", "Count"], *([f"Item {number}", str(number * 7)] for number in range(2, 301))]


@pytest.mark.parametrize("grid", [NumbersTable, ExcelGrid])
def test_cells_are_observed_and_read_by_address(client, window, grid):
    add(window, canvas(VIEW, grid("Costs", VIEW, SMALL)))
    assert lines(client)[1:3] == ['cell "A1" ="Item"', 'cell "C1" ="Cost"']
    assert client.call("desktop_observe")["channel"] == "accessibility"
    assert client.call("desktop_read")["text"].splitlines()[-4:] == [
        "|  | A | B | C |",
        "|---|---|---|---|",
        "| 1 | Item |  | Cost |",
        r"| 3 | Tea | a\|b | 4.50 |",
    ]
    assert client.call("desktop_read", range="c2:C9")["text"] == "|  | C |\n|---|---|\n| 3 | 4.50 |"


def test_a_look_costs_the_rows_on_screen_and_a_reading_gives_all(fake_mac, client, window):
    table = NumbersTable("Stock", VIEW, LONG)
    add(window, canvas(VIEW, table))
    assert "below" in client.call("desktop_observe")["more"]
    assert sum(row.children[0] in fake_mac.elements_read for row in table.children) == 10
    parts = [text.splitlines() for text in pages(client, range="A:B", max_chars=4000)]
    assert [line for part in parts for line in part[2:]] == [
        f"| {number} | {name} | {count} |" for number, (name, count) in enumerate(LONG, 1)
    ]


@pytest.mark.parametrize(("text", "address"), [("B2", "B2"), ("B250", "B250"), ("Item 120", "A120")])
def test_a_cell_is_clicked_by_its_address_or_its_text(client, window, text, address):
    table = NumbersTable("Stock", VIEW, LONG)
    add(window, canvas(VIEW, table))
    client.call("desktop_click", text=text)
    assert table.selected == address


def test_an_empty_cell_is_clicked_by_its_address(client, window):
    table = NumbersTable("Costs", VIEW, SMALL)
    add(window, canvas(VIEW, table))
    client.call("desktop_click", text="B2")
    assert table.selected == "B2"


def test_a_reading_says_when_the_app_keeps_rows_back(client, window):
    add(window, canvas(VIEW, ExcelGrid("Stock", VIEW, LONG))).scroll(24 * 250)
    result = client.call("desktop_read", range="A:A")
    assert result["text"].splitlines()[2:] == [f"| {number} | Item {number} |" for number in range(251, 261)]
    assert "only the cells A251:B260" in result["note"]


def test_a_range_needs_one_table_and_a_valid_form(client, window):
    add(
        window,
        canvas(VIEW, NumbersTable("May", VIEW, SMALL), NumbersTable("June", (0, 130, 400, 72), LONG[:3])),
    )
    error = client.error("desktop_read", range="A2")
    assert (error["code"], len(error["candidates"])) == ("ambiguous", 2)
    ref = error["candidates"][1]["name"].split()[0]
    assert client.call("desktop_read", range="A2", ref=ref)["text"].endswith("| 2 | Item 2 |")
    assert client.error("desktop_read", range="A0", ref=ref)["code"] == "invalid_argument"


@pytest.fixture
def editable(window):
    """A table that opens a field over B2 at the first key, and completes `Te`. Return writes the cell."""
    table = NumbersTable("Costs", VIEW, SMALL)
    cell = table.children[1].children[1]
    add(window, canvas(VIEW, table))

    def accept():
        cell.attributes["AXTitle"] = editor.shown.replace("=1+1", "2")
        editor.remove()
        window.focused = table

    def open_editor(text):
        window.focused = add(window, editor)
        return editor.insert(text)

    editor = TextField(cell.frame, on_return=accept)
    editor.insert = lambda text: TextField.insert(editor, "ea" if editor.shown + text == "Te" else text)
    table.insert = open_editor
    table.attributes["AXFocused"] = True
    window.focused = table
    return table


@pytest.mark.usefixtures("editable")
def test_a_cell_is_typed_into_by_its_address(client):
    result = client.call("desktop_type", field="B2", text="=1+1")
    assert result["outcome"] == "confirmed"
    assert any(line.endswith('cell "B2" ="2" selected') for line in result["changed"])


def test_a_completed_text_is_not_accepted_and_no_other_cell_is_clicked_meanwhile(client, editable):
    result = client.call("desktop_type", field="B2", text="Te")
    assert (result["outcome"], "still being edited" in result["note"]) == ("unconfirmed", True)
    assert client.error("desktop_type", field="C3", text="5")["code"] == "busy"
    assert editable.selected == "B2"
    assert "being edited" in client.call("desktop_read")["note"]


def test_the_current_cells_address_means_the_cell_and_not_the_box_that_shows_it(client, window, editable):
    name_box = add(window, TextField((0, 270, 80, 22), "B2"))
    assert client.call("desktop_type", field="B2", text="7")["outcome"] == "confirmed"
    assert (name_box.stored, editable.selected) == ("B2", "B2")


def test_words_find_a_row_with_its_header_and_its_number(client, window):
    add(window, canvas(VIEW, NumbersTable("Stock", VIEW, LONG)))
    result = client.call("desktop_read", range="A:B", words="1750")
    assert result["text"] == "|  | A | B |\n|---|---|---|\n| 1 | Item | Count |\n| 250 | Item 250 | 1750 |"
    assert result["not_matching"] == 298


@pytest.mark.parametrize("cells", ["A1:B2", "A588:F592"])
def test_a_range_says_where_the_data_ends(client, window, cells):
    add(window, canvas(VIEW, NumbersTable("Stock", VIEW, [*LONG, *[["", ""]] * 70])))
    assert "no data after row 300." in client.call("desktop_read", range=cells)["note"]
