"""The words that the history holds, for suggesting another spelling of one that it does not."""

import threading
from collections import defaultdict
from itertools import chain

from macwright.appdata.words.folding import has_spaceless_script
from macwright.toolsets.messages.index.segment import Segment

_LENGTHS = range(3, 31)
"""Nearly everything is near a shorter word, and a longer one is not a word."""
_LONGEST_WITH_ONE_EDIT = 5
# Makes spaces of the separators, and of all ASCII but letters, digits and the signs in `won't` and `e-mail`.
_WORDS_ONLY = bytes(
    byte if 0x80 <= byte < 0xFF or chr(byte) in "'-" or bytes([byte]).isalnum() else ord(" ")
    for byte in range(256)
)


class Vocabulary:
    """Folded words, gathered when they are first needed. One may have been deleted since, so check it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._digests: set[str] = set()
        self._tokens: set[bytes] = set()
        self._by_length: defaultdict[int, set[str]] = defaultdict(set)

    def has(self, digest: str) -> bool:
        return digest in self._digests

    def add(self, digest: str, segment: Segment) -> None:
        tokens = set(segment.text.translate(_WORDS_ONLY).split())
        with self._lock:
            for token in tokens - self._tokens:
                word = token.decode(errors="replace").strip("'-")
                if len(word) in _LENGTHS and _letters(word).isalnum() and not has_spaceless_script(word):
                    self._tokens.add(token)
                    self._by_length[len(word)].add(word)
            self._digests.add(digest)

    def near(self, word: str, limit: int) -> list[str]:
        """The words that are one edit away, or two from a long word, nearest first."""
        from rapidfuzz import process  # Slow to import, and seldom needed.
        from rapidfuzz.distance import OSA

        most_edits = 1 if len(word) <= _LONGEST_WITH_ONE_EDIT else 2
        lengths = range(len(word) - most_edits, len(word) + most_edits + 1)
        with self._lock:
            choices = list(chain.from_iterable(self._by_length[length] for length in lengths))
        found = process.extract(word, choices, scorer=OSA.distance, score_cutoff=most_edits, limit=None)
        # People seldom mistype a word's first letter, and often leave out its apostrophe.
        ranked = sorted(
            (_letters(near) != _letters(word), edits, near[0] != word[0], near) for near, edits, _ in found
        )
        return [near for *_, near in ranked[:limit]]


def can_be_misspelt(word: str) -> bool:
    return len(word) in _LENGTHS and not word.isdigit() and not has_spaceless_script(word)


def _letters(word: str) -> str:
    return word.replace("'", "").replace("-", "")
