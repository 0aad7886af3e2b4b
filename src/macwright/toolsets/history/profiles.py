"""Where each browser keeps the files of each of its profiles."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from macwright.appdata.plists import dig_text
from macwright.appdata.sqlite.several import list_folder
from macwright.core.json_text import parse_json

Browser = Literal["Safari", "Chrome"]

SAFARI_FOLDER = "Library/Safari"
SAFARI_CONTAINER = "Library/Containers/com.apple.Safari/Data/Library/Safari"
CHROME_FOLDER = "Library/Application Support/Google/Chrome"
_BOOKMARK_FILES = ("Bookmarks.plist", "Bookmarks", "AccountBookmarks")
_CHROMES_OWN_PROFILES = ("System Profile", "Guest Profile")


@dataclass(frozen=True)
class Profile:
    """One profile's files."""

    browser: Browser
    name: str
    """Empty for Safari's first profile, and for a copy."""
    history: Path | None
    bookmarks: tuple[Path, ...]
    has_unknown_name: bool = False
    """The browser's name for it could not be read, so `name` is that of its folder."""

    @property
    def path(self) -> tuple[str, ...]:
        """What `hide` and the argument `browser` name."""
        return (self.browser, self.name) if self.name else (self.browser,)


def safari_profiles(folder: Path, container: Path, names: Mapping[str, str]) -> Iterator[Profile]:
    """Safari's profiles share its bookmarks. `names` has each further profile's name, by its UUID."""
    yield from profile_in(folder)
    for each in list_folder(container / "Profiles", "Safari"):
        yield from profile_in(each, names.get(each.name.upper()))


def chrome_profiles(folder: Path) -> Iterator[Profile]:
    folders = [each for each in list_folder(folder, "Chrome") if each.name not in _CHROMES_OWN_PROFILES]
    state = None
    with suppress(OSError, ValueError):  # Without it, a profile is named after its folder.
        state = parse_json((folder / "Local State").read_bytes())
    for each in folders:
        yield from profile_in(each, dig_text(state, "profile", "info_cache", each.name, "name"))


def profile_in(folder: Path, name: str | None = "") -> Iterator[Profile]:
    """The profile whose files are in a folder, if there is one. None is a name that is not known."""
    files = {path.name: path for path in list_folder(folder, "a browser's history")}
    history = files.get("History.db") or files.get("History")
    bookmarks = tuple(files[each] for each in _BOOKMARK_FILES if each in files)
    if history or bookmarks:
        is_safari = "History.db" in files or "Bookmarks.plist" in files
        browser: Browser = "Safari" if is_safari else "Chrome"
        yield Profile(browser, folder.name if name is None else name, history, bookmarks, name is None)
