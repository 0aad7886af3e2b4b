"""Finds the person or conversation to read. Part of a name is enough, but it never guesses between two."""

from collections.abc import Callable, Sequence

from macwright.appdata.contacts.addresses import is_complete, normalise_address
from macwright.appdata.contacts.names import name_key, resembles, spelling_key, split_names
from macwright.core.errors import ToolError
from macwright.toolsets.messages.people.candidates import Found, not_found, require_one
from macwright.toolsets.messages.people.directory import Conversation, Directory, Person
from macwright.toolsets.messages.people.members import is_stray

IsCalled = Callable[[Person, str], bool]
_MAX_ID_DIGITS = 15
_NOT_IN_HISTORY = "They are in Contacts, but not in this history. Check the name, or list the chats."


def conversation_with_id(directory: Directory, chat_id: int) -> Conversation:
    if conversation := directory.conversation_of(chat_id):
        return conversation
    raise ToolError("not_found", f"There is no chat {chat_id}.", "List the chats to get their ids.")


def find_conversation(directory: Directory, typed: str) -> Conversation:
    """Find a conversation by an address or a name, else by its id, else by the start of a name."""
    conversations = directory.conversations
    if exact := _exact_matches(directory, typed, conversations):
        real = [found for found in exact if not all(map(is_stray, found.chats))]
        return require_one(typed, real or exact, conversations, "chat")
    could_be_id = typed.isdecimal() and len(typed) <= _MAX_ID_DIGITS
    if could_be_id and (by_id := directory.conversation_of(int(typed))):
        return by_id
    partial = partial_matches(typed, conversations)
    # "Dan" means a contact of that name who has no chat, rather than a Danielle who has one.
    if people := _exact_matches(directory, typed, [*directory.people, *directory.card_holders]):
        groups = [group for group in conversations if any(person in group.people for person in people)]
        candidates = [*groups, *partial]
        remedy = "Read one of the `candidates`, if one of them is meant." if candidates else _NOT_IN_HISTORY
        raise not_found(f"There is no direct chat with {people[0].name}.", remedy, candidates)
    # An untitled group has no alias. It goes by its members, or by the name that results show for it.
    groups = groups_of(directory, typed)
    untitled = [group for group in groups if not group.title]
    shown = [conversation for conversation in conversations if conversation.name == typed]
    return require_one(typed, shown or untitled or partial or groups, conversations, "chat")


def find_sender(directory: Directory, typed: str) -> Person:
    """Find someone who has a handle, by an address or a name, else by the start of a name."""
    senders = [person for person in directory.people if person.handle_ids]
    if exact := _exact_matches(directory, typed, senders):
        return require_one(typed, exact, senders, "person")
    partial = partial_matches(typed, senders)
    if holders := _exact_matches(directory, typed, directory.card_holders):
        raise not_found(f"There is no message from {holders[0].name}.", _NOT_IN_HISTORY, partial)
    return require_one(typed, partial, senders, "person")


def conversations_about(directory: Directory, typed: str) -> set[Conversation]:
    """Every conversation that has the text anywhere in its title, or in a member's name or address."""
    address = normalise_address(typed)
    parts = {name_key(typed), address, *directory.known.matching(address, typed)}
    found = set()
    for conversation in directory.conversations:
        names = [name_key(conversation.title or "")]
        for person in conversation.people:
            names += person.aliases
            names += person.addresses
        if any(part in name for name in names for part in parts):
            found.add(conversation)
    return found


def groups_of(directory: Directory, typed: str, is_called: IsCalled | None = None) -> list[Conversation]:
    """The groups whose members are just the people named, in any order, as in "Liz & Josh"."""
    names = [name for name in split_names(typed) if name.lower() != "me"]
    return [
        group
        for group in directory.conversations
        if group.is_group
        and len(names) > 1
        and _with_one_name_each(names, group.people, is_called or _is_called)
    ]


def _is_called(person: Person, typed: str) -> bool:
    name = name_key(typed)
    return normalise_address(typed) in person.addresses or any(
        resembles(name, each) for each in person.aliases
    )


def _exact_matches(directory: Directory, typed: str, choices: Sequence[Found]) -> list[Found]:
    address = normalise_address(typed)
    addresses = {address, *directory.known.matching(address, typed)}
    name = name_key(typed)
    by_address = [choice for choice in choices if not addresses.isdisjoint(_addresses(choice))]
    # A stranger can name a group after someone's number. That must not draw messages meant for them.
    if by_address or is_complete(address):
        return by_address
    named = [choice for choice in choices if name in _aliases(choice)]
    # With cards for both Ba and Bà, each whole name means its own.
    if len({spelling_key(choice.name) for choice in named if name_key(choice.name) == name}) > 1:
        return [choice for choice in named if spelling_key(choice.name) == spelling_key(typed)] or named
    return named


def partial_matches(typed: str, choices: Sequence[Found]) -> list[Found]:
    """The choices with a name that resembles the one typed, whatever the accents."""
    name = name_key(typed)
    if not name or is_complete(normalise_address(typed)):
        return []
    return [choice for choice in choices if any(resembles(name, alias) for alias in _aliases(choice))]


def _addresses(choice: Person | Conversation) -> Sequence[str]:
    if isinstance(choice, Person):
        return choice.addresses
    identifiers = [
        name.lower() for chat in choice.chats for name in (chat.guid, chat.chat_identifier) if name
    ]
    if choice.is_group:
        return identifiers
    return choice.addresses + identifiers


def _aliases(choice: Person | Conversation) -> frozenset[str]:
    if isinstance(choice, Person):
        return choice.aliases
    titles = frozenset([name_key(choice.title)] if choice.title else [])
    if choice.is_group:
        # A group does not take its members' aliases, so that "Sam" stays one person.
        return titles
    return titles.union(*(person.aliases for person in choice.people))


def _with_one_name_each(names: list[str], people: Sequence[Person], is_called: IsCalled) -> bool:
    """Whether the names and the people pair off. Two members may have the same first name."""
    name_of: dict[Person, int] = {}

    def assign(position: int, tried: set[Person]) -> bool:
        for person in people:
            if person not in tried and is_called(person, names[position]):
                tried.add(person)
                if person not in name_of or assign(name_of[person], tried):
                    name_of[person] = position
                    return True
        return False

    return len(names) == len(people) and all(assign(position, set()) for position in range(len(names)))
