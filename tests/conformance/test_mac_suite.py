"""The Mac suite's own logic, which must be right before anyone has a Mac to run it on."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from PIL import Image

from macwright.macos import dialog
from macwright.selftest import scripts_checks
from macwright.selftest.checks import MismatchError
from tests.conformance import test_driver, test_scripts
from tests.conformance.desktops import MacDesktop
from tests.conformance.macs import on_fake_mac, on_this_mac
from tests.fake_frameworks.apps.bundled import Calculator, TextEdit
from tests.fake_frameworks.model.mac import ACCESSIBILITY, SCREEN_RECORDING
from tests.fake_frameworks.raw_tree import load_window
from tests.support import eventually


@pytest.fixture
def mac(fake_mac, home):
    with on_fake_mac(fake_mac, home) as mac:
        yield mac


def test_a_failed_task_leaves_its_pictures_and_trees_and_no_app_running(fake_mac, mac, tmp_path):
    def fail_in_calculator():
        with MacDesktop(mac, tmp_path / "kept").calculator() as app:
            mac.client.call("desktop_key", keys="4 2", app=app)
            fake_mac.capture_calls_back = False
            fake_mac.capture_command_ends = False
            fake_mac.front_app.refuses_to_quit = True
            raise LookupError("the task's own error")

    with pytest.raises(LookupError, match="own error"):
        fail_in_calculator()
    assert not mac.is_running("Calculator")
    kept = {path.name.removeprefix("Calculator-"): path for path in (tmp_path / "kept").iterdir()}
    assert set(kept) == {
        "before.png",
        "before.txt",
        "before.json",
        "after.png.error",
        "after.txt",
        "after.json",
    }
    with Image.open(kept["before.png"]) as image:
        assert image.size == (198, 350)
    assert '42"' in kept["after.txt"].read_text(encoding="utf-8")
    assert load_window(fake_mac, json.loads(kept["after.json"].read_bytes())).root.find("\u200e42")


def test_an_app_that_the_user_has_open_is_left_alone(fake_mac, mac, tmp_path):
    TextEdit(fake_mac)
    with (
        pytest.raises(AssertionError, match="Quit TextEdit first"),
        MacDesktop(mac).editor(tmp_path / "note"),
    ):
        pass
    assert mac.is_running("TextEdit")
    assert fake_mac.devices.events == []


@pytest.mark.parametrize("missing", [ACCESSIBILITY, SCREEN_RECORDING])
def test_a_missing_permission_fails_the_suite_and_does_not_skip_it(fake_mac, mac, missing):
    fake_mac.granted.remove(missing)
    with pytest.raises(AssertionError, match=f"Privacy & Security > {missing}"):
        MacDesktop(mac)


def test_the_sum_is_also_made_in_the_calculator_of_macos_14(fake_mac, home):
    fake_mac.version = (14, 7)
    with on_fake_mac(fake_mac, home) as mac:
        test_driver.test_a_sum_by_keys_and_clicks(MacDesktop(mac))


def test_a_wrong_sum_fails(mac, monkeypatch):
    press = Calculator._press
    monkeypatch.setattr(Calculator, "_press", lambda self, key: press(self, key.replace("7", "8")))
    with pytest.raises(AssertionError, match="96"):
        test_driver.test_a_sum_by_keys_and_clicks(MacDesktop(mac))


def test_a_script_that_does_not_compile_fails(mac, home, monkeypatch):
    monkeypatch.setitem(scripts_checks._OWN_SCRIPTS, "ask", (dialog.ASK_WITH_SCROLLING + "}", "javascript"))
    with pytest.raises(MismatchError, match=r"ask: .*SyntaxError"):
        test_scripts.test_every_script_compiles(MacDesktop(mac), home)


@pytest.mark.skipif(sys.platform != "linux", reason="macOS ends a copy of one of its own programs")
def test_this_computers_server_starts_and_its_processes_are_found_and_ended(home):
    program = shutil.copy(shutil.which("sleep"), home / f"app{os.getpid()}")
    with on_this_mac(home) as mac, subprocess.Popen([program, "30"]):
        assert {"desktop_click", "execute_script"} <= set(mac.client.tools())
        eventually(lambda: mac.is_running(program.name))
        mac.kill(program.name)
        eventually(lambda: not mac.is_running(program.name))
