"""Asking many apps one question at once, so that a frozen one holds up nothing."""

import threading
from collections.abc import Callable, Collection
from concurrent.futures import Future, wait
from functools import partial
from typing import Generic, TypeVar

from macwright.gui.driver.accessibility import start_query
from macwright.gui.driver.mac.pool import pooled

T = TypeVar("T")
_WAIT_SECONDS = 0.5


class AppSurvey(Generic[T]):
    """Keeps each app's latest answer. An app that was late is still asked, but is not waited for."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._pending: dict[int, Future[T]] = {}
        self._late: set[int] = set()
        self._answers: dict[int, T] = {}

    def ask(self, pids: Collection[int], question: Callable[[int], T]) -> dict[int, T]:
        """The answers by process id. An app that has never answered is left out."""
        with self._lock:
            self._collect()
            for pid in pids:
                if pid not in self._pending:
                    self._pending[pid] = start_query(partial(pooled(question), pid))
            wait([self._pending[pid] for pid in pids if pid not in self._late], _WAIT_SECONDS)
            self._collect()
            self._late.intersection_update(pids)
            self._answers = {pid: self._answers[pid] for pid in pids if pid in self._answers}
            return dict(self._answers)

    def _collect(self) -> None:
        for pid, future in list(self._pending.items()):
            self._late.add(pid)
            if future.done():
                del self._pending[pid]
                if not isinstance(future.exception(), TimeoutError):
                    self._answers[pid] = future.result()
                    self._late.remove(pid)
