"""A window's file as evidence of an action. Saving often changes nothing that can be seen."""

import stat
import time
from pathlib import Path
from typing import NamedTuple

from macwright.core.threads import run_in_daemon_thread

_STAT_SECONDS = 1
_QUIET_SECONDS = 3


class _Version(NamedTuple):
    written_at: float
    size: int
    inode: int


class DocumentFile:
    """Tells whether the file was written since this was created. Its content is never read."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._before = self._version()
        # A file that was written a moment ago may be a log, which grows whatever is done.
        if self._before and abs(time.time() - self._before.written_at) < _QUIET_SECONDS:
            self._before = None

    def was_written(self) -> bool:
        return self._before is not None and self._version() not in (None, self._before)

    def _version(self) -> _Version | None:
        if self._path is None:
            return None
        try:  # On a thread, since the file may be on a server that has gone.
            found = run_in_daemon_thread(self._path.stat, "document file").result(_STAT_SECONDS)
        except (OSError, ValueError):
            return None
        # A terminal's document is its folder.
        return _Version(found.st_mtime, found.st_size, found.st_ino) if stat.S_ISREG(found.st_mode) else None
