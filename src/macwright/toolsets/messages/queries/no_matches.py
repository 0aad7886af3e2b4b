"""Why `words` found nothing. An agent would otherwise take it that the subject never came up."""

from macwright.appdata.words.query import Term, Words
from macwright.toolsets.messages.index.index import Index
from macwright.toolsets.messages.index.query import Query
from macwright.toolsets.messages.index.vocabulary import can_be_misspelt
from macwright.toolsets.messages.queries.matches import Matches
from macwright.toolsets.messages.results.tool_types import MessageSearchPage, UnmatchedWord
from macwright.toolsets.messages.store.dates import LATEST
from macwright.toolsets.messages.store.source import MessagesDb
from macwright.toolsets.messages.store.timeline import END, Position

_MAX_GROUPS_TRIED = 12
_SPELLINGS_TRIED = 8
_SPELLINGS_OFFERED = 3


def explain_no_matches(
    page: MessageSearchPage, index: Index, db: MessagesDb, matches: Matches, query: Query
) -> None:
    """Add the words that no message has, with near spellings, or else say what ruled the messages out."""
    words = query.words
    if not matches.exist(Query()):
        page["note"] = "No message passes the filters, whatever its words."
        return
    groups = words.required[:_MAX_GROUPS_TRIED]
    failed = [term for group in groups if not matches.exist(_any_of(*group)) for term in group]
    if failed:
        everywhere = Matches(index, db, matches.filters.cleared())
        is_filtered = everywhere.filters != matches.filters
        page["unmatched"] = []
        for term in failed[:_MAX_GROUPS_TRIED]:
            unmatched = UnmatchedWord(word=str(term))
            if is_filtered and everywhere.exist(_any_of(term)):
                unmatched["outside_filters"] = True
            elif similar := _near_spellings(term, index, db, everywhere):
                unmatched["similar"] = similar
            page["unmatched"].append(unmatched)
        page["note"] = " ".join(map(_describe, page["unmatched"]))
    elif words.excluded and matches.exist(Query(query.literal, Words(words.required))):
        page["note"] = "Every message that would match has a word that was excluded."
    else:
        page["note"] = "No one message has all of it. Try fewer words, or join them with OR."


def _any_of(*terms: Term) -> Query:
    return Query(words=Words((terms,)))


def _near_spellings(term: Term, index: Index, db: MessagesDb, matches: Matches) -> list[str]:
    """Terms that differ by a slip in one word, and that some message has."""
    spellings = []
    for position, part in enumerate(term.parts[:_MAX_GROUPS_TRIED]):
        is_phrase = len(term.parts) > 1
        if not can_be_misspelt(part) or (is_phrase and matches.exist(_any_of(Term((part,))))):
            continue
        vocabulary = index.vocabulary(db)
        for near in vocabulary.near(part, _SPELLINGS_TRIED):
            respelt = Term((*term.parts[:position], near, *term.parts[position + 1 :]))
            # Starting where the word was seen nearly always saves a scan of the whole index.
            starts = (Position(vocabulary.used_by(near), LATEST), END)
            if any(matches.exist(_any_of(respelt), before=start) for start in starts):
                spellings.append(str(respelt))
            if len(spellings) == _SPELLINGS_OFFERED:
                return spellings
    return spellings


def _describe(unmatched: UnmatchedWord) -> str:
    word = unmatched["word"]
    if "outside_filters" in unmatched:
        return f"Only messages outside the filters have `{word}`."
    if similar := unmatched.get("similar"):
        return f"No message has `{word}`. Did you mean `{'` or `'.join(similar)}`?"
    return f"No message has `{word}`."
