"""Opening Notes' database."""

from contextlib import AbstractContextManager
from pathlib import Path

from macwright.appdata.errors import DecodeError
from macwright.appdata.notes.body import Feature, decode_body
from macwright.appdata.notes.rows import OBJECTS, NotesDb, read_bodies, read_notes, scripting_id_prefix
from macwright.appdata.notes.settings import USUAL_PATH, NotesSettings
from macwright.appdata.sqlite.database import Database
from macwright.appdata.sqlite.spec import DatabaseFile, DatabaseSpec
from macwright.core.context import CallContext

_SPEC = DatabaseSpec(
    "Notes",
    required_table=OBJECTS,
    required_column="ZFOLDER",
    remedy="Set `notes_db` to a NoteStore.sqlite from macOS 10.14 or later, or to its folder.",
)


class NoteStore:
    """Notes' database, kept open between calls. It knows nothing of the setting `hide`."""

    def __init__(self, settings: NotesSettings, home: Path, cache: Path) -> None:
        self._path = settings.notes_db or home / USUAL_PATH
        self._database = Database(_SPEC, snapshots=cache / "notes")

    def read(self, call: CallContext) -> AbstractContextManager[NotesDb]:
        path = self._path
        if path.suffix != ".sqlite" and path.is_dir():
            path /= Path(USUAL_PATH).name
        return self._database.read(DatabaseFile(path), call)

    def features(self, scripting_id: str, call: CallContext) -> frozenset[Feature] | None:
        """Which of links, ticks, tags, tables and attachments a note holds.

        None means that it is not known: the note is in another store, locked, not downloaded or damaged.
        Like any read, it raises a `ToolError` if the store cannot be opened.
        """
        with self.read(call) as db:
            prefix = scripting_id_prefix(db)
            ids = [each.id for each in read_notes(db) if f"{prefix}{each.id}" == scripting_id]
            blobs = list(read_bodies(db, ids).values())
        try:
            return decode_body(blobs[0]).features if blobs else None
        except DecodeError:
            return None

    def close(self) -> None:
        self._database.close()
