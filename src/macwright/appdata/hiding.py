"""The setting `hide`, which keeps chosen accounts, mailboxes and folders from the tools that read stores."""

import re
from collections.abc import Iterable, Iterator, Sequence

from macwright.appdata.words.folding import fold
from macwright.core.settings import Settings
from macwright.core.toolset import Finding

FolderPath = Sequence[str]
"""An account's name, then the name of each folder from the outermost in."""


class Hidden:
    """What one toolset must not show, count or name.

    An entry is a name (`Work`) or a path (`iCloud/Diary`), and hides everything inside what it names. It
    holds for every toolset, unless it starts with one's name (`notes:Diary`).
    """

    def __init__(self, settings: Settings, toolset: str) -> None:
        entries = (re.sub(rf"^{toolset}\s*:", "", fold(entry)) for entry in settings.hide if entry)
        self._keys = {_key([entry]) for entry in entries}

    def __bool__(self) -> bool:
        return bool(self._keys)

    def covers(self, path: FolderPath) -> bool:
        whole = _key(path)
        return any(key in whole for key in self._keys)

    def findings(self, paths: Iterable[FolderPath]) -> Iterator[Finding]:
        """Given all of a store's folders, a line for `doctor`, in which a misspelt entry shows.

        An agent can call `doctor`, so the line counts the folders and does not name them.
        """
        if not self:
            return
        folders = [_key(path) for path in paths]
        hidden = [folder for folder in folders if any(key in folder for key in self._keys)]
        used = [key for key in self._keys if any(key in folder for folder in hidden)]
        entries = f"{len(used)} of the {len(self._keys)} entries in `hide`"
        detail = f"{len(hidden)} of {len(folders)} folders are hidden, by {entries}."
        yield Finding("hidden", "ok" if hidden else "note", detail, key="hidden")


def is_inside(path: FolderPath, typed: str) -> bool:
    """Whether a folder is, or is inside, one that has this name or path."""
    return _key([typed]) in _key(path)


def _key(path: FolderPath) -> str:
    """The path with a slash on both sides of each name, so that only whole names can match."""
    names = (" ".join(name.split()) for name in fold("/".join(path)).split("/"))
    return "/" + "".join(f"{name}/" for name in names if name)
