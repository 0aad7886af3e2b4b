"""What one running call carries: its deadline, its cancel token and its progress callback."""

import math
import threading
import time
from collections.abc import Callable

from macwright.core.errors import ToolError

Progress = Callable[[float, float, str], None]
"""Receives how much is done, the total, and what is being done."""


class CallContext:
    def __init__(self, on_progress: Progress | None = None) -> None:
        self._on_progress = on_progress
        self._cancelled = threading.Event()
        self._time_limit = math.inf
        self._deadline = math.inf
        self.may_have_acted = False
        """Set by a tool just before a step that cannot be taken back. A later error is then `unconfirmed`."""

    def limit_time(self, seconds: float) -> None:
        self._time_limit = seconds
        self._deadline = time.monotonic() + seconds

    def cancel(self) -> None:
        self._cancelled.set()

    def should_stop(self) -> bool:
        return self._cancelled.is_set() or time.monotonic() >= self._deadline

    def check(self) -> None:
        """Raise if the call was cancelled or has run out of time."""
        if self._cancelled.is_set():
            raise ToolError("cancelled", "The call was cancelled.", "Call again if you still want it.")
        if time.monotonic() >= self._deadline:
            raise ToolError(
                "timeout",
                f"The call did not finish within {self._time_limit:g} seconds.",
                "Ask for less at once, or try again when the computer is less busy.",
            )

    def sleep(self, seconds: float) -> None:
        self._cancelled.wait(max(0.0, min(seconds, self._deadline - time.monotonic())))
        self.check()

    def progress(self, done: float, total: float, doing: str) -> None:
        if self._on_progress:
            self._on_progress(done, total, doing)
