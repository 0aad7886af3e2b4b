"""Reading contacts from the Mac's Contacts databases, or from an iPhone backup's."""

import sqlite3
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from macwright.appdata.contacts.addresses import normalise_address
from macwright.appdata.contacts.names import name_key, spelling_key, ways_to_say, words_in
from macwright.appdata.sqlite.schema import Schema
from macwright.appdata.sqlite.snapshot import connect, file_state, wal_of

_Select = Callable[[str, str], list[Any]]
_MAC_FILE = "AddressBook-v22.abcddb"
_FILES_IN_A_FOLDER = (_MAC_FILE, f"Sources/*/{_MAC_FILE}", "AddressBook.sqlitedb")
# The values of `property` in an iPhone's table ABMultiValue.
_PHONE = "3"
_EMAIL = "4"
_RELATED = "23"


@dataclass
class Contact:
    """One card in Contacts that has a name and at least one phone number or email address."""

    name: str
    addresses: dict[str, str]
    """Each normalised address, and how the card writes it."""
    spellings: set[str]
    """The `spelling_key` of each way to refer to it: full name, first name, nickname and relation."""
    is_me: bool = False
    """It is the user's own card."""

    @classmethod
    def from_name(cls, name: str, address: str) -> "Contact":
        """A contact for which only a full name and one address are known."""
        return cls(name, {normalise_address(address): address}, _spellings(name, name.split()[0]))

    @property
    def aliases(self) -> set[str]:
        """The `name_key` of each way to refer to it."""
        return set(map(name_key, self.spellings))


@dataclass
class AddressBook:
    """The contacts of every account, and why any of their files could not be read."""

    contacts: list[Contact] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


class _Contents(NamedTuple):
    people: list[Any]
    """Key, first name, last name, nickname and organisation."""
    addresses: list[Any]
    """Owner and address."""
    relations: list[Any]
    """Label and name, from the user's own card."""
    own: set[Any]
    """The keys of the user's own cards."""


def own_address_book(home: Path) -> Path:
    return home / "Library/Application Support/AddressBook"


def fingerprint(location: Path) -> object:
    """Differs whenever `read_address_book` might give something new."""
    try:
        states = [(file_state(path), file_state(wal_of(path))) for path in _files(location)]
    except OSError:
        return None
    # Opening a database makes an empty WAL, which is no change.
    return [(main, wal if wal and wal.size else None) for main, wal in states]


def read_address_book(location: Path, *, frozen: bool) -> AddressBook:
    """Read a Contacts folder or file. It never fails, since people can still be shown by their addresses."""
    book = AddressBook()
    relations = []
    try:
        paths = _files(location)
    except OSError as error:
        return AddressBook(problems=[f"{location}: {error.strerror}"])
    for path in paths:
        try:
            contents = _read(path, frozen)
        except sqlite3.Error as error:
            book.problems.append(f"{path}: {error}")
            continue
        book.contacts += _contacts(contents)
        relations += contents.relations
    _add_relations(book.contacts, relations)
    return book


def _files(location: Path) -> list[Path]:
    if not location.is_dir():
        return [location] if location.exists() else []
    next(location.iterdir(), None)  # Raises if we may not look, which `glob` would hide.
    return [path for pattern in _FILES_IN_A_FOLDER for path in sorted(location.glob(pattern))]


def _read(path: Path, frozen: bool) -> _Contents:
    try:
        db = connect(path, immutable=frozen)
    except sqlite3.OperationalError:
        db = connect(path, immutable=True)  # Names that are slightly out of date beat none.
    with closing(db):
        schema = Schema(db.execute)
        select = partial(_select, db, schema)
        if schema.has("ABPerson"):
            return _read_iphone(select)
        if schema.has("ZABCDRECORD"):
            return _read_mac(select)
    raise sqlite3.DatabaseError("it is not a Contacts database")


def _read_mac(select: _Select) -> _Contents:
    people = select("ZABCDRECORD", "Z_PK ZFIRSTNAME ZLASTNAME ZNICKNAME ZORGANIZATION")
    marks = select("ZABCDRECORD", "Z_PK ZCONTAINERWHERECONTACTISME ZME")
    own = {key if is_me else points_at_me for key, is_me, points_at_me in marks} - {None}
    related = select("ZABCDRELATEDNAME", "ZOWNER ZLABEL ZNAME")
    return _Contents(
        people,
        select("ZABCDPHONENUMBER", "ZOWNER ZFULLNUMBER") + select("ZABCDEMAILADDRESS", "ZOWNER ZADDRESS"),
        [(label, name) for owner, label, name in related if owner in own],
        own,
    )


def _read_iphone(select: _Select) -> _Contents:
    values = select("ABMultiValue", "record_id property label value")
    labels = dict(select("ABMultiValueLabel", "ROWID value"))
    own = {me for (me,) in select("ABStore", "MeIdentifier")}
    return _Contents(
        select("ABPerson", "ROWID First Last Nickname Organization"),
        [(owner, value) for owner, kind, _, value in values if kind in (_PHONE, _EMAIL)],
        [
            (labels.get(label), value)
            for owner, kind, label, value in values
            if kind == _RELATED and owner in own
        ],
        own,
    )


def _select(db: sqlite3.Connection, schema: Schema, table: str, columns: str) -> list[Any]:
    """The rows as text, with None for a column that this version lacks."""
    if not schema.has(table):
        return []
    values = [f"CAST({schema.column(table, name)} AS TEXT)" for name in columns.split()]
    return db.execute(f"SELECT {', '.join(values)} FROM {table}").fetchall()


def _contacts(contents: _Contents) -> list[Contact]:
    addresses: dict[str, dict[str, str]] = defaultdict(dict)
    for owner, address in contents.addresses:
        if address and address.strip():
            addresses[owner].setdefault(normalise_address(address), address)
    contacts = []
    for key, *fields in contents.people:
        first, last, nickname, organisation = ((value or "").strip() for value in fields)
        is_han = first and last and all("\u3400" <= letter <= "\ud7a3" for letter in first + last)
        name = (last + first if is_han else f"{first} {last}".strip()) or nickname or organisation
        if name and addresses[key]:
            spellings = _spellings(name, f"{first} {last}", first, nickname)
            contacts.append(Contact(name, addresses[key], spellings, is_me=key in contents.own))
    return contacts


def _spellings(*names: str) -> set[str]:
    """The key of each name, with and without its emoji."""
    return {key for name in names for key in (spelling_key(name), " ".join(words_in(name))) if key}


def _add_relations(contacts: list[Contact], relations: list[Any]) -> None:
    for label, name in relations:
        if label and name:
            wanted = spelling_key(name)
            called = [contact for contact in contacts if wanted in contact.spellings]
            named = [contact for contact in called if spelling_key(contact.name) == wanted]
            for contact in named or called:
                contact.spellings.update(ways_to_say(label))
