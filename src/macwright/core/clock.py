"""Time and waiting, in a form that a test can replace with simulated time."""

import time
from collections.abc import Callable
from typing import TypeVar

from macwright.core.context import CallContext

T = TypeVar("T")
_POLL_SECONDS = 0.03


class Clock:
    """The real clock."""

    def now(self) -> float:
        return time.monotonic()

    def sleep(self, seconds: float, call: CallContext) -> None:
        call.sleep(seconds)

    def until(self, condition: Callable[[], T], seconds: float, call: CallContext) -> T:
        """Poll the condition for up to `seconds`. Return its first true value, or its last false one."""
        deadline = self.now() + seconds
        while not (value := condition()) and self.now() < deadline:
            self.sleep(_POLL_SECONDS, call)
        return value


until = Clock().until
