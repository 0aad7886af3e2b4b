"""Pictures, and reading them."""

import json
from pathlib import Path

import pytest
from PIL import Image

from tests.fake_frameworks.apps import system
from tests.fake_frameworks.apps.controls import TextField, button, label
from tests.fake_frameworks.apps.menus import Menu, add_status_item
from tests.fake_frameworks.apps.panels import open_sheet
from tests.fake_frameworks.model.app import App
from tests.fake_frameworks.model.element import Element
from tests.gui.mac.conftest import add, lines
from tests.toolsets.desktop.conftest import picture

BLUE = (10, 60, 200)
GREEN = (20, 160, 60)


@pytest.fixture(params=[(13, 6), (14, 0), (15, 5)], ids=str)
def on_each_macos(request, fake_mac, connect_to_mac):
    fake_mac.version = request.param
    return connect_to_mac()


def patch(window, frame):
    element = add(window, Element("AXImage", frame, AXDescription=""))
    element.fill = BLUE
    return element


def box_of(image, colour):
    """The left, top, right and bottom of the pixels that have this colour."""
    mask = image.point([255 * (level == part) for part in colour for level in range(256)]).convert("L")
    return mask.point(lambda level: 255 * (level == 255)).getbbox()


@pytest.mark.parametrize(("x", "scale"), [(100, 2), (-900, 1)], ids=["retina", "second display"])
def test_a_window_is_captured_at_the_scale_of_its_display(fake_mac, on_each_macos, notes, x, scale):
    window = notes.open_window("Ideas", (x, 100, 401, 300))
    patch(window, (50, 70, 30, 20))
    image = picture(on_each_macos.raw("desktop_screenshot", zoom=scale))
    assert fake_mac.captures == [(window.id, (401 * scale, 300 * scale))]
    assert box_of(image, BLUE) == tuple(scale * edge for edge in (50, 70, 80, 90))


def test_a_picture_shows_neither_a_banner_nor_a_masked_app_nor_the_pointer(fake_mac, on_each_macos, window):
    patch(window, (0, 28, 400, 272))
    system.show_banner(fake_mac, "Your code is 4711", (150, 150, 200, 60))
    secrets = App(fake_mac, "1Password", "com.1password.1password")
    secrets.open_window("Quick Access", (150, 250, 200, 100), level=101).colour = GREEN
    fake_mac.devices.pointer = window.frame.centre
    image = picture(on_each_macos.raw("desktop_screenshot", app="Notes", zoom=2))
    assert image.crop((0, 56, 800, 600)).getcolors() == [(800 * 544, BLUE)]


def test_a_picture_shows_the_windows_own_sheet_in_its_place(on_each_macos, window):
    open_sheet(window, (200, 100)).colour = GREEN
    image = picture(on_each_macos.raw("desktop_screenshot", window="Ideas", zoom=2))
    assert box_of(image, GREEN) == (200, 56, 600, 256)


def test_a_sheet_that_closes_during_the_capture_spoils_no_picture(fake_mac, client, window):
    sheet = open_sheet(window, (200, 100))
    sheet.colour = GREEN
    patch(window, (50, 200, 30, 20))
    add(window, label("Draft", (20, 240, 100, 20)))
    fake_mac.after_capture = sheet.close
    image = picture(client.raw("desktop_screenshot", window="Ideas", zoom=2))
    assert (box_of(image, GREEN), box_of(image, BLUE)) == (None, (100, 400, 160, 440))


@pytest.mark.parametrize("version", [(15, 5), (26, 0)], ids=str)
def test_a_menu_bar_item_is_pictured(fake_mac, connect_to_mac, version):
    fake_mac.version = version
    app = App(fake_mac, "Tailscale", "io.tailscale.ipn.macos", policy="accessory")
    add_status_item(app, "Tailscale", Menu()).fill = BLUE
    assert box_of(picture(connect_to_mac().raw("desktop_screenshot", app="Tailscale", zoom=2)), BLUE)


def test_a_window_that_is_partly_off_its_display_is_not_stretched(client, notes):
    patch(notes.open_window("Ideas", (1400, 100, 400, 300)), (50, 70, 300, 20))
    assert box_of(picture(client.raw("desktop_screenshot", zoom=2)), BLUE) == (100, 140, 700, 180)


def test_the_dock_is_pictured_by_itself(client, notes):
    patch(notes.open_window("Ideas", (500, 682, 400, 300)), (0, 28, 400, 272))
    image = picture(client.raw("desktop_screenshot", app="Dock"))
    assert (image.size, box_of(image, BLUE), image.getcolors(1)) == ((120, 66), None, None)


def test_a_password_is_painted_out(client, window):
    add(window, TextField((20, 60, 200, 22), "hunter2", AXSubrole="AXSecureTextField"))
    image = picture(client.raw("desktop_screenshot", zoom=2))
    assert len(image.crop((40, 120, 440, 164)).getcolors()) == 1


def test_the_command_takes_the_pictures_while_another_server_blocks_the_framework(fake_mac, client, window):
    patch(window, (50, 200, 30, 20))
    open_sheet(window, (200, 100)).colour = GREEN
    fake_mac.capture_calls_back = False
    image = picture(client.raw("desktop_screenshot", window="Ideas", zoom=2))
    assert (box_of(image, BLUE), box_of(image, GREEN)) == ((100, 400, 160, 440), (200, 56, 600, 256))
    assert fake_mac.calls["captureImageWithFilter_configuration_completionHandler_"] == 1
    assert not any(Path(file).parent.exists() for _, file in fake_mac.captures)

    window.is_minimised = True
    assert client.error("desktop_screenshot", window="Ideas")["code"] == "not_found"


def test_the_commands_picture_must_have_the_windows_shape(fake_mac, client, window, monkeypatch):
    fake_mac.capture_calls_back = False
    monkeypatch.setattr("tests.fake_frameworks.server.draw", lambda *_: Image.new("RGBA", (800, 700)))
    assert "another shape" in client.error("desktop_screenshot")["cause"]


def test_a_capture_that_never_calls_back_is_an_error_and_stops_no_action(fake_mac, client, window):
    status = add(window, label("Idle", (20, 100, 100, 20)))
    add(window, button("Start", (20, 60, 100, 20), lambda: status.attributes.update(AXValue="Running")))
    fake_mac.capture_calls_back = False
    fake_mac.capture_command_ends = False
    assert client.error("desktop_screenshot")["code"] == "timeout"
    assert client.call("desktop_click", text="Start")["outcome"] == "confirmed"
    fake_mac.capture_calls_back = True
    assert picture(client.raw("desktop_screenshot")).size == (400, 300)


@pytest.mark.parametrize("where", ["minimised", "on no display"])
def test_a_window_that_cannot_be_captured_is_a_clear_error(on_each_macos, notes, where):
    window = notes.open_window("Ideas", (5000 if where == "on no display" else 100, 100, 400, 300))
    window.is_minimised = where == "minimised"
    assert on_each_macos.error("desktop_screenshot", app="Notes")["code"] == "not_found"


@pytest.mark.parametrize("x", [100, -900], ids=["retina", "second display"])
def test_painted_text_is_read_and_clicked(client, notes, x):
    window = notes.open_window("Game", (x, 100, 400, 300))
    canvas = add(window, Element("AXGroup", (0, 28, 400, 272), AXChildren=[]))
    play = Element("AXUnknown", (40, 200, 120, 24))
    play.painted_text = "👍 开始 Play"
    canvas.add(play)
    assert '"👍 开始 Play"' in lines(client)
    client.call("desktop_click", text="Play")
    assert len(play.clicks) == 1


def test_a_failure_of_vision_is_reported(fake_mac, client, window):
    add(window, label("Draft", (20, 60, 100, 20)))
    fake_mac.text_recognition_works = False
    assert "inference context" in json.dumps(client.call("desktop_observe", ocr=True))
