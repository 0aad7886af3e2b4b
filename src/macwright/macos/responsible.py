"""Finding the program whose privacy permissions this process has.

macOS calls it the responsible process. It is usually the app that started us, however indirectly. But a
parent can disclaim its child, as Claude Desktop does, and the child is then responsible for itself.
"""

import os
import re
import sys
from dataclasses import dataclass
from pathlib import Path

_MAX_PATH_BYTES = 4096
_APP_EXECUTABLE = re.compile(r"(.+\.app)/Contents/MacOS/[^/]+")
_INTERPRETER = re.compile(r"python[\d.]*t?|uvx?|node|(ba|da|z)?sh", re.IGNORECASE)


@dataclass(frozen=True)
class ResponsibleProgram:
    """A program to which the user can grant permissions."""

    name: str
    """As System Settings lists it."""
    path: Path | None = None
    """Its app bundle, or else its executable. None if macOS did not say."""

    @classmethod
    def from_executable(cls, executable: Path) -> "ResponsibleProgram":
        if app := _APP_EXECUTABLE.fullmatch(str(executable)):
            return cls(Path(app[1]).stem, Path(app[1]))
        return cls(executable.name, executable)

    @property
    def is_hard_to_find(self) -> bool:
        """It is not an app in an Applications folder, so its name alone does not identify it."""
        if self.path is None:
            return False
        return self.path.suffix != ".app" or self.path.parent.name not in ("Applications", "Utilities")

    @property
    def warning(self) -> str | None:
        """What the user should know before granting anything to an interpreter."""
        if not _INTERPRETER.fullmatch(self.name):
            return None
        return (
            f"Other programs can use this {self.name}, and so get what you grant it. "
            "The grants are lost when it is upgraded or moved."
        )

    def __str__(self) -> str:
        return f"{self.name} ({self.path})" if self.is_hard_to_find else self.name


UNKNOWN_PROGRAM = ResponsibleProgram("the program that runs macwright")


def responsible_program() -> ResponsibleProgram:
    """Ask macOS. The environment is no guide, since a disclaimed child still inherits its parent's."""
    executable = _ask_macos() if sys.platform == "darwin" else None
    if executable is None:
        return UNKNOWN_PROGRAM
    return ResponsibleProgram.from_executable(executable)


def _ask_macos() -> Path | None:
    import ctypes

    # A private function, so it may go. Its sibling that gives a pid is not enough: the recorded path is what
    # counts, and that process may since have ended or run another executable.
    lookup = getattr(ctypes.CDLL(None), "responsibility_get_responsible_for_pid", None)
    if lookup is None:
        return None
    path = ctypes.create_string_buffer(_MAX_PATH_BYTES)
    size = ctypes.c_size_t(_MAX_PATH_BYTES - 1)
    if lookup(os.getpid(), None, None, ctypes.byref(size), path) != 0 or not path.value:
        return None
    return Path(os.fsdecode(path.value))
