"""Scanning the notes' folded texts for `words`."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import compress, repeat
from operator import attrgetter

from stringzilla import contains, find

from macwright.appdata.notes.rows import NoteRow
from macwright.appdata.words.query import Term, Words
from macwright.core.context import CallContext

_NOTES_AT_ONCE = 100
_BETWEEN_WORDS = frozenset(byte for byte in range(128) if not chr(byte).isalnum())


def matching_notes(
    notes: Sequence[NoteRow], *, texts: Mapping[int, bytes], words: Words, call: CallContext
) -> Iterator[NoteRow]:
    """The notes that match, in the order given. It reads no further than it is asked to."""
    for start in range(0, len(notes), _NOTES_AT_ONCE):
        call.check()
        batch = notes[start : start + _NOTES_AT_ONCE]
        for group in words.required:
            ids = {each for term in group for each in _ids_with(term, batch, texts)}
            batch = [note for note in batch if note.id in ids] if ids else []
        for term in words.excluded:
            ids = set(_ids_with(term, batch, texts))
            batch = [note for note in batch if note.id not in ids]
        yield from batch


def _ids_with(term: Term, notes: Sequence[NoteRow], texts: Mapping[int, bytes]) -> Iterator[int]:
    """The bytes settle most notes: the first word is absent, or is a whole term and starts a word."""
    needle = term.parts[0].encode()
    is_one_word = len(term.parts) == 1
    ids = list(map(attrgetter("id"), notes))
    # A loop in Python over every note would take several times as long as the scan itself.
    for note_id in compress(ids, map(contains, map(texts.__getitem__, ids), repeat(needle))):
        text = texts[note_id]
        position = find(text, needle)
        starts_word = position == 0 or text[position - 1] in _BETWEEN_WORDS
        if (is_one_word and starts_word) or term.find(text.decode()):
            yield note_id
