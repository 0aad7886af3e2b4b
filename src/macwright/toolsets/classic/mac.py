"""One Mac of the fleet: reaching it, and knowing what its agent can do."""

import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from pathlib import Path

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.toolsets.classic.fleet_file import FleetEntry
from macwright.toolsets.classic.protocol.commands import Command
from macwright.toolsets.classic.protocol.heartbeat import REWRITE_SECONDS, Capability, Heartbeat
from macwright.toolsets.classic.protocol.messages import WireMessage
from macwright.toolsets.classic.transport.exchange import Exchange
from macwright.toolsets.classic.transport.io_thread import IoThread
from macwright.toolsets.classic.transport.lock import ShareLock
from macwright.toolsets.classic.transport.mailbox import Mailbox


class ClassicMac:
    def __init__(self, entry: FleetEntry) -> None:
        self.entry = entry
        self._mailbox = Mailbox(Path(entry.shared_folder))
        self._courier = IoThread(self._mailbox.folder, entry.timeout)
        self._glance: Future[Heartbeat | None] | None = None

    @contextmanager
    def turn(self, call: CallContext) -> Iterator[Exchange]:
        """For several commands with nobody else's in between."""
        hold = self._hold(call)
        with hold.taken(self.entry.timeout):
            yield Exchange(self._mailbox, hold, call, self.entry.timeout)

    def send(self, command: Command, call: CallContext) -> WireMessage:
        with self.turn(call) as turn:
            return turn.send(command)

    def withdraw_orphans(self, call: CallContext) -> None:
        """So that a dead host's command does not wait for the next call that sends something."""
        with suppress(OSError):  # Watching a Mac needs no right to write in its folder.
            self._hold(call).withdraw_orphans()

    def has_waiting_command(self, call: CallContext) -> bool:
        with suppress(OSError):
            return bool(self._courier.run(self._mailbox.waiting, call))
        return False

    def has_heartbeat_file(self, call: CallContext) -> bool:
        return self._courier.run(self._mailbox.has_heartbeat_file, call)

    def heartbeat(self, call: CallContext) -> Heartbeat | None:
        until = time.monotonic() + REWRITE_SECONDS
        while not (beat := self._courier.run(self._mailbox.heartbeat, call)) and time.monotonic() < until:
            self._courier.run(self._mailbox.require_folders, call)
            call.sleep(0.02)
        return beat

    def glance(self) -> Future[Heartbeat | None]:
        """The heartbeat, for a caller that must neither wait for a dead mount nor hold up any call."""

        def read(glance: Future[Heartbeat | None]) -> None:
            until = time.monotonic() + REWRITE_SECONDS
            beat = None
            with suppress(OSError):
                while not (beat := self._mailbox.heartbeat()) and time.monotonic() < until:
                    time.sleep(0.02)
            glance.set_result(beat)

        if not self._glance or self._glance.done():
            self._glance = Future()
            threading.Thread(target=read, args=[self._glance], name="classic-glance", daemon=True).start()
        return self._glance

    def can(self, capability: Capability, call: CallContext) -> bool:
        if capability in self.entry.capabilities:
            return True
        beat = self.heartbeat(call)
        return beat is not None and capability in beat.capabilities

    def require(self, capability: Capability, call: CallContext, *, fault: str, instead: str) -> None:
        """Refuse what the AgentBridge application would get wrong and then report as a success."""
        if self._lacks(capability, call):
            raise ToolError(
                "unsupported",
                f"The agent on `{self.entry.id}` does not announce `{capability}`, and the AgentBridge "
                f"application {fault}. Nothing was sent.",
                f'{instead} If this agent does it properly, the user can add "capabilities": '
                f'["{capability}"] to its fleet entry.',
            )

    def require_extra(self, capability: Capability, call: CallContext) -> None:
        """Refuse what only our own agent is known to do."""
        if self._lacks(capability, call):
            raise ToolError(
                "unsupported",
                f"The agent on `{self.entry.id}` does not announce `{capability}`. Nothing was sent.",
                "The user can run macwright Agent there, which `macwright classic init FOLDER` provides.",
            )

    def close(self) -> None:
        self._courier.close()

    def _lacks(self, capability: Capability, call: CallContext) -> bool:
        if capability in self.entry.capabilities:
            return False
        if not (beat := self.heartbeat(call)):
            # No word of overriding: with the wrong agent, that does the harm that this is here to prevent.
            cause = (
                f"`{self.entry.id}` has no heartbeat, so it is not known whether its agent has "
                f"`{capability}`. Nothing was sent."
            )
            raise ToolError("offline", cause, "Start the agent on the Mac, from the shared folder.")
        return capability not in beat.capabilities

    def _hold(self, call: CallContext) -> ShareLock:
        return ShareLock(self._mailbox, self._courier, call, self.entry.lock_timeout)
