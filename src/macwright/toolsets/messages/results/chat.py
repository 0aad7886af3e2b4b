"""Describing a conversation as the tools return it."""

from macwright.core.results import omit_empty
from macwright.toolsets.messages.people.directory import Conversation, Person
from macwright.toolsets.messages.people.kinds import filed_as
from macwright.toolsets.messages.results.message_types import AppleChat, ChatParticipant


def describe_chat(conversation: Conversation) -> AppleChat:
    chat: AppleChat = {
        "id": conversation.id,
        "name": conversation.name,
        "is_group": conversation.is_group,
        "services": sorted({chat.service_name for chat in conversation.chats if chat.service_name}),
        "participants": [_describe_participant(person) for person in conversation.people],
    }
    if folder := filed_as(conversation):
        chat["filed_as"] = folder
    return chat


def _describe_participant(person: Person) -> ChatParticipant:
    return omit_empty(ChatParticipant(name=person.card_name, handles=list(person.addresses)))
