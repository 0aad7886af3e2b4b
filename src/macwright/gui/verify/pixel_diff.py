"""Pixels as evidence of an action, for when nothing else has changed."""

import time

from macwright.core.context import CallContext
from macwright.gui.desktop import Desktop
from macwright.gui.geometry import Rect
from macwright.gui.targets import Target
from macwright.gui.verify.capture import try_screenshot
from macwright.gui.verify.self_updating import TICK_WAIT_SECONDS
from macwright.gui.verify.tree_diff import TreeDiff

_NEAR_POINTS, _BORDER_POINTS = 40, 3
_GLANCE_SECONDS = 0.2


def was_repainted(desktop: Desktop, target: Target, seen: TreeDiff, call: CallContext) -> bool:
    """They are watched like numbers, since a spinner, or a counter that OCR missed, changes them too."""
    region, screenshot = _telling_region(target, seen), seen.after.screenshot
    # A control may owe its new look to the focus.
    if not (region and screenshot) or (_is_in_tree(target, seen) and target.frame in seen.refocused):
        return False
    moving: list[Rect] = []
    deadline = time.monotonic() + TICK_WAIT_SECONDS
    while seen.pixels_differ(region, moving):
        if time.monotonic() > deadline:
            return True
        call.sleep(_GLANCE_SECONDS)
        if now := try_screenshot(desktop, seen.after.observation.window, call):
            moving += now.cropped(region).patches_unlike(screenshot.cropped(region))
    return False


def looks_different(target: Target, seen: TreeDiff) -> bool:
    """For whatever reason."""
    region = _telling_region(target, seen)
    return region is not None and seen.pixels_differ(region)


def _telling_region(target: Target, seen: TreeDiff) -> Rect | None:
    if _is_in_tree(target, seen):  # The tree tells of its surroundings.
        return target.frame.padded(-_BORDER_POINTS)
    is_aimed = target.item or target.given_point or seen.after.observation.blind_spots
    return target.frame.padded(_NEAR_POINTS) if is_aimed else None


def _is_in_tree(target: Target, seen: TreeDiff) -> bool:
    is_known = target.item is not None and target.item.node.role not in ("ocr", "image", "group")
    return is_known and not any(
        each.region.contains(target.point) for each in seen.after.observation.blind_spots
    )
