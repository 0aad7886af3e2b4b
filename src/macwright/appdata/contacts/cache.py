"""Keeping the address book between calls."""

import math
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from macwright.appdata.contacts.address_book import AddressBook, Contact, fingerprint, read_address_book

_FALLBACK_SECONDS = 600


class _Entry(NamedTuple):
    key: object
    book: AddressBook
    expires: float


class AddressBookCache:
    """Gives the same `AddressBook` object until its files change, so callers can compare by identity."""

    def __init__(self) -> None:
        self._entry: _Entry | None = None

    def get(
        self, location: Path, *, frozen: bool = False, fallback: Callable[[], list[Contact]] | None = None
    ) -> AddressBook:
        """`fallback` supplies contacts where the files hold none. Its answer is kept for ten minutes."""
        key = (location, fingerprint(location))
        entry = self._entry
        if entry is None or entry.key != key or time.monotonic() > entry.expires:
            book = read_address_book(location, frozen=frozen)
            expires = math.inf
            if fallback and not book.contacts:
                book.contacts = fallback()
                expires = time.monotonic() + _FALLBACK_SECONDS
            entry = _Entry(key, book, expires)
            self._entry = entry
        return entry.book
