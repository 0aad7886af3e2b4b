"""The words that the history holds, for suggesting another spelling of one that it does not."""

import threading
from collections import defaultdict

from macwright.appdata.words.folding import has_spaceless_script, is_word_character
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
        self._used_by: dict[bytes, int] = {}
        self._by_length: defaultdict[int, bytearray] = defaultdict(bytearray)
        """Words with spaces between them, which take a tenth of the memory of a list."""

    def has(self, digest: str) -> bool:
        return digest in self._digests

    def add(self, digest: str, segment: Segment) -> None:
        tokens = set(segment.text.translate(_WORDS_ONLY).split())
        newest = segment.dates[-1]
        with self._lock:
            for token in tokens.difference(self._used_by):
                encoded = token.strip(b"'-")
                word = encoded.decode(errors="replace")
                if len(word) < _LENGTHS.start:
                    self._used_by[token] = newest  # Only so that it is not looked at in every segment.
                elif encoded not in self._used_by and len(word) in _LENGTHS and _is_word(word):
                    self._used_by[encoded] = newest
                    self._by_length[len(word)] += encoded + b" "
            self._digests.add(digest)

    def used_by(self, word: str) -> int:
        """A date shortly before which some message had the word."""
        return self._used_by[word.encode()]

    def near(self, word: str, limit: int) -> list[str]:
        """The words that are one edit away, or two from a long word, nearest first."""
        from rapidfuzz import process  # Slow to import, and seldom needed.
        from rapidfuzz.distance import OSA

        most_edits = 1 if len(word) <= _LONGEST_WITH_ONE_EDIT else 2
        found = []
        for length in range(len(word) - most_edits, len(word) + most_edits + 1):
            with self._lock:
                choices = self._by_length[length].decode().split()
            found += process.extract(word, choices, scorer=OSA.distance, score_cutoff=most_edits, limit=None)
        # People seldom mistype a word's first letter, and often leave out its apostrophe.
        ranked = sorted(
            (_letters(near) != _letters(word), edits, near[0] != word[0], near) for near, edits, _ in found
        )
        return [near for *_, near in ranked[:limit]]


def can_be_misspelt(word: str) -> bool:
    return len(word) in _LENGTHS and not word.isdigit() and not has_spaceless_script(word)


def _is_word(token: str) -> bool:
    return all(map(is_word_character, _letters(token)))


def _letters(word: str) -> str:
    return word.replace("'", "").replace("-", "")
