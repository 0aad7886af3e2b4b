"""Threads that can be abandoned."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")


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
