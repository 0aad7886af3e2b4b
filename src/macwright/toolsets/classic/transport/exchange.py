"""One call's turn with a Mac: exchanging commands for replies while it holds the lock."""

import time
from contextlib import AbstractContextManager
from datetime import datetime
from functools import partial

from macwright.core.context import CallContext
from macwright.core.errors import ToolError, file_error
from macwright.toolsets.classic.protocol import failures
from macwright.toolsets.classic.protocol.commands import Command
from macwright.toolsets.classic.protocol.heartbeat import REWRITE_SECONDS, Heartbeat
from macwright.toolsets.classic.protocol.messages import WireMessage, parse_reply
from macwright.toolsets.classic.transport.assets import Asset, new_asset
from macwright.toolsets.classic.transport.lock import ShareLock, taken_over
from macwright.toolsets.classic.transport.mailbox import Mailbox, WithdrawResult

_FASTEST_POLL, _SLOWEST_POLL = 0.001, 0.05
_SETTLING_SECONDS = 1.0
_FATES = {
    WithdrawResult.REMOVED: "The command was withdrawn, though the Mac may have read it first.",
    WithdrawResult.GONE: "The command had already left the inbox, so the Mac may have run it.",
}


class Exchange:
    def __init__(self, mailbox: Mailbox, hold: ShareLock, call: CallContext, timeout: float) -> None:
        self._mailbox = mailbox
        self._hold = hold
        self._call = call
        self._timeout = timeout
        self._noted_seconds: float | None = None
        self._busy_pulse: str | None = None
        self.is_in_doubt = False
        """The last command was posted, and neither done nor refused as far as is known."""

    def send(self, command: Command) -> WireMessage:
        """Post the command once. Return its reply, or raise and say what became of the command."""
        if command.acts:
            self._wait_for_earlier_keys()
        had_acted = self._call.may_have_acted
        reply = self._exchange(command)
        if reply.fault:
            raise failures.unreadable(reply.fault)
        if not failures.is_failure(reply):
            self.is_in_doubt = False
            return reply
        error = failures.explain(reply, command.name)
        if failures.is_refusal(reply):
            self.is_in_doubt, self._call.may_have_acted = False, had_acted
            error.details |= {"outcome": "failed"} if command.acts else {}
        raise error

    def asset(self) -> AbstractContextManager[Asset]:
        return new_asset(self._mailbox.assets, self._hold)

    def pause(self, seconds: float) -> None:
        self._hold.pause(seconds)

    def expect_typing(self, seconds: float) -> None:
        """If this turn ends before it says 0, however it ends, the next action first waits this long."""
        self._wait_for_earlier_keys()
        if seconds != self._noted_seconds:
            self._hold.publish(self._mailbox.typing_note, b"%f" % seconds)
            self._noted_seconds = seconds

    def _wait_for_earlier_keys(self) -> None:
        if self._noted_seconds is None:
            self._noted_seconds = self._hold.run(self._mailbox.typing_seconds)
            self.pause(self._noted_seconds)
            self.expect_typing(0)

    def _exchange(self, command: Command) -> WireMessage:
        hold, mailbox = self._hold, self._mailbox
        heartbeat, sequence = hold.run(mailbox.heartbeat), self._take_number()
        try:
            self._post(command, sequence)
            reply = self._await_reply(sequence)
        except (ToolError, OSError) as failure:
            fate = hold.tidy(partial(mailbox.finish, sequence))
            error = file_error(failure) if isinstance(failure, OSError) else failure
            raise (self._with_fate(error, fate, sequence) if self.is_in_doubt else error) from None
        try:
            return reply or self._give_up(sequence, heartbeat)
        finally:
            hold.tidy(partial(mailbox.finish, sequence))

    def _take_number(self) -> int:
        hold, mailbox = self._hold, self._mailbox
        sequence, leftovers = hold.run(lambda: (mailbox.next_sequence(), mailbox.leftovers()))
        # Only if the lock is still ours now can none of those files be another host's.
        hold.renew()
        hold.run(partial(mailbox.clear, leftovers))
        hold.publish(mailbox.counter, b"%05d" % sequence)
        return sequence

    def _post(self, command: Command, sequence: int) -> None:
        hold, call = self._hold, self._call
        content = command.encode(sequence, datetime.now().astimezone())
        hold.run(partial(self._mailbox.stage, sequence, content))
        # After this, a host that breaks our lock clears the staged file, and so it cannot be posted late.
        hold.renew()
        call.check()
        self.is_in_doubt = True
        call.may_have_acted |= command.acts
        if not hold.run(partial(self._mailbox.post, sequence)):
            raise taken_over()

    def _await_reply(self, sequence: int) -> WireMessage | None:
        run, began = self._hold.run, time.monotonic()
        changed_at, until = began, began + self._timeout
        previous: bytes | None = None
        while True:
            # Asked before reading, because the Mac deletes the command only after it has written everything.
            is_finished = previous is not None and not run(partial(self._mailbox.is_posted, sequence))
            content, now = run(partial(self._mailbox.reply, sequence)), time.monotonic()
            if content != previous:
                previous, changed_at = content, now
            reply = parse_reply(content or b"", sequence)
            if reply and (not reply.may_be_cut or is_finished or now - changed_at > _SETTLING_SECONDS):
                return reply
            if now > until:
                if not self._is_still_running(sequence):
                    return None
                until = now + self._timeout
            self.pause(min(max((now - began) / 4, _FASTEST_POLL), _SLOWEST_POLL))

    def _is_still_running(self, sequence: int) -> bool:
        """A large file may take minutes. The agent gets them, while new heartbeats say that it is at it."""
        beat = self._hold.run(self._mailbox.heartbeat)
        if not beat and not self._hold.run(partial(self._mailbox.is_posted, sequence)):
            self.pause(REWRITE_SECONDS)
            beat = self._hold.run(self._mailbox.heartbeat)
        if not beat or beat.busy_with != sequence or beat.pulse == self._busy_pulse:
            return False
        self._busy_pulse = beat.pulse
        return True

    def _give_up(self, sequence: int, before: Heartbeat | None) -> WireMessage:
        fate = self._hold.tidy(partial(self._mailbox.withdraw, sequence))
        try:
            content = self._hold.run(partial(self._mailbox.reply, sequence))
            if (reply := parse_reply(content or b"", sequence)) and not reply.may_be_cut:
                return reply
            raise self._silence(before, has_begun=content is not None)
        except ToolError as error:
            raise self._with_fate(error, fate, sequence) from None

    def _silence(self, before: Heartbeat | None, *, has_begun: bool) -> ToolError:
        waited = f"within {self._timeout:g} seconds"
        slow = "If it is just slow, raise its `timeout` in the fleet file."
        if has_begun:
            cause = f"The Mac began a reply, but it was not whole and readable {waited}."
            return ToolError("timeout", cause, slow)
        if not (after := self._hold.run(self._mailbox.heartbeat)) and before:
            self.pause(REWRITE_SECONDS)
            after = self._hold.run(self._mailbox.heartbeat)
        if after and (not before or after.pulse != before.pulse):
            return ToolError("timeout", f"The Mac is running, but did not answer {waited}.", slow)
        return ToolError(
            "offline",
            f"The Mac gave neither an answer nor a heartbeat {waited}.",
            "Check that it is on, with its agent running. An open menu or a busy application also stops it, "
            "and it then carries on with a command that it had read.",
        )

    def _with_fate(self, error: ToolError, fate: WithdrawResult | None, sequence: int) -> ToolError:
        if fate in _FATES:
            return ToolError(error.code, f"{error.cause} {_FATES[fate]}", error.remedy, **error.details)
        cause = f"{error.cause} The command could not be removed from the inbox, so it may still run."
        remedy = f"First delete {self._mailbox.command(sequence)}. {error.remedy}"
        return ToolError(error.code, cause, remedy, **error.details)
