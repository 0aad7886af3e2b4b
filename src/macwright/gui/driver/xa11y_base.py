"""The parts of a driver that xa11y provides in the same way on every system."""

import os
from collections.abc import Sequence
from functools import cached_property

import xa11y

from macwright.gui.driver.platform import Button, NativeElement
from macwright.gui.geometry import Point

_POINTS_PER_WHEEL_STEP = 100


class Xa11yPlatform:
    """The base of each system's `Platform`."""

    def application(self, pid: int) -> NativeElement | None:
        try:
            return xa11y.App.by_pid(pid, timeout=0).as_element()
        except xa11y.XA11yError:
            return None

    def menu_bar(self, pid: int) -> NativeElement | None:
        bars = (each for each in xa11y.ShellSurface.list() if each.kind == "menu_bar" and each.pid == pid)
        return next((bar.as_element() for bar in bars), None)

    def is_running(self, pid: int) -> bool:
        try:
            os.kill(pid, 0)
        except OSError as error:
            return not isinstance(error, ProcessLookupError)
        return True


class Xa11yDevices:
    """The keyboard and the mouse, through xa11y's input simulator."""

    @cached_property
    def _simulator(self) -> xa11y.InputSim:
        return xa11y.input_sim()

    def chord(self, key: str, modifiers: Sequence[str]) -> None:
        self._simulator.chord(key, list(modifiers))

    def type_text(self, text: str) -> None:
        self._simulator.type_text(text)

    def move(self, point: Point, *, dragging: bool = False) -> None:
        self._simulator.move_to(_rounded(point))

    def press(self, point: Point, button: Button, number: int, modifiers: Sequence[str]) -> None:
        for modifier in modifiers:
            self._simulator.key_down(modifier)
        self._simulator.mouse_down(button)

    def release(self, point: Point, button: Button, number: int, modifiers: Sequence[str]) -> None:
        try:
            self._simulator.mouse_up(button)
        finally:
            for modifier in modifiers:
                self._simulator.key_up(modifier)

    def scroll(self, point: Point, across: int, down: int) -> None:
        self._simulator.scroll(_rounded(point), dx=across, dy=down)

    def swipe(self, point: Point, down: int) -> None:
        steps = round(down / _POINTS_PER_WHEEL_STEP)
        if steps == 0:
            steps = 1 if down > 0 else -1
        self.scroll(point, 0, steps)


def _rounded(point: Point) -> tuple[int, int]:
    return round(point[0]), round(point[1])
