"""How often WeChat is written to. Accounts have been locked for automation that was too eager."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.core.state import StateStore

_REPEAT_MINUTES = 10


@dataclass(frozen=True)
class RateLimit:
    state: StateStore
    setting: str
    most: int
    seconds: int

    def require_room(self) -> None:
        if len(recent := self._recent()) >= self.most:
            wait = math.ceil(recent[-self.most] + self.seconds - time.time())
            cause = (
                f"The setting `{self.setting}` allows {self.most}, to protect the account. Nothing was sent."
            )
            raise ToolError("rate_limited", cause, f"Wait {wait:,} seconds.", retry_after_seconds=wait)

    def count(self) -> None:
        self.state.set(self.setting, [*self._recent(), time.time()], self.seconds)

    def _recent(self) -> list[float]:
        return [at for at in self.state.get(self.setting) or () if at > time.time() - self.seconds]


@dataclass(frozen=True)
class SendGuard:
    """The rate, and a memory of `what`, so that an agent which repeats itself does not send twice."""

    rate: RateLimit
    what: tuple[str, ...]
    may_repeat: bool

    def check(self) -> None:
        if not self.may_repeat and self.rate.state.get(self.what):
            cause = f"The same was sent, or may have been, in the last {_REPEAT_MINUTES} minutes."
            raise ToolError("duplicate_send", cause, "Look in WeChat, and repeat it only if the user asks.")
        self.rate.require_room()

    def note(self) -> None:
        self.rate.state.set(self.what, True, _REPEAT_MINUTES * 60)
        self.rate.count()

    @contextmanager
    def attempt(self, call: CallContext) -> Iterator[None]:
        """Noted first, in case the process dies. If surely not sent, it counts only towards the rate."""
        was_sent_before = self.rate.state.get(self.what)
        self.note()
        try:
            yield
        finally:
            if not (call.may_have_acted or was_sent_before):
                self.rate.state.delete(self.what)
