"""The lock on one Mac, for every host that can see its folder.

File locks do not cross SMB, AFP or an emulator's folder, but `mkdir` is atomic on all of them. A host that
stalls just after it could still end up inside the next host's lock, and a cached listing would hide each from
the other. So the holder is whoever then renames a folder with its token in it to `lock/owner`, which the file
system refuses while another token is there.

The holder keeps a counter going in its token. Another host breaks the lock only when that counter has stood
still by its own clock. It removes that token by name, so a slow breaker cannot break the wrong lock.
"""

import random
import re
import secrets
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from macwright.toolsets.classic.transport import files, processes

RETRY_SECONDS = 0.025
_RENEWALS_PER_TIMEOUT = 10
_MISSED_RENEWALS = 3
_HOSTS_FILE = re.compile(r"[0-9a-f]{16}(\.new)?")


class Lease:
    """One attempt to get and hold the lock. No method waits."""

    def __init__(self, folder: Path, timeout: float) -> None:
        name = secrets.token_hex(8)
        self.lock = folder / "lock"
        self._wanted = folder / "wanted"
        self._claim = self.lock / name
        self._owner = self.lock / "owner"
        self._token = self._owner / name
        self._draft = self._owner / f"{name}.new"
        self._timeout = timeout
        self._has_claimed = False
        self._renewals = 0
        self._renewed_at = 0.0
        self._others: dict[str, bytes | None] | None = None
        self._others_since = self._looked_at = 0.0
        self.has_seen_life = False
        """Another host has renewed or taken the lock since the first look."""

    def take_back_request(self) -> bool:
        """Whether a host was asking for the lock. Pausing then keeps a busy host from shutting it out."""
        try:
            self._wanted.unlink()
        except OSError:
            return False
        return True

    def try_acquire(self) -> bool:
        if files.make_folder(self.lock):
            return self._try_claim()
        with suppress(OSError):
            files.write(self._wanted, b"")
        others = self._look()
        if self._looked_at - self._others_since < self._timeout:
            return False
        self._others = None
        _clear(self.lock, others)
        # Even if the folder is still there: litter that cannot be removed must not keep everyone out.
        files.make_folder(self.lock)
        return self._try_claim()

    def seems_abandoned(self) -> bool:
        """At the last look. It is reason to withdraw the holder's command, but not yet to break its lock."""
        tokens = [token for token in (self._others or {}).values() if token]
        if not tokens:
            return False
        missed = (self._looked_at - self._others_since) / self._timeout * _RENEWALS_PER_TIMEOUT
        return missed >= _MISSED_RENEWALS or all(processes.has_ended(t.partition(b" ")[2]) for t in tokens)

    def is_due(self) -> bool:
        return time.monotonic() - self._renewed_at >= self._timeout / _RENEWALS_PER_TIMEOUT

    def renew(self) -> bool:
        """False if the lock has been broken."""
        with files.unless_gone():
            with self._token.open("r+b") as file:
                file.write(self._next_count())
            return True
        return False

    def publish(self, path: Path, content: bytes) -> bool:
        """Replace a file, unless the lock has been broken, however long this host stalls on the way.

        The draft lies beside the token, so nobody else can get the lock without removing it first.
        """
        with files.unless_gone():
            files.write(self._draft, content)
            if self.renew():
                self._draft.replace(path)
                return True
        return False

    def release(self) -> None:
        if not self._has_claimed:
            return
        self._has_claimed = False
        # By name first, since a cached listing may leave them out.
        for path in (self._draft, self._token, self._claim / self._token.name):
            with suppress(OSError):
                path.unlink()
        for folder in (self._claim, self._owner):
            files.remove_if_empty(folder)
        if not files.remove_if_empty(self.lock):
            _clear(self.lock, ())

    def _try_claim(self) -> bool:
        self._has_claimed = True
        with files.unless_gone():
            files.make_folder(self._claim)
            files.write(self._claim / self._token.name, self._next_count())
            with suppress(OSError):  # Each file system refuses in its own words.
                self._claim.rename(self._owner)
        if self.renew():
            return True
        self.release()
        return False

    def _look(self) -> dict[str, bytes | None]:
        began = time.monotonic()
        others = {
            path.name: files.read(path, 100)
            for folder in (self.lock, *_inside(self.lock))
            for path in _inside(folder)
            if _HOSTS_FILE.fullmatch(path.name) and not path.is_dir()
        }
        if others != self._others:
            self.has_seen_life |= self._others is not None
            self._others, self._others_since = others, time.monotonic()
        # From before the reading, so that a stall of this host is not taken for one of the holder.
        self._looked_at = began
        return others

    def _next_count(self) -> bytes:
        self._renewals += 1
        self._renewed_at = time.monotonic()
        return b"%012d %s" % (self._renewals, processes.this_one())


def retry_pause() -> float:
    """Uneven, so that hosts that met once do not go on meeting."""
    return random.uniform(RETRY_SECONDS / 5, RETRY_SECONDS)


def _clear(path: Path, stalled: Collection[str]) -> None:
    """Remove all but the files of hosts that have not been seen to stall, and the folders that hold those."""
    if _is_folder(path):
        for inner in _inside(path):
            _clear(inner, stalled)
        files.remove_if_empty(path)
    elif path.name in stalled or not _HOSTS_FILE.fullmatch(path.name):
        files.discard(path)


def _inside(path: Path) -> list[Path]:
    with suppress(PermissionError):  # Another account's litter.
        return [path / name for name in files.names_in(path)] if _is_folder(path) else []
    return []


def _is_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()
