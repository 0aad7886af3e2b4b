"""The types and helpers that all checks share.

A group of checks is a module `NAME_checks.py` with a function `checks(session)`, and its name in `GROUPS`.
"""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any, NamedTuple

from macwright.app import App
from macwright.core.doctor import FindingReport, doctor
from macwright.core.folders import Folders
from macwright.core.limits import LARGEST_MAX_CHARS
from macwright.core.results import DataT
from macwright.core.tool import Tool
from macwright.macos.process import Program
from macwright.toolsets.scripts.tools import execute_script


@dataclass(frozen=True)
class Session:
    """What the checks are given. Its apps read the user's data, send nothing, and keep no files."""

    app: App
    app_without_scripts: App
    """For reading a store with no chance that macOS asks for Automation."""
    user_folders: Folders
    cleanup: ExitStack
    """Unwinds after the last check."""


class Check(NamedTuple):
    """One step of the selftest. It must not rely on earlier ones, which may have run in another process."""

    name: str
    run: Callable[[], str]
    """Raises unless the check passes. It returns a detail for the report, which must be safe to publish."""
    is_private: bool = False
    """It reads the user's own data, so the report gives only an error's code, and not its cause."""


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


def require_scripting(app: App, program: Program = "osascript") -> None:
    """Skip the check unless the scripts toolset is on and can run this program."""
    require_toolset(app, "scripts")
    if not app.environment.programs.has(program):
        raise Skipped(f"There is no `{program}` program.")


def call_tool(app: App, tool: Tool[Any, DataT], /, **arguments: Any) -> DataT:
    return app.run(tool, arguments).data


def run_recipe(app: App, recipe_id: str, /, **inputs: Any) -> dict[str, Any]:
    """Return the result of a bundled recipe, such as one to compare with what an app's store says."""
    require_scripting(app)
    reply = call_tool(
        app, execute_script, kb_script_id=recipe_id, input_data=inputs, max_chars=LARGEST_MAX_CHARS
    )
    result = reply.get("result")
    if not isinstance(result, dict):
        raise MismatchError(f"{recipe_id} returned no object.")
    return result


def findings_by_key(app: App, toolset: str) -> dict[str, FindingReport]:
    """Return `doctor`'s findings on a toolset that have a key. Skip the check if its data is out of reach."""
    require_toolset(app, toolset)
    report = next(each for each in call_tool(app, doctor)["toolsets"] if each["name"] == toolset)
    findings = {key: finding for finding in report["findings"] if (key := finding.get("key"))}
    for code in ("permission_denied", "database_missing"):
        if code in findings:
            raise Skipped(f"See `macwright doctor`: {code}.")
    return findings
