"""The files of one Mac's shared folder. No method waits, and only the lock's holder may change any."""

import os
import random
import re
from pathlib import Path

from macwright.core.errors import ToolError
from macwright.toolsets.classic.protocol.commands import LAST_SEQUENCE
from macwright.toolsets.classic.protocol.failures import unreadable
from macwright.toolsets.classic.protocol.heartbeat import Heartbeat, parse_heartbeat
from macwright.toolsets.classic.transport import files

FOLDERS = ("inbox", "outbox", "assets")
MAX_REPLY_BYTES = 500_000
_MAX_HEARTBEAT_BYTES = 4096


class Mailbox:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.hosts_folder = folder / ".macwright"
        """Shared by the hosts. The dot hides it from an emulated Mac."""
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

    def clear_for_next(self) -> int:
        """Take the next number, and remove whatever a dead host or a late Mac has left."""
        with files.open_in_place(self.hosts_folder / "sequence") as counter:
            stored = counter.read(5)
            # Not from 1, where other hosts start and so where their leftovers are.
            last = int(stored) if stored.isdigit() else random.randrange(1000, LAST_SEQUENCE)
            sequence = last % LAST_SEQUENCE + 1
            counter.seek(0)
            counter.write(b"%05d" % sequence)
        # These go by name, since a cached listing may leave them out.
        self.withdraw(last)
        self._reply(sequence).unlink(missing_ok=True)
        for folder, leftover in ((self._inbox, r"C\d{5}\.msg|T\d{5}\.tmp"), (self._outbox, r"R\d{5}\.msg")):
            for name in files.names_in(folder):
                if re.fullmatch(leftover, name):
                    files.discard(folder / name)
        return sequence

    def stage(self, sequence: int, content: bytes) -> None:
        """Under a name that the Mac ignores, because it would run half a command."""
        files.write(self._staged(sequence), content)

    def post(self, sequence: int) -> None:
        self._staged(sequence).rename(self._command(sequence))

    def is_posted(self, sequence: int) -> bool:
        return self._command(sequence).exists()

    def reply(self, sequence: int) -> bytes | None:
        path = self._reply(sequence)
        try:
            content = files.read(path, MAX_REPLY_BYTES + 1)
            # Listing the folder makes a network client forget that the name was missing.
            if content is None and path.name in files.names_in(self._outbox):
                content = files.read(path, MAX_REPLY_BYTES + 1)
        except OSError:  # As with the heartbeat.
            return b""
        if content and len(content) > MAX_REPLY_BYTES:
            raise unreadable(f"it is over {MAX_REPLY_BYTES:,} bytes")
        return content

    def withdraw(self, sequence: int) -> bool:
        """False if the command is still there."""
        files.discard(self._staged(sequence))
        return files.discard(self._command(sequence))

    def finish(self, sequence: int) -> None:
        # Even once it is answered: a Mac that cannot delete a command runs it again and again.
        self.withdraw(sequence)
        files.discard(self._reply(sequence))

    def _staged(self, sequence: int) -> Path:
        return self._inbox / f"T{sequence:05d}.tmp"

    def _command(self, sequence: int) -> Path:
        return self._inbox / f"C{sequence:05d}.msg"

    def _reply(self, sequence: int) -> Path:
        return self._outbox / f"R{sequence:05d}.msg"
