"""Locators: describing an action's target by what it means, and finding it again in a changed window."""

import math

from pydantic import BaseModel
from rapidfuzz import fuzz

from macwright.agent import roles
from macwright.agent.observation import ActionTarget, AgentObservation, fold_case_and_spaces
from macwright.gui.geometry import Point, Rect
from macwright.gui.observe.outline_format import ROLES_NAMED_BY_VALUE, OutlineElement
from macwright.gui.time_text import strip_times

MIN_OCR_SIMILARITY = 85
"""Out of 100. OCR reads the same words a little differently from place to place."""
_VERTICAL_DISTANCE_WEIGHT = 5
"""A label is more often on the same line as its field than above or below it."""


class Locator(BaseModel):
    """How a replay finds an element again. The field names are part of the trace format."""

    role: str
    name: str
    from_pixels: bool = False
    """The element was read by OCR."""
    checked: bool = False
    beside: str = ""
    """The nearest text to its left, which tells one row's button from another's."""
    after: str = ""
    """The last text before it, in reading order."""
    twin: tuple[int, int] = (0, 1)
    """Its index among the elements that match in all of the above, and how many those are."""
    has_namesakes: bool = False
    """Another element had the same role and name."""
    offset: tuple[float, float] | None = None
    """If the target was a point: where it was, from the element's top left corner."""

    def __str__(self) -> str:
        description = f"{self.role or 'text'} “{self.name}”"
        return f"{description} beside “{self.beside}”" if self.beside else description


def make_locator(target: ActionTarget, observation: AgentObservation) -> Locator | None:
    """Describe a target. None if it is empty, or is a point with no element to go by."""
    element = target.element
    if element is None and target.point:
        element = _anchor(target.point, observation)
    if element is None:
        return None
    locator = Locator(
        role=element.role,
        name=_stable_name(element),
        from_pixels=element.is_from_ocr,
        checked="checked" in element.states,
        beside=_text_beside(element, observation),
        after=_text_before(element, observation),
    )
    namesakes = _namesakes(locator, observation)
    twins = _with_same_context(locator, namesakes, observation)
    locator.has_namesakes = len(namesakes) > 1
    locator.twin = (twins.index(element), len(twins))
    point = target.point
    frame = element.frame
    if point and frame and (element.role in roles.SURFACES or not frame.contains(point)):
        locator.offset = (point[0] - frame.x, point[1] - frame.y)
    return locator


def locate(locator: Locator, observation: AgentObservation) -> ActionTarget | None:
    """Find a target again. None unless exactly one element fits."""
    candidates = _namesakes(locator, observation)
    if locator.has_namesakes or len(candidates) > 1:
        candidates = _with_same_context(locator, candidates, observation)
    elif candidates and locator.beside and not _is_in_recorded_row(locator, candidates[0], observation):
        return None
    index, count = locator.twin
    if len(candidates) != count or not 0 <= index < count:
        return None
    element = candidates[index]
    if locator.offset is None:
        return ActionTarget(element)
    if element.frame is None:
        return None
    return ActionTarget(point=(element.frame.x + locator.offset[0], element.frame.y + locator.offset[1]))


def _is_in_recorded_row(locator: Locator, element: OutlineElement, observation: AgentObservation) -> bool:
    """Whether the only element with this name is still in the row of the recorded label.

    The label may merely have wrapped onto another line. So the element counts as another row's only if the
    label is gone, or if other text from the label's column is now beside it.
    """
    labels = [each for each in observation.elements if _is_same_text(locator.beside, each.name, locator)]
    if not labels:
        return False
    neighbour = _left_neighbour(element, observation)
    if neighbour is None or neighbour in labels:
        return True
    return not any(_column(label) == _column(neighbour) for label in labels)


def _column(element: OutlineElement) -> tuple[str, int, float | None]:
    return element.role, element.depth, element.frame.x if element.frame else None


def _anchor(point: Point, observation: AgentObservation) -> OutlineElement | None:
    """The element at a point. On a bare background, the nearest text, which moves with what it labels."""
    element = observation.element_at(point)
    if element and element.role not in roles.BACKGROUNDS:
        return element
    distances = {
        text: _distance(point, text.frame)
        for text in observation.elements
        if text.role == roles.TEXT and text.frame
    }
    return min(distances, key=distances.__getitem__, default=element)


def _distance(point: Point, frame: Rect) -> float:
    x, y = point
    left, top, right, bottom = frame.edges
    across = max(left - x, 0, x - right)
    down = max(top - y, 0, y - bottom)
    return math.hypot(across, _VERTICAL_DISTANCE_WEIGHT * down)


def _namesakes(locator: Locator, observation: AgentObservation) -> list[OutlineElement]:
    """The elements with the locator's role and exactly its name or, failing that, nearly its name."""
    same_role = [each for each in observation.elements if each.role == locator.role]
    if exact := [each for each in same_role if _stable_name(each) == locator.name]:
        return exact
    ignore_times = locator.role not in roles.CHOICES
    return [
        each
        for each in same_role
        if _is_same_text(locator.name, _stable_name(each), locator, ignore_times=ignore_times)
    ]


def _with_same_context(
    locator: Locator, elements: list[OutlineElement], observation: AgentObservation
) -> list[OutlineElement]:
    """Those that have the recorded text beside them or, if there was none, before them."""
    if locator.beside:
        return [
            each
            for each in elements
            if _is_same_text(locator.beside, _text_beside(each, observation), locator)
        ]
    return [
        each for each in elements if _is_same_text(locator.after, _text_before(each, observation), locator)
    ]


def _is_same_text(recorded: str, current: str, locator: Locator, *, ignore_times: bool = True) -> bool:
    """Compare without case, spacing or times. OCR text need only be similar, but its digits must agree."""
    has_more_than_a_time = any(map(str.isalnum, strip_times(recorded)))
    if ignore_times and has_more_than_a_time:
        recorded = strip_times(recorded)
        current = strip_times(current)
    recorded = fold_case_and_spaces(recorded)
    current = fold_case_and_spaces(current)
    if recorded == current:
        return True
    if not locator.from_pixels or _digits(recorded) != _digits(current):
        return False
    return fuzz.ratio(recorded, current) >= MIN_OCR_SIMILARITY


def _digits(text: str) -> str:
    return "".join(filter(str.isdigit, text))


def _stable_name(element: OutlineElement) -> str:
    """The element's name, unless that only repeats a value which can change."""
    return "" if element.role in ROLES_NAMED_BY_VALUE and element.name == element.value else element.name


def _text_beside(element: OutlineElement, observation: AgentObservation) -> str:
    neighbour = _left_neighbour(element, observation)
    return neighbour.name if neighbour else ""


def _left_neighbour(element: OutlineElement, observation: AgentObservation) -> OutlineElement | None:
    """The nearest text to the element's left. A sidebar is skipped: its text is on that line by chance."""
    frame = element.frame
    if frame is None:
        return None
    lists = [each.frame for each in observation.elements if each.role in roles.LISTS and each.frame]
    sidebars = [each for each in lists if each.x + each.width <= frame.x]
    left_edges = {}
    for label in observation.elements:
        if label.role not in roles.ROW_LABELS or not label.frame or not _is_left_of(label.frame, frame):
            continue
        is_in_sidebar = any(sidebar.contains(label.frame.centre) for sidebar in sidebars)
        if strip_times(label.name).strip() and not is_in_sidebar:
            left_edges[label] = label.frame.x
    return max(left_edges, key=left_edges.__getitem__, default=None)


def _is_left_of(label: Rect, frame: Rect) -> bool:
    is_on_same_line = label.y <= frame.centre[1] < label.y + label.height
    return is_on_same_line and label.centre[0] < frame.x


def _text_before(element: OutlineElement, observation: AgentObservation) -> str:
    earlier = observation.elements[: observation.elements.index(element)]
    labels = (each for each in reversed(earlier) if each.role in roles.SECTION_LABELS)
    return next((label.name for label in labels if label.name not in ("", element.name)), "")
