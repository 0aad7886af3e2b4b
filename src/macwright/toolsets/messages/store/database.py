"""Connections to the Messages database, kept open between calls and replaced when the file is."""

import sqlite3
import threading
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar, cast

from macwright.appdata.sqlite.snapshot import FileState, Snapshot, connect, file_state, wal_of
from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.macos.permissions import full_disk_access_denied
from macwright.toolsets.messages.store.schema import Schema
from macwright.toolsets.messages.store.source import Source, missing_database, not_a_database

T = TypeVar("T")
_STEPS_BETWEEN_CANCEL_CHECKS = 100_000
_FileStates = tuple[FileState, FileState | None]


class Pool:
    """Connections to one incarnation of the database: the file itself, or a snapshot of it."""

    def __init__(self, source: Source, states: _FileStates, snapshots: Path, call: CallContext) -> None:
        self.source = source
        self.states = states
        self.snapshot: Snapshot | None = None
        self._remembered: dict[Hashable, tuple[object, Any]] = {}
        self._lock = threading.Lock()
        self._idle: list[sqlite3.Connection] = []
        self._users = 1
        self._watcher = self._open_first(snapshots, call)
        self._schema_version = self._pragma("schema_version")
        self.schema = Schema(self._watcher)

    @property
    def is_live(self) -> bool:
        """Whether these connections see later writes."""
        return not (self.snapshot or self.source.backup)

    def is_current(self, states: _FileStates) -> bool:
        if not self.is_live:
            return states == self.states
        (old, _), (new, wal) = self.states, states
        # With no WAL in use, a file that changed may have been copied over, behind SQLite's back.
        same_file = old.inode == new.inode and (old == new or (wal is not None and wal.size > 0))
        self.states = states
        return same_file and self._pragma("schema_version") == self._schema_version

    def version(self) -> tuple[object, int]:
        """Differs after any write."""
        return self, self._pragma("data_version")

    def remembered(self, key: Hashable, compute: Callable[[], T], *, while_same: object) -> T:
        """For what is costly to count. `while_same` must cover everything that the value depends on."""
        known = self._remembered.get(key)
        if known is None or known[0] != while_same:
            known = self._remembered[key] = while_same, compute()
        return cast(T, known[1])

    def take(self) -> sqlite3.Connection:
        with self._lock:
            connection = self._idle.pop() if self._idle else self._connect()
            self._users += 1
            return connection

    def release(self, connection: sqlite3.Connection | None = None) -> None:
        """Give back a connection, or with none, retire the pool. The last one out closes everything."""
        with self._lock:
            self._idle += [connection] if connection else []
            self._users -= 1
            if not self._users:
                for idle in (*self._idle, self._watcher):
                    idle.close()
                if self.snapshot:
                    self.snapshot.remove()

    def _pragma(self, name: str) -> int:
        with self._lock:
            return int(self._watcher.execute(f"PRAGMA {name}").fetchall()[0][0])

    def _open_first(self, snapshots: Path, call: CallContext) -> sqlite3.Connection:
        # Opening a backup's WAL in place would leave files of ours in the backup.
        if not (self.source.backup and self.states[1]):
            try:
                return self._open()
            except sqlite3.OperationalError:
                pass  # Locked, or in a folder where SQLite may not make its shared-memory file.
        self.snapshot = Snapshot(self.source.database, snapshots, call)
        try:
            return self._open()
        except sqlite3.Error:
            self.snapshot.remove()
            raise

    def _open(self) -> sqlite3.Connection:
        if self.snapshot:
            return connect(self.snapshot.path)
        return connect(self.source.database, immutable=bool(self.source.backup))

    def _connect(self) -> sqlite3.Connection:
        connection = self._open()
        for statement in self.schema.stand_ins():
            connection.execute(statement)
        return connection


@dataclass(frozen=True)
class Connection:
    """One call's connection."""

    pool: Pool
    call: CallContext
    _connection: sqlite3.Connection

    @property
    def schema(self) -> Schema:
        return self.pool.schema

    def another(self) -> AbstractContextManager["Connection"]:
        """A second connection for this call, for use on another thread."""
        return _reading(self.pool, self.pool.take(), self.call)

    def rows(self, sql: str, parameters: Sequence[object] = ()) -> list[Any]:
        return self._connection.execute(sql, parameters).fetchall()

    def value(self, sql: str, parameters: Sequence[object] = ()) -> Any:
        rows = self.rows(sql, parameters)
        return rows[0][0] if rows else None

    def rows_among(self, sql: str, values: Iterable[object]) -> list[Any]:
        """Run a query whose `IN (?)` takes any number of values."""
        values, found = list(values), []
        for start in range(0, len(values), 900):
            batch = values[start : start + 900]
            found += self.rows(sql.replace("(?)", f"({','.join('?' * len(batch))})"), batch)
        return found


def until_next_write(query: Callable[[Connection], T]) -> Callable[[Connection], T]:
    """Remember a query's answer for as long as the database stays as it is."""

    @wraps(query)
    def answer(db: Connection) -> T:
        return db.pool.remembered(query, lambda: query(db), while_same=db.pool.version())

    return answer


@contextmanager
def _reading(pool: Pool, connection: sqlite3.Connection, call: CallContext) -> Iterator[Connection]:
    connection.set_progress_handler(call.should_stop, _STEPS_BETWEEN_CANCEL_CHECKS)
    try:
        yield Connection(pool, call, connection)
    finally:
        pool.release(connection)


class Database:
    def __init__(self, snapshots: Path) -> None:
        self._snapshots = snapshots
        self._pool: Pool | None = None
        self._lock = threading.Lock()

    @contextmanager
    def read(self, source: Source, call: CallContext) -> Iterator[Connection]:
        try:
            with _reading(*self._take(source, call), call) as reader:
                yield reader
        except sqlite3.DatabaseError as error:
            call.check()
            self.close()
            raise _explain(error, source.database) from error

    def close(self) -> None:
        with self._lock:
            self._retire()

    def _take(self, source: Source, call: CallContext) -> tuple[Pool, sqlite3.Connection]:
        with self._lock:
            try:
                pool = self._current_pool(source, call)
            except PermissionError as error:
                if Path(error.filename).parent != source.database.parent:
                    raise
                raise full_disk_access_denied(source.database) from None
            return pool, pool.take()

    def _current_pool(self, source: Source, call: CallContext) -> Pool:
        path = source.database
        state = file_state(path)
        if state is None:
            raise missing_database(path)
        states = state, file_state(wal_of(path))
        try:
            if self._pool and self._pool.source == source and self._pool.is_current(states):
                return self._pool
        except sqlite3.DatabaseError:
            pass  # Locked or rewritten since: opening it afresh will tell which.
        self._retire()
        if not path.is_file():
            raise not_a_database(path, "it is not a regular file")
        pool = Pool(source, states, self._snapshots, call)
        if not pool.schema.has("message", "date"):
            pool.release()
            raise not_a_database(path, "it has no table of messages" if state.size else "it is empty")
        self._pool = pool
        return pool

    def _retire(self) -> None:
        if self._pool:
            self._pool.release()
            self._pool = None


def _explain(error: sqlite3.DatabaseError, path: Path) -> ToolError:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if code == sqlite3.SQLITE_NOTADB:
        return not_a_database(path, "it is not an SQLite file, or it is encrypted")
    if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
        return ToolError("busy", f"Another program has locked {path}.", "Try again in a moment.")
    if code in (sqlite3.SQLITE_AUTH, sqlite3.SQLITE_PERM):
        return full_disk_access_denied(path)
    return ToolError(
        "database_damaged",
        f"SQLite could not read {path}: {error}.",
        "If it is a copy, copy it again with its -wal file. Otherwise try again, or use a backup.",
    )
