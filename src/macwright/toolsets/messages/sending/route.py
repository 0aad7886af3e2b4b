"""Working out exactly where a message would go."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from macwright.appdata.contacts.addresses import is_complete
from macwright.core.errors import ToolError
from macwright.core.text import one_line
from macwright.toolsets.messages.messages_app import MessageService
from macwright.toolsets.messages.people.candidates import MessagesCandidate, describe_candidates
from macwright.toolsets.messages.people.directory import Conversation, Directory, Person
from macwright.toolsets.messages.people.lookup import conversation_with_id
from macwright.toolsets.messages.people.members import is_stray
from macwright.toolsets.messages.people.recipients import find_recipient, incomplete_number
from macwright.toolsets.messages.service import MessageHistory
from macwright.toolsets.messages.store.chats import ChatRow, last_activity

_SERVICES: dict[str, MessageService] = {"imessage": "imessage", "sms": "sms", "rcs": "rcs"}
_MAX_NAME_CHARS = 60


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
    """None if the message goes to the address itself, as for someone who has no chat on this service."""
    members: tuple[str, ...] = ()
    """For a group, each recipient's address, after their name if they have one."""

    @property
    def is_group(self) -> bool:
        return self.chat is not None and self.chat.is_group


def route_of_chat(directory: Directory, chat: ChatRow) -> Route:
    """The route to the members of one chat row, by that chat's service."""
    _require_reachable(directory, chat)
    recipients = directory.recipients_of(chat)
    service = _service_of(chat)
    conversation = conversation_with_id(directory, chat.id)
    if chat.is_group:
        members = tuple(_with_name(directory, address) for address in recipients)
        return Route(conversation.name, recipients, service, (conversation.chats[0].guid,), chat, members)
    route = Route(conversation.name, recipients, service, directory.person_at(recipients[0]).addresses, chat)
    if directory.lists_someone_else(chat) and is_complete(recipients[0]):
        return replace(route, chat=None)  # Messages might deliver to that member, whom nobody approved.
    return route


def find_route(
    history: MessageHistory, chat: str | None, chat_id: int | None, service: MessageService | None
) -> Route:
    """The route to whoever a send names: by default, the chat that was last used."""
    if chat is not None and chat_id is None:
        recipient = find_recipient(history.directory, chat)
        if isinstance(recipient, Person):
            return _route_to_person(history, recipient, service)
        return _route_to_group(history, recipient, _rows_named(history, recipient, chat), service)
    if chat_id is not None and chat is None:
        return _route_by_id(history, chat_id, service)
    remedy = "Give either `chat` (a name, number or email address) or `chat_id`."
    raise ToolError("invalid_argument", "The message needs exactly one recipient.", remedy)


def _route_by_id(history: MessageHistory, chat_id: int, service: MessageService | None) -> Route:
    """A conversation's own id follows it to the row last used. The id of another row stays with that row."""
    directory = history.directory
    conversation = conversation_with_id(directory, chat_id)
    chat = directory.chats[chat_id]
    follows = chat_id == conversation.id
    if chat.is_group:
        rows = _rows_like(history, conversation, chat)
        used = _used(history, conversation.chats, service)
        if follows and used and used[0] not in rows:
            raise _members_differ(directory, conversation, chat, used[0])
        return _route_to_group(history, conversation, rows, service)
    _require_reachable(directory, chat)
    (address,) = directory.recipients_of(chat)
    addresses = directory.interchangeable_with(address) if follows else (address,)
    return _route_to_person(history, replace(conversation.people[0], addresses=addresses), service)


def _rows_named(history: MessageHistory, group: Conversation, typed: str) -> list[ChatRow]:
    """The rows that a GUID or an identifier stands for. A title stands for all of the group's."""
    named = [row for row in group.chats if typed.lower() in (row.guid.lower(), row.chat_identifier.lower())]
    if not named:
        return list(group.chats)
    return [like for row in named for like in _rows_like(history, group, row)]


def _rows_like(history: MessageHistory, group: Conversation, named: ChatRow) -> list[ChatRow]:
    """The group's rows that have this row's members."""
    directory = history.directory
    members = {row: set(map(directory.person_at, directory.recipients_of(row))) for row in group.chats}
    if members[named] and _used(history, [named]):
        wanted = [members[named]]
    else:  # Messages leaves an empty row for another service, which stands for those with its identifier.
        wanted = [members[row] for row in group.chats if row.chat_identifier == named.chat_identifier]
    return [row for row in group.chats if members[row] in wanted]


def _route_to_group(
    history: MessageHistory, group: Conversation, rows: list[ChatRow], service: MessageService | None
) -> Route:
    if used := _used(history, rows, service):
        return route_of_chat(history.directory, used[0])
    cause = f"{group.name} has no {service or 'active'} chat."
    raise ToolError("not_found", cause, "Leave out `service`, or have the user write in it from Messages.")


def _route_to_person(history: MessageHistory, person: Person, service: MessageService | None) -> Route:
    directory = history.directory
    full = {address: directory.known.in_full(address) for address in person.addresses}
    addresses = {*person.addresses, *full.values()}
    direct_chats = [chat for chat in directory.roster.chats if not chat.is_group]
    theirs = [chat for chat in direct_chats if _only_recipient(directory, chat) in addresses]
    if used := _used(history, theirs, service):
        return replace(route_of_chat(directory, used[0]), name=person.name)
    complete = [address if address in directory.known else full[address] for address in person.addresses]
    address = _only_address(directory, person, [each for each in complete if each and is_complete(each)])
    # Their SMS chat may be stored without the country code. It still says that they have no iMessage.
    spellings = directory.known.matching(address)
    similar = _used(history, [chat for chat in direct_chats if _only_recipient(directory, chat) in spellings])
    service = service or (_service_of(similar[0]) if similar else "imessage")
    return Route(person.name, (address,), service, directory.person_at(address).addresses)


def _only_address(directory: Directory, person: Person, complete: list[str]) -> str:
    """The one complete address of someone who has no chat yet. Raises if there are none, or several."""
    choices = list(dict.fromkeys(complete))
    incomplete = [each for each in person.addresses if each.isdecimal() and not directory.known.in_full(each)]
    if not choices:
        listed = ", ".join(person.addresses)
        cause = f"{person.name} has no email address or number with a country code, only {listed}."
        raise incomplete_number(directory, cause, incomplete)
    # An email address does not win merely because the number beside it lacks its country code.
    choices += incomplete
    if len(choices) == 1:
        return choices[0]
    cause = f"{person.name} has {len(choices)} addresses, and no chat that tells which to use."
    remedy = "Ask the user, then give that handle. A number needs its country code."
    candidates = [MessagesCandidate(name=person.name, handles=[address]) for address in choices]
    raise ToolError("ambiguous", cause, remedy, candidates=candidates)


def _used(
    history: MessageHistory, chats: Iterable[ChatRow], service: MessageService | None = None
) -> list[ChatRow]:
    """The chats that have messages, the last used first. An empty chat cannot be sent to."""
    activity = last_activity(history.db)
    used = [
        chat
        for chat in chats
        if chat.id in activity and not is_stray(chat) and service in (None, _service_of(chat))
    ]
    return sorted(used, key=lambda chat: (activity[chat.id], chat.id), reverse=True)


def _require_reachable(directory: Directory, chat: ChatRow) -> None:
    """Raise unless it is plain who would get a message in this chat row."""
    if is_stray(chat):
        identifier = chat.direct_target.rpartition(";")[2].lower()
        groups = [
            group
            for group in directory.conversations
            if group.is_group and any(row.chat_identifier.lower() == identifier for row in group.chats)
        ]
        cause = f"Chat {chat.id} has a group's identifier as its address, so a message there reaches nobody."
        if groups:
            raise ToolError("ambiguous", cause, "Send to the group.", candidates=describe_candidates(groups))
        raise ToolError("not_found", cause, "List the chats, and send to the group by its own id.")
    recipients = directory.recipients_of(chat)
    if not recipients or (len(recipients) > 1 and not chat.is_group):
        cause = (
            f"The database does not say who is in chat {chat.id}, so there is no telling who would get this."
        )
        raise ToolError("not_found", cause, "Ask the user to send it from Messages.")


def _members_differ(directory: Directory, group: Conversation, named: ChatRow, latest: ChatRow) -> ToolError:
    cause = f"{group.name} went on from chat {named.id} in chat {latest.id}, which has other members."
    remedy = (
        f"Ask the user. Give chat_id={latest.id} for the present members, "
        f"or chat={named.guid!r} for the earlier ones."
    )
    candidates = [
        MessagesCandidate(
            chat_id=row.id, name=group.name, is_group=True, handles=list(directory.recipients_of(row))
        )
        for row in (latest, named)
    ]
    return ToolError("ambiguous", cause, remedy, candidates=candidates)


def _only_recipient(directory: Directory, chat: ChatRow) -> str:
    """The address of a direct chat, or an empty string if it does not have exactly one."""
    recipients = directory.recipients_of(chat)
    return recipients[0] if len(recipients) == 1 else ""


def _service_of(chat: ChatRow) -> MessageService:
    return _SERVICES.get((chat.service_name or "").lower(), "imessage")


def _with_name(directory: Directory, address: str) -> str:
    name = directory.person_at(address).card_name
    return f"{one_line(name, _MAX_NAME_CHARS)} {address}" if name else address
