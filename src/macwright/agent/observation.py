"""One look at a window, as the desktop tools report it."""

import json
import re
import unicodedata
from dataclasses import dataclass, field
from typing import NamedTuple

from macwright.core.results import Json, Picture
from macwright.gui.geometry import Point, Rect
from macwright.gui.time_text import TIME_OF_DAY

_QUOTED = r'"(?:[^"\\]|\\.)*"'
_LINE = re.compile(
    rf"(?P<line>(?P<indent> *)(?P<ref>[et]\d+)(?: (?P<role>\w+))?(?: (?P<name>{_QUOTED}))?"
    rf"(?: =(?P<value>{_QUOTED}))?(?P<states>(?: \w+)*)(?: \(.*\))?)(?: @(?P<frame>[-\d,]+))?"
)
_NUMBER_BEFORE, _NUMBER_AFTER = r"(?<!\d[.,:])(?<!(?<!\w)[-−])", r"(?![.,:]\d)"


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


class ActionTarget(NamedTuple):
    """Where an action goes. With neither part, to the window or its focus."""

    element: Element | None = None
    point: Point | None = None

    @property
    def spot(self) -> Point | None:
        return self.point or (self.element.frame.centre if self.element and self.element.frame else None)


@dataclass(frozen=True)
class AgentObservation:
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
        there = [
            (each.frame.area, each) for each in self.elements if each.frame and each.frame.contains(point)
        ]
        return min(there, key=lambda pair: pair[0])[1] if there else None

    def focused(self) -> Element | None:
        return next((each for each in reversed(self.elements) if "focused" in each.states), None)

    def focused_field(self) -> Element | None:
        focused = self.focused()
        return (
            focused if focused and focused.role in ("field", "password", "text_area", "combo_box") else None
        )

    def has_text(self, quote: str, *, at_any_time: bool = False) -> bool:
        texts = [self.window.get("title", ""), *(f"{each.name} {each.value}" for each in self.elements)]
        # A line may be quoted with its role and states, but those alone are not on the screen.
        sources = [" ".join(texts)] + [without_refs(self.outline)] * ('"' in quote.strip().strip('"'))
        if at_any_time:
            quote, *sources = (TIME_OF_DAY.sub("0:00", each) for each in (quote, *sources))
        return any(is_quoted_from(quote, source) for source in sources)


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
    """In whole words and numbers, so that 84 is not found in 184, 1.84 or -84. Punctuation is no quote."""
    wanted = plain(without_refs(quote).strip().strip("\"'“”"))
    if all(unicodedata.category(character)[0] in "PZ" for character in wanted):
        return False
    before = r"(?<![a-z0-9])" * wanted[0].isalnum() + _NUMBER_BEFORE * wanted[0].isdigit()
    after = r"(?![a-z0-9])" * wanted[-1].isalnum() + _NUMBER_AFTER * wanted[-1].isdigit()
    return bool(re.search(before + re.escape(wanted) + after, plain(text)))


def without_refs(outline: str) -> str:
    return re.sub(r"(?m)^ *[et]\d+ ", "", outline)


def plain(text: str) -> str:
    return " ".join(text.casefold().split())
