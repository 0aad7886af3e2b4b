"""People and conversations, made from handles, chat rows and contact cards.

One number can have a handle and a chat for each of iMessage, SMS and RCS, and one person several numbers.
Merging two people would show, or send, a message to the wrong one, so only firm evidence counts.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from macwright.appdata.contacts.address_book import Contact
from macwright.appdata.contacts.addresses import is_number, normalise_address
from macwright.appdata.contacts.known_addresses import KnownAddresses
from macwright.appdata.contacts.names import name_key, spelling_key, split_names
from macwright.toolsets.messages.people.card_holders import CardHolder, find_card_holders
from macwright.toolsets.messages.people.clusters import Clusters
from macwright.toolsets.messages.people.members import other_members, own_addresses
from macwright.toolsets.messages.store.chats import ChatRow, Roster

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
    spellings: frozenset[str] = frozenset()
    """Every name that they can be sent to by, as `spelling_key` gives it."""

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
    def addresses(self) -> list[str]:
        """Every address of every member."""
        return [address for person in self.people for address in person.addresses]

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
        self._listed: dict[int, list[str]] = defaultdict(list)
        for chat_id, handle_id in roster.members:
            if handle_id in self.handles:
                self._listed[chat_id].append(self.handles[handle_id].address)
        self._members = {chat.id: other_members(chat, self._listed[chat.id]) for chat in roster.chats}

        stored = {handle.address for handle in roster.handles}
        stored.update(address for members in self._members.values() for address in members)
        self._normalised = {address: normalise_address(address) for address in sorted(stored)}
        own = own_addresses(roster.chats)
        # An address that is named only once may be a borrowed SIM card, and someone else's.
        self._own = {address for address, count in own.items() if count > 1}
        direct_chats = [chat for chat in roster.chats if not chat.is_group]
        self.known = KnownAddresses(
            self._normalised.values(),
            own=[*own, *(address for card in cards if card.is_me for address in card.addresses)],
            correspondents=[address for chat in direct_chats for address in self.recipients_of(chat)],
            on_cards=[address for card in cards for address in card.addresses],
        )

        self._holders = find_card_holders(cards, self.known)
        self._holders_of: dict[str, list[CardHolder]] = defaultdict(list)
        self._probable_holders_of: dict[str, list[CardHolder]] = defaultdict(list)
        for holder in self._holders:
            for address in holder.addresses:
                self._holders_of[address].append(holder)
            for address in holder.probable_addresses:
                self._probable_holders_of[address].append(holder)

        self.people = self._find_people()
        self._by_address = {
            address: person for person in reversed(self.people) for address in person.addresses
        }
        self.conversations = self._find_conversations()
        self._by_chat = {chat.id: found for found in self.conversations for chat in found.chats}

    def addresses_in(self, chat: ChatRow) -> list[str]:
        """The addresses of a chat's members other than the user, as stored."""
        return self._members[chat.id]

    def recipients_of(self, chat: ChatRow) -> tuple[str, ...]:
        """The normalised addresses that a message in this chat row goes to."""
        return tuple(dict.fromkeys(self._normalised[address] for address in self._members[chat.id]))

    def is_own(self, address: str) -> bool:
        """Whether a normalised address is one that the user writes from."""
        return address in self._own

    def lists_someone_else(self, chat: ChatRow) -> bool:
        """Whether a direct chat has members, and the address in its GUID is not one of them."""
        listed = self._listed[chat.id]
        return bool(listed) and not set(self._members[chat.id]) <= set(listed)

    def person_at(self, address: str) -> Person:
        """The person who has this address. An unknown address gives a person with no name."""
        normalised = self._normalised.get(address) or normalise_address(address)
        return self._by_address.get(normalised) or Person(None, (normalised,))

    def interchangeable_with(self, address: str) -> tuple[str, ...]:
        """This normalised address and its person's others, except any that is on different cards."""
        holders = self._holders_of[address]
        return tuple(
            other
            for other in self.person_at(address).addresses
            if not holders or self._holders_of[other] in ([], holders)
        )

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
        return [self._person_on_card(holder) for holder in self._holders]

    def _person_on_card(self, holder: CardHolder) -> Person:
        """Addresses that are also someone else's count only if the card has no others."""
        addresses = self._unshared(holder) or holder.addresses
        aliases = frozenset(map(name_key, holder.spellings))
        spellings = holder.spellings
        if len(addresses) > 1 and len(names := split_names(holder.name)) > 1:
            # The card "Mum & Dad" does not say which of its numbers is Mum's.
            spellings -= set(map(spelling_key, names))
        return Person(holder.name, tuple(addresses), aliases, spellings=spellings)

    def _unshared(self, holder: CardHolder) -> list[str]:
        """The holder's addresses, without the user's own and those on another card, such as a home phone."""
        return [
            address
            for address in holder.addresses
            if len(self._holders_of[address]) == 1 and (holder.is_me or address not in self._own)
        ]

    def _find_people(self) -> list[Person]:
        in_use = dict.fromkeys(self._normalised.values())
        links = Clusters(in_use)
        handle_ids = defaultdict(set)
        for handle in self.roster.handles:
            address = self._normalised[handle.address]
            handle_ids[address].add(handle.id)
            links.share(address, handle.person_centric_id)
        # An SMS handle may lack the country code that the same number has on iMessage.
        same_numbers = [{address, *self.known.certain(address)} for address in filter(is_number, in_use)]
        clusters = Clusters(in_use)
        for spellings in same_numbers:
            if len(spellings) > 1:
                links.join(spellings)
                clusters.join(spellings)
        for linked in links.groups():
            if len(linked) > 1 and self._could_be_one_person(linked):
                clusters.join(linked)
        for holder in self._holders:
            if len(split_names(holder.name)) == 1:  # A card such as "Mum & Dad" holds two people.
                clusters.join(address for address in self._unshared(holder) if address in in_use)

        people = []
        for addresses in clusters.groups():
            ids = (handle_id for address in addresses for handle_id in handle_ids[address])
            people.append(self._person(addresses, ids))
        return people

    def _could_be_one_person(self, addresses: list[str]) -> bool:
        """False if Contacts gives the addresses to different people, whatever Apple's links say."""
        holders = [set(self._holders_of[address]) for address in addresses if self._holders_of[address]]
        return not holders or bool(set.intersection(*holders))

    def _person(self, addresses: list[str], handle_ids: Iterable[int]) -> Person:
        certain = [holder for address in addresses for holder in self._holders_of[address]]
        holders = certain or [
            holder for address in addresses for holder in self._probable_holders_of[address]
        ]
        if not holders:
            return Person(None, tuple(addresses), handle_ids=frozenset(handle_ids))
        name = " or ".join(sorted({holder.name for holder in holders})) or None
        names = {name or "", *(spelling for holder in holders for spelling in holder.spellings)}
        aliases = frozenset(map(name_key, names)) - {""}
        spellings = frozenset(spelling for holder in certain for spelling in holder.spellings)
        return Person(name, tuple(addresses), aliases, frozenset(handle_ids), spellings)

    def _find_conversations(self) -> list[Conversation]:
        people_in = {
            chat_id: list(dict.fromkeys(map(self.person_at, members)))
            for chat_id, members in self._members.items()
        }
        clusters = Clusters(self.chats)
        for chat in self.roster.chats:
            if not chat.is_group:
                clusters.share(chat.id, frozenset(people_in[chat.id]))
                continue
            clusters.share(chat.id, chat.chat_identifier)
            if chat.group_id:
                for person in people_in[chat.id]:  # Rows with nobody in common are never one group.
                    clusters.share(chat.id, (chat.group_id, person))
        for chat_id, identifier in self.roster.lookups:
            if chat_id in self.chats and self.chats[chat_id].is_group:
                clusters.share(chat_id, identifier)
        conversations = []
        for chat_ids in clusters.groups():
            chats = tuple(self.chats[chat_id] for chat_id in chat_ids)
            people = dict.fromkeys(person for chat_id in chat_ids for person in people_in[chat_id])
            conversations.append(Conversation(chats, tuple(people)))
        return conversations
