"""Finds the person or conversation that a caller named. It never guesses between two."""

import difflib
from collections.abc import Sequence
from typing import NotRequired, TypeVar

from typing_extensions import TypedDict

from macwright.appdata.contacts.addresses import dialable, is_complete, is_number, normalise_address
from macwright.appdata.contacts.names import name_key, resembles
from macwright.core.errors import ToolError
from macwright.core.results import omit_empty
from macwright.toolsets.messages.people.directory import Conversation, Directory, Person

Found = TypeVar("Found", bound=Person | Conversation)
_CANDIDATES_SHOWN = 20
_HANDLES_SHOWN = 8
_MISSPELLINGS_SHOWN = 5
_MISSPELLING_CUTOFF = 0.7
_MAX_ID_DIGITS = 15
_NOT_IN_HISTORY = "They are in Contacts, but not in this history. Check the name, or list the chats."


class MessagesCandidate(TypedDict):
    """A person or chat that a name may have meant, as an error lists it."""

    chat_id: NotRequired[int]
    """The chat's id. A person has none."""
    name: NotRequired[str]
    """The name of the person or chat."""
    is_group: NotRequired[bool]
    """It is a group chat."""
    handles: NotRequired[list[str]]
    """Their phone numbers and email addresses."""


def conversation_with_id(directory: Directory, chat_id: int) -> Conversation:
    if conversation := directory.conversation_of(chat_id):
        return conversation
    raise ToolError("not_found", f"There is no chat {chat_id}.", "List the chats to get their ids.")


def find_conversation(directory: Directory, typed: str) -> Conversation:
    """Find a conversation by an address or a name, else by its id, else by the start of a name."""
    conversations = directory.conversations
    if exact := _exact_matches(directory, typed, conversations):
        return _require_one(typed, exact, conversations, "chat")
    could_be_id = typed.isdecimal() and len(typed) <= _MAX_ID_DIGITS
    if could_be_id and (by_id := directory.conversation_of(int(typed))):
        return by_id
    partial = _partial_matches(typed, conversations)
    # "Dan" means a contact of that name who has no chat, rather than a Danielle who has one.
    if people := _exact_matches(directory, typed, [*directory.people, *directory.card_holders]):
        groups = [group for group in conversations if any(person in group.people for person in people)]
        candidates = [*groups, *partial]
        remedy = "Read one of the `candidates`, if one of them is meant." if candidates else _NOT_IN_HISTORY
        raise _not_found(f"There is no direct chat with {people[0].name}.", remedy, candidates)
    return _require_one(typed, partial, conversations, "chat")


def find_sender(directory: Directory, typed: str) -> Person:
    """Find someone who has a handle, by an address or a name, else by the start of a name."""
    senders = [person for person in directory.people if person.handle_ids]
    if exact := _exact_matches(directory, typed, senders):
        return _require_one(typed, exact, senders, "person")
    partial = _partial_matches(typed, senders)
    if holders := _exact_matches(directory, typed, directory.card_holders):
        raise _not_found(f"There is no message from {holders[0].name}.", _NOT_IN_HISTORY, partial)
    return _require_one(typed, partial, senders, "person")


def find_recipient(directory: Directory, typed: str) -> Person | Conversation:
    """Find the person or group to send to.

    This is stricter than for reading. Part of a name is never enough, and the result has only the addresses
    that were meant: the one typed, or those on the named card.
    """
    address = normalise_address(typed)
    if known := directory.known.matching(address):
        return Person(directory.person_at(known[0]).card_name, tuple(known))
    if is_complete(address) or is_number(address):
        return _new_recipient(directory, typed, address)
    groups = [conversation for conversation in directory.conversations if conversation.is_group]
    everyone: list[Person | Conversation] = [*directory.card_holders, *groups]
    exact = _exact_matches(directory, typed, everyone)
    if not exact and (partial := _partial_matches(typed, everyone)):
        cause = f"No person or group is called exactly {typed!r}."
        remedy = "Ask the user which of the `candidates` they mean, and give its name or handle."
        raise _not_found(cause, remedy, partial)
    return _require_one(typed, exact, everyone, "recipient")


def conversations_about(directory: Directory, typed: str) -> set[Conversation]:
    """Every conversation that has the text anywhere in its title, or in a member's name or address."""
    address = normalise_address(typed)
    parts = {name_key(typed), address, *directory.known.matching(address)}
    found = set()
    for conversation in directory.conversations:
        names = [name_key(conversation.title or "")]
        for person in conversation.people:
            names += person.aliases
            names += person.addresses
        if any(part in name for name in names for part in parts):
            found.add(conversation)
    return found


def _new_recipient(directory: Directory, typed: str, address: str) -> Person:
    """The person at an address that has never been messaged, with a name if exactly one card has it."""
    usable = dialable(address) if is_complete(address) else None
    if not usable:
        cause = f"{typed!r} has never been messaged, and is not a whole number with its country code."
        remedy = "Write it like +14155550123. A chat's id goes in `chat_id`."
        raise ToolError("invalid_argument", cause, remedy)
    holders = [
        holder
        for holder in directory.card_holders
        if usable in map(directory.known.completed, holder.addresses)
    ]
    return Person(holders[0].name if len(holders) == 1 else None, (usable,))


def _exact_matches(directory: Directory, typed: str, choices: Sequence[Found]) -> list[Found]:
    address = normalise_address(typed)
    addresses = {address, *directory.known.matching(address)}
    name = name_key(typed)
    by_address = [choice for choice in choices if not addresses.isdisjoint(_addresses(choice))]
    # A stranger can name a group after someone's number. That must not draw messages meant for them.
    if by_address or is_complete(address):
        return by_address
    return [choice for choice in choices if name in _aliases(choice)]


def _partial_matches(typed: str, choices: Sequence[Found]) -> list[Found]:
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
    return _member_addresses(choice) + identifiers


def _member_addresses(conversation: Conversation) -> list[str]:
    return [address for person in conversation.people for address in person.addresses]


def _aliases(choice: Person | Conversation) -> frozenset[str]:
    if isinstance(choice, Person):
        return choice.aliases
    titles = frozenset([name_key(choice.title)] if choice.title else [])
    if choice.is_group:
        # A group does not take its members' aliases, so that "Sam" stays one person.
        return titles
    return titles.union(*(person.aliases for person in choice.people))


def _require_one(typed: str, found: Sequence[Found], choices: Sequence[Found], kind: str) -> Found:
    """The one match. For several or none, raise an error that lists the candidates."""
    # An untitled group has no alias, but can be given by the whole name that results show for it.
    found = found or [choice for choice in choices if choice.name == typed]
    if len(found) == 1:
        return found[0]
    if found:
        cause = f"{typed!r} could be any of {len(found)}."
        remedy = "Choose one of the `candidates` by its handle or id, asking the user if it is not clear."
        raise ToolError("ambiguous", cause, remedy, candidates=_describe_candidates(found))
    by_name = {name_key(choice.name): choice for choice in choices}
    close_names = difflib.get_close_matches(
        name_key(typed), by_name, n=_MISSPELLINGS_SHOWN, cutoff=_MISSPELLING_CUTOFF
    )
    remedy = "Give a name from Contacts, a phone number or an email address, or list the chats."
    raise _not_found(f"No {kind} matches {typed!r}.", remedy, [by_name[name] for name in close_names])


def _not_found(cause: str, remedy: str, candidates: Sequence[Person | Conversation]) -> ToolError:
    if candidates:
        return ToolError("not_found", cause, remedy, candidates=_describe_candidates(candidates))
    return ToolError("not_found", cause, remedy)


def _describe_candidates(candidates: Sequence[Person | Conversation]) -> list[MessagesCandidate]:
    return [omit_empty(_describe(candidate)) for candidate in candidates[:_CANDIDATES_SHOWN]]


def _describe(candidate: Person | Conversation) -> MessagesCandidate:
    if isinstance(candidate, Person):
        return {"name": candidate.name, "handles": list(candidate.addresses)}
    return {
        "chat_id": candidate.id,
        "name": candidate.name,
        "is_group": candidate.is_group,
        "handles": _member_addresses(candidate)[:_HANDLES_SHOWN],
    }
