"""The ways in which a run ends."""

from typing import Literal

RunStatus = Literal[
    "running",
    "done",
    "unconfirmed",
    "gave_up",
    "not_approved",
    "stuck",
    "limit",
    "different",
    "failed",
    "interrupted",
]
"""docs/agent.md says what each means."""


class RunEnded(Exception):  # noqa: N818 - success ends a run too
    """Raised anywhere within a run to end it, with the status and message that its trace will have."""

    def __init__(self, status: RunStatus, message: str) -> None:
        super().__init__(message)
        self.status = status
        self.message = message
