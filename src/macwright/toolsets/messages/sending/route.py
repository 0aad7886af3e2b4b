"""Working out exactly where a message would go."""

from dataclasses import dataclass, replace

from macwright.appdata.contacts.addresses import is_complete, normalise_address
from macwright.core.errors import ToolError
from macwright.toolsets.messages.messages_app import MessageService
from macwright.toolsets.messages.people.directory import Conversation, Directory, Person
from macwright.toolsets.messages.people.lookup import conversation_with_id, find_recipient
from macwright.toolsets.messages.service import History
from macwright.toolsets.messages.store.chats import ChatRow, last_activity

_SERVICES: dict[str, MessageService] = {"imessage": "imessage", "sms": "sms", "rcs": "rcs"}


@dataclass(frozen=True)
class Route:
    name: str
    recipients: tuple[str, ...]
    """Normalised. For a group, every member."""
    service: MessageService
    identities: tuple[str, ...]
    """The group, or every address of the person. Two routes that share one reach the same people."""
    chat: ChatRow | None = None
    """None for someone who has no chat yet on this service."""

    @property
    def is_group(self) -> bool:
        return self.chat is not None and self.chat.is_group


def route_of_chat(directory: Directory, chat: ChatRow) -> Route:
    recipients = tuple(dict.fromkeys(map(normalise_address, directory.addresses_in(chat))))
    if not recipients:
        cause = f"The database lists nobody in chat {chat.id}, so there is no telling who would get this."
        raise ToolError("not_found", cause, "The user can send it from Messages.")
    service = _SERVICES.get((chat.service_name or "").lower(), "imessage")
    conversation = conversation_with_id(directory, chat.id)
    identities = (conversation.chats[0].guid,) if chat.is_group else _identities(directory, recipients[0])
    return Route(conversation.name, recipients, service, identities, chat)


def find_route(
    history: History, chat: str | None, chat_id: int | None, service: MessageService | None
) -> Route:
    directory = history.directory
    if chat_id is not None and chat is None:
        named = conversation_with_id(directory, chat_id)
        found: Person | Conversation = named if named.is_group or not named.people else named.people[0]
    elif chat is not None and chat_id is None:
        found = find_recipient(directory, chat)
    else:
        remedy = "Give either `chat` (a name, number or email address) or `chat_id`."
        raise ToolError("invalid_argument", "The message needs exactly one recipient.", remedy)

    if isinstance(found, Conversation):
        routes = _recent_routes(history, [found], service)
        if not routes:
            cause = f"{found.name} has no {service or 'active'} chat."
            raise ToolError(
                "not_found", cause, "Leave out `service`, or have the user write in it from Messages."
            )
        return routes[0]
    direct = [each for each in directory.conversations if not each.is_group and _is_with(each, found)]
    for route in _recent_routes(history, direct, service):
        if route.recipients[0] in found.addresses:
            return replace(route, name=found.name)
    address = _only_address(directory, found)
    return Route(found.name, (address,), service or "imessage", _identities(directory, address))


def _is_with(conversation: Conversation, person: Person) -> bool:
    return any(address in member.addresses for member in conversation.people for address in person.addresses)


def _identities(directory: Directory, address: str) -> tuple[str, ...]:
    return directory.person_at(address).addresses


def _only_address(directory: Directory, person: Person) -> str:
    """The address to use for someone who has no chat to go by."""
    completed = dict.fromkeys(map(directory.known.completed, person.addresses))
    usable = list(filter(is_complete, completed))
    if len(usable) == 1:
        return usable[0]
    if usable:
        cause = f"{person.name} has {len(usable)} addresses, and no chat that tells which to use."
        candidates = [{"name": person.name, "handles": [address]} for address in usable]
        raise ToolError("ambiguous", cause, "Ask the user, then give that handle.", candidates=candidates)
    cause = f"{person.name} has no email address or number with a country code."
    raise ToolError("invalid_argument", cause, "Give the number in full, such as +14155550123.")


def _recent_routes(
    history: History, conversations: list[Conversation], service: MessageService | None
) -> list[Route]:
    """The latest used first. A sibling chat without messages cannot be sent to."""
    activity = last_activity(history.db)
    chats = [chat for conversation in conversations for chat in conversation.chats if chat.id in activity]
    chats.sort(key=lambda chat: (activity[chat.id], chat.id), reverse=True)
    routes = (route_of_chat(history.directory, chat) for chat in chats)
    return [route for route in routes if service in (None, route.service)]
