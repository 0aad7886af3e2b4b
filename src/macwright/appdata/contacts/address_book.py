"""Cards from the Mac's Contacts databases, or from an iPhone backup's."""

import sqlite3
from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from macwright.appdata.contacts.addresses import normalise_address
from macwright.appdata.contacts.names import name_key, ways_to_say
from macwright.appdata.sqlite.snapshot import connect, file_state, wal_of

_FILE = "AddressBook-v22.abcddb"
_PHONE, _EMAIL, _RELATED = 3, 4, 23


@dataclass
class Contact:
    name: str
    addresses: list[str] = field(default_factory=list)
    """Normalised."""
    aliases: set[str] = field(default_factory=set)
    """Every comparable name that it answers to."""


@dataclass
class AddressBook:
    cards: list[Contact] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


class _Contents(NamedTuple):
    people: list[Any]
    """Key, first name, last name, nickname and organisation."""
    addresses: list[Any]
    """Owner and address."""
    relations: list[Any]
    """Label and name, from the user's own card."""


def fingerprint(location: Path) -> object:
    """Differs whenever `read_address_book` might give something new."""
    try:
        states = [(file_state(path), file_state(wal_of(path))) for path in _files(location)]
    except OSError:
        return None
    # Opening a database makes an empty WAL, which is no change.
    return [(main, wal if wal and wal.size else None) for main, wal in states]


def read_address_book(location: Path, *, frozen: bool) -> AddressBook:
    """Never fails: without names, people are still shown by their handles."""
    book, relations = AddressBook(), []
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
        book.cards += _cards(contents)
        relations += contents.relations
    _add_relations(book.cards, relations)
    return book


def _files(location: Path) -> list[Path]:
    if not location.is_dir():
        return [location] if location.exists() else []
    next(location.iterdir(), None)  # Raises if we may not look, which `glob` would hide.
    return [*location.glob(_FILE), *sorted(location.glob(f"Sources/*/{_FILE}"))]


def _read(path: Path, frozen: bool) -> _Contents:
    try:
        db = connect(path, immutable=frozen)
    except sqlite3.OperationalError:
        db = connect(path, immutable=True)  # Names that are slightly out of date beat none.
    with closing(db):
        return _read_iphone(db) if _columns(db, "ABPerson") else _read_mac(db)


def _read_mac(db: sqlite3.Connection) -> _Contents:
    people = _select(db, "ZABCDRECORD", "Z_PK ZFIRSTNAME ZLASTNAME ZNICKNAME ZORGANIZATION")
    if not _columns(db, "ZABCDRECORD"):
        raise sqlite3.DatabaseError("it is not a Contacts database")
    marks = _select(db, "ZABCDRECORD", "Z_PK ZCONTAINERWHERECONTACTISME ZME")
    own = {key if is_me else points_at_me for key, is_me, points_at_me in marks} - {None}
    related = _select(db, "ZABCDRELATEDNAME", "ZOWNER ZLABEL ZNAME")
    return _Contents(
        people,
        _select(db, "ZABCDPHONENUMBER", "ZOWNER ZFULLNUMBER")
        + _select(db, "ZABCDEMAILADDRESS", "ZOWNER ZADDRESS"),
        [(label, name) for owner, label, name in related if owner in own],
    )


def _read_iphone(db: sqlite3.Connection) -> _Contents:
    values = _select(db, "ABMultiValue", "record_id property label value")
    labels = dict(_select(db, "ABMultiValueLabel", "ROWID value"))
    own = {me for (me,) in _select(db, "ABStore", "MeIdentifier")}
    return _Contents(
        _select(db, "ABPerson", "ROWID First Last Nickname Organization"),
        [(owner, value) for owner, kind, _, value in values if kind in (str(_PHONE), str(_EMAIL))],
        [
            (labels.get(label), value)
            for owner, kind, label, value in values
            if kind == str(_RELATED) and owner in own
        ],
    )


def _columns(db: sqlite3.Connection, table: str) -> set[str]:
    return {row[1].upper() for row in db.execute(f"PRAGMA table_info({table})")}


def _select(db: sqlite3.Connection, table: str, columns: str) -> list[Any]:
    """The rows as text, with None for a column that this version lacks."""
    present = _columns(db, table)
    wanted = (
        f"CAST({name} AS TEXT)" if name.upper() in {"ROWID", *present} else "NULL" for name in columns.split()
    )
    return db.execute(f"SELECT {', '.join(wanted)} FROM {table}").fetchall() if present else []


def _cards(contents: _Contents) -> list[Contact]:
    addresses = defaultdict(list)
    for owner, address in contents.addresses:
        if address and address.strip():
            addresses[owner].append(normalise_address(address))
    cards = []
    for key, *fields in contents.people:
        first, last, nickname, organisation = ((value or "").strip() for value in fields)
        is_han = first and last and all("\u3400" <= letter <= "\ud7a3" for letter in first + last)
        name = (last + first if is_han else f"{first} {last}".strip()) or nickname or organisation
        if name and addresses[key]:
            aliases = {name_key(alias) for alias in (name, f"{first} {last}", first, nickname)}
            cards.append(Contact(name, addresses[key], aliases - {""}))
    return cards


def _add_relations(cards: list[Contact], relations: list[Any]) -> None:
    for label, name in relations:
        if label and name:
            wanted = name_key(name)
            named = [card for card in cards if name_key(card.name) == wanted]
            for card in named or [card for card in cards if wanted in card.aliases]:
                card.aliases.update(ways_to_say(label))
