"""Resource forks and Finder information as macOS stores them. Elsewhere nothing is found or written."""

import ctypes
import os
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from macwright.toolsets.classic.forks.mac_file import FINDER_INFO_BYTES, MacFile

IS_AVAILABLE = sys.platform == "darwin"
_FINDER_INFO = b"com.apple.FinderInfo"
_RESOURCE_FORK = "..namedfork/rsrc"


def read_onto(file: MacFile, path: Path) -> MacFile:
    """The file with the resource fork and Finder information that macOS holds for `path`."""
    if not IS_AVAILABLE:
        return file
    info = ctypes.create_string_buffer(FINDER_INFO_BYTES)
    _call_xattr("getxattr", path, info)  # Failing leaves the zeros that a file without any has.
    with suppress(FileNotFoundError):
        file = replace(file, resources=(path / _RESOURCE_FORK).read_bytes())
    return file.with_finder_info(info.raw)


def write(file: MacFile, path: Path) -> None:
    """Add the resource fork and Finder information to a data fork that is there already."""
    if not IS_AVAILABLE:
        return
    if file.resources:
        (path / _RESOURCE_FORK).write_bytes(file.resources)
    if any(file.finder_info) and _call_xattr("setxattr", path, file.finder_info) < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()), str(path))


def _call_xattr(name: str, path: Path, value: object) -> int:
    """Call libc's getxattr or setxattr for the Finder information. Python has them only on Linux."""
    function = getattr(ctypes.CDLL(None, use_errno=True), name)
    return int(function(bytes(path), _FINDER_INFO, value, ctypes.c_size_t(FINDER_INFO_BYTES), 0, 0))
