"""Arranging and closing windows, and quitting apps."""

from typing import Literal

from macwright.core.clock import until
from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.core.results import Outcome, omit_empty
from macwright.gui.actions.actionability import bring_forward, require_accessibility, try_accessibility_action
from macwright.gui.desktop import Desktop
from macwright.gui.driver.platform import Window
from macwright.gui.geometry import Rect
from macwright.gui.results import WindowActionResult

Placement = Literal["move", "resize"]

_PLACE_SECONDS = 1
_CLOSE_SECONDS = 3


def focus(desktop: Desktop, window: Window, call: CallContext) -> WindowActionResult:
    bring_forward(desktop, window, call)
    return {"outcome": "confirmed", "window": desktop.describe(_refresh(desktop, window))}


def place(
    desktop: Desktop, window: Window, action: Placement, to: list[int], call: CallContext
) -> WindowActionResult:
    """Move or resize a window. `to` is the new corner or size of the frame that results show."""

    def corner_or_size(frame: Rect) -> tuple[float, float]:
        return (frame.x, frame.y) if action == "move" else (frame.width, frame.height)

    def has_arrived() -> bool:
        return [round(number) for number in corner_or_size(_refresh(desktop, window).frame)] == to

    require_accessibility(desktop)
    # The app's own frame for the window may include a title bar, which the frame in results lacks.
    root = desktop.observer.root_of(window)
    axes = zip(to, corner_or_size(root.frame or window.frame), corner_or_size(window.frame), strict=True)
    wanted = [round(new + outer - inner) for new, outer, inner in axes]
    with call.side_effect() as attempt:
        if not try_accessibility_action(root, "move_to" if action == "move" else "resize_to", *wanted):
            attempt.did_nothing()
            raise ToolError("unsupported", f"That window refuses to {action}.", "Try dragging it.")
    outcome = _outcome(until(has_arrived, _PLACE_SECONDS, call))
    return {"outcome": outcome, "window": desktop.describe(_refresh(desktop, window))}


def close(desktop: Desktop, window: Window, call: CallContext, *, whole_app: bool) -> WindowActionResult:
    """Ask a window to close, or its whole app to quit. The app may refuse, or ask about unsaved work."""
    platform = desktop.platform

    def app_windows() -> list[Window]:
        return [each for each in platform.windows() if each.pid == window.pid]

    before = app_windows()
    closing = before if whole_app else [window]
    old_ids = {each.id for each in before}
    closing_ids = {each.id for each in closing}

    def has_reacted() -> bool:
        ids = {each.id for each in app_windows()}
        # A new window is the app asking about unsaved work.
        return bool(ids - old_ids) or ids.isdisjoint(closing_ids)

    with call.side_effect() as attempt:
        is_quitting = whole_app and platform.quit(window.pid)
        if not is_quitting and not _request_close(desktop, closing):
            attempt.did_nothing()
            require_accessibility(desktop)
            cause = "That window does not answer a request to close."
            raise ToolError("unsupported", cause, "Click its own close button.")
    until(has_reacted, _CLOSE_SECONDS, call)
    still_open = [each for each in app_windows() if each.id in closing_ids or each.id not in old_ids]
    has_ended = not still_open
    if has_ended and whole_app:
        has_ended = until(lambda: not platform.is_running(window.pid), _CLOSE_SECONDS, call)
    described = [desktop.describe(each) for each in still_open]
    return omit_empty(WindowActionResult(outcome=_outcome(has_ended), still_open=described))


def _request_close(desktop: Desktop, windows: list[Window]) -> bool:
    """Ask every one of the windows to close. True if any may have taken the request."""
    taken = [try_accessibility_action(desktop.observer.root_of(window), "close") for window in windows]
    return any(taken)


def _refresh(desktop: Desktop, window: Window) -> Window:
    return desktop.current(window.id) or window


def _outcome(is_confirmed: bool) -> Outcome:
    return "confirmed" if is_confirmed else "unconfirmed"
