"""`SystemProcessRunner`, on real processes."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.macos.process import ProcessResult, SystemProcessRunner
from tests.support import eventually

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
