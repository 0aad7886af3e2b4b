"""File operations on a dead mount never return, so they run on a thread that can be left behind."""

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
_LEAST_PATIENCE_SECONDS = 1.0
_GRACE_SECONDS = 2.0
"""How long a call that has been stopped still waits, so that its clean-up is done before an exit."""


class IoThread:
    """Runs one folder's errands in order. While one is stuck, further ones are refused at once."""

    def __init__(self, folder: Path, patience: float) -> None:
        self._folder = folder
        self._patience = max(patience, _LEAST_PATIENCE_SECONDS)
        self._errands: SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None] = SimpleQueue()
        self._abandoned: Future[Any] | None = None
        threading.Thread(target=self._work, name="classic-courier", daemon=True).start()

    def run(self, errand: Callable[[], Value], call: CallContext) -> Value:
        if self._is_stuck():
            raise self._dead_mount()
        return self._await(self._queue(errand), call)

    def tidy(self, errand: Callable[[], Value], call: CallContext) -> Value | None:
        """Never fails. Behind a stuck errand it stays queued, and runs if the mount comes back."""
        is_stuck, done = self._is_stuck(), self._queue(errand)
        if not is_stuck:
            with suppress(ToolError, OSError):
                return self._await(done, call)
        return None

    def close(self) -> None:
        self._errands.put(None)

    def _is_stuck(self) -> bool:
        return self._abandoned is not None and not self._abandoned.done()

    def _queue(self, errand: Callable[[], Value]) -> Future[Value]:
        done: Future[Value] = Future()
        self._errands.put((errand, done))
        return done

    def _await(self, done: Future[Value], call: CallContext) -> Value:
        began = time.monotonic()
        while wait([done], timeout=0.1).not_done:
            if time.monotonic() - began > (_GRACE_SECONDS if call.should_stop() else self._patience):
                self._abandoned = done
                raise self._dead_mount()
        return done.result()

    def _dead_mount(self) -> ToolError:
        cause = f"The shared folder {self._folder} has stopped responding."
        return ToolError("offline", cause, "Check its file server, and mount it again.")

    def _work(self) -> None:
        for errand, done in iter(self._errands.get, None):
            try:
                done.set_result(errand())
            except Exception as failure:
                done.set_exception(failure)
