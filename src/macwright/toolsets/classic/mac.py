"""One Mac of the fleet: reaching it, and knowing what the Classic agent on it can do."""

import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from pathlib import Path

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.core.threads import run_in_daemon_thread
from macwright.toolsets.classic.fleet_file import FleetEntry
from macwright.toolsets.classic.protocol.commands import Command
from macwright.toolsets.classic.protocol.heartbeat import REWRITE_SECONDS, Capability, Heartbeat
from macwright.toolsets.classic.protocol.messages import WireMessage
from macwright.toolsets.classic.transport.exchange import Exchange
from macwright.toolsets.classic.transport.io_thread import IoThread
from macwright.toolsets.classic.transport.lock import ShareLock
from macwright.toolsets.classic.transport.mailbox import Mailbox

_HEARTBEAT_RETRY_SECONDS = 0.02


class ClassicMac:
    """One Mac, reached through its shared folder."""

    def __init__(self, entry: FleetEntry) -> None:
        self.entry = entry
        self._mailbox = Mailbox(Path(entry.shared_folder))
        self._io_thread = IoThread(self._mailbox.folder, entry.timeout)
        self._background_read: Future[Heartbeat | None] | None = None

    @contextmanager
    def exchange(self, call: CallContext) -> Iterator[Exchange]:
        """Hold the Mac's lock, to send several commands with nobody else's in between."""
        lock = self._new_lock(call)
        with lock.acquired(self.entry.timeout):
            yield Exchange(self._mailbox, lock, call, self.entry.timeout)

    def send(self, command: Command, call: CallContext) -> WireMessage:
        """Send one command under the lock, and return its reply."""
        with self.exchange(call) as exchange:
            return exchange.send(command)

    def withdraw_orphans(self, call: CallContext) -> None:
        """Remove any command that a dead host left, which a Mac would otherwise run when it starts."""
        with suppress(OSError):  # Reading a heartbeat needs no right to write in the folder.
            self._new_lock(call).withdraw_orphans()

    def has_pending_command(self, call: CallContext) -> bool:
        with suppress(OSError):
            return bool(self._io_thread.run(self._mailbox.pending, call))
        return False

    def has_heartbeat_file(self, call: CallContext) -> bool:
        return self._io_thread.run(self._mailbox.has_heartbeat_file, call)

    def heartbeat(self, call: CallContext) -> Heartbeat | None:
        """The last heartbeat. If there is none, it waits a moment in case the Mac is rewriting it."""
        deadline = time.monotonic() + REWRITE_SECONDS
        while True:
            heartbeat = self._io_thread.run(self._mailbox.heartbeat, call)
            if heartbeat or time.monotonic() >= deadline:
                return heartbeat
            self._io_thread.run(self._mailbox.require_folders, call)
            call.sleep(_HEARTBEAT_RETRY_SECONDS)

    def read_heartbeat_in_background(self) -> Future[Heartbeat | None]:
        """Start reading the heartbeat, for a caller that must neither wait on a dead mount nor delay a call.

        A read that is still running is reused, so a dead mount costs one thread.
        """

        def read() -> Heartbeat | None:
            deadline = time.monotonic() + REWRITE_SECONDS
            with suppress(OSError):
                while True:
                    heartbeat = self._mailbox.heartbeat()
                    if heartbeat or time.monotonic() >= deadline:
                        return heartbeat
                    time.sleep(_HEARTBEAT_RETRY_SECONDS)
            return None

        if not self._background_read or self._background_read.done():
            self._background_read = run_in_daemon_thread(read, "classic-heartbeat")
        return self._background_read

    def has_capability(self, capability: Capability, call: CallContext) -> bool:
        """Whether the fleet entry or the last heartbeat names it."""
        if capability in self.entry.capabilities:
            return True
        heartbeat = self.heartbeat(call)
        return heartbeat is not None and capability in heartbeat.capabilities

    def require(self, capability: Capability, call: CallContext, *, fault: str, instead: str) -> None:
        """Refuse what the AgentBridge application would get wrong and then report as a success.

        `fault` says what it gets wrong, and `instead` what the caller can do.
        """
        if self._is_known_to_lack(capability, call):
            raise ToolError(
                "unsupported",
                f"The Classic agent on `{self.entry.id}` does not announce `{capability}`, and the "
                f"AgentBridge application {fault}. Nothing was sent.",
                f'{instead} If this agent does it properly, the user can add "capabilities": '
                f'["{capability}"] to its fleet entry.',
            )

    def require_extension(self, capability: Capability, call: CallContext) -> None:
        """Refuse a command that only macwright Agent is known to have, unless this Mac announces it."""
        if self._is_known_to_lack(capability, call):
            raise ToolError(
                "unsupported",
                f"The Classic agent on `{self.entry.id}` does not announce `{capability}`. Nothing was sent.",
                "The user can run macwright Agent there, which `macwright classic init FOLDER` provides.",
            )

    def close(self) -> None:
        self._io_thread.close()

    def _is_known_to_lack(self, capability: Capability, call: CallContext) -> bool:
        """Whether the Mac lacks it. Raises `offline` if there is no heartbeat to tell by."""
        if capability in self.entry.capabilities:
            return False
        heartbeat = self.heartbeat(call)
        if not heartbeat:
            # The remedy suggests no override: with the wrong agent, one does the harm that this prevents.
            cause = (
                f"`{self.entry.id}` has no heartbeat, so it is not known whether the Classic agent there has "
                f"`{capability}`. Nothing was sent."
            )
            raise ToolError("offline", cause, "Start the agent on the Mac, from the shared folder.")
        return capability not in heartbeat.capabilities

    def _new_lock(self, call: CallContext) -> ShareLock:
        return ShareLock(self._mailbox, self._io_thread, call, self.entry.lock_timeout)
