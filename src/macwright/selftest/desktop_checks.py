"""Checks of the desktop tools. They act on a scratch window, which prints the text that really reached it."""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from typing import Any

from macwright.core.child_process import child_process
from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.core.locks import lock_file, locked
from macwright.core.results import DataT
from macwright.core.tool import Tool
from macwright.gui.lock import DESKTOP_LOCK
from macwright.gui.results import AppWindow
from macwright.selftest.checks import Check, Session, Skipped, call_tool, expect, require_toolset
from macwright.toolsets.desktop.tools import (
    desktop_click,
    desktop_key,
    desktop_list_apps,
    desktop_menu,
    desktop_observe,
    desktop_screenshot,
    desktop_type,
    desktop_wait,
    desktop_window,
)

_TITLE = "macwright selftest"
_LABEL = "Quick brown foxes"
_TYPED_TEXT = "Hello 42"
_PASTED_TEXT = " é北京👍"
_OPEN_TIMEOUT_SECONDS = 20
_CLOSE_TIMEOUT_SECONDS = 10


def checks(session: Session) -> Iterator[Check]:
    window = _ScratchWindow(session)
    yield Check("A scratch window is listed", window.open, is_private=True)
    yield Check("Its tree is read", window.read_tree)
    yield Check("Its screenshot is read by OCR", window.read_pixels)
    yield Check("It is moved", window.move)
    yield Check("Keys and shortcuts arrive", window.press_keys)
    if sys.platform == "darwin":  # Elsewhere it has no menu bar.
        yield Check("A menu item is chosen", window.choose_menu_item)
    yield Check("Pasting keeps the clipboard", window.paste)
    yield Check("A click arrives", window.click)


def _window_command() -> list[str]:
    if sys.platform == "darwin":
        return [sys.executable, "-P", "-m", "macwright.selftest.mac_window", _TITLE, _LABEL]
    if zenity := shutil.which("zenity"):
        return [zenity, "--entry", f"--title={_TITLE}", f"--text={_LABEL}"]
    raise Skipped("There is no zenity to show one.")


class _ScratchWindow:
    """A label, a text field and an OK button, opened on first use. Each public method is one check."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._app = session.app
        self._process: subprocess.Popen[bytes] | None = None
        self._window: AppWindow | None = None
        self._entered_text = ""
        """The last text that was seen to arrive, so that one fault fails only one check."""

    def open(self) -> str:
        require_toolset(self._app, "desktop")
        cleanup = self._session.cleanup
        # The user's own lock, so that a running server does not use the desktop at the same time.
        lock = lock_file(self._session.user_folders.locks, DESKTOP_LOCK)
        cleanup.enter_context(locked(lock, CallContext()))
        process = cleanup.enter_context(child_process(_window_command()))
        self._process = process

        def is_listed_or_gone() -> bool:
            apps = call_tool(self._app, desktop_list_apps)["apps"]
            windows = (window for app in apps if app["pid"] == process.pid for window in app["windows"])
            self._window = next(windows, None)
            return self._window is not None or process.poll() is not None

        self._app.environment.clock.until(is_listed_or_gone, _OPEN_TIMEOUT_SECONDS, CallContext())
        expect(process.poll() is None, f"Its program ended with status {process.returncode}.")
        expect(self._window, "It did not appear.")
        return ""

    def read_tree(self) -> str:
        self._require_accessibility()
        self._call(desktop_wait, text=_LABEL)
        outline = self._call(desktop_observe, ocr=False)["outline"]
        # The report must not quote the outline: the field may hold what the user was typing elsewhere.
        missing = [part for part in (_LABEL, "field", 'button "OK"') if part not in outline]
        expect(not missing, f"It lacks: {', '.join(missing)}.")
        return ""

    def read_pixels(self) -> str:
        window_id = self._require_window()["id"]
        self._call(desktop_screenshot)
        platform = self._app.environment.platform()
        window = next(each for each in platform.windows() if each.id == window_id)
        image, covered = platform.capture(window, CallContext())
        if covered:
            raise Skipped("Another window covers it.")
        # Straight from the driver: an observation leaves out the words that the tree already has.
        text = " ".join(word.text for line in platform.read_words(image) for word in line)
        expect("brown" in text, f"{len(text.split())} words were read, and not the right ones.")
        return f"{image.width / window.frame.width:g} pixels a point."

    def move(self) -> str:
        self._require_accessibility()
        left, top, _, _ = self._require_window()["frame"]
        moved = self._call(desktop_window, action="move", to=[left + 30, top + 20])
        expect(moved["outcome"] == "confirmed", "It stayed where it was.")
        return ""

    def press_keys(self) -> str:
        self._call(desktop_type, text="wrong")
        self._call(desktop_key, keys="cmd+a backspace")
        outline = self._enter_text(_TYPED_TEXT)
        expect(f'="{_TYPED_TEXT}"' in outline, "Select-all and Backspace did not empty the field.")
        return ""

    def choose_menu_item(self) -> str:
        self._enter_text("wrong!")  # With nothing selected, Backspace would take only the last character.
        self._call(desktop_menu, path=["Edit", "Select All"])
        self._entered_text = ""
        self._call(desktop_key, keys="backspace")
        outline = self._call(desktop_observe, ocr=False)["outline"]
        expect("wrong" not in outline, "Select All and Backspace did not empty the field.")
        return ""

    def paste(self) -> str:
        self._require_accessibility()
        platform = self._app.environment.platform()
        if platform.clipboard_is_secret():
            raise Skipped("The clipboard holds a secret.")
        before = platform.clipboard_text()
        self._enter_text(_PASTED_TEXT)
        expect(platform.clipboard_text() == before, "The clipboard was not restored.")
        return ""

    def click(self) -> str:
        self._require_accessibility()
        self._call(desktop_click, text="OK", role="button", pointer=True)
        assert self._process
        output, _ = self._process.communicate(timeout=_CLOSE_TIMEOUT_SECONDS)
        expect(self._process.returncode == 0, "The window was closed in another way.")
        field_text = output.decode().removesuffix("\n")
        expect(field_text.endswith(self._entered_text), "The field held other text than was typed.")
        return ""

    def _enter_text(self, text: str) -> str:
        """Type the text, and return the outline. After a failed paste, that may hold the user's clipboard."""
        self._entered_text = ""
        self._call(desktop_type, text=text)
        outline = self._call(desktop_observe)["outline"]
        expect(f'{text}"' in outline, "The text did not arrive.")
        self._entered_text = text
        return outline

    def _require_window(self) -> AppWindow:
        if self._process is None:
            self.open()
        if self._window is None or self._process is None or self._process.poll() is not None:
            raise Skipped("There is no scratch window.")
        return self._window

    def _require_accessibility(self) -> None:
        self._require_window()
        if refusal := self._app.environment.platform().accessibility_refusal():
            raise refusal

    def _call(self, tool: Tool[Any, DataT], /, **arguments: Any) -> DataT:
        """Call a desktop tool on the scratch window."""
        window = self._require_window()
        assert self._process
        # The process is named too, since an id alone also matches a window that has it for a title.
        target = {"app": str(self._process.pid), "window": str(window["id"])}
        try:
            return call_tool(self._app, tool, **target, **arguments)
        except ToolError as error:
            # Its cause and remedy could name another window that was in the way.
            remedy = "Leave the keyboard and mouse alone, and run the selftest again."
            raise ToolError(error.code, f"From {tool.name}.", remedy, **error.details) from None
