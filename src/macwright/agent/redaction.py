"""Keeping API keys and passwords out of prompts and traces, by putting placeholders in their place."""

import json
import re
from collections.abc import Callable, Container, Mapping
from typing import Any

UNKNOWN_PASSWORD = "[password]"
"""The placeholder that a model types when only the user knows the password."""
PASSWORD_PLACEHOLDER_START = "[password"
_PASSWORD_PLACEHOLDER = re.compile(r"\[password(?: \d+)?\]")
_KEY_PLACEHOLDER = "[API key]"
_KEY_VARIABLE = re.compile(r"API_KEY|_TOKEN$|SECRET")
_MIN_KEY_CHARS = 8
_MIN_CHARS_TO_MATCH_INSIDE_WORDS = 6


class Redactor:
    """The secrets of one run: the API keys among the environment variables, and each password typed."""

    def __init__(self, variables: Mapping[str, str]) -> None:
        self._keys = [
            value.strip()
            for name, value in variables.items()
            if _KEY_VARIABLE.search(name) and len(value.strip()) >= _MIN_KEY_CHARS
        ]
        self._placeholder_by_password: dict[str, str] = {}

    def add_password(self, password: str) -> str:
        """Redact this password from now on, and return its placeholder."""
        number = len(self._placeholder_by_password) + 1
        return self._placeholder_by_password.setdefault(password, f"[password {number}]")

    def password_for(self, placeholder: str) -> str | None:
        known = self._placeholder_by_password.items()
        return next((password for password, its_placeholder in known if its_placeholder == placeholder), None)

    def finds_secret_in(self, text: str) -> bool:
        return self.redact(text) != text

    def redact(self, text: str) -> str:
        placeholders = {**self._placeholder_by_password, **dict.fromkeys(self._keys, _KEY_PLACEHOLDER)}
        # An outline quotes its texts as JSON.
        for secret, placeholder in list(placeholders.items()):
            placeholders[json.dumps(secret, ensure_ascii=False)[1:-1]] = placeholder
        if "…" in text:  # An outline also shortens long texts, perhaps in the middle of a secret.
            for secret, placeholder in list(placeholders.items()):
                placeholders |= {part: placeholder for part in _cut_forms(secret) if part in text}
        patterns = [_pattern(secret) for secret in sorted(placeholders, key=len, reverse=True)]
        # Placeholders are matched first and kept, or a password such as "1" would be found within them.
        anything = "|".join([_PASSWORD_PLACEHOLDER.pattern, *patterns])
        return re.sub(anything, lambda found: placeholders.get(found[0], found[0]), text)


def is_password_placeholder(text: str) -> bool:
    return bool(_PASSWORD_PLACEHOLDER.fullmatch(text))


def contains_placeholder(text: str) -> bool:
    return bool(_PASSWORD_PLACEHOLDER.search(text)) or _KEY_PLACEHOLDER in text


def redact_json(value: Any, redact: Callable[[str], str], exempt: Container[str] = ()) -> Any:
    """Redact every string in some JSON, except under the `exempt` keys. Within a `result`, none is exempt."""
    if isinstance(value, dict):
        redacted = {}
        for name, item in value.items():
            if name in exempt:
                redacted[name] = item
            else:
                redacted[name] = redact_json(item, redact, () if name == "result" else exempt)
        return redacted
    if isinstance(value, list):
        return [redact_json(item, redact, exempt) for item in value]
    return redact(value) if isinstance(value, str) else value


def _cut_forms(secret: str) -> list[str]:
    """Each long enough start and end of the secret, as it looks beside an ellipsis."""
    lengths = range(_MIN_KEY_CHARS, len(secret))
    return [form for length in lengths for form in (f"{secret[:length]}…", f"…{secret[-length:]}")]


def _pattern(secret: str) -> str:
    """The regex for a secret. A short one counts only as a whole word, or it would be found everywhere."""
    escaped = re.escape(secret)
    return escaped if len(secret) >= _MIN_CHARS_TO_MATCH_INSIDE_WORDS else rf"(?<!\w){escaped}(?!\w)"
