"""The cursor of a listing, which tells which chats have changed since then."""

import base64
import hashlib
from collections.abc import Sequence
from datetime import date, timedelta

from macwright.core.errors import ToolError
from macwright.toolsets.wechat.parsing.chats import SidebarChat

_HASH_BYTES = 4


class Cursor:
    """A day, and a short hash of each sidebar row that was unread or no older than that day."""

    def __init__(self, day: date, hashes: set[bytes]) -> None:
        self._day = day
        self._hashes = hashes

    @classmethod
    def after(cls, chats: Sequence[SidebarChat], today: date) -> "Cursor":
        """The cursor for which none of these chats has changed."""
        # Not from today: a Mac that was off for days gets their messages late, under their own dates.
        newest = max((chat.when.day for chat in chats if chat.when), default=today)
        day = newest - timedelta(days=1)
        hashes: set[bytes] = set()
        for chat in chats:
            if not _is_old_and_read(chat, day):
                hashes |= _hashes_while_unchanged(chat)
        return cls(day, hashes)

    @classmethod
    def parse(cls, text: str) -> "Cursor":
        try:
            day, packed = text.strip().split(".")
            joined = base64.b64decode(packed, "-_", validate=True)
            hashes = {joined[at : at + _HASH_BYTES] for at in range(0, len(joined), _HASH_BYTES)}
            return cls(date.fromisoformat(day), hashes)
        except ValueError:
            cause = "That is not a cursor from wechat_list_chats."
            raise ToolError("invalid_argument", cause, "Pass it unchanged, or use `since`.") from None

    def is_changed(self, chat: SidebarChat) -> bool:
        if _is_old_and_read(chat, self._day):
            return False
        return _hash(chat, chat.unread, has_clock=True) not in self._hashes

    def __str__(self) -> str:
        joined = b"".join(sorted(self._hashes))
        return f"{self._day}.{base64.urlsafe_b64encode(joined).decode()}"


def _is_old_and_read(chat: SidebarChat, day: date) -> bool:
    """Whether a chat is old and read. Such a chat needs no hash, which keeps a cursor short."""
    return chat.when is not None and chat.when.day < day and not chat.unread


def _hashes_while_unchanged(chat: SidebarChat) -> set[bytes]:
    """Every hash that the row can have with no new message. It may lose its unread count and time of day."""
    return {_hash(chat, unread, has_clock) for unread in (0, chat.unread) for has_clock in (True, False)}


def _hash(chat: SidebarChat, unread: int, has_clock: bool) -> bytes:
    day, clock = chat.when or (None, None)
    facts = (chat.name, chat.preview, unread, str(day), str(clock if has_clock else None))
    return hashlib.blake2s(repr(facts).encode(), digest_size=_HASH_BYTES).digest()
