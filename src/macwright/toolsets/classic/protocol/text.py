"""Text as a Classic Mac holds it: MacRoman, with CR between lines."""

import re
import unicodedata
from collections.abc import Iterable

from macwright.core.errors import ToolError

ENCODING = "mac_roman"
CODE_LENGTH = 4
_SENDABLE = frozenset(bytes(range(1, 256)).decode(ENCODING))
_CHARACTERS_NAMED = 5


def to_mac(text: str, what: str) -> str:
    """The text composed, with CR between lines. Raises if MacRoman lacks a character; `what` names it."""
    composed = re.sub("\r\n?|\n", "\r", unicodedata.normalize("NFC", text))
    missing = [character for character in dict.fromkeys(composed) if character not in _SENDABLE]
    if missing:
        raise ToolError(
            "invalid_argument",
            f"The {what} has characters that a Classic Mac cannot take: {name_characters(missing)}.",
            "Replace them. MacRoman has ASCII, Western European letters and some symbols.",
        )
    return composed


def to_code(given: str, what: str) -> str:
    """A type or creator code, padded to four characters."""
    code = to_mac(given, what)
    if len(code) > CODE_LENGTH:
        cause = f"A {what} is a code of four characters, and {given!r} is not."
        raise ToolError("invalid_argument", cause, "Give one as classic_mac_list_folder shows them.")
    return code.ljust(CODE_LENGTH)


def from_mac(text: str) -> str:
    return re.sub("\r\n?", "\n", text)


def name_characters(characters: Iterable[str]) -> str:
    """The code points and Unicode names of the first few characters, for an error."""
    names = [f"U+{ord(one):04X} {unicodedata.name(one, '')}".rstrip() for one in characters]
    more = len(names) - _CHARACTERS_NAMED
    listed = ", ".join(names[:_CHARACTERS_NAMED])
    return f"{listed} and {more} more" if more > 0 else listed
