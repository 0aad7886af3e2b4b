"""Reading any app's SQLite database. A toolset starts here: `Database(spec, folder).read(file, call)`."""

import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Any, Generic, TypeVar

from macwright.appdata.sqlite.pool import FileStates, Pool
from macwright.appdata.sqlite.schema import Schema
from macwright.appdata.sqlite.snapshot import file_state, wal_of
from macwright.appdata.sqlite.spec import DatabaseFile, DatabaseSpec
from macwright.core.context import CallContext
from macwright.core.errors import ToolError, busy_error
from macwright.core.toolset import Finding
from macwright.macos.permissions import full_disk_access_denied

T = TypeVar("T")
FileT = TypeVar("FileT", bound=DatabaseFile)
_STEPS_BETWEEN_CANCEL_CHECKS = 100_000
_VALUES_PER_QUERY = 900


@dataclass(frozen=True)
class Connection(Generic[FileT]):
    """One call's read-only connection. Its queries stop when the call is cancelled or out of time."""

    file: FileT
    pool: Pool
    call: CallContext
    _connection: sqlite3.Connection

    @property
    def schema(self) -> Schema:
        return self.pool.schema

    def another(self) -> AbstractContextManager["Connection[FileT]"]:
        """A second connection for this call, for use on another thread."""
        return _using(self.file, self.pool, self.pool.acquire(), self.call)

    @contextmanager
    def private_copy(self) -> Iterator["Connection[FileT]"]:
        """The database as it is at this moment, for long work that must see no later write.

        Unlike an open transaction, a copy does not stop the app from restarting its log. It can be written
        to. It shares the pool's caches, so the pool should serve no other call.
        """
        # With no name, SQLite unlinks the file as it opens it, so not even a kill leaves it behind.
        with closing(sqlite3.connect("", isolation_level=None)) as copy:
            copy.text_factory = self._connection.text_factory
            self._connection.backup(copy)
            for (stand_in,) in self.rows("SELECT sql FROM sqlite_temp_master"):
                copy.execute(stand_in)
            yield Connection(self.file, self.pool, self.call, copy)

    def rows(self, sql: str, parameters: Sequence[object] = ()) -> list[Any]:
        return self._connection.execute(sql, parameters).fetchall()

    def define(self, name: str, function: Callable[[Any], bytes]) -> None:
        """Let this call's queries use a Python function of one argument."""
        self._connection.create_function(name, 1, function, deterministic=True)

    def value(self, sql: str, parameters: Sequence[object] = ()) -> Any:
        """The first column of the first row, or None if there is no row."""
        rows = self.rows(sql, parameters)
        return rows[0][0] if rows else None

    def rows_among(self, sql: str, values: Iterable[object]) -> list[Any]:
        """Run a query whose `IN (?)` takes any number of values."""
        values = list(values)
        found = []
        for start in range(0, len(values), _VALUES_PER_QUERY):
            batch = values[start : start + _VALUES_PER_QUERY]
            found += self.rows(sql.replace("(?)", f"({','.join('?' * len(batch))})"), batch)
        return found


def cached_until_next_write(query: Callable[[Connection[FileT]], T]) -> Callable[[Connection[FileT]], T]:
    """Cache a query's answer for as long as the database stays as it is."""

    @wraps(query)
    def answer(db: Connection[FileT]) -> T:
        return db.pool.cached(query, lambda: query(db), while_same=db.pool.version())

    return answer


def snapshot_findings(db: Connection[FileT]) -> Iterator[Finding]:
    """A note for `doctor`, if the file could not be read in place."""
    if db.pool.snapshot:
        detail = "It is read from a private copy, made again on each change."
        remedy = "Put it in a folder that you can write to, where it can be read in place."
        yield Finding("snapshot", "note", detail, remedy, key="snapshot")


class Database:
    """An app's database, with what is still in its write-ahead log. It is never written to.

    Connections stay open between calls, and are replaced when the file is. Every failure is a `ToolError`.
    """

    def __init__(self, spec: DatabaseSpec, snapshots: Path) -> None:
        """`snapshots` is a private folder, for a copy of a file that cannot be opened in place."""
        self._spec = spec
        self._snapshots = snapshots
        self._pool: Pool | None = None
        self._lock = threading.Lock()

    @contextmanager
    def read(self, file: FileT, call: CallContext) -> Iterator[Connection[FileT]]:
        try:
            pool, connection = self._acquire(file, call)
            with _using(file, pool, connection, call) as db:
                yield db
        except sqlite3.DatabaseError as error:
            call.check()
            self.close()
            raise self._explain(error, file.path) from error

    def diagnose(self, file: DatabaseFile, call: CallContext) -> list[Finding]:
        """The database's lines in `doctor`'s report. It raises, as any read does, if it cannot be opened."""
        with self.read(file, call) as db:
            return [Finding("database", "ok", str(file.path)), *snapshot_findings(db)]

    def close(self) -> None:
        with self._lock:
            self._close_pool()

    def _acquire(self, file: DatabaseFile, call: CallContext) -> tuple[Pool, sqlite3.Connection]:
        with self._lock:
            try:
                pool = self._current_pool(file, call)
            except PermissionError as error:
                if Path(error.filename).parent != file.path.parent:
                    raise  # It is our own folder of snapshots that cannot be written.
                raise full_disk_access_denied(file.path, self._spec.app) from None
            return pool, pool.acquire()

    def _current_pool(self, file: DatabaseFile, call: CallContext) -> Pool:
        spec = self._spec
        state = file_state(file.path)
        if state is None:
            raise spec.missing(file.path)
        states = FileStates(state, file_state(wal_of(file.path)))
        try:
            if self._pool and self._pool.file == file and self._pool.is_current(states):
                return self._pool
        except sqlite3.DatabaseError:
            pass  # Locked or rewritten since: opening it afresh will tell which.
        self._close_pool()
        if not file.path.is_file():
            raise spec.unrecognised(file.path, "it is not a regular file")
        pool = Pool(file, states, spec.optional_tables, self._snapshots, call)
        if not pool.schema.has(spec.required_table, spec.required_column):
            pool.close()
            reason = f"it has no usable table `{spec.required_table}`" if state.size else "it is empty"
            raise spec.unrecognised(file.path, reason)
        self._pool = pool
        return pool

    def _close_pool(self) -> None:
        if self._pool:
            self._pool.close()
            self._pool = None

    def _explain(self, error: sqlite3.DatabaseError, path: Path) -> ToolError:
        app = self._spec.app
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_NOTADB:
            return self._spec.unrecognised(path, "it is not an SQLite file, or it is encrypted")
        if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            cause = f"Another program has locked the {app} database {path}."
            return busy_error(cause, "Try again in a moment.", retryable=True)
        if code == sqlite3.SQLITE_FULL:
            cause = f"There is no room for a temporary copy of the {app} database."
            return ToolError(
                "file_error", cause, "Free some space, or set TMPDIR to a folder on another disk."
            )
        if code in (sqlite3.SQLITE_AUTH, sqlite3.SQLITE_PERM):
            return full_disk_access_denied(path, app)
        return ToolError(
            "database_damaged",
            f"SQLite could not read the {app} database {path}: {error}.",
            "If it is a copy, copy it again with its -wal file. Otherwise try again, or use a backup.",
        )


@contextmanager
def _using(
    file: FileT, pool: Pool, connection: sqlite3.Connection, call: CallContext
) -> Iterator[Connection[FileT]]:
    connection.set_progress_handler(call.should_stop, _STEPS_BETWEEN_CANCEL_CHECKS)
    try:
        yield Connection(file, pool, call, connection)
    finally:
        pool.release(connection)
