"""The files of one Mac's shared folder. No method waits."""

import os
import random
import re
from contextlib import suppress
from enum import Enum, auto
from pathlib import Path

from macwright.core.errors import ToolError
from macwright.toolsets.classic.protocol.commands import LAST_SEQUENCE
from macwright.toolsets.classic.protocol.failures import unreadable
from macwright.toolsets.classic.protocol.heartbeat import Heartbeat, parse_heartbeat
from macwright.toolsets.classic.transport import files

FOLDERS = ("inbox", "outbox", "assets")
MAX_REPLY_BYTES = 500_000
_MAX_HEARTBEAT_BYTES = 4096
_LONGEST_TYPING_SECONDS = 256


class WithdrawResult(Enum):
    """What came of trying to withdraw a command."""

    REMOVED = auto()
    GONE = auto()
    STUCK = auto()


class Mailbox:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.hosts_folder = folder / ".macwright"
        """Shared by the hosts. The dot hides it from an emulated Mac."""
        self.counter = self.hosts_folder / "sequence"
        self.typing_note = self.hosts_folder / "typing"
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
        noted = files.read_afresh(self.typing_note, 20) or b""
        return min(float(noted), _LONGEST_TYPING_SECONDS) if re.fullmatch(rb"\d+\.\d+", noted) else 0

    def next_sequence(self) -> int:
        last = self._last_sequence()
        # Not from 1, where other hosts start and so where their leftovers are.
        return random.randrange(1000, LAST_SEQUENCE) if last is None else last % LAST_SEQUENCE + 1

    def waiting(self) -> list[int]:
        """The commands that the Mac would run if it looked now."""
        return list(filter(self.is_posted, self._with_last(_numbers(self._inbox, r"C\d{5}\.msg"))))

    def leftovers(self) -> set[int]:
        """The numbers under which a dead host or a late Mac may have left something."""
        unsent = _numbers(self._inbox, r"C\d{5}\.msg|T\d{5}\.tmp")
        return self._with_last(unsent | _numbers(self._outbox, r"R\d{5}\.msg"))

    def clear(self, leftovers: set[int]) -> None:
        for sequence in leftovers:
            if self.finish(sequence) is WithdrawResult.STUCK:
                cause = "An earlier command is stuck in the inbox, and may still run. Nothing was sent."
                raise ToolError("busy", cause, f"Delete {self.command(sequence)}.")

    def stage(self, sequence: int, content: bytes) -> None:
        """Under a name that the Mac ignores, because it would run half a command."""
        self._reply(sequence).unlink(missing_ok=True)
        files.write(self._staged(sequence), content)

    def post(self, sequence: int) -> bool:
        """False if another host has cleared it away."""
        with files.unless_gone():
            self._staged(sequence).rename(self.command(sequence))
            return True
        return False

    def is_posted(self, sequence: int) -> bool:
        return self.command(sequence).exists()

    def reply(self, sequence: int) -> bytes | None:
        try:
            content = files.read_afresh(self._reply(sequence), MAX_REPLY_BYTES + 1)
        except OSError:  # As with the heartbeat.
            return b""
        if content and len(content) > MAX_REPLY_BYTES:
            raise unreadable(f"it is over {MAX_REPLY_BYTES:,} bytes")
        return content

    def withdraw(self, sequence: int) -> WithdrawResult:
        files.discard(self._staged(sequence))
        command, fate = self.command(sequence), WithdrawResult.GONE
        with suppress(OSError):
            command.unlink()
            fate = WithdrawResult.REMOVED
        # A read-only mount refuses even to remove what is not there.
        return fate if files.discard(command) or not command.exists() else WithdrawResult.STUCK

    def finish(self, sequence: int) -> WithdrawResult:
        # Even once it is answered: a Mac that cannot delete a command runs it again and again.
        fate = self.withdraw(sequence)
        files.discard(self._reply(sequence))
        return fate

    def command(self, sequence: int) -> Path:
        return self._inbox / f"C{sequence:05d}.msg"

    def _last_sequence(self) -> int | None:
        stored = files.read_afresh(self.counter, 5) or b""
        return int(stored) if stored.isdigit() else None

    def _with_last(self, listed: set[int]) -> set[int]:
        """The last one goes by name, since a cached listing may leave it out."""
        return listed if (last := self._last_sequence()) is None else listed | {last}

    def _staged(self, sequence: int) -> Path:
        return self._inbox / f"T{sequence:05d}.tmp"

    def _reply(self, sequence: int) -> Path:
        return self._outbox / f"R{sequence:05d}.msg"


def _numbers(folder: Path, form: str) -> set[int]:
    return {int(name[1:6]) for name in files.names_in(folder) if re.fullmatch(form, name, re.ASCII)}
