"""The process that runs the checks, so that a crash in one cannot take the report with it.

Its arguments are a scratch folder, how many checks to pass over, and the groups. On stdout it writes one line
of JSON as each check starts, `[name]`, and another as it ends, `[name, status, detail]`.
"""

import faulthandler
import json
import os
import re
import shutil
import signal
import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from importlib import import_module
from itertools import islice
from pathlib import Path

from macwright.app import App, load_settings, settings_model
from macwright.core.errors import ToolError
from macwright.core.folders import Folders
from macwright.core.settings import Settings
from macwright.core.text import one_line
from macwright.environment import Environment
from macwright.macos.process import SystemProcessRunner
from macwright.macos.responsible import responsible_program
from macwright.selftest.checks import Check, MismatchError, Session, Skipped
from macwright.selftest.results import CheckResult

_MAX_DETAIL_CHARS = 600
# Every toolset's own settings are kept, since they say where the user's data is.
_SETTINGS_IGNORED = set(Settings.model_fields) - {"toolsets", "disabled_toolsets", "osascript"}


def main(scratch: Path, first: int, groups: Sequence[str]) -> None:
    faulthandler.enable()
    faulthandler.register(signal.SIGTRAP, chain=True)  # How Apple's frameworks end a process that errs.
    # A copy of stdout, so that nothing which a library prints is taken for a result.
    with os.fdopen(os.dup(1), "w", buffering=1, encoding="utf-8") as events, open_session(scratch) as session:
        os.dup2(2, 1)
        modules = (import_module(f"macwright.selftest.{group}_checks") for group in groups)
        checks = (check for module in modules for check in module.checks(session))
        for check in islice(checks, first, None):
            events.write(json.dumps([check.name]) + "\n")
            events.write(json.dumps(run_check(check)) + "\n")


@contextmanager
def open_session(scratch: Path) -> Iterator[Session]:
    user_folders = Folders.find(os.environ)
    environment = _scratch_environment(scratch, user_folders)
    without_scripts = replace(environment, programs=SystemProcessRunner(scratch / "no-osascript"))
    with ExitStack() as cleanup:
        app = App(environment)
        app_without_scripts = App(without_scripts)
        cleanup.enter_context(closing(app.registry))
        cleanup.enter_context(closing(app_without_scripts.registry))
        yield Session(app, app_without_scripts, user_folders, cleanup)


def _scratch_environment(scratch: Path, user_folders: Folders) -> Environment:
    """Return an environment that reads the user's data, denies outward calls and has only bundled recipes."""
    user_settings = load_settings({}).model_dump(exclude=_SETTINGS_IGNORED, exclude_unset=True)
    no_recipes = scratch / "recipes"
    no_recipes.mkdir(exist_ok=True)
    settings = settings_model().model_validate(
        {**user_settings, "outward": "deny", "allow_free_form": True, "local_kb_path": no_recipes}
    )
    with suppress(FileNotFoundError):
        shutil.copy(user_folders.config / "wechat.toml", scratch)
    return Environment(settings, Folders.under(scratch), SystemProcessRunner(settings.osascript), Path.home())


def run_check(check: Check) -> CheckResult:
    try:
        return CheckResult(check.name, "passed", check.run())
    except Skipped as reason:
        return CheckResult(check.name, "skipped", str(reason))
    except MismatchError as mismatch:
        detail = str(mismatch)
    except ToolError as error:
        if permission := error.details.get("permission"):
            return CheckResult(
                check.name, "skipped", f"It needs {permission} for {responsible_program().name}."
            )
        detail = error.code if check.is_private else f"{error.code}: {error.cause}"
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        detail = f"{type(error).__name__} in {Path(frame.filename).name}, line {frame.lineno}."
    return CheckResult(check.name, "failed", one_line(_without_paths(detail), _MAX_DETAIL_CHARS))


def _without_paths(text: str) -> str:
    """Hide the folders of every path, which may name the user. File names stay."""
    text = text.replace(str(Path.home()), "~")
    return re.sub(r"(?<!\w)/(?:[^\s/:]+/)+", "…/", text)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), sys.argv[3:])
