"""Whether a repeated action did what it did the first time."""

import re

from rapidfuzz import fuzz

from macwright.agent.observation import AgentObservation, Element, parse_outline, plain
from macwright.agent.trace import Step
from macwright.gui.time_text import strip_times

_LEAST_LIKENESS = 85
_HOLD_VALUES = (
    "field",
    "text_area",
    "spin_button",
    "combo_box",
    "slider",
    "check_box",
    "radio_button",
    "switch",
)


def difference(recorded: Step, now: AgentObservation) -> str | None:
    """Layout, focus, times, and the numbers within sentences are not real differences."""
    if recorded.decision and recorded.decision.action == "scroll":
        return None  # What comes into view depends on the window's size.
    changed = parse_outline("\n".join(recorded.result.get("changed", ())))
    changed = [each for each in changed if "[password" not in each.line]
    for was in (each for each in changed if each.role in _HOLD_VALUES):
        namesakes = [each for each in now.elements if (each.role, each.name) == (was.role, was.name)]
        if namesakes and _state(was) not in map(_state, namesakes):
            return f"It shows {_said(namesakes[0])}, and had shown {_said(was)}."
    texts = [each for each in changed if not each.role and strip_times(each.name).strip()]
    if texts and not any(_is_shown(each, now) for each in texts):
        return f"“{texts[0].name}” did not appear."
    return None


def shape(text: str) -> str:
    """What stays the same between "Untitled 1" and "Untitled 2"."""
    return plain(re.sub(r"\d+", "", strip_times(text)))


def _is_shown(text: Element, now: AgentObservation) -> bool:
    if not any(map(str.isalpha, text.name)):
        return now.has_text(text.name)  # A number that stands alone is a result, as on a calculator.
    shown = shape(" ".join(each.name for each in now.elements))
    if text.is_read_from_pixels:
        return fuzz.partial_ratio(shape(text.name), shown) >= _LEAST_LIKENESS
    return shape(text.name) in shown


def _state(element: Element) -> tuple[str, bool]:
    return strip_times(element.value), "checked" in element.states


def _said(element: Element) -> str:
    return element.line.strip().partition(" ")[2]
