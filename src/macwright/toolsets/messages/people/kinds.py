"""Telling the chats that are with a person from those with a machine, or with the user themselves."""

from macwright.appdata.contacts.addresses import is_complete, is_number
from macwright.toolsets.messages.people.directory import Conversation, Directory
from macwright.toolsets.messages.store.chats import ChatRow, FiledAs

_LONGEST_SHORT_CODE = 6
_RCS_BUSINESS_DOMAIN = "rbm.goog"


def filed_as(conversation: Conversation) -> FiledAs | None:
    """The folder that hides a conversation. None if Messages lists any of its chats."""
    folders = [chat.filed_as for chat in conversation.chats]
    return folders[-1] if all(folders) else None


def is_automated(conversation: Conversation) -> bool:
    """Whether it is with a short code, a sender that has a name in place of a number, or a business."""
    addresses = conversation.addresses
    return not conversation.is_group and bool(addresses) and not any(map(_could_be_a_person, addresses))


def is_with_self(directory: Directory, chat: ChatRow) -> bool:
    """Whether the user writes notes to themselves in it."""
    if chat.is_group:
        return False
    own = {address.lower() for address in chat.own_addresses}
    return any(address in own or directory.is_own(address) for address in directory.recipients_of(chat))


def _could_be_a_person(address: str) -> bool:
    if is_number(address):
        return len(address.removeprefix("+")) > _LONGEST_SHORT_CODE
    return is_complete(address) and not address.endswith(_RCS_BUSINESS_DOMAIN)
