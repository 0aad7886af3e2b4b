"""From what a caller typed to one person or conversation. It never guesses between two."""

import difflib
from collections.abc import Sequence
from typing import TypeVar

from macwright.appdata.contacts.addresses import dialable, is_complete, is_number, normalise_address
from macwright.appdata.contacts.names import name_key, resembles
from macwright.core.errors import ToolError
from macwright.core.results import Json, omit_empty
from macwright.toolsets.messages.people.directory import Conversation, Directory, Person

Found = TypeVar("Found", bound=Person | Conversation)
_CANDIDATES_SHOWN = 20
_NEVER = "They are in Contacts, but not in this history."


def conversation_with_id(directory: Directory, chat_id: int) -> Conversation:
    if conversation := directory.conversation_of(chat_id):
        return conversation
    raise ToolError("not_found", f"There is no chat {chat_id}.", "List the chats to get their ids.")


def find_conversation(directory: Directory, typed: str) -> Conversation:
    conversations = directory.conversations
    exact = _exactly(directory, typed, conversations)
    if (
        not exact
        and typed.isdecimal()
        and len(typed) < 16
        and (by_id := directory.conversation_of(int(typed)))
    ):
        return by_id
    # Someone who is called exactly this is meant, though only another, whose name starts so, has a chat.
    if not exact and (people := _exactly(directory, typed, [*directory.people, *directory.card_holders])):
        groups = [group for group in conversations if any(person in group.people for person in people)]
        cause = f"There is no direct chat with {people[0].name}."
        remedy = "Read one of the `candidates`, if one of them is meant."
        candidates = _describe([*groups, *_roughly(typed, conversations)])
        raise ToolError(
            "not_found", cause, remedy if candidates else _NEVER, **omit_empty({"candidates": candidates})
        )
    return _only(typed, exact or _roughly(typed, conversations), conversations, "chat")


def find_sender(directory: Directory, typed: str) -> Person:
    senders = [person for person in directory.people if person.handle_ids]
    exact = _exactly(directory, typed, senders)
    if not exact and (holders := _exactly(directory, typed, directory.card_holders)):
        candidates = omit_empty({"candidates": _describe(_roughly(typed, senders))})
        raise ToolError("not_found", f"There is no message from {holders[0].name}.", _NEVER, **candidates)
    return _only(typed, exact or _roughly(typed, senders), senders, "person")


def find_recipient(directory: Directory, typed: str) -> Person | Conversation:
    """Stricter than for reading. Part of a name is never enough, and the result has only the addresses that
    were meant: the one typed, or those on the named card."""
    address = normalise_address(typed)
    if known := directory.known.matching(address):
        return Person(directory.person_at(known[0]).card_name, tuple(known))
    if is_complete(address) or is_number(address):
        if not (usable := is_complete(address) and dialable(address)):
            cause = f"{typed!r} has never been messaged, and is not a whole number with its country code."
            raise ToolError(
                "invalid_argument", cause, "Write it like +14155550123. A chat's id goes in `chat_id`."
            )
        holders = [
            holder
            for holder in directory.card_holders
            if usable in map(directory.known.completed, holder.addresses)
        ]
        return Person(holders[0].name if len(holders) == 1 else None, (usable,))
    groups = [conversation for conversation in directory.conversations if conversation.is_group]
    everyone: list[Person | Conversation] = [*directory.card_holders, *groups]
    found = _exactly(directory, typed, everyone)
    if not found and (similar := _roughly(typed, everyone)):
        cause = f"No person or group is called exactly {typed!r}."
        remedy = "Ask the user which of the `candidates` they mean, and give its name or handle."
        raise ToolError("not_found", cause, remedy, candidates=_describe(similar))
    return _only(typed, found, everyone, "recipient")


def conversations_about(directory: Directory, typed: str) -> set[Conversation]:
    """Loosest of all: part of a title, or of any member's name or address."""
    address = normalise_address(typed)
    parts = {name_key(typed), address, *directory.known.matching(address)}
    return {
        conversation
        for conversation in directory.conversations
        for name in (
            name_key(conversation.title or ""),
            *(name for person in conversation.people for name in (*person.aliases, *person.addresses)),
        )
        if any(part in name for part in parts)
    }


def _exactly(directory: Directory, typed: str, choices: Sequence[Found]) -> list[Found]:
    address = normalise_address(typed)
    addresses = {address, *directory.known.matching(address)}
    name = name_key(typed)
    by_address = [choice for choice in choices if not addresses.isdisjoint(_addresses(choice))]
    # A stranger can name a group after someone's number. That must not draw messages meant for them.
    if by_address or is_complete(address):
        return by_address
    return [choice for choice in choices if name in _aliases(choice)]


def _roughly(typed: str, choices: Sequence[Found]) -> list[Found]:
    name = name_key(typed)
    if not name or is_complete(normalise_address(typed)):
        return []
    return [choice for choice in choices if any(resembles(name, alias) for alias in _aliases(choice))]


def _addresses(choice: Person | Conversation) -> Sequence[str]:
    if isinstance(choice, Person):
        return choice.addresses
    own = [] if choice.is_group else [address for person in choice.people for address in person.addresses]
    return own + [name.lower() for chat in choice.chats for name in (chat.guid, chat.chat_identifier) if name]


def _aliases(choice: Person | Conversation) -> frozenset[str]:
    if isinstance(choice, Person):
        return choice.aliases
    if choice.is_group:
        # An untitled group answers to its members' names only in full, so that "Sam" stays one person.
        return frozenset([name_key(choice.title)] if choice.title else [])
    title = [name_key(choice.title)] if choice.title else []
    return frozenset(title).union(*(person.aliases for person in choice.people))


def _only(typed: str, found: Sequence[Found], choices: Sequence[Found], kind: str) -> Found:
    found = found or [choice for choice in choices if choice.name == typed]
    if len(found) == 1:
        return found[0]
    if found:
        remedy = "Choose one of the `candidates` by its handle or id, asking the user if it is not clear."
        raise ToolError(
            "ambiguous", f"{typed!r} could be any of {len(found)}.", remedy, candidates=_describe(found)
        )
    by_name = {name_key(choice.name): choice for choice in choices}
    close = [by_name[name] for name in difflib.get_close_matches(name_key(typed), by_name, n=5, cutoff=0.7)]
    remedy = "Give a name from Contacts, a phone number or an email address, or list the chats."
    raise ToolError(
        "not_found", f"No {kind} matches {typed!r}.", remedy, **omit_empty({"candidates": _describe(close)})
    )


def _describe(found: Sequence[Person | Conversation]) -> list[Json]:
    return [
        omit_empty({"name": choice.name, "handles": list(choice.addresses)})
        if isinstance(choice, Person)
        else omit_empty(
            {
                "chat_id": choice.id,
                "name": choice.name,
                "is_group": choice.is_group,
                "handles": [address for person in choice.people for address in person.addresses][:8],
            }
        )
        for choice in found[:_CANDIDATES_SHOWN]
    ]
