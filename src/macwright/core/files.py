"""Files that hold private text: 0600, in 0700 folders."""

import os
from contextlib import suppress
from pathlib import Path


def user_path(given: str, home: Path) -> Path:
    return (home / given[2:] if given == "~" or given.startswith("~/") else Path(given)).absolute()


def typed_path(given: str) -> Path:
    """As a shell would take it: a `~name` that is nobody's stays as it is."""
    return Path(os.path.expanduser(given)).absolute()  # noqa: PTH111 - pathlib's raises for that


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
    dated = []
    for path in folder.glob("*"):
        with suppress(FileNotFoundError):  # Another process may be at it too.
            dated.append((path.stat().st_mtime_ns, path))
    for _, path in sorted(dated)[:-count]:
        path.unlink(missing_ok=True)


def write_private(path: Path, content: bytes) -> Path:
    private_folder(path.parent)
    with open(path, "wb", opener=open_private) as file:
        file.write(content)
    return path
