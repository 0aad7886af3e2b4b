"""Finding calendars and lists of reminders by what a caller typed."""

from collections.abc import Collection, Iterable

from macwright.appdata.hiding import is_inside
from macwright.appdata.words.query import parse_words
from macwright.core.errors import ToolError, suggest

Folder = tuple[str, ...]
"""A calendar or a list: its account's name, any group that it is in, and then its own name."""

_MAX_NAMED = 100


def find_folders(folders: Collection[Folder], typed: str, kind: str) -> set[Folder]:
    """Every one that a name, a path or an account's name leads to. With nothing typed, all of them."""
    if not typed.strip():
        return set(folders)
    found = {folder for folder in folders if is_inside(folder, typed)}
    if not found and (words := parse_words(typed)).required:  # `family` for "🏠 Family events".
        found = {folder for folder in folders if words.matches(*folder)}
    if not found:
        raise ToolError("not_found", f"There is no {kind} `{typed}`.", suggest(typed, folder_names(folders)))
    return found


def folder_names(folders: Iterable[Folder]) -> list[str]:
    """Each as `account/name`, which `find_folders` takes."""
    return sorted({"/".join(filter(None, folder)) for folder in folders})[:_MAX_NAMED]
