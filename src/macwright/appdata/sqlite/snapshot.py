"""Opening another program's SQLite file without ever writing to it or making it wait."""

import os
import shutil
import sqlite3
import tempfile
import time
from contextlib import suppress
from operator import methodcaller
from pathlib import Path
from typing import NamedTuple

from macwright.core.context import CallContext
from macwright.core.errors import busy_error
from macwright.core.files import open_private, private_folder

_BUSY_SECONDS = 0.5
_COPY_ATTEMPTS = 5
_COPY_CHUNK_BYTES = 1 << 24


class FileState(NamedTuple):
    """Enough about a file to tell that it has changed."""

    inode: int
    size: int
    modified_ns: int

    @property
    def is_settled(self) -> bool:
        """Old enough that another write would be sure to change `modified_ns`."""
        tick_ns = 20_000_000 if self.modified_ns % 1_000_000_000 else 2_000_000_000
        return abs(time.time_ns() - self.modified_ns) > tick_ns


def file_state(path: Path) -> FileState | None:
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    return FileState(status.st_ino, status.st_size, status.st_mtime_ns)


def wal_of(database: Path) -> Path:
    return database.with_name(f"{database.name}-wal")


def connect(path: Path, *, immutable: bool = False) -> sqlite3.Connection:
    """A read-only connection that is known to work. It autocommits, so it holds no lock between queries."""
    uri = f"{path.absolute().as_uri()}?mode=ro{'&immutable=1' if immutable else ''}"
    connection = sqlite3.connect(
        uri, uri=True, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False
    )
    connection.text_factory = methodcaller("decode", "utf-8", "replace")
    try:
        connection.executescript("PRAGMA temp_store = MEMORY; SELECT 1 FROM sqlite_master LIMIT 1")
    except sqlite3.Error:
        connection.close()
        raise
    return connection


class Snapshot:
    """A private copy of a database with its WAL, for when the original cannot be opened in place."""

    def __init__(self, original: Path, parent: Path, call: CallContext) -> None:
        _remove_abandoned(private_folder(parent))
        self._folder = tempfile.TemporaryDirectory(prefix=f"{os.getpid()}-", dir=parent)
        self.path = Path(self._folder.name, "copy.db")
        pairs = {original: self.path, wal_of(original): wal_of(self.path)}
        try:
            for _ in range(_COPY_ATTEMPTS):
                # A checkpoint during the copy would tear it. Mere additions to the WAL are harmless.
                before = file_state(original)
                for source, target in pairs.items():
                    _copy(source, target, call)
                if file_state(original) == before:
                    return
            cause = f"{original} keeps changing while it is copied."
            raise busy_error(cause, "Try again in a moment.", retryable=True)
        except BaseException:
            self.remove()
            raise

    def remove(self) -> None:
        self._folder.cleanup()


def _copy(source: Path, target: Path, call: CallContext) -> None:
    target.unlink(missing_ok=True)
    with (
        suppress(FileNotFoundError),
        source.open("rb") as given,
        open(target, "wb", opener=open_private) as copy,
    ):
        while chunk := given.read(_COPY_CHUNK_BYTES):
            call.check()
            copy.write(chunk)


def _remove_abandoned(parent: Path) -> None:
    """A process that was killed leaves its snapshot behind, and that is a copy of private data."""
    for folder in parent.glob("[0-9]*-*"):
        try:
            os.kill(int(folder.name.partition("-")[0]), 0)
        except (OSError, ValueError, OverflowError):
            shutil.rmtree(folder, ignore_errors=True)
