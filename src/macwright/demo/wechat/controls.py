"""The fake WeChat's windows, buttons and fields, which misbehave as WeChat's are reported to."""

import itertools
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from macwright.demo.fake_widgets import Box, Text, Widget
from macwright.demo.wechat.state import MainWindowState
from macwright.gui.driver.accessibility import Action
from macwright.gui.geometry import Rect
from macwright.gui.keys import Chord

_TITLE_BAR_COLOURS = ((255, 95, 87), (254, 188, 46), (40, 200, 64))


class _Field(NamedTuple):
    text: str
    set_text: Callable[[str], None]
    on_return: Callable[[bool], None]


class Controls:
    """Builds widgets, and tracks which windows are open and which field has the keyboard."""

    def __init__(self, state: MainWindowState) -> None:
        self.state = state
        self.windows: dict[int, Callable[[], Widget]] = {}
        """For each open window, back to front, the function that builds its widgets."""
        self.key_window: int | None = None
        self._focused: dict[int | None, str] = {}
        self._fields: dict[str, _Field] = {}
        self._is_all_selected = False
        self._numbers = itertools.count(1)

    def open_window(self, build: Callable[[], Widget], *, takes_keyboard: bool = True) -> int:
        number = next(self._numbers)
        self.windows[number] = build
        if takes_keyboard:
            self.key_window = number
        return number

    def raise_window(self, number: int) -> None:
        self.windows[number] = self.windows.pop(number)
        self.key_window = number

    def close_window(self, number: int | None) -> None:
        if number in self.windows:
            del self.windows[number]
            if self.key_window not in self.windows:
                self.key_window = list(self.windows)[-1]

    def focus(self, name: str) -> None:
        self._focused[self.key_window] = name
        self._is_all_selected = False

    def key(self, chord: Chord) -> None:
        key = chord.key
        has_command = "cmd" in chord.modifiers or "meta" in chord.modifiers
        field = self._focused_field()
        if field and key == "enter":
            field.on_return(has_command)
        elif field and key == "backspace":
            field.set_text("" if self._is_all_selected else field.text[:-1])
        self._is_all_selected = key == "a" and has_command

    def insert(self, text: str) -> None:
        if field := self._focused_field():
            field.set_text(text if self._is_all_selected else field.text + text)
        self._is_all_selected = False

    def window(
        self, frame: Rect, title: str, children: list[Widget], on_close: Callable[[], None] | None = None
    ) -> Widget:
        buttons = []
        for index, colour in enumerate(_TITLE_BAR_COLOURS):
            rect = Rect(frame.x + 6 + 17 * index, frame.y + 6, 12, 12)
            buttons.append(Widget("title_bar_button", rect, paint=[Box(rect, colour, 6)]))
        paint: list[Box | Text] = [Box(frame, self.state.theme.background)]
        actions: dict[Action, Callable[..., None]] = {"close": on_close} if on_close else {}
        return Widget("window", frame, title, children=[*buttons, *children], paint=paint, actions=actions)

    def label(self, frame: Rect, text: str) -> Widget:
        return Widget("static_text", frame, value=text, paint=[Text(frame[:2], text, self.state.theme.text)])

    def button(self, frame: Rect, word: str, on_click: Callable[[], None]) -> Widget:
        """A button that only a click works. It accepts a press through accessibility, and does nothing."""
        title = self.state.words[word] if word else ""
        theme = self.state.theme
        paint: list[Box | Text] = [
            Box(frame, theme.incoming, 4),
            Text((frame.x + 4, frame.y + 8), title, theme.text, 11),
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
        """A text field. `name` identifies it for the focus, and `on_return` is told if Command was down."""
        self._fields[name] = _Field(text, set_text, on_return)
        theme = self.state.theme
        set_value = (lambda _text: None) if self.state.faults.ignores_set_value else set_text
        return Widget(
            "text_area",
            frame,
            title,
            value=text,
            paint=[Box(frame, theme.incoming, 4), Text((frame.x + 6, frame.y + 4), text[:200], theme.text)],
            focused=name in self._focused.values(),
            on_click=partial(self.focus, name),
            actions={"set_value": set_value, "focus": partial(self.focus, name)},
        )

    def _focused_field(self) -> _Field | None:
        if self.key_window is not None:
            self.windows[self.key_window]()  # Building the window refreshes `_fields`.
        return self._fields.get(self._focused.get(self.key_window, ""))
