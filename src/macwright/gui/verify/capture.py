"""Capturing a window's tree and pixels together, and waiting for it to be still."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from macwright.core.clock import until
from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.gui.changes.element_match import unread_regions
from macwright.gui.desktop import Desktop
from macwright.gui.driver.accessibility import Node
from macwright.gui.driver.platform import Window
from macwright.gui.geometry import Rect
from macwright.gui.observe.observer import OcrMode, WindowObservation
from macwright.gui.observe.outline import CONTROL_ROLES, OutlineItem
from macwright.gui.observe.screenshot import Screenshot
from macwright.gui.observe.tree_walk import TOO_SLOW, descendants
from macwright.gui.time_text import TIME_OF_DAY

OVERDRAW_POINTS = 4
"""How far an element may paint beyond its frame, as a focus ring does."""
_MIN_STILL_SECONDS = 0.1
_POLL_SECONDS = 0.03
_CLOSING_SECONDS = 0.5


@dataclass(frozen=True)
class Capture:
    """An observation of a window, with a screenshot of the same moment if one could be taken."""

    observation: WindowObservation
    screenshot: Screenshot | None
    other_screenshot: Screenshot | None = None
    """From the other end of the time in which the window was read."""

    def was_changing(self, ignored: Sequence[Rect]) -> bool:
        """Whether its pixels changed during the walk, so that the tree may hold only part of a change."""
        if self.screenshot is None or self.other_screenshot is None:
            return False
        ignored = [*ignored, *self.clock_frames]
        return self.screenshot.masked(ignored).differs_from(self.other_screenshot.masked(ignored))

    def is_repainted_since(self, earlier: "Capture", item: OutlineItem) -> bool:
        frame = item.node.frame
        if self.screenshot is None or earlier.screenshot is None or frame is None:
            return False
        return self.screenshot.cropped(frame).differs_from(earlier.screenshot.cropped(frame))

    @property
    def focused_frames(self) -> set[Rect]:
        nodes = (item.node for item in self.observation.items)
        return {node.frame for node in nodes if node.frame and "focused" in node.states}

    @property
    def clock_frames(self) -> list[Rect]:
        frames = (item.node.frame for item in self.observation.items if TIME_OF_DAY.search(item.label))
        return [frame.padded(OVERDRAW_POINTS) for frame in frames if frame]

    @cached_property
    def tooltip_nodes(self) -> set[Node]:
        """What comes and goes with the pointer or the focus, a while after they have moved."""
        tooltips = filter(_is_tooltip, list(descendants(self.observation.root))[1:])
        return {node for tooltip in tooltips for node in descendants(tooltip)}

    def may_have_missed(self, item: OutlineItem) -> bool:
        """Whether another capture's item lies where this one's tree was not read."""
        frame = item.node.frame
        return frame is not None and any(region.contains(frame.centre) for region in self._unread_regions)

    @cached_property
    def _unread_regions(self) -> list[Rect]:
        return unread_regions(self.observation)


def _is_tooltip(node: Node) -> bool:
    """A browser shows a link's address in a nameless window within its own."""
    if node.role == "window" and not node.name:
        return not any(each.role in CONTROL_ROLES for each in descendants(node))
    return node.role == "tooltip"


def capture_again(desktop: Desktop, before: Capture, call: CallContext) -> Capture | None:
    """Capture the same window, or return None if it has closed."""
    window_id = before.observation.window.id
    window = desktop.current(window_id)
    if window is None:
        return None
    began = time.monotonic()
    first = try_screenshot(desktop, window, call)
    try:
        observation = desktop.observer.observe(window, call, ocr=_ocr_to_match(before.observation))
    except ToolError:
        # A window that is closing can be listed for a moment after it can no longer be seen.
        if until(lambda: desktop.current(window_id) is None, _CLOSING_SECONDS, call):
            return None
        raise
    if observation.blind_spots:  # OCR is slow, and reports the moment at which it began.
        return Capture(observation, first, try_screenshot(desktop, window, call))
    call.sleep(max(0, began + _MIN_STILL_SECONDS - time.monotonic()))
    return Capture(observation, try_screenshot(desktop, window, call), first)


def _ocr_to_match(before: WindowObservation) -> OcrMode:
    """A part that the action keeps busy is not read by OCR, which is slow and has nothing to compare with."""
    return None if TOO_SLOW in before.left_out else "not_timed_out"


def try_screenshot(desktop: Desktop, window: Window, call: CallContext) -> Screenshot | None:
    """A screenshot, or None if there can be none. That is no error: pixels are only one kind of evidence."""
    try:
        screenshot, _ = desktop.observer.screenshot(window, [], call)
    except ToolError:
        call.check()
        return None
    return screenshot


def wait_until_stable(
    desktop: Desktop,
    window_id: int,
    call: CallContext,
    quiet_seconds: float,
    timeout: float,
    ignored: Sequence[Rect] = (),
) -> bool:
    """Wait until the window's pixels stay the same for `quiet_seconds`, or it closes. False on a time-out."""
    began = time.monotonic()
    changed_at = began
    last = None
    while window := desktop.current(window_id):
        # Judged by when a picture is taken, since on a busy computer the one before may be long ago.
        now = time.monotonic()
        screenshot = try_screenshot(desktop, window, call)
        screenshot = screenshot and screenshot.masked(ignored)
        if screenshot and (last is None or screenshot.differs_from(last)):
            changed_at = time.monotonic()
            last = screenshot
        elif now - changed_at >= quiet_seconds:
            break
        if now - began > timeout:
            return False
        call.sleep(_POLL_SECONDS)
    return True
