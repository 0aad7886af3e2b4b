"""Keeping the index up to date: a little within a call, and the rest behind it."""

import logging
import math
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass

from macwright.core.context import CallContext
from macwright.core.errors import ToolError, file_error
from macwright.core.locks import locked
from macwright.core.threads import run_in_daemon_thread
from macwright.toolsets.mail.index.backlog import changed_files, make_jobs, reconcile, total_stamp
from macwright.toolsets.mail.index.builder import build
from macwright.toolsets.mail.index.documents import make_document
from macwright.toolsets.mail.index.storage import Incomplete, IndexState, Storage
from macwright.toolsets.mail.store.view import StoreView

_MOST_WITHIN_A_CALL = 2_000
"""A backlog up to this long is indexed before the answer. Of a longer one, only the first batch is."""
_SECONDS_WITHIN_A_CALL = 3.0
_BATCH = 200
_FILES_CHECKED_EACH_CALL = 200
_SECONDS_BETWEEN_FULL_CHECKS = 30.0
_SECONDS_BETWEEN_REPORTS = 0.1
_SECONDS_TO_STOP = 2.0

OpenStore = Callable[[CallContext], AbstractContextManager[StoreView]]

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Coverage:
    """Which bodies the index has. The same object is given until that changes."""

    state: IndexState
    pending: Sequence[int]
    """The messages that are not in it yet, newest first."""
    incomplete: Sequence[Incomplete] = ()
    problem: ToolError | None = None
    """Why the index cannot be used at all."""


class Index:
    """The index of one store. Other processes may be writing to the same file."""

    def __init__(self, storage: Storage, open_store: OpenStore) -> None:
        self.storage = storage
        self._open_store = open_store
        self._known: tuple[int, Coverage] | None = None
        self._checked_all_at = -math.inf
        self._lock = threading.Lock()
        self._building: Future[None] | None = None
        self._background = CallContext()

    def refresh(self, store: StoreView) -> Coverage:
        """Index what is new, or start to. If the index cannot be written, all is pending."""
        try:
            return self._refresh(store)
        except OSError as error:
            problem = file_error(error)
        except ToolError as error:
            store.db.call.check()
            problem = error
        return Coverage(IndexState(), list(store.everything.ids(store.db)), problem=problem)

    def wait_until_built(self, store: StoreView, seconds: float) -> None:
        call = store.db.call
        deadline = time.monotonic() + seconds
        coverage = self.refresh(store)
        total = coverage.state.documents + len(coverage.pending)
        while self._building and not self._building.done() and time.monotonic() < deadline:
            call.progress(min(total, self.storage.state().documents), total, "Indexing mail")
            wait([self._building], _SECONDS_BETWEEN_REPORTS)
            call.check()

    def close(self) -> None:
        self._background.cancel()
        if self._building:
            wait([self._building], _SECONDS_TO_STOP)
        self.storage.close()

    def _refresh(self, store: StoreView) -> Coverage:
        coverage = self._coverage(store)
        work = [*self._changed_files(store, coverage), *coverage.pending[: _MOST_WITHIN_A_CALL + 1]]
        if not work and not coverage.state.needs_merge:
            return coverage
        now = work if len(work) <= _MOST_WITHIN_A_CALL else work[:_BATCH]
        deadline = time.monotonic() + store.db.call.clamp(_SECONDS_WITHIN_A_CALL)
        done = 0
        while done < len(now) and time.monotonic() < deadline:
            self.storage.put(list(map(make_document, make_jobs(store, now[done : done + _BATCH]))))
            done += _BATCH
        # One step is enough for a small index, and for a large one it is progress even if the process ends.
        needs_merge = done >= len(work) and self.storage.state().needs_merge and self.storage.merge()
        coverage = self._coverage(store)
        if done < len(work) or needs_merge:
            self._start_building()
        return coverage

    def _coverage(self, store: StoreView) -> Coverage:
        total = total_stamp(store)
        state = self.storage.state()
        known = self._known
        if known and known[0] == total and known[1].state == state:
            return known[1]
        pending = reconcile(store, self.storage, state)
        incomplete = self.storage.incomplete()
        latest = self.storage.state()
        if state.identity and latest.identity != state.identity:  # It was replaced, and may now lack more.
            return self._coverage(store)
        coverage = Coverage(latest, pending, incomplete)
        if latest == state:
            self._known = total, coverage
        return coverage

    def _changed_files(self, store: StoreView, coverage: Coverage) -> list[int]:
        if time.monotonic() - self._checked_all_at < _SECONDS_BETWEEN_FULL_CHECKS:
            return changed_files(store, coverage.incomplete[:_FILES_CHECKED_EACH_CALL])
        self._checked_all_at = time.monotonic()
        return changed_files(store, coverage.incomplete)

    def _start_building(self) -> None:
        with self._lock:
            if not self._building or self._building.done():
                self._building = run_in_daemon_thread(self._build, "mail index")

    def _build(self) -> None:
        """The lock only saves two servers from doing the same work. Each write is safe without it."""
        call = self._background
        try:
            with locked(self.storage.path.with_suffix(".lock"), call), self._open_store(call) as store:
                self.storage.remove_other_versions()
                coverage = self._coverage(store)
                build(store, self.storage, coverage.pending)
                build(store, self.storage, changed_files(store, coverage.incomplete))
                while self.storage.state().needs_merge and self.storage.merge():
                    call.check()
        except Exception as error:
            with suppress(ToolError):
                call.check()
                log.warning("Indexing mail stopped, and the next search will resume it: %r", error)
