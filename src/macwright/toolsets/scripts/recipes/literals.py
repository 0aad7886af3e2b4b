"""JSON values as literals of each script language."""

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
    """For the middle of a string, between quotes of any kind."""
    text = "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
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
            return "{" + ", ".join(f"{_label(key)}:{_applescript(item)}" for key, item in value.items()) + "}"
    return _signed(re.sub(r"^(-?\d+)e", r"\1.0e", json.dumps(value)).replace("e+", "E+").replace("e-", "E-"))


def _label(key: str) -> str:
    # A plain word stays bare, since `|name|` and `name` are different labels.
    return key if re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", key) else f"|{key.translate(_LABEL_ESCAPES)}|"


def _javascript(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_javascript, value))}]"
    if isinstance(value, dict):
        # Written plainly, this one key would set the object's prototype.
        keys = ('["__proto__"]' if key == "__proto__" else _javascript(key) for key in value)
        return (
            "{"
            + ", ".join(f"{key}: {_javascript(item)}" for key, item in zip(keys, value.values(), strict=True))
            + "}"
        )
    return _signed(
        json.dumps(value, ensure_ascii=False).replace("\u2028", "\\u2028").replace("\u2029", "\\u2029")
    )


def _signed(written: str) -> str:
    """After a minus sign, another would start a comment or a decrement."""
    return f"({written})" if written.startswith("-") else written


_WRITERS: dict[Language, Callable[[Any], str]] = {"applescript": _applescript, "javascript": _javascript}
