"""Keeping API keys and passwords out of prompts and traces."""

import json
import re
from collections.abc import Mapping

ASK_FOR_IT = "[password]"
"""What a model types when only the person knows the password."""
_KEY_VARIABLE = re.compile(r"API_KEY|_TOKEN$|SECRET")
_LEAST_KEY_CHARS, _LEAST_TELLING_CHARS = 8, 6
_TOKEN = re.compile(r"\[password(?: \d+)?\]")


class Secrets:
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

    def shows_a_key(self, text: str) -> bool:
        return any(key in text for key in self._keys)

    def hide(self, text: str) -> str:
        tokens = {**self._passwords, **dict.fromkeys(self._keys, "[API key]")}
        # An outline quotes its texts as JSON.
        tokens |= {json.dumps(secret, ensure_ascii=False)[1:-1]: token for secret, token in tokens.items()}
        patterns = [_pattern(secret) for secret in sorted(tokens, key=len, reverse=True)]
        return re.sub(
            "|".join([_TOKEN.pattern, *patterns]), lambda found: tokens.get(found[0], found[0]), text
        )


def is_token(text: str) -> bool:
    return bool(_TOKEN.fullmatch(text))


def _pattern(secret: str) -> str:
    """A short one counts only as a whole word, or it would be found in every other word."""
    escaped = re.escape(secret)
    return escaped if len(secret) >= _LEAST_TELLING_CHARS else rf"(?<!\w){escaped}(?!\w)"
