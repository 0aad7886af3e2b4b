"""The mouse, and what may lie between it and its target."""

import pytest

from tests.fake_frameworks.apps import system
from tests.fake_frameworks.apps.controls import Slider, button, check_box, label, scrolling_table
from tests.fake_frameworks.model.app import App
from tests.fake_frameworks.model.keyboard import COMMAND, SHIFT
from tests.gui.mac.conftest import add, lines


@pytest.mark.parametrize(
    ("arguments", "clicks"),
    [
        ({"count": 2}, [("left", 1, 0), ("left", 2, 0)]),
        ({"button": "right"}, [("right", 1, 0)]),
        ({"button": "middle"}, [("middle", 1, 0)]),
        ({"modifiers": ["cmd", "shift"]}, [("left", 1, COMMAND | SHIFT)]),
    ],
)
def test_a_click_has_its_button_count_and_modifiers(fake_mac, client, window, arguments, clicks):
    text = add(window, label("Draft", (20, 60, 100, 20)))
    client.call("desktop_click", text="Draft", **arguments)
    assert text.clicks == clicks
    assert fake_mac.devices.flags == 0


def test_a_drag_moves_a_slider(client, window):
    slider = add(window, Slider("Volume", (20, 60, 200, 22)))
    assert client.call("desktop_drag", point=[125, 170], to_point=[270, 170])["outcome"] == "confirmed"
    assert slider.value == 75


@pytest.mark.parametrize(
    ("row", "drop", "other", "order"),
    [
        ("Ant", "after", "Bee", "Bee Ant Cat Dog"),
        ("Ant", "before", "Dog", "Bee Cat Ant Dog"),
        ("Dog", "before", "Ant", "Dog Ant Bee Cat"),
        ("Dog", "after", "Ant", "Ant Dog Bee Cat"),
    ],
)
def test_a_row_is_dropped_before_or_after_another(client, window, row, drop, other, order):
    table = add(window, scrolling_table((0, 28, 400, 240), ["Ant", "Bee", "Cat", "Dog"])).children[0]
    assert client.call("desktop_drag", text=row, to_text=other, drop=drop)["outcome"] == "confirmed"
    assert [list(each.descendants())[-1].label for each in table.rows] == order.split()


def test_a_row_that_ends_up_elsewhere_is_not_confirmed(client, window):
    table = add(window, scrolling_table((0, 28, 400, 240), ["Ant", "Bee", "Cat", "Dog"])).children[0]
    drag = table.drag
    table.drag = lambda start, end: drag(start, end._replace(y=end.y + table.ROW_POINTS))
    assert client.call("desktop_drag", text="Ant", to_text="Bee", drop="after")["outcome"] == "unconfirmed"


def test_hovering_returns_what_appears_and_clicks_nothing(client, window):
    account = add(window, button("Account", (20, 60, 100, 20)))
    billing = button("Billing", (20, 80, 100, 20))
    account.on_hover = lambda: billing.parent or add(window, billing)
    result = client.call("desktop_hover", text="Account")
    assert (result["outcome"], result["took"], account.clicks) == ("confirmed", ["pointer"], [])
    assert [line.split(maxsplit=1)[1] for line in result["changed"]] == ['button "Billing"']


def test_scrolling_goes_the_way_that_was_asked(fake_mac, client, window):
    add(window, scrolling_table((0, 28, 400, 240), [f"Row {number}" for number in range(100)]))
    client.call("desktop_scroll", direction="down", amount=6)
    shown = " ".join(lines(client))
    assert ('"Row 10"' in shown, '"Row 9"' in shown) == (True, False)
    client.call("desktop_scroll", direction="left", amount=3)
    assert fake_mac.devices.events[-1].left == 120


def test_a_button_that_lists_no_press_action_is_clicked(client, window):
    box = add(window, check_box("Pinned", (20, 60, 100, 20)))
    box.actions.clear()
    assert client.call("desktop_click", text="Pinned")["method"] == "pointer"
    assert box.get("AXValue") == 1


@pytest.mark.parametrize("level", [0, 3, 24])
def test_a_transparent_overlay_blocks_nothing(fake_mac, client, window, level):
    box = add(window, check_box("Pinned", (20, 60, 100, 20)))
    system.add_overlay(fake_mac, level)
    observed = client.call("desktop_observe")
    assert observed["window"]["id"] == window.id
    assert client.call("desktop_click", text="Pinned", pointer=True)["outcome"] == "confirmed"
    assert client.call("desktop_click", point=[150, 170])["outcome"] == "confirmed"
    assert len(box.clicks) == 2


def test_a_masked_app_under_an_overlay_gets_no_click(fake_mac, connect_to_mac, window):
    box = add(window, check_box("Pinned", (20, 60, 100, 20)))
    system.add_overlay(fake_mac, 3)
    assert (
        connect_to_mac(desktop_masked_apps="Notes").error("desktop_click", point=[150, 170])["code"]
        == "denied"
    )
    assert box.clicks == []


def test_no_click_goes_to_a_banner_or_the_dock_over_the_target(fake_mac, client, notes):
    window = notes.open_window("Ideas", (500, 682, 400, 300))
    under_banner = add(window, button("Share", (20, 60, 80, 20)))
    under_dock = add(window, button("Done", (110, 250, 40, 20)))
    banner = system.show_banner(fake_mac, "New mail", (500, 720, 200, 60))
    for text in ("Share", "Done"):
        assert client.error("desktop_click", text=text, pointer=True, app="Notes")["code"] == "busy"
    assert under_banner.clicks == under_dock.clicks == banner.root.find("New mail").clicks == []
    assert not any(event.kind == "down" for event in fake_mac.devices.events)


def test_a_click_reaches_the_second_display_and_not_beyond_it(client, notes):
    window = notes.open_window("Ideas", (-2000, 100, 400, 300))
    add(window, label("Beyond", (10, 60, 50, 20)))
    box = add(window, check_box("Pinned", (200, 60, 100, 20)))
    client.call("desktop_click", text="Pinned", pointer=True)
    assert box.get("AXValue") == 1
    assert "off the screen" in client.error("desktop_click", text="Beyond")["cause"]


def test_no_click_goes_to_a_frozen_apps_panel_over_the_target(fake_mac, client, window):
    add(window, label("Draft", (20, 60, 100, 20)))
    frozen = App(fake_mac, "Zoom", "us.zoom.xos")
    frozen.open_window("Meeting", (110, 150, 200, 100), level=3).can_be_key = False
    frozen.is_hung = True
    assert client.error("desktop_click", text="Draft", app="Notes")["code"] == "busy"
    assert fake_mac.devices.events == []


def test_an_overlay_blocks_no_click_on_an_app_without_accessibility(fake_mac, client, notes, window):
    start = add(window, label("Start", (20, 60, 100, 20)))
    notes.serves_accessibility = False
    system.add_overlay(fake_mac, 3)
    client.call("desktop_click", point=[150, 170])
    assert len(start.clicks) == 1


def test_a_masked_app_without_accessibility_gets_no_click_through_an_overlay(
    fake_mac, connect_to_mac, notes, window
):
    start = add(window, label("Start", (20, 60, 100, 20)))
    notes.serves_accessibility = False
    system.add_overlay(fake_mac, 3)
    client = connect_to_mac(desktop_masked_apps="Notes")
    assert client.error("desktop_click", point=[150, 170])["code"] == "denied"
    assert client.raw("desktop_click", point=[150, 170], app="LanguageTool").is_error
    assert start.clicks == []
