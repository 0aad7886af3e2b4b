"""The lock protocol: the files by which hosts agree on who may command one Mac.

A `Lease` makes single attempts, and never waits. lock.py builds on it: its `ShareLock` retries, renews and
releases a lease for one call, and is what the rest of the code uses.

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
_MAX_TOKEN_BYTES = 100
_TOKEN_FILE = re.compile(r"[0-9a-f]{16}(\.new)?")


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
        self._others_since = 0.0
        self._observed_at = 0.0
        self.has_seen_activity = False
        """Another host has renewed or taken the lock since the first observation."""

    def clear_request(self) -> bool:
        """Remove the file by which a waiting host asks for the lock, and return whether it was there.

        A busy host that finds it pauses, so as not to shut the other out.
        """
        try:
            self._wanted.unlink()
        except OSError:
            return False
        return True

    def try_acquire(self) -> bool:
        """Take the lock if it is free, or if its holder has not renewed it for the whole timeout."""
        if files.make_folder(self.lock):
            return self._try_claim()
        with suppress(OSError):
            files.write(self._wanted, b"")
        others = self._read_tokens()
        if self._observed_at - self._others_since < self._timeout:
            return False
        self._others = None
        _clear(self.lock, others)
        # Even if the folder is still there: stray files that cannot be removed must not keep everyone out.
        files.make_folder(self.lock)
        return self._try_claim()

    def seems_abandoned(self) -> bool:
        """Whether the holder seemed dead at the last attempt.

        That is reason to withdraw the holder's command, but not yet to break its lock.
        """
        tokens = [token for token in (self._others or {}).values() if token]
        if not tokens:
            return False
        missed = (self._observed_at - self._others_since) / self._timeout * _RENEWALS_PER_TIMEOUT
        if missed >= _MISSED_RENEWALS:
            return True
        holders = [token.partition(b" ")[2] for token in tokens]
        return all(map(processes.has_ended, holders))

    def is_renewal_due(self) -> bool:
        return time.monotonic() - self._renewed_at >= self._timeout / _RENEWALS_PER_TIMEOUT

    def renew(self) -> bool:
        """Advance the counter in our token. False if the lock has been broken."""
        with files.suppress_missing():
            with self._token.open("r+b") as file:
                file.write(self._next_token())
            return True
        return False

    def publish(self, path: Path, content: bytes) -> bool:
        """Replace a file, unless the lock has been broken, however long this host stalls on the way.

        The draft lies beside the token, so nobody else can get the lock without removing it first.
        """
        with files.suppress_missing():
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
        with files.suppress_missing():
            files.make_folder(self._claim)
            files.write(self._claim / self._token.name, self._next_token())
            with suppress(OSError):  # Each file system refuses with a different error.
                self._claim.rename(self._owner)
        if self.renew():
            return True
        self.release()
        return False

    def _read_tokens(self) -> dict[str, bytes | None]:
        """Read the other hosts' tokens, and note since when they have been unchanged."""
        began = time.monotonic()
        others = {
            path.name: files.read(path, _MAX_TOKEN_BYTES)
            for folder in (self.lock, *_children(self.lock))
            for path in _children(folder)
            if _TOKEN_FILE.fullmatch(path.name) and not path.is_dir()
        }
        if others != self._others:
            if self._others is not None:
                self.has_seen_activity = True
            self._others = others
            self._others_since = time.monotonic()
        # From before the reading, so that a stall of this host is not taken for one of the holder.
        self._observed_at = began
        return others

    def _next_token(self) -> bytes:
        self._renewals += 1
        self._renewed_at = time.monotonic()
        return b"%012d %s" % (self._renewals, processes.current_process_name())


def retry_delay() -> float:
    """Seconds to wait before the next attempt. Random, so that hosts that collided once do not again."""
    return random.uniform(RETRY_SECONDS / 5, RETRY_SECONDS)


def _clear(path: Path, stalled: Collection[str]) -> None:
    """Empty the lock of stray files and `stalled` tokens. Other tokens stay, and so do their folders."""
    if _is_folder(path):
        for inner in _children(path):
            _clear(inner, stalled)
        files.remove_if_empty(path)
    elif path.name in stalled or not _TOKEN_FILE.fullmatch(path.name):
        files.discard(path)


def _children(path: Path) -> list[Path]:
    with suppress(PermissionError):  # Another account's stray folder.
        return [path / name for name in files.names_in(path)] if _is_folder(path) else []
    return []


def _is_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()
