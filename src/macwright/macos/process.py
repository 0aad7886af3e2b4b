"""The outermost edge: running one of the Mac's own programs."""

import errno
import os
import select
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Literal, Protocol, get_args

from macwright.core.context import CallContext
from macwright.core.errors import ToolError

Program = Literal["osascript", "osacompile", "open", "shortcuts"]
KEPT_BYTES = 8_000_000
_KEPT_ERROR_BYTES = 16_000
_PIPE_BYTES = 1 << 20


@dataclass(frozen=True)
class ProcessResult:
    status: int | None
    """None if the program ran out of time and was ended."""
    stdout: str = ""
    """Its start."""
    stderr: str = ""
    """Its end, which is where an error is."""
    dropped_bytes: int = 0
    """How much more stdout there was."""


class ProcessRunner(Protocol):
    def has(self, program: Program) -> bool: ...

    def run(
        self,
        program: Program,
        arguments: Sequence[str],
        call: CallContext,
        *,
        stdin: str = "",
        timeout: float,
        keep: int = KEPT_BYTES,
    ) -> ProcessResult: ...


def require_program(programs: ProcessRunner, program: Program, purpose: str) -> None:
    if not programs.has(program):
        raise ToolError(
            "unsupported",
            f"{purpose} needs macOS: there is no `{program}` program here.",
            "Run macwright on the Mac, or reach it with `ssh MAC macwright serve`.",
        )


class SystemProcessRunner:
    def __init__(self, osascript: Path | None = None) -> None:
        # Absolute paths: hosts start servers with a minimal PATH, and Linux has an unrelated `open`.
        names = get_args(Program) if sys.platform == "darwin" else ()
        self._paths: dict[str, Path] = {name: Path("/usr/bin", name) for name in names}
        if osascript:
            self._paths["osascript"] = osascript

    def has(self, program: Program) -> bool:
        return program in self._paths and os.access(self._paths[program], os.X_OK)

    def run(
        self,
        program: Program,
        arguments: Sequence[str],
        call: CallContext,
        *,
        stdin: str = "",
        timeout: float,
        keep: int = KEPT_BYTES,
    ) -> ProcessResult:
        with _start([self._paths[program], *arguments], stdin) as process:
            assert process.stdout
            assert process.stderr
            output = _Output(process.stdout, process.stderr, keep)
            try:
                status = _wait(process, output, call, timeout)
            finally:
                if process.poll() is None:
                    with suppress(ProcessLookupError, PermissionError):
                        os.killpg(process.pid, signal.SIGKILL)
            return output.ended(status)


def _start(command: Sequence[str | Path], stdin: str) -> subprocess.Popen[bytes]:
    encoded = [part.encode() if isinstance(part, str) else os.fsencode(part) for part in command]
    # A file, so that a program which never reads its input cannot block us.
    with tempfile.TemporaryFile() as given:
        given.write(stdin.encode())
        given.seek(0)
        try:
            pipe = subprocess.PIPE
            return subprocess.Popen(encoded, stdin=given, stdout=pipe, stderr=pipe, start_new_session=True)
        except OSError as error:
            if error.errno != errno.E2BIG:
                raise
            cause = "The inputs are too large for this system to pass to a program."
            raise ToolError("too_large", cause, "Put them in a file, and pass its path.") from None


class _Output:
    """Reads all that a program writes, so that it never blocks, and keeps a bounded part."""

    def __init__(self, stdout: IO[bytes], stderr: IO[bytes], keep: int) -> None:
        self._stdout, self._keep = stdout.fileno(), keep
        self.open_pipes = [self._stdout, stderr.fileno()]
        self._start, self._end, self._dropped = bytearray(), b"", 0

    def read(self, seconds: float) -> None:
        for pipe in select.select(self.open_pipes, [], [], seconds)[0]:
            chunk = os.read(pipe, _PIPE_BYTES)
            if not chunk:
                self.open_pipes.remove(pipe)
            elif pipe == self._stdout:
                kept = chunk[: self._keep - len(self._start)]
                self._start += kept
                self._dropped += len(chunk) - len(kept)
            else:
                self._end = (self._end + chunk)[-_KEPT_ERROR_BYTES:]

    def ended(self, status: int | None) -> ProcessResult:
        # What is left fits in one read. Waiting for the pipes to close could mean waiting for a grandchild.
        self.read(0)
        return ProcessResult(
            status, self._start.decode(errors="replace"), self._end.decode(errors="replace"), self._dropped
        )


def _wait(process: subprocess.Popen[bytes], output: _Output, call: CallContext, timeout: float) -> int | None:
    began = time.monotonic()
    while process.poll() is None:
        elapsed = time.monotonic() - began
        if elapsed >= timeout:
            return None
        call.check()
        if elapsed >= 1:
            call.progress(int(elapsed), timeout, "Running")
        output.read(0.05 if output.open_pipes else 0.001)
    return process.returncode
