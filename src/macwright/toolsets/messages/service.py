"""The Messages toolset's service: the connections, directory and index that its calls share."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from macwright.appdata.contacts.address_book import AddressBook, Contact
from macwright.appdata.contacts.cache import AddressBookCache
from macwright.appdata.sqlite.database import Database
from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.environment import Environment
from macwright.toolsets.messages.index.index import Index
from macwright.toolsets.messages.messages_app import MessagesApp
from macwright.toolsets.messages.people.directory import Conversation, Directory
from macwright.toolsets.messages.people.lookup import conversation_with_id, find_conversation
from macwright.toolsets.messages.settings import MessagesSettings
from macwright.toolsets.messages.store.chats import read_roster
from macwright.toolsets.messages.store.schema import CHAT_DB
from macwright.toolsets.messages.store.source import MessagesDb, Source, find_source


@dataclass(frozen=True)
class MessageHistory:
    """The database and its people, as one call sees them."""

    db: MessagesDb
    directory: Directory

    def conversation(self, chat: str | None, chat_id: int | None) -> Conversation | None:
        """The conversation that a tool's `chat` or `chat_id` names, or None if neither was given."""
        if chat is not None and chat_id is not None:
            raise ToolError("invalid_argument", "Both `chat` and `chat_id` were given.", "Give one of them.")
        if chat_id is not None:
            return conversation_with_id(self.directory, chat_id)
        return None if chat is None else find_conversation(self.directory, chat)


class _CachedDirectory(NamedTuple):
    """A directory, with the database version and the address book that it is current for."""

    version: object
    book: AddressBook
    directory: Directory


class Messages:
    """Given to every Messages tool. It opens the database on demand, and caches what is slow to build."""

    def __init__(self, environment: Environment) -> None:
        self.settings = environment.settings.section(MessagesSettings)
        self.app = MessagesApp(environment.programs)
        self.state = environment.state
        self._home = environment.home
        self._cache = environment.folders.cache / "messages"
        self._database = Database(CHAT_DB, self._cache / "snapshots")
        self._lock = threading.Lock()
        self._index: tuple[Path, Index] | None = None
        self._address_books = AddressBookCache()
        self._directory: _CachedDirectory | None = None

    @contextmanager
    def read(self, call: CallContext) -> Iterator[MessagesDb]:
        """Open the database for one call. It is looked for each time, so it can appear or be replaced."""
        source = find_source(self.settings.messages_db, self._home)
        with self._database.read(source, call) as db:
            yield db

    @contextmanager
    def history(self, call: CallContext) -> Iterator[MessageHistory]:
        """Open the database for one call, together with its directory."""
        with self.read(call) as db:
            yield MessageHistory(db, self.directory(db))

    def index(self, db: MessagesDb) -> Index:
        """The database's search index. The caller refreshes it."""
        path = db.file.path
        with self._lock:
            if self._index is None or self._index[0] != path:
                self._index = path, Index(self._cache / "indexes", path)
            return self._index[1]

    def directory(self, db: MessagesDb) -> Directory:
        """The database's people and conversations, built again only if they or Contacts have changed."""
        book = self.address_book(db.file, db.call)
        version = db.pool.version()
        cached = self._directory
        if cached is None or cached.book is not book:
            directory = Directory(read_roster(db), book.contacts)
        elif cached.version == version:
            return cached.directory
        else:
            roster = read_roster(db)
            directory = cached.directory
            if roster != directory.roster:
                directory = Directory(roster, book.contacts)
        self._directory = _CachedDirectory(version, book, directory)
        return directory

    def address_book(self, source: Source, call: CallContext) -> AddressBook:
        """The contacts for a database. On a Mac without any, the names come from the Messages app."""
        location = self.settings.address_book or source.address_book
        if source.backup:
            return self._address_books.get(location, frozen=True)
        return self._address_books.get(location, fallback=lambda: self._contacts_from_app(call))

    def _contacts_from_app(self, call: CallContext) -> list[Contact]:
        return [Contact.from_name(name, handle) for handle, name in self.app.names(call).items()]

    def close(self) -> None:
        self._database.close()
