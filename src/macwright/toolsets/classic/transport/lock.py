"""Holding a Mac's lock for one call: waiting for it, renewing it, and releasing it.

lease.py has the protocol, as single attempts on the lock's files. This module adds the waiting, the
time-outs and the errors, and runs each attempt on the share's I/O thread.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from macwright.core.context import CallContext
from macwright.core.errors import ToolError, busy_error
from macwright.toolsets.classic.transport.io_thread import IoThread, Value
from macwright.toolsets.classic.transport.lease import RETRY_SECONDS, Lease, retry_delay
from macwright.toolsets.classic.transport.mailbox import Mailbox

_MAX_SLEEP_SECONDS = 0.05


class ShareLock:
    """One call's lock on a shared folder, through which it also runs its file operations there."""

    def __init__(self, mailbox: Mailbox, io_thread: IoThread, call: CallContext, lock_timeout: float) -> None:
        self._mailbox = mailbox
        self._io_thread = io_thread
        self._call = call
        self._lock_timeout = lock_timeout
        self._lease = Lease(mailbox.hosts_folder, lock_timeout)

    @contextmanager
    def acquired(self, command_timeout: float) -> Iterator[None]:
        """Hold the lock, after waiting long enough for another host to time out and lose it."""
        self.run(self._mailbox.prepare)
        try:
            self._acquire(command_timeout + self._lock_timeout)
            yield
        finally:
            self.run_cleanup(self._lease.release)

    def withdraw_orphans(self) -> None:
        """Remove pending commands whose host is dead. It stops as soon as their host is seen to be alive."""
        if not self.run(self._mailbox.pending):
            return
        self.run(self._mailbox.prepare)
        deadline = time.monotonic() + self._lock_timeout
        try:
            while not self.run(self._try_acquire) and self.run(self._mailbox.pending):
                if self._lease.has_seen_activity or time.monotonic() > deadline:
                    return
                self._call.sleep(_MAX_SLEEP_SECONDS)
        finally:
            self.run_cleanup(self._lease.release)

    def run(self, operation: Callable[[], Value]) -> Value:
        return self._io_thread.run(operation, self._call)

    def run_cleanup(self, operation: Callable[[], Value]) -> Value | None:
        return self._io_thread.run_cleanup(operation, self._call)

    def renew(self) -> None:
        """Show other hosts that we are alive. Raises if the lock has been lost."""
        if not self.run(self._lease.renew):
            raise self.lost_error()

    def publish(self, path: Path, content: bytes) -> None:
        """Replace a file that the hosts share. Raises if the lock has been lost."""
        if not self.run(partial(self._lease.publish, path, content)):
            raise self.lost_error()

    def pause(self, seconds: float) -> None:
        """Wait without losing the lock."""
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0:
            self._call.sleep(min(left, _MAX_SLEEP_SECONDS))
            if self._lease.is_renewal_due():
                self.renew()

    def lost_error(self) -> ToolError:
        """The error for a lock that another host broke."""
        return busy_error(
            "Another host took over this Mac, because this one had stalled.",
            "If the share is slow, raise `lock_timeout` on every host.",
            retryable=True,
        )

    def _acquire(self, timeout: float) -> None:
        if self.run(self._lease.clear_request):
            self._call.sleep(2 * RETRY_SECONDS)  # Let the host that was waiting go first.
        began = time.monotonic()
        has_waited = False
        while not self.run(self._try_acquire):
            if time.monotonic() - began > timeout:
                raise busy_error(
                    f"Another host has held this Mac for {timeout:g} seconds. Nothing was sent.",
                    f"Try again when it has finished. If no other is running, remove {self._lease.lock}.",
                    retryable=True,
                )
            self._call.sleep(retry_delay())
            has_waited = True
        if has_waited:
            self.run(self._lease.clear_request)

    def _try_acquire(self) -> bool:
        # Listed before the lock is read, so that none of them can be a later holder's.
        commands = self._mailbox.pending()
        is_held = self._lease.try_acquire()
        if is_held or self._lease.seems_abandoned():
            for sequence in commands:
                self._mailbox.withdraw(sequence)
        return is_held
