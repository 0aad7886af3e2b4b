"""A thread for a share's file operations. It can be abandoned, as those on a dead mount never return."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import Any, TypeVar

from macwright.core.context import CallContext
from macwright.core.errors import ToolError

Value = TypeVar("Value")
_MIN_TIMEOUT = 1.0
_POLL_SECONDS = 0.1
_GRACE_SECONDS = 2.0
"""How long a call that has been stopped still waits, so that its clean-up is done before an exit."""


class IoThread:
    """Runs one folder's operations in order. While one is stuck, further ones are refused at once."""

    def __init__(self, folder: Path, timeout: float) -> None:
        self._folder = folder
        self._timeout = max(timeout, _MIN_TIMEOUT)
        self._operations: SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None] = SimpleQueue()
        self._abandoned: Future[Any] | None = None
        threading.Thread(target=self._work, name="classic-io", daemon=True).start()

    def run(self, operation: Callable[[], Value], call: CallContext) -> Value:
        """Run an operation and wait for its value. Raises `offline` if the share does not respond."""
        if self._is_stuck():
            raise self._dead_mount_error()
        return self._await(self._submit(operation), call)

    def run_cleanup(self, operation: Callable[[], Value], call: CallContext) -> Value | None:
        """Run an operation that cleans up, and return None instead of raising if it fails.

        Behind a stuck operation it stays queued, and runs if the mount comes back.
        """
        is_stuck = self._is_stuck()
        done = self._submit(operation)
        if not is_stuck:
            with suppress(ToolError, OSError):
                return self._await(done, call)
        return None

    def close(self) -> None:
        self._operations.put(None)

    def _is_stuck(self) -> bool:
        return self._abandoned is not None and not self._abandoned.done()

    def _submit(self, operation: Callable[[], Value]) -> Future[Value]:
        done: Future[Value] = Future()
        self._operations.put((operation, done))
        return done

    def _await(self, done: Future[Value], call: CallContext) -> Value:
        began = time.monotonic()
        while wait([done], timeout=_POLL_SECONDS).not_done:
            limit = _GRACE_SECONDS if call.should_stop() else self._timeout
            if time.monotonic() - began > limit:
                self._abandoned = done
                raise self._dead_mount_error()
        return done.result()

    def _dead_mount_error(self) -> ToolError:
        cause = f"The shared folder {self._folder} has stopped responding."
        return ToolError("offline", cause, "Check its file server, and mount it again.")

    def _work(self) -> None:
        for operation, done in iter(self._operations.get, None):
            try:
                done.set_result(operation())
            except Exception as failure:
                done.set_exception(failure)
