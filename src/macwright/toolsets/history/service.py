"""What the history tool keeps between calls."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from macwright.appdata.hiding import Hidden
from macwright.appdata.sqlite.several import Databases
from macwright.appdata.sqlite.snapshot import FileState, file_state
from macwright.appdata.sqlite.spec import DatabaseFile, DatabaseSpec
from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.environment import Environment
from macwright.toolsets.history.bookmarks import Bookmark, read_bookmarks
from macwright.toolsets.history.profiles import (
    CHROME_FOLDER,
    SAFARI_CONTAINER,
    SAFARI_FOLDER,
    Profile,
    chrome_profiles,
    profile_in,
    safari_profiles,
)
from macwright.toolsets.history.settings import HistorySettings
from macwright.toolsets.history.visits import SPEC, HistoryDb, HistoryFile, layout_of

T = TypeVar("T")
_TABS_SPEC = DatabaseSpec("Safari", "bookmarks", "Open Safari once.", required_column="external_uuid")
_BOOKMARK_FILES_KEPT = 32


class Browsers:
    """The service of the history tool: each profile's open database, and its parsed bookmarks."""

    def __init__(self, environment: Environment) -> None:
        settings = environment.settings.section(HistorySettings)
        self.hidden = Hidden(settings, "history")
        self._chosen = settings.history_db
        self._home = environment.home
        snapshots = environment.folders.cache / "history"
        self._histories = Databases(SPEC, snapshots)
        self._tabs = Databases(_TABS_SPEC, snapshots)
        self._cached_bookmarks = lru_cache(_BOOKMARK_FILES_KEPT)(_bookmarks_in_state)

    def profiles(self, call: CallContext) -> tuple[list[Profile], list[ToolError]]:
        """Every profile, hidden or not, and the error of a browser whose folder is refused."""
        if self._chosen:
            return self._chosen_profiles(self._chosen, call), []
        home = self._home
        names = self._safari_profile_names(home / SAFARI_CONTAINER, call)
        profiles: list[Profile] = []
        failures = []
        for found in (
            safari_profiles(home / SAFARI_FOLDER, home / SAFARI_CONTAINER, names),
            chrome_profiles(home / CHROME_FOLDER),
        ):
            try:
                profiles.extend(found)
            except ToolError as error:
                failures.append(error)
        if not profiles:
            raise failures[0] if failures else _missing(home / SAFARI_FOLDER, home / CHROME_FOLDER)
        return profiles, failures

    def visible(self, profiles: Iterable[Profile], failures: list[ToolError]) -> list[Profile]:
        """Those that `hide` does not cover. One whose name is unknown may be covered, and adds a failure."""
        shown = []
        for profile in profiles:
            if self.hidden.covers(profile.path):
                continue
            if self.hidden and profile.has_unknown_name:
                cause = f"A {profile.browser} profile is left out: its name cannot be read, for `hide`."
                failures.append(ToolError("denied", cause, f"Open it in {profile.browser}, or unset `hide`."))
            else:
                shown.append(profile)
        return shown

    def read_each(
        self, profiles: Iterable[Profile], call: CallContext, read: Callable[[HistoryDb], T]
    ) -> tuple[list[T], list[ToolError]]:
        """Chrome keeps its database locked while it runs, so that is read without a lock, as a backup is."""
        answers = []
        failures = []
        for profile in profiles:
            if not profile.history:
                continue
            file = HistoryFile(profile.history, profile, is_frozen=profile.browser == "Chrome")
            before = _state_of(file.path)
            outcome = self._histories.read_each([file], call, read)
            if file.is_frozen and _state_of(file.path) != before:  # A write may have torn what was read.
                outcome = self._histories.read_each([file], call, read)
            answers += outcome[0]
            failures += outcome[1]
        return answers, failures

    def bookmarks(self, path: Path) -> list[Bookmark]:
        return self._cached_bookmarks(path, _state_of(path))

    def close(self) -> None:
        self._histories.close()
        self._tabs.close()

    def _chosen_profiles(self, chosen: Path, call: CallContext) -> list[Profile]:
        """A folder of profiles, one profile's folder, or a file with any bookmarks that are beside it."""
        names = self._safari_profile_names(chosen, call)
        if found := [*safari_profiles(chosen, chosen, names), *chrome_profiles(chosen)]:
            return found
        if chosen.is_dir():
            raise _missing(chosen)
        if chosen.suffix == ".plist" or chosen.name == "Bookmarks":
            return [Profile("Safari" if chosen.suffix else "Chrome", "", None, (chosen,))]
        file = HistoryFile(chosen, Profile("Chrome", "", chosen, ()), is_frozen=chosen.suffix != ".db")
        layouts, failures = self._histories.read_each([file], call, layout_of)
        if failures:
            raise failures[0]
        browser = layouts[0].browser
        beside = (
            path for each in profile_in(chosen.parent) if each.browser == browser for path in each.bookmarks
        )
        return [Profile(browser, "", chosen, tuple(beside))]

    def _safari_profile_names(self, container: Path, call: CallContext) -> dict[str, str]:
        """Without them, a profile is named after its folder."""
        sql = "SELECT upper(external_uuid), title FROM bookmarks WHERE subtype = 2 AND title > ''"
        with suppress(NotADirectoryError):
            found, _ = self._tabs.read_each(
                [DatabaseFile(container / "SafariTabs.db")], call, lambda db: db.rows(sql)
            )
            return {uuid: str(title) for rows in found for uuid, title in rows}
        return {}


def _bookmarks_in_state(path: Path, _state: FileState | None) -> list[Bookmark]:
    return read_bookmarks(path)


def _state_of(path: Path) -> FileState | None:
    with suppress(PermissionError):  # Reading it gives the error, with its remedy.
        return file_state(path)
    return None


def _missing(*folders: Path) -> ToolError:
    cause = f"There is no browser history in {' or '.join(map(str, folders))}."
    return ToolError("database_missing", cause, SPEC.remedy)
