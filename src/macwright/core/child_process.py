"""Child processes that end when macwright does, even if it is killed with SIGKILL.

macOS cannot signal a child when its parent dies. So each child has a watchdog: a shell that reads a pipe
which only this process holds. However this process ends, the pipe closes, and the shell kills the child.
"""

import os
import signal
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import IO

_WATCHDOG = 'read -r group || exit; read -r never; kill -s KILL -- "-$group"'


@contextmanager
def child_process(
    command: Sequence[str | bytes],
    *,
    stdin: IO[bytes] | int = subprocess.DEVNULL,
    stderr: int = subprocess.DEVNULL,
) -> Iterator[subprocess.Popen[bytes]]:
    """Start a program, with its stdout in a pipe.

    If it is still running when the block ends, or when this process does, it is killed with its children.
    """
    with (
        _start_watchdog() as watchdog,
        subprocess.Popen(
            command, stdin=stdin, stdout=subprocess.PIPE, stderr=stderr, start_new_session=True
        ) as process,
    ):
        try:
            assert watchdog.stdin
            watchdog.stdin.write(f"{process.pid}\n".encode())
            yield process
        finally:
            if process.poll() is None:
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(process.pid, signal.SIGKILL)
            # Before its pipe closes, so that what a finished program left running on purpose is spared.
            watchdog.kill()


def _start_watchdog() -> subprocess.Popen[bytes]:
    # In a session of its own, to survive a signal that is sent to macwright's whole process group.
    return subprocess.Popen(
        ["/bin/sh", "-c", _WATCHDOG],
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env={},
        start_new_session=True,
    )
