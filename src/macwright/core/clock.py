"""Waiting, as an edge that a simulation can replace."""

import time
from collections.abc import Callable
from typing import TypeVar

from macwright.core.context import CallContext

T = TypeVar("T")
_POLL_SECONDS = 0.03


class Clock:
    def now(self) -> float:
        return time.monotonic()

    def sleep(self, seconds: float, call: CallContext) -> None:
        call.sleep(seconds)

    def until(self, condition: Callable[[], T], seconds: float, call: CallContext) -> T:
        """The condition's first true value, or its last false one."""
        deadline = self.now() + seconds
        while not (value := condition()) and self.now() < deadline:
            self.sleep(_POLL_SECONDS, call)
        return value
