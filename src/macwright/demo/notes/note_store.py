"""Writes a NoteStore.sqlite, with the columns of macOS 26 that matter to a reader."""

import sqlite3
import uuid
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from macwright.demo.notes import blobs
from macwright.demo.notes.blobs import TITLE, Run

STORE_PATH = "Library/Group Containers/group.com.apple.notes/NoteStore.sqlite"
STORE_UUID = "5A3D1E0C-7B42-4F19-9C66-0D8E2B7A4C31"

_OBJECTS = "ZICCLOUDSYNCINGOBJECT"
_ENTITIES = {
    "ICAttachment": 5,
    "ICInlineAttachment": 9,
    "ICMedia": 11,
    "ICNote": 12,
    "ICAccount": 14,
    "ICFolder": 15,
}
_COLUMNS = {
    "INTEGER": "Z_ENT ZISPASSWORDPROTECTED ZMARKEDFORDELETION ZFILESIZE ZMEDIA ZNOTE ZPARENTATTACHMENT "
    "ZNOTE1 ZPARENTATTACHMENT1 ZISPINNED ZACCOUNT7 ZFOLDER ZOWNER ZFOLDERTYPE ZPARENT",
    "TIMESTAMP": "ZCREATIONDATE ZMODIFICATIONDATE ZCREATIONDATE1 ZCREATIONDATE3 ZMODIFICATIONDATE1",
    "VARCHAR": "ZIDENTIFIER ZADDITIONALINDEXABLETEXT ZFALLBACKIMAGEGENERATION ZFALLBACKPDFGENERATION "
    "ZHANDWRITINGSUMMARY ZOCRSUMMARY ZSUMMARY ZTITLE ZTYPEUTI ZURLSTRING ZUSERTITLE ZGENERATION ZALTTEXT "
    "ZTOKENCONTENTIDENTIFIER ZTYPEUTI1 ZFILENAME ZGENERATION1 ZSNIPPET ZTITLE1 ZNAME ZSMARTFOLDERQUERYJSON "
    "ZTITLE2",
    "BLOB": "ZSERVERSHAREDATA ZMERGEABLEDATA ZMERGEABLEDATA1",
}
_DECLARED = ", ".join(f"{name} {kind}" for kind, names in _COLUMNS.items() for name in names.split())
_SCHEMA = f"""
CREATE TABLE {_OBJECTS} (Z_PK INTEGER PRIMARY KEY, {_DECLARED});
CREATE TABLE ZICNOTEDATA (Z_PK INTEGER PRIMARY KEY, ZNOTE INTEGER, ZDATA BLOB);
CREATE TABLE Z_PRIMARYKEY (Z_ENT INTEGER PRIMARY KEY, Z_NAME VARCHAR);
CREATE TABLE Z_METADATA (Z_VERSION INTEGER PRIMARY KEY, Z_UUID VARCHAR(255));
CREATE INDEX by_entity ON {_OBJECTS} (Z_ENT);
CREATE INDEX by_identifier ON {_OBJECTS} (ZIDENTIFIER);
CREATE INDEX by_note ON {_OBJECTS} (ZNOTE);
CREATE INDEX inline_by_note ON {_OBJECTS} (ZNOTE1);
CREATE INDEX body_by_note ON ZICNOTEDATA (ZNOTE);
INSERT INTO Z_METADATA VALUES (1, '{STORE_UUID}');
"""
_APPLE_EPOCH = datetime(2001, 1, 1, tzinfo=UTC)


class NoteWriter:
    """Creates or opens a store, and adds to it. Further keyword arguments set a row's columns."""

    def __init__(self, path: Path) -> None:
        is_new = not path.exists()
        path.parent.mkdir(parents=True, exist_ok=True)
        self.path = path
        self.db = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
        self.db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF")
        if is_new:
            self.db.executescript(f"BEGIN; {_SCHEMA} COMMIT")
            self.db.executemany("INSERT INTO Z_PRIMARYKEY (Z_NAME, Z_ENT) VALUES (?, ?)", _ENTITIES.items())

    def close(self) -> None:
        self.db.close()

    def insert(self, entity: str, **values: Any) -> int:
        values = {
            "Z_ENT": _ENTITIES[entity],
            "ZIDENTIFIER": _new_identifier(),
            "ZMARKEDFORDELETION": 0,
            **values,
        }
        sql = f"INSERT INTO {_OBJECTS} ({', '.join(values)}) VALUES ({', '.join('?' * len(values))})"
        return self.db.execute(sql, list(values.values())).lastrowid or 0

    def update(self, row: int, **values: Any) -> None:
        assignments = ", ".join(f"{name} = ?" for name in values)
        self.db.execute(f"UPDATE {_OBJECTS} SET {assignments} WHERE Z_PK = ?", [*values.values(), row])

    def folder(self, name: str, account: str = "iCloud", **columns: Any) -> int:
        """Add a folder, and its account if that is new."""
        known = self.db.execute(f"SELECT Z_PK FROM {_OBJECTS} WHERE ZNAME = ?", [account]).fetchone()
        owner = known[0] if known else self.insert("ICAccount", ZNAME=account, ZIDENTIFIER=account)
        return self.insert("ICFolder", ZTITLE2=name, ZOWNER=owner, **columns)

    def note(
        self, folder: int, title: str, *content: str | Run, at: datetime | None = None, **columns: Any
    ) -> int:
        """Add a note whose first line is its title, and make it the owner of the attachments in it."""
        runs = [Run(f"{title}\n", TITLE), *(Run(each) if isinstance(each, str) else each for each in content)]
        seconds = ((at or datetime.now(UTC)) - _APPLE_EPOCH).total_seconds()
        (owner,) = self.db.execute(f"SELECT ZOWNER FROM {_OBJECTS} WHERE Z_PK = ?", [folder]).fetchone()
        row = {
            "ZCREATIONDATE3": seconds,
            "ZMODIFICATIONDATE1": seconds,
            "ZACCOUNT7": owner,
            "ZFOLDER": folder,
        }
        note = self.insert("ICNote", **{**row, "ZTITLE1": title, **columns})
        blob = blobs.document(blobs.styled_text(runs))
        self.db.execute("INSERT INTO ZICNOTEDATA (ZNOTE, ZDATA) VALUES (?, ?)", [note, blob])
        for identifier, kind in (run.attachment for run in runs if run.attachment):
            column = "ZNOTE1" if "inline" in kind else "ZNOTE"
            self.db.execute(f"UPDATE {_OBJECTS} SET {column} = ? WHERE ZIDENTIFIER = ?", [note, identifier])
        return note

    def set_body(self, note: int, blob: bytes | None) -> None:
        self.db.execute("UPDATE ZICNOTEDATA SET ZDATA = ? WHERE ZNOTE = ?", [blob, note])

    def attachment(self, kind: str, **columns: Any) -> Run:
        """Add an attachment, and return the run that puts it in a note."""
        identifier = _new_identifier()
        if "inline" in kind:
            self.insert("ICInlineAttachment", ZIDENTIFIER=identifier, ZTYPEUTI1=kind, **columns)
        else:
            self.insert("ICAttachment", ZIDENTIFIER=identifier, ZTYPEUTI=kind, **columns)
        return Run("\ufffc", attachment=(identifier, kind))

    def tag(self, name: str) -> Run:
        return self.attachment("com.apple.notes.inlinetextattachment.hashtag", ZALTTEXT=f"#{name}")

    def table(self, *rows: Sequence[str | Run]) -> Run:
        lines = "".join(f"{cell if isinstance(cell, str) else cell.text}\n" for row in rows for cell in row)
        return self.attachment("com.apple.notes.table", ZSUMMARY=lines, ZMERGEABLEDATA1=blobs.table(rows))

    def file(self, name: str, kind: str, content: bytes, account: str = "iCloud", **columns: Any) -> Run:
        identifier = _new_identifier()
        generation = f"1_{_new_identifier()}"
        folder = self.path.parent / "Accounts" / account / "Media" / identifier / generation
        folder.mkdir(parents=True)
        (folder / name).write_bytes(content)
        media = self.insert("ICMedia", ZIDENTIFIER=identifier, ZGENERATION1=generation, ZFILENAME=name)
        return self.attachment(kind, ZTITLE=name, ZMEDIA=media, ZFILESIZE=len(content), **columns)


def _new_identifier() -> str:
    return str(uuid.uuid4()).upper()
