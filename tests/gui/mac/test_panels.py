"""Sheets, popovers and the Save panel."""

import pytest

from tests.fake_frameworks.apps.controls import TextField, button, check_box, label
from tests.fake_frameworks.apps.panels import open_popover, open_save_panel, open_sheet
from tests.fake_frameworks.model.app import App
from tests.fake_frameworks.model.element import Element
from tests.gui.mac.conftest import add, lines


@pytest.mark.parametrize("place", ["window", "button", "app"])
def test_a_popover_is_seen_and_used_wherever_it_hangs(client, notes, window, place):
    tags = TextField((10, 10, 150, 22), AXDescription="Tags")
    pinned = check_box("Pinned", (10, 50, 100, 20))

    def show():
        under = {"window": window.root, "button": anchor, "app": notes}[place]
        open_popover(anchor, (200, 100), tags, pinned, under=under)

    anchor = button("Info", (150, 60, 60, 20), show)
    nested = anchor
    for role in ("AXGroup", "AXScrollArea", "AXSplitGroup"):
        nested = Element(role, (0, 28, 400, 272), nested)
    add(window, nested)

    assert client.call("desktop_click", text="Info")["outcome"] == "confirmed"
    assert 'check_box "Pinned"' in lines(client, app="Notes")
    client.call("desktop_type", text="work", field="Tags", app="Notes")
    client.call("desktop_click", text="Pinned", pointer=True, app="Notes")
    assert (tags.stored, pinned.get("AXValue")) == ("work", 1)


def test_a_popover_is_used_through_its_window(client, window):
    pinned = check_box("Pinned", (10, 50, 100, 20))
    anchor = add(window, button("Info", (150, 60, 60, 20)))
    open_popover(anchor, (200, 100), pinned, under=window.root)
    client.call("desktop_click", text="Pinned", pointer=True, window="Ideas")
    assert pinned.get("AXValue") == 1


@pytest.mark.parametrize("names_parent", [False, True])
def test_a_sheet_on_a_sheet_takes_keys_and_clicks(client, notes, window, names_parent):
    notes.names_parent_of_sheet = names_parent
    first = open_sheet(window, (300, 200), label("Export", (10, 10, 100, 20)))
    folder = TextField((10, 10, 150, 22), AXDescription="Folder")
    second = open_sheet(
        first, (200, 100), folder, button("Create", (100, 60, 80, 24), lambda: second.close())
    )
    observed = client.call("desktop_observe", app="Notes")
    assert (observed["window"]["id"], observed["window"]["kind"]) == (second.id, "dialog")
    client.call("desktop_type", text="Taxes", field="Folder", app="Notes")
    created = client.call("desktop_click", text="Create", pointer=True, app="Notes")
    assert (folder.stored, created["outcome"], first.attached) == ("Taxes", "confirmed", [])


def test_a_click_that_a_sheet_would_swallow_is_not_sent(client, window):
    box = add(window, check_box("Pinned", (10, 260, 100, 20)))
    open_sheet(window, (300, 100), label("Export", (10, 10, 100, 20)))
    assert client.error("desktop_click", text="Pinned", pointer=True, window="Ideas")["code"] == "busy"
    assert box.get("AXValue") == 0


@pytest.mark.parametrize("in_service", [False, True])
@pytest.mark.parametrize("where", [{}, {"app": "Notes"}, {"window": "Ideas"}], ids=str)
def test_a_file_is_named_in_the_save_panel(client, window, in_service, where):
    saved = []
    add(window, label("Shopping", (20, 240, 100, 20)))
    open_save_panel(window, saved.append, in_service=in_service)
    typed = client.call("desktop_type", text="List.txt", field="Save As:", replace=True, **where)
    assert typed["outcome"] == "confirmed"
    assert (
        client.call("desktop_click", text="Save", role="button", pointer=True, **where)["outcome"]
        == "confirmed"
    )
    assert saved == ["List.txt"]


def test_the_save_panel_of_a_masked_app_is_masked(connect_to_mac, window):
    panel = open_save_panel(window, print, in_service=True)
    client = connect_to_mac(desktop_masked_apps="Notes")
    for tool in ("desktop_observe", "desktop_screenshot"):
        assert client.error(tool, window=str(panel.id))["code"] == "denied"


@pytest.mark.parametrize("where", [{}, {"app": "Notes"}], ids=str)
def test_an_open_panel_that_a_service_draws_is_a_window_of_its_app(fake_mac, client, notes, where):
    """With no document open, the panel is no sheet, and its app has no other window on screen."""
    search = TextField((10, 40, 150, 22), AXDescription="Search")
    choose = button("Open", (300, 260, 80, 24), lambda: panel.close())
    panel = notes.open_window("Open", (100, 100, 400, 300), search, choose, subrole="AXDialog")
    service_id = "com.apple.appkit.xpc.openAndSavePanelService"
    panel.owner = App(fake_mac, "Open and Save Panel Service", service_id, policy="prohibited")
    client.call("desktop_type", text="taxes", field="Search", **where)
    opened = client.call("desktop_click", text="Open", role="button", pointer=True, **where)
    assert (search.stored, opened["outcome"], notes.windows) == ("taxes", "confirmed", [])
