"""Sending commands to a Mac and waiting for its replies, while one call holds the lock."""

import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import datetime
from functools import partial

from macwright.core.context import CallContext
from macwright.core.errors import ToolError, file_error
from macwright.toolsets.classic.protocol import failures
from macwright.toolsets.classic.protocol.commands import Command
from macwright.toolsets.classic.protocol.heartbeat import REWRITE_SECONDS, Heartbeat
from macwright.toolsets.classic.protocol.messages import WireMessage, parse_reply
from macwright.toolsets.classic.transport.assets import Asset, new_asset
from macwright.toolsets.classic.transport.lock import ShareLock
from macwright.toolsets.classic.transport.mailbox import Mailbox, WithdrawResult

_MIN_POLL_SECONDS = 0.001
_MAX_POLL_SECONDS = 0.05
_POLL_BACKOFF = 0.25
"""The pause between polls, as a share of the time waited so far."""
_SETTLING_SECONDS = 1.0
"""How long a reply that may be only half written must stay unchanged to count as whole."""
_WITHDRAWAL_NOTES = {
    WithdrawResult.REMOVED: "The command was withdrawn, though the Mac may have read it first.",
    WithdrawResult.GONE: "The command had already left the inbox, so the Mac may have run it.",
}


class Exchange:
    """A series of commands and replies under one lock. No command is ever posted twice."""

    def __init__(self, mailbox: Mailbox, lock: ShareLock, call: CallContext, timeout: float) -> None:
        self._mailbox = mailbox
        self._lock = lock
        self._call = call
        self._timeout = timeout
        self._typing_seconds: float | None = None
        self._busy_fingerprint: str | None = None
        self.is_in_doubt = False
        """The last command was posted, and neither done nor refused as far as is known."""

    def send(self, command: Command) -> WireMessage:
        """Post the command once. Return its reply, or raise and say what became of the command."""
        if command.acts:
            self._wait_for_earlier_keys()
        heartbeat = self._lock.run(self._mailbox.heartbeat)
        sequence = self._take_sequence()
        with self._withdrawing_on_error(sequence):
            self._stage(command, sequence)
        # The Mac cannot see a staged command, so only from here on can it have an effect.
        with self._call.side_effect() as attempt:
            if not command.acts:
                attempt.did_nothing()
            self.is_in_doubt = True
            reply = self._post_and_wait(sequence, heartbeat)
            if reply.fault:
                raise failures.bad_reply_error(reply.fault)
            if not failures.is_failure(reply):
                self.is_in_doubt = False
                return reply
            error = failures.to_error(reply, command.name)
            if failures.is_refusal(reply):
                self.is_in_doubt = False
                attempt.did_nothing()
                if command.acts:
                    error.details["outcome"] = "failed"
            raise error

    def asset(self) -> AbstractContextManager[Asset]:
        """A temporary file in the share, for what is too large for a message."""
        return new_asset(self._mailbox.assets, self._lock)

    def pause(self, seconds: float) -> None:
        """Wait without losing the lock."""
        self._lock.pause(seconds)

    def expect_typing(self, seconds: float) -> None:
        """Record in the share how long the Mac may need for its queued keys.

        If this exchange ends, in any way, before it records 0, the next action first waits that long.
        """
        self._wait_for_earlier_keys()
        if seconds != self._typing_seconds:
            self._lock.publish(self._mailbox.typing_file, b"%f" % seconds)
            self._typing_seconds = seconds

    def _wait_for_earlier_keys(self) -> None:
        if self._typing_seconds is None:
            self._typing_seconds = self._lock.run(self._mailbox.typing_seconds)
            self.pause(self._typing_seconds)
            self.expect_typing(0)

    def _take_sequence(self) -> int:
        """Clear what earlier commands left behind, and claim the next number."""
        mailbox = self._mailbox
        sequence, leftovers = self._lock.run(lambda: (mailbox.next_sequence(), mailbox.leftovers()))
        # Only if the lock is still ours now can none of those files be another host's.
        self._lock.renew()
        self._lock.run(partial(mailbox.clear, leftovers))
        self._lock.publish(mailbox.counter, b"%05d" % sequence)
        return sequence

    def _stage(self, command: Command, sequence: int) -> None:
        content = command.encode(sequence, datetime.now().astimezone())
        self._lock.run(partial(self._mailbox.stage, sequence, content))
        # After this, a host that breaks our lock clears the staged file, and so it cannot be posted late.
        self._lock.renew()
        self._call.check()

    def _post_and_wait(self, sequence: int, earlier_heartbeat: Heartbeat | None) -> WireMessage:
        with self._withdrawing_on_error(sequence):
            if not self._lock.run(partial(self._mailbox.post, sequence)):
                raise self._lock.lost_error()
            reply = self._wait_for_reply(sequence)
        try:
            return reply or self._withdraw_after_timeout(sequence, earlier_heartbeat)
        finally:
            self._lock.run_cleanup(partial(self._mailbox.finish, sequence))

    @contextmanager
    def _withdrawing_on_error(self, sequence: int) -> Iterator[None]:
        """If the block fails, remove the command. If it had been posted, say in the error how that went."""
        try:
            yield
        except (ToolError, OSError) as failure:
            withdrawal = self._lock.run_cleanup(partial(self._mailbox.finish, sequence))
            error = file_error(failure) if isinstance(failure, OSError) else failure
            if self.is_in_doubt:
                error = self._with_withdrawal(error, withdrawal, sequence)
            raise error from None

    def _wait_for_reply(self, sequence: int) -> WireMessage | None:
        """Poll until the reply is whole. None if the time runs out."""
        began = time.monotonic()
        deadline = began + self._timeout
        changed_at = began
        previous: bytes | None = None
        while True:
            # Asked before reading, because the Mac deletes the command only after it has written everything.
            is_finished = previous is not None and not self._is_posted(sequence)
            content = self._lock.run(partial(self._mailbox.reply, sequence))
            now = time.monotonic()
            if content != previous:
                previous = content
                changed_at = now
            reply = parse_reply(content or b"", sequence)
            if reply and (not reply.may_be_cut or is_finished or now - changed_at > _SETTLING_SECONDS):
                return reply
            if now > deadline:
                if not self._is_still_running(sequence):
                    return None
                deadline = now + self._timeout
            self.pause(min(max((now - began) * _POLL_BACKOFF, _MIN_POLL_SECONDS), _MAX_POLL_SECONDS))

    def _is_posted(self, sequence: int) -> bool:
        return self._lock.run(partial(self._mailbox.is_posted, sequence))

    def _is_still_running(self, sequence: int) -> bool:
        """Whether a new heartbeat says that the Classic agent is busy with it. A copy may take minutes."""
        heartbeat = self._lock.run(self._mailbox.heartbeat)
        if not heartbeat and not self._is_posted(sequence):
            self.pause(REWRITE_SECONDS)
            heartbeat = self._lock.run(self._mailbox.heartbeat)
        if (
            not heartbeat
            or heartbeat.busy_with != sequence
            or heartbeat.fingerprint == self._busy_fingerprint
        ):
            return False
        self._busy_fingerprint = heartbeat.fingerprint
        return True

    def _withdraw_after_timeout(self, sequence: int, earlier_heartbeat: Heartbeat | None) -> WireMessage:
        """Withdraw the command. Return its reply if that came at the last moment, and otherwise raise."""
        withdrawal = self._lock.run_cleanup(partial(self._mailbox.withdraw, sequence))
        try:
            content = self._lock.run(partial(self._mailbox.reply, sequence))
            reply = parse_reply(content or b"", sequence)
            if reply and not reply.may_be_cut:
                return reply
            raise self._no_reply_error(earlier_heartbeat, has_begun=content is not None)
        except ToolError as error:
            raise self._with_withdrawal(error, withdrawal, sequence) from None

    def _no_reply_error(self, before: Heartbeat | None, *, has_begun: bool) -> ToolError:
        """`timeout` if the Mac showed any sign of life, and `offline` if not."""
        waited = f"within {self._timeout:g} seconds"
        remedy_if_slow = "If it is just slow, raise its `timeout` in the fleet file."
        if has_begun:
            cause = f"The Mac began a reply, but it was not whole and readable {waited}."
            return ToolError("timeout", cause, remedy_if_slow)
        after = self._lock.run(self._mailbox.heartbeat)
        if before and not after:
            self.pause(REWRITE_SECONDS)
            after = self._lock.run(self._mailbox.heartbeat)
        if after and (not before or after.fingerprint != before.fingerprint):
            return ToolError("timeout", f"The Mac is running, but did not answer {waited}.", remedy_if_slow)
        return ToolError(
            "offline",
            f"The Mac gave neither an answer nor a heartbeat {waited}.",
            "Check that it is on, with the Classic agent running. An open menu or a busy application also "
            "stops the agent, which then carries on with a command that it had read.",
        )

    def _with_withdrawal(
        self, error: ToolError, withdrawal: WithdrawResult | None, sequence: int
    ) -> ToolError:
        """The same error, saying also whether the command may still run."""
        if withdrawal in _WITHDRAWAL_NOTES:
            cause = f"{error.cause} {_WITHDRAWAL_NOTES[withdrawal]}"
            return ToolError(error.code, cause, error.remedy, **error.details)
        cause = f"{error.cause} The command could not be removed from the inbox, so it may still run."
        remedy = f"First delete {self._mailbox.command_path(sequence)}. {error.remedy}"
        return ToolError(error.code, cause, remedy, **error.details)
