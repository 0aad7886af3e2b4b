"""Putting inputs into a tip's placeholders. It takes one pass, so a value is never scanned for more."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from macwright.core.text import one_line
from macwright.toolsets.scripts.recipes.lexer import EXPRESSION, MARKER, Token, tokens
from macwright.toolsets.scripts.recipes.literals import inside_string, literal
from macwright.toolsets.scripts.recipes.recipe import Language

_MAX_LOGGED_CHARS = 200
_MAX_INDEX_DIGITS = 9
_WHOLE_STRING = re.compile(rf"([\"'])(?:{MARKER}|{EXPRESSION})\1")
# An escape is matched too, so that a value can never land right after a backslash.
_IN_A_STRING = re.compile(rf"\\.|(\$?)({EXPRESSION})", re.DOTALL)
_REFERENCE = re.compile(r"(?:INPUT:|inputData\.)(\w+)|ARG_(\d+)|\[(\d+)\]")


def has_placeholders(script: str, language: Language) -> bool:
    if not re.search(f"{MARKER}|{EXPRESSION}", script):
        return False
    substitution = Substitution(language, {}, ())
    substitution.apply(script)
    return bool(substitution.log)


@dataclass
class Substitution:
    """Fills a tip's placeholders with one call's inputs, and records which of them it used."""

    language: Language
    input_data: Mapping[str, Any]
    arguments: Sequence[str]
    log: list[str] = field(default_factory=list)
    used_keys: set[str] = field(default_factory=set)
    used_arguments: bool = False
    """Some placeholder referred to `arguments`."""

    def apply(self, script: str) -> str:
        return "".join(map(self._fill, tokens(script, self.language)))

    def _fill(self, token: Token) -> str:
        if token.kind == "placeholder" or (token.kind == "string" and _WHOLE_STRING.fullmatch(token.text)):
            return self._record(token.text, literal(self._value(token.text), self.language))
        if token.kind in ("string", "template"):
            return _IN_A_STRING.sub(self._fill_inside, token.text)
        return token.text

    def _fill_inside(self, found: re.Match[str]) -> str:
        dollar, placeholder = found.groups()
        if not placeholder:
            return found[0]
        # In a template, a dollar sign of the tip's own could open an expression with what follows it.
        before = inside_string(dollar, self.language)
        return before + self._record(placeholder, inside_string(self._value(placeholder), self.language))

    def _record(self, placeholder: str, written: str) -> str:
        self.log.append(f"{placeholder} -> {one_line(written, _MAX_LOGGED_CHARS)}")
        return written

    def _value(self, placeholder: str) -> Any:
        key, one_based, zero_based = _REFERENCE.findall(placeholder)[0]
        if key:
            return self._input(key)
        if one_based:
            return self._argument(int(one_based[:_MAX_INDEX_DIGITS]) - 1)
        return self._argument(int(zero_based[:_MAX_INDEX_DIGITS]))

    def _argument(self, index: int) -> str | None:
        self.used_arguments = True
        return self.arguments[index] if 0 <= index < len(self.arguments) else None

    def _input(self, key: str) -> Any:
        spellings = (
            # macos-automator-mcp spells targetURL as target_u_r_l, so that comes first.
            re.sub("[A-Z]", r"_\g<0>", key).lower(),
            key,
            re.sub("(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", key).lower(),
        )
        self.used_keys.update(spellings)
        return next((self.input_data[name] for name in spellings if name in self.input_data), None)
