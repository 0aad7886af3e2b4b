"""Real keyboard and mouse input. Whatever is pressed is released, however the call ends."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from macwright.gui.driver.platform import Button, Platform
from macwright.gui.geometry import Point
from macwright.gui.keys import Chord, Modifier, parse_chord

_DRAG_SECONDS = 0.3
_DRAG_STEPS = 18
_DRAG_PAUSE_SECONDS = 0.15
_MAX_MULTI_CLICK_HOLD_SECONDS = 0.08
"""Held for longer, a double click would count as two single ones."""


class Input:
    """Clicks, drags and key presses, made from a platform's single input events."""

    def __init__(self, platform: Platform, hold_seconds: float) -> None:
        self._hold_seconds = hold_seconds
        self._devices = platform.devices
        self.pointer_moves = 0
        """How often the pointer was sent somewhere."""

    def chord(self, written: str) -> Chord:
        """Parse a chord such as `cmd+shift+s`, and check that it can be pressed."""
        chord = parse_chord(written)
        self._devices.check_chord(chord)
        return chord

    def press(self, chord: Chord) -> None:
        self._devices.chord(chord)

    def can_type(self, text: str) -> bool:
        return self._devices.can_type(text)

    def type_plain(self, text: str) -> None:
        self._devices.type_text(text)

    def move(self, point: Point) -> None:
        self.pointer_moves += 1
        self._devices.move(point)

    def click(
        self, point: Point, button: Button = "left", count: int = 1, modifiers: Sequence[Modifier] = ()
    ) -> None:
        hold_seconds = self._hold_seconds
        if count > 1:
            hold_seconds = min(hold_seconds, _MAX_MULTI_CLICK_HOLD_SECONDS)
        self.move(point)
        for number in range(1, count + 1):
            with self.holding(point, button, number, modifiers):
                time.sleep(hold_seconds)

    @contextmanager
    def dragging(self, start: Point) -> Iterator[Callable[[Point], None]]:
        """Hold the button down during the block, which is given a function that drags to a point."""
        here = start

        def drag_to(end: Point) -> None:
            nonlocal here
            x, y = here
            for step in range(1, _DRAG_STEPS + 1):
                fraction = step / _DRAG_STEPS
                here = (x + fraction * (end[0] - x), y + fraction * (end[1] - y))
                self._devices.move(here, dragging=True)
                time.sleep(_DRAG_SECONDS / _DRAG_STEPS)
            # A drop is refused unless the app has had time to accept the last move.
            time.sleep(_DRAG_PAUSE_SECONDS)
            self._devices.move(here, dragging=True)
            time.sleep(_DRAG_PAUSE_SECONDS)

        self.move(start)
        try:
            self._devices.press(start, "left", 1, ())
            time.sleep(_DRAG_PAUSE_SECONDS)
            yield drag_to
        finally:
            self._devices.release(here, "left", 1, ())

    def scroll(self, point: Point, across: int, down: int) -> None:
        self._devices.scroll(point, across, down)

    def swipe(self, point: Point, down: int) -> None:
        self._devices.swipe(point, down)

    @contextmanager
    def holding(
        self,
        point: Point,
        button: Button = "left",
        number: int = 1,
        modifiers: Sequence[Modifier] = (),
    ) -> Iterator[None]:
        """Keep a mouse button and modifiers down for the length of the block."""
        try:
            self._devices.press(point, button, number, modifiers)
            yield
        finally:
            self._devices.release(point, button, number, modifiers)
