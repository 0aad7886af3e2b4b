"""The outermost edge: running one of the Mac's own programs."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Literal, Protocol

from macwright.core.call import Call
from macwright.core.errors import ToolError

Program = Literal["osascript", "open", "shortcuts"]
_MAX_OUTPUT_BYTES = 10_000_000


@dataclass(frozen=True)
class Exit:
    status: int | None
    """None if the program ran out of time and was ended."""
    stdout: str = ""
    stderr: str = ""


class Programs(Protocol):
    def has(self, program: Program) -> bool: ...

    def run(
        self, program: Program, arguments: Sequence[str], call: Call, *, stdin: str = "", timeout: float
    ) -> Exit: ...


def require(programs: Programs, program: Program, purpose: str) -> None:
    if not programs.has(program):
        raise ToolError(
            "unsupported",
            f"{purpose} needs macOS: there is no `{program}` program here.",
            "Run macwright on the Mac, or reach it with `ssh MAC macwright serve`.",
        )


class SystemPrograms:
    def __init__(self, osascript: Path | None = None) -> None:
        # Absolute paths: hosts start servers with a minimal PATH, and Linux has an unrelated `open`.
        names = ("osascript", "open", "shortcuts") if sys.platform == "darwin" else ()
        self._paths: dict[str, Path] = {name: Path("/usr/bin", name) for name in names}
        if osascript:
            self._paths["osascript"] = osascript

    def has(self, program: Program) -> bool:
        return program in self._paths and os.access(self._paths[program], os.X_OK)

    def run(
        self, program: Program, arguments: Sequence[str], call: Call, *, stdin: str = "", timeout: float
    ) -> Exit:
        # Files rather than pipes: nothing can block on them, and large output is never held in memory.
        with (
            tempfile.TemporaryFile() as given,
            tempfile.TemporaryFile() as out,
            tempfile.TemporaryFile() as err,
        ):
            given.write(stdin.encode())
            given.seek(0)
            command = [os.fsencode(self._paths[program]), *(argument.encode() for argument in arguments)]
            process = subprocess.Popen(command, stdin=given, stdout=out, stderr=err, start_new_session=True)
            try:
                status = _wait(process, call, timeout)
            finally:
                if process.poll() is None:
                    with suppress(ProcessLookupError, PermissionError):
                        os.killpg(process.pid, signal.SIGKILL)
                    process.wait()
            return Exit(status, _read(out), _read(err))


def _wait(process: subprocess.Popen[bytes], call: Call, timeout: float) -> int | None:
    deadline = time.monotonic() + timeout
    while time.monotonic() < deadline:
        with suppress(subprocess.TimeoutExpired):
            return process.wait(0.05)
        call.check()
    return None


def _read(file: IO[bytes]) -> str:
    file.seek(0)
    return file.read(_MAX_OUTPUT_BYTES).decode(errors="replace")
