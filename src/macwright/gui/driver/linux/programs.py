"""Starting programs, by their command or by the name in their desktop entry."""

import configparser
import os
import shlex
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

from macwright.core.errors import ToolError
from macwright.core.threads import run_in_daemon_thread


def start(app: str, *documents: str) -> None:
    program = None if "/" in app else shutil.which(app) or shutil.which(app.lower())
    command = [program] if program else desktop_entries().get(app)
    if not command:
        remedy = "Give an app's name, or that of a program on PATH."
        raise ToolError("not_found", f"There is no program {app!r}.", remedy)
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(
        [*command, *documents], stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True
    )
    run_in_daemon_thread(process.wait, "reaper")  # A zombie would still count as running.


def desktop_entries() -> dict[str, list[str]]:
    """The command of each app that a launcher would list, by its name."""
    own = os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share"
    shared = (os.environ.get("XDG_DATA_DIRS") or "/usr/local/share:/usr/share").split(":")
    commands: dict[str, list[str]] = {}
    for folder in (own, *shared):
        for path in Path(folder, "applications").glob("*.desktop"):
            parser = configparser.ConfigParser(interpolation=None, strict=False)
            with suppress(configparser.Error, KeyError, ValueError):
                parser.read(path, encoding="utf-8")
                entry = parser["Desktop Entry"]
                if not entry.getboolean("NoDisplay"):
                    words = [word for word in shlex.split(entry["Exec"]) if not word.startswith("%")]
                    commands.setdefault(entry["Name"], words)
    return commands


def open_file_in_title(pid: int, title: str) -> Path | None:
    """The one file that a process has open and whose name starts its window's title."""
    named = set()
    with suppress(OSError):
        for descriptor in Path(f"/proc/{pid}/fd").iterdir():
            with suppress(OSError):  # It was closed just now.
                path = descriptor.readlink()
                if path.is_absolute() and f"{title} ".startswith(f"{path.name} "):
                    named.add(path)
    return named.pop() if len(named) == 1 else None
