"""One Mac of the fleet: reaching it, and knowing what its agent can do."""

import time
from contextlib import AbstractContextManager
from pathlib import Path

from macwright.core.call import Call
from macwright.core.errors import ToolError
from macwright.toolsets.classic.fleet_file import Entry
from macwright.toolsets.classic.protocol.commands import Command
from macwright.toolsets.classic.protocol.heartbeat import Capability, Heartbeat
from macwright.toolsets.classic.protocol.messages import Message
from macwright.toolsets.classic.transport.courier import Courier
from macwright.toolsets.classic.transport.mailbox import Mailbox
from macwright.toolsets.classic.transport.turn import Turn

_REWRITE_SECONDS = 0.3
"""How long a heartbeat may be absent or empty while the agent writes the next."""


class Mac:
    def __init__(self, entry: Entry) -> None:
        self.entry = entry
        self._mailbox = Mailbox(Path(entry.shared_folder))
        self._courier = Courier(self._mailbox.folder, entry.timeout)

    def turn(self, call: Call) -> AbstractContextManager[Turn]:
        """For several commands with nobody else's in between."""
        return Turn(self._mailbox, self._courier, call, self.entry.timeout, self.entry.lock_timeout).taken()

    def send(self, command: Command, call: Call) -> Message:
        with self.turn(call) as turn:
            return turn.send(command)

    def heartbeat(self, call: Call) -> Heartbeat | None:
        until = time.monotonic() + _REWRITE_SECONDS
        while not (beat := self._courier.run(self._mailbox.heartbeat, call)) and time.monotonic() < until:
            self._courier.run(self._mailbox.require_folders, call)
            call.sleep(0.02)
        return beat

    def can(self, capability: Capability, call: Call) -> bool:
        if capability in self.entry.capabilities:
            return True
        beat = self.heartbeat(call)
        return beat is not None and capability in beat.capabilities

    def require(self, capability: Capability, call: Call, *, fault: str, instead: str) -> None:
        """Refuse what the AgentBridge application would get wrong and then report as a success."""
        if not self.can(capability, call):
            raise ToolError(
                "unsupported",
                f"The agent on `{self.entry.id}` does not announce `{capability}`, and the AgentBridge "
                f"application {fault}. Nothing was sent.",
                f'{instead} If this agent does it properly, the user can add "capabilities": '
                f'["{capability}"] to its fleet entry.',
            )

    def close(self) -> None:
        self._courier.close()
