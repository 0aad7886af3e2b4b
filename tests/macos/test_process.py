"""`SystemProcessRunner`, on real processes."""

import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.macos.process import ProcessResult, SystemProcessRunner
from tests.support import MACWRIGHT, eventually

SHELL = SystemProcessRunner(Path("/bin/sh"))
WITH_A_CHILD = 'sleep 600 & echo $! > "$HOME/pid.new"; mv "$HOME/pid.new" "$HOME/pid"; wait'


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_input_and_output_pass_through():
    result = SHELL.run(
        "osascript", ["-c", 'cat; echo "$0" >&2; exit 3', "é $x"], CallContext(), stdin="北", timeout=20
    )
    assert result == ProcessResult(3, "北", "é $x\n")


def test_a_time_out_gives_no_status():
    assert SHELL.run("osascript", ["-c", "sleep 600"], CallContext(), timeout=0.1).status is None


def test_cancelling_ends_the_programs_children_too(home):
    call = CallContext()
    with ThreadPoolExecutor() as pool:
        running = pool.submit(SHELL.run, "osascript", ["-c", WITH_A_CHILD], call, timeout=60)
        eventually((home / "pid").exists)
        call.cancel()
        with pytest.raises(ToolError, match="cancelled"):
            running.result(20)
    assert eventually(lambda: has_ended(int((home / "pid").read_text())))


def test_a_program_and_its_children_end_when_macwright_is_killed(home, monkeypatch):
    (home / "osascript").write_text(f"#!/bin/sh\n{WITH_A_CHILD}")
    (home / "osascript").chmod(0o755)
    monkeypatch.setenv("MACWRIGHT_OSASCRIPT", str(home / "osascript"))
    command = [MACWRIGHT, "call", "execute_script", '{"script_content": "delay 600"}']
    with subprocess.Popen(command, start_new_session=True) as macwright:
        eventually((home / "pid").exists)
        descendants = psutil.Process(macwright.pid).children(recursive=True)
        os.killpg(macwright.pid, signal.SIGKILL)
    assert int((home / "pid").read_text()) in [process.pid for process in descendants]
    assert eventually(lambda: all(has_ended(process.pid) for process in descendants))


def test_what_a_finished_program_left_running_is_spared_and_nothing_else_remains():
    before = set(psutil.Process().children())
    result = SHELL.run("osascript", ["-c", "sleep 600 & echo $!"], CallContext(), timeout=20)
    assert set(psutil.Process().children()) <= before
    assert not has_ended(int(result.stdout))
    os.kill(int(result.stdout), signal.SIGKILL)
