"""The stand-in's windows, buttons and fields, which misbehave as WeChat's are reported to."""

import itertools
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from macwright.demo.fake_widgets import Box, Text, Widget
from macwright.demo.wechat.state import MainWindowState
from macwright.gui.geometry import Rect

_LIGHTS = {"AXCloseButton": (255, 95, 87), "AXMinimizeButton": (254, 188, 46), "AXZoomButton": (40, 200, 64)}


class _Field(NamedTuple):
    text: str
    set_text: Callable[[str], None]
    on_return: Callable[[bool], None]


class Controls:
    def __init__(self, state: MainWindowState) -> None:
        self.state = state
        self.windows: dict[int, Callable[[], Widget]] = {}
        """Back to front."""
        self.key_window: int | None = None
        self._focused: dict[int | None, str] = {}
        self._fields: dict[str, _Field] = {}
        self._is_all_selected = False
        self._numbers = itertools.count(1)

    def open_window(self, build: Callable[[], Widget], *, takes_keyboard: bool = True) -> int:
        self.windows[number := next(self._numbers)] = build
        self.key_window = number if takes_keyboard else self.key_window
        return number

    def raise_window(self, number: int) -> None:
        self.windows[number], self.key_window = self.windows.pop(number), number

    def close_window(self, number: int | None) -> None:
        if number in self.windows:
            del self.windows[number]
            self.key_window = self.key_window if self.key_window in self.windows else [*self.windows][-1]

    def focus(self, name: str) -> None:
        self._focused[self.key_window], self._is_all_selected = name, False

    def key(self, key: str, modifiers: Sequence[str]) -> None:
        if key == "Enter" and (field := self._focused_field()):
            field.on_return("Meta" in modifiers)
        elif key == "Backspace" and (field := self._focused_field()):
            field.set_text("" if self._is_all_selected else field.text[:-1])
        self._is_all_selected = key == "a" and "Meta" in modifiers

    def insert(self, text: str) -> None:
        if field := self._focused_field():
            field.set_text(text if self._is_all_selected else field.text + text)
        self._is_all_selected = False

    def window(
        self, frame: Rect, title: str, children: list[Widget], on_close: Callable[[], None] | None = None
    ) -> Widget:
        spots = (Rect(frame.x + 6 + 17 * at, frame.y + 6, 12, 12) for at in range(3))
        lights = [
            Widget("button", spot, subrole=subrole, paint=[Box(spot, colour, 6)])
            for spot, (subrole, colour) in zip(spots, _LIGHTS.items(), strict=True)
        ]
        paint: list[Box | Text] = [Box(frame, self.state.theme.pane)]
        actions = {"close": on_close} if on_close else {}
        return Widget("window", frame, title, children=[*lights, *children], paint=paint, actions=actions)

    def label(self, frame: Rect, text: str) -> Widget:
        return Widget("static_text", frame, value=text, paint=[Text(frame[:2], text, self.state.theme.ink)])

    def button(self, frame: Rect, word: str, on_click: Callable[[], None]) -> Widget:
        """It accepts a press through accessibility, and does nothing about it."""
        title, theme = self.state.words[word] if word else "", self.state.theme
        paint: list[Box | Text] = [
            Box(frame, theme.incoming, 4),
            Text((frame.x + 4, frame.y + 8), title, theme.ink, 11),
        ]
        return Widget("button", frame, title, paint=paint, on_click=on_click, actions={"press": lambda: None})

    def field(
        self,
        name: str,
        frame: Rect,
        title: str,
        text: str,
        set_text: Callable[[str], None],
        on_return: Callable[[bool], None] = lambda _has_command: None,
    ) -> Widget:
        self._fields[name], theme = _Field(text, set_text, on_return), self.state.theme
        set_value = (lambda _text: None) if self.state.faults.ignores_set_value else set_text
        return Widget(
            "text_area",
            frame,
            title,
            value=text,
            paint=[Box(frame, theme.incoming, 4), Text((frame.x + 6, frame.y + 4), text[:200], theme.ink)],
            focused=name in self._focused.values(),
            on_click=partial(self.focus, name),
            actions={"set_value": set_value, "focus": partial(self.focus, name)},
        )

    def _focused_field(self) -> _Field | None:
        if self.key_window is not None:
            self.windows[self.key_window]()  # For the fields as they are now.
        return self._fields.get(self._focused.get(self.key_window, ""))
