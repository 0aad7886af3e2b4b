"""Telling an action's effect from what a window does by itself. The fake's clock skips every wait."""

import os
import time

import pytest

from tests.fake_frameworks.apps.controls import button, check_box, label
from tests.fake_frameworks.model.element import Element
from tests.gui.mac.conftest import add

WORDS = ["amber", "birch", "cedar", "delta", "ember", "fjord", "grove"]
WATCH_SECONDS = 3.5


@pytest.fixture
def client(connect_to_mac):
    return connect_to_mac(desktop_watch_ms=int(1000 * WATCH_SECONDS))


@pytest.fixture
def window(notes):
    window = notes.open_window("Ideas", (100, 100, 170, 130))
    add(window, button("Inert", (5, 30, 50, 20)))
    return window


@pytest.fixture
def ticks(fake_mac):
    """Gives how many times something has happened that happens every `seconds`."""
    began = fake_mac.clock.monotonic()
    return lambda seconds: int((fake_mac.clock.monotonic() - began) / seconds)


def add_display(window, texts):
    """A label, and a button `Go` that steps it through the texts."""
    remaining = iter(texts)
    display = add(window, label(next(remaining), (5, 55, 150, 20)))
    add(window, button("Go", (60, 30, 40, 20), lambda: display.attributes.update(AXValue=next(remaining))))
    return display


def timed_click(fake_mac, client, text):
    """The result, and how long was spent in waiting."""
    before = fake_mac.clock.skipped
    return client.call("desktop_click", text=text), fake_mac.clock.skipped - before


@pytest.mark.parametrize(
    ("seconds", "text_at"),
    [(0.7, "Visitors {}".format), (3, str), (2, lambda count: WORDS[count % len(WORDS)])],
    ids=["counter", "slow counter", "carousel"],
)
def test_what_changes_by_itself_confirms_nothing_and_hides_nothing(window, client, ticks, seconds, text_at):
    add(window, label(lambda: text_at(ticks(seconds)), (5, 80, 150, 20)))
    add_display(window, ["Ready", "Saved"])
    idle = [client.call("desktop_click", text="Inert") for _ in range(4)]
    assert [result["outcome"] for result in idle] == ["unconfirmed"] * 4
    assert any("ticking" in result for result in idle)
    (line,) = client.call("desktop_click", text="Go")["changed"]
    assert '"Saved"' in line


def test_a_window_is_watched_once_and_another_process_need_not(fake_mac, window, client, connect_to_mac):
    add_display(window, ["0", "1", "12"])
    first, first_wait = timed_click(fake_mac, client, "Go")
    second, second_wait = timed_click(fake_mac, connect_to_mac(desktop_watch_ms=3500), "Go")
    assert (first["outcome"], second["outcome"]) == ("confirmed", "confirmed")
    assert second_wait < 1 < first_wait


def test_an_earlier_observation_saves_the_watch(fake_mac, window, client):
    add_display(window, ["0", "1"])
    client.call("desktop_observe")
    fake_mac.clock.sleep(WATCH_SECONDS)
    result, waited = timed_click(fake_mac, client, "Go")
    assert (result["outcome"], waited < 1) == ("confirmed", True)


@pytest.mark.parametrize("gap", [4, 8])
def test_what_blinks_is_not_taken_for_steady_because_it_looked_the_same_twice(fake_mac, window, client, gap):
    def is_on():
        return int(fake_mac.clock.skipped - began + 0.9) % 2

    began = fake_mac.clock.skipped
    add(window, label(lambda: "Recording" if is_on() else "Paused", (5, 80, 150, 20)))
    client.call("desktop_observe")
    fake_mac.clock.sleep(gap)
    assert client.call("desktop_click", text="Inert")["outcome"] == "unconfirmed"


@pytest.mark.parametrize("seconds_to_read", [0.5, 4])
def test_outcomes_are_the_same_however_slow_the_window(fake_mac, window, client, ticks, seconds_to_read):
    def slow_counter():
        fake_mac.clock.sleep(seconds_to_read)
        return f"Visitors {ticks(0.7)}"

    add(window, label(slow_counter, (5, 80, 150, 20)))
    add_display(window, ["Ready", "Saved"])
    outcomes = [client.call("desktop_click", text=text)["outcome"] for text in ("Inert", "Go", "Inert")]
    assert outcomes == ["unconfirmed", "confirmed", "unconfirmed"]


def test_a_line_beside_one_that_blinks_is_watched_though_it_was_steady(fake_mac, window, client, ticks):
    add(window, label(lambda: WORDS[ticks(1) % len(WORDS)], (5, 80, 150, 20)))
    state = add(window, label("Synced", (5, 100, 150, 20)))
    for _ in range(4):
        client.call("desktop_observe")
        fake_mac.clock.sleep(2)
    began = fake_mac.clock.skipped
    state.attributes["AXValue"] = lambda: (
        "Syncing" if int(fake_mac.clock.skipped - began + 0.99) % 2 else "Synced"
    )
    assert client.call("desktop_click", text="Inert")["outcome"] == "unconfirmed"


def test_a_change_to_the_target_needs_no_watch(fake_mac, window, client):
    add(window, check_box("Pinned", (5, 55, 80, 20)))
    result, waited = timed_click(fake_mac, client, "Pinned")
    assert (result["outcome"], waited < 1) == ("confirmed", True)


def test_a_countdown_that_an_action_starts_is_its_effect_and_not_the_next_ones(window, client, ticks):
    add_display(window, ["Idle", lambda: f"{900 - ticks(1)} s"])
    outcomes = [client.call("desktop_click", text=text)["outcome"] for text in ("Go", "Inert", "Inert")]
    assert outcomes == ["confirmed", "unconfirmed", "unconfirmed"]


def test_a_rare_update_is_learnt_from_observations(fake_mac, window, client):
    display = add_display(window, ["Load 1%", "Load 9%"])
    for load in (2, 3, 4, 5):
        fake_mac.clock.sleep(30)
        display.attributes["AXValue"] = f"Load {load}%"
        client.call("desktop_observe")
    result = client.call("desktop_click", text="Go")
    assert (result["outcome"], "Load 9%" in result["ticking"][0]) == ("unconfirmed", True)


def test_results_that_arrive_late_are_not_taken_for_updates(fake_mac, window, client):
    display = add_display(window, ["Nothing yet", *["Loading"] * 4])
    for word in WORDS[:4]:
        assert client.call("desktop_click", text="Go")["outcome"] == "confirmed"
        display.attributes["AXValue"] = word
        fake_mac.clock.sleep(5)
        client.call("desktop_observe")
        fake_mac.clock.sleep(5)


def test_a_message_that_shows_for_a_moment_is_reported(fake_mac, window, client):
    def show():
        shown_until = fake_mac.clock.skipped + 1
        message.attributes["AXValue"] = lambda: "Copied" if fake_mac.clock.skipped < shown_until else "Ready"

    message = add(window, label("Ready", (5, 55, 150, 20)))
    add(window, button("Copy", (60, 30, 40, 20), show))
    assert "Copied" in client.call("desktop_click", text="Copy")["changed"][0]


def test_a_window_that_closes_while_it_is_read_is_reported_as_closed(window, client):
    def close_at_next_read():
        message.attributes["AXValue"] = window.close

    message = add(window, label("Ready", (5, 55, 150, 20)))
    add(window, button("Done", (60, 30, 40, 20), close_at_next_read))
    result = client.call("desktop_click", text="Done")
    assert (result["outcome"], result["closed"][0]["title"]) == ("confirmed", "Ideas")


def test_no_text_is_kept_between_calls(window, client, home):
    add_display(window, ["Balance 4711.25"])
    client.call("desktop_observe")
    (state,) = home.rglob("state.db")
    assert b"observed_at" in state.read_bytes()
    assert b"Balance" not in state.read_bytes()


@pytest.fixture
def document(window, tmp_path):
    """The window's file, which the button `Save` writes without any change in the window."""
    path = tmp_path / "Ideas 100% é.txt"
    path.write_text("old", encoding="utf-8")
    window.root.attributes["AXDocument"] = path.as_uri()
    add(window, button("Save", (60, 30, 40, 20), lambda: path.write_text("newer", encoding="utf-8")))
    return path


@pytest.mark.parametrize(
    ("text", "age", "expected"),
    [
        ("Save", 60, ("confirmed", True)),
        ("Inert", 60, ("unconfirmed", None)),
        pytest.param("Save", 0, ("unconfirmed", None), id="a log that was being written anyway"),
    ],
)
def test_a_save_is_confirmed_by_the_file(client, document, text, age, expected):
    client.call("desktop_observe")
    os.utime(document, (time.time() - age,) * 2)
    result = client.call("desktop_steps", steps=[{"tool": "click", "text": text}])
    assert (result["outcome"], result.get("saved")) == expected


def test_a_change_in_a_terminals_folder_confirms_nothing(window, client, document):
    window.root.attributes["AXDocument"] = document.parent.as_uri()
    os.utime(document.parent, (0, 0))
    add(window, button("Touch", (5, 55, 50, 20), document.with_name("other").touch))
    assert client.call("desktop_click", text="Touch")["outcome"] == "unconfirmed"


def test_a_log_that_grows_out_of_sight_has_not_stopped(fake_mac, window, client, ticks):
    lines = [label(WORDS[row], (5, 55 + 15 * row, 150, 15)) for row in range(len(WORDS))]
    log = add(window, Element("AXGroup", (5, 55, 150, 75), *lines))
    log.drawn_children = log.attributes["AXChildren"] = lambda: lines[: 1 + ticks(0.6)]
    client.call("desktop_observe")
    fake_mac.clock.sleep(0.6)
    assert client.call("desktop_click", text="Inert")["outcome"] == "unconfirmed"
