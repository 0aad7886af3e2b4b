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
    """If unconfirmed: what was seen."""
    result: NotRequired[Json]
    """What a step that only reads returned."""


class DesktopStepsResult(DesktopChanges):
    """Each step's outcome, and what they changed together. Lines are those of the last window worked in."""

    outcome: Outcome
    """`confirmed` if every step ran and was confirmed."""
    steps: list[DesktopStepOutcome]
    """One for each step that ran, in order."""
    note: NotRequired[str]
    """Which steps were not run."""
