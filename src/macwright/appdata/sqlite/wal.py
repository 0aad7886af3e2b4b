"""Reading SQLite's write-ahead log (WAL), to learn which rows may have changed.

Apps keep no log of edits, but SQLite does: every page that a transaction writes is appended to the
write-ahead log, and a table's leaf page lists its ROWIDs. Reading the new frames therefore finds an edit
to a ten-year-old row without scanning the table. Pages of other tables give false alarms, which
cost a little time. Whenever the log cannot vouch for everything, the answer is "anything".
The format is at https://sqlite.org/fileformat2.html.
"""

import os
import struct
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from macwright.appdata.sqlite.pool import Pool
from macwright.appdata.sqlite.snapshot import file_state, wal_of

_LOG_HEADER = 32
_FRAME_HEADER = 24
_MAX_BYTES_PARSED = 32_000_000
_TABLE_LEAF = 0x0D
_ROWS_PER_PAGE = 64


class WalPosition(NamedTuple):
    """A moment in the life of a database. It can be stored as JSON."""

    inode: int
    file: str
    """The main file's size and time, or empty if a write might have left them as they are."""
    salts: str = ""
    """Names this run of the log, which starts over after a checkpoint."""
    offset: int = _LOG_HEADER


def changes_since(pool: Pool, since: WalPosition | None) -> tuple[WalPosition, list[range] | None]:
    """The present position, and the ROWIDs to read again, or None for all. Call it before reading rows."""
    if not pool.is_live:
        current = WalPosition(pool.states.main.inode, str(tuple(pool.states)))
        return current, [] if current == since else None
    state = file_state(pool.file.path) or pool.states.main
    current = WalPosition(state.inode, str(tuple(state)) if state.is_settled else "")
    since = since if since and since.inode == current.inode else None
    file_unchanged = since is not None and current.file != "" and since.file == current.file
    with suppress(FileNotFoundError), wal_of(pool.file.path).open("rb") as file:
        log = _Log(file.fileno())
        if log.salts:
            start = since.offset if since and since.salts == log.salts.hex() else None
            offset, frames = log.walk(start or _LOG_HEADER)
            touched = log.touched_rows(frames) if start or file_unchanged else None
            # A checkpoint since the first look could have emptied the log of something that we missed.
            if _Log(file.fileno()).salts != log.salts or (not start and file_state(pool.file.path) != state):
                return WalPosition(current.inode, ""), None
            return current._replace(salts=log.salts.hex(), offset=offset), touched
    return current, [] if file_unchanged and file_state(pool.file.path) == state else None


class _Log:
    """An open WAL file."""

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        header = os.pread(descriptor, _LOG_HEADER, 0)
        self._page_size = int.from_bytes(header[8:12])
        self.salts = header[16:24] if len(header) == _LOG_HEADER and 512 <= self._page_size <= 65536 else b""

    def walk(self, start: int) -> tuple[int, list[tuple[int, int]]]:
        """Where to start next time, and the page number and position of each frame from `start` on."""
        frames: list[tuple[int, int]] = []
        at = resume = committed = start
        while (header := os.pread(self._descriptor, _FRAME_HEADER, at))[8:16] == self.salts:
            frames.append((int.from_bytes(header[:4]), at + _FRAME_HEADER))
            at += _FRAME_HEADER + self._page_size
            if any(header[4:8]):
                # The last commit is in the file before readers can see it, so it is looked at again.
                resume = committed
                committed = at
        return resume, frames

    def touched_rows(self, frames: list[tuple[int, int]]) -> list[range] | None:
        if len(frames) * self._page_size > _MAX_BYTES_PARSED:
            return None
        touched: set[range] = set()
        next_overflow: dict[int, int] = {}
        accounted_for: list[int] = []
        try:
            for number, position in frames:
                page = os.pread(self._descriptor, self._page_size, position)
                if number == 1:
                    accounted_for.append(int.from_bytes(page[32:36]))  # The list of free pages.
                elif page[0] == _TABLE_LEAF and (cells := list(self._cells(page))):
                    # Widened, because a row that was deleted from either end is no longer listed.
                    touched.add(range(cells[0][0] - _ROWS_PER_PAGE, cells[-1][0] + _ROWS_PER_PAGE))
                    accounted_for += [overflow for _, overflow in cells if overflow]
                elif page[0] == 0 and page.strip(b"\0"):
                    next_overflow[number] = int.from_bytes(page[:4])
        except (IndexError, struct.error):
            return None
        # SQLite can rewrite the tail of a long row in place, and such a page does not say whose it is.
        for number in accounted_for:
            while number in next_overflow:
                number = next_overflow.pop(number)
        return None if next_overflow else list(touched)

    def _cells(self, page: bytes) -> Iterator[tuple[int, int]]:
        """Each row's ROWID, and the first page that it overflows into, or 0."""
        size = self._page_size
        # The most and the least of a row that a leaf page holds itself, by the format's formulas.
        most = size - 35
        least = (size - 12) * 32 // 255 - 23
        for at in struct.unpack_from(f">{int.from_bytes(page[3:5])}H", page, 8):
            length, at = _varint(page, at)
            rowid, at = _varint(page, at)
            if length <= most:
                yield rowid, 0
            else:
                local = least + (length - least) % (size - 4)
                at += local if local <= most else least
                yield rowid, int.from_bytes(page[at : at + 4])


def _varint(page: bytes, at: int) -> tuple[int, int]:
    value = 0
    for end in range(at, at + 8):
        value = value << 7 | page[end] & 0x7F
        if page[end] < 0x80:
            return value, end + 1
    return int.from_bytes((value << 8 | page[at + 8]).to_bytes(8), signed=True), at + 9
