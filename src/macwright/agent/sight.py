"""One look at a window, as the desktop tools report it."""

import json
import re
from dataclasses import dataclass, field
from typing import NamedTuple

from macwright.core.results import Json, Picture
from macwright.toolsets.desktop.geometry import Point, Rect

_QUOTED = r'"(?:[^"\\]|\\.)*"'
_LINE = re.compile(
    rf"(?P<line>(?P<indent> *)(?P<ref>[et]\d+)(?: (?P<role>\w+))?(?: (?P<name>{_QUOTED}))?"
    rf"(?: =(?P<value>{_QUOTED}))?(?P<states>(?: \w+)*)(?: \(.*\))?)(?: @(?P<frame>[-\d,]+))?"
)
_CLOCK = re.compile(r"\d{1,2}\s?[:：]\s?\d\d(\s?[:：]\s?\d\d)?")


class Element(NamedTuple):
    ref: str
    depth: int
    role: str
    """Empty for plain text."""
    name: str
    value: str
    states: tuple[str, ...]
    frame: Rect | None
    line: str
    """As in the outline, without its position."""

    @property
    def is_read_from_pixels(self) -> bool:
        return self.ref.startswith("t")


class Aim(NamedTuple):
    """Where an action goes. With neither part, to the window or its focus."""

    element: Element | None = None
    point: Point | None = None

    @property
    def spot(self) -> Point | None:
        return self.point or (self.element.frame.centre if self.element and self.element.frame else None)


@dataclass(frozen=True)
class Sight:
    window: Json = field(default_factory=dict)
    """Empty if no approved app has a window."""
    elements: list[Element] = field(default_factory=list)
    why_poor: str = ""
    notes: list[str] = field(default_factory=list)
    picture: Picture | None = None
    shows: Rect | None = None
    """The part of the screen that the picture spans."""

    @property
    def frame(self) -> Rect:
        return Rect(*self.window["frame"])

    @property
    def outline(self) -> str:
        return "\n".join(element.line for element in self.elements)

    def at(self, point: Point) -> Element | None:
        """The smallest element there."""
        there = [(each.frame.area, each) for each in self.elements if each.frame and each.frame.holds(point)]
        return min(there, key=lambda pair: pair[0])[1] if there else None

    def focused(self) -> Element | None:
        return next((each for each in reversed(self.elements) if "focused" in each.states), None)

    def has_text(self, text: str) -> bool:
        texts = [self.window.get("title", ""), *(f"{each.name} {each.value}" for each in self.elements)]
        return is_quoted_from(text, " ".join(texts)) or is_quoted_from(text, without_refs(self.outline))


def parse_outline(outline: str) -> list[Element]:
    return [
        Element(
            found["ref"],
            len(found["indent"]),
            found["role"] or "",
            json.loads(found["name"] or '""'),
            json.loads(found["value"] or '""'),
            tuple(found["states"].split()),
            Rect(*map(int, found["frame"].split(","))) if found["frame"] else None,
            found["line"],
        )
        for found in map(_LINE.fullmatch, outline.split("\n"))
        if found
    ]


def is_quoted_from(quote: str, text: str) -> bool:
    """In whole words, so that 84 is not found in 184."""
    wanted = plain(without_refs(quote).strip().strip("\"'“”"))
    edges = [r"(?<![a-z0-9])" * wanted[:1].isalnum(), r"(?![a-z0-9])" * wanted[-1:].isalnum()]
    return bool(wanted and re.search(re.escape(wanted).join(edges), plain(text)))


def without_refs(outline: str) -> str:
    return re.sub(r"(?m)^ *[et]\d+ ", "", outline)


def plain(text: str) -> str:
    return " ".join(text.casefold().split())


def timeless(text: str) -> str:
    return _CLOCK.sub("", text)
