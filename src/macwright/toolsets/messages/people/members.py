"""Who is in each chat row. Its list of members can include the user, or be empty or out of date."""

import re
from collections import Counter
from collections.abc import Sequence

from macwright.appdata.contacts.addresses import is_complete, is_number, normalise_address
from macwright.toolsets.messages.store.chats import ChatRow

_GROUP_IDENTIFIER = re.compile(r"chat\d+|[0-9a-f]{32}|.*;\+;.*", re.IGNORECASE)
_SIGNIFICANT_DIGITS = 6


def other_members(chat: ChatRow, listed: Sequence[str]) -> list[str]:
    """The stored addresses of everyone but the user. A note to oneself has the user's own."""
    if chat.is_group:
        return _without_user(chat, listed)
    # A direct chat's GUID is what a script sends to, so it overrules the list.
    target = chat.direct_target or chat.chat_identifier
    if target in listed:
        return [target]
    address = normalise_address(target)
    if same := [member for member in listed if normalise_address(member) == address]:
        return same[:1]
    if is_complete(address):
        return [target]
    if is_number(address):
        ending = address[-_SIGNIFICANT_DIGITS:]
        return [member for member in listed if member.endswith(ending)][:1] or [target]
    return _without_user(chat, listed) or ([target] if target else [])


def is_stray(chat: ChatRow) -> bool:
    """Whether a script made this row by giving a group's identifier as an address. It reaches nobody."""
    return bool(_GROUP_IDENTIFIER.fullmatch(chat.direct_target))


def own_addresses(chats: Sequence[ChatRow]) -> Counter[str]:
    """The normalised addresses that the user has written from, and how often the chats name each."""
    counts: Counter[str] = Counter()
    for address, count in Counter(address for chat in chats for address in chat.own_addresses).items():
        counts[normalise_address(address)] += count
    return counts


def _without_user(chat: ChatRow, listed: Sequence[str]) -> list[str]:
    # Only this chat's own addresses: a number that the user once had may be a real member's now.
    own = {address.lower() for address in chat.own_addresses}
    return [member for member in listed if member.lower() not in own] or list(listed)
