"""The Notes toolset's part of `doctor`'s report."""

from collections.abc import Iterator

from macwright.appdata.notes.rows import read_folders
from macwright.appdata.sqlite.database import snapshot_findings
from macwright.core.context import CallContext
from macwright.core.toolset import Finding
from macwright.toolsets.notes.service import Notes


def diagnose(notes: Notes, call: CallContext) -> Iterator[Finding]:
    with notes.library(call) as library:
        db = library.db
        yield Finding("database", "ok", str(db.file.path))
        yield from snapshot_findings(db)
        kept = [note for note in library.notes if not library.folders[note.folder_id].is_trash]
        locked = sum(bool(note.is_locked) for note in kept)
        deleted = len(library.notes) - len(kept)
        counts = f"{len(kept):,}, of which {locked:,} locked, and {deleted:,} more in Recently Deleted."
        yield Finding("notes", "ok", counts, key="note_counts")
        texts = notes.texts.current(library)
        if unreadable := sum(note.id in texts.title_only and not note.is_locked for note in kept):
            detail = f"{unreadable:,} are damaged or not downloaded, and are searched by title only."
            yield Finding("bodies", "note", detail, "Open them in Notes.", key="bodies_unreadable")
        yield from notes.hidden.findings(folder.full_path for folder in read_folders(db).values())
    if older := notes.count_in_older_store(call):
        detail = f"{older:,} notes are in the older store, which Gmail and Exchange use. It is not read."
        remedy = "The recipes `notes_search` and `notes_read` reach them by scripting."
        yield Finding("mail accounts", "note", detail, remedy, key="older_store")
