"""Running the Mac's own programs, such as osascript. This is the boundary at which fakes replace them."""

import errno
import os
import select
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Literal, Protocol, get_args

from macwright.core.child_process import child_process
from macwright.core.context import CallContext
from macwright.core.errors import ToolError

Program = Literal["osascript", "osacompile", "open", "mdfind", "shortcuts", "afconvert", "screencapture"]
KEPT_BYTES = 8_000_000
"""How much of a program's stdout is kept by default."""
_KEPT_ERROR_BYTES = 16_000
_PIPE_BYTES = 1 << 20
_POLL_SECONDS = 0.05
_EXIT_POLL_SECONDS = 0.001


@dataclass(frozen=True)
class ProcessResult:
    """The exit status and output of a program that has ended."""

    status: int | None
    """None if the program ran out of time and was ended."""
    stdout: str = ""
    """The start of its output."""
    stderr: str = ""
    """The end of its error output, which is where the error message is."""
    dropped_bytes: int = 0
    """How much more stdout there was."""


class ProcessRunner(Protocol):
    """Runs one of the Mac's programs by name, or a fake of it."""

    def has(self, program: Program) -> bool:
        """Return whether the program can be run on this computer."""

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
        """Run the program until it exits, or `timeout` seconds pass. `keep` limits stdout, in bytes."""


def require_program(programs: ProcessRunner, program: Program, purpose: str) -> None:
    if not programs.has(program):
        raise ToolError(
            "unsupported",
            f"{purpose} needs macOS: there is no `{program}` program here.",
            "Run macwright on the Mac, or reach it with `ssh MAC macwright serve`.",
        )


class SystemProcessRunner:
    """Runs the real programs. A time-out, cancellation or macwright's exit ends them and their children."""

    def __init__(self, osascript: Path | None = None) -> None:
        # Absolute paths: hosts start servers with a minimal PATH, and Linux has an unrelated `open`.
        self._paths: dict[str, Path] = {}
        if sys.platform == "darwin":
            self._paths = {name: Path("/usr/bin", name) for name in get_args(Program)}
            self._paths["screencapture"] = Path("/usr/sbin/screencapture")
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
            output = _OutputCollector(process.stdout, process.stderr, keep)
            status = _wait(process, output, call, timeout)
            return output.finish(status)


@contextmanager
def _start(command: Sequence[str | Path], stdin: str) -> Iterator[subprocess.Popen[bytes]]:
    encoded = [part.encode() if isinstance(part, str) else os.fsencode(part) for part in command]
    # A file, so that a program which never reads its input cannot block us.
    with tempfile.TemporaryFile() as stdin_file:
        stdin_file.write(stdin.encode())
        stdin_file.seek(0)
        try:
            with child_process(encoded, stdin=stdin_file, stderr=subprocess.PIPE) as process:
                yield process
        except OSError as error:
            if error.errno != errno.E2BIG:
                raise
            cause = "The inputs are too large for this system to pass to a program."
            raise ToolError("too_large", cause, "Put them in a file, and pass its path.") from None


class _OutputCollector:
    """Reads all that a program writes, so that it never blocks, and keeps a bounded part."""

    def __init__(self, stdout: IO[bytes], stderr: IO[bytes], keep: int) -> None:
        self._stdout_pipe = stdout.fileno()
        self._keep = keep
        self.open_pipes = [self._stdout_pipe, stderr.fileno()]
        self._stdout_head = bytearray()
        self._stderr_tail = b""
        self._dropped_bytes = 0

    def read(self, timeout: float) -> None:
        poller = select.poll()  # `select.select` fails on a descriptor above 1,023.
        for pipe in self.open_pipes:
            poller.register(pipe, select.POLLIN)
        for pipe, _ in poller.poll(timeout * 1000):
            chunk = os.read(pipe, _PIPE_BYTES)
            if not chunk:
                self.open_pipes.remove(pipe)
            elif pipe == self._stdout_pipe:
                kept = chunk[: self._keep - len(self._stdout_head)]
                self._stdout_head += kept
                self._dropped_bytes += len(chunk) - len(kept)
            else:
                self._stderr_tail = (self._stderr_tail + chunk)[-_KEPT_ERROR_BYTES:]

    def finish(self, status: int | None) -> ProcessResult:
        # What is left fits in one read. Waiting for the pipes to close could mean waiting for a grandchild.
        self.read(0)
        return ProcessResult(
            status,
            self._stdout_head.decode(errors="replace"),
            self._stderr_tail.decode(errors="replace"),
            self._dropped_bytes,
        )


def _wait(
    process: subprocess.Popen[bytes], output: _OutputCollector, call: CallContext, timeout: float
) -> int | None:
    """Read output until the program exits, and return its status, or None on a time-out."""
    started_at = time.monotonic()
    while process.poll() is None:
        elapsed = time.monotonic() - started_at
        if elapsed >= timeout:
            return None
        call.check()
        if elapsed >= 1:
            call.progress(int(elapsed), timeout, "Running")
        output.read(_POLL_SECONDS if output.open_pipes else _EXIT_POLL_SECONDS)
    return process.returncode
