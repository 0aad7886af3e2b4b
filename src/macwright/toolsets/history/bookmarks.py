"""Safari's Bookmarks.plist, with its Reading List, and Chrome's Bookmarks."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from macwright.appdata.errors import DecodeError
from macwright.appdata.plists import MAX_BYTES, dig, dig_list, dig_text, load_plist
from macwright.appdata.words.folding import fold
from macwright.core.errors import ToolError
from macwright.core.json_text import parse_json
from macwright.macos.permissions import full_disk_access_denied
from macwright.toolsets.history.visits import CHROME_ZERO, LATEST

_READING_LIST = "com.apple.ReadingList"
_SAFARI_FOLDER_NAMES = {
    "BookmarksBar": "Favorites",
    "BookmarksMenu": "Bookmarks Menu",
    _READING_LIST: "Reading List",
}


@dataclass(frozen=True)
class Bookmark:
    """A bookmark, or an entry of the Reading List."""

    url: str
    title: str
    folder: tuple[str, ...]
    added: float | None
    is_in_reading_list: bool = False
    is_unread: bool = False
    preview: str = ""

    @cached_property
    def folded_texts(self) -> list[str]:
        """What `words` searches."""
        return [
            fold(text) for text in (self.title, unquote(self.url), self.preview, *self.folder[1:]) if text
        ]


def read_bookmarks(path: Path) -> list[Bookmark]:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise DecodeError("larger than 20 MB")
        if path.suffix == ".plist":
            return list(_from_safari(load_plist(content)))
        return list(_from_chrome(parse_json(content)))
    except PermissionError:
        raise full_disk_access_denied(path, "bookmarks") from None
    except (DecodeError, ValueError, OSError) as error:
        cause = f"The bookmarks in {path} cannot be read: {error}."
        raise ToolError("database_damaged", cause, "If it is a copy, copy it again.") from None


def _from_safari(root: dict[Any, Any]) -> Iterator[Bookmark]:
    for node, titles in _walk(dig_list(root, "Children"), "Children", "Title"):
        if url := dig_text(node, "URLString"):
            is_in_reading_list = titles[:1] == (_READING_LIST,)
            added = dig(node, "ReadingList", "DateAdded") or dig(node, "dateAdded")
            yield Bookmark(
                url,
                dig_text(node, "URIDictionary", "title") or "",
                tuple(_SAFARI_FOLDER_NAMES.get(title, title) for title in titles),
                _plausible(added.replace(tzinfo=UTC).timestamp()) if isinstance(added, datetime) else None,
                is_in_reading_list,
                is_unread=is_in_reading_list and not dig(node, "ReadingList", "DateLastViewed"),
                preview=dig_text(node, "ReadingList", "PreviewText") or "",
            )


def _from_chrome(content: Any) -> Iterator[Bookmark]:
    roots = dig(content, "roots")
    if not isinstance(roots, dict):
        raise DecodeError("it has no `roots`")
    for node, names in _walk(list(roots.values()), "children", "name"):
        if url := dig_text(node, "url"):
            added = float(dig_text(node, "date_added") or 0) / 1e6 + CHROME_ZERO
            yield Bookmark(url, dig_text(node, "name") or "", names, _plausible(added))


def _walk(roots: list[Any], children_key: str, name_key: str) -> Iterator[tuple[Any, tuple[str, ...]]]:
    """Each node in order, with the names of the folders that it is in. A binary plist can hold a cycle."""
    seen = set()
    waiting: list[tuple[Any, tuple[str, ...]]] = [(node, ()) for node in reversed(roots)]
    while waiting:
        node, folder = waiting.pop()
        if id(node) not in seen:
            seen.add(id(node))
            yield node, folder
            inner = (*folder, dig_text(node, name_key) or "")
            waiting += ((child, inner) for child in reversed(dig_list(node, children_key)))


def _plausible(moment: float) -> float | None:
    return moment if 0 < moment < LATEST else None
