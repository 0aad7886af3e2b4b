"""Keeping API keys and passwords out of prompts and traces."""

import json
import re
from collections.abc import Callable, Container, Mapping
from typing import Any

ASK_FOR_IT = "[password]"
"""What a model types when only the person knows the password."""
_KEY_VARIABLE = re.compile(r"API_KEY|_TOKEN$|SECRET")
_LEAST_KEY_CHARS, _LEAST_TELLING_CHARS = 8, 6
_A_KEY = "[API key]"
_TOKEN = re.compile(r"\[password(?: \d+)?\]")


class Redactor:
    def __init__(self, environment: Mapping[str, str]) -> None:
        self._keys = [
            value.strip()
            for name, value in environment.items()
            if _KEY_VARIABLE.search(name) and len(value.strip()) >= _LEAST_KEY_CHARS
        ]
        self._passwords: dict[str, str] = {}

    def keep(self, password: str) -> str:
        """The token that stands for it from now on."""
        return self._passwords.setdefault(password, f"[password {len(self._passwords) + 1}]")

    def reveal(self, token: str) -> str | None:
        return next((password for password, its in self._passwords.items() if its == token), None)

    def is_shown_in(self, text: str) -> bool:
        return self.hide(text) != text

    def hide(self, text: str) -> str:
        tokens = {**self._passwords, **dict.fromkeys(self._keys, _A_KEY)}
        # An outline quotes its texts as JSON.
        tokens |= {json.dumps(secret, ensure_ascii=False)[1:-1]: token for secret, token in tokens.items()}
        if "…" in text:  # It also cuts long ones short, perhaps in the middle of a secret.
            tokens |= {end: token for secret, token in tokens.items() for end in _ends(secret) if end in text}
        patterns = [_pattern(secret) for secret in sorted(tokens, key=len, reverse=True)]
        return re.sub(
            "|".join([_TOKEN.pattern, *patterns]), lambda found: tokens.get(found[0], found[0]), text
        )


def is_token(text: str) -> bool:
    return bool(_TOKEN.fullmatch(text))


def has_token(text: str) -> bool:
    return bool(_TOKEN.search(text)) or _A_KEY in text


def hide_within(value: Any, hide: Callable[[str], str], keep: Container[str] = ()) -> Any:
    """In every text of some JSON, except under the names to `keep`. A tool's `result` gets no exception."""
    if isinstance(value, dict):
        return {
            name: item if name in keep else hide_within(item, hide, () if name == "result" else keep)
            for name, item in value.items()
        }
    if isinstance(value, list):
        return [hide_within(item, hide, keep) for item in value]
    return hide(value) if isinstance(value, str) else value


def _ends(secret: str) -> list[str]:
    lengths = range(_LEAST_KEY_CHARS, len(secret))
    return [end for length in lengths for end in (f"{secret[:length]}…", f"…{secret[-length:]}")]


def _pattern(secret: str) -> str:
    """A short one counts only as a whole word, or it would be found in every other word."""
    escaped = re.escape(secret)
    return escaped if len(secret) >= _LEAST_TELLING_CHARS else rf"(?<!\w){escaped}(?!\w)"
