"""Writes a Contacts database."""

import sqlite3
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path

_SCHEMA = """
CREATE TABLE IF NOT EXISTS ZABCDRECORD (Z_PK INTEGER PRIMARY KEY, ZFIRSTNAME, ZLASTNAME, ZNICKNAME,
                                        ZORGANIZATION, ZCONTAINERWHERECONTACTISME INTEGER);
CREATE TABLE IF NOT EXISTS ZABCDPHONENUMBER (ZOWNER INTEGER, ZFULLNUMBER);
CREATE TABLE IF NOT EXISTS ZABCDEMAILADDRESS (ZOWNER INTEGER, ZADDRESS);
CREATE TABLE IF NOT EXISTS ZABCDRELATEDNAME (ZOWNER INTEGER, ZLABEL, ZNAME);
"""


def add_card(
    home: Path,
    name: str,
    *addresses: str,
    nickname: str | None = None,
    relations: Mapping[str, str] | None = None,
    is_me: bool = False,
    account: str = "iCloud",
) -> None:
    """Add a contact card to one account's database under `home`. `relations` maps a label to a name."""
    path = home / "Library/Application Support/AddressBook/Sources" / account / "AddressBook-v22.abcddb"
    path.parent.mkdir(parents=True, exist_ok=True)
    first, _, last = name.partition(" ")
    with closing(sqlite3.connect(path)) as db, db:
        db.executescript(f"PRAGMA synchronous = OFF; {_SCHEMA}")
        record = (first, last or None, nickname, 1 if is_me else None)
        owner = db.execute("INSERT INTO ZABCDRECORD VALUES (NULL, ?, ?, ?, NULL, ?)", record).lastrowid
        for address in addresses:
            table = "ZABCDEMAILADDRESS" if "@" in address else "ZABCDPHONENUMBER"
            db.execute(f"INSERT INTO {table} VALUES (?, ?)", (owner, address))
        for label, related in (relations or {}).items():
            db.execute("INSERT INTO ZABCDRELATEDNAME VALUES (?, ?, ?)", (owner, f"_$!<{label}>!$_", related))
