"""A target must be what a person would hit: not behind an overlay, a menu or a modal dialog."""

import pytest

from tests.fake_frameworks.apps.controls import button
from tests.fake_frameworks.apps.menus import Menu, MenuItem
from tests.fake_frameworks.apps.panels import open_sheet
from tests.fake_frameworks.apps.web import ENGINES, Page
from tests.fake_frameworks.model.geometry import Point
from tests.fake_frameworks.model.window import MODAL_PANEL_LEVEL
from tests.gui.mac.conftest import add

WHOLE = (0, 28, 400, 272)
BUY = (20, 60, 80, 24)


@pytest.fixture
def pressed():
    return []


@pytest.fixture(params=ENGINES)
def page(request):
    return Page(request.param)


@pytest.fixture
def buy(page, pressed):
    return page.button("Buy now", BUY, lambda: pressed.append("buy"))


@pytest.fixture
def delete(window, pressed):
    return add(window, button("Delete", (10, 250, 80, 24), lambda: pressed.append("delete")))


@pytest.mark.parametrize("pointer", [False, True])
def test_an_overlay_is_named_and_gets_no_click(client, window, page, buy, pressed, pointer):
    wall = page.overlay(WHOLE, page.text("We use cookies", (150, 150, 120, 20)))
    add(window, page.area("Shop", WHOLE, wall, buy))
    assert '"We use cookies"' in client.error("desktop_click", text="Buy now", pointer=pointer)["cause"]
    assert (pressed, wall.clicks) == ([], [])


def test_a_field_behind_an_overlay_gets_no_text(client, window, page):
    field = page.field(BUY, AXDescription="Card")
    add(window, page.area("Shop", WHOLE, page.overlay(WHOLE), field))
    assert client.error("desktop_type", field="Card", text="4111")["code"] == "busy"
    assert field.stored == ""


def test_a_half_covered_button_is_clicked_where_it_shows(client, window, page, buy, pressed):
    banner = page.overlay((0, 28, 70, 272), page.text("Sale", (5, 200, 40, 20)))
    add(window, page.area("Shop", WHOLE, banner, buy))
    client.call("desktop_click", text="Buy now", pointer=True)
    assert (pressed, banner.clicks) == (["buy"], [])


def test_a_drawn_check_mark_does_not_cover_its_box(client, window, page):
    box = page.check_box("Gift wrap", (20, 60, 14, 14))
    add(window, page.area("Shop", WHOLE, page.overlay((18, 58, 20, 20)), box))
    assert client.call("desktop_click", text="Gift wrap")["outcome"] == "confirmed"


def test_under_another_window_of_the_browser_an_overlay_is_still_found(
    notes, client, window, page, buy, pressed
):
    wall = page.overlay(WHOLE)
    add(window, page.area("Shop", WHOLE, wall, buy))
    notes.open_window("News", (100, 100, 400, 300))
    assert client.error("desktop_click", text="Buy now", window="Ideas")["code"] == "busy"
    assert (pressed, wall.clicks) == ([], [])


def test_a_sheet_blocks_all_of_its_window(client, window, delete, pressed):
    open_sheet(window, (200, 80), button("OK", (10, 40, 60, 24)), AXDescription="Unsaved")
    assert "Unsaved" in client.error("desktop_click", text="Delete", window=str(window.id))["cause"]
    assert pressed == []


@pytest.mark.parametrize("is_modal", [True, False])
def test_only_a_modal_dialog_blocks_the_other_windows(notes, client, delete, pressed, is_modal):
    dialog = notes.open_window(
        "Alert", (600, 100, 200, 100), button("OK", (10, 40, 60, 24), lambda: pressed.append("OK"))
    )
    dialog.level = MODAL_PANEL_LEVEL
    dialog.root.attributes.update(AXSubrole="AXDialog", AXModal=is_modal)
    result = client.raw("desktop_click", text="Delete", window="Ideas")
    assert (str(dialog.id) in result.content[0].text) == result.is_error == is_modal
    client.call("desktop_click", text="OK", window="Alert")
    assert pressed == (["OK"] if is_modal else ["delete", "OK"])


def test_nothing_else_is_pressed_while_a_menu_is_open(notes, client, delete, pressed):
    Menu(MenuItem("Rename")).show(Point(300, 150), under=notes)
    assert "escape" in client.error("desktop_click", text="Delete")["remedy"]
    assert pressed == []
