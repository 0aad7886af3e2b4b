"""Running the checks, on an `App` that can send nothing and keeps its files in a temporary folder."""

import os
import re
import shutil
import tempfile
import traceback
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from macwright.app import App, load_settings, settings_model
from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.core.folders import Folders
from macwright.core.locks import lock_file, locked
from macwright.core.text import one_line
from macwright.environment import Environment
from macwright.gui.lock import DESKTOP_LOCK
from macwright.macos.process import SystemProcessRunner
from macwright.selftest import data_checks, desktop_checks, script_checks
from macwright.selftest.checks import Check, CheckResult, MismatchError, Skipped

_MAX_DETAIL_CHARS = 600
_USER_SETTINGS_KEPT = {
    "toolsets",
    "osascript",
    "messages_db",
    "address_book",
    "desktop_query_ms",
    "desktop_click_ms",
}


def run_checks() -> Iterator[CheckResult]:
    """Run every check, and yield each result as soon as it is known."""
    user_folders = Folders.find(os.environ)
    with tempfile.TemporaryDirectory(prefix="macwright-selftest-") as scratch:
        environment = _scratch_environment(Path(scratch), user_folders)
        app = App(environment)
        # With no contacts, a read would ask Messages for names, and macOS would ask the user for Automation.
        no_osascript = SystemProcessRunner(Path(scratch, "no-osascript"))
        app_without_scripts = App(replace(environment, programs=no_osascript))
        with closing(app.registry), closing(app_without_scripts.registry):
            yield from map(_run_check, script_checks.checks(app))
            yield from map(_run_check, data_checks.checks(app_without_scripts))
            # The user's own lock, so that a running server does not use the desktop at the same time.
            with locked(lock_file(user_folders.locks, DESKTOP_LOCK), CallContext()):
                yield from map(_run_check, desktop_checks.checks(app))


def _scratch_environment(scratch: Path, user_folders: Folders) -> Environment:
    """Return an environment that reads the user's data, denies outward calls and has only bundled recipes."""
    user_settings = load_settings({}).model_dump(include=_USER_SETTINGS_KEPT)
    no_recipes = scratch / "recipes"
    no_recipes.mkdir()
    settings = settings_model().model_validate(
        {**user_settings, "outward": "deny", "allow_free_form": True, "local_kb_path": no_recipes}
    )
    with suppress(FileNotFoundError):
        shutil.copy(user_folders.config / "wechat.toml", scratch)
    return Environment(settings, Folders.under(scratch), SystemProcessRunner(settings.osascript), Path.home())


def _run_check(check: Check) -> CheckResult:
    try:
        return CheckResult(check.name, "passed", check.run())
    except Skipped as reason:
        return CheckResult(check.name, "skipped", str(reason))
    except MismatchError as mismatch:
        detail = str(mismatch)
    except ToolError as error:
        if permission := error.details.get("permission"):
            return CheckResult(check.name, "skipped", f"It needs {permission}.")
        detail = error.code if check.is_private else f"{error.code}: {error.cause}"
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        detail = f"{type(error).__name__} in {Path(frame.filename).name}, line {frame.lineno}."
    return CheckResult(check.name, "failed", one_line(_without_paths(detail), _MAX_DETAIL_CHARS))


def _without_paths(text: str) -> str:
    """Hide the folders of every path, which may name the user. File names stay."""
    text = text.replace(str(Path.home()), "~")
    return re.sub(r"(?<!\w)/(?:[^\s/:]+/)+", "…/", text)
