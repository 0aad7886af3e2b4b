"""File operations for a shared folder, where other accounts need access and other programs leave files."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


def make_folder(path: Path) -> bool:
    """Make a folder, or return False if it was there already. One caller wins, even across a network."""
    try:
        path.mkdir()
    except FileExistsError:
        return False
    _copy_parent_mode(path, 0o2777)
    return True


def open_no_follow(path: str | Path, flags: int) -> int:
    """An `opener` that refuses links. Others can write to the share, and could link to one of our files."""
    return os.open(path, flags | os.O_NOFOLLOW, 0o666)


def write(path: Path, content: bytes) -> None:
    with open(path, "wb", opener=open_no_follow) as file:
        file.write(content)
        with suppress(OSError):
            os.fchmod(file.fileno(), path.parent.stat().st_mode & 0o666)


def inherit_folder_mode(file: Path) -> None:
    _copy_parent_mode(file, 0o666)


def read(path: Path, limit: int) -> bytes | None:
    """The first `limit` bytes of a file, or None if it is missing."""
    with suppress_missing(), path.open("rb") as file:
        return file.read(limit)
    return None


def read_uncached(path: Path, limit: int) -> bytes | None:
    """Read a file that a network client may remember as missing. Listing the folder makes it forget."""
    content = read(path, limit)
    if content is None and path.name in names_in(path.parent):
        return read(path, limit)
    return content


def names_in(folder: Path) -> list[str]:
    """List a folder. The list may be seconds out of date, so nothing that matters may rest on it alone."""
    with suppress_missing():
        return [path.name for path in folder.iterdir()]
    return []


def discard(path: Path) -> bool:
    """Remove a file if that is possible, with the side files that an emulator would leave behind."""
    for side in (".finf", ".rsrc"):
        with suppress(OSError):
            (path.parent / side / path.name).unlink()
    try:
        path.unlink(missing_ok=True)
    except OSError:
        return False
    return True


def remove_if_empty(folder: Path) -> bool:
    try:
        folder.rmdir()
    except OSError:
        return False
    return True


@contextmanager
def suppress_missing() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        # NFS says ESTALE of what another computer has just removed.
        if error.errno not in (errno.ENOENT, errno.ESTALE):
            raise


def _copy_parent_mode(path: Path, mask: int) -> None:
    """Let whoever may use the folder use this too, whatever our umask."""
    with suppress(OSError):  # Some file systems have no modes.
        path.chmod(path.parent.stat().st_mode & mask)
