"""Which key gives which character. Key codes name places: Command and the US `a` quits an app in France.

macOS tells the layout only to a main thread, and may abort a process that asks from another. Tools never
run on the main thread, so a short child process asks.
"""

import json
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from macwright.core.errors import ToolError

_READER = Path(__file__).with_name("layout_reader.py")
_READ_SECONDS = 10


class Key(NamedTuple):
    """The way to get one character."""

    code: int
    needs_shift: bool = False


class Layout(NamedTuple):
    """A keyboard layout: the key code of each character, alone, with Shift and with Command."""

    plain: dict[str, int]
    shift: dict[str, int]
    command: dict[str, int]
    """This differs from `plain` in "Dvorak - QWERTY", and is Latin even in a Russian layout."""
    has_input_method: bool
    """Keys go to an input method, such as Pinyin, which turns them into other text."""

    def key_to_type(self, character: str) -> Key | None:
        if character in self.plain:
            return Key(self.plain[character])
        return Key(self.shift[character], needs_shift=True) if character in self.shift else None

    def key_for_shortcut(self, character: str, *, has_command: bool) -> Key | None:
        with_command = Key(self.command[character]) if character in self.command else None
        typed = self.key_to_type(character)
        if not has_command:
            return typed or with_command
        # The key that types it unshifted means something else with Command, or it would be in that table.
        return with_command or (typed if typed and typed.needs_shift else None)


def read_layout() -> Layout:
    command = [sys.executable, "-I", "-S", str(_READER)]
    try:
        finished = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_READ_SECONDS, check=True
        )
        return Layout(**json.loads(finished.stdout))
    except (OSError, subprocess.SubprocessError, ValueError) as error:
        cause = f"The keyboard layout could not be read ({type(error).__name__})."
        remedy = "Check that a user is logged in at the Mac's screen. desktop_menu needs no keys."
        raise ToolError("unsupported", cause, remedy) from None
