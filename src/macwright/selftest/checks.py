"""The types and helpers that all checks share."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from macwright.app import App
from macwright.core.results import DataT
from macwright.core.tool import Tool


class Check(NamedTuple):
    """One step of the selftest."""

    name: str
    run: Callable[[], str]
    """Raises unless the check passes. It returns a detail for the report, which must be safe to publish."""
    is_private: bool = False
    """It reads the user's own data, so the report gives only an error's code, and not its cause."""


class CheckResult(NamedTuple):
    """One row of the report."""

    name: str
    status: Literal["passed", "failed", "skipped"]
    detail: str


class Skipped(Exception):  # noqa: N818 - not a failure
    """A check cannot run here. The message says why, and goes in the report."""


class MismatchError(Exception):
    """A check did not find what it expected. The message goes in the report, so must hold nothing private."""


def expect(condition: object, otherwise: str) -> None:
    if not condition:
        raise MismatchError(otherwise)


def require_toolset(app: App, name: str) -> None:
    """Skip the check if this toolset is off."""
    if not any(toolset.name == name for toolset in app.registry.toolsets):
        raise Skipped(f"The {name} toolset is off. `macwright doctor` says why.")


def call_tool(app: App, tool: Tool[Any, DataT], /, **arguments: Any) -> DataT:
    return app.run(tool, arguments).data
