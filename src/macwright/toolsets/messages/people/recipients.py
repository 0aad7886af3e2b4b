"""Finds the person or group to send to. What is only likely is a candidate in an error, never a result."""

from macwright.appdata.contacts.addresses import is_complete, is_number, normalise_address
from macwright.appdata.contacts.names import name_key, spelling_key
from macwright.core.errors import ToolError
from macwright.toolsets.messages.people.candidates import describe_candidates, not_found, require_one
from macwright.toolsets.messages.people.directory import Conversation, Directory, Person
from macwright.toolsets.messages.people.lookup import groups_of, partial_matches

Recipient = Person | Conversation


def find_recipient(directory: Directory, typed: str) -> Recipient:
    """A group, or a person with only the addresses that were meant: the one typed, or those on their card."""
    address = normalise_address(typed)
    if is_complete(address) or is_number(address):
        return _person_at(directory, typed, address)
    groups = [conversation for conversation in directory.conversations if conversation.is_group]
    everyone: list[Recipient] = [*directory.card_holders, *groups]
    exact = (
        [group for group in groups if _has_identifier(group, typed)]
        or _called(typed, everyone)
        or [group for group in groups_of(directory, typed, _is_called_exactly) if not group.title]
        or [group for group in groups if group.name == typed and len(group.people) > 1]
    )
    if not exact and (similar := [*partial_matches(typed, everyone), *groups_of(directory, typed)]):
        cause = f"No person or group is called exactly {typed!r}."
        remedy = "Ask the user which of the `candidates` they mean, and give its name or handle."
        raise not_found(cause, remedy, list(dict.fromkeys(similar)))
    return require_one(typed, exact, everyone, "recipient")


def incomplete_number(directory: Directory, cause: str, numbers: list[str]) -> ToolError:
    """The error for numbers whose country is unknown, with those in the history that they could be."""
    remedy = "Ask the user for the number with its country code, such as +14155550123."
    similar = [known for number in numbers for known in directory.known.matching(number)]
    if candidates := [Person(directory.person_at(known).card_name, (known,)) for known in similar]:
        remedy += " It may be one of the `candidates`."
        return ToolError("invalid_argument", cause, remedy, candidates=describe_candidates(candidates))
    return ToolError("invalid_argument", cause, remedy)


def _person_at(directory: Directory, typed: str, address: str) -> Person:
    known = directory.known
    if is_complete(address) and address in known:
        addresses = [address]
    elif full := known.in_full(address):
        addresses = [full]
    elif certain := known.certain(address, typed):
        addresses = certain
    elif address in known:  # A short code, for example.
        addresses = [address]
    else:
        cause = f"{typed!r} is not a whole number with its country code. A chat's id goes in `chat_id`."
        raise incomplete_number(directory, cause, [address])
    return Person(_name_at(directory, addresses[0]), tuple(addresses))


def _name_at(directory: Directory, address: str) -> str | None:
    """The name for an address. One that was never messaged has a name if exactly one card has it."""
    if address in directory.known:
        return directory.person_at(address).card_name
    names = [holder.name for holder in directory.card_holders if address in holder.addresses]
    return names[0] if len(names) == 1 else None


def _has_identifier(group: Conversation, typed: str) -> bool:
    identifiers = {name.lower() for chat in group.chats for name in (chat.guid, chat.chat_identifier)}
    return typed.lower() in identifiers


def _called(typed: str, everyone: list[Recipient]) -> list[Recipient]:
    """Everyone who has exactly this name. Cards that lead to the same addresses count once."""
    spelling = spelling_key(typed)
    called = [each for each in everyone if spelling in _spellings(each)]
    if called and not any(spelling == spelling_key(each.name) for each in called):
        # People leave accents out, so "Jose" alone does not choose Jose Ruiz over José García.
        called += [each for each in everyone if spelling in map(name_key, _spellings(each))]
    distinct: dict[object, Recipient] = {}
    for each in called:
        distinct.setdefault(frozenset(each.addresses) if isinstance(each, Person) else each, each)
    return list(distinct.values())


def _spellings(recipient: Recipient) -> frozenset[str]:
    if isinstance(recipient, Person):
        return recipient.spellings
    # A title's emoji count: a group called "Mum 🎂" is about her, and not for her.
    return frozenset([spelling_key(recipient.title)] if recipient.title else [])


def _is_called_exactly(person: Person, typed: str) -> bool:
    return spelling_key(typed) in person.spellings or normalise_address(typed) in person.addresses
