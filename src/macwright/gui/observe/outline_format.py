"""The text format of an outline: one element, its renderer and its parser.

A line is an indent of one space a level, and then these parts, each left out when it is empty:

    e7 field "Guest name" ="Ann" focused (too deep) @40,120,200,24
    ref role  name        value  states  unread     frame

An element without a label may have a hint after its role, as in `e8 icon #trash`.

Stored traces hold such lines, so the parser must keep reading what earlier releases wrote.
"""

import json
import re
from dataclasses import dataclass

from macwright.gui.geometry import Rect

TREE_REF_PREFIX = "e"
OCR_REF_PREFIX = "t"
STATES = ("focused", "selected", "expanded", "checked", "mixed", "disabled")
ROLES_NAMED_BY_VALUE = ("slider", "combo_box")
"""Roles whose name may follow their value, so that it does not identify the element."""

_SHORT_ROLES = {
    "static_text": "",
    "ocr": "",
    "menu_item": "item",
    "table_cell": "cell",
    "text_field": "field",
    "web_area": "page",
}
_QUOTED = r'"(?:[^"\\]|\\.)*"'
_INDENT_AND_REF = rf"(?P<indent> *)(?P<ref>[{TREE_REF_PREFIX}{OCR_REF_PREFIX}]\d+)"
_LINE = re.compile(
    _INDENT_AND_REF
    + rf"(?: (?!(?:{'|'.join(STATES)})\b)(?P<role>\w+))?"
    + r"(?: #(?P<hint>[\w-]+))?"
    + rf"(?: (?P<name>{_QUOTED}))?"
    + rf"(?: =(?P<value>{_QUOTED}))?"
    + r"(?P<states>(?: \w+)*)"
    + r"(?: \((?P<unread>.*)\))?"
    + r"(?: @(?P<frame>-?\d+(?:,-?\d+){3}))?"
)
_LEADING_REF = re.compile(rf"^{_INDENT_AND_REF} ", re.MULTILINE)


@dataclass(frozen=True)
class OutlineElement:
    """One line of an outline. It holds exactly what the line shows, so long text is already shortened."""

    ref: str
    role: str = ""
    """As `short_role` gives it. Empty for plain text."""
    name: str = ""
    value: str = ""
    states: tuple[str, ...] = ()
    depth: int = 0
    frame: Rect | None = None
    """In whole screen points. None unless positions were asked for."""
    unread: str = ""
    """Why its children were not read."""
    hint: str = ""

    @property
    def is_from_ocr(self) -> bool:
        return self.ref.startswith(OCR_REF_PREFIX)

    @property
    def summary(self) -> str:
        """The line without its indent or frame, as an action's result quotes it."""
        parts = [self.ref, self.role]
        if self.hint:
            parts.append(f"#{self.hint}")
        if self.name:
            parts.append(_quote(self.name))
        if self.value:
            parts.append(f"={_quote(self.value)}")
        parts += self.states
        if self.unread:
            parts.append(f"({self.unread})")
        return " ".join(filter(None, parts))

    @property
    def line(self) -> str:
        """The line with its indent, but without its frame."""
        return " " * self.depth + self.summary

    def render(self) -> str:
        """The whole line, which `parse_line` turns back into this element."""
        if self.frame is None:
            return self.line
        return f"{self.line} @{','.join(map(str, self.frame.rounded()))}"


def short_role(role: str) -> str:
    """The name that an outline shows for a role of the accessibility tree."""
    return _SHORT_ROLES.get(role, role)


def parse_line(line: str) -> OutlineElement | None:
    """The element that a line shows, or None if it is not an outline line."""
    match = _LINE.fullmatch(line)
    if match is None:
        return None
    try:
        name = json.loads(match["name"] or '""')
        value = json.loads(match["value"] or '""')
    except ValueError:
        return None
    return OutlineElement(
        ref=match["ref"],
        role=match["role"] or "",
        name=name,
        value=value,
        states=tuple(match["states"].split()),
        depth=len(match["indent"]),
        frame=Rect(*map(int, match["frame"].split(","))) if match["frame"] else None,
        unread=match["unread"] or "",
        hint=match["hint"] or "",
    )


def parse_outline(outline: str) -> list[OutlineElement]:
    """The elements of a stored outline. Lines that are not in the format are skipped."""
    return [element for element in map(parse_line, outline.split("\n")) if element]


def without_refs(outline: str) -> str:
    """The outline without each line's indent and ref."""
    return _LEADING_REF.sub("", outline)


def _quote(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
