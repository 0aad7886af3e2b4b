"""The paths that recipes work out from their inputs, worked out again here so that policy can judge them.

A recipe's `path_access` names these functions. Each takes the inputs' values, and follows a script.
The recipe checker fails if a script changes a file that was not foreseen.
"""

import os
import re
import stat
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

from macwright.core.errors import ToolError
from macwright.core.path_names import Name, fold_name
from macwright.core.protected_places import protected_by_name

_EXTENSION = re.compile(r"\.(\w+)\Z", re.ASCII)
_ZIP_SIGNATURE = b"PK\x03\x04"


def either(path: str | None, default: str) -> Iterator[Path]:
    """The path, or else a free name like the default."""
    yield _numbered(default) if path is None else Path(path)


def beside(path: str, name: str) -> Iterator[Path]:
    """That name, in the folder that holds the path."""
    yield Path(path).parent / name


def inside(folder: str, items: str | list[str]) -> Iterator[Path]:
    """The name of each item, in that folder."""
    for item in [items] if isinstance(items, str) else items:
        yield Path(folder, Path(item).name)


def copy_of(path: str, folder: str | None) -> Iterator[Path]:
    """A free name like the path's, in that folder or else in its own."""
    yield _numbered(str(Path(folder or Path(path).parent, Path(path).name)))


def converted(path: str, extension: str) -> Iterator[Path]:
    yield _numbered(f"{_EXTENSION.sub('', path)}.{extension}")


def zipped(path: str) -> Iterator[Path]:
    yield _numbered(f"{path}.zip")


def unzipped(archive: str) -> Iterator[Path]:
    """The new folder, which covers all that is in it, and the entries that are protected in any folder."""
    folder = _numbered(re.sub(r"(?i)(?<=[^/])\.zip\Z", "", archive))
    yield folder
    entries = _zip_entries(archive)
    links = {_entry_parts(entry) for entry in entries if stat.S_ISLNK(entry.external_attr >> 16)}
    link_depths = {len(link) for link in links}
    for entry in entries:
        parts = _entry_parts(entry)
        # The links do not exist yet, so policy cannot follow them.
        is_behind_link = any(parts[:depth] in links for depth in link_depths if depth < len(parts))
        if entry.filename.startswith("/") or ".." in parts or is_behind_link:
            raise _uncheckable_archive_error(archive, f"{entry.filename!r:.200} may lead out of its folder")
        if any(map(protected_by_name, parts)):
            yield folder.joinpath(*parts)


def batch_renamed(
    folder: str, find: str, replacement: str | None, prefix: str, suffix: str
) -> Iterator[Path]:
    """The old and the new path of each file that would be renamed."""
    for name in _plain_file_names(folder):
        if find not in name:
            continue
        replaced = name.replace(find, replacement) if find and replacement is not None else name
        stem, dot, extension = replaced.rpartition(".") if "." in replaced else (replaced, "", "")
        yield Path(folder, name)
        yield Path(f"{folder}/{prefix}{stem}{suffix}{dot}{extension}")


def sorted_by_extension(folder: str) -> Iterator[Path]:
    """The old and the new path of each file that would go into a subfolder named for its extension."""
    for name in _plain_file_names(folder):
        if extension := _EXTENSION.search(name):
            yield Path(folder, name)
            yield _numbered(str(Path(folder, extension[1].upper(), name)))


DERIVED_PATHS: dict[str, Callable[..., Iterator[Path]]] = {
    function.__name__: function
    for function in (
        either,
        beside,
        inside,
        copy_of,
        converted,
        zipped,
        unzipped,
        batch_renamed,
        sorted_by_extension,
    )
}


def _numbered(path: str) -> Path:
    """The path that the helper `numberedPath` chooses."""
    if not os.path.lexists(path):
        return Path(path)
    stem = re.sub(r"(?<=[^/])\.[^./]*\Z", "", path)
    candidates = (f"{stem} {number}{path.removeprefix(stem)}" for number in count(2))
    return Path(next(each for each in candidates if not os.path.lexists(each)))


def _plain_file_names(folder: str) -> list[str]:
    """The names that the helper `plainFileNames` finds. If there is no such folder, the recipe says so."""
    with suppress(FileNotFoundError, NotADirectoryError):
        paths = Path(folder).iterdir()
        return [path.name for path in paths if os.path.isfile(path) and path.name[0] != "."]  # noqa: PTH113
    return []


def _zip_entries(archive: str) -> list[zipfile.ZipInfo]:
    if not os.path.isfile(archive):  # noqa: PTH113 - it never raises
        return []
    with Path(archive).open("rb") as file:
        starts_as_zip = file.read(len(_ZIP_SIGNATURE)) == _ZIP_SIGNATURE
        try:
            return zipfile.ZipFile(file).infolist()
        except (zipfile.BadZipFile, NotImplementedError, ValueError):
            if starts_as_zip:  # Part of it might still be extracted.
                raise _uncheckable_archive_error(archive, "its list of contents is damaged") from None
    return []


def _entry_parts(entry: zipfile.ZipInfo) -> Name:
    """The parts of an entry's path, as a disk that ignores case and Unicode form compares them."""
    return tuple(fold_name(part) for part in re.split(r"[/\\]", entry.filename) if part not in ("", "."))


def _uncheckable_archive_error(archive: str, reason: str) -> ToolError:
    cause = f"What {archive} would write cannot be checked against the user's restrictions: {reason}."
    return ToolError("denied", cause, "Ask the user to open it in Finder.")
