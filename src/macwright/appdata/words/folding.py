"""The form in which `words` and texts are compared, and where a word starts."""

import re
import unicodedata
from functools import cache

VERSION = f"1, Unicode {unicodedata.unidata_version}"
"""Changes whenever `fold` does. An index of folded text must be built again then."""

SPACELESS_SCRIPTS = (
    "\u0e00-\u109f"  # Thai, Lao, Tibetan, Myanmar
    "\u1100-\u11ff\uac00-\ud7ff"  # Korean has spaces, but joins its compounds and particles.
    "\u1780-\u17ff"  # Khmer
    "\u3005-\u3007\u3040-\u312f\u31f0-\u31ff"  # Kana and Bopomofo
    "\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"  # Chinese characters
)
"""Ranges for a regular expression's character class: the scripts in which a word may start anywhere."""

_REPLACEMENTS = {
    **dict.fromkeys("‘’‚‛‹›ʼʻʹ′´׳", "'"),
    **dict.fromkeys("“”„‟«»″〝〞״", '"'),
    **dict.fromkeys("‐‑‒–—―−־", "-"),
    "⁄": "/",
    # Unicode does not take these letters apart, though people type them without the stroke or ligature.
    **dict(zip("øłđħıæœ", ["o", "l", "d", "h", "i", "ae", "oe"], strict=True)),
}
# Other combining marks, such as Thai and Indic vowels and the Japanese voicing marks, are not accents.
_IGNORED = re.compile(
    "[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff"  # Accents
    "\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0640\u064b-\u065f\u0670"  # Hebrew and Arabic vowel signs
    "\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff]"  # Invisible characters
)
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
_HALF_WIDTH_VOICED_KANA = re.compile("[\uff66-\uff9d][\uff9e\uff9f]")
_CACHED_CHARACTERS = 20_000
_ASCII = bytes(range(128))
_LONG_TEXT = 200
_MAX_REPLACEMENTS = 24


class _FoldedCharacters(dict[int, str]):
    """A table for `str.translate` that works each character out when it is first seen."""

    def __missing__(self, code: int) -> str:
        if len(self) >= _CACHED_CHARACTERS:
            self.clear()
        character = _REPLACEMENTS.get(chr(code), chr(code))
        # Twice, since each step can give the other more to do: № comes apart into a capital N and an o.
        for _ in range(2):
            character = unicodedata.normalize("NFKD", character).casefold()
        plain = "".join(_REPLACEMENTS.get(part, part) for part in _IGNORED.sub("", character))
        # Half of a surrogate pair cannot be encoded, so no index could take it.
        self[code] = folded = unicodedata.normalize("NFC", plain).encode(errors="replace").decode()
        return folded


_FOLDED = _FoldedCharacters()


def fold(text: str) -> str:
    """Drop letter case, accents, invisible characters, Unicode form and the shape of quotes and dashes."""
    if text.isascii():
        return text.lower()
    text = compose(text)
    if len(text) >= _LONG_TEXT and (folded := _fold_by_replacing(text)) is not None:
        return folded
    return _NOT_ASCII.sub(lambda run: run[0].translate(_FOLDED), text).lower()


def _fold_by_replacing(text: str) -> str | None:
    """Several times faster for a long text in which few distinct characters change. None for any other."""
    encoded = text.encode(errors="replace")
    distinct = set(encoded.translate(None, _ASCII).decode())
    changes = [(each, folded) for each in distinct if (folded := _FOLDED[ord(each)].lower()) != each]
    if len(changes) > _MAX_REPLACEMENTS:
        return None
    for character, folded in changes:
        encoded = encoded.replace(character.encode(), folded.encode())
    return encoded.lower().decode()


def compose(text: str) -> str:
    """Join letters with their marks. `fold` then treats each character of the result by itself."""
    if "\uff9e" in text or "\uff9f" in text:
        text = _HALF_WIDTH_VOICED_KANA.sub(lambda kana: unicodedata.normalize("NFKC", kana[0]), text)
    return unicodedata.normalize("NFC", text)


def is_word_character(character: str) -> bool:
    """Whether this is a letter, digit or vowel sign of a script that puts spaces between its words."""
    if character.isascii():
        return character.isalnum()
    return unicodedata.category(character)[0] in "LNM" and not has_spaceless_script(character)


def has_spaceless_script(text: str) -> bool:
    return not text.isascii() and _spaceless_pattern().search(text) is not None


@cache
def _spaceless_pattern() -> re.Pattern[str]:
    return re.compile(f"[{SPACELESS_SCRIPTS}]")  # Takes milliseconds to compile, so not at start-up.
