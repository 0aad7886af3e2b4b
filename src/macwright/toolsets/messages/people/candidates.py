"""The errors for a name that matches nobody or several, with the candidates that it may have meant."""

import difflib
from collections.abc import Sequence
from typing import NotRequired, TypeVar

from typing_extensions import TypedDict

from macwright.appdata.contacts.names import name_key
from macwright.core.errors import ToolError
from macwright.core.results import omit_empty
from macwright.toolsets.messages.people.directory import Conversation, Person

Found = TypeVar("Found", bound=Person | Conversation)
_CANDIDATES_SHOWN = 20
_HANDLES_SHOWN = 8
_MISSPELLINGS_SHOWN = 5
_MISSPELLING_CUTOFF = 0.7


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


def require_one(typed: str, found: Sequence[Found], choices: Sequence[Found], kind: str) -> Found:
    """The one match. For several or none, raise an error that lists the candidates."""
    if len(found) == 1:
        return found[0]
    if found:
        cause = f"{typed!r} could be any of {len(found)}."
        remedy = "Choose one of the `candidates` by its handle or id, asking the user if it is not clear."
        raise ToolError("ambiguous", cause, remedy, candidates=describe_candidates(found))
    by_name = {name_key(choice.name): choice for choice in choices}
    close_names = difflib.get_close_matches(
        name_key(typed), by_name, n=_MISSPELLINGS_SHOWN, cutoff=_MISSPELLING_CUTOFF
    )
    remedy = "Give a name from Contacts, a phone number or an email address, or list the chats."
    raise not_found(f"No {kind} matches {typed!r}.", remedy, [by_name[name] for name in close_names])


def not_found(cause: str, remedy: str, candidates: Sequence[Person | Conversation]) -> ToolError:
    if candidates:
        return ToolError("not_found", cause, remedy, candidates=describe_candidates(candidates))
    return ToolError("not_found", cause, remedy)


def describe_candidates(candidates: Sequence[Person | Conversation]) -> list[MessagesCandidate]:
    return [omit_empty(_describe(candidate)) for candidate in candidates[:_CANDIDATES_SHOWN]]


def _describe(candidate: Person | Conversation) -> MessagesCandidate:
    if isinstance(candidate, Person):
        return {"name": candidate.name, "handles": list(candidate.addresses)}
    return {
        "chat_id": candidate.id,
        "name": candidate.name,
        "is_group": candidate.is_group,
        "handles": candidate.addresses[:_HANDLES_SHOWN],
    }
