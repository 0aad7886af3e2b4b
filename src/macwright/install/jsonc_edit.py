"""Changing one value in JSON that may have comments and trailing commas, and no other byte.

Replacing those by spaces gives strict JSON with the same offsets, so the standard parser can say where
things are. Every public function raises ValueError if the text is not such JSON.
"""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

_STRING = r'"[^"\\]*(?:\\.[^"\\]*)*"'
# These two match strings as well, in group 1, so that what is inside a string is passed over.
_COMMENTS = re.compile(rf"({_STRING})|//[^\r\n]*|/\*.*?\*/", re.DOTALL)
_TRAILING_COMMAS = re.compile(rf"({_STRING})|,(?=\s*[\]}}])")
_LINE_COMMENT = re.compile(r"[ \t]*//[^\r\n]*")
_TOKEN_START = re.compile(r"[^\s,:]")
_END_OF_LINE = re.compile(r",?[ \t]*[\r\n]")
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    """One `"key": value` of an object, with its offsets in the text."""

    key: str
    start: int
    value_start: int
    end: int


def parse(text: str) -> Any:
    return json.loads(_to_strict_json(_ensure_root_object(text)))


def with_value(text: str, path: Sequence[str], value: Any) -> str:
    """Return the text with `value` at `path`. Objects on the way are made as needed."""
    text = _ensure_root_object(text)
    strict = _to_strict_json(text)
    json.loads(strict)  # What follows relies on the text being valid.
    brace = _next_token(strict, 0)
    for depth, key in enumerate(path, 1):
        member = _find_member(_members(strict, brace), key)
        if member is None:
            for inner_key in reversed(path[depth:]):
                value = {inner_key: value}
            return _insert_member(text, strict, brace, key, value, depth)
        brace = member.value_start
    assert member
    if json.loads(strict[member.value_start : member.end]) == value:
        return text
    return text[: member.value_start] + _format_value(value, text, len(path)) + text[member.end :]


def without_key(text: str, path: Sequence[str]) -> str:
    """Return the text without the member at `path`, if it has one."""
    strict = _to_strict_json(text)
    json.loads(strict)  # What follows relies on the text being valid.
    brace = _next_token(strict, 0)
    for key in path:
        members = _members(strict, brace)
        member = _find_member(members, key)
        if member is None:
            return text
        brace = member.value_start
    assert member
    return _remove_member(text, members, member)


def _insert_member(text: str, strict: str, brace: int, key: str, value: Any, depth: int) -> str:
    """Add a member to the object that opens at `brace`. It goes first, which changes no other line."""
    added = f"{_new_line(text, depth)}{json.dumps(key)}: {_format_value(value, text, depth)}"
    first_token = _next_token(strict, brace + 1)
    if strict[first_token] != "}":
        added += ","
    elif "\n" not in strict[brace:first_token]:
        added += _new_line(text, depth - 1)  # For the closing brace.
    comment = _LINE_COMMENT.match(text, brace + 1)
    position = comment.end() if comment else brace + 1
    return text[:position] + added + text[position:]


def _remove_member(text: str, members: list[_Member], member: _Member) -> str:
    """Remove a member, one comma beside it, and the white space before it."""
    uncommented = _blank_out(_COMMENTS, text)
    start = len(text[: member.start].rstrip())
    follows_comment = uncommented[start - 1] != text[start - 1]
    if follows_comment and not _END_OF_LINE.match(text, member.end):
        start = member.start  # The line break must stay, or the rest of this line would join the comment.

    after = len(uncommented) - len(uncommented[member.end :].lstrip())
    if uncommented[after] == ",":
        return text[:start] + text[member.end : after] + text[after + 1 :]
    index = members.index(member)
    if index == 0:
        return text[:start] + text[member.end :]
    comma = uncommented.index(",", members[index - 1].end)
    return text[:comma] + text[comma + 1 : start] + text[member.end :]


def _ensure_root_object(text: str) -> str:
    """Add `{}` to a file that is empty or has only comments, which is how clients read such a file."""
    if _to_strict_json(text).strip():
        return text
    if text and not text.endswith("\n"):
        text += "\n"
    return text + "{}\n"


def _to_strict_json(text: str) -> str:
    return _blank_out(_TRAILING_COMMAS, _blank_out(_COMMENTS, text))


def _blank_out(pattern: re.Pattern[str], text: str) -> str:
    """Replace each match by as many spaces, keeping strings and line breaks."""
    return pattern.sub(lambda match: match[1] or re.sub(r"[^\r\n]", " ", match[0]), text)


def _next_token(strict: str, position: int) -> int:
    """Return the offset of the next key, value or bracket."""
    match = _TOKEN_START.search(strict, position)
    assert match
    return match.start()


def _members(strict: str, brace: int) -> list[_Member]:
    """List the members of the object that opens at `brace`."""
    if strict[brace] != "{":
        line = strict.count("\n", 0, brace) + 1
        raise ValueError(f"Expecting an object: line {line}")
    members = []
    start = _next_token(strict, brace + 1)
    while strict[start] != "}":
        key, after_key = _DECODER.raw_decode(strict, start)
        value_start = _next_token(strict, after_key)
        _, end = _DECODER.raw_decode(strict, value_start)
        members.append(_Member(key, start, value_start, end))
        start = _next_token(strict, end)
    return members


def _find_member(members: list[_Member], key: str) -> _Member | None:
    found = [member for member in members if member.key == key]
    if len(found) > 1:
        raise ValueError(f'"{key}" is there twice')
    return found[0] if found else None


def _detect_indent(text: str) -> str:
    match = re.search(r'\n([ \t]+)"', text)
    return match[1] if match else "  "


def _new_line(text: str, depth: int) -> str:
    """Return a line break and the indentation for `depth`, both in the text's own style."""
    line_break = "\r\n" if "\r\n" in text else "\n"
    return line_break + _detect_indent(text) * depth


def _format_value(value: Any, text: str, depth: int) -> str:
    formatted = json.dumps(value, indent=_detect_indent(text), ensure_ascii=False)
    return formatted.replace("\n", _new_line(text, depth))
