"""Checking and requesting permissions, over the fake of Apple's frameworks."""

import json
import os

import pytest

from tests.cli.in_process import invoke
from tests.fake_frameworks.installation import installed
from tests.fake_frameworks.model.mac import ACCESSIBILITY, SCREEN_RECORDING


@pytest.fixture
def client(connect_to_mac, mac):
    return connect_to_mac(programs=mac, toolsets="messages, desktop", read_only=True)


@pytest.fixture
def refuse(home, monkeypatch):
    """Makes opening a path fail as macOS does without Full Disk Access, while `stat` still succeeds."""
    refused = []
    real_open = os.open

    def open_unless_refused(path, *arguments, **options):
        if path in refused:
            raise PermissionError(1, "Operation not permitted")
        return real_open(path, *arguments, **options)

    monkeypatch.setattr(os, "open", open_unless_refused)
    return lambda path: refused.append(home / path)


def panes(mac):
    return [run[-1].partition("?")[2] for run in mac.runs if run[:2] != ["open", "-R"]]


def test_only_a_request_raises_prompts_and_only_for_what_is_missing(fake_mac, client, mac):
    assert client.call("doctor", request="all")["next_steps"] == ["No permission is known to be missing."]
    assert "already has" in client.call("doctor", request="accessibility")["next_steps"][0]
    fake_mac.granted.clear()
    assert "next_steps" not in client.call("doctor")
    assert (fake_mac.prompts, mac.runs) == ([], [])

    steps = client.call("doctor", request="all")["next_steps"]
    assert list(dict.fromkeys(fake_mac.prompts)) == [ACCESSIBILITY, SCREEN_RECORDING]
    assert panes(mac) == ["Privacy_Accessibility"]
    assert (ACCESSIBILITY in steps[0], SCREEN_RECORDING in steps[1], "reopen" in steps[2]) == (True,) * 3


def test_a_request_for_one_permission_leaves_the_others_alone(fake_mac, client, mac):
    fake_mac.granted.clear()
    client.call("doctor", request="Screen Recording")
    (step,) = client.call("doctor", request="automation")["next_steps"]
    assert set(fake_mac.prompts) == {SCREEN_RECORDING}
    assert panes(mac) == ["Privacy_ScreenCapture", "Privacy_Automation"]
    assert "on first use" in step


def test_the_command_raises_the_prompts_too(fake_mac, mac, monkeypatch):
    monkeypatch.setattr("macwright.app.SystemProcessRunner", lambda _osascript: mac)
    fake_mac.granted.remove(ACCESSIBILITY)
    with installed(fake_mac):
        assert "Add `--request all`" in invoke("doctor", "--permissions").output
        invoke("doctor", "--demo", "--request", "accessibility")
        assert fake_mac.prompts == []
        assert "> Accessibility, turn on" in invoke("doctor", "--request", "all").output
    assert fake_mac.prompts == [ACCESSIBILITY]


def test_full_disk_access_is_tested_by_opening_whatever_protected_path_there_is(fake_mac, home, refuse):
    def status():
        return json.loads(invoke("doctor", "--permissions", "--json").stdout)["permissions"][0]["status"]

    with installed(fake_mac):
        assert status() == "unknown"
        (home / "Library/Mail").mkdir(parents=True)
        assert status() == "granted"
        refuse("Library/Mail")
        assert status() == "missing"
