"""The lock on one Mac, for every host that can see its folder.

File locks do not cross SMB, AFP or an emulator's folder, but `mkdir` is atomic on all of them. The holder
keeps a counter going in a file named by its token. Another host breaks the lock only when that counter has
stood still by its own clock. It does so by removing that name and then the folder, which fails if a new
holder's token is inside, so a slow breaker cannot break the wrong lock.
"""

import random
import secrets
import shutil
import time
from contextlib import suppress
from pathlib import Path

from macwright.toolsets.classic.transport import files

RETRY_SECONDS = 0.025
_RENEWALS_PER_TIMEOUT = 10


class Lease:
    """One attempt to get and hold the lock. No method waits."""

    def __init__(self, folder: Path, timeout: float) -> None:
        self._lock = folder / "lock"
        self._wanted = folder / "wanted"
        self._token = self._lock / secrets.token_hex(8)
        self._timeout = timeout
        self._renewals = 0
        self._renewed_at = 0.0
        self._others: dict[str, bytes | None] | None = None
        self._others_since = 0.0

    def take_back_request(self) -> bool:
        """Whether a host was asking for the lock. Pausing then keeps a busy host from shutting it out."""
        try:
            self._wanted.unlink()
        except OSError:
            return False
        return True

    def try_acquire(self) -> bool:
        if files.make_folder(self._lock):
            return self._claim()
        with suppress(OSError):
            files.write(self._wanted, b"")
        self._break_if_stalled()
        return False

    def is_due(self) -> bool:
        return time.monotonic() - self._renewed_at >= self._timeout / _RENEWALS_PER_TIMEOUT

    def renew(self) -> bool:
        """False if the lock has been broken."""
        try:
            with self._token.open("r+b") as file:
                file.write(self._next_count())
        except FileNotFoundError:
            return False
        return True

    def release(self) -> None:
        self._remove([self._token.name])

    def _claim(self) -> bool:
        # A breaker that found the last lock empty may remove this one before the token is in it.
        try:
            files.write(self._token, self._next_count())
        except FileNotFoundError:
            return False
        if any(count is not None for count in self._read_others().values()):
            self.release()
            return False
        return True

    def _break_if_stalled(self) -> None:
        others, now = self._read_others(), time.monotonic()
        if others != self._others:
            self._others, self._others_since = others, now
        elif now - self._others_since >= self._timeout:
            self._others = None
            self._remove(list(others))

    def _read_others(self) -> dict[str, bytes | None]:
        names = (name for name in files.names_in(self._lock) if name != self._token.name)
        return {name: files.read(self._lock / name, 100) for name in names if not name.startswith(".")}

    def _remove(self, tokens: list[str]) -> None:
        try:
            for token in tokens:
                (self._lock / token).unlink()
        except FileNotFoundError:
            return  # Whoever removed it has seen to the folder, which may be a new holder's by now.
        for litter in (self._lock / name for name in files.names_in(self._lock) if name.startswith(".")):
            shutil.rmtree(litter, ignore_errors=True) if litter.is_dir() else files.discard(litter)
        with suppress(OSError):
            self._lock.rmdir()

    def _next_count(self) -> bytes:
        self._renewals += 1
        self._renewed_at = time.monotonic()
        return b"%012d" % self._renewals


def retry_pause() -> float:
    """Uneven, so that hosts that met once do not go on meeting."""
    return random.uniform(RETRY_SECONDS / 5, RETRY_SECONDS)
