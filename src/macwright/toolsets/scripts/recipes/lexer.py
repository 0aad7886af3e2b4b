"""Splitting a script into code, strings and comments, which decides how a placeholder is filled."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from macwright.toolsets.scripts.recipes.recipe import Language

MARKER = r"--MCP_(?:INPUT:\w+|ARG_\d+)"
EXPRESSION = r"\$\{(?:inputData\.\w+|arguments\[\d+\])\}"
Kind = Literal["code", "placeholder", "string", "template", "inert"]


class Token(NamedTuple):
    """A piece of a script."""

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
_COMMENT_STARTS = ("--", "#", "(*", "//", "/*")
_CONDITION_KEYWORDS = ("if", "while", "for")
_BLOCK_COMMENT_MARK = re.compile(r"\(\*|\*\)")


def tokens(script: str, language: Language) -> Iterator[Token]:
    """Split a script into tokens, which together are the whole of it."""
    lexer = _AppleScriptLexer() if language == "applescript" else _JavaScriptLexer()
    at = 0
    previous = ""  # The last token that was not a space or a comment.
    while at < len(script):
        found = _PLACEHOLDER.match(script, at)
        # A bare marker looks like a comment, and is a value only where one must follow.
        if not found and previous in ("(", ",", "="):
            found = _BARE_MARKER.match(script, at)
        token = Token("placeholder", found[0]) if found else lexer.next(script, at, previous)
        yield token
        at += len(token.text)
        if token.kind == "template" and token.text.endswith("${"):
            previous = "${"
        elif token.text.strip() and not _is_comment(token):
            previous = token.text


def _is_comment(token: Token) -> bool:
    return token.kind == "inert" and token.text.startswith(_COMMENT_STARTS)


def _match_token(pattern: re.Pattern[str], script: str, at: int) -> Token:
    found = pattern.match(script, at)
    assert found  # Any character is code.
    if found["string"]:
        return Token("string", found[0])
    if found["inert"]:
        return Token("inert", found[0])
    return Token("code", found[0])


class _AppleScriptLexer:
    def next(self, script: str, at: int, previous: str) -> Token:
        if not script.startswith("(*", at):
            return _match_token(_APPLESCRIPT, script, at)
        depth = 0
        for mark in _BLOCK_COMMENT_MARK.finditer(script, at):
            depth += 1 if mark[0] == "(*" else -1
            if not depth:
                return Token("inert", script[at : mark.end()])
        return Token("inert", script[at:])


class _JavaScriptLexer:
    def __init__(self) -> None:
        self._open_brackets: list[str] = []
        """Each is a bracket, `${`, or the keyword before a condition's bracket."""
        self._closed_a_condition = False

    def next(self, script: str, at: int, previous: str) -> Token:
        character = script[at]
        opener = ""
        if character in "})" and self._open_brackets:
            opener = self._open_brackets.pop()
        if (character == "`" or opener == "${") and (found := _TEMPLATE.match(script, at)):
            if found[0].endswith("${"):
                self._open_brackets.append("${")
            return Token("template", found[0])
        if character in "{(":
            self._open_brackets.append(previous if previous in _CONDITION_KEYWORDS else character)
        elif character == ")":
            self._closed_a_condition = opener in _CONDITION_KEYWORDS
        # A slash starts a regular expression where a value can start. Elsewhere it divides.
        may_be_regex = previous in _BEFORE_A_VALUE or (previous == ")" and self._closed_a_condition)
        if may_be_regex and (found := _REGEX.match(script, at)):
            return Token("inert", found[0])
        return _match_token(_JAVASCRIPT, script, at)
