"""A Mac file on this computer: its data fork under its own name, and the rest wherever it can be kept."""

import os
import secrets
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

from macwright.toolsets.classic.forks import appledouble, native
from macwright.toolsets.classic.forks.mac_file import MacFile

_MAC_EPOCH = datetime.fromisoformat("1904-01-01")


def apple_double(path: Path) -> Path:
    """Where macOS keeps the rest on a foreign disk."""
    return path.with_name(f"._{path.name}")


def netatalk_double(path: Path) -> Path:
    """Netatalk 2's own place, which Netatalk 3 converts."""
    return path.parent / ".AppleDouble" / path.name


def emulator_resources(path: Path) -> Path:
    """For Basilisk II and SheepShaver, as is the next."""
    return path.parent / ".rsrc" / path.name


def emulator_finder_info(path: Path) -> Path:
    return path.parent / ".finf" / path.name


def side_files_of(path: Path) -> list[Path]:
    return [apple_double(path), netatalk_double(path), emulator_resources(path), emulator_finder_info(path)]


def read(path: Path) -> MacFile:
    """Raises ValueError if a file that holds the rest of it is damaged."""
    modified = _to_mac_time(path.stat().st_mtime)
    file = native.read_onto(MacFile(path.name, path.read_bytes(), created=modified, modified=modified), path)
    if not file.is_plain:
        return file
    for double in filter(os.path.isfile, (apple_double(path), netatalk_double(path))):
        try:
            file = appledouble.decode_onto(file, double.read_bytes())
        except ValueError as problem:
            raise ValueError(f"its resource fork is in {double}, and {problem}") from None
        if not file.is_plain:  # macOS also leaves one that holds only extended attributes.
            return file
    file = replace(file, resources=_read_if_there(emulator_resources(path)))
    return file.with_finder_info(_read_if_there(emulator_finder_info(path)))


def write(file: MacFile, path: Path) -> None:
    """Replaces the file that is there, and whatever of its other fork `read` would find."""
    needs_double = not (file.is_plain or native.IS_AVAILABLE)
    write_with(file, path, {apple_double(path): appledouble.encode(file)} if needs_double else {})
    double, *stale = side_files_of(path)
    for side in stale if needs_double or native.IS_AVAILABLE else [*stale, double]:
        with suppress(FileNotFoundError, NotADirectoryError):
            side.unlink()


def write_with(file: MacFile, path: Path, side_files: Mapping[Path, bytes]) -> None:
    """The data fork goes in last, so that the file is whole by the time that it can be seen."""
    with _draft_of(path) as draft:
        draft.write_bytes(file.data)
        native.write(file, draft)
        if file.modified:
            os.utime(draft, (_from_mac_time(file.modified),) * 2)
        for side, content in side_files.items():
            write_side(side, content)


def write_side(side: Path, content: bytes) -> None:
    with _draft_of(side) as draft:
        draft.write_bytes(content)


@contextmanager
def _draft_of(path: Path) -> Iterator[Path]:
    draft = path.with_name(f".macwright-{secrets.token_hex(4)}")
    try:
        yield draft
        with suppress(OSError):  # What was private stays so.
            shutil.copymode(path, draft)
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)


def _read_if_there(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() else b""


def _to_mac_time(timestamp: float) -> int:
    """A Mac counts in local time, and stops in February 2040."""
    seconds = (datetime.fromtimestamp(timestamp) - _MAC_EPOCH).total_seconds()  # noqa: DTZ006
    return int(seconds) if 0 < seconds < 2**32 else 0


def _from_mac_time(seconds: int) -> float:
    return (_MAC_EPOCH + timedelta(seconds=seconds)).timestamp()
