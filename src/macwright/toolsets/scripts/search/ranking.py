"""Ranking documents against a query in everyday words.

The main score is BM25 over a document's weighted fields. It has no length normalisation (b = 0), and a term
counts once in each field however often it occurs there.

Smaller scores tell apart recipes that share their words, such as "add a reminder" and "list reminders". They
compare the query with each recipe's example requests: its title, its `asks` and its lines in phrasings.tsv.

The constants here, in documents.py and in matches.py are tuned together, on benchmarks/requests/tuning.tsv.
After changing one, measure the ranking with benchmarks/recipes.py.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import chain, pairwise
from typing import NamedTuple, TypeVar

from macwright.toolsets.scripts.recipes.recipe import Recipe
from macwright.toolsets.scripts.search.content import without_content
from macwright.toolsets.scripts.search.documents import (
    DETAIL_WEIGHT,
    Document,
    recipe_document,
    tool_documents,
    unsupported_documents,
)
from macwright.toolsets.scripts.search.tokenizer import opening_word, query_words, stem, words
from macwright.toolsets.scripts.search.vocabulary import Expansion, Vocabulary, main_term

K1 = 2.0  # BM25's k1. Frequency saturates, so one much-repeated word cannot outweigh several others.
NEAREST_EXAMPLE_WEIGHT = 10.0  # It scales a similarity between 0 and 1 to the size of a BM25 score.
BIGRAM_WEIGHT = 0.25  # Word order only separates near ties: BM25 has already counted both words.
FIRST_TERM_WEIGHT = 0.6  # The first term is usually the verb, which is what sibling recipes differ in.
READ_INTENT_WEIGHT = 1.0  # It scales the log odds that the query only asks to read.
GUIDE_FACTOR = 0.75  # Someone who names a task wants it done, not explained.
TOOL_FACTOR = 1.15  # A tool has fewer examples and fields to match than a recipe has.

Key = TypeVar("Key")
Scores = Iterable[tuple[Document, float]]


class Hit(NamedTuple):
    """A document that shares a term with the query."""

    document: Document
    score: float
    coverage: float
    """How much of the query it accounts for: its BM25 score, over the most that those words could give."""


class SearchIndex:
    """An inverted index of a fixed set of recipes, with the tools' jobs and the unsupported topics."""

    def __init__(self, recipes: Collection[Recipe]) -> None:
        self._postings: dict[str, dict[Document, float]] = defaultdict(dict)
        """For each term, its saturated frequency in each document."""
        self._examples: list[tuple[Document, set[str]]] = []
        self._example_postings: dict[str, dict[int, float]] = defaultdict(dict)
        """For each term, the positions in `_examples` of those that have it."""
        self._bigrams: dict[tuple[str, str], set[Document]] = defaultdict(set)
        self._first_terms: dict[str, set[Document]] = defaultdict(set)
        self._openings: Counter[tuple[bool | None, str]] = Counter()
        """How many examples open with each word, by their document's `only_reads`."""

        documents = [*map(recipe_document, recipes), *tool_documents(), *unsupported_documents()]
        spellings: set[str] = set()
        for document in documents:
            spellings.update(self._add_document(document))
        self._idf = {term: _idf(found.values(), len(documents)) for term, found in self._postings.items()}
        self._unknown_idf = _idf((), len(documents))
        self._example_sizes = [self._total_idf(terms) for _document, terms in self._examples]
        self._vocabulary = Vocabulary(spellings, self._idf)

    def search(self, query: str) -> list[Hit]:
        """Every document that matches, best first."""
        query = without_content(query)
        expansions = self._vocabulary.expand(query)
        distinct = list({main_term(expansion): expansion for expansion in expansions}.values())
        bm25 = _sum_best_matches(distinct, self._postings)
        scores = dict(bm25)
        for document, score in chain(
            self._nearest_example_scores(distinct), self._word_order_scores(expansions)
        ):
            scores[document] = scores.get(document, 0) + score

        read_bonus = READ_INTENT_WEIGHT * self._read_log_odds(query)
        for document in scores:
            if document.only_reads or (document.is_unsupported and read_bonus > 0):
                scores[document] += read_bonus
            if document.recipe and document.recipe.folders[0] == "guides":
                scores[document] *= GUIDE_FACTOR
            if document.tool:
                scores[document] *= TOOL_FACTOR

        unknown = self._vocabulary.count_unknown(query) * self._unknown_idf
        most = (K1 + 1) * (self._total_idf(map(main_term, distinct)) + unknown)
        said = set(words(query))
        hits = (
            Hit(document, score, bm25.get(document, 0) / most)
            for document, score in scores.items()
            if not document.needs_one_of or document.needs_one_of & said
        )
        return sorted(hits, key=lambda hit: (-hit.score, hit.document.name))

    def _add_document(self, document: Document) -> list[str]:
        """Index a document. Return those of its words that a misspelt word may be corrected to."""
        examples = [(weight, self._add_example(document, request)) for weight, request in document.examples]
        fields = (*examples, *document.fields)
        frequencies: dict[str, float] = defaultdict(float)
        for weight, field in fields:
            for term in set(map(stem, field)):
                frequencies[term] += weight
        for term, frequency in frequencies.items():
            self._postings[term][document] = frequency * (K1 + 1) / (frequency + K1)
        return [word for weight, field in fields if weight > DETAIL_WEIGHT for word in field]

    def _add_example(self, document: Document, request: str) -> list[str]:
        """Index one way of asking for a document, and return its words."""
        found = query_words(request)
        terms = list(map(stem, found))
        self._openings[document.only_reads, opening_word(request)] += 1
        if terms:
            self._first_terms[terms[0]].add(document)
        for bigram in pairwise(terms):
            self._bigrams[bigram].add(document)
        for term in terms:
            self._example_postings[term][len(self._examples)] = 1
        self._examples.append((document, set(terms)))
        return found

    def _nearest_example_scores(self, query: list[Expansion]) -> Scores:
        """Score each document by its most similar example: the idf that they share, over that of both."""
        query_size = self._total_idf(map(main_term, query))
        nearest: dict[Document, float] = {}
        for position, shared in _sum_best_matches(query, self._example_postings).items():
            document = self._examples[position][0]
            size = self._example_sizes[position]
            similarity = min(shared, size) / math.sqrt(query_size * size)
            nearest[document] = max(nearest.get(document, 0), similarity)
        return ((document, NEAREST_EXAMPLE_WEIGHT * similarity) for document, similarity in nearest.items())

    def _word_order_scores(self, query: list[Expansion]) -> Iterator[tuple[Document, float]]:
        """Score the documents with an example that starts as the query does, or shares two adjacent terms."""
        if not query:
            return
        for term, weight in query[0].items():
            for document in self._first_terms.get(term, ()):
                yield document, FIRST_TERM_WEIGHT * weight
        for bigram in dict.fromkeys(pairwise(map(main_term, query))):
            score = BIGRAM_WEIGHT * self._total_idf(bigram)
            for document in self._bigrams.get(bigram, ()):
                yield document, score

    def _read_log_odds(self, query: str) -> float:
        """The log odds that a query only asks to read, by its first word, with add-one smoothing.

        "Is it muted?" and "Mute it" differ only in how they open.
        """
        word = opening_word(query)
        return math.log((self._openings[True, word] + 1) / (self._openings[False, word] + 1))

    def _total_idf(self, terms: Iterable[str]) -> float:
        return sum(map(self._idf.__getitem__, terms))


def _idf(frequencies: Iterable[float], document_count: int) -> float:
    """A term's inverse document frequency. A mention in passing counts as only part of a document."""
    document_frequency = sum(min(1, frequency) for frequency in frequencies)
    return math.log(1 + document_count / (document_frequency + 1))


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
