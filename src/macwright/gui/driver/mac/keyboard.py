"""The Mac's keyboard, through Quartz events."""

import time
from collections.abc import Sequence
from contextlib import ExitStack

import Quartz
from Quartz import CGEventCreateKeyboardEvent, CGEventKeyboardSetUnicodeString

from macwright.core.errors import ToolError
from macwright.gui.driver.mac.events import post
from macwright.gui.driver.mac.layout import Key, Layout, read_layout
from macwright.gui.driver.mac.pool import pooled
from macwright.gui.driver.mac.utf16 import utf16_length
from macwright.gui.keys import Chord, Modifier

# These keys are in the same place in every layout.
_FUNCTION_KEY_CODES = (122, 120, 99, 118, 96, 97, 98, 100, 101, 109, 103, 111)
_ARROW_KEY_CODES = {"left": 123, "right": 124, "down": 125, "up": 126}
_NAVIGATION_KEY_CODES = {"home": 115, "pageup": 116, "delete": 117, "end": 119, "pagedown": 121}
_NAMED_KEY_CODES = {
    "enter": 36,
    "tab": 48,
    "space": 49,
    "backspace": 51,
    "escape": 53,
    **_ARROW_KEY_CODES,
    **_NAVIGATION_KEY_CODES,
    **{f"f{number}": code for number, code in enumerate(_FUNCTION_KEY_CODES, 1)},
}
_FN_FLAG = Quartz.kCGEventFlagMaskSecondaryFn
_KEY_FLAGS = {
    **dict.fromkeys([*_FUNCTION_KEY_CODES, *_NAVIGATION_KEY_CODES.values()], _FN_FLAG),
    **dict.fromkeys(_ARROW_KEY_CODES.values(), _FN_FLAG | Quartz.kCGEventFlagMaskNumericPad),
}
"""A real keyboard sets these. Without them, system shortcuts such as Control-Left do nothing."""
_MODIFIER_KEY_CODES = {"cmd": 55, "shift": 56, "alt": 58, "ctrl": 59}
_ANY_KEY = Key(0)
"""Carries a character that the layout has no key for."""
_EVENT_GAP_SECONDS = 0.008
"""Without a pause, apps drop or reorder events."""
_LAYOUT_FRESH_SECONDS = 1


class MacKeyboard:
    """The keyboard methods of `Devices`."""

    def __init__(self) -> None:
        self._last_layout: Layout | None = None
        self._layout_expires_at = 0.0

    def forget_layout(self) -> None:
        """Call it when the focus moves, since each window can have a layout of its own."""
        self._last_layout = None

    def check_chord(self, chord: Chord) -> None:
        self._key_for(chord)

    def chord(self, chord: Chord) -> None:
        _strike(self._key_for(chord), chord.modifiers, chord.key if _is_plain_character(chord) else "")

    def can_type(self, text: str) -> bool:
        layout = self._layout()
        return not layout.has_input_method and all(map(layout.key_to_type, text))

    def type_text(self, text: str) -> None:
        # Most apps take an event's text, and remote desktops its key code. So both are right.
        layout = self._layout()
        for character in text:
            _strike(layout.key_to_type(character) or _ANY_KEY, (), character)

    def _key_for(self, chord: Chord) -> Key:
        if chord.key in _NAMED_KEY_CODES:
            return Key(_NAMED_KEY_CODES[chord.key])
        if _is_plain_character(chord):
            return self._layout().key_to_type(chord.key) or _ANY_KEY
        has_command = "cmd" in chord.modifiers or "meta" in chord.modifiers
        if key := self._layout().key_for_shortcut(chord.key, has_command=has_command):
            return key
        cause = f"No key of this keyboard layout gives {chord.key!r}, with or without Shift."
        raise ToolError("unsupported", cause, "Use desktop_menu, or desktop_type.")

    def _layout(self) -> Layout:
        if self._last_layout is None or time.monotonic() >= self._layout_expires_at:
            self._last_layout = read_layout()
            self._layout_expires_at = time.monotonic() + _LAYOUT_FRESH_SECONDS
        return self._last_layout


def _is_plain_character(chord: Chord) -> bool:
    return not chord.modifiers and chord.key not in _NAMED_KEY_CODES


@pooled
def _strike(key: Key, modifiers: Sequence[Modifier], text: str) -> None:
    """Press and release a key as a person does: modifiers go down first and come up last."""
    wanted: list[Modifier] = ["cmd" if name == "meta" else name for name in modifiers]
    if key.needs_shift:
        wanted.append("shift")
    held: tuple[Modifier, ...] = ()
    with ExitStack() as releases:
        for name in dict.fromkeys(wanted):
            releases.callback(_post_key, _MODIFIER_KEY_CODES[name], held, is_down=False)
            held = (*held, name)
            _post_key(_MODIFIER_KEY_CODES[name], held, is_down=True)
        releases.callback(_post_key, key.code, held, text, is_down=False)
        _post_key(key.code, held, text, is_down=True)


def _post_key(code: int, modifiers: Sequence[Modifier], text: str = "", *, is_down: bool) -> None:
    event = CGEventCreateKeyboardEvent(None, code, is_down)
    if text:
        CGEventKeyboardSetUnicodeString(event, utf16_length(text), text)
    # Set on the release too, they would stay held for the user's next key.
    post(event, modifiers, key_flags=_KEY_FLAGS.get(code, 0) if is_down else 0)
    time.sleep(_EVENT_GAP_SECONDS)
