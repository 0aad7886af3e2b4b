"""Comparing paths as a Mac does, where one file has many names.

Names are compared like this on every system. On a disk that tells letter case apart, that only refuses more.
"""

import os
import unicodedata
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

Name = tuple[str, ...]
"""The parts of an absolute path, in a form that is equal for two ways to write them."""

_MAX_LINKS = 64
"""More than any system follows."""
_DATA_VOLUME = ("system", "volumes", "data")
_OPAQUE_ROOTS = {".vol", ".file", ".nofollow", ".resolve", "dev", "proc"}


def names_of(path: Path) -> set[Name]:
    """The path as it is written, and as it reads after each link on the way is followed."""
    names = set()
    resolved: list[str] = []
    remaining = deque(path.parts[1:])
    links = 0
    while remaining and links < _MAX_LINKS:
        part = remaining.popleft()
        if part == "..":
            del resolved[-1:]
            continue
        try:
            target = Path(os.readlink("/".join(["", *resolved, part])))  # noqa: PTH115 - text is faster
        except (OSError, ValueError):  # It is no link, or is not there.
            resolved.append(part)
            continue
        names.add(_name([*resolved, part, *remaining]))
        links += 1
        if target.is_absolute():
            resolved.clear()
        remaining.extendleft(reversed(target.relative_to(target.anchor).parts))
    names.add(_name([*resolved, *remaining]))
    return names


def is_within(name: Name, folder: Name) -> bool:
    """Whether it is that folder, or is below it."""
    return name[: len(folder)] == folder


def holds_every_file(name: Name) -> bool:
    """Whether it is above /System/Volumes/Data, where each of the user's files has a second path."""
    return is_within(_DATA_VOLUME, name)


def is_opaque(name: Name) -> bool:
    """Whether it reaches a file by a number or a descriptor, which says nothing of where that file is."""
    return bool(name) and name[0] in _OPAQUE_ROOTS


def entries_under(folder: Path, limit: int) -> Iterator[os.DirEntry[str]]:
    """What a folder holds, nearest first and through links. Past `limit` entries, it opens no more."""
    waiting = deque([str(folder)])
    visited = set()
    count = 0
    while waiting and count < limit:
        current = os.path.realpath(waiting.popleft())
        if current in visited:
            continue
        visited.add(current)
        with suppress(OSError), os.scandir(current) as entries:
            for entry in entries:
                count += 1
                yield entry
                with suppress(OSError):  # A link that leads to itself.
                    if entry.is_dir():
                        waiting.append(entry.path)


@lru_cache(maxsize=4096)
def fold_name(part: str) -> str:
    """APFS ignores case and Unicode form. HFS+ also skips invisible characters, such as joiners."""
    folded = unicodedata.normalize("NFD", unicodedata.normalize("NFD", part).casefold())
    return "".join(character for character in folded if unicodedata.category(character) != "Cf")


def _name(parts: list[str]) -> Name:
    name = tuple(map(fold_name, parts))
    # These folders are joined to the root by firmlinks and links, of which only a Mac has the other end.
    for alias in (_DATA_VOLUME, ("private",)):
        if is_within(name, alias):
            name = name[len(alias) :]
    return name
