"""Telling a script's strings and comments from its code, which decides how a value may be put in."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from macwright.toolsets.scripts.recipes.recipe import Language

MARKER = r"--MCP_(?:INPUT:\w+|ARG_\d+)"
EXPRESSION = r"\$\{(?:inputData\.\w+|arguments\[\d+\])\}"
Kind = Literal["code", "placeholder", "string", "template", "inert"]


class Token(NamedTuple):
    kind: Kind
    """`inert` is a comment, a regular expression or a quoted identifier. So is what follows a quote that is
    never closed: a value put there could close it, and the rest of the value would be code."""
    text: str


_PLACEHOLDER = re.compile(rf"{EXPRESSION}|'{MARKER}'")
_BARE_MARKER = re.compile(MARKER)
_APPLESCRIPT = re.compile(
    r"""(?P<string>"(?:[^"\\]|\\.)*+")
      | (?P<inert>(?:--|\#)[^\n]* | \|(?:[^|\\\n]|\\.)*+\| | «[^»\n]*» | [|«][^\n]* | ".*)
      | (?P<code>\w+|\s+|.)""",
    re.VERBOSE | re.DOTALL,
)
_JAVASCRIPT = re.compile(
    r"""(?P<string>"(?:[^"\\\n]|\\.)*+" | '(?:[^'\\\n]|\\.)*+')
      | (?P<inert>//[^\n]* | /\*.*?(?:\*/|\Z) | ["'](?:[^\\\n]|\\.)*+)
      | (?P<code>\w+|\s+|\+\+|--|.)""",
    re.VERBOSE | re.DOTALL,
)
_REGEX = re.compile(r"/(?![/*])(?:(?:[^/\\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*+\])++/|[^\n]*)")
_TEMPLATE = re.compile(rf"[`}}](?:[^`\\$]|\\.|{EXPRESSION}|\$(?!\{{))*+(?:`|\$\{{)?", re.DOTALL)
_BEFORE_A_VALUE = {*"(,=:[!&|?{};+-*%<>~^", "", "return", "typeof", "case", "else", "in", "of", "${"}
_BLOCK_EDGE = re.compile(r"\(\*|\*\)")


def tokens(script: str, language: Language) -> Iterator[Token]:
    """Together they are the whole script."""
    lexer = _AppleScript() if language == "applescript" else _JavaScript()
    at, previous = 0, ""
    while at < len(script):
        # A bare marker looks like a comment, and is a value only where one must follow.
        found = _PLACEHOLDER.match(script, at) or (
            previous in ("(", ",", "=") and _BARE_MARKER.match(script, at)
        )
        token = Token("placeholder", found[0]) if found else lexer.next(script, at, previous)
        yield token
        at += len(token.text)
        if token.kind == "template" and token.text.endswith("${"):
            previous = "${"
        elif token.text.strip() and not (token.kind == "inert" and token.text.startswith(_COMMENTS)):
            previous = token.text


_COMMENTS = ("--", "#", "(*", "//", "/*")


def _matched(pattern: re.Pattern[str], script: str, at: int) -> Token:
    found = pattern.match(script, at)
    assert found  # Any character is code.
    return Token("string" if found["string"] else "inert" if found["inert"] else "code", found[0])


class _AppleScript:
    def next(self, script: str, at: int, previous: str) -> Token:
        if not script.startswith("(*", at):
            return _matched(_APPLESCRIPT, script, at)
        depth = 0
        for edge in _BLOCK_EDGE.finditer(script, at):
            depth += 1 if edge[0] == "(*" else -1
            if not depth:
                return Token("inert", script[at : edge.end()])
        return Token("inert", script[at:])


class _JavaScript:
    def __init__(self) -> None:
        self._open: list[str] = []
        self._closed_a_condition = False

    def next(self, script: str, at: int, previous: str) -> Token:
        character = script[at]
        opener = self._open.pop() if character in "})" and self._open else ""
        if (character == "`" or opener == "${") and (found := _TEMPLATE.match(script, at)):
            self._open += ["${"] if found[0].endswith("${") else []
            return Token("template", found[0])
        if character in "{(":
            self._open.append(previous if previous in ("if", "while", "for") else character)
        elif character == ")":
            self._closed_a_condition = opener in ("if", "while", "for")
        may_be_regex = previous in _BEFORE_A_VALUE or (previous == ")" and self._closed_a_condition)
        if may_be_regex and (found := _REGEX.match(script, at)):
            return Token("inert", found[0])
        return _matched(_JAVASCRIPT, script, at)
