"""The Mac's mouse. xa11y posts a lone button event at (0, 0), and has no drag events or gestures."""

from collections.abc import Sequence
from typing import Any

import Quartz

from macwright.gui.driver.platform import Button
from macwright.gui.driver.xa11y_base import Xa11yDevices
from macwright.gui.geometry import Point

_BUTTONS = {
    "left": (Quartz.kCGMouseButtonLeft, Quartz.kCGEventLeftMouseDown, Quartz.kCGEventLeftMouseUp),
    "right": (Quartz.kCGMouseButtonRight, Quartz.kCGEventRightMouseDown, Quartz.kCGEventRightMouseUp),
    "middle": (Quartz.kCGMouseButtonCenter, Quartz.kCGEventOtherMouseDown, Quartz.kCGEventOtherMouseUp),
}
_FLAGS = {
    "Shift": Quartz.kCGEventFlagMaskShift,
    "Ctrl": Quartz.kCGEventFlagMaskControl,
    "Alt": Quartz.kCGEventFlagMaskAlternate,
    "Meta": Quartz.kCGEventFlagMaskCommand,
}


class MacDevices(Xa11yDevices):
    def move(self, point: Point, *, dragging: bool = False) -> None:
        kind = Quartz.kCGEventLeftMouseDragged if dragging else Quartz.kCGEventMouseMoved
        _post(Quartz.CGEventCreateMouseEvent(None, kind, point, Quartz.kCGMouseButtonLeft))

    def press(self, point: Point, button: Button, number: int, modifiers: Sequence[str]) -> None:
        which, down, _ = _BUTTONS[button]
        _post(_numbered(Quartz.CGEventCreateMouseEvent(None, down, point, which), number), modifiers)

    def release(self, point: Point, button: Button, number: int, modifiers: Sequence[str]) -> None:
        which, _, up = _BUTTONS[button]
        _post(_numbered(Quartz.CGEventCreateMouseEvent(None, up, point, which), number), modifiers)
        if modifiers:
            self.move(point)  # Without flags, so that the system does not take them as still held.

    def scroll(self, point: Point, across: int, down: int) -> None:
        self.move(point)
        _post(_wheel(Quartz.kCGScrollEventUnitLine, across, down))

    def swipe(self, point: Point, down: int) -> None:
        self.move(point)
        for phase in (Quartz.kCGScrollPhaseBegan, Quartz.kCGScrollPhaseChanged, Quartz.kCGScrollPhaseEnded):
            event = _wheel(Quartz.kCGScrollEventUnitPixel, 0, down * (phase == Quartz.kCGScrollPhaseChanged))
            Quartz.CGEventSetIntegerValueField(event, Quartz.kCGScrollWheelEventScrollPhase, phase)
            _post(event)


def _wheel(unit: int, across: int, down: int) -> Any:
    return Quartz.CGEventCreateScrollWheelEvent2(None, unit, 2, -down, -across, 0)


def _numbered(event: Any, number: int) -> Any:
    """A Mac knows a double click by this mark, not by timing."""
    Quartz.CGEventSetIntegerValueField(event, Quartz.kCGMouseEventClickState, number)
    return event


def _post(event: Any, modifiers: Sequence[str] = ()) -> None:
    Quartz.CGEventSetFlags(event, sum(_FLAGS[name] for name in set(modifiers)))
    Quartz.CGEventPost(Quartz.kCGHIDEventTap, event)
