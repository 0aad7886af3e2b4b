"""What the Messages tools share between calls: connections, the directory and the index."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from macwright.appdata.contacts.address_book import AddressBook, Contact, fingerprint, read_address_book
from macwright.appdata.contacts.addresses import normalise_address
from macwright.appdata.contacts.names import name_key
from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.core.settings import Folders, Settings
from macwright.core.state import StateStore
from macwright.macos.process import ProcessRunner
from macwright.toolsets.messages.index.index import Index
from macwright.toolsets.messages.messages_app import MessagesApp
from macwright.toolsets.messages.people.directory import Conversation, Directory
from macwright.toolsets.messages.people.lookup import conversation_with_id, find_conversation
from macwright.toolsets.messages.store.chats import read_roster
from macwright.toolsets.messages.store.database import Connection, Database
from macwright.toolsets.messages.store.source import Source, find_source

_SCRIPTED_NAMES_SECONDS = 600


@dataclass(frozen=True)
class History:
    """The database and its people, as one call sees them."""

    db: Connection
    directory: Directory

    def conversation(self, chat: str | None, chat_id: int | None) -> Conversation | None:
        if chat is not None and chat_id is not None:
            raise ToolError("invalid_argument", "Both `chat` and `chat_id` were given.", "Give one of them.")
        if chat_id is not None:
            return conversation_with_id(self.directory, chat_id)
        return None if chat is None else find_conversation(self.directory, chat)


@dataclass
class _Names:
    source: object = None
    book: AddressBook = field(default_factory=AddressBook)
    expires: float = 0.0


class Messages:
    def __init__(self, settings: Settings, folders: Folders, programs: ProcessRunner, home: Path) -> None:
        self.settings = settings
        self.app = MessagesApp(programs)
        self.state = StateStore(folders.state / "state.db")
        self._home = home
        self._cache = folders.cache / "messages"
        self._database = Database(self._cache / "snapshots")
        self._lock = threading.Lock()
        self._index: tuple[Path, Index] | None = None
        self._names = _Names()
        self._directory: tuple[object, AddressBook, Directory] | None = None

    @contextmanager
    def read(self, call: CallContext) -> Iterator[Connection]:
        with self._database.read(find_source(self.settings.messages_db, self._home), call) as db:
            yield db

    @contextmanager
    def history(self, call: CallContext) -> Iterator[History]:
        with self.read(call) as db:
            yield History(db, self.directory(db))

    def index(self, db: Connection) -> Index:
        path = db.pool.source.database
        with self._lock:
            if self._index is None or self._index[0] != path:
                self._index = path, Index(self._cache / "indexes", path)
            return self._index[1]

    def directory(self, db: Connection) -> Directory:
        book, version = self.address_book(db.pool.source, db.call), db.pool.version()
        old_version, old_book, directory = self._directory or (None, None, None)
        if directory is None or book is not old_book:
            directory = Directory(read_roster(db), book.cards)
        elif version != old_version and (roster := read_roster(db)) != directory.roster:
            directory = Directory(roster, book.cards)
        self._directory = version, book, directory
        return directory

    def address_book(self, source: Source, call: CallContext) -> AddressBook:
        location = self.settings.address_book or source.address_book
        current, names = (location, fingerprint(location)), self._names
        if names.source != current or time.monotonic() > names.expires:
            book = read_address_book(location, frozen=source.backup is not None)
            expires = float("inf")
            if not book.cards and not source.backup:
                book.cards = [_card(handle, name) for handle, name in self.app.names(call).items()]
                expires = time.monotonic() + _SCRIPTED_NAMES_SECONDS
            self._names = names = _Names(current, book, expires)
        return names.book

    def close(self) -> None:
        self._database.close()


def _card(handle: str, name: str) -> Contact:
    return Contact(name, [normalise_address(handle)], {name_key(name), name_key(name.split()[0])})
