"""Reading an app that has a database for each account or profile."""

import threading
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

from macwright.appdata.sqlite.database import Connection, Database, FileT
from macwright.appdata.sqlite.spec import DatabaseSpec
from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.macos.permissions import full_disk_access_denied

T = TypeVar("T")


class Databases:
    """A `Database` for each of several files of one kind."""

    def __init__(self, spec: DatabaseSpec, snapshots: Path) -> None:
        self._spec = spec
        self._snapshots = snapshots
        self._open: dict[Path, Database] = {}
        self._lock = threading.Lock()

    def read_each(
        self, files: Iterable[FileT], call: CallContext, read: Callable[[Connection[FileT]], T]
    ) -> tuple[list[T], list[ToolError]]:
        """What was read from each file, and the error of each that failed, which does not stop the others."""
        answers = []
        failures = []
        for file in files:
            with self._lock:
                database = self._open.setdefault(file.path, Database(self._spec, self._snapshots))
            try:
                with database.read(file, call) as db:
                    answers.append(read(db))
            except ToolError as error:
                call.check()
                failures.append(error)
        return answers, failures

    def close(self) -> None:
        with self._lock:
            for database in self._open.values():
                database.close()


def list_folder(folder: Path, app: str) -> list[Path]:
    """What is in an app's folder, if that exists. Unlike `glob`, it does not take a refusal for empty."""
    try:
        return sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    except (FileNotFoundError, NotADirectoryError):
        return []
    except PermissionError:
        raise full_disk_access_denied(folder, app) from None
