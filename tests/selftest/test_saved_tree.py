"""`selftest --save-tree`, on the fake frameworks: what it saves must load there, and hold nothing private."""

import json
import re
import sys
from pathlib import Path

import pytest

from tests.cli.in_process import invoke
from tests.fake_frameworks import recordings
from tests.fake_frameworks.apps import controls, panels, system, web
from tests.fake_frameworks.apps.wechat import WeChat
from tests.fake_frameworks.installation import installed
from tests.fake_frameworks.model.app import App
from tests.fake_frameworks.model.element import FAILURE, AXError, Element
from tests.fake_frameworks.model.geometry import Box, Point
from tests.fake_frameworks.model.mac import ACCESSIBILITY
from tests.fake_frameworks.pyobjc.app_kit import NSURL
from tests.fake_frameworks.raw_tree import load_window
from tests.fake_frameworks.server import logged_in_mac, serving


@pytest.fixture
def command(fake_mac):
    def command(*options, status=0):
        with installed(fake_mac):
            return json.loads(invoke("selftest", "--json", "--save-tree", *options, status=status).stdout)

    return command


@pytest.fixture
def save(command):
    return lambda *options: json.loads(Path(command(*options)["tree"]).read_bytes())


@pytest.fixture
def call_on_copy(home):
    """Calls a tool on another Mac, which has only the window in a document."""

    def call_on_copy(document, tool, toolsets="desktop", **arguments):
        with logged_in_mac() as mac, serving(mac, home / "copy", toolsets=toolsets) as client:
            load_window(mac, document)
            return client.call(tool, **arguments)

    return call_on_copy


@pytest.fixture
def window(fake_mac):
    return App(fake_mac, "Notes", "com.apple.Notes").open_window("Hush", (100, 100, 400, 300))


def stocks(mac):
    return load_window(mac, recordings.stocks()).app


def page_in(browser):
    return lambda mac: system.open_app(mac, browser, "http://127.0.0.1/order.html")


def long_table(mac):
    table = controls.scrolling_table((0, 28, 400, 240), [f"Row {number}" for number in range(1000)])
    table.scroll(12_000)
    return App(mac, "Music", "com.apple.Music").open_window("Songs", (100, 100, 400, 300), table).app


def save_panel(mac):
    parent = App(mac, "Pages", "com.apple.Pages").open_window("Draft", (100, 100, 400, 300))
    panels.open_save_panel(parent, None, in_service=False)
    return parent.app


def without_texts(outline):
    """Texts become their numbers in order of appearance. Refs depend on the window's id."""
    texts = {}
    return re.sub(r'"[^"]*"', lambda text: str(texts.setdefault(text[0], len(texts))), without_refs(outline))


def without_refs(outline):
    return re.sub(r"(?m)^( *)e\d+ ", r"\1", re.sub(r'="•+"', "", outline))


@pytest.mark.parametrize(
    "open_app",
    [stocks, page_in("Safari"), page_in("Google Chrome"), long_table, save_panel],
    ids=["stocks", "webkit", "chromium", "long table", "save panel"],
)
def test_a_saved_window_is_seen_as_the_real_one_was(fake_mac, home, save, call_on_copy, open_app):
    app = open_app(fake_mac)
    window = app.main_window
    with serving(fake_mac, home) as client:
        real = client.call("desktop_observe", window=str(window.id), positions=True, ocr=False)["outline"]
    assert len(real.splitlines()) > 3

    def outline_of_copy(*options):
        document = save(app.bundle_id, "--window", window.id, *options)
        return call_on_copy(document, "desktop_observe", app=app.name, positions=True, ocr=False)["outline"]

    assert without_refs(outline_of_copy("--keep-text")) == without_refs(real)
    assert without_texts(outline_of_copy()) == without_texts(real)


def test_nothing_of_the_users_is_saved(window, command):
    hostile = Element(
        "AXGroup",
        (0, 30, 100, 20),
        AXSubrole="Hush's subrole",
        AXIdentifier="row_Hush",
        AXRoleDescription="AXHush",
        AXURL=NSURL("/Users/hush"),
        AXDOMClassList=["hush", ["hush"]],
        AXMenuItemMarkChar="密",
        AXValue=4242,
        AXMaxValue=4242.5,
        **{"Hush's attribute": 1},
    )
    hostile.actions["Name:Reply to Hush\nTarget:0x0"] = None
    password = controls.TextField((0, 60, 100, 20), "h" * 37, AXSubrole="AXSecureTextField")
    password.write("AXValue", "h" * 37)
    window.root.add(hostile, password, controls.label("密 hush\n\nHUSH", (0, 90, 100, 20)))

    path = Path(command("Notes")["tree"])
    saved = json.dumps(json.loads(path.read_bytes())["tree"], ensure_ascii=False)
    assert not re.search(r"(?i)hush|密|4242|\b37\b", saved)
    assert "hush" not in path.read_text().casefold()
    assert re.search(r'"t\d+\\n\\nt\d+"', saved)
    assert path.stat().st_mode & 0o777 == 0o600


def test_a_saved_wechat_is_still_understood(fake_mac, save, call_on_copy):
    WeChat(fake_mac, {"Hush": [("them", "Hello")], "Shush": [("me", "Hello")]})
    document = save("WeChat")
    assert "ush" not in json.dumps(document)
    assert len(call_on_copy(document, "wechat_list_chats", toolsets="wechat")["chats"]) == 2


def test_an_apps_oddities_are_saved_as_they_are(window, save):
    odd = Element("AXButton", None, AXTitle=AXError(FAILURE), AXHelp=None, AXBounds=Box(1, 2, 3, 4))
    odd.attributes |= {"AXPosition": Point(float("inf"), 0), "AXChildren": [window.root], "AXValue": "\ud83d"}
    window.root.add(odd)
    assert save("Notes", "--keep-text")["tree"]["children"][-1]["attributes"] == {
        "AXRole": "AXButton",
        "AXTitle": {"error": FAILURE},
        "AXHelp": None,
        "AXBounds": {"rect": [1, 2, 3, 4]},
        "AXPosition": None,
        "AXChildren": [{"element": []}],
        "AXValue": "\ud83d",
    }


def test_the_tree_of_an_app_that_has_to_be_woken(fake_mac, save):
    app = web.SleepingApp(fake_mac, "Slack", "com.tinyspeck.slackmacgap", "AXManualAccessibility")
    page = web.Page("Chromium").area("Chat", (0, 28, 400, 272))
    app.open_window("Chat", (100, 100, 400, 300), app.holder_of(page))
    assert "AXWebArea" in json.dumps(save("Slack"))


def test_a_tree_that_is_too_deep_is_cut_and_says_so(fake_mac, window, tmp_path):
    parent = window.root
    for _ in range(100):
        parent = parent.add(Element("AXGroup", (0, 0, 10, 10))).children[-1]
    with installed(fake_mac):
        said = invoke("selftest", "--save-tree", "notes", "-o", tmp_path / "deep.json").stdout
    assert f"{tmp_path}/deep.json has 94 elements, without their text.\n1 more" in said
    assert load_window(fake_mac, json.loads((tmp_path / "deep.json").read_bytes())).root.role == "AXWindow"


@pytest.mark.parametrize(
    ("spoil", "code"),
    [
        (lambda window: window.mac.granted.remove(ACCESSIBILITY), "permission_denied"),
        (lambda window: setattr(window.app, "is_hung", True), "timeout"),
        (lambda window: setattr(window.app, "bundle_id", "com.apple.Passwords"), "denied"),
        (lambda window: window.close(), "not_found"),
    ],
)
def test_a_window_that_cannot_be_read_leaves_an_older_file_alone(window, command, tmp_path, spoil, code):
    spoil(window)
    older = tmp_path / "tree.json"
    older.write_text("older")
    assert command("Notes", "-o", older, status=1)["code"] == code
    assert older.read_text() == "older"


@pytest.mark.parametrize(
    "options",
    [["--keep-text"], ["--window", "Ideas"], ["--save-tree", " "], ["--save-tree=Notes", "--strict"]],
)
def test_options_that_do_not_go_together_are_refused(options):
    assert "--save-tree" in invoke("selftest", *options, status=2).stderr


@pytest.mark.skipif(sys.platform == "darwin", reason="this is a Mac")
def test_elsewhere_it_says_that_it_needs_a_mac():
    assert "Only a Mac" in invoke("selftest", "--save-tree", "Notes", status=1).stderr
