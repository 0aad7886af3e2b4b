"""Removing the text from a window's raw tree, so that it can be published.

What is not known to be harmless goes, since any attribute can hold something of the user's.
"""

import re
from collections.abc import Collection
from typing import Any

_APPLES_NAME = re.compile(r"AX[A-Z][A-Za-z]+")
_HOLD_APPLES_NAMES = ("AXRole", "AXSubrole", "AXOrientation", "AXSortDirection")
_HOLD_COUNTS = (
    *("AXIndex", "AXDisclosureLevel", "AXRowCount", "AXColumnCount"),
    *("AXRowIndexRange", "AXColumnIndexRange"),
)
_STATES = (0, 1, 2)
"""Off, on and mixed."""
_MENU_MARKS = ("✓", "•", "-", "–")
_LINE = re.compile(r"[^\n\ufffc]+")
"""U+FFFC stands for a child element or an attachment, so it belongs to the layout."""


class Redactor:
    """Replaces each line of text with a numbered word: `t1`, `t2` and so on.

    Equal lines get the same word, so names that were ambiguous stay so. Of the app's own identifiers, it
    keeps `identifiers`, and any of `identifier_prefixes` that one starts with.
    """

    def __init__(self, identifiers: Collection[str] = (), identifier_prefixes: Collection[str] = ()) -> None:
        self._identifiers = identifiers
        self._prefixes = identifier_prefixes
        self._words: dict[str, str] = {}

    def document(self, document: dict[str, Any]) -> dict[str, Any]:
        window = document["window"] | {"title": self._text(document["window"]["title"])}
        return document | {"window": window, "tree": document["tree"] and self._node(document["tree"])}

    def _node(self, node: dict[str, Any]) -> dict[str, Any]:
        # An app names its custom actions freely, as in "Reply to Ann".
        return {
            "attributes": {
                name: self._value(name, value)
                for name, value in node["attributes"].items()
                if _APPLES_NAME.fullmatch(name)
            },
            "actions": list(filter(_APPLES_NAME.fullmatch, node["actions"])),
            "settable": node["settable"],
            "children": list(map(self._node, node["children"])),
        }

    def _value(self, name: str, value: Any) -> Any:
        match value:
            case str():
                return self._string(name, value)
            case list():
                return [self._value(name, each) for each in value]
            case int() | float() if name not in _HOLD_COUNTS and value not in _STATES:
                return 0
            case {"range": _} if name not in _HOLD_COUNTS:  # It could give away a password's length.
                return {"range": [0, 0]}
        return value

    def _string(self, name: str, text: str) -> str:
        if name in _HOLD_APPLES_NAMES and _APPLES_NAME.fullmatch(text):
            return text
        if name == "AXMenuItemMarkChar" and text in _MENU_MARKS:
            return text
        if name != "AXIdentifier":
            return self._text(text)
        if text in self._identifiers:
            return text
        prefix = next(filter(text.startswith, self._prefixes), "")
        return prefix + self._text(text.removeprefix(prefix))

    def _text(self, text: str) -> str:
        return _LINE.sub(lambda line: self._word(line[0]), text)

    def _word(self, line: str) -> str:
        return " " if line.isspace() else self._words.setdefault(line, f"t{len(self._words) + 1}")
