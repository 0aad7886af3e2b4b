"""The identifiers and labels in labels.toml, with the user's own entries in place of ours."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from macwright.core.errors import ToolError, suggest
from macwright.core.settings import read_toml

Labels = Mapping[str, tuple[str, ...]]
"""By `section.name`."""


def load_labels(own_file: Path) -> Labels:
    labels = {key: tuple(texts) for key, texts in _flat(read_toml(Path(__file__).with_name("labels.toml")))}
    for key, given in _flat(read_toml(own_file)):
        if key not in labels:
            raise ToolError(
                "invalid_settings", f"{own_file} has an unknown entry `{key}`.", suggest(key, labels)
            )
        texts = given if isinstance(given, list) else [given]
        if problem := _problem(key, texts):
            raise ToolError("invalid_settings", f"`{key}` {problem}.", f"Correct it in {own_file}.")
        labels[key] = tuple(texts)
    return labels


def any_of(texts: tuple[str, ...]) -> str:
    """As a regular expression."""
    return f"(?:{'|'.join(map(re.escape, texts))})"


def _flat(sections: dict[str, Any]) -> list[tuple[str, Any]]:
    return [
        (f"{section}.{name}".strip(".").lower().replace("-", "_"), value)
        for section, entries in sections.items()
        for name, value in (entries if isinstance(entries, dict) else {"": entries}).items()
    ]


def _problem(key: str, texts: list[Any]) -> str | None:
    if not texts or not all(isinstance(text, str) and text.strip() for text in texts):
        return "must be a list of texts, none of them empty"
    try:
        for text in texts if key.startswith("media.") else ():
            re.compile(text)
    except re.error as error:
        return f"is not a regular expression: {error}"
    return None
