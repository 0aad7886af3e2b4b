"""What a file held when the user was asked about it, so that an approval covers its bytes."""

import hashlib
import json
import os
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from macwright.core.context import CallContext
from macwright.core.errors import ToolError

_CHUNK_BYTES = 1 << 20


@dataclass(frozen=True)
class FileSnapshot:
    """The size and hash of a file, or of a folder with all that is in it."""

    path: Path
    """With links resolved, so that the user approves the file itself."""
    size: int
    sha256: str

    @classmethod
    def take(cls, path: Path, call: CallContext) -> Self:
        real_path = path.resolve(strict=True)
        return cls(real_path, *_measure(real_path, call))

    def copy_into(self, folder: Path, call: CallContext) -> Path:
        """Make a copy that is known to hold these bytes. The original may then change freely."""
        copy = folder / self.path.name
        if self.path.is_dir():
            shutil.copytree(self.path, copy, symlinks=True)
        else:
            shutil.copyfile(self.path, copy)
        if _measure(copy, call) != (self.size, self.sha256):
            raise ToolError("plan_changed", f"{self.path} changed. Nothing was sent.", "Call again.")
        return copy


def _measure(path: Path, call: CallContext) -> tuple[int, str]:
    if path.is_dir():
        return _measure_folder(path, call)
    digest = hashlib.sha256()
    size = 0
    # Without O_NONBLOCK, a file that was just replaced by a named pipe would never open.
    with open(path, "rb", opener=lambda name, flags: os.open(name, flags | os.O_NONBLOCK)) as file:
        while chunk := file.read(_CHUNK_BYTES):
            call.check()
            digest.update(chunk)
            size += len(chunk)
    return size, digest.hexdigest()


def _measure_folder(folder: Path, call: CallContext) -> tuple[int, str]:
    digest = hashlib.sha256(b"folder")
    total_size = 0
    for entry in sorted(folder.iterdir()):
        call.check()
        content = ""
        if entry.is_symlink():
            content = f"link to {entry.readlink()}"
        elif entry.is_file() or entry.is_dir():
            size, content = _measure(entry, call)
            total_size += size
        digest.update(json.dumps([entry.name, content]).encode())
    return total_size, digest.hexdigest()
