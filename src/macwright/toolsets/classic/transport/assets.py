"""Temporary files in the share's `assets` folder, which carry what is too large for a message."""

import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from macwright.core.errors import ToolError
from macwright.toolsets.classic.protocol.failures import bad_reply_error
from macwright.toolsets.classic.transport import files
from macwright.toolsets.classic.transport.lock import ShareLock

_OUR_NAMES = r"macwright-[0-9a-f]{12}\.tmp"
# Each piece is an operation of its own, with a renewal of the lock after it. So we do not take a slow share
# for a dead one, and other hosts do not take us for stalled.
_PIECE_BYTES = 2**18


class Asset:
    """One file in `assets`, read and written in pieces under the lock."""

    def __init__(self, path: Path, lock: ShareLock) -> None:
        self.name = path.name
        self._path = path
        self._lock = lock

    def write(self, content: bytes) -> None:
        self._lock.run(partial(files.write, self._path, b""))
        for start in range(0, len(content), _PIECE_BYTES):
            self._lock.run(partial(self._append, content[start : start + _PIECE_BYTES]))
            self._lock.renew()

    def read(self, limit: int) -> bytes:
        if self._lock.run(partial(files.read_uncached, self._path, 0)) is None:
            raise bad_reply_error("the file that it says it wrote is not in assets")
        content = bytearray()
        while piece := self._lock.run(partial(self._read_piece, len(content))):
            content += piece
            if len(content) > limit:
                raise bad_reply_error(f"the file that it wrote is over {limit:,} bytes")
            self._lock.renew()
        return bytes(content)

    def _append(self, piece: bytes) -> None:
        with open(self._path, "ab", opener=files.open_no_follow) as file:
            file.write(piece)

    def _read_piece(self, start: int) -> bytes:
        with open(self._path, "rb", opener=files.open_no_follow) as file:
            file.seek(start)
            return file.read(_PIECE_BYTES)


@contextmanager
def new_asset(folder: Path, lock: ShareLock) -> Iterator[Asset]:
    """Give an asset with an unused name, and remove its file at the end. Earlier leftovers go first."""
    if not lock.run(folder.is_dir):
        raise ToolError(
            "offline", f"There is no folder {folder}.", "Run `macwright classic init` on its share."
        )
    names = lock.run(partial(files.names_in, folder))
    leftovers = [name for name in names if re.fullmatch(_OUR_NAMES, name)]
    lock.renew()  # Only if the lock is still ours now can none of them be another host's.
    for name in leftovers:
        lock.run(partial(files.discard, folder / name))
    path = folder / f"macwright-{secrets.token_hex(6)}.tmp"
    try:
        yield Asset(path, lock)
    finally:
        lock.run_cleanup(partial(files.discard, path))
