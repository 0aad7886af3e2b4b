import pytest

from tests.fake_frameworks.apps.menus import standard_menu_bar
from tests.fake_frameworks.model.app import App


@pytest.fixture
def client(connect_to_mac):
    return connect_to_mac()


@pytest.fixture
def notes(fake_mac):
    """An app in front, with a menu bar and no window yet."""
    app = App(fake_mac, "Notes", "com.apple.Notes")
    standard_menu_bar(app)
    return fake_mac.activate(app)


@pytest.fixture
def window(notes):
    """An empty window of that app, for a test to add controls to."""
    return notes.open_window("Ideas", (100, 100, 400, 300))


def add(window, element):
    window.root.add(element)
    return element


def lines(client, **arguments):
    """The outline's lines, without their refs."""
    return [
        line.split(maxsplit=1)[1]
        for line in client.call("desktop_observe", **arguments)["outline"].splitlines()
    ]


def listed_windows(client):
    return {
        window["id"]: window for app in client.call("desktop_list_apps")["apps"] for window in app["windows"]
    }


def pages(client, **arguments):
    """The text of each part that desktop_read gives."""
    results = [client.call("desktop_read", **arguments)]
    while cursor := results[-1].get("next_cursor"):
        results.append(client.call("desktop_read", cursor=cursor, **arguments))
    return [result["text"] for result in results]
