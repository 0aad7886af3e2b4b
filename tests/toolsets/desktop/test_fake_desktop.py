"""What a Linux desktop cannot be made to do: refuse a permission, or fail or move at an exact moment."""

from contextlib import closing

import pytest

from macwright.demo.fake_widgets import Text, Widget
from macwright.gui.geometry import Rect
from macwright.server.adapter import make_server
from macwright.toolsets.desktop.results import elements_of
from macwright.toolsets.desktop.tools import desktop_observe
from tests.mcp_client import connected
from tests.support import needs_ocr
from tests.toolsets.desktop.conftest import picture
from tests.toolsets.wechat.world import World, chat


@pytest.fixture
def world():
    world = World([chat("Ann")])
    world.state.choose(world.state.chats[0])
    return world


@pytest.fixture
def client(world, home):
    app = world.serve(home, toolsets="desktop")
    with closing(app.registry), connected(make_server(app)) as client:
        yield client


def test_an_empty_list_is_not_taken_for_one_that_has_gone(world, client):
    observed = client.call("desktop_observe", ocr=False)
    assert ("Ann" in observed["outline"], "left_out" in observed) == (True, False)
    assert world.desktop.counts["read"]


@pytest.mark.parametrize("options", [{}, {"positions": True, "picture": True}, {"text": "Ann"}])
def test_a_caller_in_the_same_process_gets_the_outline_as_elements(world, home, options):
    app = world.serve(home, toolsets="desktop")
    with closing(app.registry):
        result = app.run(desktop_observe, {"ocr": False, **options})
    assert elements_of(result)
    assert [element.render() for element in elements_of(result)] == result.data["outline"].split("\n")


@needs_ocr
def test_without_permission_the_pixels_are_read_and_nothing_is_clicked(world, client, monkeypatch):
    text = Text((20, 20), "Log in", (255, 255, 255))
    window = Widget("window", Rect(0, 0, 160, 60), "Small, so that OCR is quick", paint=[text])
    monkeypatch.setattr(world.app, "windows", lambda: {1: window})
    world.desktop.may_use_accessibility = False
    observed = client.call("desktop_observe")
    assert (observed["channel"], observed["why"]) == ("ocr", "no Accessibility permission")
    assert "Accessibility" in observed["note"]
    x, y, _, _ = observed["window"]["frame"]
    assert "Accessibility" in client.error("desktop_click", point=[x + 9, y + 9])["remedy"]
    assert not world.desktop.counts["click"]


def test_a_modifier_is_released_when_its_click_fails(world, client, monkeypatch):
    def fail(*_):
        raise OSError("the device went away")

    released = []
    monkeypatch.setattr(world.desktop, "press", fail)
    monkeypatch.setattr(world.desktop, "release", lambda *arguments: released.append(arguments[-1]))
    x, y, _, _ = client.call("desktop_observe", ocr=False)["window"]["frame"]
    client.error("desktop_click", point=[x + 9, y + 9], modifiers=["shift"])
    assert released == [["shift"]]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"action": "launch", "window": "WeChat"}, "`launch` needs `app`."),
        ({"action": "focus"}, "`focus` needs `app` or `window`."),
        ({"action": "close", "app": "WeChat", "to": [1, 2]}, "`to` is only for `move` and `resize`."),
        ({"action": "move", "app": "WeChat"}, "`move` needs `to` as [x, y]."),
        ({"action": "resize", "app": "WeChat", "to": [9, 30_001]}, "`resize` needs `to` as [width, height]."),
    ],
)
def test_a_window_action_says_which_argument_is_wrong(client, arguments, cause):
    error = client.error("desktop_window", **arguments)
    assert (error["code"], error["cause"]) == ("invalid_argument", cause)


def test_quitting_by_a_key_reports_that_the_app_ended(world, client):
    world.once(lambda event: event == "key", lambda: world.desktop.quit(0))
    assert client.call("desktop_key", keys="cmd+q")["app_ended"]


@pytest.mark.parametrize("name_afterwards", ["Password", "Rebuilt"])
def test_a_password_that_moves_before_the_capture_is_masked_where_it_went(
    world, client, monkeypatch, name_afterwards
):
    field = Widget("password", Rect(10, 10, 80, 20), "Password")
    window = Widget("window", Rect(0, 0, 200, 200), "Log in", children=[field])
    monkeypatch.setattr(world.app, "windows", lambda: {1: window})

    def scroll():
        field.frame = Rect(10, 110, 80, 20)
        field.title = name_afterwards

    world.once(lambda event: event == "capture", scroll)
    image = picture(client.raw("desktop_screenshot"))
    assert [image.getpixel((50, y)) for y in (70, 120)] == [(0, 0, 0), (128, 128, 128)]
