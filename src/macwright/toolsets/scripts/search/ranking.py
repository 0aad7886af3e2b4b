"""Ranking recipes by the words of a request.

The main measure is BM25 over a recipe's weighted fields. The others tell apart recipes that share their
words, such as "add a reminder" and "list reminders", by how people ask for each.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import chain, pairwise
from typing import TypeVar

from macwright.core.tool import Effect
from macwright.toolsets.scripts.recipes.recipe import Recipe
from macwright.toolsets.scripts.search.tokenizer import opening, phrasings, request_words, stem, words
from macwright.toolsets.scripts.search.vocabulary import Readings, Vocabulary

TITLE, KEYWORD, ID, FOLDER, DESCRIPTION, ASK, DETAIL, SCRIPT = 4.0, 3.0, 1.5, 1.5, 1.0, 0.7, 0.3, 0.1
SATURATION = 2.0
NEAREST_ASK, PAIR, FIRST_WORD, MOOD = 10.0, 0.25, 0.6, 1.0
GUIDE = 0.75
"""Someone who names a task wants it done, not explained."""
LEAST_SHARE_OF_BEST = 0.4

Key = TypeVar("Key")
Evidence = Iterator[tuple[Recipe, float]]


class SearchIndex:
    def __init__(self, recipes: Collection[Recipe]) -> None:
        self._postings: dict[str, dict[Recipe, float]] = defaultdict(dict)
        self._pairs: dict[tuple[str, str], set[Recipe]] = defaultdict(set)
        self._first_words: dict[str, set[Recipe]] = defaultdict(set)
        self._moods: dict[str, list[int]] = defaultdict(lambda: [1, 1])
        self._asks: list[tuple[Recipe, set[str]]] = []
        self._asks_with: dict[str, dict[int, float]] = defaultdict(dict)
        spellings = {word for recipe in recipes for word in self._add(recipe)}
        # A mention in passing counts for only part of a document.
        shares = {
            term: sum(min(1, weight) for weight in found.values()) for term, found in self._postings.items()
        }
        self._rarity = {term: math.log(1 + len(recipes) / (share + 1)) for term, share in shares.items()}
        self._ask_sizes = [sum(map(self._rarity.__getitem__, terms)) for _, terms in self._asks]
        self._vocabulary = Vocabulary(spellings, self._rarity)

    def search(self, request: str, among: Collection[Recipe] | None = None) -> list[Recipe]:
        """Best first, without those that are far behind the best."""
        readings = self._vocabulary.read(request)
        distinct = list({next(iter(each)): each for each in readings}.values())
        scores: dict[Recipe, float] = defaultdict(float)
        for recipe, score in chain(
            self._fields(distinct), self._nearest_asks(distinct), self._order(readings)
        ):
            if among is None or recipe in among:
                scores[recipe] += score
        # "Is it muted?" and "Mute it" differ only in how they open.
        to_change, to_read = self._moods.get(opening(request), (1, 1))
        for recipe in scores:
            scores[recipe] += MOOD * math.log(to_read / to_change) * (recipe.effect is Effect.READ)
            scores[recipe] *= GUIDE if recipe.folders[0] == "guides" else 1
        best = max(scores.values(), default=0)
        close = (recipe for recipe, score in scores.items() if score >= min(best, LEAST_SHARE_OF_BEST * best))
        return sorted(close, key=lambda recipe: (-scores[recipe], recipe.id))

    def _add(self, recipe: Recipe) -> list[str]:
        """Returns the words that a misspelt one may be corrected to."""
        inputs = " ".join(" ".join((each.name, *each.choices)) for each in recipe.parameters or ())
        title, *asks = (
            self._add_ask(recipe, ask)
            for ask in (recipe.title, *recipe.asks, *phrasings().get(recipe.id, ()))
        )
        fields = (
            (TITLE, title),
            (KEYWORD, request_words(" ".join(recipe.keywords))),
            (ID, words(" ".join((recipe.id, *recipe.aliases)))),
            (FOLDER, words(recipe.folders[-1])),
            (DESCRIPTION, request_words(recipe.description)),
            *((ASK, ask) for ask in asks),
            (DETAIL, words(f"{inputs} {recipe.notes}")),
            (SCRIPT, words(recipe.script)),
        )
        weights: dict[str, float] = defaultdict(float)
        for weight, found in fields:
            for term in set(map(stem, found)):
                weights[term] += weight
        for term, weight in weights.items():
            self._postings[term][recipe] = weight * (SATURATION + 1) / (weight + SATURATION)
        return [word for weight, found in fields if weight > DETAIL for word in found]

    def _add_ask(self, recipe: Recipe, ask: str) -> list[str]:
        found = request_words(ask)
        terms = list(map(stem, found))
        self._moods[opening(ask)][recipe.effect is Effect.READ] += 1
        for term in terms[:1]:
            self._first_words[term].add(recipe)
        for pair in pairwise(terms):
            self._pairs[pair].add(recipe)
        for term in terms:
            self._asks_with[term][len(self._asks)] = 1
        self._asks.append((recipe, set(terms)))
        return found

    def _fields(self, request: list[Readings]) -> Evidence:
        yield from _summed(request, self._postings).items()

    def _nearest_asks(self, request: list[Readings]) -> Evidence:
        whole = sum(self._rarity[next(iter(readings))] for readings in request)
        nearest: dict[Recipe, float] = {}
        for at, shared in _summed(request, self._asks_with).items():
            recipe, size = self._asks[at][0], self._ask_sizes[at]
            nearest[recipe] = max(nearest.get(recipe, 0), min(shared, size) / math.sqrt(whole * size))
        return ((recipe, NEAREST_ASK * closeness) for recipe, closeness in nearest.items())

    def _order(self, request: list[Readings]) -> Evidence:
        for term, worth in request[0].items() if request else ():
            yield from ((recipe, FIRST_WORD * worth) for recipe in self._first_words.get(term, ()))
        for pair in dict.fromkeys(pairwise(next(iter(readings)) for readings in request)):
            worth = PAIR * sum(map(self._rarity.__getitem__, pair))
            yield from ((recipe, worth) for recipe in self._pairs.get(pair, ()))


def _summed(request: Iterable[Readings], postings: Mapping[str, Mapping[Key, float]]) -> dict[Key, float]:
    """Each word of the request counts once, by whichever of its readings fits best."""
    total: dict[Key, float] = defaultdict(float)
    for readings in request:
        best: dict[Key, float] = {}
        for term, worth in readings.items():
            for key, weight in postings.get(term, {}).items():
                best[key] = max(best.get(key, 0), worth * weight)
        for key, score in best.items():
            total[key] += score
    return total
