"""What the Notes tools share between calls."""

from collections.abc import Iterator
from contextlib import contextmanager

from macwright.appdata.hiding import Hidden
from macwright.appdata.notes.settings import NotesSettings
from macwright.appdata.notes.store import NoteStore
from macwright.appdata.sqlite.database import Database
from macwright.appdata.sqlite.spec import DatabaseFile, DatabaseSpec
from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.environment import Environment
from macwright.toolsets.notes.library import Library
from macwright.toolsets.notes.search_text import SearchTexts

_OLDER_STORE = "Library/Containers/com.apple.Notes/Data/Library/Notes/NotesV7.storedata"
_OLDER_SPEC = DatabaseSpec("Notes", required_table="ZNOTE", remedy="Open Notes once.")


class Notes:
    """The service of the Notes tools: the open store, and the text that searches have read from it."""

    def __init__(self, environment: Environment) -> None:
        settings = environment.settings.section(NotesSettings)
        cache = environment.folders.cache
        self.hidden = Hidden(settings, "notes")
        self.texts = SearchTexts()
        self._store = NoteStore(settings, environment.home, cache)
        self._older_store = Database(_OLDER_SPEC, snapshots=cache / "notes")
        self._older_file = None if settings.notes_db else DatabaseFile(environment.home / _OLDER_STORE)

    @contextmanager
    def library(self, call: CallContext) -> Iterator[Library]:
        with self._store.read(call) as db:
            yield Library(db, self.hidden)

    def count_in_older_store(self, call: CallContext) -> int:
        """Notes keeps the notes of Gmail, Exchange and other mail accounts apart, where they are not read."""
        if self._older_file is None:
            return 0
        try:
            with self._older_store.read(self._older_file, call) as db:
                return int(db.value("SELECT count(*) FROM ZNOTE"))
        except ToolError:
            call.check()
            return 0

    def close(self) -> None:
        self._store.close()
        self._older_store.close()
