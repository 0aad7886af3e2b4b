"""Limits on how often WeChat is written to. Accounts have been locked for automation that was too eager."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from macwright.core.context import CallContext
from macwright.core.duplicates import DuplicateGuard
from macwright.core.errors import ToolError
from macwright.core.state import StateStore


@dataclass(frozen=True)
class RateLimit:
    """At most `limit` writes in any `seconds`, counted across all macwright processes."""

    state: StateStore
    setting: str
    """The name of the setting that gives the limit, which is also the key of the stored times."""
    limit: int
    seconds: int

    def check(self) -> None:
        """Raise if one more write would exceed the limit."""
        recent = self._recent_times()
        if len(recent) >= self.limit:
            wait = math.ceil(recent[-self.limit] + self.seconds - time.time())
            cause = (
                f"The setting `{self.setting}` allows {self.limit}, to protect the account. Nothing was sent."
            )
            raise ToolError("rate_limited", cause, f"Wait {wait:,} seconds.", retry_after_seconds=wait)

    def record(self) -> None:
        self.state.set(self.setting, [*self._recent_times(), time.time()], self.seconds)

    def _recent_times(self) -> list[float]:
        return [at for at in self.state.get(self.setting) or () if at > time.time() - self.seconds]


@dataclass(frozen=True)
class SendGuard:
    """The two checks on one write: the rate limit, and that the same was not just sent."""

    rate: RateLimit
    duplicates: DuplicateGuard
    recipient: str
    """How an error names whoever would get it."""
    allow_duplicate: bool = False

    def check(self) -> None:
        if not self.allow_duplicate and self.duplicates.earlier():
            remedy = "Check in WeChat, and repeat it only if the user asks."
            raise self.duplicates.error(self.recipient, remedy)
        self.rate.check()

    def record(self) -> None:
        """Count the write as made. Call it before acting, in case the process dies."""
        self.duplicates.record("unconfirmed")
        self.rate.record()

    @contextmanager
    def attempt(self, call: CallContext) -> Iterator[None]:
        """Record the write before the block. If it surely did not happen, it counts only towards the rate."""
        was_sent_before = self.duplicates.earlier()
        self.record()
        try:
            yield
        finally:
            if not (call.may_have_acted or was_sent_before):
                self.duplicates.record(None)
