"""Indexing many messages, in worker processes, since Python's threads would share one core."""

import os
import pickle
import subprocess
import sys
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import ExitStack

from macwright.core.child_process import child_process
from macwright.toolsets.mail.index.backlog import make_jobs
from macwright.toolsets.mail.index.documents import Document
from macwright.toolsets.mail.index.storage import Storage
from macwright.toolsets.mail.store.view import StoreView

_MAX_WORKERS = 3
"""More would only wait for the one process that writes."""
_BATCH = 500
_WORKER = [sys.executable, "-P", "-m", "macwright.toolsets.mail.index.worker"]


def build(store: StoreView, storage: Storage, ids: Sequence[int]) -> None:
    """Index these messages in order. Each batch is stored as it is done, so a kill loses little."""
    for documents in _read_in_workers(store, ids):
        storage.put(documents)
        store.db.call.check()


def _read_in_workers(store: StoreView, ids: Sequence[int]) -> Iterator[list[Document]]:
    batches = deque(ids[start : start + _BATCH] for start in range(0, len(ids), _BATCH))
    busy: deque[subprocess.Popen[bytes]] = deque()

    def give_work(worker: subprocess.Popen[bytes]) -> None:
        assert worker.stdin
        if batches:
            pickle.dump(make_jobs(store, batches.popleft()), worker.stdin)
            worker.stdin.flush()
            busy.append(worker)

    with ExitStack() as cleanup:
        count = min(_MAX_WORKERS, os.cpu_count() or 1, len(batches))
        for worker in [
            cleanup.enter_context(child_process(_WORKER, stdin=subprocess.PIPE)) for _ in range(count)
        ]:
            give_work(worker)
        while busy:
            worker = busy.popleft()
            assert worker.stdout
            documents = pickle.load(worker.stdout)
            give_work(worker)
            yield documents
