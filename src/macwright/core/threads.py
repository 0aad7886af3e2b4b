"""Threads that can be abandoned, and waits for a turn that can be cancelled."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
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


def result_of(future: Future[T], call: CallContext, seconds: float = math.inf) -> T:
    """Wait for work that cannot be interrupted, until the call ends. `TimeoutError` after `seconds`."""
    deadline = time.monotonic() + seconds
    while not wait([future], _SECONDS_BETWEEN_CHECKS).done:
        call.check()
        if time.monotonic() > deadline:
            raise TimeoutError
    return future.result()


@contextmanager
def acquired(semaphore: threading.Semaphore, call: CallContext) -> Iterator[None]:
    """Hold the semaphore. The wait for it obeys the call's deadline and cancellation."""
    while not semaphore.acquire(timeout=_SECONDS_BETWEEN_CHECKS):
        call.check()
    try:
        yield
    finally:
        semaphore.release()
