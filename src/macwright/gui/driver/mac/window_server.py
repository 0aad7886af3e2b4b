"""What the window server knows: windows of every kind, and displays. No app can hold it up."""

from typing import Any, NamedTuple

import Quartz
from Quartz import CGDisplayBounds, CGGetActiveDisplayList, CGGetDisplaysWithPoint, CGWindowListCopyWindowInfo

from macwright.gui.geometry import Point, Rect

NORMAL_LEVEL = 0
DOCK_LEVEL = 20
STATUS_LEVEL = 25
MENU_LEVEL = 101
_CURSOR_LEVEL = 2_147_483_630
_MIN_WINDOW_POINTS = 40
_MAX_DISPLAYS = 16
_MIN_DISPLAY_FRACTION = 0.85
_SAME_FRAME_OVERLAP = 0.9


class Surface(NamedTuple):
    """Whatever the window server calls a window. It may be a menu, a tooltip or an invisible overlay."""

    id: int
    pid: int
    owner: str
    """Its app's name, in the Mac's language."""
    title: str
    frame: Rect
    level: int
    is_remote: bool = False
    """A helper process draws it for the app, as it does an Open or Save panel."""

    @property
    def is_window_sized(self) -> bool:
        return min(self.frame.width, self.frame.height) >= _MIN_WINDOW_POINTS

    def has_frame(self, frame: Rect) -> bool:
        """Whether that is its frame, or nearly."""
        return self.frame.overlap(frame) > _SAME_FRAME_OVERLAP

    def is_drawn_for(self, other: "Surface") -> bool:
        """Whether it is remote, and only the content of another surface, which the app itself owns."""
        return (
            self.pid == other.pid and self.is_remote and not other.is_remote and self.has_frame(other.frame)
        )


def on_screen() -> list[Surface]:
    """The surfaces of the present desktop, front to back."""
    return _surfaces(Quartz.kCGWindowListOptionOnScreenOnly)


def everywhere() -> list[Surface]:
    """Every surface, in no order. Most of those off screen are closed windows that apps keep for later."""
    return _surfaces(Quartz.kCGWindowListOptionAll)


def is_on_a_display(point: Point) -> bool:
    failed, _, count = CGGetDisplaysWithPoint(point, 1, None, None)
    return bool(failed or count)


def fills_a_display(frame: Rect) -> bool:
    _, display_ids, _ = CGGetActiveDisplayList(_MAX_DISPLAYS, None, None)
    bounds = map(CGDisplayBounds, display_ids or ())
    displays = (Rect(*origin, *size) for origin, size in bounds)
    return any(frame.intersection(each).area >= _MIN_DISPLAY_FRACTION * each.area for each in displays)


def _surfaces(option: int) -> list[Surface]:
    listed = CGWindowListCopyWindowInfo(option, Quartz.kCGNullWindowID) or ()
    surfaces = (_surface(info) for info in listed if info.get(Quartz.kCGWindowAlpha, 1))
    return [surface for surface in surfaces if NORMAL_LEVEL <= surface.level < _CURSOR_LEVEL]


def _surface(info: Any) -> Surface:
    bounds = info[Quartz.kCGWindowBounds]
    return Surface(
        id=int(info[Quartz.kCGWindowNumber]),
        pid=int(info[Quartz.kCGWindowOwnerPID]),
        owner=str(info.get(Quartz.kCGWindowOwnerName, "")),
        title=str(info.get(Quartz.kCGWindowName, "")),
        frame=Rect(*(float(bounds[side]) for side in ("X", "Y", "Width", "Height"))),
        level=int(info[Quartz.kCGWindowLayer]),
    )
