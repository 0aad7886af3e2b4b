"""Pixels as evidence of an action, for when nothing else has changed."""

import time

from macwright.core.context import CallContext
from macwright.gui.desktop import Desktop
from macwright.gui.geometry import Rect
from macwright.gui.targets import Target
from macwright.gui.verify.capture import try_screenshot
from macwright.gui.verify.self_updating import TICK_WAIT_SECONDS
from macwright.gui.verify.tree_diff import TreeDiff

_NEARBY_POINTS = 40
_BORDER_POINTS = 3
_POLL_SECONDS = 0.2


def was_repainted(desktop: Desktop, target: Target, diff: TreeDiff, call: CallContext) -> bool:
    """Whether the pixels at the target changed and then stayed still.

    Those that go on changing do not count: they belong to a spinner, or to a counter that OCR missed.
    """
    region = _region_to_compare(target, diff)
    after = diff.after.screenshot
    if region is None or after is None:
        return False
    if _is_in_tree(target, diff) and target.frame in diff.refocused_frames:
        return False  # The control may look different only because of the focus.
    moving: list[Rect] = []
    deadline = time.monotonic() + TICK_WAIT_SECONDS
    while diff.pixels_differ(region, moving):
        if time.monotonic() > deadline:
            return True
        call.sleep(_POLL_SECONDS)
        if now := try_screenshot(desktop, diff.after.observation.window, call):
            moving += now.cropped(region).changed_patches(after.cropped(region))
    return False


def looks_different(target: Target, diff: TreeDiff) -> bool:
    """Whether the pixels at the target changed at all, even if only by the focus or an animation."""
    region = _region_to_compare(target, diff)
    return region is not None and diff.pixels_differ(region)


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
