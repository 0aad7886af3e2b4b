"""The result of desktop_steps. The docstrings are published in docs/tools.md."""

from typing import NotRequired

from typing_extensions import TypedDict

from macwright.core.results import Json, Outcome
from macwright.gui.results import DesktopChanges


class DesktopStepOutcome(TypedDict):
    """What came of one step."""

    tool: str
    """The step's tool."""
    outcome: Outcome
    """As that tool reported it. A step that only reads is `confirmed`."""
    note: NotRequired[str]
    """What was seen, if it was unconfirmed or its evidence is off screen."""
    result: NotRequired[Json]
    """What a step that only reads returned."""


class DesktopStepsResult(DesktopChanges):
    """Each step's outcome, and what they changed together. Lines are those of the last window worked in."""

    outcome: Outcome
    """`confirmed` if every step ran and was confirmed."""
    steps: list[DesktopStepOutcome]
    """One for each step that ran, in order."""
    scrolled: NotRequired[bool]
    """A target was scrolled to. Lines that only came into view or left it are not in `changed` or `gone`."""
    note: NotRequired[str]
    """Which steps were not run."""
