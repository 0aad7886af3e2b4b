"""Launching apps, opening documents, and answering the Open and Save panels."""

import pytest

from tests.fake_frameworks.apps.bundled import Calculator
from tests.fake_frameworks.apps.controls import TextField, button, label
from tests.fake_frameworks.apps.file_panels import FilePanel
from tests.fake_frameworks.model.app import App
from tests.gui.mac.conftest import add


@pytest.fixture
def letter(home):
    path = home / "Brief an Zoë; $(x).txt"
    path.write_text("Dear Zoë", encoding="utf-8")
    return path


def running(fake_mac, name):
    return [app for app in fake_mac.apps if app.name == name]


@pytest.mark.parametrize("name", ["Calculator", "Rechner", "rechner.app"])
def test_an_app_is_launched_by_the_name_that_people_see(fake_mac, client, window, name):
    fake_mac.installed["com.apple.calculator", "Calculator"] = lambda mac: Calculator(mac, "Rechner")
    fake_mac.localised_names["Calculator"] = "Rechner"
    result = client.call("desktop_window", action="launch", app=name)
    assert (result["outcome"], result["window"]["app"], result["took"]) == ("confirmed", "Rechner", ["focus"])
    assert 'button "Equals"' in result["outline"]


def test_a_name_that_fits_no_app_or_several_is_answered_with_names(fake_mac, client):
    fake_mac.installed["com.google.Drive", "Google Drive"] = None
    misspelt = client.error("desktop_window", action="launch", app="Calcualtor")
    assert (misspelt["code"], misspelt["remedy"]) == ("not_found", "Did you mean 'Calculator'?")
    several = client.error("desktop_window", action="launch", app="Google")
    assert several["candidates"] == [{"name": "Google Chrome"}, {"name": "Google Drive"}]


def test_a_question_that_comes_instead_of_the_app_is_returned(fake_mac, client, window):
    def ask(mac):
        agent = App(mac, "CoreServicesUIAgent", "com.apple.coreservices.uiagent")
        agent.open_window("", (600, 100, 300, 200), label("Are you sure?", (20, 60, 200, 20)))
        return agent

    fake_mac.installed["com.example.paint", "Paint"] = ask
    result = client.call("desktop_window", action="launch", app="Paint")
    assert (result["outcome"], "Are you sure?" in result["outline"]) == ("unconfirmed", True)


def test_a_masked_app_is_not_launched_by_another_of_its_names(fake_mac, connect_to_mac):
    client = connect_to_mac(desktop_masked_apps="Google Chrome")
    assert client.error("desktop_window", action="launch", app="Chrome")["code"] == "denied"
    assert not running(fake_mac, "Google Chrome")


@pytest.mark.parametrize("app", [{}, {"app": "TextEdit"}], ids=str)
def test_a_file_is_opened_and_outlined(client, window, letter, app):
    result = client.call("desktop_window", action="open", file=f"~/{letter.name}", **app)
    assert (result["outcome"], result["window"]["title"]) == ("confirmed", letter.name)
    assert "Dear Zoë" in result["outline"]


def test_an_address_is_opened_and_its_page_outlined(client, window):
    result = client.call("desktop_window", action="open", url="shop.example/order", app="Chrome")
    assert result["window"]["app"] == "Google Chrome"
    assert 'field "Your name"' in result["outline"]


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ({}, "invalid_argument"),
        ({"file": "letter.txt"}, "invalid_argument"),
        ({"file": "-a"}, "invalid_argument"),
        ({"file": "/a", "url": "http://shop.example"}, "invalid_argument"),
        ({"url": "view-source:file:///a"}, "invalid_argument"),
        ({"file": "~/missing.txt"}, "not_found"),
        ({"file": "~", "app": "Nothing"}, "not_found"),
        ({"file": "~"}, "unsupported"),
    ],
    ids=str,
)
def test_what_cannot_be_opened_is_an_error(client, arguments, code):
    error = client.error("desktop_window", action="open", **arguments)
    assert (error["code"], "outcome" in error) == (code, False)


def test_a_private_file_is_neither_opened_nor_chosen_while_sending_is_restricted(
    fake_mac, connect_to_mac, window, home
):
    key = home / ".ssh/key.txt"
    key.parent.mkdir()
    key.write_text("secret", encoding="utf-8")
    client = connect_to_mac(outward="deny", allow_free_form=True)
    steps = [{"tool": "key", "keys": "a"}, {"tool": "choose_file", "file": str(key)}]
    for tool, arguments in (
        ("desktop_window", {"action": "open", "url": key.as_uri()}),
        ("desktop_choose_file", {"file": str(key)}),
        ("desktop_steps", {"steps": steps}),
    ):
        assert "private_folders" in client.error(tool, **arguments)["cause"]
    assert (running(fake_mac, "TextEdit"), fake_mac.devices.events) == ([], [])


def test_steps_go_on_in_what_was_opened_and_nowhere_else(fake_mac, client, window, letter):
    field = add(window, TextField((20, 100, 150, 22)))
    field.write("AXFocused", True)
    write = [{"tool": "type", "text": "Hello", "replace": True}, {"tool": "key", "keys": "cmd+s"}]
    fake_mac.installed["com.example.helper", "Helper"] = lambda mac: App(mac, "Helper", "com.example.helper")
    no_window = {"tool": "window", "action": "launch", "app": "Helper"}
    assert len(client.call("desktop_steps", steps=[no_window, *write], keep_going=True)["steps"]) == 1
    client.call("desktop_steps", steps=[{"tool": "window", "action": "open", "file": str(letter)}, *write])
    assert (letter.read_text(encoding="utf-8"), field.stored) == ("Hello", "")


def test_an_open_panel_is_given_its_path_and_the_clipboard_is_kept(fake_mac, client, window, letter):
    def attach(path):
        add(window, label(path.name, (20, 250, 300, 20)))

    add(window, button("Attach", (20, 220, 80, 24), lambda: FilePanel(window, attach)))
    fake_mac.pasteboard.copy("mine")
    assert 'button "Open"' in client.call("desktop_click", text="Attach")["outline"]
    result = client.call("desktop_choose_file", file=str(letter))
    assert (result["outcome"], fake_mac.pasteboard.text) == ("confirmed", "mine")
    assert any(letter.name in line for line in result["changed"])


def test_a_save_panel_is_given_its_folder_and_name(client, window, home):
    saved = []
    FilePanel(window, saved.append, name="Untitled")
    assert client.call("desktop_choose_file", file="~/Plan 2.txt", app="Notes")["outcome"] == "confirmed"
    assert saved == [home / "Plan 2.txt"]


def test_replacing_a_file_is_left_to_the_caller(client, window, letter):
    saved = []
    FilePanel(window, saved.append, name="Untitled")
    result = client.call("desktop_choose_file", file=str(letter))
    assert (result["outcome"], saved) == ("unconfirmed", [])
    assert 'button "Replace"' in result["outline"]


def test_a_path_that_the_panel_refuses_chooses_nothing(client, window):
    chosen = []
    FilePanel(window, chosen.append)
    assert "did not go to that path" in client.error("desktop_choose_file", file="~/missing.txt")["cause"]
    assert chosen == []


def test_no_path_is_typed_into_a_window_that_is_no_file_dialog(fake_mac, client, window, letter):
    add(window, TextField((20, 100, 150, 22), AXDescription="Message")).write("AXFocused", True)
    assert client.error("desktop_choose_file", file=str(letter))["code"] == "not_found"
    assert fake_mac.devices.events == []
