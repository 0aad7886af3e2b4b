"""Building the inverted index that ranking.py searches."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from macwright.toolsets.scripts.search.documents import DETAIL_WEIGHT, Document
from macwright.toolsets.scripts.search.tokenizer import opening_word, query_words, stem

K1 = 2.0  # BM25's k1. Frequency saturates, so one much-repeated word cannot outweigh several others.


class IndexTables(NamedTuple):
    """An index that names documents by their positions. JSON can hold it, so it can be saved."""

    postings: dict[str, list[tuple[int, float]]]
    """For each term, the documents that have it, with its saturated frequency there."""
    idf: dict[str, float]
    spellings: list[str]
    """The words that a misspelt word may be corrected to."""
    example_documents: list[int]
    """The document of each example request."""
    example_sizes: list[float]
    """The total idf of each example's terms."""
    examples_by_term: dict[str, list[int]]
    """Positions in those two lists."""
    bigrams: dict[str, list[int]]
    """For two terms with a space between, the documents with an example in which they are adjacent."""
    first_terms: dict[str, list[int]]
    read_openings: dict[str, int]
    """How many examples of documents that only read open with each word."""
    change_openings: dict[str, int]


def build_tables(documents: Sequence[Document]) -> IndexTables:
    builder = _Builder()
    for position, document in enumerate(documents):
        builder.add(position, document)
    return builder.finish(len(documents))


def idf(frequencies: Iterable[float], document_count: int) -> float:
    """A term's inverse document frequency. A mention in passing counts as only part of a document."""
    document_frequency = sum(min(1, frequency) for frequency in frequencies)
    return math.log(1 + document_count / (document_frequency + 1))


class _Builder:
    def __init__(self) -> None:
        self._postings: dict[str, dict[int, float]] = defaultdict(dict)
        self._spellings: set[str] = set()
        self._examples: list[tuple[int, set[str]]] = []
        self._examples_by_term: dict[str, list[int]] = defaultdict(list)
        self._bigrams: dict[str, set[int]] = defaultdict(set)
        self._first_terms: dict[str, set[int]] = defaultdict(set)
        self._openings: dict[bool | None, Counter[str]] = defaultdict(Counter)

    def add(self, position: int, document: Document) -> None:
        self._openings[document.only_reads].update(opening_word(request) for _, request in document.examples)
        examples = [(weight, self._add_example(position, request)) for weight, request in document.examples]
        frequencies: dict[str, float] = defaultdict(float)
        for weight, field in (*examples, *document.fields()):
            for term in set(map(stem, field)):
                frequencies[term] += weight
            if weight > DETAIL_WEIGHT:
                self._spellings.update(field)
        for term, frequency in frequencies.items():
            self._postings[term][position] = frequency * (K1 + 1) / (frequency + K1)

    def finish(self, document_count: int) -> IndexTables:
        idfs = {term: idf(found.values(), document_count) for term, found in self._postings.items()}
        return IndexTables(
            postings={term: list(found.items()) for term, found in self._postings.items()},
            idf=idfs,
            spellings=list(self._spellings),
            example_documents=[position for position, _terms in self._examples],
            example_sizes=[sum(idfs[term] for term in terms) for _position, terms in self._examples],
            examples_by_term=self._examples_by_term,
            bigrams={bigram: list(found) for bigram, found in self._bigrams.items()},
            first_terms={term: list(found) for term, found in self._first_terms.items()},
            read_openings=self._openings[True],
            change_openings=self._openings[False],
        )

    def _add_example(self, position: int, request: str) -> list[str]:
        """Index one way of asking for a document, and return its words."""
        found = query_words(request)
        terms = list(map(stem, found))
        if terms:
            self._first_terms[terms[0]].add(position)
        for bigram in pairwise(terms):
            self._bigrams[" ".join(bigram)].add(position)
        for term in set(terms):
            self._examples_by_term[term].append(len(self._examples))
        self._examples.append((position, set(terms)))
        return found
