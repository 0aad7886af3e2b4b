import json
import subprocess
from contextlib import closing
from pathlib import Path

from macwright.app import App, Surroundings
from macwright.core.settings import Settings
from macwright.macos import permissions
from tests.desktop.conftest import session  # noqa: F401 - a fixture
from tests.scripts.conftest import Osascript
from tests.support import ANN, MACWRIGHT


def test_doctor_says_whose_permissions_it_measured_and_runs_nothing(folders, mac, home, monkeypatch):
    monkeypatch.delenv("SSH_CONNECTION", raising=False)
    monkeypatch.setenv("__CFBundleIdentifier", "com.anthropic.claudefordesktop")
    answers = {permissions.FULL_DISK_ACCESS: True, permissions.ACCESSIBILITY: False}
    app = App(
        Surroundings(Settings(toolsets="messages, scripts"), folders, mac, home, is_granted=answers.get)
    )
    with closing(app.registry):
        report = app.run("doctor", {}).data
    listed = {each["name"]: each for each in report["permissions"]}
    assert [each["status"] for each in listed.values()] == ["granted", "missing", "unknown", "unknown"]
    assert (report["measured_for"], mac.runs) == ("Claude", [])
    assert "turn it on for Claude" in listed["Accessibility"]["remedy"]


def test_a_pane_opens_on_request(mac, run):
    permissions.open_pane(permissions.SCREEN_RECORDING, mac)
    assert mac.runs == [
        ["open", "x-apple.systempreferences:com.apple.preference.security?Privacy_ScreenCapture"]
    ]
    assert run("doctor", "--demo", "--open", "accessibility").stdout == ""


def selftest(environment):
    ended = subprocess.run(
        [MACWRIGHT, "selftest", "--json"], env=environment, capture_output=True, timeout=120
    )
    result = json.loads(ended.stdout)
    assert ended.returncode == (not result["ok"])
    return {each["name"]: each for each in result["checks"]}, Path(result["report"]).read_text()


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
    checks, _ = selftest(
        {"MACWRIGHT_HOME": str(home), "MACWRIGHT_MESSAGES_DB": str(chats.path), "PATH": "/nowhere"}
    )
    assert list(checks["The latest messages decode"].values())[1:] == ["failed", "1 of 1 do not."]
