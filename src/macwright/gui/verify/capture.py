"""Waiting for a window to be still, and taking its tree and its pixels together."""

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

RIM_POINTS = 4
"""How far an element paints beyond its frame."""


@dataclass(frozen=True)
class Capture:
    observation: WindowObservation
    screenshot: Screenshot | None

    @property
    def focused(self) -> set[Rect]:
        nodes = (item.node for item in self.observation.items)
        return {node.frame for node in nodes if node.frame and "focused" in node.states}

    @property
    def clocks(self) -> list[Rect]:
        frames = (item.node.frame for item in self.observation.items if TIME_OF_DAY.search(item.label))
        return [frame.padded(RIM_POINTS) for frame in frames if frame]

    def may_have_missed(self, item: OutlineItem) -> bool:
        """Which parts of a big or busy window get read differs from one look to the next."""
        frame = item.node.frame
        return any(frame and gap.contains(frame.centre) for gap in self._gaps)

    @cached_property
    def _gaps(self) -> list[Rect]:
        unread = [
            node.frame or self.observation.window.frame
            for node in descendants(self.observation.root)
            if node.unread
        ]
        return unread + [each.region for each in self.observation.blind_spots]


def capture_window(desktop: Desktop, window_id: int, call: CallContext) -> Capture | None:
    """None once the window has closed."""
    for _ in range(2):
        if (window := desktop.current(window_id)) is None:
            return None
        first, observation = try_screenshot(desktop, window, call), desktop.observer.observe(window, call)
        if observation.blind_spots:  # OCR is slow, and tells of the moment at which it began.
            return Capture(observation, first)
        # A change that came during a walk is only half in it.
        look = Capture(observation, last := try_screenshot(desktop, window, call))
        if not (first and last and last.masked(look.clocks).differs_from(first.masked(look.clocks))):
            break
    return look


def try_screenshot(desktop: Desktop, window: Window, call: CallContext) -> Screenshot | None:
    """Pixels are only one kind of evidence, so doing without them is no error."""
    try:
        return desktop.observer.picture(window, [], call)[0]
    except ToolError:
        call.check()
        return None


def wait_until_stable(desktop: Desktop, window_id: int, call: CallContext, quiet: float, most: float) -> bool:
    began = changed_at = time.monotonic()
    last = None
    while (window := desktop.current(window_id)) and time.monotonic() - changed_at < quiet:
        if time.monotonic() - began > most:
            return False
        screenshot = try_screenshot(desktop, window, call)
        if screenshot and (last is None or screenshot.differs_from(last)):
            changed_at, last = time.monotonic(), screenshot
        call.sleep(0.03)
    return True
