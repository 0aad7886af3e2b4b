"""Remembering recent sends, so that an agent which repeats itself does not send twice."""

from collections.abc import Sequence
from dataclasses import dataclass

from macwright.core.errors import ToolError
from macwright.core.results import Outcome
from macwright.core.state import StateStore

_MINUTES = 10


@dataclass(frozen=True)
class DuplicateGuard:
    """The record of one content being sent to one recipient, shared by every macwright process."""

    state: StateStore
    keys: Sequence[object]
    """Each names the recipient and the content. A person with several addresses has a key for each."""

    def earlier(self) -> Outcome | None:
        """How the same send ended within the last ten minutes. None if there was none, or it failed."""
        for key in self.keys:
            if stored := self.state.get(key):
                # The released state.db may hold `true` here, which says only that it was tried.
                return "confirmed" if stored == "confirmed" else "unconfirmed"
        return None

    def record(self, outcome: Outcome | None) -> None:
        """Record `unconfirmed` before sending, in case the process dies. None erases the record."""
        for key in self.keys:
            if outcome:
                self.state.set(key, outcome, _MINUTES * 60)
            else:
                self.state.delete(key)

    def error(self, recipient: str, remedy: str) -> ToolError:
        happened = "was sent" if self.earlier() == "confirmed" else "may have been sent"
        cause = f"The same message {happened} to {recipient} in the last {_MINUTES} minutes."
        return ToolError("duplicate_send", cause, remedy)
