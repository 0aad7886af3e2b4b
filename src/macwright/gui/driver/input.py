"""Real input. Whatever is pressed is released, however the call ends."""

import re
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from macwright.core.errors import ToolError, suggest
from macwright.gui.driver.platform import Button, Platform
from macwright.gui.geometry import Point

_MODIFIERS = {
    **dict.fromkeys(("ctrl", "control"), "Ctrl"),
    **dict.fromkeys(("alt", "option", "opt"), "Alt"),
    "shift": "Shift",
    "meta": "Meta",
}
_KEYS = {
    **{
        name.lower(): name
        for name in ("Enter", "Tab", "Escape", "Backspace", "Delete", "Space", "Home", "End")
    },
    **{name.lower(): name for name in ("PageUp", "PageDown", *(f"F{number}" for number in range(1, 13)))},
    **{side.lower(): f"Arrow{side}" for side in ("Up", "Down", "Left", "Right")},
    "return": "Enter",
    "esc": "Escape",
}
_DRAG_SECONDS, _DRAG_STEPS = 0.3, 18
_LONGEST_REPEATED_HOLD = 0.08
"""Held for longer, a double click would count as two single ones."""


class Input:
    def __init__(self, platform: Platform, hold_seconds: float) -> None:
        self._platform = platform
        self._hold = hold_seconds
        self._devices = platform.devices

    def modifiers(self, names: Sequence[str]) -> list[str]:
        known = {**_MODIFIERS, **dict.fromkeys(("cmd", "command"), self._platform.command_key)}
        for name in names:
            if name.strip().lower() not in known:
                raise ToolError("invalid_argument", f"There is no modifier `{name}`.", suggest(name, known))
        return [known[name.strip().lower()] for name in names]

    def chord(self, written: str) -> tuple[str, list[str]]:
        """From `cmd+shift+s`."""
        *held, key = re.split(r"\+(?=.)", written)
        modifiers, name = self.modifiers(held), key.strip().lower()
        if len(name) == 1 and name.isascii():
            # In `cmd+S` the capital is only how people write it.
            key, needs_shift = self._platform.key_for(name if modifiers else key.strip(), modifiers)
            return key, list(dict.fromkeys(modifiers + ["Shift"] * needs_shift))
        if (name := name.removeprefix("arrow").replace("_", "")) not in _KEYS:
            raise ToolError("invalid_argument", f"There is no key `{key}`.", suggest(name, _KEYS))
        return _KEYS[name], modifiers

    def press(self, key: str, modifiers: Sequence[str]) -> None:
        self._devices.chord(key, modifiers)

    def type_plain(self, text: str) -> None:
        self._devices.type_text(text)

    def move(self, point: Point) -> None:
        self._devices.move(point)

    def click(
        self, point: Point, button: Button = "left", count: int = 1, modifiers: Sequence[str] = ()
    ) -> None:
        self.move(point)
        for number in range(1, count + 1):
            with self.holding(point, button, number, modifiers):
                time.sleep(self._hold if count == 1 else min(self._hold, _LONGEST_REPEATED_HOLD))

    def drag(self, start: Point, end: Point) -> None:
        self.move(start)
        with self.holding(start, released_at=end):
            for step in range(1, _DRAG_STEPS + 1):
                share = step / _DRAG_STEPS
                x, y = (first + share * (last - first) for first, last in zip(start, end, strict=True))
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
        try:
            self._devices.press(point, button, number, modifiers)
            yield
        finally:
            self._devices.release(released_at or point, button, number, modifiers)
