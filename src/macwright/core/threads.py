"""Threads that can be abandoned, and waits for a turn that can be cancelled."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import TypeVar

from macwright.core.context import CallContext

T = TypeVar("T")
_SECONDS_BETWEEN_CHECKS = 0.05


def run_in_daemon_thread(work: Callable[[], T], name: str) -> Future[T]:
    """Start work that may never return, such as a query to a frozen app or a read from a dead mount.

    The caller can stop waiting for it, and the process can still exit. A thread pool would wait at exit.
    """
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:  # Whatever it is, the caller must not be left waiting.
            future.set_exception(error)

    threading.Thread(target=run, name=name, daemon=True).start()
    return future


@contextmanager
def acquired(semaphore: threading.Semaphore, call: CallContext) -> Iterator[None]:
    """Hold the semaphore. The wait for it obeys the call's deadline and cancellation."""
    while not semaphore.acquire(timeout=_SECONDS_BETWEEN_CHECKS):
        call.check()
    try:
        yield
    finally:
        semaphore.release()
