"""Running the checks on an app of their own, which can send nothing and leaves nothing behind."""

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

_SETTINGS_KEPT = {
    "toolsets",
    "osascript",
    "messages_db",
    "address_book",
    "desktop_query_ms",
    "desktop_click_ms",
}


def run_checks() -> Iterator[CheckResult]:
    own_folders = Folders.find(os.environ)
    kept = load_settings({}).model_dump(include=_SETTINGS_KEPT)
    with tempfile.TemporaryDirectory(prefix="macwright-selftest-") as scratch:
        (no_recipes := Path(scratch, "recipes")).mkdir()
        settings = settings_model().model_validate(
            {**kept, "outward": "deny", "allow_free_form": True, "local_kb_path": no_recipes}
        )
        with suppress(FileNotFoundError):
            shutil.copy(own_folders.config / "wechat.toml", scratch)
        given = Environment(
            settings, Folders.under(Path(scratch)), SystemProcessRunner(settings.osascript), Path.home()
        )
        # Where Contacts has no cards, a read would ask Messages for names, and macOS the user for Automation.
        reader = App(replace(given, programs=SystemProcessRunner(Path(scratch, "no-osascript"))))
        app = App(given)
        with closing(app.registry), closing(reader.registry):
            yield from map(_outcome, (*script_checks.checks(app), *data_checks.checks(reader)))
            with locked(lock_file(own_folders.locks, DESKTOP_LOCK), CallContext()):
                yield from map(_outcome, desktop_checks.checks(app))


def _outcome(check: Check) -> CheckResult:
    try:
        return CheckResult(check.name, "passed", check.run())
    except Skipped as why:
        return CheckResult(check.name, "skipped", str(why))
    except MismatchError as mismatch:
        detail = str(mismatch)
    except ToolError as error:
        if permission := error.details.get("permission"):
            return CheckResult(check.name, "skipped", f"It needs {permission}.")
        detail = error.code if check.is_private else f"{error.code}: {error.cause}"
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        detail = f"{type(error).__name__} in {Path(place.filename).name}, line {place.lineno}."
    return CheckResult(check.name, "failed", one_line(_without_paths(detail), 600))


def _without_paths(text: str) -> str:
    return re.sub(r"(?<!\w)/(?:[^\s/:]+/)+", "…/", text.replace(str(Path.home()), "~"))
