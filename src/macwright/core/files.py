"""File helpers: `~`, bounded reads, atomic writes, and private files (mode 0600, in 0700 folders)."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_LONGEST_USER_NAME = 255


class FileTooLargeError(OSError):
    """A file is over the limit that `read_bounded` was given."""


def expand_home(given: str | Path, home: Path | None = None) -> Path:
    """Expand a leading `~` as a shell does, to `home` if given. An unknown user's `~name` is left alone."""
    first, _, rest = str(given).partition("/")
    if home and first == "~":
        return home / rest.lstrip("/")
    if len(first) > _LONGEST_USER_NAME:  # Looking up a user name of megabytes can abort the process.
        return Path(given)
    return Path(os.path.expanduser(given))  # noqa: PTH111 - pathlib's raises for an unknown user


def read_bounded(path: Path, max_bytes: int) -> bytes:
    """A whole file. It stops at the limit instead of trusting the size, which a device or a pipe lacks."""
    with path.open("rb") as file:
        content = file.read(max_bytes + 1)
    if len(content) > max_bytes:
        raise FileTooLargeError(errno.EFBIG, f"It is over {max_bytes:,} bytes", str(path))
    return content


@contextmanager
def atomic_write(path: Path, *, private: bool) -> Iterator[Path]:
    """Give a draft to write, which replaces `path` if the block ends without an error.

    A reader sees the old file or the new one, never a part. A `private` draft has mode 0600 from the start.
    Otherwise the file keeps the mode that it had.
    """
    draft = path.with_name(f".macwright-{secrets.token_hex(4)}")
    try:
        draft.touch(0o600 if private else 0o666, exist_ok=False)
        yield draft
        if not private:
            with suppress(OSError):  # The file is new, or is on a file server that has no modes.
                shutil.copymode(path, draft)
        draft.replace(path)
    except OSError as error:
        if error.filename not in (None, str(draft)):
            raise
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        with suppress(FileNotFoundError, NotADirectoryError):
            draft.unlink()


def private_folder(path: Path) -> Path:
    if not path.parent.exists():
        private_folder(path.parent)
    path.mkdir(mode=0o700, exist_ok=True)
    if path.stat().st_mode & 0o077:
        path.chmod(0o700)
    return path


def open_private(path: str | Path, flags: int) -> int:
    """An `opener` for `open`, so that a new file is never readable by others, even for a moment."""
    return os.open(path, flags, 0o600)


def private_file(path: Path) -> Path:
    """Make sure that the file exists, for a library that would create it with looser permissions."""
    private_folder(path.parent)
    # Not opened if it is there: closing any descriptor drops the locks that SQLite holds in this process.
    if not path.exists():
        os.close(open_private(path, os.O_CREAT | os.O_WRONLY))
    return path


def keep_newest(folder: Path, count: int) -> None:
    """Delete all but the `count` newest files."""
    dated = []
    for path in folder.glob("*"):
        with suppress(FileNotFoundError):  # Another process may be deleting them too.
            dated.append((path.stat().st_mtime_ns, path))
    for _, path in sorted(dated)[:-count]:
        path.unlink(missing_ok=True)


def write_private(path: Path, content: bytes) -> Path:
    private_folder(path.parent)
    with open(path, "wb", opener=open_private) as file:
        file.write(content)
    return path
