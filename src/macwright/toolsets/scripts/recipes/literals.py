"""Writing JSON values as AppleScript or JavaScript literals."""

import json
import re
from collections.abc import Callable
from typing import Any

from macwright.toolsets.scripts.recipes.recipe import Language

_APPLESCRIPT_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"})
_LABEL_ESCAPES = str.maketrans({"\\": "\\\\", "|": "\\|", "\n": "\\n", "\r": "\\r"})
_OTHER_QUOTES = str.maketrans({"'": "\\'", "`": "\\`", "$": "\\$"})


def literal(value: Any, language: Language) -> str:
    return _WRITERS[language](value)


def inside_string(value: Any, language: Language) -> str:
    """The value as text, escaped for the middle of a string with quotes of any kind."""
    if value is None:
        return ""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    escaped = literal(text, language)[1:-1]
    return escaped.translate(_OTHER_QUOTES) if language == "javascript" else escaped


def _applescript(value: Any) -> str:
    match value:
        case None:
            return "missing value"
        case str():
            return f'"{value.translate(_APPLESCRIPT_ESCAPES)}"'
        case list():
            return "{" + ", ".join(map(_applescript, value)) + "}"
        case dict():
            return (
                "{"
                + ", ".join(f"{_applescript_label(key)}:{_applescript(item)}" for key, item in value.items())
                + "}"
            )
    # What is left is a boolean or a number. AppleScript writes 1e+21 as 1.0E+21.
    written = re.sub(r"^(-?\d+)e", r"\1.0e", json.dumps(value))
    return _bracket_if_negative(written.replace("e+", "E+").replace("e-", "E-"))


def _applescript_label(key: str) -> str:
    # A plain word stays bare, since `|name|` and `name` are different labels.
    return key if re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", key) else f"|{key.translate(_LABEL_ESCAPES)}|"


def _javascript(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_javascript, value))}]"
    if isinstance(value, dict):
        fields = (f"{_javascript_key(key)}: {_javascript(item)}" for key, item in value.items())
        return "{" + ", ".join(fields) + "}"
    written = json.dumps(value, ensure_ascii=False)
    return _bracket_if_negative(written.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029"))


def _javascript_key(key: str) -> str:
    # Written plainly, this one key would set the object's prototype.
    return '["__proto__"]' if key == "__proto__" else _javascript(key)


def _bracket_if_negative(written: str) -> str:
    """Bracket a negative number: after a minus sign, its own would start a comment or a decrement."""
    return f"({written})" if written.startswith("-") else written


_WRITERS: dict[Language, Callable[[Any], str]] = {"applescript": _applescript, "javascript": _javascript}
