"""Decoding the text files that people save, and making text safe to show."""

import re

import webencodings

# Terminal escapes, and the overrides that make text display in another order than it reads.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
# Unicode's Default_Ignorable_Code_Point, and a few other characters that show as nothing or as a line break.
_INVISIBLE = (
    "[\u00ad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u2028-\u202e\u2060-\u206f\u2800"
    "\u3164\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufffc\U00013430-\U0001343f\U0001bca0-\U0001bca3"
    "\U0001d173-\U0001d17a\U000e0000-\U000e0fff]"
)
_EMOJI = (
    "[\u00a9\u00ae\u203c\u2049\u2122\u2139\u2194-\u21aa\u231a-\u23ff\u24c2\u25aa-\u27bf\u2934\u2935"
    "\u2b05-\u2b55\u3030\u303d\u3297\u3299\U0001f000-\U0001faff]"
)
_ARABIC_OR_INDIC = "[\u0620-\u06ff\u0900-\u0dff]"
_FLAG_TAGS = "|".join("".join(chr(0xE0000 + ord(c)) for c in code) for code in ("gbeng", "gbsct", "gbwls"))
# Where such a character is ordinary spelling, and changes how its neighbours look.
_VISIBLE_USES = (
    f"\U0001f3f4(?:{_FLAG_TAGS})\U000e007f",
    f"{_EMOJI}[\ufe0e\ufe0f]?(?:\u200d(?={_EMOJI}))?",
    "[0-9#*]\ufe0f\u20e3",
    f"{_ARABIC_OR_INDIC}[\u200c\u200d](?={_ARABIC_OR_INDIC})",
)
_VISIBLE_USE_OR_INVISIBLE = "|".join([*_VISIBLE_USES, f"(?P<invisible>{_INVISIBLE})"])


def decode_saved_text(content: bytes, errors: str = "strict") -> str:
    """Read UTF-8 or, by its byte order mark, UTF-16, with any line endings."""
    text, _encoding = webencodings.decode(content, "utf-8", errors)
    return _unify_newlines(text)


def printable(text: str) -> str:
    """Spell out control characters, so that another person's text cannot drive a terminal."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], _unify_newlines(text))


def reveal_invisible(text: str) -> str:
    """Spell out all that a reader would not see, for a text that they are asked to approve."""

    def spell(found: re.Match[str]) -> str:
        return ascii(found[0])[1:-1] if found["invisible"] else found[0]

    return re.sub(_VISIBLE_USE_OR_INVISIBLE, spell, printable(text))


def one_line(text: str, limit: int) -> str:
    """The text on one line, cut to `limit` characters."""
    line = " ".join(text.split())
    return line if len(line) <= limit else line[: limit - 1] + "…"


def without_case_or_spaces(name: str) -> str:
    """For comparing names whatever their case and spaces."""
    return "".join(name.casefold().split())


def _unify_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
