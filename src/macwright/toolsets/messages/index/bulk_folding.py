"""Folding all the texts of a segment at once, which is several times faster than folding each."""

import unicodedata
from functools import lru_cache
from operator import ne
from typing import NamedTuple

from stringzilla import count, split_iter

from macwright.appdata.words.folding import fold
from macwright.toolsets.messages.index.searchable import SEPARATOR, literal_form

_ASCII_AND_SEPARATOR = bytes(range(128)) + SEPARATOR
_MAX_REPLACEMENTS = 100
"""Each is a pass over the whole segment. With more, it is quicker to fold the texts one by one."""


class FoldedTexts(NamedTuple):
    """Texts as `words` compares them, and what was lost that a literal `query` would tell apart."""

    texts: list[bytes]
    """Their ASCII letters are yet to be lowered, which is quicker once they are joined."""
    is_changed: list[bool]
    """For each text, whether anything changed but the case of ASCII letters."""
    lost_characters: str
    """The characters, in `literal_form`, that some text had before it was folded and has no longer."""


def fold_texts(texts: list[bytes]) -> FoldedTexts:
    """Fold UTF-8 texts. They need not be valid."""
    joined = SEPARATOR.join(texts)
    not_ascii = joined.translate(None, _ASCII_AND_SEPARATOR)
    characters = not_ascii.decode(errors="replace")
    is_well_formed = count(joined, SEPARATOR) == len(texts) - 1 and characters.encode() == not_ascii
    special = list(filter(_is_special, set(characters)))
    is_composed = not any(map(_may_combine, special)) and unicodedata.is_normalized("NFC", characters)

    if is_well_formed and is_composed and len(special) <= _MAX_REPLACEMENTS:
        for character in special:
            # Seven times as fast as `bytes.replace`.
            joined = fold(character).encode().join(split_iter(joined, character.encode()))
        folded = joined.split(SEPARATOR)
        literal = literal_form(" ".join(special))
    else:
        texts = [text.lower() for text in texts]
        decoded = [text.decode(errors="replace") for text in texts]
        folded = [fold(text).encode() for text in decoded]
        literal = literal_form(" ".join(text for text in decoded if not text.isascii()))
    return FoldedTexts(folded, list(map(ne, folded, texts)), lost_characters(literal))


def lost_characters(literal: str) -> str:
    """The distinct characters of a text in `literal_form` that folding would change or drop."""
    return "".join(
        sorted(character for character in filter(_is_special, set(literal)) if _changes(character))
    )


@lru_cache(20_000)
def _is_special(character: str) -> bool:
    return _changes(character) or _may_combine(character)


def _changes(character: str) -> bool:
    return fold(character) != character


def _may_combine(character: str) -> bool:
    """Whether it can join the character before it, as an accent or a half-width voicing mark does."""
    return unicodedata.combining(unicodedata.normalize("NFKD", character)[0]) != 0
