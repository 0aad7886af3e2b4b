"""Changing one value in JSON that may have comments and trailing commas, and no other byte.

Blanking those out leaves plain JSON with the same offsets, so the standard parser can say where things are.
"""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

_STRING = r'"[^"\\]*(?:\\.[^"\\]*)*"'
_COMMENTS = re.compile(rf"({_STRING})|//[^\r\n]*|/\*.*?\*/", re.DOTALL)
_TRAILING_COMMAS = re.compile(rf"({_STRING})|,(?=\s*[\]}}])")
_REMARK = re.compile(r"[ \t]*//[^\r\n]*")
_NEXT = re.compile(r"[^\s,:]")
_REST_OF_LINE = re.compile(r",?[ \t]*[\r\n]")
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    key: str
    start: int
    value_start: int
    end: int


def parse(text: str) -> Any:
    """Raises ValueError, as the others here do, if it is not such JSON."""
    return json.loads(_plain(_with_object(text)))


def with_value(text: str, path: Sequence[str], value: Any) -> str:
    """Objects on the way are made as needed. A new member goes first, which needs no other line changed."""
    text = _with_object(text)
    plain = _plain(text)
    json.loads(plain)
    opening = _skip(plain, 0)
    for depth, key in enumerate(path, 1):
        members = _members(plain, opening)
        if (member := _named(members, key)) is None:
            for inner in reversed(path[depth:]):
                value = {inner: value}
            added = f"{_break(text, depth)}{json.dumps(key)}: {_written(value, text, depth)}"
            remark = _REMARK.match(text, opening + 1)
            at = remark.end() if remark else opening + 1
            ending = "," if members else "" if "\n" in _inside(plain, opening) else _break(text, depth - 1)
            return text[:at] + added + ending + text[at:]
        opening = member.value_start
    assert member
    if json.loads(plain[member.value_start : member.end]) == value:
        return text
    return text[: member.value_start] + _written(value, text, len(path)) + text[member.end :]


def without(text: str, path: Sequence[str]) -> str:
    plain = _plain(text)
    json.loads(plain)
    opening = _skip(plain, 0)
    for key in path:
        members = _members(plain, opening)
        if (member := _named(members, key)) is None:
            return text
        opening = member.value_start
    assert member
    bare, index = _blank(_COMMENTS, text), members.index(member)
    # Its own line break goes too, unless only that ends a comment.
    start = len(text[: member.start].rstrip())
    is_last_on_its_line = _REST_OF_LINE.match(text, member.end)
    start = start if is_last_on_its_line or bare[start - 1] == text[start - 1] else member.start
    after = len(bare) - len(bare[member.end :].lstrip())
    if bare[after] == ",":
        return text[:start] + text[member.end : after] + text[after + 1 :]
    comma = bare.index(",", members[index - 1].end) if index else None
    before = text[:start] if comma is None else text[:comma] + text[comma + 1 : start]
    return before + text[member.end :]


def _with_object(text: str) -> str:
    """Clients take a file that is empty, or has only comments, for an empty object."""
    if _plain(text).strip():
        return text
    return text + ("{}\n" if not text or text.endswith("\n") else "\n{}\n")


def _plain(text: str) -> str:
    return _blank(_TRAILING_COMMAS, _blank(_COMMENTS, text))


def _blank(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda found: found[1] or re.sub(r"[^\r\n]", " ", found[0]), text)


def _skip(plain: str, position: int) -> int:
    found = _NEXT.search(plain, position)
    assert found
    return found.start()


def _inside(plain: str, opening: int) -> str:
    return plain[opening : _skip(plain, opening + 1)]


def _members(plain: str, opening: int) -> list[_Member]:
    if plain[opening] != "{":
        line = plain.count("\n", 0, opening) + 1
        raise ValueError(f"Expecting an object: line {line}")
    members, start = [], _skip(plain, opening + 1)
    while plain[start] != "}":
        key, after_key = _DECODER.raw_decode(plain, start)
        value_start = _skip(plain, after_key)
        _, end = _DECODER.raw_decode(plain, value_start)
        members.append(_Member(key, start, value_start, end))
        start = _skip(plain, end)
    return members


def _named(members: list[_Member], key: str) -> _Member | None:
    found = [member for member in members if member.key == key]
    if len(found) > 1:
        raise ValueError(f'"{key}" is there twice')
    return found[0] if found else None


def _indent(text: str) -> str:
    found = re.search(r'\n([ \t]+)"', text)
    return found[1] if found else "  "


def _break(text: str, depth: int) -> str:
    return ("\r\n" if "\r\n" in text else "\n") + _indent(text) * depth


def _written(value: Any, text: str, depth: int) -> str:
    return json.dumps(value, indent=_indent(text), ensure_ascii=False).replace("\n", _break(text, depth))
