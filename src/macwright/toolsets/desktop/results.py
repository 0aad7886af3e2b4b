"""The result types of the desktop tools that only read. Those of actions are in gui/results.py.

Their docstrings are published in docs/tools.md. This module loads no driver, so any caller can import it.
"""

from dataclasses import dataclass
from typing import Literal, NotRequired

from typing_extensions import TypedDict

from macwright.core.results import Outcome, Result
from macwright.gui.observe.outline_format import OutlineElement
from macwright.gui.results import AppWindow, Channel, DesktopWindow


class DesktopApp(TypedDict):
    """An app that has windows."""

    app: str
    """Its name. Pass it as `app`."""
    pid: int
    """Its process id."""
    windows: list[AppWindow]
    """Its windows, front to back."""


class DesktopAppList(TypedDict):
    """The apps that have windows."""

    apps: list[DesktopApp]
    """Front to back."""
    bars: NotRequired[list[DesktopWindow]]
    """On a Mac: the Dock, and each app's menu bar items. Use one like a window."""


class ObservedWindow(DesktopWindow):
    """A window, with its app and its kind."""

    kind: NotRequired[Literal["dialog", "popup"] | None]
    """Absent for an ordinary window."""


class DesktopObservation(TypedDict):
    """What a window shows."""

    window: ObservedWindow
    """The window that was observed."""
    channel: Channel
    """How the window was read."""
    why: NotRequired[str]
    """Why the accessibility tree was not enough."""
    outline: NotRequired[str]
    """One line for each element. Absent if the result has `changes`."""
    changes: NotRequired[str]
    """The lines that are new or different, if `changes` was asked for and the window was observed before."""
    gone: NotRequired[list[str]]
    """With `changes`: the refs that are no longer there."""
    more: NotRequired[str]
    """On which sides more lies off screen, and in which elements."""
    off_screen: NotRequired[list[str]]
    """With `text`: up to 20 elements off screen that have it. As a target, such text is scrolled to."""
    left_out: NotRequired[dict[str, int]]
    """How many elements' children were not read, by reason."""
    note: NotRequired[str]
    """What could not be seen, and what to do about it."""
    shows: NotRequired[list[int]]
    """With `picture`: the screen rectangle [x, y, width, height] that the image spans."""


class DesktopContent(TypedDict):
    """A page, a document, a list or a table, or one part of it."""

    window: DesktopWindow
    """The window that was read."""
    read: NotRequired[str]
    """The outline line of the element that was read. Absent if it was the whole window."""
    text: str
    """Markdown, with controls in square brackets. A plain text is given as it is."""
    not_matching: NotRequired[int | None]
    """With `words`: how many rows, paragraphs and items were left out of this part."""
    truncated: NotRequired[bool]
    """There is more."""
    next_cursor: NotRequired[str]
    """Pass it as `cursor`, with the same other arguments, for the next part."""
    note: NotRequired[str]
    """What could not be read, and what to do about it. With `range`, also where the data ends."""


class DesktopScreenshot(TypedDict):
    """What a screenshot shows."""

    window: DesktopWindow
    """The window that was captured."""
    shows: list[int]
    """The screen rectangle [x, y, width, height] that the image spans."""
    note: NotRequired[str]
    """Which parts are covered, or could not be checked for passwords."""


class DesktopWaitResult(TypedDict):
    """A wait that ended in time. One that does not is a `timeout` error."""

    met: bool
    """Always true."""
    found: NotRequired[list[str]]
    """The outline lines that hold the text, up to 20."""
    note: NotRequired[str]
    """With `gone`: that no such window was found, in case its name was misspelt."""


class DesktopClipboard(TypedDict):
    """What is on the clipboard."""

    text: str
    """Empty if the clipboard holds no text."""


class DesktopClipboardUpdate(TypedDict):
    """The result of setting the clipboard."""

    outcome: Outcome
    """`confirmed` if the clipboard was then seen to hold the text."""


@dataclass(frozen=True)
class ObservationResult(Result[DesktopObservation]):
    """What `desktop_observe` returns, so that a caller in the same process need not parse the outline."""

    elements: tuple[OutlineElement, ...] = ()
    """One for each line of `outline` or `changes`. If that text is cut to fit `max_chars`, these are not."""


def elements_of(result: Result[DesktopObservation]) -> tuple[OutlineElement, ...]:
    """The elements of a result of `desktop_observe`."""
    if not isinstance(result, ObservationResult):
        raise TypeError("Only a result of desktop_observe has elements.")
    return result.elements
