"""People and conversations, made from handles, chat rows and cards.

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
    card_name: str | None
    addresses: tuple[str, ...]
    aliases: frozenset[str] = frozenset()
    handle_ids: frozenset[int] = frozenset()

    @property
    def name(self) -> str:
        return self.card_name or self.addresses[0]


@dataclass(frozen=True, eq=False)
class Conversation:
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
        names = [person.name for person in self.people]
        if not self.is_group and self.people and self.people[0].card_name:
            return names[0]
        more = f" and {len(names) - _NAMES_IN_A_TITLE} more" if len(names) > _NAMES_IN_A_TITLE else ""
        members = ", ".join(names[:_NAMES_IN_A_TITLE]) + more
        return self.title or members or self.chats[0].chat_identifier or f"Chat {self.id}"


class Directory:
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
        self._normal = {address: normalise_address(address) for address in sorted(stored)}
        self.known = KnownAddresses(self._normal.values())
        self._cards = [(card, self._known_forms(card)) for card in cards]
        self._cards_at: dict[str, list[Contact]] = defaultdict(list)
        for card, addresses in self._cards:
            for address in addresses:
                self._cards_at[address].append(card)
        self.people = self._find_people()
        self._by_address = {
            address: person for person in reversed(self.people) for address in person.addresses
        }
        self.conversations = self._find_conversations()
        self._by_chat = {chat.id: found for found in self.conversations for chat in found.chats}

    def addresses_in(self, chat: ChatRow) -> list[str]:
        """A chat's members, as stored."""
        listed = self._members.get(chat.id, [])
        return listed if listed or chat.is_group or not chat.chat_identifier else [chat.chat_identifier]

    def person_at(self, address: str) -> Person:
        normal = self._normal.get(address) or normalise_address(address)
        return self._by_address.get(normal) or Person(None, (normal,))

    def person_with(self, handle_id: int) -> Person | None:
        handle = self.handles.get(handle_id)
        return self.person_at(handle.address) if handle else None

    def conversation_of(self, chat_id: int) -> Conversation | None:
        return self._by_chat.get(chat_id)

    @cached_property
    def card_holders(self) -> list[Person]:
        """Whom a name means when sending: each card with its own addresses, and nothing merged into it."""
        same = _Clusters(range(len(self._cards)))
        for at, (card, addresses) in enumerate(self._cards):
            for address in addresses:
                same.share(at, (card.name, address))  # One card, in two accounts.
        holders = []
        for group in same.groups():
            cards = [self._cards[at][0] for at in group]
            addresses = list(dict.fromkeys(address for at in group for address in self._cards[at][1]))
            own = [address for address in addresses if not self._is_shared(address)]
            aliases = frozenset(alias for card in cards for alias in card.aliases)
            holders.append(Person(cards[0].name, tuple(own or addresses), aliases))
        return holders

    def _is_shared(self, address: str) -> bool:
        """Whether it is on two people's cards, as a home phone may be."""
        return len({card.name for card in self._cards_at[address]}) > 1

    def _known_forms(self, card: Contact) -> list[str]:
        return [known for given in card.addresses for known in self.known.matching(given) or [given]]

    def _find_people(self) -> list[Person]:
        in_use = dict.fromkeys(self._normal.values())
        same, handle_ids = _Clusters(in_use), defaultdict(set)
        for handle in self.roster.handles:
            handle_ids[self._normal[handle.address]].add(handle.id)
            same.share(self._normal[handle.address], handle.person_centric_id)
        for address in filter(str.isdecimal, in_use):
            # An SMS handle may lack the country code that its iMessage twin has.
            same.join(self.known.matching(address))
        for _, addresses in self._cards:
            same.join(address for address in addresses if address in in_use and not self._is_shared(address))

        people = []
        for addresses in same.groups():
            cards = [card for address in addresses for card in self._cards_at[address]]
            name = " or ".join(sorted({card.name for card in cards})) or None
            aliases = {alias for card in cards for alias in card.aliases} | {name_key(name or "")}
            ids = frozenset(handle_id for address in addresses for handle_id in handle_ids[address])
            people.append(Person(name, tuple(addresses), frozenset(aliases - {""}), ids))
        return people

    def _find_conversations(self) -> list[Conversation]:
        same = _Clusters(self.chats)
        for chat in self.roster.chats:
            if chat.is_group:
                same.share(chat.id, chat.chat_identifier)
            elif addresses := self.addresses_in(chat):
                same.share(chat.id, self.person_at(addresses[0]))
        for chat_id, identifier in self.roster.lookups:
            if chat_id in self.chats and self.chats[chat_id].is_group:
                same.share(chat_id, identifier)
        conversations = []
        for chat_ids in same.groups():
            chats = tuple(self.chats[chat_id] for chat_id in chat_ids)
            people = dict.fromkeys(
                self.person_at(member) for chat in chats for member in self.addresses_in(chat)
            )
            conversations.append(Conversation(chats, tuple(people)))
        return conversations


class _Clusters(Generic[Item]):
    """Items that are joined directly, or through something that they share, in their first order."""

    def __init__(self, items: Iterable[Item]) -> None:
        self._leader = {item: item for item in items}
        self._first_with: dict[Hashable, Item] = {}

    def join(self, items: Iterable[Item]) -> None:
        leaders = [self._find(item) for item in items]
        for leader in leaders:
            self._leader[leader] = leaders[0]

    def share(self, item: Item, evidence: Hashable) -> None:
        if evidence:
            self.join((self._first_with.setdefault(evidence, item), item))

    def groups(self) -> list[list[Item]]:
        groups = defaultdict(list)
        for item in self._leader:
            groups[self._find(item)].append(item)
        return list(groups.values())

    def _find(self, item: Item) -> Item:
        while self._leader[item] != item:
            item = self._leader[item]
        return item
