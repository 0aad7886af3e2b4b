"""Judging the files that a plan would use: private folders are not read, and protected places not changed."""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from macwright.core.errors import ToolError
from macwright.core.file_use import Access, FileUse
from macwright.core.files import expand_home
from macwright.core.folders import Folders
from macwright.core.path_names import Name, entries_under, holds_every_file, is_opaque, is_within, names_of
from macwright.core.protected_places import (
    STARTUP_FILES,
    Place,
    protected_by_name,
    protected_places,
)
from macwright.core.settings import Settings

_RESTRICTED = "while `outward` is `deny` or `recipients` is set"
_MAX_PATH_CHARS = 4_096
"""More than macOS or Linux takes."""
_MAX_PROTECTED_ENTRIES = 25_000
"""More than a knowledge base may hold."""
_MAX_PRIVATE_ENTRIES = 1_000
"""A browser's profile is large, and the links that people make are near the top of a folder."""


def private_folders(settings: Settings, home: Path) -> list[Path]:
    """The folders that may not be read. There are none unless the user has restricted macwright."""
    if not (settings.restricts_sending or settings.read_only):
        return []
    return [expand_home(folder, home) for folder in settings.private_folders]


class _PlaceIndex:
    """Places by every name that they have, for finding those that a path is in or above."""

    def __init__(self, places: Iterable[Place], home: Path, max_entries: int) -> None:
        self.by_name: dict[Name, Place] = {}
        self._by_ancestor: dict[Name, Place] = {}
        self._spared: dict[Place, set[Name]] = {}
        homes = names_of(home)
        for place in places:
            names = names_of(place.path)
            if place.with_links:
                links = [entry for entry in entries_under(place.path, max_entries) if entry.is_symlink()]
                names.update(name for link in links for name in names_of(Path(link.path)))
            # A stray link to the home folder would otherwise stop all work.
            names = {name for name in names if not any(is_within(each, name) for each in homes)} or names
            for name in names:
                self.by_name.setdefault(name, place)
                for length in range(len(name)):
                    self._by_ancestor.setdefault(name[:length], place)
            self._spared[place] = {name for each in place.apart_from for name in names_of(place.path / each)}

    def around(self, name: Name) -> Place | None:
        """The innermost place that this is, or is in."""
        for length in range(len(name), -1, -1):
            place = self.by_name.get(name[:length])
            if place and not any(is_within(name, spared) for spared in self._spared[place]):
                return place
        return None

    def below(self, name: Name) -> Place | None:
        """A place that this folder holds."""
        return self._by_ancestor.get(() if holds_every_file(name) else name)


class FileGuard:
    """The rules for files, as the disk stands now. Links change, so each plan is judged by a new one."""

    def __init__(self, settings: Settings, folders: Folders, home: Path) -> None:
        self._settings = settings
        self._folders = folders
        self._home = home

    def check(self, use: FileUse) -> None:
        """Raise `denied` unless the settings allow this use."""
        if len(str(use.path)) > _MAX_PATH_CHARS:
            cause = f"A path is over {_MAX_PATH_CHARS:,} characters long, so it cannot be checked."
            raise ToolError("denied", cause, "Give the file's ordinary path.")
        for name in sorted(names_of(use.path)):
            if is_opaque(name):
                cause = f"{use.path} does not say where its file is, so it cannot be checked."
                raise ToolError("denied", cause, "Give the file's ordinary path.")
            if self._settings.restricts_sending:
                self._check_protected(use, name)
            if private := self._private_place(use, name):
                raise ToolError(
                    "denied",
                    f"{use.path} is, holds or is in {private.path}, which is one of the `private_folders`.",
                    "Use a path apart from that folder, or tell the user. Only they can change that setting.",
                )

    def _check_protected(self, use: FileUse, name: Name) -> None:
        if use.access is Access.RUN and not self._protected.around(name):
            cause = f"{use.path} is not an installed app, so it cannot be started {_RESTRICTED}."
            raise ToolError("denied", cause, "Give the name of an installed app.")
        if use.access in (Access.ADD, Access.CHANGE) and (holds := self._protected_content(use.access, name)):
            cause = f"Changing {use.path} could change {holds}, which is refused {_RESTRICTED}."
            raise ToolError("denied", cause, "Use another folder or name, or ask the user to do it.")

    def _protected_content(self, access: Access, name: Name) -> str | None:
        """What a change to this path could reach, if that is protected."""
        place = self._protected.around(name)
        if access is Access.CHANGE:
            place = place or self._protected.below(name)
        else:
            place = place or next(self._missing_places_in(name), None)
        if place:
            return place.holds
        for length, part in enumerate(name):
            if holds := protected_by_name(part):
                return holds
            if part.startswith(".") and part != ".trash" and name[:length] in self._homes:
                return STARTUP_FILES
        return None

    def _missing_places_in(self, folder: Name) -> Iterator[Place]:
        """The protected places that a new file in this folder could turn out to be."""
        if folder in self._homes:  # Its protected files are hidden, and the rest are folders.
            return
        for name, place in self._protected.by_name.items():
            if name and name[:-1] == folder and not os.path.exists(place.path):  # noqa: PTH110 - never raises
                yield place

    def _private_place(self, use: FileUse, name: Name) -> Place | None:
        if place := self._private.around(name):
            return place
        # Moving the folder above a private one would leave its files readable under another name.
        if use.access in (Access.READ, Access.CHANGE) and (place := self._private.below(name)):
            return place
        return self._hard_linked_place(use.path) if use.access is Access.READ else None

    def _hard_linked_place(self, path: Path) -> Place | None:
        """The private folder in which this file has another name."""
        try:
            status = path.stat()
        except (OSError, ValueError):
            return None
        if status.st_nlink == 1 or not stat.S_ISREG(status.st_mode):
            return None
        for place in set(self._private.by_name.values()):
            for other in (place.path, *map(Path, entries_under(place.path, _MAX_PRIVATE_ENTRIES))):
                with suppress(OSError):
                    if os.path.samestat(status, other.stat()):
                        return place
        return None

    @cached_property
    def _homes(self) -> set[Name]:
        return names_of(self._home)

    @cached_property
    def _protected(self) -> _PlaceIndex:
        places = protected_places(self._settings, self._folders, self._home)
        return _PlaceIndex(places, self._home, _MAX_PROTECTED_ENTRIES)

    @cached_property
    def _private(self) -> _PlaceIndex:
        folders = private_folders(self._settings, self._home)
        places = [Place(folder, "private files", with_links=True) for folder in folders]
        return _PlaceIndex(places, self._home, _MAX_PRIVATE_ENTRIES)
