"""Real keyboard and mouse input. Whatever is pressed is released, however the call ends."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from macwright.gui.driver.platform import Button, Platform
from macwright.gui.geometry import Point
from macwright.gui.keys import NAMED_KEYS, Modifier, parse_chord, parse_modifier

_XA11Y_KEYS = {
    **{name: name.capitalize() for name in NAMED_KEYS},
    **{side: f"Arrow{side.capitalize()}" for side in ("up", "down", "left", "right")},
    "pageup": "PageUp",
    "pagedown": "PageDown",
}
_DRAG_SECONDS = 0.3
_DRAG_STEPS = 18
_MAX_MULTI_CLICK_HOLD_SECONDS = 0.08
"""Held for longer, a double click would count as two single ones."""


class Input:
    """Clicks, drags and key presses, made from a platform's single input events."""

    def __init__(self, platform: Platform, hold_seconds: float) -> None:
        self._platform = platform
        self._hold_seconds = hold_seconds
        self._devices = platform.devices

    def modifiers(self, written: Sequence[str]) -> list[str]:
        """xa11y's names for modifiers as a user writes them."""
        return [self._xa11y_modifier(parse_modifier(name)) for name in written]

    def chord(self, written: str) -> tuple[str, list[str]]:
        """The key and modifiers that `press` needs for a chord such as `cmd+shift+s`, under this layout."""
        chord = parse_chord(written)
        modifiers = [self._xa11y_modifier(modifier) for modifier in chord.modifiers]
        if chord.key in _XA11Y_KEYS:
            return _XA11Y_KEYS[chord.key], modifiers
        key, needs_shift = self._platform.key_for(chord.key, modifiers)
        if needs_shift:
            modifiers = [*modifiers, "Shift"]
        return key, list(dict.fromkeys(modifiers))

    def press(self, key: str, modifiers: Sequence[str]) -> None:
        self._devices.chord(key, modifiers)

    def type_plain(self, text: str) -> None:
        self._devices.type_text(text)

    def move(self, point: Point) -> None:
        self._devices.move(point)

    def click(
        self, point: Point, button: Button = "left", count: int = 1, modifiers: Sequence[str] = ()
    ) -> None:
        hold_seconds = self._hold_seconds
        if count > 1:
            hold_seconds = min(hold_seconds, _MAX_MULTI_CLICK_HOLD_SECONDS)
        self.move(point)
        for number in range(1, count + 1):
            with self.holding(point, button, number, modifiers):
                time.sleep(hold_seconds)

    def drag(self, start: Point, end: Point) -> None:
        self.move(start)
        with self.holding(start, released_at=end):
            for step in range(1, _DRAG_STEPS + 1):
                fraction = step / _DRAG_STEPS
                x = start[0] + fraction * (end[0] - start[0])
                y = start[1] + fraction * (end[1] - start[1])
                self._devices.move((x, y), dragging=True)
                time.sleep(_DRAG_SECONDS / _DRAG_STEPS)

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
        modifiers: Sequence[str] = (),
        released_at: Point | None = None,
    ) -> Iterator[None]:
        """Keep a mouse button and modifiers down for the length of the block."""
        try:
            self._devices.press(point, button, number, modifiers)
            yield
        finally:
            self._devices.release(released_at or point, button, number, modifiers)

    def _xa11y_modifier(self, modifier: Modifier) -> str:
        return self._platform.command_key if modifier == "cmd" else modifier.capitalize()
