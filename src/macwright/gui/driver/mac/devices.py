"""The Mac's mouse, through Quartz events."""

from collections.abc import Sequence
from typing import Any

import Quartz
from Quartz import (
    CGEventCreateMouseEvent,
    CGEventCreateScrollWheelEvent2,
    CGEventSetIntegerValueField,
    CGEventSetLocation,
)

from macwright.gui.driver.mac.events import post
from macwright.gui.driver.mac.keyboard import MacKeyboard
from macwright.gui.driver.mac.pool import pooled
from macwright.gui.driver.platform import Button
from macwright.gui.geometry import Point
from macwright.gui.keys import Modifier

_BUTTONS = {
    "left": (Quartz.kCGMouseButtonLeft, Quartz.kCGEventLeftMouseDown, Quartz.kCGEventLeftMouseUp),
    "right": (Quartz.kCGMouseButtonRight, Quartz.kCGEventRightMouseDown, Quartz.kCGEventRightMouseUp),
    "middle": (Quartz.kCGMouseButtonCenter, Quartz.kCGEventOtherMouseDown, Quartz.kCGEventOtherMouseUp),
}
_POINTS_PER_WHEEL_STEP = 40


class MacDevices(MacKeyboard):
    """The `Devices` for macOS: the keyboard, and with it the mouse."""

    @pooled
    def move(self, point: Point, *, dragging: bool = False) -> None:
        kind = Quartz.kCGEventLeftMouseDragged if dragging else Quartz.kCGEventMouseMoved
        post(CGEventCreateMouseEvent(None, kind, point, Quartz.kCGMouseButtonLeft))

    @pooled
    def press(self, point: Point, button: Button, number: int, modifiers: Sequence[Modifier]) -> None:
        which, down, _ = _BUTTONS[button]
        post(_with_click_count(CGEventCreateMouseEvent(None, down, point, which), number), modifiers)

    @pooled
    def release(self, point: Point, button: Button, number: int, modifiers: Sequence[Modifier]) -> None:
        which, _, up = _BUTTONS[button]
        post(_with_click_count(CGEventCreateMouseEvent(None, up, point, which), number), modifiers)
        if modifiers:
            self.move(point)  # Without flags, so that the system does not take them as still held.

    @pooled
    def scroll(self, point: Point, across: int, down: int) -> None:
        self.move(point)
        post(_scroll_event(point, across * _POINTS_PER_WHEEL_STEP, down * _POINTS_PER_WHEEL_STEP))

    @pooled
    def swipe(self, point: Point, down: int) -> None:
        self.move(point)
        for phase in (Quartz.kCGScrollPhaseBegan, Quartz.kCGScrollPhaseChanged, Quartz.kCGScrollPhaseEnded):
            distance = down if phase == Quartz.kCGScrollPhaseChanged else 0
            event = _scroll_event(point, 0, distance)
            CGEventSetIntegerValueField(event, Quartz.kCGScrollWheelEventScrollPhase, phase)
            post(event)


def _scroll_event(point: Point, across: int, down: int) -> Any:
    # In points, because AppKit may ignore a posted event that counts in lines.
    event = CGEventCreateScrollWheelEvent2(None, Quartz.kCGScrollEventUnitPixel, 2, -down, -across, 0)
    CGEventSetLocation(event, point)  # It starts with the pointer's, which may not have moved yet.
    return event


def _with_click_count(event: Any, number: int) -> Any:
    """Set the field by which a Mac recognises a double click. It does not go by timing."""
    CGEventSetIntegerValueField(event, Quartz.kCGMouseEventClickState, number)
    return event
