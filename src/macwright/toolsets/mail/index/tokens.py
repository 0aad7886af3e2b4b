"""Folded text as tokens for SQLite's FTS5, and `words` as a query over those tokens.

The query finds every text that `Words.matches` accepts, and few others. FTS5's `ascii` tokenizer splits at
ASCII punctuation and nowhere else, so the other places where a word starts are given spaces here.
"""

import re
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from macwright.appdata.words.folding import SPACELESS_SCRIPTS, has_spaceless_script, is_word_character

if TYPE_CHECKING:  # It imports pydantic, which would nearly double each worker's memory.
    from macwright.appdata.words.query import Term, Words

VERSION = 2
"""Changes whenever the tokens do, or the text that is taken from a message."""

_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
_TOKEN = re.compile(r"[a-z0-9\x80-\U0010ffff]+")
_PREFIX = re.compile(r'"([^" ]+)"\*')
_CACHED_CHARACTERS = 20_000


class _SpacedCharacters(dict[int, str]):
    """A table for `str.translate` that makes each sign and emoji a token by itself."""

    def __missing__(self, code: int) -> str:
        if len(self) >= _CACHED_CHARACTERS:
            self.clear()
        character = chr(code)
        is_letter = is_word_character(character) or has_spaceless_script(character)
        self[code] = spaced = character if is_letter else f" {character.strip()} "
        return spaced


_SPACED = _SpacedCharacters()


def tokenize(folded: str) -> str:
    """The text with a space wherever FTS5 would otherwise miss the start of a word."""
    return folded if folded.isascii() else _NOT_ASCII.sub(_separate, folded)


def _separate(run: re.Match[str]) -> str:
    return _spaceless_run().sub(_pairs, run[0].translate(_SPACED))


def _pairs(run: re.Match[str]) -> str:
    """A match may start at any character, so each starts a token. Pairs are far more selective than one."""
    text = run[0]
    return f" {' '.join([text[start : start + 2] for start in range(len(text))])} "


@cache
def _spaceless_run() -> re.Pattern[str]:
    return re.compile(f"[{SPACELESS_SCRIPTS}]+")


def fts_query(words: "Words") -> str | None:
    """None if the tokens cannot narrow the search, as when it is for `:)` or only excludes."""
    groups = [list(map(_term_query, group)) for group in words.required]
    query = " AND ".join(f"({' OR '.join(group)})" for group in groups if all(group))
    # Only where the tokens say all there is to say can they rule a text out.
    excluded = " OR ".join(_term_query(term) for term in words.excluded if _is_one_word(term))
    return f"({query}) NOT ({excluded})" if query and excluded else query or None


def spell_out_prefixes(query: str, completions: Callable[[str], list[str] | None]) -> str:
    """Replace each prefix with the tokens that start with it, unless `completions` gives None."""

    def spell_out(prefix: re.Match[str]) -> str:
        found = completions(prefix[1])
        return prefix[0] if found is None else '("' + '" OR "'.join(found or [prefix[1]]) + '")'

    return _PREFIX.sub(spell_out, query)


def whole_words_only(query: str) -> str:
    """The query without its prefixes. No token holds an asterisk."""
    return query.replace("*", "")


def _term_query(term: "Term") -> str:
    text = " ".join(term.parts)
    tokens = _TOKEN.findall(tokenize(text))
    queries = []
    for position, token in enumerate(tokens, 1):
        is_last_of_run = len(token) == 1 and has_spaceless_script(token)
        may_go_on = position == len(tokens) and is_word_character(text[-1])
        if is_last_of_run and position > 1 and tokens[position - 2][1:] == token:
            continue  # The pair before it already has it.
        queries.append(f'"{token}"*' if is_last_of_run or may_go_on else f'"{token}"')
    return f"({' AND '.join(dict.fromkeys(queries))})" if queries else ""


def _is_one_word(term: "Term") -> bool:
    return len(term.parts) == 1 and all(map(is_word_character, term.parts[0]))
