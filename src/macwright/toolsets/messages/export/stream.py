"""What every export format is given."""

from collections.abc import Callable, Iterable

from macwright.core.results import Picture
from macwright.toolsets.messages.results.message_types import AppleChat, AppleMessage

ChatStream = Iterable[tuple[AppleChat, Iterable[AppleMessage]]]
"""Each chat with its messages, oldest first. They are fetched lazily, so read them once, in order."""
PictureLoader = Callable[[int], Picture | None]
"""Gives the picture for an attachment's id, if it is one and its file is on this disk."""


def encode(piece: str) -> bytes:
    """As UTF-8. Half of a surrogate pair, which a damaged poll can hold, is spelt as JSON spells it."""
    return piece.encode(errors="backslashreplace")
