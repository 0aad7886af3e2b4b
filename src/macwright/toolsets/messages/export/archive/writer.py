"""Writing an archive, or bringing one up to date."""

from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from typing import TypedDict

from macwright.core.times import show_time
from macwright.macos.process import ProcessRunner
from macwright.toolsets.messages.export.archive.attachments import AttachmentCopier
from macwright.toolsets.messages.export.archive.chat_pages import Archive, ChatPages, IndexEntry, Link
from macwright.toolsets.messages.export.archive.folder import (
    INDEX,
    MISSING_PAGE,
    MISSING_TABLE,
    ArchiveFolder,
)
from macwright.toolsets.messages.export.archive.missing import MissingFile, MissingFiles
from macwright.toolsets.messages.export.archive.previews import Previews
from macwright.toolsets.messages.export.counts import explain_counts, plural
from macwright.toolsets.messages.export.selection import Selection
from macwright.toolsets.messages.export.time_zone import time_zone_name

_MISSING_FILES_NAMED = 20


class ArchiveReport(TypedDict):
    """What an archive holds, apart from its messages."""

    as_of: str
    """The moment at which the database was read."""
    time_zone: str
    chats: int
    files_copied: int
    files_already_there: int
    files_missing: int
    missing: list[MissingFile]
    """The first few of them. missing.csv has all."""
    files_in_no_message: int
    """Attachments that no exported message shows. It is 0 unless the whole history was exported."""
    previews_failed: int
    earlier_pages_kept: int


def write_archive(
    selection: Selection, folder: ArchiveFolder, programs: ProcessRunner, *, make_previews: bool
) -> ArchiveReport:
    previews = Previews(folder, programs, selection.db.call, make_previews)
    attachments = AttachmentCopier(selection.db, folder, previews)
    missing = MissingFiles(folder.drafts / "missing.jsonl")
    archive = Archive(selection, folder, attachments, missing)
    entries = [ChatPages(archive, *chat).write() for chat in selection.chats(with_guids=True)]
    if missing:
        up = Link("All chats", INDEX)
        archive.write_page(MISSING_PAGE, "missing.html", title="Missing files", up=up, files=missing)
        folder.write_draft(MISSING_TABLE, missing.as_csv())
    report: ArchiveReport = {
        "as_of": show_time(selection.as_of),
        "time_zone": time_zone_name(),
        "chats": len(entries),
        "files_copied": attachments.copied,
        "files_already_there": attachments.already_there,
        "files_missing": len(missing),
        "missing": list(islice(missing, _MISSING_FILES_NAMED)),
        "files_in_no_message": 0 if selection.only or selection.dates else attachments.count_others(),
        "previews_failed": previews.failed,
        "earlier_pages_kept": folder.keep_pages_that_would_lose_messages(selection.has_all),
    }
    _write_index(archive, entries, report)
    folder.publish()
    return report


def explain_files(report: ArchiveReport) -> Iterator[str]:
    """A line for each kind of file that is not shown, missing ones aside."""
    if count := report["files_in_no_message"]:
        yield f"Files not copied, which belong to a link preview or to no exported message: {count:,}"
    if count := report["previews_failed"]:
        yield f"Files that could not be converted, and so may not open in a browser: {count:,}"


def _write_index(archive: Archive, entries: list[IndexEntry], report: ArchiveReport) -> None:
    selection = archive.selection
    counts = selection.counts()
    files = report["files_copied"] + report["files_already_there"]
    ends = {"from": selection.dates.after, "up to": selection.dates.before}
    dates = " ".join(f"{word} {_in_words(end)}" for word, end in ends.items() if end)
    archive.write_page(
        INDEX,
        "index.html",
        title="Messages",
        totals=[plural(counts["exported"], "message"), plural(len(entries), "chat"), plural(files, "file")],
        as_of=_in_words(selection.as_of),
        dates=dates and f"Only messages {dates}.",
        missing=plural(len(archive.missing), "missing file") if archive.missing else None,
        chats=entries,
        earlier=archive.folder.earlier_pages(),
        notes=[*explain_counts(counts), *explain_files(report)],
    )


def _in_words(moment: datetime) -> str:
    local = moment.astimezone()
    return f"{local.day} {local:%B %Y, %H:%M}"
