"""Running the checks in a worker process, and starting another if one crashes or hangs."""

import json
import os
import re
import select
import signal
import subprocess
import sys
import tempfile
from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from macwright.core.child_process import child_process
from macwright.selftest.results import CheckResult

CHECK_TIMEOUT_SECONDS = 600
_CLEANUP_TIMEOUT_SECONDS = 10
_PIPE_BYTES = 65_536
_OUTSIDE_A_CHECK = "The selftest starts and ends cleanly"
# The innermost frame: faulthandler prints it first, and an ordinary traceback last.
_FAULT_FRAME = re.compile(r'Current thread .*\n\s+File "(.+)", line (\d+)')
_TRACEBACK_FRAME = re.compile(r'(?s)Traceback .*File "([^\n]+)", line (\d+)')


def run_checks(groups: Sequence[str]) -> Generator[CheckResult, None, None]:
    """Run the checks of these groups, and yield each result as soon as it is known."""
    with tempfile.TemporaryDirectory(prefix="macwright-selftest-") as scratch:
        first: int | None = 0
        while first is not None:
            first = yield from _run_worker(scratch, first, groups)


def _run_worker(scratch: str, first: int, groups: Sequence[str]) -> Generator[CheckResult, None, int | None]:
    """Yield one worker's results. If it dies in a check, return the number of the check to go on from."""
    command = [sys.executable, "-P", "-m", "macwright.selftest.worker", scratch, str(first), *groups]
    running = None
    with tempfile.TemporaryFile() as log, child_process(command, stderr=log.fileno()) as worker:
        try:
            for event in _read_events(worker):
                if len(event) == 1:
                    running = event[0]
                    first += 1
                else:
                    running = None
                    yield CheckResult._make(event)
            if worker.wait(_CLEANUP_TIMEOUT_SECONDS) == 0 and running is None:
                return None
            log.seek(0)
            failure = _describe_crash(worker.returncode, log.read().decode(errors="replace"))
        except subprocess.TimeoutExpired as hang:
            failure = f"It was stopped after {hang.timeout:g} seconds."
        finally:
            _interrupt(worker)
    yield CheckResult(running or _OUTSIDE_A_CHECK, "failed", failure)
    return first if running else None


def _read_events(worker: subprocess.Popen[bytes]) -> Iterator[list[str]]:
    assert worker.stdout
    unfinished = b""
    while select.select([worker.stdout], [], [], CHECK_TIMEOUT_SECONDS)[0]:
        chunk = os.read(worker.stdout.fileno(), _PIPE_BYTES)
        if not chunk:
            return
        *lines, unfinished = (unfinished + chunk).split(b"\n")
        yield from map(json.loads, lines)
    raise subprocess.TimeoutExpired(worker.args, CHECK_TIMEOUT_SECONDS)


def _interrupt(worker: subprocess.Popen[bytes]) -> None:
    """Let a running worker unwind before it is killed, since it may have to restore the clipboard."""
    worker.send_signal(signal.SIGINT)
    with suppress(subprocess.TimeoutExpired):
        worker.wait(_CLEANUP_TIMEOUT_SECONDS)


def _describe_crash(status: int, log: str) -> str:
    """Say how and where a worker died. The rest of its log may be private."""
    how = f"exit status {status}"
    with suppress(ValueError):
        how = signal.Signals(-status).name
    where = ""
    if frame := _FAULT_FRAME.search(log) or _TRACEBACK_FRAME.search(log):
        where = f" in {Path(frame[1]).name}, line {frame[2]}"
    return f"It crashed with {how}{where}."
