"""Reading one note, or one of its attachments."""

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import cast

from macwright.appdata.documents.content import part_of_text, room_for_text, show_attachment
from macwright.appdata.documents.text import Attachment
from macwright.appdata.errors import DecodeError
from macwright.appdata.notes.body import TABLE, TAG, Reference, decode_body
from macwright.appdata.notes.files import find_file
from macwright.appdata.notes.rows import AttachmentRow, NoteRow, read_bodies, read_table
from macwright.appdata.notes.table import decode_table
from macwright.appdata.words.folding import fold
from macwright.core.errors import ToolError
from macwright.core.results import Result, compact_json, count_fitting, omit_empty
from macwright.toolsets.notes.attachments import Attachments, is_file, link_of
from macwright.toolsets.notes.library import Library
from macwright.toolsets.notes.markdown import Embedded, render_markdown
from macwright.toolsets.notes.results import NoteAttachment, NoteContent
from macwright.toolsets.notes.search_text import SEPARATOR, plain_text

_LOCKED = "The note is locked, so only its title can be read. The user can open it in Notes."
_NOT_DOWNLOADED = "Its text is not on this Mac. Open it in Notes to download it."
_RESERVED_CHARS = 500
"""`room_for_text` has already left this many unused, and `count_fitting` would do so again."""
_MAX_TAGS = 50


class NoteReader:
    """One note, decoded. Its Markdown, its files and what could not be read of it are known at once."""

    def __init__(self, library: Library, note: NoteRow) -> None:
        self._library = library
        self._note = note
        self._attachments = Attachments(library.db)
        self._rows = {row.identifier: row for row in self._attachments.of(note)}
        self._embedded: dict[str, Embedded] = {}
        self._files: list[AttachmentRow] = []
        self._tags: list[str] = []
        self._problems: list[str] = []
        self._text = self._render()

    def read(self, offset: int, max_chars: int) -> NoteContent:
        content = cast(NoteContent, self._library.header(self._note))
        if self._tags:
            content["tags"] = list(dict.fromkeys(self._tags))[:_MAX_TAGS]
        if self._problems:
            content["note"] = " ".join(dict.fromkeys(self._problems))
        if self._text is None:
            return content
        # A note can hold hundreds of pictures. Their links are in the text, so the list may be cut.
        room_for_files = min(len(compact_json(self._describe_all(self._files))), max_chars // 4)
        part = part_of_text(self._text, offset, room_for_text(max_chars - room_for_files, content))
        content = {**content, **part}
        linked = set(re.findall(r"\]\(attachment:(\d+)\)", part["text"]))
        if files := self._describe_all(
            row for row in self._files if linked & {str(row.id), str(row.parent_id)}
        ):
            content["attachments"] = files[: count_fitting(files, max_chars + _RESERVED_CHARS, content)]
        return content

    def read_attachment(self, typed: str, offset: int, max_chars: int) -> Result[NoteContent]:
        db = self._library.db
        row = self._find_attachment(typed)
        content = cast(NoteContent, self._library.header(self._note))
        content["attachment"] = self._describe(row)
        parts = [each for each in self._files if each.parent_id == row.id]
        picture = None
        if path := find_file(db, self._library.folders[self._note.folder_id], row):
            content["path"] = str(path)
            file = Attachment(path, path.name)
            shown = show_attachment(file, db.call, offset=offset, max_chars=max_chars, beside=content)
            content = {**content, **shown.data}
            picture = shown.picture
        elif parts:
            content["note"] = "It has no file of its own. Its parts are in `attachments`."
            content["attachments"] = self._describe_all(parts)
        else:
            content["note"] = "Its file is not on this disk. Open the note in Notes to download it."
        recognized = "\n".join(filter(None, (each.recognized or each.summary for each in (row, *parts))))
        if recognized and not picture and "text" not in content:
            content["note"] = f"{content.get('note')} `text` is what Notes recognised in it."
            content = {**content, **part_of_text(recognized, offset, room_for_text(max_chars, content))}
        return Result(content, picture)

    def _render(self) -> str | None:
        if self._note.is_locked:
            self._problems.append(_LOCKED)
            return None
        blob = read_bodies(self._library.db, [self._note.id]).get(self._note.id)
        if blob is None:
            self._problems.append(_NOT_DOWNLOADED)
            return None
        try:
            return render_markdown(decode_body(blob), self._resolve)
        except DecodeError as error:
            text = plain_text(self._note, blob, self._attachments)
            lost = "text" if text is None else "formatting"
            self._problems.append(f"Its {lost} cannot be read: {error}. The user can open it in Notes.")
            return text and text.replace(SEPARATOR, "\n")

    def _resolve(self, reference: Reference) -> Embedded:
        if reference.identifier not in self._embedded:
            self._library.db.call.check()
            self._embedded[reference.identifier] = self._embed(self._rows.get(reference.identifier))
        return self._embedded[reference.identifier]

    def _embed(self, row: AttachmentRow | None) -> Embedded:
        if row is None:
            self._problems.append("A tag, table or attachment is not on this Mac yet.")
            return Embedded("(missing)")
        if row.type == TABLE:
            with suppress(DecodeError):
                return Embedded("", rows=decode_table(read_table(self._library.db, row)))
            self._problems.append("A table's grid cannot be read, so its cells are given as lines.")
            return Embedded(row.summary)
        name = self._attachments.name(row)
        if row.type == TAG:
            self._tags.append(name)
        if not is_file(row):
            return Embedded(name, link_of(row))
        self._files += [row, *(each for each in self._rows.values() if each.parent_id == row.id)]
        return Embedded(name, f"attachment:{row.id}")

    def _describe(self, row: AttachmentRow) -> NoteAttachment:
        name = self._attachments.name(row)
        return omit_empty(NoteAttachment(id=row.id, name=name, type=row.type, size=row.size or None))

    def _describe_all(self, rows: Iterable[AttachmentRow]) -> list[NoteAttachment]:
        return [self._describe(row) for row in rows]

    def _find_attachment(self, typed: str) -> AttachmentRow:
        if self._note.is_locked:
            raise ToolError(
                "denied", "The note is locked, and its attachments with it.", "The user can open it in Notes."
            )
        key = fold(typed.strip()).removeprefix("attachment:")
        found = [row for row in self._files if str(row.id) == key]
        found = found or [row for row in self._files if fold(self._attachments.name(row)) == key]
        if len(found) == 1:
            return found[0]
        choices = ", ".join(f"{row.id} ({self._attachments.name(row)})" for row in found or self._files)
        remedy = f"Use one of these ids: {choices}." if choices else "It has none, so leave out `attachment`."
        if found:
            raise ToolError(
                "ambiguous", f"{len(found)} of the note's attachments are named `{typed}`.", remedy
            )
        raise ToolError("not_found", f"The note has no attachment `{typed}`.", remedy)
