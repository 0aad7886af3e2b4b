"""SQLite files that macwright can always make again: caches and short-lived state."""

import logging
import sqlite3
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

from macwright.core.errors import ToolError
from macwright.core.files import private_file

T = TypeVar("T")
_DAMAGE = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR}

log = logging.getLogger(__name__)


class _Opened(NamedTuple):
    connection: sqlite3.Connection
    inode: int


class DisposableDatabase:
    """A private SQLite file that is replaced with an empty one if it is found damaged."""

    def __init__(self, path: Path, schema: str, *, stays_open: bool = False) -> None:
        """`stays_open` keeps one connection between uses, which saves half a millisecond, until `close`."""
        self.path = path
        self._schema = schema
        self._stays_open = stays_open
        self._idle: _Opened | None = None
        self._lock = threading.Lock()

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
        self.close()
        for suffix in ("-journal", ""):
            Path(f"{self.path}{suffix}").unlink(missing_ok=True)

    def close(self) -> None:
        if idle := self._swap_idle(None):
            idle.connection.close()

    def _run(self, work: Callable[[sqlite3.Connection], T]) -> T:
        opened = self._reuse() or self._connect()
        spare: _Opened | None = opened
        try:
            with opened.connection:
                result = work(opened.connection)
            if self._stays_open:
                spare = self._swap_idle(opened)
            return result
        finally:
            if spare:
                spare.connection.close()

    def _reuse(self) -> _Opened | None:
        """The idle connection, unless its file has been deleted or replaced."""
        if idle := self._swap_idle(None):
            with suppress(OSError):
                if self.path.stat().st_ino == idle.inode:
                    return idle
            idle.connection.close()
        return None

    def _connect(self) -> _Opened:
        inode = private_file(self.path).stat().st_ino
        connection = sqlite3.connect(self.path, timeout=10, check_same_thread=False)
        try:
            # Overwriting deleted content keeps a message that was unsent from living on in free pages.
            connection.executescript(f"PRAGMA secure_delete = ON; {self._schema}")
        except BaseException:
            connection.close()
            raise
        return _Opened(connection, inode)

    def _swap_idle(self, opened: _Opened | None) -> _Opened | None:
        with self._lock:
            idle = self._idle
            self._idle = opened
            return idle
