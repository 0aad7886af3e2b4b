"""The journal: one JSON line for each call that is not `read`.

A line is written and synced before the action, saying `unconfirmed`, and is finished in place afterwards.
So if the process dies in between, the line still says that the action may have happened.
"""

import json
import os
import secrets
import time
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from macwright.core.context import CallContext
from macwright.core.files import open_private
from macwright.core.json_text import parse_json
from macwright.core.locks import locked
from macwright.core.results import Json, Outcome, compact_json
from macwright.core.times import show_time
from macwright.core.tool import Tool

FORMAT_VERSION = 1
ROTATE_AT_BYTES = 5_000_000
_OLD_FILES_KEPT = 3
_REQUIRED_KEYS = ("time", "tool", "outcome")
# The end of a line is padded to this width, so that the outcome can be overwritten in place.
_ENDING_WIDTH = 90


class JournalEntry:
    """A line that has been written as `unconfirmed`, and is waiting for its real outcome."""

    def __init__(self, descriptor: int, ending_at: int) -> None:
        # The descriptor follows the file if another process rotates it meanwhile.
        self._descriptor = descriptor
        self._ending_at = ending_at
        self._began = time.monotonic()

    def finish(self, outcome: Outcome, error: str | None = None) -> None:
        duration_ms = round((time.monotonic() - self._began) * 1000)
        try:
            os.pwrite(self._descriptor, _ending(outcome, error, duration_ms), self._ending_at)
        finally:
            os.close(self._descriptor)


class Journal:
    """The journal file and its rotated predecessors. Several processes can write to it at once."""

    def __init__(self, folder: Path, *, record_text: bool = False) -> None:
        self.path = folder / "journal.jsonl"
        self.damaged_lines = 0
        """How many lines the latest reading of `entries` passed over."""
        self._record_text = record_text

    def begin(self, tool: Tool, arguments: Mapping[str, Any]) -> JournalEntry:
        opening = {
            "version": FORMAT_VERSION,
            "id": secrets.token_hex(8),
            "time": show_time(datetime.now(UTC)),
            "tool": tool.name,
            "arguments": {
                name: value if self._record_text or name in tool.loggable else _without_text(value)
                for name, value in arguments.items()
                if value is not None
            },
        }
        start = json.dumps(opening, separators=(",", ":"), default=str)[:-1].encode() + b","
        # A context of its own, because a call that was cancelled must still be recorded.
        writing = CallContext()
        writing.limit_time(10)
        with locked(self.path.with_suffix(".lock"), writing):
            self._rotate_if_full()
            descriptor = open_private(self.path, os.O_CREAT | os.O_RDWR)
            try:
                end = os.fstat(descriptor).st_size
                if end and os.pread(descriptor, 1, end - 1) != b"\n":
                    start = b"\n" + start
                os.pwrite(descriptor, start + _ending("unconfirmed", None, None) + b"\n", end)
                os.fsync(descriptor)
            except OSError:
                os.close(descriptor)
                raise
        return JournalEntry(descriptor, end + len(start))

    def entries(self) -> Iterator[Json]:
        """Every entry, oldest first. Damaged lines, such as one cut short by a full disk, are counted."""
        self.damaged_lines = 0
        for path in reversed(self._files()):
            if not path.exists():
                continue
            with path.open(encoding="utf-8-sig", errors="replace") as lines:
                for line in lines:
                    if entry := _parse_entry(line):
                        yield entry
                    elif line.strip():
                        self.damaged_lines += 1

    def _files(self) -> list[Path]:
        return [self.path, *(self.path.with_suffix(f".{age}.jsonl") for age in range(1, _OLD_FILES_KEPT + 1))]

    def _rotate_if_full(self) -> None:
        if self.path.exists() and self.path.stat().st_size >= ROTATE_AT_BYTES:
            files = self._files()
            for age in reversed(range(_OLD_FILES_KEPT)):
                if files[age].exists():
                    files[age].replace(files[age + 1])


def _parse_entry(line: str) -> Json | None:
    try:
        entry = parse_json(line)
    except ValueError:
        return None
    if isinstance(entry, dict) and all(isinstance(entry.get(key), str) for key in _REQUIRED_KEYS):
        return entry
    return None


def _ending(outcome: Outcome, error: str | None, duration_ms: int | None) -> bytes:
    fields = {"outcome": outcome, "error": error, "duration_ms": duration_ms}
    return compact_json(fields)[1:].ljust(_ENDING_WIDTH).encode()


def _without_text(value: object) -> object:
    if isinstance(value, bool | int | float):
        return value
    return {"length": len(value if isinstance(value, str) else json.dumps(value, default=str))}
