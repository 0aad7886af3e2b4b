"""Copying attachments into an archive. Each has a place that stays the same, so it is copied only once."""

import filecmp
import hashlib
import mimetypes
import os
import stat
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath

from macwright.appdata.documents.text import Attachment
from macwright.core.errors import ToolError
from macwright.core.text import printable
from macwright.toolsets.messages.export.archive.folder import ArchiveFolder
from macwright.toolsets.messages.export.archive.names import file_name, url_of
from macwright.toolsets.messages.export.archive.previews import Previews
from macwright.toolsets.messages.export.counts import plural
from macwright.toolsets.messages.export.labels import size_label
from macwright.toolsets.messages.export.message_view import AttachmentKind, AttachmentView
from macwright.toolsets.messages.store.attachments import AttachmentRow, find_attachment
from macwright.toolsets.messages.store.source import MessagesDb

_CHUNK_BYTES = 1 << 20
_SUFFIXES: dict[AttachmentKind, tuple[str, ...]] = {
    "picture": (
        ".jpg",
        ".jpeg",
        ".png",
        ".gif",
        ".webp",
        ".avif",
        ".bmp",
        ".heic",
        ".heif",
        ".heics",
        ".tif",
        ".tiff",
    ),
    "video": (".mov", ".mp4", ".m4v", ".webm", ".3gp"),
    "audio": (".m4a", ".mp3", ".wav", ".aac", ".ogg", ".opus", ".flac", ".caf", ".amr", ".aif", ".aiff"),
}
_KIND_OF_SUFFIX = {suffix: kind for kind, suffixes in _SUFFIXES.items() for suffix in suffixes}
_REASONS = {
    "not_found": "Not on this disk",
    "outside_messages": "Outside Messages' own folders, so not read",
    "permission_denied": "Reading it was not permitted",
}


class _UnavailableError(Exception):
    """An attachment's file cannot be read. A failure to write is an OSError, and ends the export."""


class _IncompleteError(_UnavailableError):
    """Some of a package's files cannot be read."""


class AttachmentCopier:
    """Copies each attachment as its message is written, and says how the page should show it."""

    def __init__(self, db: MessagesDb, folder: ArchiveFolder, previews: Previews) -> None:
        self._db = db
        self._folder = folder
        self._previews = previews
        self.copied = 0
        self.already_there = 0
        db.rows("CREATE TEMP TABLE shown_attachment (id INTEGER PRIMARY KEY)")

    def count_others(self) -> int:
        """How many of the database's attachments were in no message that was written."""
        return int(self._db.value("SELECT count(*) FROM attachment WHERE ROWID NOT IN shown_attachment"))

    def add(
        self, attachment_id: int, date: str | None, report: Callable[[AttachmentRow, str], None]
    ) -> AttachmentView:
        """Copy the attachment of a message of this date. `report` is told if it is missing, and why."""
        row = self._row(attachment_id)
        self._db.rows("INSERT OR IGNORE INTO shown_attachment VALUES (?)", [attachment_id])
        is_first_use = bool(self._db.value("SELECT changes()"))  # Its message may be in two chats.
        name = _name_of(row)
        label = row.emoji_image_short_description or printable(row.name) or name
        year = str(datetime.fromisoformat(date).astimezone(UTC).year) if date else "undated"
        # A GUID is the same on every Mac. It is hashed because its sender chose it.
        key = hashlib.sha256((row.guid or str(row.id)).encode()).hexdigest()[:16]
        target = self._folder.root / "attachments" / year / key / name

        is_new = False
        try:
            is_new = self._copy(row, target)
        except _UnavailableError as reason:
            # An earlier run's copy will do: Messages may have moved the file to iCloud since.
            if not target.exists() or isinstance(reason, _IncompleteError):
                if is_first_use:
                    report(row, str(reason))
                return AttachmentView("missing", label, str(reason), file_url=self._url_if_there(target))
        if is_new:
            self.copied += 1
        elif is_first_use:
            self.already_there += 1

        suffix = target.suffix.lower()
        byte_count = Attachment(target).size
        size = size_label(byte_count)
        if target.is_dir() or suffix not in _KIND_OF_SUFFIX or not byte_count:
            return AttachmentView("file", label, size, file_url=self._url(target))
        stem = self._folder.root / "previews" / year / key
        shown = self._previews.of(target, suffix, stem, is_new=is_new) or target
        return AttachmentView(
            _KIND_OF_SUFFIX[suffix], label, size, self._url(shown), self._url(target), bool(row.is_sticker)
        )

    def _row(self, attachment_id: int) -> AttachmentRow:
        db = self._db
        sql = f"SELECT {db.schema.select_list('attachment', AttachmentRow)} FROM attachment WHERE ROWID = ?"
        return AttachmentRow._make(db.rows(sql, [attachment_id])[0])

    def _url(self, path: Path) -> str:
        """From a chat's page."""
        return url_of("..", *path.relative_to(self._folder.root).parts)

    def _url_if_there(self, path: Path) -> str | None:
        return self._url(path) if path.exists() else None

    def _copy(self, row: AttachmentRow, target: Path) -> bool:
        """Whether anything had to be copied."""
        try:
            _, source = find_attachment(self._db, row.id)
        except ToolError as error:
            raise _UnavailableError(_REASONS.get(error.code, error.cause)) from None
        except OSError as error:
            raise _unreadable(error) from None
        if source.is_dir():
            return self._copy_package(source, target)
        return self._copy_file(source, target)

    def _copy_package(self, package: Path, target: Path) -> bool:
        if self._folder.root.resolve().is_relative_to(package):
            raise _UnavailableError("A folder that holds this archive")
        is_new = False
        problems: list[Exception] = []
        for folder, subfolders, names in os.walk(package, onerror=problems.append):
            links = [name for name in subfolders if Path(folder, name).is_symlink()]
            for source in (Path(folder, name) for name in names + links):
                try:
                    is_new |= self._copy_file(source, target / source.relative_to(package))
                except _UnavailableError as problem:
                    problems.append(problem)
        if problems:
            raise _IncompleteError(f"A package, of which {plural(len(problems), 'part')} could not be copied")
        if not target.exists():
            raise _UnavailableError("An empty folder")
        return is_new

    def _copy_file(self, source: Path, target: Path) -> bool:
        try:
            status = source.lstat()
            if not stat.S_ISREG(status.st_mode):  # A link in a package may lead anywhere.
                raise _UnavailableError("Not a regular file")
            # The contents are compared only if the sizes are the same and the times are not.
            if target.exists() and (filecmp.cmp(source, target) or _is_start_of(source, target)):
                return False
        except OSError as error:
            raise _unreadable(error) from None
        with self._folder.new_file(target) as draft:
            with draft.open("wb") as copy:
                copy.writelines(_chunks(source))
            os.utime(draft, ns=(status.st_atime_ns, status.st_mtime_ns))
        return True


def _name_of(row: AttachmentRow) -> str:
    """A browser goes by the suffix, so a name without one gets that of the stored file or of its type."""
    name = row.name.strip(". ") or "attachment"
    if not PurePosixPath(name).suffix:
        name += (
            PurePosixPath(row.filename or "").suffix or mimetypes.guess_extension(row.mime_type or "") or ""
        )
    return file_name(name)


def _is_start_of(source: Path, copy: Path) -> bool:
    """Whether the file has been cut short since it was copied, as when it is being downloaded again."""
    if source.stat().st_size >= copy.stat().st_size:
        return False
    with copy.open("rb") as whole:
        return all(whole.read(len(chunk)) == chunk for chunk in _chunks(source))


def _chunks(source: Path) -> Iterator[bytes]:
    try:
        with source.open("rb") as file:
            while chunk := file.read(_CHUNK_BYTES):
                yield chunk
    except OSError as error:
        raise _unreadable(error) from None


def _unreadable(error: OSError) -> _UnavailableError:
    return _UnavailableError(f"Could not be read: {error.strerror}")
