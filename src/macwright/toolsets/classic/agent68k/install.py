"""Putting the agent where a Mac can launch it."""

import os
from contextlib import suppress
from importlib.resources import files as package_files
from itertools import filterfalse
from pathlib import Path
from typing import Literal

from macwright.core.errors import ToolError
from macwright.toolsets.classic.forks import appledouble, macbinary, native, on_disk
from macwright.toolsets.classic.forks.mac_file import MacFile
from macwright.toolsets.classic.transport import files

NAME = "macwright Agent"
_FLOPPY_BYTES = 1440 * 1024


def application() -> MacFile:
    return macbinary.decode(package_files(__package__).joinpath("application.bin").read_bytes())


def install(folder: Path, *, replace: bool) -> Literal["installed", "current", "kept"]:
    """In every form at once, because there is no telling what will serve the folder."""
    file, path = application(), folder / NAME
    side_files = _side_files(file, path)
    if os.path.lexists(path) and not replace:
        if not _holds(path, file):
            return "kept"
        for lost in filterfalse(os.path.lexists, side_files):
            files.make_folder(lost.parent)
            on_disk.write_side(lost, side_files[lost])
            files.share_as_parent(lost)
        return "current"
    for side in side_files:
        files.make_folder(side.parent)
    on_disk.write_with(file, path, side_files)
    for written in (path, *side_files):
        files.share_as_parent(written)
    return "installed"


def export(path: Path, *, overwrite: bool) -> None:
    """As the format that the name ends in."""
    formats = {".bin": macbinary.encode, ".dsk": _disk_image, ".img": _disk_image}
    if not (encode := formats.get(path.suffix.lower())):
        remedy = "End it in .bin for MacBinary, or in .dsk or .img for a floppy disk image."
        raise ToolError(
            "invalid_argument", f"The name {path.name} does not tell which format to write.", remedy
        )
    if os.path.lexists(path) and not overwrite:
        raise ToolError("file_error", f"{path} is there already.", "Give another name, or `--overwrite`.")
    on_disk.write_with(MacFile(path.name, encode(application())), path, {})


def _side_files(file: MacFile, path: Path) -> dict[Path, bytes]:
    side_files = {
        on_disk.emulator_resources(path): file.resources,
        on_disk.emulator_finder_info(path): file.finder_info,
        on_disk.netatalk_double(path): appledouble.encode(file),
    }
    if not native.IS_AVAILABLE:
        side_files[on_disk.apple_double(path)] = appledouble.encode(file)
    return side_files


def _holds(path: Path, file: MacFile) -> bool:
    with suppress(OSError, ValueError):
        return path.is_file() and on_disk.read(path).resources == file.resources
    return False


def _disk_image(file: MacFile) -> bytes:
    import machfs

    volume, entry = machfs.Volume(), machfs.File()
    entry.type, entry.creator, entry.rsrc = file.type, file.creator, file.resources
    entry.crdate = entry.mddate = volume.crdate = volume.mddate = file.modified
    volume.name, volume[file.name] = file.name, entry
    # With smaller blocks, machfs leaves the catalogue no room for another file.
    return bytes(volume.write(size=_FLOPPY_BYTES, align=4096, bootable=False))
