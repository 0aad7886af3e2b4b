"""Adding our entry to a client's configuration, or taking it out. Bad text raises ValueError."""

import json
from collections.abc import Mapping
from typing import Any

from macwright.install import jsonc_edit, toml_edit
from macwright.install.clients import McpClientConfig

NAME = "macwright"


def entry_in(text: str, client: McpClientConfig) -> Mapping[str, Any] | None:
    found = _parse(text, client)
    for key in (client.section, NAME):
        if not isinstance(found, dict):
            raise ValueError(f"`{key}` has no object to be in")
        if (found := found.get(key)) is None:
            return None
    if not isinstance(found, dict):
        raise ValueError(f"`{NAME}` is not an object")
    return found


def with_entry(text: str, client: McpClientConfig, entry: Mapping[str, Any]) -> str:
    """Key by key, so that what the user added to an earlier entry stays."""
    with_value, earlier = (
        toml_edit.with_value if client.is_toml else jsonc_edit.with_value,
        entry_in(text, client),
    )
    if earlier is None:
        edited = with_value(text, [client.section, NAME], dict(entry))
    else:
        edited = text
        for key, value in entry.items():
            edited = with_value(edited, [client.section, NAME, key], value)
    return _checked(text, edited, client, {**(earlier or {}), **entry})


def without_entry(text: str, client: McpClientConfig) -> str:
    if entry_in(text, client) is None:
        return text
    without = toml_edit.without if client.is_toml else jsonc_edit.without
    return _checked(text, without(text, [client.section, NAME]), client, None)


def _checked(text: str, edited: str, client: McpClientConfig, entry: Mapping[str, Any] | None) -> str:
    def meaning(text: str, entry: Mapping[str, Any] | None) -> str:
        whole = _parse(text, client)
        whole[client.section] = {**(whole.get(client.section) or {}), NAME: entry}
        return json.dumps(whole, sort_keys=True, default=repr)  # As text, in which NaN equals itself.

    if meaning(edited, entry_in(edited, client)) != meaning(text, entry):
        raise ValueError("changing this one server would change more")
    return edited


def _parse(text: str, client: McpClientConfig) -> Any:
    return toml_edit.parse(text) if client.is_toml else jsonc_edit.parse(text)
