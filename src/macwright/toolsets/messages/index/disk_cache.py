"""The copy of the index on disk, which only saves the next process from building it again.

Segments are named for their content and every file has a checksum, so there is nothing to lock or repair:
if a kill or another server leaves a file half written, stale or missing, it is simply made again.
"""

import hashlib
import json
import logging
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from stringzilla import hash as hash_bytes

from macwright.appdata.sqlite.changes import Bookmark
from macwright.core.files import write_private
from macwright.core.json_text import parse_json
from macwright.toolsets.messages.index.builder import FORMAT
from macwright.toolsets.messages.index.segment import Segment, Summary

_CONTENTS = "contents"
"""The file that lists the segments, and the bookmark up to which they are current."""
_CHECKSUM_BYTES = 8

log = logging.getLogger(__name__)


class SegmentCache:
    """The folder that holds one database's segments. A failure to read or write it is never an error."""

    def __init__(self, indexes: Path, database: Path) -> None:
        self.folder = indexes / hashlib.sha256(os.fsencode(database)).hexdigest()[:16]
        self._has_warned = False

    def load_contents(self) -> tuple[Bookmark | None, list[Summary]]:
        """The saved bookmark and summaries. There are none if another format wrote them."""
        content = self._read(_CONTENTS)
        if content is None:
            return None, []
        try:
            saved_format, *saved = parse_json(content)
        except ValueError:
            return None, []
        if saved_format != FORMAT:
            return None, []
        fields, hashes_name, summaries = saved
        bookmark = Bookmark(**fields, page_hashes=self._read(hashes_name) or b"")
        return bookmark, [Summary(*summary) for summary in summaries]

    def save_contents(self, bookmark: Bookmark, summaries: Iterable[Summary]) -> None:
        """Save the list of segments, and remove all others so that deleted text does not live on here."""
        summaries = list(summaries)
        fields = bookmark._asdict()
        # The hashes are large and seldom change, so they have a file of their own.
        page_hashes = fields.pop("page_hashes")
        hashes_name = f"pages-{_checksum(page_hashes).hex()}"
        if hashes_name not in self._names():
            self._write(hashes_name, page_hashes)
        self._write(_CONTENTS, json.dumps([FORMAT, fields, hashes_name, summaries]).encode())
        self.remove_all_but({_CONTENTS, hashes_name, *(summary.digest for summary in summaries)})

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
        """The bytes that the files take."""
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
                checksum = file.read(_CHECKSUM_BYTES)
                content = file.readall()
        except OSError:
            return None
        return content if content and _checksum(content) == checksum else None

    def _write(self, name: str, content: bytes) -> None:
        try:
            write_private(self.folder / name, _checksum(content) + content)
        except OSError as error:
            if not self._has_warned:
                log.warning("The search index stays in memory, since it cannot be saved: %s", error)
            self._has_warned = True


def _checksum(content: bytes) -> bytes:
    # A new process reads the whole index, and this is six times as fast as CRC-32.
    return int(hash_bytes(content)).to_bytes(_CHECKSUM_BYTES)
