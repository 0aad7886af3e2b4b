"""Reading SQLite's write-ahead log (WAL): a header, then a frame for each page that a transaction wrote.

A checkpoint copies the frames into the main file. SQLite then restarts the log, writing over it from its
beginning. The format is at https://sqlite.org/fileformat2.html.
"""

import os
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from macwright.appdata.sqlite.pages import PAGE_SIZES, Page
from macwright.appdata.sqlite.snapshot import wal_of


class _LogHeader(NamedTuple):
    magic: int
    format_version: int
    page_size: int
    checkpoint_count: int
    salts: bytes
    checksum: bytes


class _FrameHeader(NamedTuple):
    page_number: int
    pages_after_commit: int
    """The size of the database if this frame ends a transaction, and otherwise 0."""
    salts: bytes
    checksum: bytes


_LOG_HEADER = struct.Struct(">IIII8s8s")
_FRAME_HEADER = struct.Struct(">II8s8s")


class Frame(NamedTuple):
    """One page's entry in the log."""

    number: int
    """Its place in the log, counted from 0."""
    page_number: int
    is_commit: bool


class Log:
    """An open WAL file. An empty or absent one has no salts and no frames."""

    def __init__(self, descriptor: int | None) -> None:
        self._descriptor = descriptor
        header = self._read_header()
        self.page_size = header.page_size if header else 0
        self.salts = header.salts if header else b""
        """Random bytes that change at each restart. A frame with other salts is from before it."""

    def frames(self, first: int = 0) -> list[Frame]:
        """The frames from this one on. The last few may be of a transaction that never commits."""
        frames: list[Frame] = []
        while frame := self._read_frame(first + len(frames)):
            frames.append(frame)
        return frames

    def page(self, frame: Frame) -> Page:
        content = self._read(self._offset_of(frame.number) + _FRAME_HEADER.size, self.page_size)
        return Page(frame.page_number, content)

    def has_restarted(self) -> bool:
        """Whether the log has started over since it was opened, so that what was read may be mixed up."""
        header = self._read_header()
        return (header.salts if header else b"") != self.salts

    def _read_header(self) -> _LogHeader | None:
        content = self._read(0, _LOG_HEADER.size)
        if len(content) < _LOG_HEADER.size:
            return None
        header = _LogHeader._make(_LOG_HEADER.unpack(content))
        return header if header.page_size in PAGE_SIZES else None

    def _read_frame(self, number: int) -> Frame | None:
        content = self._read(self._offset_of(number), _FRAME_HEADER.size)
        if len(content) < _FRAME_HEADER.size:
            return None
        header = _FrameHeader._make(_FRAME_HEADER.unpack(content))
        if header.salts != self.salts:
            return None
        return Frame(number, header.page_number, is_commit=header.pages_after_commit > 0)

    def _offset_of(self, frame_number: int) -> int:
        return _LOG_HEADER.size + frame_number * (_FRAME_HEADER.size + self.page_size)

    def _read(self, offset: int, size: int) -> bytes:
        return b"" if self._descriptor is None else os.pread(self._descriptor, size, offset)


@contextmanager
def open_log(database: Path) -> Iterator[Log]:
    try:
        file = wal_of(database).open("rb")
    except FileNotFoundError:
        file = None
    if file is None:
        yield Log(None)
        return
    with file:
        yield Log(file.fileno())
