"""The `words` argument: its syntax, and which texts it matches.

    words = parse_words('dentist OR doctor "next week" -cancelled')
    words.matches(subject, body)

An index can translate `Words.required` and `Words.excluded` into its own language. It should hold text that
has been through `fold`, and leave the last word on each candidate to `Words.matches`.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from macwright.appdata.words.folding import fold, is_word_character

MAX_CHARACTERS = 1000

WORDS_DESCRIPTION = (
    "All must match, in any order, from a word's start, ignoring case and accents. "
    'Also `"a phrase"`, `a OR b`, `-exclude`.'
)
WordsArgument = Annotated[str | None, Field(max_length=MAX_CHARACTERS, description=WORDS_DESCRIPTION)]
"""The type of every tool's `words` argument."""

_PUNCTUATION = ".,;:!?'\"()[]{}*¿¡。、「」『』"
"""What surrounds a word in a sentence, and is no part of it. `c++`, `#tag` and `50%` keep their signs."""
_GAP = re.compile(rf"[\s{re.escape(_PUNCTUATION)}-]+")
"""What may stand between the words of a phrase."""
_TOKEN = re.compile(r'(?P<minus>-(?=[^\s-]))?(?:"(?P<phrase>\s*[^\s"][^"]*)"|(?P<word>\S+))')
_OR = re.compile(r"(?<!\S)OR(?!\S)")


@dataclass(frozen=True)
class Term:
    """A word or a phrase. It matches from the start of a word, and its last word may go on."""

    parts: tuple[str, ...]
    """Its folded words, none of them empty. Each may hold punctuation, or be nothing else."""

    def __str__(self) -> str:
        text = " ".join(self.parts)
        return f'"{text}"' if " " in text or text.startswith("-") else text

    @property
    def needs_word_start(self) -> bool:
        """False if it matches anywhere, as it begins with a sign, an emoji or a script without spaces."""
        return is_word_character(self.parts[0][0])

    def find(self, folded: str) -> tuple[int, int] | None:
        """The start and end of the first match in a text that has been through `fold`."""
        start = -1
        while (start := folded.find(self.parts[0], start + 1)) >= 0:
            if start and is_word_character(folded[start - 1]) and self.needs_word_start:
                continue
            if end := self._end_of_match(folded, start):
                return start, end
        return None

    def is_in(self, folded_texts: Sequence[str]) -> bool:
        return any(map(self.find, folded_texts))

    def _end_of_match(self, folded: str, start: int) -> int | None:
        end = start + len(self.parts[0])
        for part in self.parts[1:]:
            gap = _GAP.match(folded, end)
            if not gap or not folded.startswith(part, gap.end()):
                return None
            end = gap.end() + len(part)
        return end


@dataclass(frozen=True)
class Words:
    """A parsed `words` argument. An empty one is false, and matches everything."""

    required: tuple[tuple[Term, ...], ...] = ()
    """One term of each group must match. A group has several if they were joined by OR."""
    excluded: tuple[Term, ...] = ()
    """None of these may match."""

    def __bool__(self) -> bool:
        return bool(self.required or self.excluded)

    def __str__(self) -> str:
        """As it would be typed."""
        groups = [" OR ".join(map(str, group)) for group in self.required]
        return " ".join([*groups, *(f"-{term}" for term in self.excluded)])

    @property
    def terms(self) -> list[Term]:
        """Every term that is looked for, in the order given."""
        return [term for group in self.required for term in group]

    def matches(self, *texts: str | None) -> bool:
        """Test the texts of one item, such as a subject and a body. A phrase must lie within one of them."""
        return self.matches_folded([fold(text) for text in texts if text])

    def matches_folded(self, texts: Sequence[str]) -> bool:
        """Like `matches`, for texts that have been through `fold`."""
        has_required = all(any(term.is_in(texts) for term in group) for group in self.required)
        return has_required and not any(term.is_in(texts) for term in self.excluded)


def parse_words(text: str | None) -> Words:
    """Never fails: a quote with no partner, a lone dash and an OR with nothing to join are just text."""
    # Only a capital OR is an operator, so it is kept from being folded.
    folded = "OR".join(map(fold, _OR.split((text or "").replace("\0", " "))))
    tokens = list(_TOKEN.finditer(folded))
    groups: list[list[Term]] = []
    excluded = []
    can_join = False
    is_joining = False
    for position, token in enumerate(tokens):
        following = tokens[position + 1 : position + 2]
        if token[0] == "OR" and can_join and following and not following[0]["minus"]:
            can_join = False
            is_joining = True
            continue
        term = _make_term((token["phrase"] or token["word"]).lower())
        if token["minus"]:
            excluded.append(term)
        elif is_joining:
            groups[-1].append(term)
        else:
            groups.append([term])
        can_join = not token["minus"]
        is_joining = False
    return Words(tuple(dict.fromkeys(map(tuple, groups))), tuple(dict.fromkeys(excluded)))


def _make_term(text: str) -> Term:
    text = text.strip()
    if sum(map(str.isalnum, text)) < 2:  # In `:)`, `:D` and `5"`, the punctuation is what is meant.
        return Term((text,))
    first, *rest = [part for part in text.split() if not _GAP.fullmatch(part)]
    if not rest:
        return Term((first.strip(_PUNCTUATION),))
    # The gap between two words takes their punctuation, with any dashes.
    in_gap = _PUNCTUATION + "-"
    return Term((first.lstrip(_PUNCTUATION).rstrip(in_gap), *(part.strip(in_gap) for part in rest)))
