"""The people that contact cards stand for, and which stored addresses are theirs."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from macwright.appdata.contacts.address_book import Contact
from macwright.appdata.contacts.addresses import is_number
from macwright.appdata.contacts.known_addresses import KnownAddresses
from macwright.appdata.contacts.names import symbols_in, words_in
from macwright.toolsets.messages.people.clusters import Clusters


@dataclass(frozen=True, eq=False)
class CardHolder:
    """The person on one card, or on several copies of it."""

    cards: tuple[Contact, ...]
    addresses: tuple[str, ...]
    """As the history spells each where that is certain, and otherwise as the card does."""
    probable_addresses: tuple[str, ...]
    """Every stored address that is likely to be theirs. These get the name, but never a send."""

    @property
    def name(self) -> str:
        return self.cards[0].name

    @property
    def is_me(self) -> bool:
        return any(card.is_me for card in self.cards)

    @property
    def spellings(self) -> frozenset[str]:
        return frozenset(spelling for card in self.cards for spelling in card.spellings)


def find_card_holders(cards: Sequence[Contact], known: KnownAddresses) -> list[CardHolder]:
    """One holder for each card. Cards with the same name and an address in common are copies."""
    singles = [_holder_of(card, known) for card in cards]
    clusters = Clusters(singles)
    for holder in singles:
        words = tuple(sorted(words_in(holder.name)))
        for address in holder.addresses:
            clusters.share(holder, (words, address))
    holders = []
    for copies in clusters.groups():
        if len(copies) == 1 or any(_differ(one, other) for one, other in combinations(copies, 2)):
            holders += copies
        else:
            holders.append(_merge(copies))
    return holders


def _holder_of(card: Contact, known: KnownAddresses) -> CardHolder:
    addresses = []
    probable = []
    for address, as_written in card.addresses.items():
        certain = known.certain(address, as_written)
        addresses += certain or [address]
        probable += known.matching(address, as_written)
    return CardHolder((card,), tuple(dict.fromkeys(addresses)), tuple(probable))


def _differ(one: CardHolder, other: CardHolder) -> bool:
    """Whether two cards may be namesakes, such as a father and son who share a home phone."""
    return _each_has_its_own(symbols_in(one.name), symbols_in(other.name)) or _each_has_its_own(
        set(filter(is_number, one.addresses)), set(filter(is_number, other.addresses))
    )


def _each_has_its_own(one: set[str], other: set[str]) -> bool:
    return bool(one - other and other - one)


def _merge(copies: list[CardHolder]) -> CardHolder:
    return CardHolder(
        tuple(card for copy in copies for card in copy.cards),
        tuple(dict.fromkeys(address for copy in copies for address in copy.addresses)),
        tuple(address for copy in copies for address in copy.probable_addresses),
    )
