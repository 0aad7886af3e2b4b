"""Each permission, missing. No tool may make macOS prompt the user unasked."""

import json

import pytest

from tests.fake_frameworks.apps.controls import check_box
from tests.fake_frameworks.model.mac import ACCESSIBILITY, SCREEN_RECORDING
from tests.gui.mac.conftest import add, lines


@pytest.fixture
def box(window):
    return add(window, check_box("Pinned", (20, 60, 100, 20)))


def test_without_accessibility_the_pixels_are_read_and_no_input_is_sent(fake_mac, client, box):
    fake_mac.granted.remove(ACCESSIBILITY)
    observed = client.call("desktop_observe")
    assert (observed["channel"], observed["why"]) == ("ocr", "no Accessibility permission")
    errors = [
        client.error("desktop_click", text="Pinned"),
        client.error("desktop_key", keys="cmd+a"),
        client.error("desktop_menu", path=["Edit", "Copy"]),
        client.error("desktop_window", action="move", app="Notes", to=[0, 50]),
        client.error("desktop_window", action="close", app="Notes"),
    ]
    assert [(error["code"], ACCESSIBILITY in error["remedy"]) for error in errors] == [
        ("permission_denied", True)
    ] * 5
    assert (fake_mac.calls["CGEventPost"], fake_mac.prompts) == (0, [])


def test_without_screen_recording_windows_keep_their_titles_and_can_be_worked(fake_mac, client, box):
    fake_mac.granted.remove(SCREEN_RECORDING)
    refusal = client.error("desktop_screenshot")
    assert (refusal["code"], "Screen" in refusal["remedy"]) == ("permission_denied", True)
    assert 'check_box "Pinned"' in lines(client, window="Ideas")
    assert client.call("desktop_click", text="Pinned", pointer=True)["outcome"] == "confirmed"
    assert fake_mac.prompts == []


def test_without_either_the_error_names_both(fake_mac, client, box):
    fake_mac.granted.clear()
    refusal = json.dumps(client.error("desktop_observe"))
    assert (ACCESSIBILITY in refusal, "Screen" in refusal, fake_mac.prompts) == (True, True, [])


@pytest.mark.parametrize("missing", [ACCESSIBILITY, SCREEN_RECORDING])
def test_doctor_says_which_is_missing(fake_mac, client, missing):
    fake_mac.granted.remove(missing)
    statuses = {each["name"]: each["status"] for each in client.call("doctor")["permissions"]}
    assert [name for name, status in statuses.items() if status != "granted"] == [missing]
    assert fake_mac.prompts == []
