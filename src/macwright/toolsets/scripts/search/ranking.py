"""Ranking recipes against a query in everyday words.

The main score is BM25 over a recipe's weighted fields. It has no length normalisation (b = 0), and a term
counts once in each field however often it occurs there.

Smaller scores tell apart recipes that share their words, such as "add a reminder" and "list reminders". They
compare the query with each recipe's example requests: its title, its `asks` and its lines in phrasings.tsv.

The constants are tuned together. After changing one, measure the ranking with benchmarks/recipes.py.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import chain, pairwise
from typing import TypeVar

from macwright.core.tool import Effect
from macwright.toolsets.scripts.recipes.recipe import Recipe
from macwright.toolsets.scripts.search.tokenizer import opening_word, phrasings, query_words, stem, words
from macwright.toolsets.scripts.search.vocabulary import Expansion, Vocabulary, main_term

# What a term adds to its frequency in a recipe, by the field that it is in.
TITLE_WEIGHT = 4.0  # The title names the task.
KEYWORD_WEIGHT = 3.0  # Keywords are chosen for search, but related recipes share them.
ID_WEIGHT = 1.5  # An id mostly repeats the title.
FOLDER_WEIGHT = 1.5  # A folder names the app, but not the task.
DESCRIPTION_WEIGHT = 1.0  # A full sentence has incidental words too.
EXAMPLE_WEIGHT = 0.7  # This is for each example, so a word that recurs in them adds up.
DETAIL_WEIGHT = 0.3  # Inputs and notes mention things that the recipe is not for.
SCRIPT_WEIGHT = 0.1  # Enough to find a recipe by a program that only its script names.

K1 = 2.0  # BM25's k1. Frequency saturates, so one much-repeated word cannot outweigh several others.
NEAREST_EXAMPLE_WEIGHT = 10.0  # It scales a similarity between 0 and 1 to the size of a BM25 score.
BIGRAM_WEIGHT = 0.25  # Word order only separates near ties: BM25 has already counted both words.
FIRST_TERM_WEIGHT = 0.6  # The first term is usually the verb, which is what sibling recipes differ in.
READ_INTENT_WEIGHT = 1.0  # It scales the log odds that the query only asks to read.
GUIDE_FACTOR = 0.75  # Someone who names a task wants it done, not explained.
MIN_SHARE_OF_BEST = 0.4  # A hit that is further behind the best would only cost the reader tokens.

Key = TypeVar("Key")
Scores = Iterable[tuple[Recipe, float]]


class SearchIndex:
    """An inverted index of a fixed set of recipes."""

    def __init__(self, recipes: Collection[Recipe]) -> None:
        self._postings: dict[str, dict[Recipe, float]] = defaultdict(dict)
        """For each term, its saturated frequency in each recipe."""
        self._examples: list[tuple[Recipe, set[str]]] = []
        self._example_postings: dict[str, dict[int, float]] = defaultdict(dict)
        """For each term, the positions in `_examples` of those that have it."""
        self._bigrams: dict[tuple[str, str], set[Recipe]] = defaultdict(set)
        self._first_terms: dict[str, set[Recipe]] = defaultdict(set)
        self._read_openings: Counter[str] = Counter()
        """How many examples of recipes that only read open with each word."""
        self._change_openings: Counter[str] = Counter()

        spellings: set[str] = set()
        for recipe in recipes:
            spellings.update(self._add_recipe(recipe))
        self._idf = {term: _idf(found.values(), len(recipes)) for term, found in self._postings.items()}
        self._example_sizes = [self._total_idf(terms) for _recipe, terms in self._examples]
        self._vocabulary = Vocabulary(spellings, self._idf)

    def search(self, query: str, among: Collection[Recipe] | None = None) -> list[Recipe]:
        """The recipes that match, best first, without those that are far behind the best."""
        expansions = self._vocabulary.expand(query)
        distinct = list({main_term(expansion): expansion for expansion in expansions}.values())
        parts = chain(
            self._bm25_scores(distinct),
            self._nearest_example_scores(distinct),
            self._word_order_scores(expansions),
        )
        scores: dict[Recipe, float] = defaultdict(float)
        for recipe, score in parts:
            if among is None or recipe in among:
                scores[recipe] += score

        read_bonus = READ_INTENT_WEIGHT * self._read_log_odds(query)
        for recipe in scores:
            if recipe.effect is Effect.READ:
                scores[recipe] += read_bonus
            if recipe.folders[0] == "guides":
                scores[recipe] *= GUIDE_FACTOR

        best = max(scores.values(), default=0)
        threshold = min(best, MIN_SHARE_OF_BEST * best)  # The best is kept even if its score is negative.
        kept = (recipe for recipe, score in scores.items() if score >= threshold)
        return sorted(kept, key=lambda recipe: (-scores[recipe], recipe.id))

    def _add_recipe(self, recipe: Recipe) -> list[str]:
        """Index a recipe. Return those of its words that a misspelt word may be corrected to."""
        inputs = " ".join(" ".join((each.name, *each.choices)) for each in recipe.parameters or ())
        title = self._add_example(recipe, recipe.title)
        requests = (*recipe.asks, *phrasings().get(recipe.id, ()))
        examples = [self._add_example(recipe, request) for request in requests]
        fields = (
            (TITLE_WEIGHT, title),
            (KEYWORD_WEIGHT, query_words(" ".join(recipe.keywords))),
            (ID_WEIGHT, words(" ".join((recipe.id, *recipe.aliases)))),
            (FOLDER_WEIGHT, words(recipe.folders[-1])),
            (DESCRIPTION_WEIGHT, query_words(recipe.description)),
            *((EXAMPLE_WEIGHT, example) for example in examples),
            (DETAIL_WEIGHT, words(f"{inputs} {recipe.notes}")),
            (SCRIPT_WEIGHT, words(recipe.script)),
        )
        frequencies: dict[str, float] = defaultdict(float)
        for weight, field in fields:
            for term in set(map(stem, field)):
                frequencies[term] += weight
        for term, frequency in frequencies.items():
            self._postings[term][recipe] = frequency * (K1 + 1) / (frequency + K1)
        return [word for weight, field in fields if weight > DETAIL_WEIGHT for word in field]

    def _add_example(self, recipe: Recipe, request: str) -> list[str]:
        """Index one way of asking for a recipe, and return its words."""
        found = query_words(request)
        terms = list(map(stem, found))
        openings = self._read_openings if recipe.effect is Effect.READ else self._change_openings
        openings[opening_word(request)] += 1
        if terms:
            self._first_terms[terms[0]].add(recipe)
        for bigram in pairwise(terms):
            self._bigrams[bigram].add(recipe)
        for term in terms:
            self._example_postings[term][len(self._examples)] = 1
        self._examples.append((recipe, set(terms)))
        return found

    def _bm25_scores(self, query: list[Expansion]) -> Scores:
        return _sum_best_matches(query, self._postings).items()

    def _nearest_example_scores(self, query: list[Expansion]) -> Scores:
        """Score each recipe by its most similar example: the idf that they share, over that of both."""
        query_size = self._total_idf(map(main_term, query))
        nearest: dict[Recipe, float] = {}
        for position, shared in _sum_best_matches(query, self._example_postings).items():
            recipe = self._examples[position][0]
            size = self._example_sizes[position]
            similarity = min(shared, size) / math.sqrt(query_size * size)
            nearest[recipe] = max(nearest.get(recipe, 0), similarity)
        return ((recipe, NEAREST_EXAMPLE_WEIGHT * similarity) for recipe, similarity in nearest.items())

    def _word_order_scores(self, query: list[Expansion]) -> Iterator[tuple[Recipe, float]]:
        """Score the recipes with an example that starts as the query does, or shares two adjacent terms."""
        if not query:
            return
        for term, weight in query[0].items():
            for recipe in self._first_terms.get(term, ()):
                yield recipe, FIRST_TERM_WEIGHT * weight
        for bigram in dict.fromkeys(pairwise(map(main_term, query))):
            score = BIGRAM_WEIGHT * self._total_idf(bigram)
            for recipe in self._bigrams.get(bigram, ()):
                yield recipe, score

    def _read_log_odds(self, query: str) -> float:
        """The log odds that a query only asks to read, by its first word, with add-one smoothing.

        "Is it muted?" and "Mute it" differ only in how they open.
        """
        word = opening_word(query)
        return math.log((self._read_openings[word] + 1) / (self._change_openings[word] + 1))

    def _total_idf(self, terms: Iterable[str]) -> float:
        return sum(map(self._idf.__getitem__, terms))


def _idf(frequencies: Iterable[float], recipe_count: int) -> float:
    """A term's inverse document frequency. A mention in passing counts as only part of a document."""
    document_frequency = sum(min(1, frequency) for frequency in frequencies)
    return math.log(1 + recipe_count / (document_frequency + 1))


def _sum_best_matches(
    query: Iterable[Expansion], postings: Mapping[str, Mapping[Key, float]]
) -> dict[Key, float]:
    """Score each key of the postings. A word of the query counts once, by its term that matches best."""
    total: dict[Key, float] = defaultdict(float)
    for expansion in query:
        best: dict[Key, float] = {}
        for term, weight in expansion.items():
            for key, frequency in postings.get(term, {}).items():
                best[key] = max(best.get(key, 0), weight * frequency)
        for key, score in best.items():
            total[key] += score
    return total
