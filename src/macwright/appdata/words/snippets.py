"""A short excerpt of a text, around the places where `words` matched."""

from bisect import bisect_left, bisect_right
from itertools import accumulate

from macwright.appdata.words.folding import compose, fold
from macwright.appdata.words.query import Words

_MAX_EXCERPTS = 3
_LONGEST_WORD = 15
"""An excerpt grows by up to this many characters at each end, so as not to cut a word."""


def snippet(words: Words, text: str, length: int = 160) -> str:
    """About `length` characters, on one line, with `…` at each cut. With no match, the text's beginning."""
    text = compose(" ".join(text.split()))
    if len(text) <= length:
        return text
    folded = fold(text) if words.terms else ""
    matches = [match for term in words.terms if (match := term.find(folded))][:_MAX_EXCERPTS]
    share = length // max(1, len(matches))
    excerpts: list[tuple[int, int]] = []
    for folded_start, folded_end in sorted(matches) or [(0, 0)]:
        start, before = _unfolded_offset(text, folded_start)
        end, _ = _unfolded_offset(text, folded_end - before, start)
        start, end = _surroundings(text, start, end, length=share)
        if excerpts and start <= excerpts[-1][1] + 1:
            start, earlier_end = excerpts.pop()
            end = max(end, earlier_end)
        excerpts.append((start, end))
    opening = "…" if excerpts[0][0] > 0 else ""
    closing = "…" if excerpts[-1][1] < len(text) else ""
    return opening + " … ".join(text[start:end].strip() for start, end in excerpts) + closing


def matching_spans(words: Words, text: str) -> list[tuple[int, int]]:
    """The start and end in `text` of each term's first match, for highlighting."""
    if not words.terms:
        return []
    # One character at a time, since composing them would move the offsets.
    pieces = list(map(fold, text))
    ends = list(accumulate(map(len, pieces)))
    folded = "".join(pieces)
    matches = filter(None, (term.find(folded) for term in words.terms))
    return [(bisect_right(ends, start), bisect_left(ends, end) + 1) for start, end in matches]


def _surroundings(text: str, start: int, end: int, *, length: int) -> tuple[int, int]:
    """Widen a match to about `length` characters, a third of the addition coming before it."""
    spare = max(0, length - (end - start))
    start = max(0, min(start - spare // 3, len(text) - length))
    end = min(len(text), max(end, start + length))
    space_before = text.rfind(" ", max(0, start - _LONGEST_WORD), start)
    space_after = text.find(" ", end, end + _LONGEST_WORD)
    if space_before >= 0 or start <= _LONGEST_WORD:
        start = space_before + 1
    if space_after >= 0:
        end = space_after
    return start, end


def _unfolded_offset(text: str, folded_length: int, offset: int = 0) -> tuple[int, int]:
    """How far from `offset` the text can go and fold to at most this length, and what length that is.

    Places in a text and in its folded form differ, since ß gives ss and an accent nothing.
    """
    remaining = folded_length
    step = max(1, remaining)  # Most characters fold to one, so this is nearly right.
    while step and offset < len(text):
        size = len(fold(text[offset : offset + step]))
        if size > remaining:
            step = step * 3 // 4
            continue
        remaining -= size
        offset += step
        step = max(1, remaining) if size else step * 2
    return min(offset, len(text)), folded_length - remaining
