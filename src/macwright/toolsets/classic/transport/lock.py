"""Waiting for a Mac's lock, and keeping it."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.toolsets.classic.transport.io_thread import IoThread, Value
from macwright.toolsets.classic.transport.lease import RETRY_SECONDS, Lease, retry_pause
from macwright.toolsets.classic.transport.mailbox import Mailbox

_LONGEST_NAP = 0.05


class ShareLock:
    def __init__(self, mailbox: Mailbox, courier: IoThread, call: CallContext, lock_timeout: float) -> None:
        self._mailbox = mailbox
        self._courier = courier
        self._call = call
        self._lock_timeout = lock_timeout
        self._lease = Lease(mailbox.hosts_folder, lock_timeout)

    @contextmanager
    def taken(self, timeout: float) -> Iterator[None]:
        self.run(self._mailbox.prepare)
        try:
            self._acquire(timeout + self._lock_timeout)
            yield
        finally:
            self.tidy(self._lease.release)

    def withdraw_orphans(self) -> None:
        """For a call that sends nothing. It waits only until a waiting command is seen to have a host."""
        if not self.run(self._mailbox.waiting):
            return
        self.run(self._mailbox.prepare)
        until = time.monotonic() + self._lock_timeout
        try:
            while not self.run(self._try_acquire) and self.run(self._mailbox.waiting):
                if self._lease.has_seen_life or time.monotonic() > until:
                    return
                self._call.sleep(_LONGEST_NAP)
        finally:
            self.tidy(self._lease.release)

    def run(self, errand: Callable[[], Value]) -> Value:
        return self._courier.run(errand, self._call)

    def tidy(self, errand: Callable[[], Value]) -> Value | None:
        return self._courier.tidy(errand, self._call)

    def renew(self) -> None:
        if not self.run(self._lease.renew):
            raise taken_over()

    def publish(self, path: Path, content: bytes) -> None:
        if not self.run(partial(self._lease.publish, path, content)):
            raise taken_over()

    def pause(self, seconds: float) -> None:
        """Wait without losing the lock."""
        until = time.monotonic() + seconds
        while (left := until - time.monotonic()) > 0:
            self._call.sleep(min(left, _LONGEST_NAP))
            if self._lease.is_due():
                self.renew()

    def _acquire(self, patience: float) -> None:
        if self.run(self._lease.take_back_request):
            self._call.sleep(2 * RETRY_SECONDS)
        began, has_waited = time.monotonic(), False
        while not self.run(self._try_acquire):
            if time.monotonic() - began > patience:
                raise ToolError(
                    "busy",
                    f"Another host has held this Mac for {patience:g} seconds. Nothing was sent.",
                    f"Try again when it has finished. If no other is running, remove {self._lease.lock}.",
                )
            self._call.sleep(retry_pause())
            has_waited = True
        if has_waited:
            self.run(self._lease.take_back_request)

    def _try_acquire(self) -> bool:
        # Listed before the lock is looked at, so that none of them can be a later holder's.
        commands = self._mailbox.waiting()
        is_held = self._lease.try_acquire()
        if is_held or self._lease.seems_abandoned():
            for sequence in commands:
                self._mailbox.withdraw(sequence)
        return is_held


def taken_over() -> ToolError:
    cause = "Another host took over this Mac, because this one had stalled."
    return ToolError("busy", cause, "If the share is slow, raise `lock_timeout` on every host.")
