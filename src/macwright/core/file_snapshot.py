"""What a file held when the user was asked about it, so that an approval covers its bytes."""

import hashlib
import json
import os
import shutil
import stat
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from macwright.core.context import CallContext
from macwright.core.errors import ToolError

MAX_HASHED_BYTES = 500_000_000
"""An approved call hashes its files four times, and has less than a minute."""
MAX_FOLDER_ITEMS = 50_000
_CHUNK_BYTES = 1 << 20

_Items = dict[Path, os.stat_result]


@dataclass(frozen=True)
class FileSnapshot:
    """The size and hash of a file, or of a folder with all that is in it."""

    path: Path
    """With links resolved, so that the user approves the file itself."""
    size: int
    sha256: str
    """Of the content. Past `MAX_HASHED_BYTES`, of each file's inode, size and time of last change."""
    outside_link: Path | None = None
    """A link in the folder to something outside it, which the hash does not cover."""

    @classmethod
    def take(cls, path: Path, call: CallContext) -> Self:
        """Read the file or folder. Pass it to `call.check_files` first."""
        root = path.resolve(strict=True)
        items = _list_items(root, call)
        size = sum(status.st_size for status in items.values() if stat.S_ISREG(status.st_mode))
        hashes = {
            str(item.relative_to(root)): _describe(item, status, call, by_content=size <= MAX_HASHED_BYTES)
            for item, status in items.items()
        }
        if stat.S_ISREG(items[root].st_mode):
            return cls(root, size, hashes["."])
        links = (item for item, status in items.items() if stat.S_ISLNK(status.st_mode))
        outside_link = next((link for link in links if _leads_outside(link, root)), None)
        return cls(root, size, _hash_value(hashes), outside_link)

    def copy_into(self, folder: Path, call: CallContext) -> Path:
        """Make a copy that is known to hold these bytes. The original may then change freely."""

        def copy_file(source: str | Path, target: str | Path) -> None:
            call.check()
            shutil.copy2(source, target)

        copy = folder / self.path.name
        if self.path.is_dir():
            shutil.copytree(self.path, copy, symlinks=True, copy_function=copy_file)
        else:
            shutil.copyfile(self.path, copy)
        # A copy has other inodes, so one that is too large to hash is vouched for by its unchanged original.
        witness = copy if self.size <= MAX_HASHED_BYTES else self.path
        if FileSnapshot.take(witness, call).sha256 != self.sha256:
            raise ToolError("plan_changed", f"{self.path} changed. Nothing was sent.", "Call again.")
        return copy


def _list_items(root: Path, call: CallContext) -> _Items:
    """The root and everything below it. Links are not followed."""
    items = {}
    waiting = [root]
    while waiting:
        call.check()
        item = waiting.pop()
        items[item] = item.lstat()
        if stat.S_ISDIR(items[item].st_mode):
            waiting += item.iterdir()
        if len(items) + len(waiting) > MAX_FOLDER_ITEMS:
            cause = f"{root} holds over {MAX_FOLDER_ITEMS:,} items, which is more than an approval can cover."
            raise ToolError("too_large", cause, "Zip it first, or give a smaller folder.")
    return items


def _describe(item: Path, status: os.stat_result, call: CallContext, *, by_content: bool) -> str:
    """A text that is another whenever the item has changed."""
    if stat.S_ISLNK(status.st_mode):
        return f"link to {item.readlink()}"
    if not stat.S_ISREG(status.st_mode):
        return ""
    if by_content:
        return _hash_content(item, call)
    # Unlike the time of modification, a program cannot set `st_ctime` back.
    return _hash_value([status.st_ino, status.st_size, status.st_ctime_ns])


def _hash_content(path: Path, call: CallContext) -> str:
    digest = hashlib.sha256()
    # Without O_NONBLOCK, a file that was just replaced by a named pipe would never open.
    with open(path, "rb", opener=lambda name, flags: os.open(name, flags | os.O_NONBLOCK)) as file:
        while chunk := file.read(_CHUNK_BYTES):
            call.check()
            digest.update(chunk)
    return digest.hexdigest()


def _hash_value(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def _leads_outside(link: Path, folder: Path) -> bool:
    """In a copy of the folder, an absolute link would lead back to the original."""
    return link.readlink().is_absolute() or not Path(os.path.realpath(link)).is_relative_to(folder)
