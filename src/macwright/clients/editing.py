"""Adding our entry to a client's configuration, or taking it out. Bad text raises ValueError."""

import re
from collections.abc import Mapping, MutableMapping
from typing import Any

import tomlkit

from macwright.clients import jsonc
from macwright.clients.catalogue import Client

NAME = "macwright"
_COMMENTS_ABOVE_A_TABLE = re.compile(
    r"(?m)^(?:[ \t]*#.*\n\s*?)+(?=[ \t]*\[\[?[A-Za-z].*\][ \t\r]*(?:#.*)?$|\Z)"
)


def entry_in(text: str, client: Client) -> Mapping[str, Any] | None:
    found = tomlkit.parse(text).unwrap() if client.is_toml else jsonc.parse(_or_empty(text))
    for key in (client.section, NAME):
        if not isinstance(found, dict):
            raise ValueError(f"`{key}` has no object to be in")
        if (found := found.get(key)) is None:
            return None
    if not isinstance(found, dict):
        raise ValueError(f"`{NAME}` is not an object")
    return found


def with_entry(text: str, client: Client, entry: Mapping[str, Any]) -> str:
    """Key by key, so that what the user added to an earlier entry stays."""
    earlier = entry_in(text, client)
    if client.is_toml:
        document = tomlkit.parse(text)
        section = document.setdefault(client.section, tomlkit.table(is_super_table=True))
        if earlier is None:
            section[NAME] = dict(entry)
        else:
            section[NAME].update({key: value for key, value in entry.items() if earlier.get(key) != value})
        written = tomlkit.dumps(document)
        return written.replace("\r\n", "\n").replace("\n", "\r\n") if "\r\n" in text else written
    if earlier is None:
        return jsonc.with_value(_or_empty(text), [client.section, NAME], entry)
    for key, value in entry.items():
        text = jsonc.with_value(text, [client.section, NAME, key], value)
    return text


def without_entry(text: str, client: Client) -> str:
    if entry_in(text, client) is None:
        return text
    if not client.is_toml:
        return jsonc.without(text, [client.section, NAME])
    # To tomlkit, the comments above the next table are the end of ours. A table of their own keeps them.
    document = tomlkit.parse(
        _COMMENTS_ABOVE_A_TABLE.sub(lambda found: _keeper(found.start()) + found[0], text)
    )
    section = document[client.section]
    assert isinstance(section, MutableMapping)
    del section[NAME]
    return re.sub(r"\[macwright-keeps-\d+\]\n", "", tomlkit.dumps(document))


def _keeper(number: int) -> str:
    return f"[macwright-keeps-{number}]\n"


def _or_empty(text: str) -> str:
    return text if text.strip() else "{}\n"
