"""The notes and folders that the tools may show, and finding one by what a caller typed."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from macwright.appdata.core_data import show_date
from macwright.appdata.hiding import Hidden, is_inside
from macwright.appdata.notes.rows import (
    Folder,
    NoteRow,
    NotesDb,
    read_folders,
    read_notes,
    scripting_id_prefix,
)
from macwright.appdata.words.folding import fold
from macwright.appdata.words.query import parse_words
from macwright.core.errors import ToolError, suggest
from macwright.core.results import omit_empty
from macwright.core.text import one_line
from macwright.toolsets.notes.results import NoteHeader

_MAX_CANDIDATES = 10
_MAX_TITLE_CHARS = 300
_NOTE_LINK = re.compile(r"^(?:apple)?notes:(?:note/|//shownote\?identifier=)([^?&]+).*")
_TRASH_NAMES = ("recently deleted", "trash")
"""The store has its name in the user's language."""


@dataclass(frozen=True, eq=False)
class _Visible:
    folders: dict[int, Folder]
    notes: list[NoteRow]


class Library:
    """One call's view of the store, without what the setting `hide` covers."""

    def __init__(self, db: NotesDb, hidden: Hidden) -> None:
        self.db = db
        visible = db.pool.cached(_Visible, lambda: _visible(db, hidden), while_same=db.pool.version())
        self.folders = visible.folders
        self.notes = visible.notes
        self.version: object = visible
        """Equal for two calls only if they see the very same notes."""
        self._id_prefix = scripting_id_prefix(db)

    def header(self, note: NoteRow) -> NoteHeader:
        folder = self.folders[note.folder_id]
        return omit_empty(
            NoteHeader(
                id=f"{self._id_prefix}{note.id}",
                title=one_line(note.title, _MAX_TITLE_CHARS) or note.title[:1],
                folder=folder.path,
                account=folder.account,
                created=show_date(note.created),
                modified=show_date(note.modified),
                locked=bool(note.is_locked),
                deleted=folder.is_trash,
                pinned=bool(note.is_pinned),
                shared=bool(note.is_shared) or folder.is_shared,
            )
        )

    def find_folders(self, typed: str) -> list[Folder]:
        """Every folder that a name, a path or an account's name leads to, with those inside it."""
        everything = self.folders.values()
        found = [each for each in everything if is_inside(each.full_path, typed)]
        if not found and fold(typed.strip()) in _TRASH_NAMES:
            found = [each for each in everything if each.is_trash]
        if not found and (words := parse_words(typed)).required:  # `recipes` for "🍳 Recipes".
            found = [each for each in everything if any(map(words.matches, each.full_path))]
        if not found:
            raise ToolError(
                "not_found", f"There is no folder `{typed}`.", suggest(typed, folder_names(everything))
            )
        if all(each.is_smart for each in found):
            cause = f"`{typed}` is a smart folder, which is a saved search and holds no notes of its own."
            raise ToolError(
                "unsupported", cause, "Leave out `folder`, and put its tags in `words`, as in #travel."
            )
        return found

    def find_note(self, typed: str) -> NoteRow:
        """By its id, the end of that (`p27`), a link, or a title outside Recently Deleted."""
        key = _NOTE_LINK.sub(r"\1", fold(typed.strip()))
        for note in self.notes:
            if key in (f"{self._id_prefix}{note.id}".lower(), f"p{note.id}", note.identifier.lower() or None):
                return note
        kept = [note for note in self.notes if not self.folders[note.folder_id].is_trash]
        found = [note for note in kept if fold(note.title).split() == key.split()]
        if not found and (words := parse_words(typed)).required:
            found = [note for note in kept if words.matches(note.title)]
        return self._only(found, typed)

    def _only(self, found: Sequence[NoteRow], typed: str) -> NoteRow:
        if not found:
            cause = f"There is no note with the id or title `{typed}`."
            raise ToolError("not_found", cause, "Search for it, and use the `id` of a result.")
        if len(found) > 1:
            newest = sorted(found, key=lambda note: note.modified or 0, reverse=True)[:_MAX_CANDIDATES]
            cause = f"{len(found)} notes have `{typed}` in their title."
            candidates = [self.header(note) for note in newest]
            raise ToolError("ambiguous", cause, "Use the `id` of one of them.", candidates=candidates)
        return found[0]


def folder_names(folders: Iterable[Folder]) -> list[str]:
    """Each as `account/folder/subfolder`, which `find_folders` takes."""
    return sorted("/".join(folder.full_path) for folder in folders if not folder.is_smart)


def _visible(db: NotesDb, hidden: Hidden) -> _Visible:
    everything = read_folders(db).values()
    covered = {folder.id for folder in everything if hidden.covers(folder.full_path)}
    # A deleted note does not say which folder it came from, so it may be from a hidden one.
    accounts = {folder.account for folder in everything if folder.id in covered}
    covered |= {folder.id for folder in everything if folder.is_trash and folder.account in accounts}
    folders = {folder.id: folder for folder in everything if folder.id not in covered}
    return _Visible(folders, [note for note in read_notes(db) if note.folder_id in folders])
