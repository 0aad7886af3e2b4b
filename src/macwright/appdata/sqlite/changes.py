"""Which rows of a database may have changed since an earlier look, without reading every row.

Apps keep no log of edits, but the pages that were written show which rows were. Recent ones are in the
write-ahead log. Once that has restarted, they are found by comparing a hash of each page of the main file.
Pages of other tables give false alarms, which cost a little time.
"""

from collections.abc import Collection, Sequence
from itertools import chain
from typing import Any, NamedTuple

from macwright.appdata.sqlite.database import Connection
from macwright.appdata.sqlite.main_file import differing_pages, page_count
from macwright.appdata.sqlite.pages import HEADER_PAGE, rowids_on
from macwright.appdata.sqlite.snapshot import file_state
from macwright.appdata.sqlite.wal import Frame, Log, open_log

_MAX_BYTES_PARSED = 32_000_000


class Bookmark(NamedTuple):
    """What was seen of a database at one moment. All but `page_hashes` can be stored as JSON."""

    inode: int
    file_state: str
    """The main file's size and time when it was hashed. Empty if a write might leave them as they are."""
    log_salts: str = ""
    next_frame: int = 0
    logged_pages: Sequence[int] = ()
    """The pages seen in the log. Their hashes prove nothing: one may have changed, then changed back."""
    page_hashes: bytes = b""


class Changes(NamedTuple):
    """What has happened since a bookmark."""

    bookmark: Bookmark
    """To pass next time, once the rows have been read."""
    rowids: list[range] | None
    """Covers every row that was added or edited, and nearly all that were deleted. None means any row."""


def changes_since(db: Connection[Any], since: Bookmark | None) -> Changes:
    """Call this before reading rows, so that whatever is written meanwhile is reported next time."""
    inode = db.pool.states.main.inode
    if not db.pool.is_live:
        bookmark = Bookmark(inode, str(tuple(db.pool.states)))
        return Changes(bookmark, [] if bookmark == since else None)
    if since is None or since.inode != inode:
        since = Bookmark(inode, "")
    with open_log(db.file.path) as log:
        if log.salts and log.salts.hex() == since.log_salts:
            changes = _follow_log(db, log, since)
        else:
            changes = _compare_pages(db, log, since)
        if log.has_restarted():
            return Changes(changes.bookmark, None)
    return changes


def _follow_log(db: Connection[Any], log: Log, since: Bookmark) -> Changes:
    frames = log.frames(since.next_frame)
    bookmark = _after_frames(since, frames)
    if len(frames) * log.page_size > _MAX_BYTES_PARSED:
        return Changes(bookmark, None)
    return Changes(bookmark, rowids_on(map(log.page, frames), db.pool.main_file.layout()))


def _compare_pages(db: Connection[Any], log: Log, since: Bookmark) -> Changes:
    file = db.pool.main_file
    layout = file.layout()
    frames = log.frames()
    state = file_state(db.file.path)
    described = str(tuple(state)) if state and state.is_settled else ""
    hashes = since.page_hashes
    if not hashes or not described or described != since.file_state:
        hashes = file.hash_pages(layout.size, db.call)
    bookmark = _after_frames(Bookmark(since.inode, described, log.salts.hex(), page_hashes=hashes), frames)
    if not since.page_hashes:
        return Changes(bookmark, None)

    numbers = _pages_to_read(since, hashes)
    if (len(numbers) + len(frames)) * layout.size > _MAX_BYTES_PARSED:
        return Changes(bookmark, None)
    in_main_file = (file.page(number, layout.size) for number in numbers)
    rowids = rowids_on(chain(in_main_file, map(log.page, frames)), layout)
    # A checkpoint meanwhile could have moved a changed row to a page that had already been compared.
    return Changes(bookmark, rowids if file_state(db.file.path) == state else None)


def _pages_to_read(since: Bookmark, hashes: bytes) -> Collection[int]:
    numbers = {HEADER_PAGE, *since.logged_pages, *differing_pages(since.page_hashes, hashes)}
    return [number for number in numbers if number <= page_count(hashes)]


def _after_frames(bookmark: Bookmark, frames: Sequence[Frame]) -> Bookmark:
    commits = [frame for frame in frames if frame.is_commit]
    # The last commit is in the log before readers can see it, so it is looked at again next time.
    next_frame = commits[-2].number + 1 if len(commits) > 1 else bookmark.next_frame
    logged_pages = sorted({*bookmark.logged_pages, *(frame.page_number for frame in frames)})
    return bookmark._replace(next_frame=next_frame, logged_pages=logged_pages)
