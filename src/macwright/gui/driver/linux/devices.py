"""The keyboard and the mouse under X11, through xa11y's input simulator."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import xa11y

from macwright.gui.driver.platform import Button
from macwright.gui.geometry import Point
from macwright.gui.keys import NAMED_KEYS, Chord, Modifier

_KEYS = {
    **{name: name.capitalize() for name in NAMED_KEYS},
    **{side: f"Arrow{side.capitalize()}" for side in ("up", "down", "left", "right")},
    "pageup": "PageUp",
    "pagedown": "PageDown",
}
_MODIFIERS = {"cmd": "Ctrl", "ctrl": "Ctrl", "alt": "Alt", "shift": "Shift", "meta": "Meta"}
_SHIFT_LEVEL = 1
_POINTS_PER_WHEEL_STEP = 100


class LinuxDevices:
    """The `Devices` for an X11 display."""

    def __init__(self, display: Any) -> None:
        self._display = display

    @cached_property
    def _simulator(self) -> xa11y.InputSim:
        return xa11y.input_sim()

    def check_chord(self, chord: Chord) -> None:
        """X11 can press every chord."""

    def chord(self, chord: Chord) -> None:
        modifiers = chord.modifiers
        if chord.key not in _KEYS and self._needs_shift(chord.key):
            modifiers = (*modifiers, "shift")
        self._simulator.chord(_KEYS.get(chord.key, chord.key.lower()), _names(modifiers))

    def can_type(self, text: str) -> bool:
        return True

    def type_text(self, text: str) -> None:
        self._simulator.type_text(text)

    def move(self, point: Point, *, dragging: bool = False) -> None:
        self._simulator.move_to(_rounded(point))

    def press(self, point: Point, button: Button, number: int, modifiers: Sequence[Modifier]) -> None:
        for modifier in _names(modifiers):
            self._simulator.key_down(modifier)
        self._simulator.mouse_down(button)

    def release(self, point: Point, button: Button, number: int, modifiers: Sequence[Modifier]) -> None:
        try:
            self._simulator.mouse_up(button)
        finally:
            for modifier in _names(modifiers):
                self._simulator.key_up(modifier)

    def scroll(self, point: Point, across: int, down: int) -> None:
        self._simulator.scroll(_rounded(point), dx=across, dy=down)

    def swipe(self, point: Point, down: int) -> None:
        steps = round(down / _POINTS_PER_WHEEL_STEP)
        if steps == 0:
            steps = 1 if down > 0 else -1
        self.scroll(point, 0, steps)

    def _needs_shift(self, character: str) -> bool:
        levels = [level for _, level in self._display.keysym_to_keycodes(ord(character))]
        return bool(min(levels, default=0) == _SHIFT_LEVEL)


def _names(modifiers: Sequence[Modifier]) -> list[str]:
    return list(dict.fromkeys(_MODIFIERS[modifier] for modifier in modifiers))


def _rounded(point: Point) -> tuple[int, int]:
    return round(point[0]), round(point[1])
