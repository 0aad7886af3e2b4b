"""Capturing a window's tree and pixels together, and waiting for it to be still."""

import time
from dataclasses import dataclass
from functools import cached_property

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.gui.desktop import Desktop
from macwright.gui.driver.platform import Window
from macwright.gui.geometry import Rect
from macwright.gui.observe.observer import WindowObservation
from macwright.gui.observe.outline import OutlineItem
from macwright.gui.observe.screenshot import Screenshot
from macwright.gui.observe.tree_walk import descendants
from macwright.gui.time_text import TIME_OF_DAY

OVERDRAW_POINTS = 4
"""How far an element may paint beyond its frame, as a focus ring does."""
_CAPTURE_ATTEMPTS = 2
_POLL_SECONDS = 0.03


@dataclass(frozen=True)
class Capture:
    """An observation of a window, with a screenshot of the same moment if one could be taken."""

    observation: WindowObservation
    screenshot: Screenshot | None

    @property
    def focused_frames(self) -> set[Rect]:
        nodes = (item.node for item in self.observation.items)
        return {node.frame for node in nodes if node.frame and "focused" in node.states}

    @property
    def clock_frames(self) -> list[Rect]:
        frames = (item.node.frame for item in self.observation.items if TIME_OF_DAY.search(item.label))
        return [frame.padded(OVERDRAW_POINTS) for frame in frames if frame]

    def may_have_missed(self, item: OutlineItem) -> bool:
        """Whether another capture's item lies where this one's tree was not read.

        Which parts of a big or busy window get read differs from one observation to the next.
        """
        frame = item.node.frame
        return frame is not None and any(region.contains(frame.centre) for region in self._unread_regions)

    @cached_property
    def _unread_regions(self) -> list[Rect]:
        observation = self.observation
        unread = [node for node in descendants(observation.root) if node.unread]
        regions = [node.frame or observation.window.frame for node in unread]
        return regions + [spot.region for spot in observation.blind_spots]


def capture_window(desktop: Desktop, window_id: int, call: CallContext) -> Capture | None:
    """Capture a window, or return None if it has closed.

    If its pixels change during the walk, the tree holds only part of that change, so it is read once more.
    """
    for _ in range(_CAPTURE_ATTEMPTS):
        window = desktop.current(window_id)
        if window is None:
            return None
        before_walk = try_screenshot(desktop, window, call)
        observation = desktop.observer.observe(window, call)
        if observation.blind_spots:  # OCR is slow, and reports the moment at which it began.
            return Capture(observation, before_walk)
        after_walk = try_screenshot(desktop, window, call)
        capture = Capture(observation, after_walk)
        if before_walk is None or after_walk is None:
            break
        clocks = capture.clock_frames
        if not after_walk.masked(clocks).differs_from(before_walk.masked(clocks)):
            break
    return capture


def try_screenshot(desktop: Desktop, window: Window, call: CallContext) -> Screenshot | None:
    """A screenshot, or None if there can be none. That is no error: pixels are only one kind of evidence."""
    try:
        screenshot, _ = desktop.observer.screenshot(window, [], call)
    except ToolError:
        call.check()
        return None
    return screenshot


def wait_until_stable(
    desktop: Desktop, window_id: int, call: CallContext, quiet_seconds: float, timeout: float
) -> bool:
    """Wait until the window's pixels stay the same for `quiet_seconds`, or it closes. False on a time-out."""
    began = time.monotonic()
    changed_at = began
    last = None
    while True:
        window = desktop.current(window_id)
        if window is None or time.monotonic() - changed_at >= quiet_seconds:
            return True
        if time.monotonic() - began > timeout:
            return False
        screenshot = try_screenshot(desktop, window, call)
        if screenshot and (last is None or screenshot.differs_from(last)):
            changed_at = time.monotonic()
            last = screenshot
        call.sleep(_POLL_SECONDS)
