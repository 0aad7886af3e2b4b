"""Loading the identifiers and labels in labels.toml, with the user's own entries in place of ours."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from macwright.core.errors import ToolError, suggest
from macwright.core.settings import read_toml

Labels = Mapping[str, tuple[str, ...]]
"""The texts of each entry, under the key `section.name`."""


def load_labels(user_file: Path) -> Labels:
    bundled = read_toml(Path(__file__).with_name("labels.toml"))
    labels = {key: tuple(texts) for key, texts in _flatten(bundled)}
    for key, given in _flatten(read_toml(user_file)):
        if key not in labels:
            raise ToolError(
                "invalid_settings", f"{user_file} has an unknown entry `{key}`.", suggest(key, labels)
            )
        texts = given if isinstance(given, list) else [given]
        if problem := _problem(key, texts):
            raise ToolError("invalid_settings", f"`{key}` {problem}.", f"Correct it in {user_file}.")
        labels[key] = tuple(texts)
    return labels


def any_of(texts: tuple[str, ...]) -> str:
    """A regular expression that matches any one of the texts."""
    return f"(?:{'|'.join(map(re.escape, texts))})"


def _flatten(sections: dict[str, Any]) -> list[tuple[str, Any]]:
    """Each value with its key as `section.name`, in lower case and with underscores for hyphens."""
    entries = []
    for section, content in sections.items():
        if isinstance(content, dict):
            entries += [(f"{section}.{name}", value) for name, value in content.items()]
        else:
            entries.append((section, content))
    return [(key.strip(".").lower().replace("-", "_"), value) for key, value in entries]


def _problem(key: str, texts: list[Any]) -> str | None:
    """What is wrong with one of the user's entries, if anything."""
    if not texts or not all(isinstance(text, str) and text.strip() for text in texts):
        return "must be a list of texts, none of them empty"
    if not key.startswith("media."):
        return None
    try:
        for text in texts:
            re.compile(text)
    except re.error as error:
        return f"is not a regular expression: {error}"
    return None
