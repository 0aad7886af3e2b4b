"""Read-only connections to one database, shared between calls."""

import sqlite3
import threading
from collections.abc import Callable, Hashable, Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

from macwright.appdata.sqlite.main_file import MainFile
from macwright.appdata.sqlite.schema import Schema
from macwright.appdata.sqlite.snapshot import FileState, Snapshot, connect
from macwright.appdata.sqlite.spec import DatabaseFile
from macwright.core.context import CallContext

T = TypeVar("T")


class FileStates(NamedTuple):
    """The state of a database's main file, and of its write-ahead log if it has one."""

    main: FileState
    wal: FileState | None


class Pool:
    """Connections to the file itself or, where it cannot be opened in place, to a snapshot of it.

    A pool serves one file with one schema. `Database` replaces it once `is_current` is false.
    """

    def __init__(
        self,
        file: DatabaseFile,
        states: FileStates,
        optional_tables: Mapping[str, str],
        snapshots: Path,
        call: CallContext,
    ) -> None:
        self.file = file
        self.states = states
        self.snapshot: Snapshot | None = None
        self.schema = Schema(self._query)
        self._cache: dict[Hashable, tuple[object, Any]] = {}
        self._lock = threading.Lock()
        self._idle: list[sqlite3.Connection] = []
        self._users = 1
        self.main_file = MainFile(file.path)
        try:
            # `data_version` can be compared only on one connection, so one is set aside for pragmas.
            self._monitor = self._open_first(snapshots, call)
            self._schema_version = self._pragma("schema_version")
        except BaseException:
            self.main_file.close()
            raise
        # With an empty table in place of each absent one, a query is written once for every version.
        self._setup = [
            f"CREATE TEMP TABLE {table} ({columns})"
            for table, columns in optional_tables.items()
            if not self.schema.has(table)
        ]

    @property
    def is_live(self) -> bool:
        """Whether these connections see later writes."""
        return not (self.snapshot or self.file.is_frozen)

    def is_current(self, states: FileStates) -> bool:
        """Whether these connections still show the file, now that it is in this state."""
        if not self.is_live:
            return states == self.states
        old = self.states.main
        self.states = states
        # With no WAL in use, a file that changed may have been overwritten by a copy, which SQLite misses.
        uses_wal = states.wal is not None and states.wal.size > 0
        is_same_file = old.inode == states.main.inode and (old == states.main or uses_wal)
        return is_same_file and self._pragma("schema_version") == self._schema_version

    def version(self) -> tuple[object, int]:
        """A value that differs after any write."""
        return self, self._pragma("data_version")

    def cached(self, key: Hashable, compute: Callable[[], T], *, while_same: object) -> T:
        """Cache a costly value. `while_same` must cover everything that it depends on."""
        known = self._cache.get(key)
        if known is None or known[0] != while_same:
            known = while_same, compute()
            self._cache[key] = known
        return cast(T, known[1])

    def acquire(self) -> sqlite3.Connection:
        with self._lock:
            connection = self._idle.pop() if self._idle else self._connect()
            self._users += 1
            return connection

    def release(self, connection: sqlite3.Connection) -> None:
        with self._lock:
            self._idle.append(connection)
        self.close()

    def close(self) -> None:
        """Give up one use of the pool. The last one closes the connections and removes the snapshot."""
        with self._lock:
            self._users -= 1
            if self._users:
                return
            for connection in (*self._idle, self._monitor):
                connection.close()
            self.main_file.close()
            if self.snapshot:
                self.snapshot.remove()

    def _query(self, sql: str) -> list[Any]:
        with self._lock:
            return self._monitor.execute(sql).fetchall()

    def _pragma(self, name: str) -> int:
        return int(self._query(f"PRAGMA {name}")[0][0])

    def _open_first(self, snapshots: Path, call: CallContext) -> sqlite3.Connection:
        # Opening a backup's WAL in place would leave files of ours in the backup.
        if not (self.file.is_frozen and self.states.wal):
            try:
                return self._open()
            except sqlite3.OperationalError:
                pass  # Locked, or in a folder where SQLite may not make its shared-memory file.
        self.snapshot = Snapshot(self.file.path, snapshots, call)
        try:
            return self._open()
        except sqlite3.Error:
            self.snapshot.remove()
            raise

    def _open(self) -> sqlite3.Connection:
        if self.snapshot:
            return connect(self.snapshot.path)
        return connect(self.file.path, immutable=self.file.is_frozen)

    def _connect(self) -> sqlite3.Connection:
        connection = self._open()
        for statement in self._setup:
            connection.execute(statement)
        return connection
