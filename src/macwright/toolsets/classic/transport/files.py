"""Files in a shared folder, which other accounts must be able to use and other programs litter."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


def make_folder(path: Path) -> bool:
    """False if it was there already. One caller wins, even across a network."""
    try:
        path.mkdir()
    except FileExistsError:
        return False
    _open_as_parent(path, 0o2777)
    return True


def refusing_links(path: str | Path, flags: int) -> int:
    """An `opener` for `open`. Others can write to the share, and could point a name at one of our files."""
    return os.open(path, flags | os.O_NOFOLLOW, 0o666)


def write(path: Path, content: bytes) -> None:
    with open(path, "wb", opener=refusing_links) as file:
        file.write(content)
        with suppress(OSError):
            os.fchmod(file.fileno(), path.parent.stat().st_mode & 0o666)


def share_as_parent(file: Path) -> None:
    _open_as_parent(file, 0o666)


def read(path: Path, limit: int) -> bytes | None:
    with unless_gone(), path.open("rb") as file:
        return file.read(limit)
    return None


def read_afresh(path: Path, limit: int) -> bytes | None:
    """Listing the folder makes a network client forget that the name was missing."""
    content = read(path, limit)
    return read(path, limit) if content is None and path.name in names_in(path.parent) else content


def names_in(folder: Path) -> list[str]:
    """Possibly seconds out of date, so nothing that matters may rest on this alone."""
    with unless_gone():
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
def unless_gone() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        # NFS says ESTALE of what another computer has just removed.
        if error.errno not in (errno.ENOENT, errno.ESTALE):
            raise


def _open_as_parent(path: Path, mask: int) -> None:
    """Whoever may use the folder may use this, whatever our umask. Some file systems have no modes."""
    with suppress(OSError):
        path.chmod(path.parent.stat().st_mode & mask)
