"""The index on disk, which only saves the next process from building it again.

Segments are named for their content and every file has a checksum, so there is nothing to lock or repair:
a file that is torn, stale or gone, by a kill or by another server, is simply made again.
"""

import hashlib
import json
import logging
import os
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from macwright.appdata.sqlite.wal import WalPosition
from macwright.core.files import write_private
from macwright.toolsets.messages.index.builder import FORMAT
from macwright.toolsets.messages.index.segment import Segment, Summary

_CONTENTS = "contents"

log = logging.getLogger(__name__)


class SegmentCache:
    def __init__(self, indexes: Path, database: Path) -> None:
        self.folder = indexes / hashlib.sha256(os.fsencode(database)).hexdigest()[:16]
        self._has_warned = False

    def load_contents(self) -> tuple[WalPosition | None, list[Summary]]:
        written_as, mark, summaries = json.loads(self._read(_CONTENTS) or "[null, null, null]")
        return (
            (WalPosition(*mark), [Summary(*fields) for fields in summaries])
            if written_as == FORMAT
            else (None, [])
        )

    def save_contents(self, mark: WalPosition, summaries: Iterable[Summary]) -> None:
        """Also removes every other segment, so that text which was deleted does not live on here."""
        summaries = list(summaries)
        self._write(_CONTENTS, json.dumps([FORMAT, mark, summaries]).encode())
        self.remove_all_but({_CONTENTS, *(summary.digest for summary in summaries)})

    def load(self, digest: str) -> Segment | None:
        content = self._read(digest)
        return Segment.from_bytes(content) if content else None

    def save(self, digest: str, segment: Segment) -> None:
        self._write(digest, segment.to_bytes())

    def remove_all_but(self, names: set[str]) -> None:
        for name in self._names() - names:
            with suppress(OSError):
                (self.folder / name).unlink()

    def size(self) -> int:
        total = 0
        for name in self._names():
            with suppress(OSError):
                total += (self.folder / name).stat().st_size
        return total

    def _names(self) -> set[str]:
        try:
            return set(os.listdir(self.folder))  # noqa: PTH208 - hundreds of names, on every change
        except OSError:
            return set()

    def _read(self, name: str) -> bytes | None:
        try:
            with (self.folder / name).open("rb", buffering=0) as file:
                checksum, content = file.read(4), file.readall()
        except OSError:
            return None
        return content if content and zlib.crc32(content).to_bytes(4) == checksum else None

    def _write(self, name: str, content: bytes) -> None:
        try:
            write_private(self.folder / name, zlib.crc32(content).to_bytes(4) + content)
        except OSError as error:
            if not self._has_warned:
                log.warning("The search index stays in memory, since it cannot be saved: %s", error)
            self._has_warned = True
