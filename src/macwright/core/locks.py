"""Locks across threads and processes, whose waits obey a call's deadline and cancellation."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from macwright.core.context import CallContext
from macwright.core.files import private_folder

if TYPE_CHECKING:
    from filelock import BaseFileLock


def lock_file(folder: Path, name: str) -> Path:
    return folder / f"{name}.lock"


@contextmanager
def locked(path: Path, call: CallContext) -> Iterator[None]:
    """Hold the lock at `path`. It is re-entrant within a thread, and the system frees it if we die."""
    from filelock import Timeout  # Slow to import, and most calls take no lock.

    private_folder(path.parent)
    lock = _lock_at(path)
    while True:
        try:
            lock.acquire(timeout=0.05, poll_interval=0.005)
            break
        except Timeout:
            call.check()
    try:
        yield
    finally:
        lock.release()


@cache
def _lock_at(path: Path) -> "BaseFileLock":
    from filelock import FileLock

    return FileLock(path, mode=0o600, thread_local=True)
