"""The files of one Mac's shared folder. No method waits."""

import os
import random
import re
from contextlib import suppress
from enum import Enum, auto
from pathlib import Path

from macwright.core.errors import ToolError, busy_error
from macwright.toolsets.classic.protocol.commands import LAST_SEQUENCE
from macwright.toolsets.classic.protocol.failures import bad_reply_error
from macwright.toolsets.classic.protocol.heartbeat import Heartbeat, parse_heartbeat
from macwright.toolsets.classic.transport import files

FOLDERS = ("inbox", "outbox", "assets")
MAX_REPLY_BYTES = 500_000
_MAX_HEARTBEAT_BYTES = 4096
_MAX_TYPING_SECONDS = 256
_MAX_TYPING_FILE_BYTES = 20
_SEQUENCE_DIGITS = 5
_LOWEST_FIRST_SEQUENCE = 1000


class WithdrawResult(Enum):
    """What came of trying to withdraw a command."""

    REMOVED = auto()
    GONE = auto()
    """It had already left the inbox."""
    STUCK = auto()
    """It could not be removed, and may still run."""


class Mailbox:
    """A shared folder's inbox, outbox and heartbeat. A command and its reply share a sequence number."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.hosts_folder = folder / ".macwright"
        """Shared by the hosts. The dot hides it from an emulated Mac."""
        self.counter = self.hosts_folder / "sequence"
        self.typing_file = self.hosts_folder / "typing"
        self.assets = folder / "assets"
        self._inbox = folder / "inbox"
        self._outbox = folder / "outbox"

    def require_folders(self) -> None:
        for needed in (self.folder, self._inbox, self._outbox):
            if not needed.is_dir():
                remedy = "Mount the share. If it is new, prepare it with `macwright classic init FOLDER`."
                raise ToolError("offline", f"There is no folder {needed}.", remedy)

    def prepare(self) -> None:
        self.require_folders()
        files.make_folder(self.hosts_folder)

    def heartbeat(self) -> Heartbeat | None:
        try:
            with (self.folder / "heartbeat").open("rb") as file:
                return parse_heartbeat(file.read(_MAX_HEARTBEAT_BYTES), os.fstat(file.fileno()).st_mtime)
        except OSError:  # A file server may refuse a file that the Mac has open.
            files.names_in(self.folder)
            return None

    def has_heartbeat_file(self) -> bool:
        return (self.folder / "heartbeat").exists()

    def typing_seconds(self) -> float:
        """How long the Mac may need for the keys of a call that ended early."""
        stored = files.read_uncached(self.typing_file, _MAX_TYPING_FILE_BYTES) or b""
        if not re.fullmatch(rb"\d+\.\d+", stored):
            return 0
        return min(float(stored), _MAX_TYPING_SECONDS)

    def next_sequence(self) -> int:
        last = self._last_sequence()
        if last is None:
            # Not from 1, where other hosts start and so where their leftovers are.
            return random.randrange(_LOWEST_FIRST_SEQUENCE, LAST_SEQUENCE)
        return last % LAST_SEQUENCE + 1

    def pending(self) -> list[int]:
        """The commands that the Mac would run if it looked now."""
        candidates = self._with_last(_sequences_in(self._inbox, r"C\d{5}\.msg"))
        return [sequence for sequence in candidates if self.is_posted(sequence)]

    def leftovers(self) -> set[int]:
        """The numbers under which a dead host or a late Mac may have left something."""
        unsent = _sequences_in(self._inbox, r"C\d{5}\.msg|T\d{5}\.tmp")
        return self._with_last(unsent | _sequences_in(self._outbox, r"R\d{5}\.msg"))

    def clear(self, leftovers: set[int]) -> None:
        for sequence in leftovers:
            if self.finish(sequence) is WithdrawResult.STUCK:
                cause = "An earlier command is stuck in the inbox, and may still run. Nothing was sent."
                raise busy_error(cause, f"Delete {self.command_path(sequence)}.", retryable=False)

    def stage(self, sequence: int, content: bytes) -> None:
        """Write a command under a name that the Mac ignores, because it would run half a command."""
        self._reply_path(sequence).unlink(missing_ok=True)
        files.write(self._staged_path(sequence), content)

    def post(self, sequence: int) -> bool:
        """Rename a staged command so that the Mac runs it. False if another host has cleared it away."""
        with files.suppress_missing():
            self._staged_path(sequence).rename(self.command_path(sequence))
            return True
        return False

    def is_posted(self, sequence: int) -> bool:
        return self.command_path(sequence).exists()

    def reply(self, sequence: int) -> bytes | None:
        """What the Mac has written of a reply so far, or None if it has not begun."""
        try:
            content = files.read_uncached(self._reply_path(sequence), MAX_REPLY_BYTES + 1)
        except OSError:  # As with the heartbeat.
            return b""
        if content and len(content) > MAX_REPLY_BYTES:
            raise bad_reply_error(f"it is over {MAX_REPLY_BYTES:,} bytes")
        return content

    def withdraw(self, sequence: int) -> WithdrawResult:
        """Remove a command, staged or posted."""
        files.discard(self._staged_path(sequence))
        command = self.command_path(sequence)
        result = WithdrawResult.GONE
        with suppress(OSError):
            command.unlink()
            result = WithdrawResult.REMOVED
        # A read-only mount refuses even to remove what is not there.
        return result if files.discard(command) or not command.exists() else WithdrawResult.STUCK

    def finish(self, sequence: int) -> WithdrawResult:
        """Remove a command and its reply."""
        # Even once it is answered: a Mac that cannot delete a command runs it again and again.
        result = self.withdraw(sequence)
        files.discard(self._reply_path(sequence))
        return result

    def command_path(self, sequence: int) -> Path:
        return self._inbox / f"C{sequence:05d}.msg"

    def _last_sequence(self) -> int | None:
        stored = files.read_uncached(self.counter, _SEQUENCE_DIGITS) or b""
        return int(stored) if stored.isdigit() else None

    def _with_last(self, listed: set[int]) -> set[int]:
        """Add the last number that was used, since a cached listing may leave its files out."""
        last = self._last_sequence()
        return listed if last is None else listed | {last}

    def _staged_path(self, sequence: int) -> Path:
        return self._inbox / f"T{sequence:05d}.tmp"

    def _reply_path(self, sequence: int) -> Path:
        return self._outbox / f"R{sequence:05d}.msg"


def _sequences_in(folder: Path, pattern: str) -> set[int]:
    return {int(name[1:6]) for name in files.names_in(folder) if re.fullmatch(pattern, name, re.ASCII)}
