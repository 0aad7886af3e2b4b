"""Writing an export's file, so that it appears whole or not at all, and no part of one is left behind."""

import fcntl
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from macwright.core.errors import ToolError

_DRAFT_PREFIX = ".macwright-"
_DRAFT_SUFFIX = ".partial"


@contextmanager
def open_output(path: Path, *, replace: bool) -> Iterator[IO[bytes]]:
    """Give a private draft, which becomes `path` if the block ends without an error."""
    if path.exists() and not path.is_file():  # A pipe or a device.
        with path.open("wb") as stream:
            yield stream
        return
    require_parent(path)
    _remove_abandoned_drafts(path.parent)
    if os.path.lexists(path) and not replace:
        raise _exists(path)
    try:
        with _new_draft(path.parent) as (draft, file):
            yield file
            file.flush()
            if not replace:
                _reserve(path)
            draft.replace(path)
    except OSError as error:
        if error.filename and _DRAFT_PREFIX not in str(error.filename):
            raise
        raise OSError(error.errno, error.strerror, str(path)) from None


def require_parent(path: Path) -> None:
    if not path.parent.is_dir():
        raise ToolError("file_error", f"There is no folder {path.parent}.", "Make it, or choose another.")


def try_lock(file: IO[bytes]) -> bool:
    """Lock a file until it is closed, or this process dies. False if another export holds it."""
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    except OSError:
        pass  # Some file servers have no locks.
    return True


@contextmanager
def _new_draft(folder: Path) -> Iterator[tuple[Path, IO[bytes]]]:
    while True:
        descriptor, name = tempfile.mkstemp(_DRAFT_SUFFIX, _DRAFT_PREFIX, folder)
        draft = Path(name)
        with os.fdopen(descriptor, "wb") as file:
            try:
                # Until it is locked, another export may take it for abandoned.
                if try_lock(file) and draft.exists():
                    yield draft, file
                    return
            finally:
                draft.unlink(missing_ok=True)


def _remove_abandoned_drafts(folder: Path) -> None:
    """A killed export leaves a hidden file of messages. One that is still running holds its draft's lock."""
    for draft in filter(Path.is_file, folder.glob(f"{_DRAFT_PREFIX}*{_DRAFT_SUFFIX}")):
        with suppress(OSError), draft.open("r+b") as file:
            if try_lock(file):
                draft.unlink()


def _reserve(path: Path) -> None:
    """Take the name unless something else has, since the export began. Hard links would not work on exFAT."""
    try:
        path.touch(0o600, exist_ok=False)
    except FileExistsError:
        raise _exists(path) from None


def _exists(path: Path) -> ToolError:
    return ToolError("file_error", f"{path} exists.", "Choose another name, or pass --force to replace it.")
