"""What is too large for a message goes through `assets`, in a file that lasts for one call."""

import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from macwright.core.errors import ToolError
from macwright.toolsets.classic.protocol.failures import unreadable
from macwright.toolsets.classic.transport import files
from macwright.toolsets.classic.transport.lock import ShareLock

_OUR_NAMES = r"macwright-[0-9a-f]{12}\.tmp"
# Each piece is an errand of its own, so that a slow share is taken neither for a dead one nor for our death.
_PIECE_BYTES = 2**18


class Asset:
    def __init__(self, path: Path, hold: ShareLock) -> None:
        self.name = path.name
        self._path = path
        self._hold = hold

    def write(self, content: bytes) -> None:
        self._hold.run(partial(files.write, self._path, b""))
        for start in range(0, len(content), _PIECE_BYTES):
            self._hold.run(partial(self._append, content[start : start + _PIECE_BYTES]))
            self._hold.renew()

    def read(self, limit: int) -> bytes:
        if self._hold.run(partial(files.read_afresh, self._path, 0)) is None:
            raise unreadable("the file that it says it wrote is not in assets")
        content = bytearray()
        while piece := self._hold.run(partial(self._piece, len(content))):
            content += piece
            if len(content) > limit:
                raise unreadable(f"the file that it wrote is over {limit:,} bytes")
            self._hold.renew()
        return bytes(content)

    def _append(self, piece: bytes) -> None:
        with open(self._path, "ab", opener=files.refusing_links) as file:
            file.write(piece)

    def _piece(self, start: int) -> bytes:
        with open(self._path, "rb", opener=files.refusing_links) as file:
            file.seek(start)
            return file.read(_PIECE_BYTES)


@contextmanager
def new_asset(folder: Path, hold: ShareLock) -> Iterator[Asset]:
    """A name that is not in use yet. Whatever is under it at the end is removed."""
    if not hold.run(folder.is_dir):
        raise ToolError(
            "offline", f"There is no folder {folder}.", "Run `macwright classic init` on its share."
        )
    leftovers = [name for name in hold.run(partial(files.names_in, folder)) if re.fullmatch(_OUR_NAMES, name)]
    hold.renew()  # Only if the lock is still ours now can none of them be another host's.
    for name in leftovers:
        hold.run(partial(files.discard, folder / name))
    path = folder / f"macwright-{secrets.token_hex(6)}.tmp"
    try:
        yield Asset(path, hold)
    finally:
        hold.tidy(partial(files.discard, path))
