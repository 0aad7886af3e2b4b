"""Reading and writing a Mac file on this computer.

The data fork goes under the file's own name. The resource fork and Finder information are native on macOS,
and elsewhere go in side files, which each file server and emulator looks for in its own place.
"""

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

from macwright.core.files import atomic_write
from macwright.toolsets.classic.forks import appledouble, native
from macwright.toolsets.classic.forks.mac_file import MacFile

_MAC_EPOCH = datetime.fromisoformat("1904-01-01")


def appledouble_path(path: Path) -> Path:
    """The side file that macOS uses on a foreign disk."""
    return path.with_name(f"._{path.name}")


def netatalk_path(path: Path) -> Path:
    """The side file of Netatalk 2, which Netatalk 3 converts."""
    return path.parent / ".AppleDouble" / path.name


def emulator_resources_path(path: Path) -> Path:
    """Where Basilisk II and SheepShaver keep the resource fork."""
    return path.parent / ".rsrc" / path.name


def emulator_finder_info_path(path: Path) -> Path:
    """Where Basilisk II and SheepShaver keep the Finder information."""
    return path.parent / ".finf" / path.name


def side_files_of(path: Path) -> list[Path]:
    return [
        appledouble_path(path),
        netatalk_path(path),
        emulator_resources_path(path),
        emulator_finder_info_path(path),
    ]


def read(path: Path) -> MacFile:
    """Read a file with its resource fork, wherever that is. Raises ValueError for a damaged side file."""
    modified = _to_mac_time(path.stat().st_mtime)
    file = native.read_onto(MacFile(path.name, path.read_bytes(), created=modified, modified=modified), path)
    if not file.is_plain:
        return file
    for double in filter(os.path.isfile, (appledouble_path(path), netatalk_path(path))):
        try:
            file = appledouble.decode_onto(file, double.read_bytes())
        except ValueError as problem:
            raise ValueError(f"its resource fork is in {double}, and {problem}") from None
        if not file.is_plain:  # macOS also leaves one that holds only extended attributes.
            return file
    file = replace(file, resources=_read_or_empty(emulator_resources_path(path)))
    return file.with_finder_info(_read_or_empty(emulator_finder_info_path(path)))


def write(file: MacFile, path: Path) -> None:
    """Replace the file at `path`, and remove the old one's side files, which `read` would otherwise find."""
    double, *stale = side_files_of(path)
    side_files = {}
    if not native.IS_AVAILABLE:  # On macOS, the AppleDouble file is the system's to manage.
        if file.is_plain:
            stale.append(double)
        else:
            side_files[double] = appledouble.encode(file)
    write_with_side_files(file, path, side_files)
    for side in stale:
        with suppress(FileNotFoundError, NotADirectoryError):
            side.unlink()


def write_with_side_files(file: MacFile, path: Path, side_files: Mapping[Path, bytes]) -> None:
    """Write a file and these side files. The data fork appears last, so a file that is seen is whole."""
    try:
        with atomic_write(path, private=False) as draft:
            draft.write_bytes(file.data)
            native.write(file, draft)
            if file.modified:
                modified = _from_mac_time(file.modified)
                os.utime(draft, (modified, modified))
            for side, content in side_files.items():
                write_side_file(side, content)
    except OSError as error:
        # Name the file that the user asked for, whichever of its parts failed.
        raise OSError(error.errno, error.strerror, str(path)) from None


def write_side_file(side: Path, content: bytes) -> None:
    with atomic_write(side, private=False) as draft:
        draft.write_bytes(content)


def _read_or_empty(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() else b""


def _to_mac_time(timestamp: float) -> int:
    """Seconds from 1904 in local time, or 0 if a Mac cannot count them: it stops in February 2040."""
    seconds = (datetime.fromtimestamp(timestamp) - _MAC_EPOCH).total_seconds()  # noqa: DTZ006
    return int(seconds) if 0 < seconds < 2**32 else 0


def _from_mac_time(seconds: int) -> float:
    return (_MAC_EPOCH + timedelta(seconds=seconds)).timestamp()
