"""Why `words` found nothing. An agent would otherwise take it that the subject never came up."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from macwright.appdata.words.query import Term, Words
from macwright.toolsets.messages.index.index import Index
from macwright.toolsets.messages.index.query import Query
from macwright.toolsets.messages.queries.matches import Matches
from macwright.toolsets.messages.queries.spellings import other_spellings
from macwright.toolsets.messages.results.tool_types import MessageSearchPage, UnmatchedWord
from macwright.toolsets.messages.service import MessageHistory

_MAX_GROUPS_TRIED = 12
_MAX_SHORTER_SEARCHES = 3
_HITS_SAMPLED = 5

_Group = tuple[Term, ...]


def explain_no_matches(
    page: MessageSearchPage, history: MessageHistory, index: Index, matches: Matches, query: Query
) -> None:
    """Say what ruled the messages out, and offer the spellings and shorter searches that would find some."""
    words = query.words
    if not matches.exist(Query()):
        page["note"] = "No message passes the filters, whatever its words."
        return
    groups = words.required[:_MAX_GROUPS_TRIED]
    found = _rarest_first(matches, groups)
    failed = [term for group in groups if group not in found for term in group]
    if failed:
        everywhere = Matches(index, history.db, matches.filters.cleared())
        is_filtered = everywhere.filters != matches.filters
        page["unmatched"] = []
        for term in failed[:_MAX_GROUPS_TRIED]:
            unmatched = UnmatchedWord(word=str(term))
            if is_filtered and everywhere.exist(Query.any_of(term)):
                unmatched["outside_filters"] = True
            elif similar := other_spellings(term, index, history.db, everywhere):
                unmatched["similar"] = similar
            elif everywhere.exist(Query(literal=" ".join(term.parts))):
                unmatched["inside_word"] = True
            page["unmatched"].append(unmatched)
        notes = list(map(_describe, page["unmatched"]))
    elif words.excluded and matches.exist(Query(query.literal, Words(words.required))):
        page["note"] = "Every message that would match has a word that was excluded."
        return
    else:
        notes = ["No one message has all of it."]

    if shorter := _shorter_searches(matches, query, found):
        page["fewer_words"] = shorter
        notes.append(f"Fewer words find some: `{'` or `'.join(shorter)}`.")
    notes += _notes_on_names(history, groups)
    page["note"] = " ".join(notes)


def _rarest_first(matches: Matches, groups: Sequence[_Group]) -> list[_Group]:
    """The groups that have a hit. The further back its newest few reach, the rarer a word is taken to be."""
    frequency = {}
    for group in groups:
        hits = matches.rows(Query.any_of(*group), batch_size=_HITS_SAMPLED)
        if newest := list(islice(hits, _HITS_SAMPLED)):
            frequency[group] = (len(newest), newest[-1].date)
    return sorted(frequency, key=frequency.__getitem__)


def _shorter_searches(matches: Matches, query: Query, found: Sequence[_Group]) -> list[str]:
    """Each starts from one of the rarest words, which say the most, and keeps every other that it can."""

    def only(groups: Sequence[_Group]) -> Words:
        in_typed_order = tuple(group for group in query.words.required if group in groups)
        return replace(query.words, required=in_typed_order)

    def finds(groups: Sequence[_Group]) -> bool:
        shorter = replace(query, words=only(groups))
        if shorter == query:
            return False
        return shorter == Query.any_of(*groups[0]) or matches.exist(shorter)

    searches: list[list[_Group]] = []
    for first in found:
        if any(first in search for search in searches) or not finds([first]):
            continue
        kept = [first]
        for group in found:
            if group != first and finds([*kept, group]):
                kept.append(group)
        searches.append(kept)
        if len(searches) == _MAX_SHORTER_SEARCHES:
            break
    return [str(only(search)) for search in sorted(searches, key=len, reverse=True)]


def _notes_on_names(history: MessageHistory, groups: Sequence[_Group]) -> Iterator[str]:
    """People seldom write their own name, or that of whom they are writing to."""
    typed = {" ".join(term.parts) for group in groups for term in group}
    names = {name for person in history.directory.people for name in typed & person.aliases}
    for name in sorted(names):
        yield f"If `{name}` is a person, give it as `sender` or `chat` instead."


def _describe(unmatched: UnmatchedWord) -> str:
    word = unmatched["word"]
    if "outside_filters" in unmatched:
        return f"Only messages outside the filters have `{word}`."
    if "inside_word" in unmatched:
        return f"No word starts with `{word}`. As a `query`, it is found inside one."
    if similar := unmatched.get("similar"):
        return f"No message has `{word}`. Did you mean `{'` or `'.join(similar)}`?"
    return f"No message has `{word}`."
