"""Decoding the text files that people save, and making text safe to show."""

import re

import webencodings

# Terminal escapes, and the overrides that make text display in another order than it reads.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def decode_saved_text(content: bytes, errors: str = "strict") -> str:
    """Read UTF-8 or, by its byte order mark, UTF-16, with any line endings."""
    text, _encoding = webencodings.decode(content, "utf-8", errors)
    return _unify_newlines(text)


def printable(text: str) -> str:
    """Spell out control characters, so that another person's text cannot drive a terminal."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], _unify_newlines(text))


def one_line(text: str, limit: int) -> str:
    """The text on one line, cut to `limit` characters."""
    line = " ".join(text.split())
    return line if len(line) <= limit else line[: limit - 1] + "…"


def without_case_or_spaces(name: str) -> str:
    """For comparing names whatever their case and spaces."""
    return "".join(name.casefold().split())


def _unify_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
