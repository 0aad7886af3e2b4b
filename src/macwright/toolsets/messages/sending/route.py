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
    """Where a message would go, and by which service."""

    name: str
    recipients: tuple[str, ...]
    """The normalised address or, for a group, that of every member."""
    service: MessageService
    identities: tuple[str, ...]
    """A group's GUID, or all of a person's addresses. Two routes that share one reach the same people."""
    chat: ChatRow | None = None
    """None for someone who has no chat yet on this service."""

    @property
    def is_group(self) -> bool:
        return self.chat is not None and self.chat.is_group


def route_of_chat(directory: Directory, chat: ChatRow) -> Route:
    """The route to the members of one chat row, by that chat's service."""
    recipients = tuple(dict.fromkeys(map(normalise_address, directory.addresses_in(chat))))
    if not recipients:
        cause = f"The database lists nobody in chat {chat.id}, so there is no telling who would get this."
        raise ToolError("not_found", cause, "Ask the user to send it from Messages.")
    service = _SERVICES.get((chat.service_name or "").lower(), "imessage")
    conversation = conversation_with_id(directory, chat.id)
    identities: tuple[str, ...]
    if chat.is_group:
        identities = (conversation.chats[0].guid,)
    else:
        identities = directory.person_at(recipients[0]).addresses
    return Route(conversation.name, recipients, service, identities, chat)


def find_route(
    history: History, chat: str | None, chat_id: int | None, service: MessageService | None
) -> Route:
    """The route to whoever a send names: by default, the chat that was last used."""
    recipient = _named_recipient(history.directory, chat, chat_id)
    if isinstance(recipient, Conversation):
        return _route_to_conversation(history, recipient, service)
    return _route_to_person(history, recipient, service)


def _named_recipient(directory: Directory, chat: str | None, chat_id: int | None) -> Person | Conversation:
    if chat is not None and chat_id is None:
        return find_recipient(directory, chat)
    if chat_id is not None and chat is None:
        conversation = conversation_with_id(directory, chat_id)
        if conversation.is_group or not conversation.people:
            return conversation
        return conversation.people[0]
    remedy = "Give either `chat` (a name, number or email address) or `chat_id`."
    raise ToolError("invalid_argument", "The message needs exactly one recipient.", remedy)


def _route_to_conversation(
    history: History, conversation: Conversation, service: MessageService | None
) -> Route:
    if routes := _used_routes(history, [conversation], service):
        return routes[0]
    cause = f"{conversation.name} has no {service or 'active'} chat."
    raise ToolError("not_found", cause, "Leave out `service`, or have the user write in it from Messages.")


def _route_to_person(history: History, person: Person, service: MessageService | None) -> Route:
    directory = history.directory
    direct_chats = [each for each in directory.conversations if _is_direct_chat_with(each, person)]
    for route in _used_routes(history, direct_chats, service):
        if route.recipients[0] in person.addresses:
            return replace(route, name=person.name)
    address = _only_address(directory, person)
    return Route(person.name, (address,), service or "imessage", directory.person_at(address).addresses)


def _is_direct_chat_with(conversation: Conversation, person: Person) -> bool:
    if conversation.is_group:
        return False
    return any(address in member.addresses for member in conversation.people for address in person.addresses)


def _only_address(directory: Directory, person: Person) -> str:
    """The one complete address of someone who has no chat yet. Raises if there are none, or several."""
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


def _used_routes(
    history: History, conversations: list[Conversation], service: MessageService | None
) -> list[Route]:
    """A route for each chat that has messages, the last used first. An empty chat cannot be sent to."""
    activity = last_activity(history.db)
    chats = [chat for conversation in conversations for chat in conversation.chats if chat.id in activity]
    chats.sort(key=lambda chat: (activity[chat.id], chat.id), reverse=True)
    routes = (route_of_chat(history.directory, chat) for chat in chats)
    return [route for route in routes if service in (None, route.service)]
