"""Writing Safari's and Chrome's history and bookmarks, with the columns and indexes that a reader uses."""

import json
import plistlib
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from macwright.demo.sample_db import SampleDatabase, apple_seconds

SAFARI_PATH = "Library/Safari"
CHROME_PATH = "Library/Application Support/Google/Chrome"

_SAFARI_SCHEMA = """
CREATE TABLE history_items (id INTEGER PRIMARY KEY AUTOINCREMENT, url TEXT NOT NULL UNIQUE);
CREATE TABLE history_visits (id INTEGER PRIMARY KEY AUTOINCREMENT, history_item INTEGER NOT NULL,
    visit_time REAL NOT NULL, title TEXT NULL, redirect_source INTEGER NULL UNIQUE,
    redirect_destination INTEGER NULL UNIQUE);
CREATE INDEX history_visits__last_visit ON history_visits (history_item, visit_time DESC);
"""
_CHROME_SCHEMA = """
CREATE TABLE urls (id INTEGER PRIMARY KEY AUTOINCREMENT, url LONGVARCHAR, title LONGVARCHAR,
    hidden INTEGER DEFAULT 0 NOT NULL);
CREATE TABLE visits (id INTEGER PRIMARY KEY, url INTEGER NOT NULL, visit_time INTEGER NOT NULL,
    transition INTEGER DEFAULT 0 NOT NULL);
CREATE INDEX urls_url_index ON urls (url);
CREATE INDEX visits_url_index ON visits (url);
CREATE INDEX visits_time_index ON visits (visit_time);
"""
_CHAIN_START = 0x1000_0000
_CHAIN_END = 0x2000_0000
_SERVER_REDIRECT = -0x8000_0000  # Chrome stores the 32 bits with a sign.


class SafariWriter(SampleDatabase):
    """Creates or opens the History.db in a folder, and adds to it."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder / "History.db", _SAFARI_SCHEMA)

    def visit(self, url: str, title: str, at: datetime, *, via: str | None = None) -> None:
        """`via` is an address that redirected to it."""
        visit = self._visit(url, title, at)
        if via:
            hop = self._visit(via, "", at)
            self.update("history_visits", hop, redirect_destination=visit)
            self.update("history_visits", visit, redirect_source=hop)

    def _visit(self, url: str, title: str, at: datetime) -> int:
        known = self.db.execute("SELECT id FROM history_items WHERE url = ?", [url]).fetchone()
        item = known[0] if known else self.insert("history_items", url=url)
        return self.insert("history_visits", history_item=item, visit_time=apple_seconds(at), title=title)


class ChromeWriter(SampleDatabase):
    """Creates or opens the History in a profile's folder, and adds to it."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder / "History", _CHROME_SCHEMA, journal="TRUNCATE")

    def visit(self, url: str, title: str, at: datetime, *, via: str | None = None) -> None:
        """`via` is an address that redirected to it, which Chrome gives the same title."""
        if via:
            self._visit(via, title, at, _CHAIN_START)
        self._visit(url, title, at, _CHAIN_END + (_SERVER_REDIRECT if via else _CHAIN_START))

    def _visit(self, url: str, title: str, at: datetime, transition: int) -> None:
        known = self.db.execute("SELECT id FROM urls WHERE url = ?", [url]).fetchone()
        page = known[0] if known else self.insert("urls", url=url)
        self.update("urls", page, title=title)
        self.insert("visits", url=page, visit_time=_chrome_time(at), transition=transition)


def write_safari_bookmarks(
    folder: Path, favorites: dict[str, str], reading_list: dict[str, tuple[str, datetime]]
) -> None:
    """Each is given by its address, with its title and, in the Reading List, when it was added."""

    def leaf(url: str, title: str, **more: Any) -> dict[str, Any]:
        return {
            "WebBookmarkType": "WebBookmarkTypeLeaf",
            "URLString": url,
            "URIDictionary": {"title": title},
            **more,
        }

    to_read = [
        leaf(url, title, ReadingList={"DateAdded": added.astimezone(UTC).replace(tzinfo=None)})
        for url, (title, added) in reading_list.items()
    ]
    lists = {"BookmarksBar": [leaf(*each) for each in favorites.items()], "com.apple.ReadingList": to_read}
    root = {"Children": [{"Title": title, "Children": children} for title, children in lists.items()]}
    (folder / "Bookmarks.plist").write_bytes(plistlib.dumps(root, fmt=plistlib.FMT_BINARY))


def write_chrome_bookmarks(path: Path, name: str, pages: dict[str, str], at: datetime) -> None:
    """One folder on the bookmarks bar, with these addresses and titles."""
    added = str(_chrome_time(at))
    leaves = [{"type": "url", "url": url, "name": title, "date_added": added} for url, title in pages.items()]
    bar = {
        "type": "folder",
        "name": "Bookmarks bar",
        "children": [{"type": "folder", "name": name, "children": leaves}],
    }
    path.write_text(json.dumps({"roots": {"bookmark_bar": bar}, "version": 1}), encoding="utf-8")


def name_chrome_profiles(folder: Path, names: dict[str, str]) -> None:
    state = {"profile": {"info_cache": {each: {"name": name} for each, name in names.items()}}}
    (folder / "Local State").write_text(json.dumps(state), encoding="utf-8")


def _chrome_time(moment: datetime) -> int:
    return (moment - datetime(1601, 1, 1, tzinfo=UTC)) // timedelta(microseconds=1)
