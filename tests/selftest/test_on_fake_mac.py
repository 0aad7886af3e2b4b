"""The selftest's own window, and the checks that use it, over the fake of Apple's frameworks."""

import runpy
import sys
import threading
from contextlib import contextmanager
from importlib.util import find_spec

import pytest

from macwright.selftest import desktop_checks, report, worker
from tests.fake_frameworks.installation import installed
from tests.fake_frameworks.model.mac import ACCESSIBILITY

_TIMEOUT_SECONDS = 30


class WindowProcess:
    """Stands for the window's process. It runs the real module, on a thread that counts as a main one."""

    def __init__(self, bridge, path, read_output):
        self.returncode = None
        self._read_output = read_output
        with bridge.as_main_thread():
            self.pid = bridge.module("AppKit").NSApplication.sharedApplication()._target.app.pid
        self._thread = threading.Thread(target=self._run, args=(bridge, path), daemon=True)
        self._thread.start()

    def _run(self, bridge, path):
        try:
            with bridge.as_main_thread():
                runpy.run_path(path, run_name="__main__")
            self.returncode = 0
        except Exception:
            self.returncode = 1
            raise

    def poll(self):
        return self.returncode

    def communicate(self, timeout):
        self._thread.join(timeout)
        return self._read_output(), None


@pytest.fixture
def run_checks(fake_mac, home, monkeypatch, capsysbinary):
    """Gives a function that runs the desktop checks, and returns their results."""
    monkeypatch.setenv("MACWRIGHT_TOOLSETS", "desktop")
    monkeypatch.setenv("MACWRIGHT_DESKTOP_QUERY_MS", "10000")

    @contextmanager
    def start_window(command):
        module, *arguments = command[command.index("-m") + 1 :]
        monkeypatch.setattr(sys, "argv", [module, *arguments])
        process = WindowProcess(bridge, find_spec(module).origin, lambda: capsysbinary.readouterr().out)
        assert fake_mac.own_application.is_running.wait(_TIMEOUT_SECONDS)
        yield process
        fake_mac.own_application.stop_(None)
        process.communicate(_TIMEOUT_SECONDS)

    def run_checks(first=0):
        with worker.open_session(home) as session:
            return [worker.run_check(check) for check in list(desktop_checks.checks(session))[first:]]

    monkeypatch.setattr(desktop_checks, "child_process", start_window)
    with installed(fake_mac) as bridge:
        yield run_checks


def test_every_check_passes_on_the_window(fake_mac, run_checks):
    fake_mac.pasteboard.copy("Hush")
    results = run_checks()
    assert [each for each in results if each.status != "passed"] == []
    assert "A menu item is chosen" in [each.name for each in results]
    assert (fake_mac.pasteboard.text, fake_mac.prompts) == ("Hush", [])


def test_after_a_crash_the_remaining_checks_open_a_window_of_their_own(run_checks):
    assert [each.status for each in run_checks(first=-2)] == ["passed"] * 2


def test_without_accessibility_the_run_is_incomplete_and_says_why(fake_mac, run_checks, monkeypatch):
    fake_mac.granted.remove(ACCESSIBILITY)
    monkeypatch.setattr(report, "version", lambda _package: "1")  # PyObjC is not really installed.
    markdown = report.as_markdown(run_checks(), ["desktop"])
    assert "Incomplete: 2 passed, 0 failed, 6 skipped" in markdown
    assert markdown.count("It needs Accessibility for") == 6
    assert ": Screen Recording." in markdown
