"""Ranking documents against a query in everyday words.

The main score is BM25 over a document's weighted fields. It has no length normalisation (b = 0), and a term
counts once in each field however often it occurs there.

Smaller scores tell apart recipes that share their words, such as "add a reminder" and "list reminders". They
compare the query with each recipe's example requests: its title, its `asks` and its lines in phrasings.tsv.

The constants of this package are tuned together, on benchmarks/requests/tuning.tsv.
After changing one, measure the ranking with benchmarks/recipes.py.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from macwright.toolsets.scripts.search.content import without_content
from macwright.toolsets.scripts.search.documents import Document
from macwright.toolsets.scripts.search.index_tables import K1, IndexTables, idf
from macwright.toolsets.scripts.search.tokenizer import opening_word, words
from macwright.toolsets.scripts.search.vocabulary import Expansion, Vocabulary, main_term

NEAREST_EXAMPLE_WEIGHT = 10.0  # It scales a similarity between 0 and 1 to the size of a BM25 score.
BIGRAM_WEIGHT = 0.25  # Word order only separates near ties: BM25 has already counted both words.
FIRST_TERM_WEIGHT = 0.6  # The first term is usually the verb, which is what sibling recipes differ in.
READ_INTENT_WEIGHT = 1.0  # It scales the log odds that the query only asks to read.
GUIDE_FACTOR = 0.75  # Someone who names a task wants it done, not explained.
TOOL_FACTOR = 1.15  # A tool has fewer examples and fields to match than a recipe has.

Scores = Iterable[tuple[Document, float]]
Postings = Iterable[tuple[int, float]]


class Hit(NamedTuple):
    """A document that shares a term with the query."""

    document: Document
    score: float
    coverage: float
    """How much of the query it accounts for: its BM25 score, over the most that those words could give."""


class SearchIndex:
    """Searches a fixed list of documents, given the tables that were built from it."""

    def __init__(self, documents: Sequence[Document], tables: IndexTables) -> None:
        self._documents = documents
        self._tables = tables
        self._unknown_idf = idf((), len(documents))
        self._vocabulary = Vocabulary(set(tables.spellings), tables.idf)

    def search(self, query: str) -> list[Hit]:
        """Every document that matches, best first."""
        query = without_content(query)
        expansions = self._vocabulary.expand(query)
        distinct = list({main_term(expansion): expansion for expansion in expansions}.values())
        by_position = _sum_best_matches(distinct, self._tables.postings.__getitem__)
        bm25 = {self._documents[position]: score for position, score in by_position.items()}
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

    def _nearest_example_scores(self, query: list[Expansion]) -> Scores:
        """Score each document by its most similar example: the idf that they share, over that of both."""
        query_size = self._total_idf(map(main_term, query))
        nearest: dict[Document, float] = {}
        for position, shared in _sum_best_matches(query, self._example_postings).items():
            document = self._documents[self._tables.example_documents[position]]
            size = self._tables.example_sizes[position]
            similarity = min(shared, size) / math.sqrt(query_size * size)
            nearest[document] = max(nearest.get(document, 0), similarity)
        return ((document, NEAREST_EXAMPLE_WEIGHT * similarity) for document, similarity in nearest.items())

    def _example_postings(self, term: str) -> Postings:
        return ((position, 1) for position in self._tables.examples_by_term.get(term, ()))

    def _word_order_scores(self, query: list[Expansion]) -> Scores:
        """Score the documents with an example that starts as the query does, or shares two adjacent terms."""
        if not query:
            return
        for term, weight in query[0].items():
            for position in self._tables.first_terms.get(term, ()):
                yield self._documents[position], FIRST_TERM_WEIGHT * weight
        for bigram in dict.fromkeys(pairwise(map(main_term, query))):
            score = BIGRAM_WEIGHT * self._total_idf(bigram)
            for position in self._tables.bigrams.get(" ".join(bigram), ()):
                yield self._documents[position], score

    def _read_log_odds(self, query: str) -> float:
        """The log odds that a query only asks to read, by its first word, with add-one smoothing.

        "Is it muted?" and "Mute it" differ only in how they open.
        """
        word = opening_word(query)
        reads = self._tables.read_openings.get(word, 0)
        changes = self._tables.change_openings.get(word, 0)
        return math.log((reads + 1) / (changes + 1))

    def _total_idf(self, terms: Iterable[str]) -> float:
        return sum(map(self._tables.idf.__getitem__, terms))


def _sum_best_matches(query: Iterable[Expansion], postings: Callable[[str], Postings]) -> dict[int, float]:
    """Score each key of the postings. A word of the query counts once, by its term that matches best."""
    total: dict[int, float] = defaultdict(float)
    for expansion in query:
        best: dict[int, float] = {}
        for term, weight in expansion.items():
            for key, frequency in postings(term):
                best[key] = max(best.get(key, 0), weight * frequency)
        for key, score in best.items():
            total[key] += score
    return total
