"""The menu bar, context menus, menu bar items and the Dock."""

import pytest

from tests.fake_frameworks.apps.bundled import Calculator
from tests.fake_frameworks.apps.controls import label
from tests.fake_frameworks.apps.menus import Menu, MenuItem, add_status_item, pop_up_button, standard_menu_bar
from tests.fake_frameworks.apps.panels import open_popover
from tests.fake_frameworks.model.app import App
from tests.fake_frameworks.model.element import FAILURE, AXError
from tests.gui.mac.conftest import add, lines


@pytest.fixture
def chosen():
    return []


@pytest.fixture
def item(chosen):
    """Makes a menu item that records being chosen."""
    return lambda title, **options: MenuItem(title, lambda: chosen.append(title), **options)


@pytest.fixture
def mail(fake_mac):
    app = App(fake_mac, "Mail", "com.apple.mail")
    app.open_window("Inbox", (100, 100, 400, 300), label("No mail", (20, 60, 100, 20)))
    return fake_mac.activate(app)


@pytest.mark.parametrize("title", ["Empty Trash…", "Empty Trash"])
def test_an_item_is_told_from_its_hidden_alternate(client, mail, item, chosen, title):
    standard_menu_bar(mail, Mailbox=Menu(item("Empty Trash…"), item("Empty Trash")))
    client.call("desktop_menu", path=["Mailbox", title])
    assert chosen == [title]


def test_a_submenu_is_listed_and_chosen_from_and_a_disabled_item_is_refused(client, mail, item, chosen):
    sort = MenuItem("Sort By", Menu(item("Date"), MenuItem("", enabled=False), item("Size", enabled=False)))
    standard_menu_bar(mail, View=Menu(sort))
    listed = client.error("desktop_menu", path=["View", "Sort By"])
    assert listed["candidates"] == [{"name": "Date"}, {"name": "Size", "disabled": True}]
    assert client.error("desktop_menu", path=["View", "Sort By", "Size"])["code"] == "unsupported"
    client.call("desktop_menu", path=["View", "Sort By", "Date"])
    assert chosen == ["Date"]


def test_an_item_that_is_disabled_in_the_background_is_chosen(fake_mac, client, mail, item, chosen):
    standard_menu_bar(mail, File=Menu(item("Save As…", enabled=lambda: fake_mac.front_app is mail)))
    fake_mac.activate(Calculator(fake_mac))
    client.call("desktop_menu", path=["File", "Save As"], app="Mail")
    assert chosen == ["Save As…"]


def test_an_item_that_is_made_or_enabled_only_as_its_menu_opens_is_chosen(
    fake_mac, client, mail, item, chosen
):
    find = item("Find", enabled=False)
    tools = Menu(find, item("Spelling", enabled=False))
    tools.on_open = lambda: find.attributes.update(AXEnabled=True)
    recent = Menu()
    recent.on_open = lambda: recent.add(item("Draft"))
    standard_menu_bar(mail, Tools=tools, Recent=recent)
    client.call("desktop_menu", path=["Tools", "Find"])
    client.call("desktop_menu", path=["Recent", "Draft"])
    assert "disabled" in client.error("desktop_menu", path=["Tools", "Spelling"])["cause"]
    assert (chosen, fake_mac.open_menu) == (["Find", "Draft"], None)


def test_the_menu_bar_is_read_without_asking_other_apps(fake_mac, client, mail, item, chosen):
    standard_menu_bar(mail, File=Menu(item("Print…")))
    frozen = App(fake_mac, "Dropbox", "com.getdropbox.dropbox", policy="accessory")
    add_status_item(frozen, "Dropbox", Menu())
    frozen.is_hung = True
    client.call("desktop_menu", path=["File", "Print"], app="Mail")
    assert chosen == ["Print…"]
    assert fake_mac.unanswered_requests == 0


def test_a_menu_bar_that_cannot_be_read_is_a_clear_error(client, mail):
    mail.attributes["AXMenuBar"] = AXError(FAILURE)
    assert client.error("desktop_menu", path=["File", "Print"])["code"] == "not_found"


@pytest.mark.parametrize("place", ["app", "window", "element"])
def test_a_context_menu_is_seen_and_used_wherever_it_hangs(
    fake_mac, client, notes, window, item, chosen, place
):
    text = add(window, label("Draft", (300, 260, 80, 20)))  # So that the menu reaches beyond the window.
    under = {"app": notes, "window": window.root, "element": text}[place]
    menu = Menu(item("Pin"), item("Duplicate"), item("Delete"))
    text.on_right_click = lambda: menu.show(fake_mac.devices.pointer, under)
    opened = client.call("desktop_click", text="Draft", button="right")
    assert opened["outcome"] == "confirmed"
    assert 'item "Delete"' in lines(client)
    client.call("desktop_click", text="Delete")
    assert (chosen, fake_mac.open_menu) == (["Delete"], None)


def test_a_pop_up_button_whose_press_does_not_return_is_pressed_once(fake_mac, client, window):
    size = add(window, pop_up_button((20, 60, 120, 22), ["A4", "Letter"], AXDescription="Paper"))
    assert client.call("desktop_click", text="Paper")["outcome"] == "confirmed"
    assert fake_mac.open_menu
    client.call("desktop_click", text="Letter")
    assert size.get("AXValue") == "Letter"


def test_a_menu_of_the_menu_bar_that_is_open_is_seen_and_closed(fake_mac, client, notes, window):
    add(window, label("Draft", (20, 60, 80, 20)))
    notes.get("AXMenuBar").find("Edit").on_click()
    assert 'item "Select All"' in lines(client)
    client.call("desktop_key", keys="escape")
    assert fake_mac.open_menu is None


@pytest.mark.parametrize("version", [(15, 5), (26, 0)], ids=str)
def test_a_menu_bar_item_is_listed_opened_and_chosen_from(
    fake_mac, connect_to_mac, window, item, chosen, version
):
    fake_mac.version = version
    app = App(fake_mac, "Tailscale", "io.tailscale.ipn.macos", policy="accessory")
    add_status_item(app, "Tailscale", Menu(item("Connect"), item("Quit")))
    client = connect_to_mac()
    assert "Tailscale" in [bar["app"] for bar in client.call("desktop_list_apps")["bars"]]
    assert client.call("desktop_click", text="Tailscale", app="Tailscale")["outcome"] == "confirmed"
    client.call("desktop_click", text="Connect", app="Tailscale")
    assert chosen == ["Connect"]


def test_the_menu_bar_item_of_a_masked_app_is_masked(fake_mac, client, window, item):
    app = App(fake_mac, "1Password", "com.1password.1password", policy="accessory")
    add_status_item(app, "1Password", Menu(item("Copy the password for Bank"))).on_click()
    assert client.error("desktop_observe", app="1Password")["code"] == "denied"
    assert "Bank" not in str(client.raw("desktop_observe").content)


def test_the_popover_of_a_menu_bar_item_is_used(fake_mac, client, window):
    app = App(fake_mac, "Timer", "com.example.timer", policy="accessory")
    status_item = add_status_item(app, "Timer", Menu())
    start = label("Start", (10, 10, 80, 20))
    open_popover(status_item, (200, 100), start, under=app.get("AXExtrasMenuBar"))
    assert '"Start"' in lines(client, app="Timer")
    client.call("desktop_click", text="Start", app="Timer")
    assert len(start.clicks) == 1


@pytest.mark.parametrize("pointer", [False, True])
def test_an_app_is_opened_from_the_dock(fake_mac, client, window, pointer):
    assert 'button "Calculator"' in lines(client, app="Dock")
    clicked = client.call("desktop_click", text="Calculator", app="Dock", pointer=pointer)
    assert (clicked["outcome"], fake_mac.front_app.name) == ("confirmed", "Calculator")


def test_a_menu_bar_items_menu_is_chosen_from_by_path_and_closed_by_key(
    fake_mac, client, window, item, chosen
):
    app = App(fake_mac, "Tailscale", "io.tailscale.ipn.macos", policy="accessory")
    icon = add_status_item(app, "Tailscale", Menu(item("Connect"), item("Quit")))
    client.call("desktop_menu", path=["Tailscale", "Connect"], app="Tailscale")
    assert chosen == ["Connect"]
    icon.on_click()
    client.call("desktop_key", keys="down escape", app="Tailscale")
    assert fake_mac.open_menu is None


def test_a_dock_items_context_menu_is_used(fake_mac, client, window, item, chosen):
    tile = next(app for app in fake_mac.apps if app.name == "Dock").find("Calculator")
    menu = Menu(item("Show in Finder"), item("Keep in Dock"))
    tile.on_right_click = lambda: menu.show((600, 800), tile)
    assert (
        client.call("desktop_click", text="Calculator", app="Dock", button="right")["outcome"] == "confirmed"
    )
    client.call("desktop_click", text="Keep in Dock", app="Dock")
    assert chosen == ["Keep in Dock"]
