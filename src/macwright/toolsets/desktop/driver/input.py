"""Real input. Whatever is pressed is released, however the call ends."""

import re
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Literal

import xa11y

from macwright.core.errors import ToolError, suggest
from macwright.toolsets.desktop.driver.system import System
from macwright.toolsets.desktop.geometry import Point

Button = Literal["left", "right", "middle"]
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
_DRAG_SECONDS = 0.3


class Input:
    def __init__(self, system: System, hold_seconds: float) -> None:
        self._system = system
        self._hold = hold_seconds
        self._simulator = xa11y.input_sim()

    def modifiers(self, names: Sequence[str]) -> list[str]:
        known = {**_MODIFIERS, **dict.fromkeys(("cmd", "command"), self._system.command_key)}
        for name in names:
            if name.strip().lower() not in known:
                raise ToolError("invalid_argument", f"There is no modifier `{name}`.", suggest(name, known))
        return [known[name.strip().lower()] for name in names]

    def chord(self, written: str) -> tuple[str, list[str]]:
        """From `cmd+shift+s`."""
        *held, key = re.split(r"\+(?=.)", written)
        modifiers, name = self.modifiers(held), key.strip().lower()
        if len(name) == 1 and name.isascii():
            return self._system.key_for(name, modifiers), modifiers
        if (name := name.removeprefix("arrow").replace("_", "")) not in _KEYS:
            raise ToolError("invalid_argument", f"There is no key `{key}`.", suggest(name, _KEYS))
        return _KEYS[name], modifiers

    def press(self, key: str, modifiers: Sequence[str]) -> None:
        self._simulator.chord(key, list(modifiers))

    def type_plain(self, text: str) -> None:
        self._simulator.type_text(text)

    def move(self, point: Point) -> None:
        self._simulator.move_to(_whole(point))

    def click(
        self, point: Point, button: Button = "left", count: int = 1, modifiers: Sequence[str] = ()
    ) -> None:
        self.move(point)
        if count > 1 or modifiers:
            # A Mac knows a double or modified click by marks on the events, which only this call sets.
            self._simulator.click(_whole(point), button=button, count=count, held=list(modifiers))
            return
        with self._pressing(button):
            time.sleep(self._hold)

    def drag(self, start: Point, end: Point) -> None:
        self.move(start)
        self._simulator.drag(_whole(start), _whole(end), duration=_DRAG_SECONDS)

    def scroll(self, point: Point, across: int, down: int) -> None:
        self._simulator.scroll(_whole(point), dx=across, dy=down)

    @contextmanager
    def _pressing(self, button: Button) -> Iterator[None]:
        try:
            self._simulator.mouse_down(button)
            yield
        finally:
            self._simulator.mouse_up(button)


def _whole(point: Point) -> tuple[int, int]:
    return round(point[0]), round(point[1])
