"""The ways that a run ends."""

from typing import Literal

Status = Literal[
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


class RunEnded(Exception):  # noqa: N818 - success ends a run too
    def __init__(self, status: Status, message: str) -> None:
        super().__init__(message)
        self.status = status
        self.message = message
