"""The Mac's mouse, through Quartz. xa11y posts a lone button event at (0, 0), and cannot drag or swipe."""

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
    """xa11y's keyboard, with a mouse that posts Quartz events."""

    def move(self, point: Point, *, dragging: bool = False) -> None:
        kind = Quartz.kCGEventLeftMouseDragged if dragging else Quartz.kCGEventMouseMoved
        _post(Quartz.CGEventCreateMouseEvent(None, kind, point, Quartz.kCGMouseButtonLeft))

    def press(self, point: Point, button: Button, number: int, modifiers: Sequence[str]) -> None:
        which, down, _ = _BUTTONS[button]
        _post(_with_click_count(Quartz.CGEventCreateMouseEvent(None, down, point, which), number), modifiers)

    def release(self, point: Point, button: Button, number: int, modifiers: Sequence[str]) -> None:
        which, _, up = _BUTTONS[button]
        _post(_with_click_count(Quartz.CGEventCreateMouseEvent(None, up, point, which), number), modifiers)
        if modifiers:
            self.move(point)  # Without flags, so that the system does not take them as still held.

    def scroll(self, point: Point, across: int, down: int) -> None:
        self.move(point)
        _post(_scroll_event(Quartz.kCGScrollEventUnitLine, across, down))

    def swipe(self, point: Point, down: int) -> None:
        self.move(point)
        for phase in (Quartz.kCGScrollPhaseBegan, Quartz.kCGScrollPhaseChanged, Quartz.kCGScrollPhaseEnded):
            distance = down if phase == Quartz.kCGScrollPhaseChanged else 0
            event = _scroll_event(Quartz.kCGScrollEventUnitPixel, 0, distance)
            Quartz.CGEventSetIntegerValueField(event, Quartz.kCGScrollWheelEventScrollPhase, phase)
            _post(event)


def _scroll_event(unit: int, across: int, down: int) -> Any:
    return Quartz.CGEventCreateScrollWheelEvent2(None, unit, 2, -down, -across, 0)


def _with_click_count(event: Any, number: int) -> Any:
    """Set the field by which a Mac recognises a double click. It does not go by timing."""
    Quartz.CGEventSetIntegerValueField(event, Quartz.kCGMouseEventClickState, number)
    return event


def _post(event: Any, modifiers: Sequence[str] = ()) -> None:
    Quartz.CGEventSetFlags(event, sum(_FLAGS[name] for name in set(modifiers)))
    Quartz.CGEventPost(Quartz.kCGHIDEventTap, event)
