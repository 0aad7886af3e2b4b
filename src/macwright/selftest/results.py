"""The groups of checks, and their results. It imports no toolset, so nothing in one can crash the report."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

GROUPS = (
    "permissions",
    "scripts",
    "apps",
    "mail",
    "notes",
    "calendar",
    "history",
    "messages",
    "wechat",
    "desktop",
)
"""In the order in which they run. Each has a module `NAME_checks.py`."""


class CheckResult(NamedTuple):
    """One row of the report."""

    name: str
    status: Literal["passed", "failed", "skipped"]
    detail: str


def verdict(results: Sequence[CheckResult]) -> Literal["passed", "failed", "incomplete"]:
    """Return the result of the whole run, which has passed only if every check ran and passed."""
    statuses = {result.status for result in results}
    if "failed" in statuses:
        return "failed"
    return "passed" if statuses == {"passed"} else "incomplete"
