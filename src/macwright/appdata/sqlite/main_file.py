"""Reading a database's main file as pages, while SQLite has it open."""

import mmap
import os
import threading
from array import array
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from pathlib import Path

from stringzilla import hash as hash_bytes

from macwright.appdata.sqlite.pages import Page, PageLayout, layout_in
from macwright.core.context import CallContext

_HEADER_BYTES = 100
_HASH_BYTES = 8
_BYTES_PER_READ = 1 << 19
_BYTES_PER_TASK = 1 << 26
_THREADS = 3
"""Reading releases the GIL and takes twice as long as hashing, so two threads read while one hashes."""
_PAGES_COMPARED_AT_ONCE = 256

# Closing any descriptor of a file drops every lock that this process has on it, SQLite's too. The app could
# then delete its log while we still use it. So none is closed until the file's last user has finished.
_lock = threading.Lock()
_users: Counter[Path] = Counter()
_descriptors: defaultdict[Path, list[int]] = defaultdict(list)


class MainFile:
    """A database file. Make this before connecting to the database, and close it after disconnecting."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with _lock:
            _users[path] += 1

    def close(self) -> None:
        with _lock:
            _users[self._path] -= 1
            if not _users[self._path]:
                del _users[self._path]
                for descriptor in _descriptors.pop(self._path, ()):
                    os.close(descriptor)

    def layout(self) -> PageLayout:
        return layout_in(os.pread(self._descriptor, _HEADER_BYTES, 0))

    def page(self, number: int, page_size: int) -> Page:
        return Page(number, os.pread(self._descriptor, page_size, (number - 1) * page_size))

    def hash_pages(self, page_size: int, call: CallContext) -> bytes:
        """A hash of each page, for `differing_pages`."""
        starts = range(0, os.fstat(self._descriptor).st_size, _BYTES_PER_TASK)
        hash_part = partial(self._hash_part, page_size, call)
        if len(starts) == 1:
            return hash_part(0)
        with ThreadPoolExecutor(_THREADS, "pages") as threads:
            return b"".join(threads.map(hash_part, starts))

    def _hash_part(self, page_size: int, call: CallContext, start: int) -> bytes:
        # This buffer is aligned, and on some processors the system fills it three times as fast as a
        # bytearray. The file itself is not mapped, since the process would be killed if it shrank.
        buffer = memoryview(mmap.mmap(-1, _BYTES_PER_READ, flags=mmap.MAP_PRIVATE))
        pages = [buffer[offset : offset + page_size] for offset in range(0, _BYTES_PER_READ, page_size)]
        hashes = array("Q")
        for offset in range(start, start + _BYTES_PER_TASK, _BYTES_PER_READ):
            call.check()
            size = os.preadv(self._descriptor, [buffer], offset)
            if not size:
                break
            hashes.extend(map(hash_bytes, pages[: size // page_size]))
        return hashes.tobytes()

    @cached_property
    def _descriptor(self) -> int:
        descriptor = os.open(self._path, os.O_RDONLY)
        with _lock:
            _descriptors[self._path].append(descriptor)
        return descriptor


def page_count(hashes: bytes) -> int:
    return len(hashes) // _HASH_BYTES


def differing_pages(old_hashes: bytes, new_hashes: bytes) -> set[int]:
    """The numbers of the pages that have changed, or are new."""

    def differ(first: int, count: int) -> bool:
        part = slice((first - 1) * _HASH_BYTES, (first - 1 + count) * _HASH_BYTES)
        return old_hashes[part] != new_hashes[part]

    end = page_count(new_hashes) + 1
    found: set[int] = set()
    for first in range(1, end, _PAGES_COMPARED_AT_ONCE):
        if differ(first, _PAGES_COMPARED_AT_ONCE):
            numbers = range(first, min(end, first + _PAGES_COMPARED_AT_ONCE))
            found.update(number for number in numbers if differ(number, 1))
    return found
