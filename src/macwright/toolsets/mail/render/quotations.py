"""Leaving out of a thread the quotations that only repeat its earlier messages."""

import re
from itertools import groupby, takewhile

from macwright.appdata.words.folding import fold
from macwright.core.context import CallContext

LEFT_OUT = "(quotation left out)"
_LONGEST_KEPT_QUESTION = 300
_HEADERS_IN_A_BLOCK = range(3, 9)

_LINK_TARGET = re.compile(r"\]\([^()\s]*\)|<(?:https?|mailto):[^<>\s]*>")
_NOT_LETTERS = re.compile(r"[\W_]+")
# These go by shape and not by wording, so that they hold in any language.
_HEADER = re.compile(r"[> *]*+[^\W\d][\w -]{0,15}\** ?[:：]")
_DIVIDER = re.compile(r"[> ]*+[-_]{4}")
_ATTRIBUTION = re.compile(r"(?=.{0,300}[:：]$).*(?:\d[:.]\d\d|@)")
"""As in "On 1 March at 09:30, Ann wrote:"."""


class Thread:
    """Given a thread's messages in order, it shortens each by what the ones before it have said.

    A quotation of anything else stays, such as a forwarded message or words that the quoter changed.
    """

    def __init__(self, call: CallContext) -> None:
        self._call = call
        self._said = ""
        self._subjects: set[str] = set()

    def without_repeats(self, subject: str, text: str) -> str:
        lines = text.split("\n")
        history = self._start_of_unmarked_history(lines)
        runs = [(is_quoted, list(run)) for is_quoted, run in groupby(lines[:history], _is_quoted)]
        answers = sum(any(run) for is_quoted, run in runs[1:] if not is_quoted)
        is_interleaved = answers > 1 and sum(is_quoted for is_quoted, _ in runs) > 1
        kept: list[str] = []
        for is_quoted, run in runs:
            # An answer of "Yes" means nothing without the question above it.
            is_question = is_interleaved and sum(map(len, run)) <= _LONGEST_KEPT_QUESTION
            _add(kept, self._shorten(run) if is_quoted and not is_question else run)
        _add(kept, self._shorten(lines[history:]))
        new = [line for line in lines if not (_is_quoted(line) and self._is_repeat(line))]
        self._said += _letters("\n".join(new))
        self._subjects.add(_letters(subject))
        return "\n".join(kept).strip("\n")

    def _shorten(self, lines: list[str]) -> list[str]:
        words = lines[self._length_of_introduction(lines) :]
        if any(map(_letters, words)) and all(map(self._is_repeat, words)):
            return [LEFT_OUT]
        kept = []
        for is_repeat, group in groupby(lines, self._is_repeat):
            run = list(group)
            kept += [LEFT_OUT] if is_repeat and len(_letters("".join(run))) > len(LEFT_OUT) else run
        return kept

    def _is_repeat(self, line: str) -> bool:
        self._call.check()
        return _letters(line) in self._said

    def _length_of_introduction(self, lines: list[str]) -> int:
        """How many lines at the start only say whose words follow."""
        start = len(list(takewhile(lambda line: _DIVIDER.match(line) or not _letters(line), lines)))
        if start < len(lines) and _ATTRIBUTION.match(lines[start]):
            return start + 1
        return start + self._length_of_headers(lines, start)

    def _start_of_unmarked_history(self, lines: list[str]) -> int:
        """Outlook marks no quotation. It puts the earlier message under its From, Sent, To and Subject."""
        for start, line in enumerate(lines):
            if not _is_quoted(line) and self._length_of_headers(lines, start):
                return start - 1 if start and _DIVIDER.match(lines[start - 1]) else start
        return len(lines)

    def _length_of_headers(self, lines: list[str], start: int) -> int:
        """The length of a block of headers that has an earlier message's subject, or 0."""
        block = list(takewhile(_HEADER.match, lines[start : start + _HEADERS_IN_A_BLOCK[-1]]))
        values = (_letters(re.split("[:：]", line, maxsplit=1)[1]) for line in block)
        is_block = len(block) in _HEADERS_IN_A_BLOCK and any(
            value in self._subjects for value in values if value
        )
        return len(block) if is_block else 0


def _add(kept: list[str], lines: list[str]) -> None:
    """A quotation that is wholly left out takes its attribution with it."""
    if lines == [LEFT_OUT]:
        _drop_blank_end(kept)
        if kept and _ATTRIBUTION.match(kept[-1]):
            kept.pop()
            _drop_blank_end(kept)
    kept += lines


def _drop_blank_end(lines: list[str]) -> None:
    while lines and lines[-1] in ("", LEFT_OUT):
        lines.pop()


def _is_quoted(line: str) -> bool:
    return line.startswith(">")


def _letters(text: str) -> str:
    """What stays the same when a text is quoted, wrapped again, or turned from HTML into plain text."""
    return _NOT_LETTERS.sub("", fold(_LINK_TARGET.sub("", text)))
