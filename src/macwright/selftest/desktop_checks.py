"""The desktop tools on a scratch dialog of our own, which reports what really reached it."""

import shutil
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any

from macwright.app import App
from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.core.results import Json
from macwright.selftest.checks import Check, Skipped, call, expect, require_toolset

_WORDS = "Quick brown foxes"
_TYPED, _PASTED = "Hello 42", " é北京👍"
_DIALOG = (
    f'text returned of (display dialog "{_WORDS}" with title "macwright selftest" default answer "" '
    'buttons {"Cancel", "OK"} default button "OK" giving up after 300)'
)
_OPENING_SECONDS = 20


def checks(app: App) -> Iterator[Check]:
    with ExitStack() as cleanup:
        scratch = _Scratch(app, cleanup)
        yield Check("A scratch window is listed", scratch.open, is_private=True)
        yield Check("Its tree is read", scratch.read_tree)
        yield Check("It is pictured, and read by OCR", scratch.read_pixels)
        yield Check("It is moved", scratch.move)
        yield Check("Keys and shortcuts arrive", scratch.press_keys)
        yield Check("Pasting keeps the clipboard", scratch.paste)
        yield Check("A click arrives", scratch.click)


def _command() -> list[str]:
    if osascript := shutil.which("osascript", path="/usr/bin"):
        return [osascript, "-e", _DIALOG]
    if zenity := shutil.which("zenity"):
        return [zenity, "--entry", "--title=macwright selftest", f"--text={_WORDS}"]
    raise Skipped("There is neither osascript nor zenity to show one.")


class _Scratch:
    def __init__(self, app: App, cleanup: ExitStack) -> None:
        self._app, self._cleanup = app, cleanup
        self._process: subprocess.Popen[bytes] | None = None
        self._window: Json | None = None
        self._entered = ""
        """The last text that was seen to arrive, so that one fault fails one check."""

    def open(self) -> str:
        require_toolset(self._app, "desktop")
        quiet = subprocess.DEVNULL
        process = subprocess.Popen(_command(), stdin=quiet, stdout=subprocess.PIPE, stderr=quiet)
        self._process = self._cleanup.enter_context(process)
        self._cleanup.callback(process.kill)

        def its_windows() -> list[Json]:
            apps = call(self._app, "desktop_list_apps")["apps"]
            return next((each["windows"] for each in apps if each["pid"] == process.pid), [])

        self._app.environment.clock.until(its_windows, _OPENING_SECONDS, CallContext())
        self._window = next(iter(its_windows()), None)
        expect(self._window, "It did not appear.")
        return ""

    def read_tree(self) -> str:
        self._require_input()
        self._call("desktop_wait", text=_WORDS)
        outline = self._call("desktop_observe", ocr=False)["outline"]
        # Not quoted: the dialog takes the keyboard, so its field may hold what the user was typing elsewhere.
        lacking = [part for part in (_WORDS, "field", 'button "OK"') if part not in outline]
        expect(not lacking, f"It lacks: {', '.join(lacking)}.")
        return ""

    def read_pixels(self) -> str:
        self._call("desktop_screenshot")
        platform = self._app.environment.platform()
        window = next(each for each in platform.windows() if each.id == (self._window or {})["id"])
        image, covered = platform.capture(window, CallContext())
        if covered:
            raise Skipped("Another window covers it.")
        # Straight from the driver: an observation leaves out what the tree has told already.
        read = " ".join(word.text for line in platform.read_words(image) for word in line)
        expect("brown" in read, f"{len(read.split())} words were read, and not the right ones.")
        return f"{image.width / window.frame.width:g} pixels a point."

    def move(self) -> str:
        self._require_input()
        left, top, _, _ = (self._window or {})["frame"]
        moved = self._call("desktop_window", action="move", to=[left + 30, top + 20])
        expect(moved["outcome"] == "confirmed", "It stayed where it was.")
        return ""

    def press_keys(self) -> str:
        self._call("desktop_type", text="wrong")
        self._call("desktop_key", keys="cmd+a backspace")
        expect(f'="{_TYPED}"' in self._enter(_TYPED), "Select-all and Backspace did not empty the field.")
        return ""

    def paste(self) -> str:
        self._require_input()
        platform = self._app.environment.platform()
        if platform.clipboard_is_secret():
            raise Skipped("The clipboard holds a secret.")
        before = platform.clipboard_text()
        self._enter(_PASTED)
        expect(platform.clipboard_text() == before, "The clipboard was not restored.")
        return ""

    def click(self) -> str:
        self._call("desktop_click", text="OK", role="button", pointer=True)
        assert self._process
        output, _ = self._process.communicate(timeout=10)
        expect(self._process.returncode == 0, "The dialog was cancelled.")
        held = output.decode().removesuffix("\n")
        expect(held.endswith(self._entered), "The dialog held other text than was typed.")
        return ""

    def _enter(self, text: str) -> str:
        """Returns the outline, which after a failed paste may hold the user's own clipboard."""
        self._entered = ""
        self._call("desktop_type", text=text)
        outline: str = self._call("desktop_observe")["outline"]
        expect(f'{text}"' in outline, "The text did not arrive.")
        self._entered = text
        return outline

    def _address(self) -> Json:
        """With the process too, since an id alone also matches a window that has it for a title."""
        if self._window is None or self._process is None or self._process.poll() is not None:
            raise Skipped("There is no scratch window.")
        return {"app": str(self._process.pid), "window": str(self._window["id"])}

    def _require_input(self) -> None:
        self._address()
        if refusal := self._app.environment.platform().accessibility_refusal():
            raise refusal

    def _call(self, tool: str, /, **arguments: Any) -> Json:
        try:
            return call(self._app, tool, **self._address(), **arguments)
        except ToolError as error:
            # Its cause could name another window that was in the way.
            raise ToolError(error.code, f"From {tool}.", "", **error.details) from None
