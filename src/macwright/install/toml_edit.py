"""Changing one value in TOML, and no other statement.

tomlkit is given one statement at a time. Given a whole file, it can reorder tables, takes the comments above
a table for part of the one before, and can put a new table above keys that then fall into it.
"""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import tomlkit

_KEY = re.compile(r"""[ \t\[]*((?:"(?:\\.|[^"\\])*"|'[^']*'|[^"'=\]#\r\n])*)""")
_MAY_END_A_VALUE = re.compile(r"""[\]}]|"{3}|'{3}""")

Keys = tuple[str, ...]


class _Statement(NamedTuple):
    """A header, an assignment, or a line with neither."""

    text: str
    table: Keys
    """The table that it opens or is in."""
    key: Keys
    """What it assigns to, relative to `table`. Empty unless it is an assignment."""
    path: Keys
    """The full path of the table that it opens, or of the key that it assigns to."""


def parse(text: str) -> Any:
    """Parse TOML, or raise ValueError. The editing functions take only text that passes this."""
    return tomllib.loads(text)


def with_value(text: str, path: Sequence[str], value: Any) -> str:
    """Return the text with `value` at `path`. A new table goes last, where no other keys can fall into it."""
    path = tuple(path)
    statements = list(_split_statements(text))
    texts = [statement.text for statement in statements]
    newline = "\r\n" if "\r\n" in text else "\n"

    def assignment(keys: Keys, value: Any) -> str:
        return f"{'.'.join(keys)} = {tomlkit.item(value).as_string()}{newline}"

    for index, statement in enumerate(statements):
        if statement.key and _starts_with(path, statement.path):
            texts[index] = _edit_assignment(statement, path, value)
            return "".join(texts)
    table, members = (path, value) if isinstance(value, Mapping) else (path[:-1], {path[-1]: value})
    for index, statement in reversed(list(enumerate(statements))):
        if _starts_with(statement.path, table) and _starts_with(table, statement.table):
            added = (assignment((*table[len(statement.table) :], key), members[key]) for key in members)
            texts[index] = _with_final_newline(statement.text, newline) + "".join(added)
            return "".join(texts)
    before = _with_final_newline(text, newline) + newline if text.strip() else text
    header = f"[{'.'.join(table)}]{newline}"
    return before + header + "".join(assignment((key,), members[key]) for key in members)


def without_key(text: str, path: Sequence[str]) -> str:
    """Return the text without `path`. Comments on lines of their own stay: they may be about anything."""
    path = tuple(path)
    kept: list[str] = []
    for statement in _split_statements(text):
        if not _starts_with(statement.path, path):
            kept.append(
                _edit_assignment(statement, path, None)
                if statement.key and _starts_with(path, statement.path)
                else statement.text
            )
        elif not statement.key and kept and not kept[-1].strip():
            kept.pop()  # The blank line above a header.
    return "".join(kept)


def _split_statements(text: str) -> Iterator[_Statement]:
    """Split TOML into statements. A value may span lines, so lines are gathered until they parse."""
    table: Keys = ()
    pending = ""
    for line in re.findall(r".*\n|.+", text):
        pending += line
        if (pending != line and not _MAY_END_A_VALUE.search(line)) or not _is_valid_toml(pending):
            continue
        keys = _parse_key(pending)
        if pending.lstrip().startswith("["):
            table = keys
            yield _Statement(pending, table, (), keys)
        else:
            yield _Statement(pending, table, keys, table + keys if keys else ())
        pending = ""


def _is_valid_toml(text: str) -> bool:
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return False
    return True


def _parse_key(statement: str) -> Keys:
    """Return the parts of the dotted key that a header or an assignment starts with."""
    match = _KEY.match(statement)
    assert match
    keys = []
    nested = tomllib.loads(f"{match[1]} = 0") if match[1] else None
    while nested:
        ((key, nested),) = nested.items()
        keys.append(key)
    return tuple(keys)


def _edit_assignment(statement: _Statement, path: Keys, value: Any) -> str:
    """Rewrite an assignment to `path`, or to an inline table around it. A value of None removes the key."""
    *parents, last = path[len(statement.table) :]
    document = tomlkit.parse(statement.text)
    container: Any = document
    for key in parents:
        container = container[key]
    if value is None:
        del container[last]
    elif container.get(last) != value:
        container[last] = value
    return tomlkit.dumps(document)


def _starts_with(path: Keys, prefix: Keys) -> bool:
    return path[: len(prefix)] == prefix


def _with_final_newline(text: str, newline: str) -> str:
    return text if text.endswith("\n") else text + newline
