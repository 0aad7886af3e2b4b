"""An archive's folder: claiming it, and putting files in it whole.

Everything is first written in a folder of drafts, which the next run clears if this one is killed.
"""

import filecmp
import hashlib
import html
import os
import re
import shutil
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from macwright.core.errors import ToolError, busy_error
from macwright.core.files import open_private
from macwright.toolsets.messages.export.archive.names import url_of
from macwright.toolsets.messages.export.output_file import require_parent, try_lock
from macwright.toolsets.messages.export.stream import encode

CHATS = "chats"
INDEX = "index.html"
MISSING_PAGE = "missing.html"
MISSING_TABLE = "missing.csv"
EVERYTHING = "everything"
"""The scope of an export with no chat and no dates."""
_EARLIER = "earlier"
_MARKER = ".macwright-archive"
"""It holds the last export's scope, and is locked while one runs."""
_DRAFTS = ".macwright-drafts"

_OUR_TITLE = re.compile(r'<meta name="generator" content="macwright">.*?<title>([^<]*)', re.DOTALL)
_MESSAGE_GUID = re.compile(r'<article data-guid="([^"]*)"')
_HEAD_CHARS = 4_000
_GUIDS_AT_ONCE = 900

HasAll = Callable[[Collection[str]], bool]
"""Whether the new export has a message with each of these GUIDs."""


class EarlierPage(NamedTuple):
    """A page of an earlier export that was kept."""

    url: str
    title: str
    written: str


class ArchiveFolder:
    """A folder that this process alone is writing to. Paths are relative to it."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.drafts = root / _DRAFTS

    def write_draft(self, relative: str, pieces: Iterable[str]) -> None:
        """Write a page, which `publish` will put in its place."""
        with open(self.drafts / relative, "wb", opener=open_private) as file:
            file.writelines(map(encode, pieces))

    @contextmanager
    def new_file(self, target: Path) -> Iterator[Path]:
        """Give an empty draft, which becomes `target` at once if the block ends without an error."""
        draft = self.drafts / f"file{target.suffix}"
        draft.unlink(missing_ok=True)
        draft.touch(0o600)
        yield draft
        _make_folder(target.parent)
        draft.replace(target)

    def keep_pages_that_would_lose_messages(self, has_all: HasAll) -> int:
        """Copy aside each page that has a message which the new export lacks, and return how many."""
        kept = 0
        for page in _our_pages(self.root / CHATS):
            if not _is_same(page, self.drafts / CHATS / page.name) and _has_other_messages(page, has_all):
                with page.open("rb") as file:
                    digest = hashlib.file_digest(file, "sha256").hexdigest()[:8]
                with self.new_file(self.root / _EARLIER / f"{page.stem}.{digest}.html") as draft:
                    shutil.copy2(page, draft)
                kept += 1
        return kept

    def earlier_pages(self) -> list[EarlierPage]:
        pages = []
        for page in _our_pages(self.root / _EARLIER):
            written = datetime.fromtimestamp(page.stat().st_mtime).astimezone()
            pages.append(
                EarlierPage(url_of(_EARLIER, page.name), _title_of(page) or "", f"{written:%F %H:%M}")
            )
        return sorted(pages, key=lambda page: (page.title, page.written))

    def publish(self) -> None:
        """Put the drafts in place, and remove our pages that have none. A page that is the same is left."""
        drafts = [*(self.drafts / CHATS).iterdir(), *filter(Path.exists, self._reports(self.drafts))]
        moves = {draft: self.root / draft.relative_to(self.drafts) for draft in drafts}
        changed = {draft: page for draft, page in moves.items() if not _is_same(page, draft)}
        # Asked of the disk, since only it knows which spellings are the same name.
        pages = [*_our_pages(self.root / CHATS), *self._reports(self.root)]
        obsolete = [page for page in pages if not (self.drafts / page.relative_to(self.root)).exists()]

        # All the slow work is done, so old and new pages are mixed only while these are renamed.
        _make_folder(self.root / CHATS)
        for draft, page in changed.items():
            draft.replace(page)
        for page in obsolete:
            page.unlink(missing_ok=True)

    @staticmethod
    def _reports(folder: Path) -> list[Path]:
        return [folder / name for name in (MISSING_TABLE, MISSING_PAGE, INDEX)]


@contextmanager
def open_archive(root: Path, scope: str, *, force: bool) -> Iterator[ArchiveFolder]:
    """Claim a new folder, an empty one or an earlier archive. `scope` says which chat and dates it gets."""
    _require_ours_or_empty(root)
    root.mkdir(0o700, exist_ok=True)
    with open(root / _MARKER, "a+b", opener=open_private) as marker:
        if not try_lock(marker):
            raise busy_error(f"Another export is writing to {root}.", "Wait for it to end.", retryable=True)
        folder = ArchiveFolder(root)
        shutil.rmtree(folder.drafts, ignore_errors=True)
        marker.seek(0)
        last_scope = marker.read().decode(errors="replace").strip()
        if last_scope and scope not in (last_scope, EVERYTHING) and not force:
            cause = f"The archive in {root} is of {last_scope}, and this export is of {scope}."
            raise ToolError(
                "file_error", cause, "Choose another folder, or pass --force to change the archive."
            )
        try:
            _make_folder(folder.drafts / CHATS)
            yield folder
        finally:
            shutil.rmtree(folder.drafts, ignore_errors=True)
        marker.truncate(0)
        marker.write(encode(f"{scope}\n"))


def _require_ours_or_empty(root: Path) -> None:
    require_parent(root)
    if not os.path.lexists(root) or (root / _MARKER).exists():
        return
    remedy = "Choose a new or empty folder."
    if not root.is_dir():
        raise ToolError("file_error", f"{root} is not a folder.", remedy)
    # A copy of an archive may have lost its hidden files.
    is_archive = (root / CHATS).is_dir() and (root / INDEX).is_file() and _title_of(root / INDEX)
    if not is_archive and any(not entry.name.startswith(".") for entry in root.iterdir()):
        raise ToolError("file_error", f"{root} holds other files, and is not an archive.", remedy)


def _make_folder(path: Path) -> None:
    """`mkdir` would give its mode to the last folder only."""
    if not path.is_dir():
        _make_folder(path.parent)
        path.mkdir(0o700)


def _is_same(page: Path, draft: Path) -> bool:
    return page.exists() and draft.exists() and filecmp.cmp(page, draft, shallow=False)


def _our_pages(folder: Path) -> list[Path]:
    """What the user has put beside them is never touched."""
    return [page for page in folder.glob("*.html") if page.is_file() and _title_of(page) is not None]


def _title_of(page: Path) -> str | None:
    """None if macwright did not write the page."""
    with page.open(encoding="utf-8", errors="replace") as file:
        found = _OUR_TITLE.search(file.read(_HEAD_CHARS))
    return html.unescape(found[1]) if found else None


def _has_other_messages(page: Path, has_all: HasAll) -> bool:
    with page.open(encoding="utf-8", errors="replace") as lines:
        guids = (html.unescape(guid) for line in lines for guid in _MESSAGE_GUID.findall(line))
        while batch := list(islice(guids, _GUIDS_AT_ONCE)):
            if not has_all(batch):
                return True
    return False
