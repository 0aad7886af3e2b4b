"""Putting the Classic agent where a Mac can launch it."""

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

InstallResult = Literal["installed", "current", "kept"]
"""`current` if this version was there already, and `kept` if another file of its name was left alone."""


def application() -> MacFile:
    return macbinary.decode(package_files(__package__).joinpath("application.bin").read_bytes())


def install(folder: Path, *, replace: bool) -> InstallResult:
    """Write the agent with every kind of side file, since there is no telling what will serve the folder."""
    file = application()
    path = folder / NAME
    side_files = _side_files(file, path)
    if os.path.lexists(path) and not replace:
        if not _is_same_application(path, file):
            return "kept"
        for missing in filterfalse(os.path.lexists, side_files):
            files.make_folder(missing.parent)
            on_disk.write_side_file(missing, side_files[missing])
            files.inherit_folder_mode(missing)
        return "current"
    for side in side_files:
        files.make_folder(side.parent)
    on_disk.write_with_side_files(file, path, side_files)
    for written in (path, *side_files):
        files.inherit_folder_mode(written)
    return "installed"


def export(path: Path, *, overwrite: bool) -> None:
    """Save the agent as MacBinary or as a floppy disk image, according to the suffix of `path`."""
    formats = {".bin": macbinary.encode, ".dsk": _disk_image, ".img": _disk_image}
    encode = formats.get(path.suffix.lower())
    if not encode:
        remedy = "End it in .bin for MacBinary, or in .dsk or .img for a floppy disk image."
        raise ToolError(
            "invalid_argument", f"The name {path.name} does not tell which format to write.", remedy
        )
    if os.path.lexists(path) and not overwrite:
        raise ToolError("file_error", f"{path} is there already.", "Give another name, or `--overwrite`.")
    on_disk.write_with_side_files(MacFile(path.name, encode(application())), path, {})


def _side_files(file: MacFile, path: Path) -> dict[Path, bytes]:
    side_files = {
        on_disk.emulator_resources_path(path): file.resources,
        on_disk.emulator_finder_info_path(path): file.finder_info,
        on_disk.netatalk_path(path): appledouble.encode(file),
    }
    if not native.IS_AVAILABLE:
        side_files[on_disk.appledouble_path(path)] = appledouble.encode(file)
    return side_files


def _is_same_application(path: Path, file: MacFile) -> bool:
    with suppress(OSError, ValueError):
        return path.is_file() and on_disk.read(path).resources == file.resources
    return False


def _disk_image(file: MacFile) -> bytes:
    import machfs

    entry = machfs.File()
    entry.type = file.type
    entry.creator = file.creator
    entry.rsrc = file.resources
    volume = machfs.Volume()
    volume.name = file.name
    volume[file.name] = entry
    for dated in (entry, volume):
        dated.crdate = file.modified
        dated.mddate = file.modified
    # With smaller blocks, machfs leaves the catalogue no room for another file.
    return bytes(volume.write(size=_FLOPPY_BYTES, align=4096, bootable=False))
