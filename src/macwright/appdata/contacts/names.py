"""Comparing the names that people type with the names on cards."""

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


def name_key(name: str) -> str:
    """Without case, accents, extra spaces or a difference between kinds of apostrophe."""
    letters = unicodedata.normalize("NFKD", name.casefold().replace("’", "'"))
    return " ".join("".join(letter for letter in letters if not "\u0300" <= letter <= "\u036f").split())


def ways_to_say(label: str) -> list[str]:
    """`_$!<Mother>!$_` gives mother, my mother, mom, my mom and so on."""
    relation = name_key(label.removeprefix("_$!<").removesuffix(">!$_"))
    return [said for word in (relation, *_RELATIONS.get(relation, ())) for said in (word, f"my {word}")]


def resembles(typed: str, name: str) -> bool:
    """Whether each word typed begins a word of the name. Both have been through `name_key`."""
    words = name.split()
    has_no_spaces = not typed.isascii() and typed in name
    return has_no_spaces or all(any(word.startswith(part) for word in words) for part in typed.split())
