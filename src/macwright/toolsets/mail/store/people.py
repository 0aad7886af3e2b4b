"""Which addresses in the store a typed name, address or number stands for."""

import re
from collections.abc import Callable
from typing import NamedTuple

from macwright.appdata.contacts.address_book import Contact
from macwright.appdata.contacts.addresses import is_complete, is_number, normalise_address
from macwright.appdata.contacts.names import name_key, resembles
from macwright.appdata.sqlite.database import cached_until_next_write
from macwright.appdata.words.folding import fold, is_word_character
from macwright.appdata.words.query import Term
from macwright.toolsets.mail.store.location import Envelope
from macwright.toolsets.mail.store.selection import id_list
from macwright.toolsets.mail.store.view import StoreView

_IN_BRACKETS = re.compile(r"<([^<>@]+@[^<>@]+)>\s*$")
_BETWEEN_PEOPLE = re.compile(r"\s+OR\s+|;")
_ADDRESS_THEN_COMMA = re.compile(r"(@[^\s,]+)\s*,")
"""Any other comma may be within a name, as in `Lee, Ann`."""
_DIGITS_THAT_IDENTIFY = 9
"""The end of a phone number, which is the same with or without a country code or a trunk zero."""


class _AddressRow(NamedTuple):
    id: int
    address: str
    text: str
    """The name and the address, folded."""


def find_addresses(store: StoreView, typed: str, contacts: Callable[[], list[Contact]]) -> frozenset[int]:
    """Rows of `addresses`. Everyone who fits is taken, since a search for two Mayas harms neither."""
    people = filter(None, map(str.strip, _BETWEEN_PEOPLE.split(_ADDRESS_THEN_COMMA.sub(r"\1;", typed))))
    return frozenset().union(*(_addresses_of(store, person.lstrip("*"), contacts) for person in people))


def _addresses_of(store: StoreView, typed: str, contacts: Callable[[], list[Contact]]) -> frozenset[int]:
    rows = _read_addresses(store.db)
    bracketed = _IN_BRACKETS.search(typed)
    address = normalise_address(bracketed[1] if bracketed else typed)
    if "@" in address and is_complete(address):
        return _with_addresses(rows, {address})
    if address in ("me", "myself"):
        return _with_addresses(rows, _own_addresses(store, contacts()))
    key = name_key(typed)
    terms = [Term((word,)) for word in re.split(r'[\s,"]+', fold(typed)) if word]
    cards = [card for card in contacts() if key in card.aliases or _has_number(card, address)]
    beginnings = [row for row in rows if terms and all(term.find(row.text) for term in terms)]
    whole_words = [row for row in beginnings if all(_has_whole_word(row.text, term) for term in terms)]
    # Ann is not Anna or announcements@, unless there is no Ann.
    if not cards and not whole_words:
        cards = [card for card in contacts() if any(resembles(key, alias) for alias in card.aliases)]
        whole_words = beginnings
    on_cards = {address for card in cards for address in card.addresses}
    return _with_addresses(rows, on_cards) | {row.id for row in whole_words}


@cached_until_next_write
def _read_addresses(db: Envelope) -> list[_AddressRow]:
    rows = db.rows("SELECT ROWID, CAST(address AS TEXT), CAST(comment AS TEXT) FROM addresses")
    return [
        _AddressRow(rowid, (address or "").lower(), fold(f"{name or ''} {address or ''}"))
        for rowid, address, name in rows
    ]


def _with_addresses(rows: list[_AddressRow], addresses: set[str]) -> frozenset[int]:
    return frozenset(row.id for row in rows if row.address in addresses)


def _has_whole_word(text: str, term: Term) -> bool:
    (word,) = term.parts
    if not is_word_character(word[-1]):
        return True
    return re.search(rf"(?<![^\W\d_]){re.escape(word)}(?![^\W\d_])", text) is not None


def _has_number(card: Contact, typed: str) -> bool:
    ending = typed.lstrip("+0")[-_DIGITS_THAT_IDENTIFY:]
    return is_number(typed) and len(ending) >= 7 and any(each.endswith(ending) for each in card.addresses)


def _own_addresses(store: StoreView, contacts: list[Contact]) -> set[str]:
    """Those of the accounts and of the user's card, and any that sent what is in Sent."""
    sent = id_list(store.mailboxes.with_role("sent"))
    senders = store.db.rows(
        f"""SELECT lower(address) FROM addresses WHERE ROWID IN (SELECT sender FROM messages
        WHERE mailbox IN {sent} OR ROWID IN (SELECT message_id FROM labels WHERE mailbox_id IN {sent}))"""
    )
    own = {address for (address,) in senders}
    own |= {account.address for account in store.mailboxes.accounts if account.address}
    return own | {address for card in contacts if card.is_me for address in card.addresses}
