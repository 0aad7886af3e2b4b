"""The time within which a client wants its answer, and how it is shared between asking and acting."""

import math
import time
from dataclasses import dataclass, field


@dataclass(frozen=True)
class ClientTimeLimit:
    """The moments by which each stage of one request must be over, on the monotonic clock.

    With 55 seconds, a question closes at 43, no action starts after 45, and work stops at 53.
    """

    seconds: float = math.inf
    started_at: float = field(default_factory=time.monotonic)

    @property
    def ask_until(self) -> float:
        return self._before_the_end(12)

    @property
    def start_action_by(self) -> float:
        """An action that began later would probably be cut off, with nobody knowing whether it happened."""
        return self._before_the_end(10)

    @property
    def stop_work_by(self) -> float:
        """Early enough for the tool to end its child processes, and report what it knows."""
        return self._before_the_end(2)

    @property
    def answer_by(self) -> float:
        return self._before_the_end(0.5)

    def _before_the_end(self, margin: float) -> float:
        scale = min(1, self.seconds / 55)  # A short limit must not be all margin.
        return self.started_at + self.seconds - margin * scale


def seconds_until(moment: float) -> float | None:
    """How long is left, as asyncio takes a time-out: None for no limit."""
    if math.isinf(moment):
        return None
    return max(0.0, moment - time.monotonic())
