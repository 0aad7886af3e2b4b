"""Checking that a replayed action had the same effect as when it was recorded."""

import re

from rapidfuzz import fuzz

from macwright.agent import roles
from macwright.agent.locators import MIN_OCR_SIMILARITY
from macwright.agent.observation import AgentObservation, fold_case_and_spaces
from macwright.agent.redaction import PASSWORD_PLACEHOLDER_START
from macwright.agent.trace import Step
from macwright.gui.observe.outline_format import OutlineElement, parse_outline, without_refs
from macwright.gui.time_text import strip_times


def find_difference(recorded: Step, observation: AgentObservation) -> str | None:
    """A sentence on how the window differs from what the step changed it to, or None if it does not.

    Layout, focus, times, and the numbers within sentences do not count.
    """
    if recorded.decision and recorded.decision.action == "scroll":
        return None  # What comes into view depends on the window's size.
    lines = [line for line in recorded.result.get("changed", ()) if PASSWORD_PLACEHOLDER_START not in line]
    changed = parse_outline("\n".join(lines))
    for expected in changed:
        if expected.role not in roles.HOLDING_VALUES:
            continue
        namesakes = [
            each for each in observation.elements if (each.role, each.name) == (expected.role, expected.name)
        ]
        if namesakes and _value_and_checked(expected) not in map(_value_and_checked, namesakes):
            return f"It shows {without_refs(namesakes[0].line)}, and had shown {without_refs(expected.line)}."
    texts = [each for each in changed if each.role == roles.TEXT and strip_times(each.name).strip()]
    if texts and not any(_is_shown(text, observation) for text in texts):
        return f"“{texts[0].name}” did not appear."
    return None


def without_numbers(text: str) -> str:
    """What stays the same between "Untitled 1" and "Untitled 2": the words, without digits, times or case."""
    return fold_case_and_spaces(re.sub(r"\d+", "", strip_times(text)))


def _is_shown(text: OutlineElement, observation: AgentObservation) -> bool:
    if not any(map(str.isalpha, text.name)):
        return observation.has_text(text.name)  # A number that stands alone is a result, as on a calculator.
    wanted = without_numbers(text.name)
    shown = without_numbers(" ".join(each.name for each in observation.elements))
    if text.is_from_ocr:
        return fuzz.partial_ratio(wanted, shown) >= MIN_OCR_SIMILARITY
    return wanted in shown


def _value_and_checked(element: OutlineElement) -> tuple[str, bool]:
    return strip_times(element.value), "checked" in element.states
