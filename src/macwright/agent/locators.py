"""Describing where an action went by meaning, and finding that place again in a window that has changed."""

import math

from pydantic import BaseModel
from rapidfuzz import fuzz

from macwright.agent.observation import ActionTarget, AgentObservation, Element, plain
from macwright.gui.geometry import Point, Rect
from macwright.gui.time_text import strip_times

_LEAST_LIKENESS = 85
_SURFACES = ("page", "group", "image", "table", "list", "dialog", "text_area", "slider")
"""Where a click lands within one of these matters."""
_CHOICES = ("button", "radio_button", "check_box", "switch", "item")
"""In the name of one of these a time is what is chosen, as in "Book 10:30", and not when something came."""
_NAMED_BY_VALUE = ("slider", "combo_box")


class Locator(BaseModel):
    role: str
    name: str
    from_pixels: bool = False
    checked: bool = False
    beside: str = ""
    """The nearest text to its left, which tells one row's button from another's."""
    after: str = ""
    """The last text before it, in reading order."""
    twin: tuple[int, int] = (0, 1)
    """Which it is, of how many that are alike in all of the above."""
    has_namesakes: bool = False
    offset: tuple[float, float] | None = None
    """Of a point, from the element's top left corner."""

    def __str__(self) -> str:
        return f"{self.role or 'text'} “{self.name}”" + (f" beside “{self.beside}”" if self.beside else "")


def describe(aim: ActionTarget, sight: AgentObservation) -> Locator | None:
    element = aim.element or (aim.point and _anchor(aim.point, sight))
    if not element:
        return None
    place = Locator(
        role=element.role,
        name=_name(element),
        from_pixels=element.is_read_from_pixels,
        checked="checked" in element.states,
        beside=_beside(element, sight),
        after=_after(element, sight),
    )
    namesakes = _namesakes(place, sight)
    twins = _in_context(place, namesakes, sight)
    place.has_namesakes, place.twin = len(namesakes) > 1, (twins.index(element), len(twins))
    if (
        aim.point
        and (frame := element.frame)
        and (element.role in _SURFACES or not frame.contains(aim.point))
    ):
        place.offset = aim.point[0] - frame.x, aim.point[1] - frame.y
    return place


def find(place: Locator, sight: AgentObservation) -> ActionTarget | None:
    """None unless exactly one thing fits."""
    found = _namesakes(place, sight)
    if place.has_namesakes or len(found) > 1:
        found = _in_context(place, found, sight)
    elif found and place.beside and not _is_in_its_row(place, found[0], sight):
        return None
    index, count = place.twin
    if not 0 <= index < count == len(found):
        return None
    element = found[index]
    if place.offset is None:
        return ActionTarget(element)
    if element.frame is None:
        return None
    return ActionTarget(point=(element.frame.x + place.offset[0], element.frame.y + place.offset[1]))


def _is_in_its_row(place: Locator, element: Element, sight: AgentObservation) -> bool:
    """There is only one such button, but it may be another row's. Its label may also just have wrapped."""
    labels = [each for each in sight.elements if _is_like(place.beside, each.name, place)]
    neighbour = _neighbour(element, sight)
    if neighbour is None or neighbour in labels:
        return bool(labels)
    return bool(labels) and not any(_column(each) == _column(neighbour) for each in labels)


def _column(element: Element) -> tuple[str, int, float | None]:
    return element.role, element.depth, element.frame.x if element.frame else None


def _anchor(point: Point, sight: AgentObservation) -> Element | None:
    """The element there. On a bare page, the nearest text, which moves with what it labels."""
    there = sight.at(point)
    if there and there.role not in ("page", "dialog"):
        return there
    texts = [(each, each.frame) for each in sight.elements if each.frame and not each.role]
    return min(texts, key=lambda pair: _distance(point, pair[1]))[0] if texts else there


def _distance(point: Point, frame: Rect) -> float:
    """A label is more often on the same line than above or below."""
    left, top, right, bottom = frame.edges
    return math.hypot(
        max(left - point[0], 0, point[0] - right), 5 * max(top - point[1], 0, point[1] - bottom)
    )


def _namesakes(place: Locator, sight: AgentObservation) -> list[Element]:
    same_role = [each for each in sight.elements if each.role == place.role]
    exact = [each for each in same_role if _name(each) == place.name]
    is_choice = place.role in _CHOICES
    return exact or [
        each for each in same_role if _is_like(place.name, _name(each), place, ignores_times=not is_choice)
    ]


def _in_context(place: Locator, elements: list[Element], sight: AgentObservation) -> list[Element]:
    if place.beside:
        return [each for each in elements if _is_like(place.beside, _beside(each, sight), place)]
    return [each for each in elements if _is_like(place.after, _after(each, sight), place)]


def _is_like(recorded: str, now: str, place: Locator, *, ignores_times: bool = True) -> bool:
    """OCR reads the same words a little differently from place to place. Digits must still agree."""
    if ignores_times and any(map(str.isalnum, strip_times(recorded))):  # Else the time is all that names it.
        recorded, now = strip_times(recorded), strip_times(now)
    recorded, now = plain(recorded), plain(now)
    has_same_digits = list(filter(str.isdigit, recorded)) == list(filter(str.isdigit, now))
    return recorded == now or (
        place.from_pixels and has_same_digits and fuzz.ratio(recorded, now) >= _LEAST_LIKENESS
    )


def _name(element: Element) -> str:
    return "" if element.role in _NAMED_BY_VALUE and element.name == element.value else element.name


def _beside(element: Element, sight: AgentObservation) -> str:
    neighbour = _neighbour(element, sight)
    return neighbour.name if neighbour else ""


def _neighbour(element: Element, sight: AgentObservation) -> Element | None:
    """The nearest text to its left. What a sidebar's list has on that line is chance."""
    if (own := element.frame) is None:
        return None
    lists = (each.frame for each in sight.elements if each.role in ("list", "table") and each.frame)
    sidebars = [frame for frame in lists if frame.x + frame.width <= own.x]
    texts = [
        (frame.x, each)
        for each in sight.elements
        if each.role in ("", "cell")
        and (frame := each.frame)
        and frame.centre[0] < own.x
        and frame.y <= own.centre[1] < frame.y + frame.height
        and strip_times(each.name).strip()
        and not any(sidebar.contains(frame.centre) for sidebar in sidebars)
    ]
    return max(texts, key=lambda pair: pair[0])[1] if texts else None


def _after(element: Element, sight: AgentObservation) -> str:
    earlier = sight.elements[: sight.elements.index(element)]
    texts = (each for each in reversed(earlier) if each.role in ("", "cell", "heading", "group"))
    return next((each.name for each in texts if each.name not in ("", element.name)), "")
