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
    key: Keys
    """Within the table. Only an assignment has one."""
    path: Keys
    """Of what it opens or assigns."""


def parse(text: str) -> Any:
    """Raises ValueError if it is not TOML. The others here need it to be."""
    return tomllib.loads(text)


def with_value(text: str, path: Sequence[str], value: Any) -> str:
    """A new table goes last, where it can take nobody else's keys."""
    path, statements = tuple(path), list(_statements(text))
    texts, newline = [each.text for each in statements], "\r\n" if "\r\n" in text else "\n"

    def assignment(keys: Keys, value: Any) -> str:
        return f"{'.'.join(keys)} = {tomlkit.item(value).as_string()}{newline}"

    for index, each in enumerate(statements):
        if each.key and _starts(path, each.path):
            texts[index] = _changed(each, path, value)
            return "".join(texts)
    table, members = (path, value) if isinstance(value, Mapping) else (path[:-1], {path[-1]: value})
    for index, each in reversed(list(enumerate(statements))):
        if _starts(each.path, table) and _starts(table, each.table):
            added = (assignment((*table[len(each.table) :], key), members[key]) for key in members)
            texts[index] = _ended(each.text, newline) + "".join(added)
            return "".join(texts)
    before = _ended(text, newline) + newline if text.strip() else text
    return f"{before}[{'.'.join(table)}]{newline}" + "".join(
        assignment((key,), members[key]) for key in members
    )


def without(text: str, path: Sequence[str]) -> str:
    """Comments on lines of their own stay, since nothing says whose they are."""
    path = tuple(path)
    kept: list[str] = []
    for each in _statements(text):
        if not _starts(each.path, path):
            kept.append(_changed(each, path, None) if each.key and _starts(path, each.path) else each.text)
        elif not each.key and kept and not kept[-1].strip():
            kept.pop()  # The blank line above a header.
    return "".join(kept)


def _statements(text: str) -> Iterator[_Statement]:
    table: Keys = ()
    pending = ""
    for line in re.findall(r".*\n|.+", text):
        pending += line
        if (pending != line and not _MAY_END_A_VALUE.search(line)) or not _is_whole(pending):
            continue
        keys = _keys(pending)
        if pending.lstrip().startswith("["):
            yield _Statement(pending, table := keys, (), keys)
        else:
            yield _Statement(pending, table, keys, table + keys if keys else ())
        pending = ""


def _is_whole(text: str) -> bool:
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return False
    return True


def _keys(statement: str) -> Keys:
    found = _KEY.match(statement)
    assert found
    keys, nested = [], tomllib.loads(f"{found[1]} = 0") if found[1] else None
    while nested:
        ((key, nested),) = nested.items()
        keys.append(key)
    return tuple(keys)


def _changed(statement: _Statement, path: Keys, value: Any) -> str:
    """The assignment is to `path`, or is of an inline table around it. A value of None removes."""
    *parents, last = path[len(statement.table) :]
    document = tomlkit.parse(statement.text)
    holder: Any = document
    for key in parents:
        holder = holder[key]
    if value is None:
        del holder[last]
    elif holder.get(last) != value:
        holder[last] = value
    return tomlkit.dumps(document)


def _starts(path: Keys, start: Keys) -> bool:
    return path[: len(start)] == start


def _ended(text: str, newline: str) -> str:
    return text if text.endswith("\n") else text + newline
