"""The result types that describe windows and actions. Their docstrings are published in docs/tools.md."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

from macwright.core.results import Outcome

Channel = Literal["accessibility", "ocr", "accessibility+ocr"]
InputMethod = Literal["accessibility", "pointer", "keyboard", "paste"]
Taken = Literal["focus", "pointer"]
WindowKind = Literal["window", "dialog", "popup"]


class AppWindow(TypedDict):
    """One window of an app."""

    id: int
    """Identifies the window while it is open. Pass it as `window`."""
    title: NotRequired[str]
    """Its title, or `(masked)` if the app is in the setting `desktop_masked_apps`."""
    frame: list[int]
    """Its [x, y, width, height] in screen points."""
    hidden: NotRequired[bool]
    """It is not on screen: it may be minimised, or on another desktop."""


class DesktopWindow(AppWindow):
    """A window, and the app that owns it."""

    app: NotRequired[str]
    """The app's name."""


class OpenedWindow(DesktopWindow):
    """A window that appeared during an action."""

    new_app: NotRequired[bool]
    """Its app had no window before."""


class DesktopFollowUp(TypedDict):
    """What the next call needs to know after an action, and what the action took from the user."""

    outline: NotRequired[str]
    """The outline of the window that opened. A long one is cut, and its last line says so."""
    new_refs: NotRequired[dict[str, str]]
    """For controls that the app replaced with identical ones: the new ref, by the old one."""
    took: NotRequired[list[Taken]]
    """`focus` if another window has the keyboard now, and `pointer` if the mouse pointer was moved."""


class DesktopChanges(DesktopFollowUp):
    """What was seen to change during an action."""

    opened: NotRequired[list[OpenedWindow]]
    """Windows that appeared."""
    closed: NotRequired[list[DesktopWindow]]
    """Windows that closed."""
    hidden: NotRequired[list[DesktopWindow]]
    """Windows that left the screen without closing, as by being minimised."""
    clipboard_changed: NotRequired[bool]
    """The clipboard's content changed."""
    saved: NotRequired[bool]
    """The file that the window shows was written."""
    app_ended: NotRequired[bool]
    """The app is no longer running."""
    title: NotRequired[str]
    """The window's new title."""
    changed: NotRequired[list[str]]
    """Outline lines that are new or different, up to 40."""
    gone: NotRequired[list[str]]
    """Outline lines that are no longer there: up to 5, shortened, and without what their elements held."""
    more_changes: NotRequired[int | None]
    """How many lines did not fit in `changed` and `gone`."""
    reordered: NotRequired[bool]
    """The lines changed only their order."""
    pixels_changed: NotRequired[bool]
    """Nothing else changed, but the pixels at the target did."""


class DesktopActionResult(DesktopChanges):
    """What a click, a key press or another action in a window was seen to do."""

    outcome: Outcome
    """`confirmed` if a change was seen. An `unconfirmed` action may still have happened."""
    target: NotRequired[str | None]
    """The outline line of the element that was acted on."""
    method: InputMethod
    """How the action was sent."""
    ticking: NotRequired[list[str]]
    """If unconfirmed: lines that change by themselves, such as clocks, and so did not count."""
    left_out: NotRequired[dict[str, int]]
    """If unconfirmed: how many elements' children were not read, by reason."""
    note: NotRequired[str]
    """If unconfirmed: what was seen, and what to do next. Otherwise, evidence that is off screen."""


class WindowActionResult(DesktopFollowUp):
    """What launching or quitting an app, or arranging a window, was seen to do."""

    outcome: Outcome
    """`confirmed` if the window or app was seen to end up as asked."""
    window: NotRequired[DesktopWindow | None]
    """The window as it is now."""
    still_open: NotRequired[list[DesktopWindow]]
    """Windows that did not close, and new ones, such as a question about unsaved work."""
