"""Remembering recent sends, so that an agent which repeats itself does not send twice."""

from typing import Literal

from macwright.core.errors import ToolError
from macwright.core.state import StateStore
from macwright.toolsets.messages.sending.outgoing import File, Text
from macwright.toolsets.messages.sending.route import Route

_MINUTES = 10
Outcome = Literal["confirmed", "unconfirmed"]


class Repeats:
    """Of one content to one group, or to one person at any of their addresses."""

    def __init__(self, state: StateStore, route: Route, content: Text | File) -> None:
        what = content.body.strip() if isinstance(content, Text) else [content.sha256]
        self._state = state
        self._name = route.name
        self._keys = [("messages_send", identity, what) for identity in route.identities]

    def earlier(self) -> Outcome | None:
        """How the last identical send ended, unless it is known to have failed."""
        return next(filter(None, map(self._state.get, self._keys)), None)

    def note(self, outcome: Outcome | None) -> None:
        for key in self._keys:
            if outcome:
                self._state.set(key, outcome, _MINUTES * 60)
            else:
                self._state.delete(key)

    def error(self, how_to_insist: str) -> ToolError:
        did = "was sent" if self.earlier() == "confirmed" else "may have been sent"
        return ToolError(
            "duplicate_send",
            f"The same message {did} to {self._name} in the last {_MINUTES} minutes.",
            f"Read the chat. If the user wants it sent again, {how_to_insist}.",
        )
