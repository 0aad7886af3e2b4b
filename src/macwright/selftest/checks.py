"""What a check is. It returns a few words that are safe to publish, or raises."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple, cast

from macwright.app import App
from macwright.core.results import Json


class Check(NamedTuple):
    name: str
    run: Callable[[], str]
    is_private: bool = False
    """It reads the user's own things, so of an error only the code is reported."""


class CheckResult(NamedTuple):
    name: str
    status: Literal["passed", "failed", "skipped"]
    detail: str


class Skipped(Exception):  # noqa: N818 - not a failure
    pass


class MismatchError(Exception):
    """Its words are safe to publish."""


def expect(condition: object, otherwise: str) -> None:
    if not condition:
        raise MismatchError(otherwise)


def require_toolset(app: App, name: str) -> None:
    if not any(each.name == name for each in app.registry.toolsets):
        raise Skipped(f"The {name} toolset is off. `macwright doctor` says why.")


def call(app: App, tool: str, /, **arguments: Any) -> Json:
    return cast(Json, app.run(tool, arguments).data)
