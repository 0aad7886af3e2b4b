"""SQLite files that macwright can always make again: caches and short-lived state."""

import logging
import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TypeVar

from macwright.core.errors import ToolError
from macwright.core.files import private_file

T = TypeVar("T")
_DAMAGE = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR}

log = logging.getLogger(__name__)


class DisposableDatabase:
    """A private SQLite file that is replaced with an empty one if it is found damaged."""

    def __init__(self, path: Path, schema: str) -> None:
        self.path = path
        self._schema = schema

    def use(self, work: Callable[[sqlite3.Connection], T]) -> T:
        """Run `work` and commit. If the file turns out to be damaged, start over with an empty one."""
        try:
            try:
                return self._run(work)
            except sqlite3.DatabaseError as error:
                if error.sqlite_errorcode & 0xFF not in _DAMAGE:
                    raise
                log.warning("Replacing %s: %s", self.path, error)
                self.discard()
                return self._run(work)
        except sqlite3.Error as error:
            remedy = "Check that its disk has free space and that the folder is yours. It is safe to delete."
            raise ToolError("file_error", f"Could not use {self.path}: {error}.", remedy) from error

    def discard(self) -> None:
        for suffix in ("-journal", ""):
            Path(f"{self.path}{suffix}").unlink(missing_ok=True)

    def _run(self, work: Callable[[sqlite3.Connection], T]) -> T:
        with closing(sqlite3.connect(private_file(self.path), timeout=10)) as connection, connection:
            # Overwriting deleted content keeps a message that was unsent from living on in free pages.
            connection.executescript(f"PRAGMA secure_delete = ON; {self._schema}")
            return work(connection)
