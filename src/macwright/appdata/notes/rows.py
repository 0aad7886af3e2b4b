"""The folders, notes and attachments of a store. All are rows of one table."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from macwright.appdata.core_data import as_date, attribute, is_entity
from macwright.appdata.sqlite.database import Connection, cached_until_next_write
from macwright.appdata.sqlite.spec import DatabaseFile

OBJECTS = "ZICCLOUDSYNCINGOBJECT"
_RECENTLY_DELETED = 1
_MAX_FOLDER_DEPTH = 100

NotesDb = Connection[DatabaseFile]


@dataclass(frozen=True)
class Folder:
    """A folder, with what it takes from those above it."""

    id: int
    account: str
    account_identifier: str
    names: tuple[str, ...]
    """Its name, after those of the folders that it is in."""
    is_trash: bool
    is_smart: bool
    is_shared: bool

    @property
    def path(self) -> str:
        return "/".join(self.names)

    @property
    def full_path(self) -> tuple[str, ...]:
        return self.account, *self.names


class NoteRow(NamedTuple):
    """A note without its body. Dates are in seconds since 2001."""

    id: int
    identifier: str
    title: str
    preview: str
    """The line that Notes shows under the title."""
    folder_id: int
    created: float | None
    modified: float | None
    is_locked: int
    is_pinned: int
    is_shared: int


class AttachmentRow(NamedTuple):
    """Anything that stands in a note's text, from a tag to a file. A row outlives its place in the text."""

    id: int
    identifier: str
    note_id: int
    parent_id: int
    """The scan that it is a page of, the recording that it is a take of, or the table that it is in."""
    type: str
    title: str
    address: str
    """Where a link leads."""
    summary: str
    """A table's cells, a link's description or a scan's text."""
    recognized: str
    """The text that Notes found in a picture, in handwriting or in a recording."""
    size: int
    media_id: int


class MediaRow(NamedTuple):
    """Where an attachment's file is."""

    identifier: str
    generation: str
    filename: str


class _FolderRow(NamedTuple):
    title: str
    parent_id: int
    owner_id: int
    type: int
    is_smart: int
    is_shared: int


@cached_until_next_write
def read_folders(db: NotesDb) -> dict[int, Folder]:
    accounts = {
        key: (name, identifier)
        for key, name, identifier in _select(db, "ICAccount", _text(db, "ZNAME"), _text(db, "ZIDENTIFIER"))
    }
    columns = (
        _text(db, "ZTITLE"),
        *(_number(db, name) for name in ("ZPARENT", "ZOWNER", "ZFOLDERTYPE")),
        _is_set(db, "ZSMARTFOLDERQUERYJSON"),
        _is_set(db, "ZSERVERSHAREDATA"),
    )
    rows = {key: _FolderRow(*fields) for key, *fields in _select(db, "ICFolder", *columns)}
    folders = {}
    for key, row in rows.items():
        line = [row]
        while line[0].parent_id in rows and len(line) < _MAX_FOLDER_DEPTH:
            line.insert(0, rows[line[0].parent_id])
        owners = (accounts[each.owner_id] for each in line if each.owner_id in accounts)
        account, account_identifier = next(owners, ("", ""))
        folders[key] = Folder(
            key,
            account,
            account_identifier,
            names=tuple(each.title for each in line),
            is_trash=any(each.type == _RECENTLY_DELETED for each in line),
            is_smart=bool(row.is_smart),
            is_shared=any(each.is_shared for each in line),
        )
    return folders


@cached_until_next_write
def read_notes(db: NotesDb) -> list[NoteRow]:
    """Every note that the app shows. It leaves behind rows with no title or no folder."""
    columns = (
        *(_text(db, name) for name in ("ZIDENTIFIER", "ZTITLE", "ZSNIPPET")),
        _number(db, "ZFOLDER"),
        *(as_date(attribute(db.schema, OBJECTS, name)) for name in ("ZCREATIONDATE", "ZMODIFICATIONDATE")),
        *(_number(db, name) for name in ("ZISPASSWORDPROTECTED", "ZISPINNED")),
        _is_set(db, "ZSERVERSHAREDATA"),
    )
    folders = read_folders(db)
    notes = map(NoteRow._make, _select(db, "ICNote", *columns))
    return [note for note in notes if note.title and note.folder_id in folders]


@cached_until_next_write
def read_attachments(db: NotesDb) -> dict[int, list[AttachmentRow]]:
    """By the id of their note, in the order in which they were added."""
    recognized = ("ZOCRSUMMARY", "ZHANDWRITINGSUMMARY", "ZADDITIONALINDEXABLETEXT")
    columns = (
        _text(db, "ZIDENTIFIER"),
        _number(db, "ZNOTE"),
        _number(db, "ZPARENTATTACHMENT"),
        _text(db, "ZTYPEUTI"),
        _text(db, "ZALTTEXT", "ZUSERTITLE", "ZTITLE", "ZFALLBACKTITLE"),
        _text(db, "ZURLSTRING", "ZTOKENCONTENTIDENTIFIER"),
        _text(db, "ZSUMMARY"),
        "trim({}, char(10))".format(" || char(10) || ".join(_text(db, name) for name in recognized)),
        _number(db, "ZFILESIZE"),
        _number(db, "ZMEDIA"),
    )
    selected = [*_select(db, "ICAttachment", *columns), *_select(db, "ICInlineAttachment", *columns)]
    rows = {row.id: row for row in map(AttachmentRow._make, sorted(selected))}
    by_note = defaultdict(list)
    for row in rows.values():
        by_note[rows.get(row.parent_id, row).note_id or row.note_id].append(row)
    return dict(by_note)


@cached_until_next_write
def read_media(db: NotesDb) -> dict[int, MediaRow]:
    columns = (_text(db, name) for name in ("ZIDENTIFIER", "ZGENERATION", "ZFILENAME"))
    return {key: MediaRow(*fields) for key, *fields in _select(db, "ICMedia", *columns)}


@cached_until_next_write
def scripting_id_prefix(db: NotesDb) -> str:
    """What comes before a note's row number, in the id that scripting takes."""
    return f"x-coredata://{db.value('SELECT Z_UUID FROM Z_METADATA')}/ICNote/p"


def read_bodies(db: NotesDb, note_ids: Iterable[int]) -> dict[int, bytes]:
    """The stored bodies. A note that has not been downloaded has none."""
    sql = "SELECT ZNOTE, CAST(ZDATA AS BLOB) FROM ZICNOTEDATA WHERE ZNOTE IN (?) AND ZDATA IS NOT NULL"
    return dict(db.rows_among(sql, note_ids))


def read_table(db: NotesDb, attachment: AttachmentRow) -> bytes:
    column = attribute(db.schema, OBJECTS, "ZMERGEABLEDATA")
    return db.value(f"SELECT CAST({column} AS BLOB) FROM {OBJECTS} WHERE Z_PK = ?", [attachment.id]) or b""


def read_drawn_generation(db: NotesDb, attachment: AttachmentRow) -> str:
    """The folder of the latest picture or PDF that Notes made of a drawing or a scan."""
    column = _text(db, "ZFALLBACKPDFGENERATION", "ZFALLBACKIMAGEGENERATION")
    return db.value(f"SELECT {column} FROM {OBJECTS} WHERE Z_PK = ?", [attachment.id]) or ""


def _select(db: NotesDb, entity: str, *columns: str) -> list[Any]:
    """An entity's rows, each after its id. One that is marked for deletion only waits to be synced."""
    wanted = f"{is_entity(OBJECTS, entity)} AND NOT {_number(db, 'ZMARKEDFORDELETION')}"
    return db.rows(f"SELECT Z_PK, {', '.join(columns)} FROM {OBJECTS} WHERE {wanted}")


def _text(db: NotesDb, *names: str) -> str:
    return f"CAST(ifnull({attribute(db.schema, OBJECTS, *names)}, '') AS TEXT)"


def _number(db: NotesDb, name: str) -> str:
    return f"CAST(ifnull({attribute(db.schema, OBJECTS, name)}, 0) AS INTEGER)"


def _is_set(db: NotesDb, name: str) -> str:
    return f"typeof({attribute(db.schema, OBJECTS, name)}) <> 'null'"
