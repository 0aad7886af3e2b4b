"""Other ways in which the history writes a word that no message has."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from macwright.appdata.words.query import Term
from macwright.toolsets.messages.index.index import Index
from macwright.toolsets.messages.index.query import Query
from macwright.toolsets.messages.index.vocabulary import can_be_misspelt
from macwright.toolsets.messages.queries.matches import Matches
from macwright.toolsets.messages.store.dates import LATEST
from macwright.toolsets.messages.store.source import MessagesDb
from macwright.toolsets.messages.store.timeline import END, Position

_OFFERED = 3
_NEAR_WORDS_TRIED = 8
_PARTS_TRIED = 12
_LONGEST_ENDING = 3
_SHORTEST_STEM = 4
_JOINER = re.compile(r"(?<=\w)[-.,](?=\w)")
_AMOUNT = re.compile(r"[1-9][0-9]{3,8}")
_PHONE_NUMBER = re.compile(r"\+?1?([0-9]{3})([0-9]{3})([0-9]{4})")


def other_spellings(term: Term, index: Index, db: MessagesDb, matches: Matches) -> list[str]:
    """A few terms that some message has, the likeliest first."""

    def is_found(other: Term) -> bool:
        return matches.exist(Query.any_of(other))

    found = chain(filter(is_found, _with_other_punctuation(term)), _with_a_slip(term, index, db, matches))
    spellings = list(islice(found, _OFFERED)) or list(filter(is_found, _without_its_ending(term)))
    return list(dict.fromkeys(map(str, spellings)))


def _with_other_punctuation(term: Term) -> Iterator[Term]:
    """Such as `"check in"` for `check-in`, and `1,200` for `1200`."""
    text = " ".join(term.parts)
    if _JOINER.search(text):
        yield Term(tuple(_JOINER.sub(" ", text).split()))
        yield Term(tuple(_JOINER.sub("", text).split()))
    elif number := _PHONE_NUMBER.fullmatch(text):
        yield Term(number.groups())
    elif _AMOUNT.fullmatch(text):
        yield from (Term((f"{int(text):,}".replace(",", separator),)) for separator in ",.")


def _with_a_slip(term: Term, index: Index, db: MessagesDb, matches: Matches) -> Iterator[Term]:
    """The terms that differ by a letter or two in one word, and that some message has."""
    is_phrase = len(term.parts) > 1
    for position, part in enumerate(term.parts[:_PARTS_TRIED]):
        if not can_be_misspelt(part) or (is_phrase and matches.exist(Query.any_of(Term((part,))))):
            continue
        vocabulary = index.vocabulary(db)
        for near in vocabulary.near(part, _NEAR_WORDS_TRIED):
            respelt = Term((*term.parts[:position], near, *term.parts[position + 1 :]))
            # Starting where the word was seen nearly always saves a scan of the whole index.
            starts = (Position(vocabulary.used_by(near), LATEST), END)
            if any(matches.exist(Query.any_of(respelt), before=start) for start in starts):
                yield respelt


def _without_its_ending(term: Term) -> Iterator[Term]:
    """Such as `book` for `booking`, which then finds `booked`."""
    *start, last = term.parts
    stem = last[:-_LONGEST_ENDING]
    if len(stem) >= _SHORTEST_STEM and last.isalpha():
        yield Term((*start, stem))
