"""Pixels as evidence of an action, for when nothing else has changed."""

import time

from macwright.core.context import CallContext
from macwright.gui.desktop import Desktop
from macwright.gui.geometry import Rect
from macwright.gui.observe.screenshot import Screenshot
from macwright.gui.observe.tree_walk import KEPT_CHANGING
from macwright.gui.targets import Target
from macwright.gui.verify.capture import capture_again, try_screenshot
from macwright.gui.verify.tree_diff import TreeDiff

_NEARBY_POINTS = 40
_BORDER_POINTS = 3
_POLL_SECONDS = 0.13
_TRANSITION_SECONDS = 1.0
"""An effect may fade or slide in for this long."""
_SHORT_WATCH_FRACTION = 0.2


def was_repainted(desktop: Desktop, target: Target, diff: TreeDiff, call: CallContext) -> bool:
    """Whether the pixels at the target changed and then stayed still.

    Those that go on changing do not count: they belong to a spinner, or to a counter that OCR missed.
    """
    region = _region_to_compare(target, diff)
    if region is None or not diff.pixels_differ(region):
        return False
    if _is_in_tree(target, diff) and target.frame in diff.refocused_frames:
        return False  # The control may look different only because of the focus.
    window = diff.after.observation.window
    is_restless = bool(desktop.history.of(window).regions) or KEPT_CHANGING in diff.after.observation.left_out
    if is_restless and diff.is_torn and not _is_in_tree(target, diff):
        return False  # What was not read may have changed by itself.
    still = _once_still(desktop, diff, region, call)
    if not diff.screenshots_differ(diff.before.screenshot, still, region):
        return False
    if not (diff.ticking or is_restless):
        return True
    # A counter that gains a digit pushes its neighbours aside.
    later = capture_again(desktop, diff.before, call)
    return later is not None and not (diff.has_shifted(region) or diff.up_to(later).has_shifted(region))


def looks_different(target: Target, diff: TreeDiff) -> bool:
    """Whether the pixels at the target changed at all, even if only by the focus or an animation."""
    region = _region_to_compare(target, diff)
    if region is None:
        return False
    # What ticks is left out of the comparison, and may be the target or the part that holds it.
    frames = (item.node.frame for pair in diff.ticking for item in pair.items)
    is_left_out = any(frame and frame.contains(target.point) for frame in frames)
    if is_left_out and target.item:
        return diff.after.is_repainted_since(diff.before, target.item)
    return diff.pixels_differ(region)


def _once_still(desktop: Desktop, diff: TreeDiff, region: Rect, call: CallContext) -> Screenshot | None:
    """A screenshot from when the region had long been still, or None if it goes on changing."""
    window = diff.after.observation.window
    history = desktop.history.of(window)
    watch_seconds = desktop.history.watch_seconds * (_SHORT_WATCH_FRACTION if history.has_still_pixels else 1)
    began = time.monotonic()
    still_since = began
    last = diff.after.screenshot
    is_all_still = True
    while True:
        call.sleep(_POLL_SECONDS)
        taken_at = time.monotonic()
        now = try_screenshot(desktop, window, call)
        is_late = taken_at - began > _TRANSITION_SECONDS
        if is_late and diff.screenshots_differ(last, now, window.frame):
            is_all_still = False
        if diff.screenshots_differ(last, now, region):
            if is_late:
                return None
            still_since = time.monotonic()
        elif taken_at - still_since >= watch_seconds:
            history.has_still_pixels = is_all_still
            desktop.history.save(history)
            return now
        last = now


def _region_to_compare(target: Target, diff: TreeDiff) -> Rect | None:
    if _is_in_tree(target, diff):  # The tree already reports what changes around it.
        return target.frame.padded(-_BORDER_POINTS)
    if target.item or target.given_point or diff.after.observation.blind_spots:
        return target.frame.padded(_NEARBY_POINTS)
    return None


def _is_in_tree(target: Target, diff: TreeDiff) -> bool:
    if target.item is None or target.item.node.role in ("ocr", "image", "group"):
        return False
    return not diff.after.observation.is_blind_at(target.point)
