"""The two ways to act: ask an element, or send real input to a window that is sure to get it."""

from dataclasses import replace

import xa11y

from macwright.core.clock import Clock
from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.core.pictures import encode_picture, save_picture
from macwright.gui.desktop import Desktop
from macwright.gui.driver.accessibility import Node, run_in_daemon_thread
from macwright.gui.driver.platform import Platform, Window
from macwright.gui.geometry import Point
from macwright.gui.observe.tree_walk import TOO_SLOW
from macwright.gui.targets import Target, in_the_way
from macwright.gui.verify.capture import wait_until_stable

_ANSWER_SECONDS = 1.0
_RAISE_SECONDS = 2.0
_AX_UNSUPPORTED = ("-25205", "-25206", "-25208")

until = Clock().until


def try_accessibility_action(node: Node, action: str, *arguments: object) -> bool:
    """False only if the element surely did nothing, so that another way is safe to try."""
    if node.handle is None:
        return False
    try:
        run_in_daemon_thread(lambda: getattr(node.handle, action)(*arguments)).result(_ANSWER_SECONDS)
    except (xa11y.ActionNotSupportedError, xa11y.InvalidActionDataError):
        return False
    except xa11y.PlatformError as error:
        return not any(number in str(error) for number in _AX_UNSUPPORTED)
    except (TimeoutError, xa11y.XA11yError):
        pass  # An action that opens a dialog may not answer until that closes.
    return True


def owns_point(platform: Platform, window: Window, point: Point) -> bool:
    is_covered = any(rect.contains(point) for rect in platform.covering(window))
    return not is_covered and platform.overlay_at(point) in (None, window.pid)


def bring_forward(desktop: Desktop, window: Window, call: CallContext, *points: Point) -> bool:
    """True if it had to be raised. Refuses unless it then has the keyboard and nothing covers the points."""
    platform = desktop.platform

    def is_ready() -> bool:
        return platform.has_keyboard(window) and all(owns_point(platform, window, point) for point in points)

    if refusal := platform.accessibility_refusal():
        raise refusal
    if is_ready():
        return False
    platform.activate(window, call)
    try_accessibility_action(desktop.observer.root_of(window), "activate")
    if not until(is_ready, _RAISE_SECONDS, call):
        cause = f"{window.title or window.app} did not come forward, or is covered there. No input was sent."
        raise ToolError("busy", cause, "A dialog may be open: see desktop_list_apps.")
    return True


def ready_for_input(desktop: Desktop, target: Target, call: CallContext, *points: Point) -> Target:
    """The target, with its window in front, as that window looks from there."""
    window = target.observation.window
    if target.observation.root.unread == TOO_SLOW and not desktop.ref_store.was_recently_opened(window.id):
        cause = (
            f"{window.app} is not answering, so input would wait and land at some later time. None was sent."
        )
        raise ToolError("busy", cause, "Wait for it to recover.")
    if not all(map(desktop.platform.shows, points)):
        raise ToolError(
            "not_found", "That is off the screen. No input was sent.", "Move or resize the window."
        )
    was_raised = bring_forward(desktop, window, call, *points)
    if points:
        desktop.input.move(points[0])
    if was_raised or points:
        wait_until_stable(desktop, window.id, call, 0.1, 1)  # For the hover and focus effects to be over.
    now = desktop.current(window.id)
    if now is None or now.frame != window.frame or bring_forward(desktop, window, call, *points):
        raise ToolError(
            "stale_ref", "The window moved or lost the front just now. No input was sent.", "Try again."
        )
    if points and desktop.settings.desktop_debug:
        _save_click(desktop, target, points[0], call)
    item = target.item if points and target.item and target.item.node.handle else None
    if not (was_raised or item):
        return target
    # Raising a window or pointing into it can rearrange what it shows.
    observation = desktop.observer.observe(now, call)
    if item and not any(
        each.ref == item.ref and each.node.frame and each.node.frame.contains(points[0])
        for each in observation.items
    ):
        raise ToolError("stale_ref", f"`{item.ref}` moved just now. No input was sent.", "Try again.")
    if item and (other := in_the_way(observation, item.ref, points[0])):
        cause = f"{other.line()} may be over `{item.ref}`. No input was sent."
        raise ToolError("busy", cause, "Close that, or scroll the target into view.")
    return replace(target, observation=observation)


def _save_click(desktop: Desktop, target: Target, point: Point, call: CallContext) -> None:
    screenshot, _ = desktop.observer.picture(target.observation.window, target.observation.passwords, call)
    picture = encode_picture(screenshot.marked(point).image, max(screenshot.image.size), lossless=True)
    save_picture(picture, desktop.debug_folder)
