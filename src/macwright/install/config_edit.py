"""Adding our entry to the text of a client's configuration, or removing it. Bad text raises ValueError."""

import json
from collections.abc import Mapping
from typing import Any

from macwright.install import jsonc_edit, toml_edit
from macwright.install.clients import McpClientConfig

SERVER_NAME = "macwright"

ServerEntry = Mapping[str, Any]
"""A client's settings for one server, such as `command` and `args`. The client decides the keys."""


def find_entry(text: str, client: McpClientConfig) -> ServerEntry | None:
    found = _parse(text, client)
    for key in (client.section, SERVER_NAME):
        if not isinstance(found, dict):
            raise ValueError(f"what should hold `{key}` is not an object")
        found = found.get(key)
        if found is None:
            return None
    if not isinstance(found, dict):
        raise ValueError(f"`{SERVER_NAME}` is not an object")
    return found


def with_entry(text: str, client: McpClientConfig, entry: ServerEntry) -> str:
    """Return the text with our entry. An existing one is updated key by key, so the user's additions stay."""
    with_value = toml_edit.with_value if client.is_toml else jsonc_edit.with_value
    existing = find_entry(text, client)
    if existing is None:
        edited = with_value(text, [client.section, SERVER_NAME], dict(entry))
    else:
        edited = text
        for key, value in entry.items():
            edited = with_value(edited, [client.section, SERVER_NAME, key], value)
    _verify_edit(text, edited, client, expected_entry={**(existing or {}), **entry})
    return edited


def without_entry(text: str, client: McpClientConfig) -> str:
    if find_entry(text, client) is None:
        return text
    without_key = toml_edit.without_key if client.is_toml else jsonc_edit.without_key
    edited = without_key(text, [client.section, SERVER_NAME])
    _verify_edit(text, edited, client, expected_entry=None)
    return edited


def _verify_edit(
    original: str, edited: str, client: McpClientConfig, expected_entry: ServerEntry | None
) -> None:
    """Raise unless the edited text has the expected entry, and otherwise parses as the original does."""

    def canonical(text: str, entry: ServerEntry | None) -> str:
        document = _parse(text, client)
        servers = document.get(client.section) or {}
        document[client.section] = {**servers, SERVER_NAME: entry}
        return json.dumps(document, sort_keys=True, default=repr)  # As text, in which NaN equals itself.

    if canonical(edited, find_entry(edited, client)) != canonical(original, expected_entry):
        raise ValueError("editing this one server would change other settings too")


def _parse(text: str, client: McpClientConfig) -> Any:
    return toml_edit.parse(text) if client.is_toml else jsonc_edit.parse(text)
