import json
import os
import subprocess
from contextlib import closing
from pathlib import Path
from unittest.mock import Mock

import psutil
import pytest
from click.testing import CliRunner

from macwright.app import App, open_app, settings_model
from macwright.cli.main import macwright
from macwright.core.errors import ToolError
from macwright.environment import Environment
from macwright.gui.driver.platform import Window
from macwright.gui.geometry import Rect
from macwright.macos import permission_checks, permissions
from macwright.selftest import desktop_checks
from tests.support import ANN, MACWRIGHT, needs_ocr
from tests.toolsets.desktop.conftest import session  # noqa: F401 - a fixture
from tests.toolsets.scripts.conftest import Osascript


def test_doctor_says_whose_permissions_it_measured_and_runs_nothing(folders, mac, home, monkeypatch):
    monkeypatch.delenv("SSH_CONNECTION", raising=False)
    monkeypatch.setenv("__CFBundleIdentifier", "com.anthropic.claudefordesktop")
    answers = {permissions.FULL_DISK_ACCESS: True, permissions.ACCESSIBILITY: False}
    app = App(
        Environment(
            settings_model()(toolsets="messages, scripts"), folders, mac, home, is_granted=answers.get
        )
    )
    with closing(app.registry):
        report = app.run("doctor", {}).data
    listed = {each["name"]: each for each in report["permissions"]}
    assert [each["status"] for each in listed.values()] == ["granted", "missing", "unknown", "unknown"]
    assert (report["measured_for"], mac.runs) == ("Claude", [])
    assert "turn it on for Claude" in listed["Accessibility"]["remedy"]


def test_doctor_looks_at_contacts_only_where_macos_would_not_ask(folders, mac, home):
    def names(has_access):
        settings = settings_model()(toolsets="messages", messages_db=mac.chats.path)
        app = App(Environment(settings, folders, mac, home, is_granted=lambda _permission: has_access))
        with closing(app.registry):
            findings = app.run("doctor", {}).data["toolsets"][0]["findings"]
        return next(each["detail"] for each in findings if each["subject"] == "names")

    assert (names(False)[:10], names(True)[:8]) == ("Not looked", "No cards")


def test_the_demo_measures_no_real_permission():
    with open_app({}, demo=True) as app:
        assert app.environment.is_granted is not permission_checks.is_granted


def test_a_pane_opens_on_request(mac, monkeypatch):
    monkeypatch.setattr("macwright.app.SystemProcessRunner", lambda _osascript: mac)
    assert CliRunner().invoke(macwright, ["doctor", "--open", "screen-recording"]).exit_code == 0
    assert mac.runs == [
        ["open", "x-apple.systempreferences:com.apple.preference.security?Privacy_ScreenCapture"]
    ]


def selftest(environment):
    ended = subprocess.run(
        [MACWRIGHT, "selftest", "--json"], env=environment, capture_output=True, timeout=120
    )
    result = json.loads(ended.stdout)
    assert ended.returncode == (not result["ok"])
    return {each["name"]: each for each in result["checks"]}, Path(result["report"]).read_text()


@needs_ocr
def test_selftest_drives_a_real_window_and_tells_nothing_private(session, chats, home):  # noqa: F811
    chats.say(chats.chat(ANN), "Hushhush words", ANN)
    before, osascript = chats.path.read_bytes(), Osascript(home)
    osascript.does(
        "print(argv[0]) if argv else sys.exit('execution error: in ' + home + '/secret/place (-1)')"
    )
    variables = {
        "MESSAGES_DB": chats.path,
        "OSASCRIPT": osascript.path,
        "DESKTOP_QUERY_MS": 600,
        "HOME": home / "own",
        "TOOLSETS": "scripts, messages, desktop",
    }
    settings = {f"MACWRIGHT_{name}": str(value) for name, value in variables.items()}
    checks, report = selftest({**session.environment, **settings, "HOME": str(home)})

    statuses = [each["status"] for each in checks.values()]
    assert statuses[:5] == ["passed"] * 2 + ["failed"] * 3
    assert statuses[9:] == ["passed"] * 3 + ["skipped"] * 2 + ["passed"] * 7, report
    assert not any(private in report for private in ("Hush", ANN, str(home)))
    assert chats.path.read_bytes() == before
    assert {path.name for path in (home / "own").rglob("*") if path.is_file()} == {
        "selftest.md",
        "desktop.lock",
    }


def test_selftest_notices_a_message_that_does_not_decode(chats, home):
    message = chats.say(chats.chat(ANN), "Hushhush", ANN)
    chats.update(message, attributedBody=b"\x04\x0bstreamtyped\xff", text=None)
    osascript = Osascript(home)
    variables = {"MESSAGES_DB": chats.path, "OSASCRIPT": osascript.path, "TOOLSETS": "messages"}
    checks, _ = selftest({**os.environ, **{f"MACWRIGHT_{name}": str(variables[name]) for name in variables}})
    assert list(checks["The latest messages decode"].values())[1:] == ["failed", "1 of 1 do not."]
    assert "scripts toolset is off" in checks["A recipe runs"]["detail"]
    assert not (home / "runs").exists()  # Though there are no cards, Messages was not asked for names.


def test_selftest_finds_that_it_cannot_write_its_report_before_it_begins(home):
    ended = CliRunner().invoke(macwright, ["selftest", "-o", str(home / "nowhere/report.md")])
    assert (ended.exit_code, ended.output.startswith("Error: Could not use")) == (1, True)


def test_selftest_leaves_other_windows_alone_once_its_own_has_gone(folders, mac, home, monkeypatch):
    def windows():
        if is_gone:
            return [Window(7, 1, "Pages", "412", frame)]
        started = [each for each in psutil.Process().children() if each.name() == "sleep"]
        return [Window(412, each.pid, "osascript", "", frame) for each in started]

    is_gone, frame = False, Rect(0, 0, 400, 200)
    screen = Mock(windows=windows, accessibility_refusal=lambda: None)
    monkeypatch.setattr(desktop_checks, "_command", lambda: ["sleep", "60"])
    app = App(Environment(settings_model()(toolsets="desktop"), folders, mac, home, screen))
    with closing(app.registry):
        for check in desktop_checks.checks(app):
            if not is_gone:
                check.run()
                is_gone = True
            elif check.name.startswith(("Keys", "It is moved", "A click")):
                with pytest.raises(ToolError) as raised:
                    check.run()
                assert raised.value.code == "not_found"
    assert screen.mock_calls == []
