"""Reading trees as AppKit, WebKit and Chromium give them."""

import pytest

from tests.fake_frameworks import recordings
from tests.fake_frameworks.apps.controls import TextField, button, check_box, label, scrolling_table
from tests.fake_frameworks.apps.web import ENGINES, Page, SleepingApp
from tests.fake_frameworks.model.element import FAILURE, AXError, Element
from tests.fake_frameworks.raw_tree import load_window
from tests.gui.mac.conftest import add, lines


@pytest.fixture(params=ENGINES)
def page(request):
    return Page(request.param)


def show(window, page, *elements):
    add(window, page.area("Shop", (0, 28, 400, 272), *elements))


def test_the_recorded_stocks_window(fake_mac, client):
    window = load_window(fake_mac, recordings.stocks())
    fake_mac.activate(window.app)
    observed = client.call("desktop_observe")
    shown = observed["outline"]
    buttons = [
        each for each in window.root.descendants() if each.role == "AXButton" and each.get("AXDescription")
    ]
    assert len(buttons) == 19
    assert [each.label for each in buttons if f'button "{each.label}"' not in shown] == []
    assert '"Market Cap" ="4,668 billion"' in shown
    assert '"Go back" disabled' in shown
    assert (observed["channel"], len(shown.splitlines()) < 75) == ("accessibility", True)


def test_an_element_is_read_in_a_few_requests(fake_mac, client):
    window = load_window(fake_mac, recordings.stocks())
    client.call("desktop_observe", app="Stocks")
    elements = list(window.root.descendants())[1:]
    assert sum(fake_mac.elements_read[each] for each in elements) <= 3 * len(elements)


def test_an_icon_button_is_named_by_its_label_and_not_by_its_tooltip(client, window, page):
    sent = []
    send = page.icon_button("Send", (20, 60, 30, 24), lambda: sent.append(True))
    show(
        window, page, send, page.icon_button("Attach", (60, 60, 30, 24), tooltip="Add a file to the message")
    )
    assert {'button "Send"', 'button "Attach"'} <= set(lines(client))
    client.call("desktop_click", text="Send")
    assert sent == [True]


def test_what_overflows_its_parent_is_seen(client, window, page):
    dropdown = page.group((20, 90, 120, 20), page.link("Sign out", (20, 90, 120, 20)))
    show(window, page, page.group((0, 28, 400, 40), page.link("Account", (20, 38, 80, 20)), dropdown))
    assert 'link "Sign out"' in lines(client)


def test_a_table_cell_comes_once(client, window, page):
    opened = []
    row = [
        lambda frame: page.text("March", frame),
        lambda frame: page.link("Invoice", frame, lambda: opened.append(1)),
    ]
    show(window, page, page.table((20, 60), [row]))
    assert " ".join(lines(client)).count('"March"') == 1
    client.call("desktop_click", text="Invoice")
    assert opened == [1]


def test_a_field_is_named_by_its_label_or_its_placeholder(client, window, page):
    caption = page.text("Email", (20, 200, 60, 20))  # Too far from the field to be paired by position.
    show(
        window,
        page,
        caption,
        page.field((200, 60, 150, 22), label=caption),
        page.field((20, 100, 150, 22), placeholder="Search"),
    )
    assert {'field "Email"', 'field "Search"'} <= set(lines(client))


def test_states_are_read(client, window):
    window.root.add(
        check_box("Wi-Fi", (20, 40, 100, 20), checked=True, AXSubrole="AXSwitch"),
        check_box("Bluetooth", (20, 70, 100, 20), AXSubrole="AXSwitch"),
        Element("AXCheckBox", (20, 100, 100, 20), AXTitle="Bold", AXValue=2),
        Element("AXRadioButton", (20, 130, 100, 20), AXTitle="Light", AXValue=1),
        Element("AXDisclosureTriangle", (20, 160, 100, 20), AXTitle="More", AXValue=1),
        button("Delete", (20, 190, 100, 20), AXEnabled=False),
    )
    shown = lines(client)
    assert {
        'switch "Wi-Fi" checked',
        'switch "Bluetooth"',
        'check_box "Bold" mixed',
        'radio_button "Light" checked',
        'button "Delete" disabled',
    } <= set(shown)
    assert any('"More"' in line and line.endswith(("expanded", "checked")) for line in shown)


def test_a_password_is_typed_and_never_shown(client, window):
    field = add(window, TextField((20, 60, 200, 22), AXSubrole="AXSecureTextField", AXDescription="Password"))
    typed = client.call("desktop_type", text="hunter2", field="Password")
    assert (typed["outcome"], field.stored) == ("confirmed", "hunter2")
    assert not any(secret in str([typed, lines(client)]) for secret in ("hunter2", "\\uf79a"))


def test_only_the_visible_rows_of_a_long_list_are_read(fake_mac, client, window):
    area = add(window, scrolling_table((0, 28, 400, 240), [f"Invoice {number}" for number in range(2000)]))
    area.scroll(24 * 1000)
    table = area.children[0]
    observed = client.call("desktop_observe")
    assert (observed["channel"], "left_out" in observed) == ("accessibility", False)
    client.call("desktop_click", text="Invoice 1003")
    assert table.selected == "Invoice 1003"
    assert sum(row in fake_mac.elements_read for row in table.rows) <= 12


@pytest.mark.parametrize(
    ("name", "bundle_id", "wakes_on"),
    [
        ("Google Chrome", "com.google.Chrome", "AXRole"),
        ("Slack", "com.tinyspeck.slackmacgap", "AXManualAccessibility"),
        ("Brave Browser", "com.brave.Browser", "AXEnhancedUserInterface"),
    ],
)
def test_the_first_look_at_a_chromium_app_waits_for_its_tree(fake_mac, client, name, bundle_id, wakes_on):
    app = SleepingApp(fake_mac, name, bundle_id, wakes_on)
    page = Page("Chromium")
    content = page.area("Inbox", (0, 28, 400, 272), page.button("Compose", (20, 60, 100, 24)))
    app.open_window("Inbox", (100, 100, 400, 300), app.holder_of(content))
    fake_mac.activate(app)
    assert 'button "Compose"' in lines(client)
    assert client.call("desktop_window", action="move", app=name, to=[50, 50])["outcome"] == "confirmed"


def test_an_attribute_that_fails_and_a_child_that_has_gone_spoil_nothing_else(client, window):
    gone = label("Gone", (20, 90, 100, 20))
    broken = add(window, button("Kept", (20, 60, 100, 20), AXHelp=AXError(FAILURE), AXValue=AXError(FAILURE)))
    group = add(window, Element("AXGroup", (20, 90, 100, 50), label("Also kept", (20, 120, 100, 20))))
    group.attributes["AXChildren"] = [*group.children, gone]
    shown = lines(client)
    assert {f'button "{broken.label}"', '"Also kept"'} <= set(shown)
    assert '"Gone"' not in shown


def test_a_tree_that_holds_itself_ends(client, window):
    group = add(window, Element("AXGroup", (0, 28, 400, 272), button("Once", (20, 60, 100, 20))))
    group.attributes["AXChildren"] = [*group.children, group]
    assert lines(client).count('button "Once"') == 1


def test_a_frozen_app_is_read_from_its_pixels_and_gets_no_input(fake_mac, connect_to_mac, notes, window):
    add(window, button("Compose", (20, 60, 100, 20)))
    notes.is_hung = True
    client = connect_to_mac()
    observed = client.call("desktop_observe", app="Notes")
    assert (observed["channel"], observed["why"]) == ("ocr", "the app did not answer in time")
    assert '"Compose"' in observed["outline"]
    assert client.error("desktop_key", keys="a", app="Notes")["code"] == "busy"
    assert fake_mac.devices.events == []
