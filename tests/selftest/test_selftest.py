"""`macwright selftest`, as far as it can run without a Mac."""

import json
import os
import subprocess
from contextlib import ExitStack, closing
from pathlib import Path
from unittest.mock import Mock

import psutil
import pytest

from macwright.app import App, settings_model
from macwright.core.errors import ToolError
from macwright.core.folders import Folders
from macwright.environment import Environment
from macwright.gui.driver.platform import Window
from macwright.gui.geometry import Rect
from macwright.selftest import desktop_checks, runner
from macwright.selftest.checks import Session
from macwright.selftest.results import GROUPS
from tests.cli.in_process import invoke
from tests.support import ANN, MACWRIGHT, needs_ocr
from tests.toolsets.desktop.conftest import session  # noqa: F401 - a fixture
from tests.toolsets.scripts.conftest import Osascript


def variables(**settings):
    return {f"MACWRIGHT_{name.upper()}": str(value) for name, value in settings.items()}


def selftest(environment, *options):
    """Run the real command, and return its checks by name and the text of its report."""
    process = subprocess.run(
        [MACWRIGHT, "selftest", "--json", *options], env=environment, capture_output=True, timeout=120
    )
    result = json.loads(process.stdout)
    assert process.returncode == (not result["ok"])
    return {each["name"]: each for each in result["checks"]}, Path(result["report"]).read_text()


@needs_ocr
def test_selftest_drives_a_real_window_and_reports_nothing_private(session, chats, home):  # noqa: F811
    chats.say(chats.chat(ANN), "Hushhush words", ANN)
    before = chats.path.read_bytes()
    osascript = Osascript(home)
    osascript.does(
        "print(argv[0]) if argv else sys.exit('execution error: in ' + home + '/secret/place (-1)')"
    )
    settings = variables(
        messages_db=chats.path,
        osascript=osascript.path,
        desktop_query_ms=600,
        home=home / "own",
        toolsets="scripts, messages, desktop",
    )
    checks, report = selftest({**session.environment, **settings, "HOME": str(home)})

    statuses = [each["status"] for each in checks.values()]
    assert statuses[1:6] == ["passed"] * 2 + ["failed"] * 3
    assert statuses[-12:] == ["passed"] * 3 + ["skipped"] * 2 + ["passed"] * 7, report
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
    settings = variables(messages_db=chats.path, osascript=osascript.path, toolsets="messages")
    checks, _ = selftest({**os.environ, **settings}, "--only=messages", "--only=scripts")
    decoding = checks["The latest messages decode"]
    assert (decoding["status"], decoding["detail"]) == ("failed", "1 of 1 do not.")
    assert "scripts toolset is off" in checks["A recipe runs"]["detail"]
    assert not (home / "runs").exists()  # Though there are no contacts, Messages was not asked for names.


def test_skipped_checks_are_not_a_pass_and_strict_makes_them_an_error():
    result = json.loads(invoke("selftest", "--only", "apps", "--json").stdout)
    assert (result["verdict"], result["ok"]) == ("incomplete", True)
    report = Path(result["report"]).read_text()
    assert "Incomplete: 0 passed, 0 failed, 5 skipped" in report
    assert "Not tried: the group `permissions`" in report
    assert "Incomplete: 0 passed" in invoke("selftest", "--only", "apps", "--strict", status=1).stdout


def test_the_recipes_of_apples_apps_are_timed_and_what_they_read_stays_private(home, monkeypatch):
    osascript = Osascript(home)
    monkeypatch.setenv("MACWRIGHT_OSASCRIPT", str(osascript.path))
    osascript.prints({key: ["Hush"] * 2 for key in ("events", "messages", "reminders", "notes", "contacts")})
    result = json.loads(invoke("selftest", "--only", "apps", "--strict", "--json").stdout)
    assert result["verdict"] == "passed"
    assert [each["detail"][:10] for each in result["checks"]] == ["2 read in "] * 5
    assert "Hush" not in Path(result["report"]).read_text()


CRASHES = """
import os, signal
run = len(open(home + "/runs").readlines())
if run == 1:
    os.kill(os.getppid(), signal.SIGTRAP)
elif run == 2:
    os.kill(os.getppid(), signal.SIGKILL)
elif run == 3:
    sys.exit("execution error: Not authorized to send Apple events to Reminders. (-1743)")
elif run == 4:
    sys.exit("execution error: Hush is no note. (-1728)")
print('{"contacts": []}')
"""


def test_a_fatal_signal_fails_one_check_and_the_rest_still_run(home, monkeypatch):
    osascript = Osascript(home)
    monkeypatch.setenv("MACWRIGHT_OSASCRIPT", str(osascript.path))
    osascript.does(CRASHES)
    result = json.loads(invoke("selftest", "--only", "apps", "--json", status=1).stdout)
    trapped, killed, *_ = checks = result["checks"]
    assert [each["status"] for each in checks] == ["failed", "failed", "skipped", "failed", "passed"]
    assert trapped["detail"].startswith("It crashed with SIGTRAP in ")
    assert killed["detail"] == "It crashed with SIGKILL."
    report = Path(result["report"]).read_text()
    assert "Failed: 1 passed, 3 failed, 1 skipped" in report
    assert "It needs Automation for" in report
    assert not any(private in report for private in ("Hush", "/"))


def test_a_worker_that_cannot_start_or_never_answers_is_a_failure(monkeypatch):
    (crash,) = runner.run_checks(["unknown"])
    assert (crash.status, crash.detail[:29]) == ("failed", "It crashed with exit status 1")
    monkeypatch.setattr(runner, "CHECK_TIMEOUT_SECONDS", 0)
    (hang,) = runner.run_checks(["permissions"])
    assert (hang.status, hang.detail) == ("failed", "It was stopped after 0 seconds.")


def test_every_module_of_checks_is_a_group():
    modules = Path(runner.__file__).parent.glob("*_checks.py")
    assert sorted(path.stem for path in modules) == sorted(f"{group}_checks" for group in GROUPS)


def test_selftest_finds_that_it_cannot_write_its_report_before_it_begins(home):
    result = invoke("selftest", "-o", home / "nowhere/report.md", status=1)
    assert result.output.startswith("Error: Could not use")


def test_selftest_leaves_other_windows_alone_once_its_own_has_gone(folders, mac, home, monkeypatch):
    def windows():
        if is_gone:
            return [Window(7, 1, "Pages", "412", frame)]
        started = [each for each in psutil.Process().children() if each.name() == "sleep"]
        return [Window(412, each.pid, "osascript", "", frame) for each in started]

    is_gone = False
    frame = Rect(0, 0, 400, 200)
    platform = Mock(windows=windows, bars=list, accessibility_refusal=lambda: None)
    monkeypatch.setattr(desktop_checks, "_window_command", lambda: ["sleep", "60"])
    app = App(Environment(settings_model()(toolsets="desktop"), folders, mac, home, platform))
    with closing(app.registry), ExitStack() as cleanup:
        for check in desktop_checks.checks(Session(app, app, Folders.under(home / "user"), cleanup)):
            if not is_gone:
                check.run()
                is_gone = True
            elif check.name.startswith(("Keys", "It is moved", "A click")):
                with pytest.raises(ToolError) as raised:
                    check.run()
                assert raised.value.code == "not_found"
    # Every action first asks which window has the keyboard, which touches none.
    assert {name for name, _, _ in platform.mock_calls} <= {"front_window", "has_keyboard"}
