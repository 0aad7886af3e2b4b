"""People and conversations, made from handles, chat rows and contact cards.

One number can have a handle and a chat for each of iMessage, SMS and RCS, and one person several numbers.
Merging two people would show, or send, a message to the wrong one, so only firm evidence counts.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, TypeVar

from macwright.appdata.contacts.address_book import Contact
from macwright.appdata.contacts.addresses import KnownAddresses, normalise_address
from macwright.appdata.contacts.names import name_key
from macwright.toolsets.messages.store.chats import ChatRow, Roster

Item = TypeVar("Item", bound=Hashable)
_NAMES_IN_A_TITLE = 4


@dataclass(frozen=True, eq=False)
class Person:
    """One person, with all of their phone numbers and email addresses."""

    card_name: str | None
    """Their name in Contacts, if they have a card."""
    addresses: tuple[str, ...]
    aliases: frozenset[str] = frozenset()
    """Every name that they can be found by, as `name_key` gives it."""
    handle_ids: frozenset[int] = frozenset()

    @property
    def name(self) -> str:
        return self.card_name or self.addresses[0]


@dataclass(frozen=True, eq=False)
class Conversation:
    """The chat rows that are one conversation to the user, and the other people in it."""

    chats: tuple[ChatRow, ...]
    people: tuple[Person, ...]

    @property
    def id(self) -> int:
        return self.chats[0].id

    @property
    def chat_ids(self) -> frozenset[int]:
        return frozenset(chat.id for chat in self.chats)

    @property
    def is_group(self) -> bool:
        return self.chats[0].is_group

    @property
    def title(self) -> str | None:
        """The name that someone gave it, as opposed to one made from its members."""
        return next((chat.display_name for chat in reversed(self.chats) if chat.display_name), None)

    @property
    def name(self) -> str:
        """The name to show. For a direct chat, a name from Contacts comes before any title."""
        if not self.is_group and self.people and self.people[0].card_name:
            return self.people[0].card_name
        members = ", ".join([person.name for person in self.people[:_NAMES_IN_A_TITLE]])
        if len(self.people) > _NAMES_IN_A_TITLE:
            members += f" and {len(self.people) - _NAMES_IN_A_TITLE} more"
        return self.title or members or self.chats[0].chat_identifier or f"Chat {self.id}"


class Directory:
    """Every person and conversation in a database. It is built again when the roster or Contacts changes."""

    def __init__(self, roster: Roster, cards: Sequence[Contact]) -> None:
        self.roster = roster
        self.handles = {handle.id: handle for handle in roster.handles}
        self.chats = {chat.id: chat for chat in roster.chats}
        self._members: dict[int, list[str]] = defaultdict(list)
        for chat_id, handle_id in roster.members:
            if handle_id in self.handles:
                self._members[chat_id].append(self.handles[handle_id].address)

        stored = {handle.address for handle in roster.handles}
        stored.update(address for chat in roster.chats for address in self.addresses_in(chat))
        self._normalised = {address: normalise_address(address) for address in sorted(stored)}
        self.known = KnownAddresses(self._normalised.values())

        self._cards = [(card, self._known_forms(card)) for card in cards]
        self._cards_by_address: dict[str, list[Contact]] = defaultdict(list)
        for card, addresses in self._cards:
            for address in addresses:
                self._cards_by_address[address].append(card)

        self.people = self._find_people()
        self._by_address = {
            address: person for person in reversed(self.people) for address in person.addresses
        }
        self.conversations = self._find_conversations()
        self._by_chat = {chat.id: found for found in self.conversations for chat in found.chats}

    def addresses_in(self, chat: ChatRow) -> list[str]:
        """The addresses of a chat's members, as stored. A direct chat that lists none has its identifier."""
        if members := self._members.get(chat.id):
            return members
        if chat.chat_identifier and not chat.is_group:
            return [chat.chat_identifier]
        return []

    def person_at(self, address: str) -> Person:
        """The person who has this address. An unknown address gives a person with no name."""
        normalised = self._normalised.get(address) or normalise_address(address)
        return self._by_address.get(normalised) or Person(None, (normalised,))

    def person_with(self, handle_id: int) -> Person | None:
        handle = self.handles.get(handle_id)
        return self.person_at(handle.address) if handle else None

    def conversation_of(self, chat_id: int) -> Conversation | None:
        return self._by_chat.get(chat_id)

    @cached_property
    def card_holders(self) -> list[Person]:
        """A person for each contact card, with only that card's addresses.

        This is what a name means when sending. Unlike in `people`, no linked handles are merged in.
        """
        clusters = _Clusters(range(len(self._cards)))
        for position, (card, addresses) in enumerate(self._cards):
            for address in addresses:
                clusters.share(position, (card.name, address))  # One card can be in two accounts.
        return [self._card_holder(positions) for positions in clusters.groups()]

    def _card_holder(self, positions: list[int]) -> Person:
        """The person for the copies of one card. Shared addresses count only if they have no others."""
        copies = [self._cards[position] for position in positions]
        cards = [card for card, _ in copies]
        addresses = list(dict.fromkeys(address for _, on_card in copies for address in on_card))
        unshared = [address for address in addresses if not self._is_shared(address)]
        aliases = frozenset(alias for card in cards for alias in card.aliases)
        return Person(cards[0].name, tuple(unshared or addresses), aliases)

    def _is_shared(self, address: str) -> bool:
        """Whether an address is on two people's cards, as a home phone may be."""
        return len({card.name for card in self._cards_by_address[address]}) > 1

    def _known_forms(self, card: Contact) -> list[str]:
        """A card's addresses as the database spells them, or as the card does if they were never used."""
        forms = []
        for address in card.addresses:
            forms += self.known.matching(address) or [address]
        return forms

    def _find_people(self) -> list[Person]:
        in_use = dict.fromkeys(self._normalised.values())
        clusters = _Clusters(in_use)
        handle_ids = defaultdict(set)
        for handle in self.roster.handles:
            address = self._normalised[handle.address]
            handle_ids[address].add(handle.id)
            clusters.share(address, handle.person_centric_id)
        for address in filter(str.isdecimal, in_use):
            # An SMS handle may lack the country code that the same number has on iMessage.
            clusters.join(self.known.matching(address))
        for _, addresses in self._cards:
            clusters.join(
                address for address in addresses if address in in_use and not self._is_shared(address)
            )

        people = []
        for addresses in clusters.groups():
            cards = [card for address in addresses for card in self._cards_by_address[address]]
            name = " or ".join(sorted({card.name for card in cards})) or None
            aliases = {alias for card in cards for alias in card.aliases} | {name_key(name or "")}
            ids = frozenset(handle_id for address in addresses for handle_id in handle_ids[address])
            people.append(Person(name, tuple(addresses), frozenset(aliases - {""}), ids))
        return people

    def _find_conversations(self) -> list[Conversation]:
        clusters = _Clusters(self.chats)
        for chat in self.roster.chats:
            if chat.is_group:
                clusters.share(chat.id, chat.chat_identifier)
            elif addresses := self.addresses_in(chat):
                clusters.share(chat.id, self.person_at(addresses[0]))
        for chat_id, identifier in self.roster.lookups:
            if chat_id in self.chats and self.chats[chat_id].is_group:
                clusters.share(chat_id, identifier)
        conversations = []
        for chat_ids in clusters.groups():
            chats = tuple(self.chats[chat_id] for chat_id in chat_ids)
            people = dict.fromkeys(
                self.person_at(member) for chat in chats for member in self.addresses_in(chat)
            )
            conversations.append(Conversation(chats, tuple(people)))
        return conversations


class _Clusters(Generic[Item]):
    """A union-find structure: it groups items that are joined directly or share some evidence."""

    def __init__(self, items: Iterable[Item]) -> None:
        self._parent = {item: item for item in items}
        self._first_with: dict[Hashable, Item] = {}

    def join(self, items: Iterable[Item]) -> None:
        roots = [self._root(item) for item in items]
        for root in roots:
            self._parent[root] = roots[0]

    def share(self, item: Item, evidence: Hashable) -> None:
        """Join an item to the others that have the same evidence. Empty evidence joins nothing."""
        if evidence:
            first = self._first_with.setdefault(evidence, item)
            self.join((first, item))

    def groups(self) -> list[list[Item]]:
        """The groups, and the items in each, in the order that the items were given."""
        groups = defaultdict(list)
        for item in self._parent:
            groups[self._root(item)].append(item)
        return list(groups.values())

    def _root(self, item: Item) -> Item:
        while self._parent[item] != item:
            item = self._parent[item]
        return item
