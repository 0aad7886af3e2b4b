"""What `install` and `doctor` say, in a terminal, of the permissions under Claude Desktop."""

import json
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest

from macwright.install.clients import known_clients
from tests.cli.in_process import invoke
from tests.support import MACWRIGHT

MEASURED = {
    "measured_for": "python3.14 (/opt/python/bin/python3.14)",
    "program_path": "/opt/python/bin/python3.14",
    "warning": "It is shared.",
    "permissions": [
        {"name": "Full Disk Access", "status": "granted", "needed_for": "Files"},
        {"name": "Accessibility", "status": "missing", "needed_for": "Windows"},
    ],
}


@pytest.fixture(autouse=True)
def claude(home, monkeypatch):
    """Claude's configuration. Its app is looked for only in the test's own home folder."""
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    monkeypatch.setattr("macwright.install.clients._CLAUDE_DISCLAIMER", "Claude.app/disclaimer")
    return known_clients(home, {})["claude-desktop"]


def fake_disclaimer(home, script):
    """Claude's helper takes a command and its arguments. This gives a function that lists those it got."""
    path = home / "Claude.app/disclaimer"
    path.parent.mkdir()
    path.write_text(f'#!/bin/sh\necho "$@" >> "$HOME/disclaimed"\n{script}\n')
    path.chmod(0o755)
    return lambda: (home / "disclaimed").read_text().replace(str(MACWRIGHT), "macwright").splitlines()


def register(claude, **entry):
    claude.file.parent.mkdir(parents=True, exist_ok=True)
    claude.file.write_text(json.dumps({"mcpServers": {"macwright": entry}}))


def clients(chats):
    return json.loads(invoke("doctor", "--json", "--db", chats.path).stdout)["clients"]


def test_without_the_helper_they_name_the_python_behind_the_command(chats):
    python = Path(sys.executable).resolve()
    output = invoke("install", "claude-desktop").output
    assert f"{python.name} ({python}) needs these" in output
    assert "Granting them to Claude does not help" in output
    assert "lost when it is upgraded" in output
    assert [each["host_app"] for each in clients(chats)] == [f"{python.name} ({python})"]


def test_with_the_helper_they_ask_a_macwright_that_it_starts(home, chats):
    commands = fake_disclaimer(home, f"echo '{json.dumps(MEASURED)}'")
    output = invoke("install", "claude-desktop").output
    assert f"{MEASURED['measured_for']} needs these" in output
    assert [line.split()[0] for line in output.splitlines() if line.endswith("Granted.")] == ["Full"]
    assert "It has Full Disk Access. It is shared." in invoke("doctor", "--db", chats.path).output
    assert commands() == ["macwright doctor --permissions --json"] * 2


@pytest.mark.parametrize("script", ["exit 1", "echo '[]'"])
def test_a_helper_that_fails_leaves_the_prediction(home, script):
    fake_disclaimer(home, script)
    assert f"({Path(sys.executable).resolve()}) needs" in invoke("install", "claude-desktop").output


def test_an_entry_that_starts_another_program_is_named_and_never_run(home, claude, chats):
    fake_disclaimer(home, "")
    (home / "uv").write_bytes(b"\xcf\xfa\xed\xfe")
    (home / "uv").chmod(0o755)
    (home / "link").symlink_to("uv")
    register(claude, command=str(home / "link"), args=["run", "macwright", "serve"])
    assert clients(chats)[0]["host_app"] == f"uv ({home / 'uv'})"
    register(claude, command="ssh", args=["studio", "macwright", "serve"])
    assert "remote Mac" in clients(chats)[0]["host_app"]
    assert "cannot be started as Claude" in invoke("doctor", "--client", "claude-desktop", status=1).output
    assert not (home / "disclaimed").exists()


def test_an_installed_bundle_is_listed(claude, chats):
    folder = claude.file.parent / "Claude Extensions/local.mcpb.the-macwright-maintainers.macwright"
    folder.mkdir(parents=True)
    (folder / "manifest.json").write_text("{}")
    assert [each["host_app"] for each in clients(chats)] == ["the uv that Claude starts"]


@pytest.mark.parametrize(
    ("measured", "answers"), [("", "n\ny\n\n"), (json.dumps(MEASURED), "y\n\n")], ids=["declined", "granted"]
)
def test_install_raises_the_missing_prompts_through_the_helper(home, mac, monkeypatch, measured, answers):
    """Full Disk Access is either declined, or is not offered because it is granted already."""
    commands = fake_disclaimer(home, f"echo '{measured}'")
    monkeypatch.setattr("macwright.app.SystemProcessRunner", lambda _osascript: mac)
    monkeypatch.setattr("macwright.cli.install.sys", Mock(**{"stdin.isatty.return_value": True}))
    invoke("install", "claude-desktop", stdin=answers)
    requests = [f"macwright doctor --request {slug}" for slug in ("accessibility", "screen-recording")]
    assert commands()[1:] == requests


def test_a_command_runs_again_through_the_helper_with_its_options_and_status(home, claude):
    commands = fake_disclaimer(home, "exit 3")
    register(claude, command=str(MACWRIGHT), args=["serve"])
    invoke("doctor", "--client", "Claude-Desktop", "--request", "ALL", status=3)
    invoke("selftest", "--only=apps", "--client=claude-desktop", "--only=desktop", "-o-x", "--json", status=3)
    assert commands() == [
        "macwright doctor --request=all",
        "macwright selftest --output=-x --only=apps --only=desktop --json",
    ]
