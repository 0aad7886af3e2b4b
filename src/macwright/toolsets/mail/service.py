"""The Mail toolset's service: the connections, mailboxes and index that its calls share."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from macwright.appdata.contacts.address_book import Contact, own_address_book
from macwright.appdata.contacts.cache import AddressBookCache
from macwright.appdata.hiding import Hidden
from macwright.appdata.sqlite.database import Database
from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.environment import Environment
from macwright.toolsets.mail.index.index import Index
from macwright.toolsets.mail.index.storage import Storage
from macwright.toolsets.mail.settings import USUAL_FOLDER, MailSettings
from macwright.toolsets.mail.store.accounts import ACCOUNTS_DB, Accounts, accounts_fingerprint, read_accounts
from macwright.toolsets.mail.store.location import ENVELOPE_INDEX, Envelope, find_store
from macwright.toolsets.mail.store.mailboxes import Mailboxes, read_mailboxes
from macwright.toolsets.mail.store.view import StoreView


class Mail:
    """Given to every Mail tool. It opens the store on demand, and caches what is slow to read."""

    def __init__(self, environment: Environment) -> None:
        settings = environment.settings.section(MailSettings)
        self.hide = Hidden(environment.settings, "mail")
        self._folder = settings.mail_dir or environment.home / USUAL_FOLDER
        self._address_book = settings.address_book or own_address_book(environment.home)
        self._cache = environment.folders.cache / "mail"
        self._envelope = Database(ENVELOPE_INDEX, self._cache / "snapshots")
        self._accounts = Database(ACCOUNTS_DB, self._cache / "snapshots")
        self._address_books = AddressBookCache()
        self._indexes: dict[Path, Index] = {}
        self._lock = threading.Lock()

    @contextmanager
    def open(self, call: CallContext) -> Iterator[StoreView]:
        """Open the store for one call. It is looked for each time, so it can appear or be replaced."""
        with self._envelope.read(find_store(self._folder), call) as db:
            version = db.pool.version(), accounts_fingerprint(db.file)
            yield StoreView(
                db, db.pool.cached(Mailboxes, lambda: self._read_mailboxes(db), while_same=version)
            )

    def accounts(self, db: Envelope) -> Accounts:
        return read_accounts(db.file, self._accounts, db.call)

    def contacts(self) -> list[Contact]:
        return self._address_books.get(self._address_book).contacts

    def index(self, store: StoreView) -> Index:
        path = store.db.file.path
        with self._lock:
            if path not in self._indexes:
                self._indexes[path] = Index(Storage(self._cache / "indexes", path), self.open)
            return self._indexes[path]

    def close(self) -> None:
        for index in self._indexes.values():
            index.close()
        self._envelope.close()
        self._accounts.close()

    def _read_mailboxes(self, db: Envelope) -> Mailboxes:
        accounts = self.accounts(db)
        if self.hide and (problem := accounts.problem):
            cause = f"The setting `hide` cannot be applied without the accounts' names. {problem.cause}"
            raise ToolError(problem.code, cause, problem.remedy, **problem.details)
        return Mailboxes(read_mailboxes(db, accounts), self.hide)
