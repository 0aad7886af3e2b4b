"""Comparing the names that people type with the names on cards."""

import re
import unicodedata

# Contacts labels a relation in English in every language. The words after each are what people say.
_RELATIONS = {
    "mother": ("mom", "mum", "mama", "mam"),
    "father": ("dad", "papa"),
    "spouse": ("wife", "husband"),
    "wife": ("spouse",),
    "husband": ("spouse",),
    "manager": ("boss",),
    "grandmother": ("grandma",),
    "grandfather": ("grandpa",),
}
_APOSTROPHES = str.maketrans("’‘ʼ", "'''")
# Direction marks, zero-width spaces, and the selectors that choose how an emoji is drawn.
_INVISIBLE = re.compile(r"[\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufe0e\ufe0f\ufeff]")
_SYMBOL_CATEGORIES = ("So", "Sk")
_BETWEEN_NAMES = re.compile(r"\s*(?:,\s*(?:and\s|&)?|[&、]|\s(?:and|und|et|\+)\s)\s*", re.IGNORECASE)


def spelling_key(name: str) -> str:
    """Equal for two names that are spelt alike. Accents count, since Ba and Bà are different people.

    Letter case, Unicode form, the kind of apostrophe and the spaces around an emoji do not.
    """
    if not name.isascii():
        name = _INVISIBLE.sub("", unicodedata.normalize("NFKC", name)).translate(_APOSTROPHES)
        name = "".join(f" {letter} " if _is_symbol(letter) else letter for letter in name)
    return " ".join(name.lower().split())


def words_in(name: str) -> list[str]:
    """The words of a name's `spelling_key`, without any emoji."""
    return [word for word in spelling_key(name).split() if not _is_symbol(word[0])]


def symbols_in(name: str) -> set[str]:
    return set(filter(_is_symbol, name))


def split_names(names: str) -> list[str]:
    """`Liz, Sam & Josh` gives each of the three."""
    return [name for name in _BETWEEN_NAMES.split(names) if name]


def name_key(name: str) -> str:
    """A `spelling_key` without its accents, for finding a name. It is too loose to choose a recipient by."""
    if name.isascii():
        return spelling_key(name)
    letters = unicodedata.normalize("NFKD", spelling_key(name).casefold())
    return " ".join("".join(letter for letter in letters if not "\u0300" <= letter <= "\u036f").split())


def ways_to_say(label: str) -> list[str]:
    """`_$!<Mother>!$_` gives mother, my mother, mom, my mom and so on."""
    relation = spelling_key(label.removeprefix("_$!<").removesuffix(">!$_"))
    return [said for word in (relation, *_RELATIONS.get(relation, ())) for said in (word, f"my {word}")]


def resembles(typed: str, name: str) -> bool:
    """Whether each word typed begins a word of the name. Both have been through `name_key`."""
    words = name.split()
    has_no_spaces = not typed.isascii() and typed in name
    return has_no_spaces or all(any(word.startswith(part) for word in words) for part in typed.split())


def _is_symbol(letter: str) -> bool:
    return not letter.isascii() and unicodedata.category(letter) in _SYMBOL_CATEGORIES
