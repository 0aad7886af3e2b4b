"""What one running call carries: its deadline, cancellation, progress, and whether it may have acted."""

import copy
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from macwright.core.errors import ToolError
from macwright.core.file_use import FileUses
from macwright.core.time_limit import ClientTimeLimit

if TYPE_CHECKING:
    from macwright.core.results import Result
    from macwright.core.tool import Tool

Progress = Callable[[float, float, str], None]
"""Receives how much is done, the total, and what is being done."""

_SECONDS_TO_REPORT = 1.0


class SideEffect:
    """One attempt at a step that cannot be undone. See `CallContext.side_effect`."""

    def __init__(self) -> None:
        self.may_have_happened = True

    def did_nothing(self) -> None:
        """Say that the step is known to have had no effect, so that a later error is a plain failure."""
        self.may_have_happened = False


class CallContext:
    """Given to every tool. All of a tool's waits go through it, so that the call can always be stopped."""

    def __init__(
        self, on_progress: Progress | None = None, client_limit: ClientTimeLimit | None = None
    ) -> None:
        self._on_progress = on_progress
        self._cancelled = threading.Event()
        self._client_limit = client_limit or ClientTimeLimit()
        self._time_limit = self._client_limit.seconds
        self._deadline = self._client_limit.stop_work_by
        self._has_started_action = False
        self._may_have_acted = False
        self._open_attempts: list[SideEffect] = []
        self.check_files: Callable[[FileUses], None] = lambda _: None
        """Has policy judge files that a tool must read in order to make its plan. The call path sets it."""
        self.run_step: Callable[[Tool, dict[str, Any]], Result]
        """Runs another tool of this toolset, with valid arguments, through the call path, which sets this."""

    @contextmanager
    def step(self, seconds: float) -> Iterator["CallContext"]:
        """A context for a call within this one. It stops when this does, and has its own side effects."""
        step = copy.copy(self)
        step._may_have_acted = False
        step._open_attempts = []
        if time.monotonic() + seconds < self._deadline:
            step.limit_time(seconds)
        try:
            yield step
        finally:
            self._may_have_acted |= step.may_have_acted

    @contextmanager
    def side_effect(self) -> Iterator[SideEffect]:
        """Enclose a step that cannot be undone.

        From here to the end of the call, an error is reported as `unconfirmed`, unless the block calls
        `did_nothing()` on the attempt. That withdraws this attempt alone, and never an earlier one.
        """
        attempt = SideEffect()
        self._open_attempts.append(attempt)
        try:
            yield attempt
        finally:
            self._may_have_acted |= attempt.may_have_happened
            self._open_attempts.remove(attempt)

    @property
    def may_have_acted(self) -> bool:
        return self._may_have_acted or any(attempt.may_have_happened for attempt in self._open_attempts)

    def limit_time(self, seconds: float) -> None:
        """Stop the call after this long, or sooner if its client will not wait."""
        self._time_limit = min(seconds, self._client_limit.seconds)
        self._deadline = min(time.monotonic() + seconds, self._client_limit.stop_work_by)

    def clamp(self, seconds: float) -> float:
        """Shorten a step's own time-out, if need be, so that the call still has time to report on it."""
        available = self._deadline - time.monotonic() - _SECONDS_TO_REPORT
        return min(seconds, max(0.0, round(available, 1)))

    def start_action(self) -> None:
        """Raise unless there is time to carry an action through."""
        if time.monotonic() > self._client_limit.start_action_by:
            raise ToolError(
                "timeout",
                "Too little of the call's time was left to start safely. Nothing was done.",
                "Call again. If the client can wait longer, the user can raise the setting `call_timeout`.",
            )
        # Set before the check: whoever cancels and then finds it unset knows that nothing will be done.
        self._has_started_action = True
        self.check()

    @property
    def has_started_action(self) -> bool:
        return self._has_started_action

    def cancel(self) -> None:
        self._cancelled.set()

    def should_stop(self) -> bool:
        return self._cancelled.is_set() or time.monotonic() >= self._deadline

    def check(self) -> None:
        """Raise if the call was cancelled or has run out of time."""
        if self._cancelled.is_set():
            raise ToolError("cancelled", "The call was cancelled.", "Call again if you still want it.")
        if time.monotonic() >= self._deadline:
            raise self.timeout_error()

    def timeout_error(self) -> ToolError:
        return ToolError(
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
