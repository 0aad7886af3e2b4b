"""Where the file of a note's attachment is."""

import os
from collections.abc import Iterator
from pathlib import Path

from macwright.appdata.notes.rows import AttachmentRow, Folder, NotesDb, read_drawn_generation, read_media

_PICTURE_SUFFIXES = ("png", "jpg", "jpeg")


def find_file(db: NotesDb, folder: Folder, attachment: AttachmentRow) -> Path | None:
    """The file, or None if it is not on this disk, in the store's own folder."""
    container = Path(os.path.realpath(db.file.path)).parent
    for relative in _places(db, attachment):
        # Older versions have no folder for each account.
        for account in (f"Accounts/{folder.account_identifier}", ""):
            path = Path(f"{container}/{account}/{relative}")
            # The names come from rows that other people can share, so neither a link nor `..` is followed.
            if _is_file_or_package(path) and Path(os.path.realpath(path)) == path:
                return path
    return None


def _is_file_or_package(path: Path) -> bool:
    """A package, such as Plan.pages, is a folder. Unlike pathlib's, these tests take a name of any length."""
    return os.path.isfile(path) or os.path.isdir(path)  # noqa: PTH112, PTH113


def _places(db: NotesDb, attachment: AttachmentRow) -> Iterator[str]:
    """A drawing or an edited scan has a picture or a PDF, for versions that cannot draw it."""
    drawn = f"{attachment.identifier}/{read_drawn_generation(db, attachment)}"
    yield f"FallbackPDFs/{drawn}/FallbackPDF.pdf"
    yield f"FallbackPDFs/{attachment.identifier}.pdf"
    media = read_media(db).get(attachment.media_id)
    if media and media.identifier and media.filename:
        yield f"Media/{media.identifier}/{media.generation}/{media.filename}"
        yield f"Media/{media.identifier}/{media.filename}"
    for suffix in _PICTURE_SUFFIXES:
        yield f"FallbackImages/{drawn}/FallbackImage.{suffix}"
        yield f"FallbackImages/{attachment.identifier}.{suffix}"
