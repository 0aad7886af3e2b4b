"""The checks before an action, and the two ways to act.

An accessibility action goes straight to an element. Real input goes to whichever window has the keyboard or
lies under the pointer, so it is sent only once the target is known to be the one that would get it.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from macwright.core.clock import until
from macwright.core.context import CallContext
from macwright.core.errors import ToolError, busy_error
from macwright.core.pictures import encode_picture, save_picture
from macwright.gui.actions.obstruction import require_uncovered
from macwright.gui.desktop import Desktop
from macwright.gui.driver.accessibility import Action, Node, start_query
from macwright.gui.driver.platform import Platform, Window
from macwright.gui.geometry import Point
from macwright.gui.observe.observer import WindowObservation
from macwright.gui.observe.tree_walk import TOO_SLOW, descendants
from macwright.gui.targets import Target
from macwright.gui.verify.capture import wait_until_stable

_ANSWER_SECONDS = 1.0
_RAISE_SECONDS = 2.0
_HOVER_QUIET_SECONDS = 0.1
_HOVER_TIMEOUT_SECONDS = 1


def try_accessibility_action(node: Node, action: Action, *arguments: object) -> bool:
    """Ask an element to act. False only if it surely did nothing, so that another way is safe to try."""
    if node.handle is None:
        return False
    try:
        return start_query(partial(node.handle.perform, action, *arguments)).result(_ANSWER_SECONDS)
    except TimeoutError:
        return True  # An action that opens a dialog may not answer until that closes.


def require_accessibility(desktop: Desktop) -> None:
    if refusal := desktop.platform.accessibility_refusal():
        raise refusal


def bring_forward(desktop: Desktop, window: Window, call: CallContext, *points: Point) -> bool:
    """Make sure that the window has the keyboard and nothing covers the points. True if it was raised."""
    platform = desktop.platform
    is_ready = partial(_would_get_input, platform, window, points)
    require_accessibility(desktop)
    if is_ready():
        return False
    platform.activate(window, call)
    try_accessibility_action(desktop.observer.root_of(window), "activate")
    if not until(is_ready, _RAISE_SECONDS, call):
        cause = f"{window.title or window.app} did not come forward, or is covered there. No input was sent."
        raise busy_error(cause, "A dialog may be open: find it with desktop_list_apps.", retryable=False)
    return True


def ready_for_input(desktop: Desktop, target: Target, call: CallContext, *points: Point) -> Target:
    """Bring the target's window forward, move the pointer to the first point, and check that input can land.

    Returns the target, observed again if that may have changed what its window shows.
    """
    window = target.observation.window
    if target.observation.root.unread == TOO_SLOW and not desktop.ref_store.was_recently_opened(window.id):
        cause = (
            f"{window.app} is not answering, so input would wait and land at some later time. None was sent."
        )
        raise busy_error(cause, "Wait for it to recover, then try again.", retryable=True)
    if not all(map(desktop.platform.shows, points)):
        cause = "That is off the screen. No input was sent."
        raise ToolError("not_found", cause, "Move or resize the window.")
    receiver = _window_at(desktop, target.observation, points)
    was_raised = bring_forward(desktop, receiver, call, *points)
    if points:
        desktop.input.move(points[0])
    if was_raised or points:  # Let hover and focus effects end, so that they do not count as a change.
        wait_until_stable(desktop, window.id, call, _HOVER_QUIET_SECONDS, _HOVER_TIMEOUT_SECONDS)
    now = desktop.current(window.id)
    if now is None or now.frame != window.frame or bring_forward(desktop, receiver, call, *points):
        cause = "The window moved or lost the front just now. No input was sent."
        raise ToolError("stale_ref", cause, "Try again.")
    if points and desktop.settings.desktop_debug:
        _save_debug_picture(desktop, target.observation, points[0], call)
    pointed_at = target.item if points and target.item and target.item.node.handle else None
    if not (was_raised or pointed_at):
        return target
    # Raising a window or pointing into it can rearrange what it shows.
    desktop.history.note_action()
    observation = desktop.observer.observe(now, call)
    if pointed_at:
        _require_under_pointer(desktop, observation, pointed_at.ref, points[0], call)
    return replace(target, observation=observation)


def require_still_ready(desktop: Desktop, target: Target, *points: Point) -> None:
    """Check once more, just before the input. A screenshot can make macOS raise an alert over the window."""
    if not _would_get_input(desktop.platform, _window_at(desktop, target.observation, points), points):
        cause = "Another window came to the front just now. No input was sent."
        raise busy_error(cause, "Find it with desktop_list_apps, and deal with it first.", retryable=False)


def _would_get_input(platform: Platform, window: Window, points: Sequence[Point]) -> bool:
    if not points:
        return platform.has_keyboard(window)
    can_be_clicked = platform.has_keyboard(window) or platform.takes_clicks_without_keyboard(window)
    return can_be_clicked and all(platform.owns_point(window, point) for point in points)


def _window_at(desktop: Desktop, observation: WindowObservation, points: Sequence[Point]) -> Window:
    """The observed window, or its sheet or popover if the pointer is to go there."""
    window = observation.window
    if not points:
        return window
    nested = [
        each for each in descendants(observation.root) if each.has_own_window and each.contains(points[0])
    ]
    frame = nested[-1].frame if nested else None
    if frame is None:
        return window
    own = (each for each in desktop.platform.windows() if each.pid == window.pid and each.on_screen)
    return max([window, *own], key=lambda each: each.frame.overlap(frame))


def _require_under_pointer(
    desktop: Desktop, observation: WindowObservation, ref: str, point: Point, call: CallContext
) -> None:
    item = next((each for each in observation.items if each.ref == ref and each.node.contains(point)), None)
    if item is None:
        cause = f"`{ref}` moved just now. No input was sent."
        raise ToolError("stale_ref", cause, "Make the same call again once the window is still.")
    require_uncovered(desktop, observation, item, point, call)


def _save_debug_picture(
    desktop: Desktop, observation: WindowObservation, point: Point, call: CallContext
) -> None:
    screenshot, _ = desktop.observer.screenshot(observation.window, observation.passwords, call)
    picture = encode_picture(screenshot.marked(point).image, max(screenshot.image.size), lossless=True)
    save_picture(picture, desktop.debug_folder)
