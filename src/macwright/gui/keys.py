"""Parsing written keys, such as `cmd+shift+s`, without regard to the platform.

The driver presses what `parse_chord` returns. A guard compares what `key_names` returns. Both use the same
aliases, so no spelling of a shortcut can reach the driver without being known to the guard.
"""

import re
from typing import Literal, NamedTuple

from macwright.core.errors import ToolError, suggest

Modifier = Literal["cmd", "ctrl", "alt", "shift", "meta"]
"""`cmd` is the modifier that pastes: the same key as `meta` on a Mac, and as `ctrl` on Linux."""

MODIFIER_ALIASES: dict[str, Modifier] = {
    "ctrl": "ctrl",
    "control": "ctrl",
    "alt": "alt",
    "option": "alt",
    "opt": "alt",
    "shift": "shift",
    "meta": "meta",
    "cmd": "cmd",
    "command": "cmd",
}
NAMED_KEYS = (
    *("enter", "tab", "escape", "backspace", "delete", "space", "home", "end", "pageup", "pagedown"),
    *(f"f{number}" for number in range(1, 13)),
    *("up", "down", "left", "right"),
)
KEY_ALIASES = {**{name: name for name in NAMED_KEYS}, "return": "enter", "esc": "escape"}

_SEPARATOR = re.compile(r"\+(?=.)")  # A final `+` is the plus key.


class Chord(NamedTuple):
    """One key, and the modifiers that are held while it is pressed."""

    key: str
    """One of `NAMED_KEYS`, or a single character."""
    modifiers: tuple[Modifier, ...] = ()


def parse_modifier(written: str) -> Modifier:
    name = written.strip().lower()
    if name not in MODIFIER_ALIASES:
        cause = f"There is no modifier `{written}`."
        raise ToolError("invalid_argument", cause, suggest(written, MODIFIER_ALIASES))
    return MODIFIER_ALIASES[name]


def parse_chord(written: str) -> Chord:
    """Parse one chord. An unknown key or modifier is an `invalid_argument` error."""
    *held, key = _SEPARATOR.split(written)
    modifiers = tuple(map(parse_modifier, held))
    name = _canonical_key(key)
    if _is_character(name):
        # In `cmd+S` the capital is only how people write it. Alone, `S` means the capital letter.
        return Chord(name if modifiers else key.strip(), modifiers)
    if name not in NAMED_KEYS:
        raise ToolError("invalid_argument", f"There is no key `{key}`.", suggest(name, KEY_ALIASES))
    return Chord(name, modifiers)


def key_names(written: str) -> frozenset[str]:
    """The canonical, lower-case names of a chord's keys and modifiers, for comparing with a deny list.

    `meta` counts as `cmd`, as it does on a Mac. This never fails: an unknown name is kept in lower case.
    """
    names = set()
    for part in _SEPARATOR.split(written):
        name = MODIFIER_ALIASES.get(part.strip().lower()) or _canonical_key(part)
        names.add("cmd" if name == "meta" else name)
    return frozenset(names)


def _canonical_key(written: str) -> str:
    name = written.strip().lower()
    return KEY_ALIASES.get(name.removeprefix("arrow").replace("_", ""), name)


def _is_character(name: str) -> bool:
    return len(name) == 1 and name.isascii()
