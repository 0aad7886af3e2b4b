"""One observation of a window, the target of an action within it, and checking quotes against it."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, NotRequired

from typing_extensions import TypedDict

from macwright.agent import roles
from macwright.core.results import Picture
from macwright.gui.geometry import Point, Rect
from macwright.gui.observe.outline_format import OutlineElement, without_refs
from macwright.gui.time_text import TIME_OF_DAY

_NOT_AFTER_A_WORD = r"(?<![a-z0-9])"
_NOT_BEFORE_A_WORD = r"(?![a-z0-9])"
_NOT_THE_END_OF_A_NUMBER = r"(?<!\d[.,:])(?<!(?<!\w)[-−])"
_NOT_THE_START_OF_A_NUMBER = r"(?![.,:]\d)"


class ApprovedWindow(TypedDict):
    """A window of an approved app, as the desktop tools describe it, but always with its app and title."""

    id: int
    app: str
    title: str
    frame: list[int]
    hidden: NotRequired[bool]


class ObservedApprovedWindow(ApprovedWindow):
    """A window once it has been observed, which is when its kind is known."""

    kind: NotRequired[str | None]


class ActionTarget(NamedTuple):
    """Where an action goes: to an element, to a point or, with neither, to the window and its focus."""

    element: OutlineElement | None = None
    point: Point | None = None
    destination: "ActionTarget | None" = None
    """Where a drag ends."""

    @property
    def is_empty(self) -> bool:
        return self.element is None and self.point is None

    @property
    def screen_point(self) -> Point | None:
        """The point, or else the element's centre."""
        if self.point:
            return self.point
        return self.element.frame.centre if self.element and self.element.frame else None


@dataclass(frozen=True)
class AgentObservation:
    """What one window showed at one moment."""

    window: ObservedApprovedWindow | None = None
    """None if no approved app has a window."""
    elements: Sequence[OutlineElement] = ()
    degraded_reason: str = ""
    """Why the accessibility tree was not enough, if it was not."""
    notes: Sequence[str] = ()
    picture: Picture | None = None
    shows: Rect | None = None
    """The part of the screen that the picture spans."""

    @property
    def outline(self) -> str:
        """The outline, without positions."""
        return "\n".join(element.line for element in self.elements)

    def element_at(self, point: Point) -> OutlineElement | None:
        """The smallest element that contains the point."""
        areas = {each: each.frame.area for each in self.elements if each.frame and each.frame.contains(point)}
        return min(areas, key=areas.__getitem__, default=None)

    def focused(self) -> OutlineElement | None:
        """The innermost element that has the focus."""
        return next((each for each in reversed(self.elements) if "focused" in each.states), None)

    def focused_field(self) -> OutlineElement | None:
        focused = self.focused()
        return focused if focused and focused.role in roles.TEXT_INPUTS else None

    def has_text(self, quote: str, *, at_any_time: bool = False) -> bool:
        """Whether the window shows these words. With `at_any_time`, every time of day matches every other."""
        title = self.window["title"] if self.window else ""
        sources = [" ".join([title, *(f"{each.name} {each.value}" for each in self.elements)])]
        # A whole line may be quoted, with its role and states. Those alone are not on the screen.
        if '"' in quote.strip().strip('"'):
            sources.append(without_refs(self.outline))
        if at_any_time:
            quote = TIME_OF_DAY.sub("0:00", quote)
            sources = [TIME_OF_DAY.sub("0:00", source) for source in sources]
        return any(is_quoted_from(quote, source) for source in sources)


def is_quoted_from(quote: str, text: str) -> bool:
    """Whether the text has the quote as whole words and numbers: 84 is not in 184, 1.84 or -84.

    A quote of punctuation alone never counts.
    """
    wanted = fold_case_and_spaces(without_refs(quote).strip().strip("\"'“”"))
    if all(unicodedata.category(character)[0] in "PZ" for character in wanted):
        return False
    pattern = re.escape(wanted)
    if wanted[0].isdigit():
        pattern = _NOT_THE_END_OF_A_NUMBER + pattern
    if wanted[0].isalnum():
        pattern = _NOT_AFTER_A_WORD + pattern
    if wanted[-1].isalnum():
        pattern += _NOT_BEFORE_A_WORD
    if wanted[-1].isdigit():
        pattern += _NOT_THE_START_OF_A_NUMBER
    return bool(re.search(pattern, fold_case_and_spaces(text)))


def fold_case_and_spaces(text: str) -> str:
    """The text in lower case, with one space between its words."""
    return " ".join(text.casefold().split())
