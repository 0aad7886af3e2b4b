"""What a search asks for, in the forms that the index and the final check need."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from macwright.appdata.words.folding import fold
from macwright.appdata.words.query import Term, Words
from macwright.toolsets.messages.index.bulk_folding import lost_characters
from macwright.toolsets.messages.index.searchable import (
    Searchable,
    Trait,
    literal_form,
)
from macwright.toolsets.messages.store.dates import EARLIEST
from macwright.toolsets.messages.store.timeline import END, Position

Needles = tuple[bytes, ...]
"""Alternatives to look for in the index's text."""

NEVER_HITS = int(Trait.REACTION | Trait.POLL_UPDATE)
"""Rows with these traits are shown on another message."""
APPROXIMATE_TRAITS = int(Trait.LINK | Trait.ADDRESS | Trait.PHONE_NUMBER | Trait.DATE)
"""The index may give these to a message that lacks them."""


@dataclass(frozen=True)
class Filters:
    """Which messages are searched. The index counts matches by itself, so `Scan` must apply each filter."""

    oldest: int = EARLIEST
    before: Position = END
    required: int = 0
    """The `Trait` bits that a message must have."""
    forbidden: int = 0
    """The `Trait` bits that it must not have."""
    chat_ids: frozenset[int] | None = None
    handle_ids: frozenset[int] | None = None
    include_deleted: bool = False

    def allows(self, traits: int) -> bool:
        return traits & self.required == self.required and not traits & self.forbidden

    def cleared(self) -> "Filters":
        """The filters of a search of the whole history."""
        return Filters(forbidden=self.forbidden & NEVER_HITS, include_deleted=self.include_deleted)


@dataclass(frozen=True)
class Query:
    """The text to find. An empty one matches everything."""

    literal: str = ""
    """Must occur as it is. It is in `literal_form`."""
    words: Words = field(default_factory=Words)
    without_literal: str = ""
    """Must not occur as it is. It is in `literal_form`."""

    @classmethod
    def any_of(cls, *terms: Term) -> "Query":
        return cls(words=Words((terms,)))

    @cached_property
    def needles(self) -> tuple[Needles, ...]:
        """A match has one of each group somewhere in its entry in the index. The longest come first."""
        groups: list[tuple[str, ...]] = [(fold(self.literal),)]
        for terms in self.words.required:
            if len(terms) == 1:
                groups += [(part,) for part in terms[0].parts]
            else:
                groups.append(tuple(max(term.parts, key=len) for term in terms))
        needles = [tuple(text.encode() for text in group) for group in dict.fromkeys(groups) if all(group)]
        return tuple(sorted(needles, key=lambda group: min(map(len, group)), reverse=True))

    @cached_property
    def lost_characters(self) -> frozenset[str]:
        """The characters of `literal` that the index does not hold, such as accented letters."""
        return frozenset(lost_characters(self.literal))

    def missed_by_literal(self, as_words: Words) -> "Query":
        """What `literal` would find if it were read as these words, and does not find as it is."""
        both = Words(as_words.required + self.words.required, as_words.excluded + self.words.excluded)
        return Query(words=both, without_literal=self.literal)

    def matches(self, message: Searchable, filters: Filters) -> bool:
        if not filters.allows(message.traits()):
            return False
        written = message.written_texts()
        if not self.matches_literal([literal_form(text) for text in written]):
            return False
        return not self.words or self.words.matches(*written, *message.other_texts())

    def matches_literal(self, texts: Sequence[str]) -> bool:
        if self.without_literal and any(self.without_literal in text for text in texts):
            return False
        return not self.literal or any(self.literal in text for text in texts)
