"""One call's turn with a Mac: holding its lock, and exchanging commands for replies."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import partial

from macwright.core.call import Call
from macwright.core.errors import ToolError
from macwright.toolsets.classic.protocol import failures
from macwright.toolsets.classic.protocol.commands import Command
from macwright.toolsets.classic.protocol.heartbeat import Heartbeat
from macwright.toolsets.classic.protocol.messages import Message, parse_reply
from macwright.toolsets.classic.transport.courier import Courier, Value
from macwright.toolsets.classic.transport.lease import RETRY_SECONDS, Lease, retry_pause
from macwright.toolsets.classic.transport.mailbox import Mailbox

_FASTEST_POLL, _SLOWEST_POLL = 0.001, 0.05
_SETTLING_SECONDS = 1.0


class Turn:
    def __init__(
        self, mailbox: Mailbox, courier: Courier, call: Call, timeout: float, lock_timeout: float
    ) -> None:
        self._mailbox = mailbox
        self._courier = courier
        self._call = call
        self._timeout = timeout
        self._lock_patience = timeout + lock_timeout
        self._lease = Lease(mailbox.hosts_folder, lock_timeout)

    @contextmanager
    def taken(self) -> Iterator["Turn"]:
        self._run(self._mailbox.prepare)
        try:
            self._acquire()
            yield self
        finally:
            self._courier.tidy(self._lease.release, self._call)

    def send(self, command: Command) -> Message:
        """Post the command once. Return its reply, or raise with the command withdrawn."""
        call, mailbox = self._call, self._mailbox
        had_acted, heartbeat = call.may_have_acted, self._run(mailbox.heartbeat)
        self._renew()
        sequence = self._run(mailbox.clear_for_next)
        try:
            self._run(partial(mailbox.stage, sequence, command.encode(sequence, datetime.now().astimezone())))
            # After this, a host that breaks our lock clears the staged file, and so it cannot be posted late.
            self._renew()
            call.check()
            call.may_have_acted = had_acted or command.acts
            self._run(partial(mailbox.post, sequence))
            reply = self._await_reply(sequence) or self._give_up(sequence, heartbeat)
        finally:
            self._courier.tidy(partial(mailbox.finish, sequence), call)
        if failures.is_refusal(reply):
            call.may_have_acted = had_acted
        if failures.is_failure(reply):
            raise failures.explain(reply, command.name)
        return reply

    def pause(self, seconds: float) -> None:
        """Wait without losing the lock."""
        until = time.monotonic() + seconds
        while (left := until - time.monotonic()) > 0:
            self._call.sleep(min(left, _SLOWEST_POLL))
            if self._lease.is_due():
                self._renew()

    def _run(self, errand: Callable[[], Value]) -> Value:
        return self._courier.run(errand, self._call)

    def _acquire(self) -> None:
        if self._run(self._lease.take_back_request):
            self._call.sleep(2 * RETRY_SECONDS)
        began, has_waited = time.monotonic(), False
        while not self._run(self._lease.try_acquire):
            if time.monotonic() - began > self._lock_patience:
                cause = (
                    f"Another host has held this Mac for {self._lock_patience:g} seconds. Nothing was sent."
                )
                raise ToolError("busy", cause, "Try again when it has finished.")
            self._call.sleep(retry_pause())
            has_waited = True
        if has_waited:
            self._run(self._lease.take_back_request)

    def _renew(self) -> None:
        if not self._run(self._lease.renew):
            cause = "Another host took over this Mac, because this one had stalled."
            raise ToolError("busy", cause, "If the share is slow, raise `lock_timeout` on every host.")

    def _await_reply(self, sequence: int) -> Message | None:
        began = changed_at = time.monotonic()
        previous: bytes | None = None
        while True:
            # Asked before reading, because the Mac deletes the command only after it has written everything.
            is_finished = previous is not None and not self._run(partial(self._mailbox.is_posted, sequence))
            content, now = self._run(partial(self._mailbox.reply, sequence)), time.monotonic()
            if content != previous:
                previous, changed_at = content, now
            reply = parse_reply(content or b"", sequence)
            # A clipboard can imitate the end of a reply, so half of one can look whole.
            if reply and ("TEXT" not in reply.values or is_finished or now - changed_at > _SETTLING_SECONDS):
                return reply
            if now - began > self._timeout:
                return None
            self.pause(min(max((now - began) / 4, _FASTEST_POLL), _SLOWEST_POLL))

    def _give_up(self, sequence: int, before: Heartbeat | None) -> Message:
        is_withdrawn = self._run(partial(self._mailbox.withdraw, sequence))
        content = self._run(partial(self._mailbox.reply, sequence))
        if (reply := parse_reply(content or b"", sequence)) and "TEXT" not in reply.values:
            return reply
        after = self._run(self._mailbox.heartbeat)
        waited = f"within {self._timeout:g} seconds"
        fate = (
            "The command was withdrawn." if is_withdrawn else "The command could not be withdrawn from inbox."
        )
        slow = "If it is just slow, raise its `timeout` in the fleet file."
        if content is not None:
            cause = f"The Mac began a reply, but it was not whole and readable {waited}. {fate}"
            raise ToolError("timeout", cause, slow)
        if after and (not before or after.pulse != before.pulse):
            raise ToolError("timeout", f"The Mac is running, but did not answer {waited}. {fate}", slow)
        raise ToolError(
            "offline",
            f"The Mac gave neither an answer nor a heartbeat {waited}. {fate}",
            "Check that it is on, with its agent running. An open menu or a busy application also stops it.",
        )
