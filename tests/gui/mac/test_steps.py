"""desktop_steps, on the fake Mac."""

import pytest

from macwright.core.folders import Folders
from macwright.core.journal import Journal
from tests.fake_frameworks.apps.controls import TextField, button, check_box, label
from tests.fake_frameworks.apps.panels import open_sheet
from tests.fake_frameworks.model.app import App
from tests.gui.mac.conftest import add

TICK = {"tool": "click", "text": "Pinned"}


@pytest.fixture
def pinned(window):
    return add(window, check_box("Pinned", (20, 60, 100, 20)))


def outcomes(result):
    return [step["outcome"] for step in result["steps"]]


def test_a_form_is_filled_in_one_call_and_each_step_is_journalled(client, window, pinned, home):
    town = add(window, TextField((20, 100, 150, 22), AXDescription="Town"))
    steps = [{"tool": "type", "field": "Town", "text": "Oslo"}, {"tool": "Desktop_Click", "text": "Pinned"}]
    result = client.call("desktop_steps", steps=steps)
    assert (town.stored, pinned.get("AXValue")) == ("Oslo", 1)
    assert (result["outcome"], outcomes(result)) == ("confirmed", ["confirmed"] * 2)
    assert [line.split('"')[1] for line in result["changed"]] == ["Pinned", "Town"]
    entries = list(Journal(Folders.under(home / "macwright").state).entries())
    assert [(each["tool"], each["outcome"]) for each in entries] == [
        (f"desktop_{name}", "confirmed") for name in ("steps", "type", "click")
    ]
    assert "Oslo" not in str(entries)


@pytest.mark.parametrize(
    "wrong",
    [
        {"tool": "clik", "text": "x"},
        {"text": "x"},
        {"tool": "steps", "steps": [TICK]},
        {"tool": "execute_script"},
        {"tool": "click"},
        {"tool": "click", "text": "x", "keys": "a"},
        {"tool": "click", "text": "x", "modifiers": ["hyper"]},
        {"tool": "key", "keys": "cmd+nope"},
        {"tool": "window", "action": "move"},
    ],
    ids=str,
)
def test_nothing_runs_if_any_step_is_wrong(client, pinned, wrong):
    error = client.error("desktop_steps", steps=[TICK, wrong])
    assert (error["code"], error["cause"][:7], pinned.get("AXValue")) == ("invalid_argument", "Step 2:", 0)


def test_a_client_may_fill_in_every_field_or_send_the_steps_as_text(client, pinned):
    client.call("desktop_steps", steps=[{**TICK, "keys": "", "replace": False, "path": [], "ref": None}])
    assert pinned.get("AXValue") == 1
    client.call("desktop_steps", steps='[{"tool": "click", "text": "Pinned"}]')
    assert pinned.get("AXValue") == 0


def test_an_error_stops_the_steps_and_says_what_was_done(client, pinned):
    missing = {"tool": "click", "text": "Nowhere", "role": "button"}
    error = client.error("desktop_steps", steps=[TICK, missing, TICK])
    assert (error["code"], error["outcome"], outcomes(error)) == (
        "not_found",
        "unconfirmed",
        ["confirmed", "failed"],
    )
    assert ("checked" in error["changed"][0], pinned.get("AXValue")) == (True, 1)
    assert "outcome" not in client.error("desktop_steps", steps=[missing, TICK])


@pytest.mark.parametrize("keep_going", [False, True])
def test_an_unconfirmed_step_stops_them_unless_told_to_go_on(client, window, pinned, keep_going):
    add(window, button("Inert", (20, 100, 80, 24)))
    steps = [{"tool": "click", "text": "Inert"}, TICK]
    result = client.call("desktop_steps", steps=steps, keep_going=keep_going)
    assert (result["outcome"], len(result["steps"])) == ("unconfirmed", 1 + keep_going)
    assert (pinned.get("AXValue"), "note" in result) == (keep_going, not keep_going)


def test_steps_stay_in_their_window_and_leave_the_users_in_front(fake_mac, client, window, pinned):
    other = fake_mac.activate(App(fake_mac, "Mail", "com.apple.mail"))
    decoy = check_box("Pinned", (20, 60, 100, 20))
    other.open_window("Inbox", (600, 100, 400, 300), decoy)
    result = client.call("desktop_steps", steps=[{**TICK, "app": "Notes"}, TICK, TICK])
    assert (pinned.get("AXValue"), decoy.get("AXValue"), "took" in result) == (1, 0, False)

    error = client.error("desktop_steps", window="Ideas", steps=[{"tool": "window", "action": "close"}, TICK])
    assert (outcomes(error), decoy.get("AXValue")) == (["confirmed", "failed"], 0)


def test_steps_follow_a_dialog_in_and_out(client, window, pinned):
    name = TextField((10, 10, 150, 22), AXDescription="Name")

    def ask():
        sheet = open_sheet(window, (300, 100), name, button("OK", (200, 60, 80, 24), lambda: sheet.close()))

    add(window, button("Rename", (20, 200, 80, 24), ask))
    steps = [
        {"tool": "click", "text": "Rename"},
        {"tool": "type", "field": "Name", "text": "Plans"},
        {"tool": "click", "text": "OK"},
        TICK,
    ]
    result = client.call("desktop_steps", steps=steps)
    assert (name.stored, pinned.get("AXValue"), len(result["changed"])) == ("Plans", 1, 1)
    assert not result.keys() & {"opened", "closed", "gone"}
    assert 'field "Name"' in client.call("desktop_steps", steps=steps[:1])["outline"]


def test_a_step_that_reads_returns_what_it_read(client, window, pinned):
    add(window, label("Total 12", (20, 100, 100, 20)))
    result = client.call("desktop_steps", steps=[TICK, {"tool": "observe", "text": "Total"}])
    assert result["steps"][1]["result"]["outline"].endswith('"Total 12"')


def test_steps_neither_see_nor_use_a_masked_app(fake_mac, connect_to_mac, window):
    secret = check_box("Pinned", (20, 60, 100, 20))

    def open_vault():
        vault = fake_mac.activate(App(fake_mac, "Vault", "com.example.vault"))
        vault.open_window("Bank PIN", (600, 100, 400, 300), secret, label("4711", (20, 90, 100, 20)))

    add(window, button("Unlock", (20, 200, 80, 24), open_vault))
    client = connect_to_mac(desktop_masked_apps="Vault")
    error = client.error("desktop_steps", steps=[{"tool": "click", "text": "Unlock"}, TICK])
    assert (error["code"], secret.get("AXValue")) == ("denied", 0)
    assert not any(text in str(error) for text in ("4711", "Bank PIN"))


@pytest.mark.parametrize("settings", [{"outward": "deny"}, {"read_only": True}], ids=str)
def test_steps_are_refused_whenever_their_tools_are(connect_to_mac, pinned, settings):
    client = connect_to_mac(**settings)
    assert client.error("desktop_steps", steps=[TICK])["code"] in ("denied", "read_only")
    assert (pinned.get("AXValue"), "desktop_steps" in client.tools()) == (0, False)


def test_another_call_cannot_come_between_two_steps(client, window):
    order = []
    others = []

    def first():
        order.append("first")
        others.append(client.start("desktop_click", {"text": "Other"}))

    add(window, button("First", (20, 60, 80, 24), first))
    for index, name in enumerate(("Second", "Other")):
        add(
            window, button(name, (20, 100 + 40 * index, 80, 24), lambda name=name: order.append(name.lower()))
        )
    steps = [{"tool": "click", "text": name} for name in ("First", "Second")]
    client.call("desktop_steps", steps=steps, keep_going=True)
    others[0].result(30)
    assert order == ["first", "second", "other"]
