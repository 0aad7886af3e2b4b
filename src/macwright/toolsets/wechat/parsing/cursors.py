"""Which chats have changed since an earlier listing. A cursor holds a day, and short hashes of rows."""

import base64
import hashlib
from collections.abc import Sequence
from datetime import date, timedelta

from macwright.core.errors import ToolError
from macwright.toolsets.wechat.parsing.chats import SidebarChat

_HASH_BYTES = 4


class Cursor:
    def __init__(self, day: date, hashes: set[bytes]) -> None:
        self._day = day
        self._hashes = hashes

    @classmethod
    def after(cls, chats: Sequence[SidebarChat], today: date) -> "Cursor":
        # Not from today: a Mac that was off for days gets their messages late, under their own dates.
        newest = max((chat.when.day for chat in chats if chat.when), default=today)
        day = newest - timedelta(days=1)
        recent = (chat for chat in chats if not _is_settled(chat, day))
        # A row later loses its unread count and its time of day, and is no newer for that.
        return cls(
            day,
            {
                _hash(chat, unread, has_clock)
                for chat in recent
                for unread in (0, chat.unread)
                for has_clock in (True, False)
            },
        )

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
        return (
            not _is_settled(chat, self._day) and _hash(chat, chat.unread, has_clock=True) not in self._hashes
        )

    def __str__(self) -> str:
        return f"{self._day}.{base64.urlsafe_b64encode(b''.join(sorted(self._hashes))).decode()}"


def _is_settled(chat: SidebarChat, day: date) -> bool:
    """Old and read, so that it needs no hash. That keeps a cursor short."""
    return chat.when is not None and chat.when.day < day and not chat.unread


def _hash(chat: SidebarChat, unread: int, has_clock: bool) -> bytes:
    day, clock = chat.when or (None, None)
    facts = (chat.name, chat.preview, unread, str(day), str(clock if has_clock else None))
    return hashlib.blake2s(repr(facts).encode(), digest_size=_HASH_BYTES).digest()
