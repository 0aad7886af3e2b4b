"""Query expansion: the indexed terms that each word may mean, allowing for typos, joins and synonyms."""

import math
import re
from collections.abc import Mapping

from macwright.toolsets.scripts.search.tokenizer import query_words, stem, synonyms

SYNONYM_WEIGHT = 0.5  # A recipe that has the word itself should come first.
TYPO_WEIGHT = 0.8  # A correction is usually right, but it is a guess.

_NAME = re.compile(r"(?<= )[A-Z]\w*")
_MAX_WORDS = 64
_MIN_PART_LETTERS = 4
_MAX_FIRST_PART_LETTERS = 26
_MIN_LETTERS_FOR_ONE_EDIT = 4
_MIN_LETTERS_FOR_TWO_EDITS = 8

Expansion = dict[str, float]
"""The indexed terms that one word may mean, the likeliest first, each with its idf times its weight."""


def main_term(expansion: Expansion) -> str:
    return next(iter(expansion))


class Vocabulary:
    """The words that an index knows, with their synonyms."""

    def __init__(self, spellings: set[str], idf: Mapping[str, float]) -> None:
        self._spellings = spellings | synonyms().keys()
        self._sorted_spellings = sorted(self._spellings)
        self._synonyms = {stem(word): others for word, others in synonyms().items()}
        self._idf = idf

    def expand(self, query: str) -> list[Expansion]:
        """An expansion for each word of the query that leads to an indexed term."""
        expansions = []
        for word in query_words(query)[:_MAX_WORDS]:
            for part in self._split_compound(word):
                if expansion := self._expand_word(part):
                    expansions.append(expansion)
        return expansions

    def count_unknown(self, query: str) -> int:
        """How many of the query's words lead to no indexed term. Names and numbers are not counted."""
        plain = query_words(_NAME.sub(" ", query))[:_MAX_WORDS]
        parts = (part for word in plain if word.isalpha() for part in self._split_compound(word))
        return sum(not self._expand_word(part) for part in parts)

    def _split_compound(self, word: str) -> tuple[str, ...]:
        """An unknown word such as `darkmode` as two known ones, or else the word alone."""
        if word in self._spellings:
            return (word,)
        last_split = min(len(word) - _MIN_PART_LETTERS, _MAX_FIRST_PART_LETTERS)
        for split in range(_MIN_PART_LETTERS, last_split + 1):
            parts = (word[:split], word[split:])
            if self._spellings.issuperset(parts):
                return parts
        return (word,)

    def _expand_word(self, word: str) -> Expansion:
        term = stem(word)
        weight = 1.0
        if term not in self._idf and term not in self._synonyms:
            term = stem(self._correct_spelling(word))
            weight = TYPO_WEIGHT
        others = sorted(self._synonyms.get(term, set()) - {term})
        weights = {term: weight, **dict.fromkeys(others, weight * SYNONYM_WEIGHT)}
        indexed = [each for each in weights if each in self._idf]
        if not indexed:
            return {}
        max_idf = self._idf[indexed[0]]  # A common word gains nothing from having a rare synonym.
        return {each: weights[each] * min(max_idf, self._idf[each]) for each in indexed}

    def _correct_spelling(self, word: str) -> str:
        """The nearest known word, or the word itself if none is near."""
        from rapidfuzz import process  # Slow to import, and most words are spelt right.
        from rapidfuzz.distance import OSA

        candidates = process.extract(
            word, self._sorted_spellings, scorer=OSA.distance, score_cutoff=_max_edits(word), limit=None
        )
        if not candidates:
            return word

        def likeliest_first(candidate: tuple[str, int, int]) -> tuple[int, bool, bool, float]:
            """Of equally near words, swapped letters are likeliest, and a wrong first letter is rare."""
            other, distance, _position = candidate
            has_other_letters = sorted(other) != sorted(word)
            return distance, has_other_letters, other[0] != word[0], self._idf.get(stem(other), math.inf)

        return min(candidates, key=likeliest_first)[0]


def _max_edits(word: str) -> int:
    if len(word) < _MIN_LETTERS_FOR_ONE_EDIT or not word.isalpha():
        return 0
    return 1 if len(word) < _MIN_LETTERS_FOR_TWO_EDITS else 2
