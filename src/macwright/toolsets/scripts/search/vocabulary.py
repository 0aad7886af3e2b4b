"""What each word of a request may mean, allowing for typos, joined words and synonyms."""

from collections.abc import Mapping

from rapidfuzz import process
from rapidfuzz.distance import OSA

from macwright.toolsets.scripts.search.tokenizer import request_words, stem, synonyms

SYNONYM, TYPO = 0.5, 0.8
_MAX_WORDS = 64

Readings = dict[str, float]
"""The indexed terms that one word may stand for, the likeliest first, each with what a match is worth."""


class Vocabulary:
    def __init__(self, spellings: set[str], rarity: Mapping[str, float]) -> None:
        self._spellings = spellings | synonyms().keys()
        self._in_order = sorted(self._spellings)
        self._synonyms = {stem(word): others for word, others in synonyms().items()}
        self._rarity = rarity

    def read(self, request: str) -> list[Readings]:
        typed = (part for word in request_words(request)[:_MAX_WORDS] for part in self._unjoined(word))
        return list(filter(None, map(self._readings, typed)))

    def _unjoined(self, word: str) -> tuple[str, ...]:
        splits = ((word[:at], word[at:]) for at in range(4, min(len(word), 30) - 3))
        known = (parts for parts in splits if self._spellings.issuperset(parts))
        return (word,) if word in self._spellings else next(known, (word,))

    def _readings(self, word: str) -> Readings:
        term, sureness = stem(word), 1.0
        if term not in self._rarity and term not in self._synonyms:
            term, sureness = stem(self._corrected(word)), TYPO
        others = sorted(self._synonyms.get(term, set()) - {term})
        terms = {term: sureness, **dict.fromkeys(others, sureness * SYNONYM)}
        indexed = [each for each in terms if each in self._rarity]
        # A common word gains nothing from having a rare synonym.
        return {each: terms[each] * min(self._rarity[indexed[0]], self._rarity[each]) for each in indexed}

    def _corrected(self, word: str) -> str:
        most = 0 if len(word) < 4 or not word.isalpha() else 1 if len(word) < 8 else 2
        near = process.extract(word, self._in_order, scorer=OSA.distance, score_cutoff=most, limit=None)

        def unlikeliness(hit: tuple[str, int, int]) -> tuple[object, ...]:
            """Of equally near words, swapped letters are likeliest, and a wrong first letter is rare."""
            other, distance, _ = hit
            return (
                distance,
                sorted(other) != sorted(word),
                other[0] != word[0],
                self._rarity.get(stem(other), 99),
            )

        return min(near, key=unlikeliness)[0] if near else word
