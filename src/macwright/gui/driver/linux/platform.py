"""Windows, screenshots, programs and the clipboard under X11."""

import shutil
import subprocess
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from typing import Any

from PIL import Image
from Xlib import X, display, error, threaded  # noqa: F401 - importing it makes a display thread-safe
from Xlib.protocol import event

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.gui.driver import processes, rapid_ocr
from macwright.gui.driver.accessibility import Node
from macwright.gui.driver.linux import elements, programs
from macwright.gui.driver.linux.devices import LinuxDevices
from macwright.gui.driver.platform import FileDialog, InstalledApp, OcrWord, Window
from macwright.gui.geometry import Point, Rect

_CLIPBOARD_TYPES = ("image/png", "text/uri-list", "UTF8_STRING")
_QT_FILE_DIALOG_NAMES = {"Look in:", "Parent Directory", "File name:"}
_POPUP_KINDS = ("MENU", "POPUP_MENU", "DROPDOWN_MENU", "COMBO")
_MAX_NESTED_DIALOGS = 5
_XCLIP_SECONDS = 2
_SOURCE_PAGER = 2
"""Marks a request as the user's own, so that the window manager does not refuse it as focus stealing."""
_ALL_PLANES = 0xFFFFFFFF


class X11Platform:
    """The `Platform` for X11."""

    can_set_text = True

    def __init__(self) -> None:
        try:
            self._display = display.Display()
        except (error.DisplayError, error.ConnectionClosedError, OSError) as failure:
            cause = f"There is no desktop to use: {failure}."
            raise ToolError(
                "unsupported", cause, "Run it on a Mac, or set DISPLAY to an X11 display."
            ) from None
        self._root = self._display.screen().root
        self.devices = LinuxDevices(self._display)

    def window_root(self, window: Window) -> Node | None:
        own = [each for each in self.windows() if each.pid == window.pid and each.id != window.id]
        root = elements.window_root(window, self.has_keyboard(window), [window, *own])
        if root:
            root.document = programs.open_file_in_title(window.pid, window.title)
        return root

    def hit_test(self, window: Window, page: Node, point: Point) -> list[Hashable]:
        return elements.identities_at(page, point)

    def open_menus(self, pid: int) -> list[Node]:
        return elements.open_menus(pid)

    def menu_bar(self, pid: int) -> Node | None:
        return None

    def file_dialog(self, window: Window, root: Node) -> FileDialog | None:
        if {child.name for child in root.children} >= _QT_FILE_DIALOG_NAMES:
            return FileDialog("alt+n")
        with suppress(error.XError):
            handle = self._display.create_resource_object("window", window.id)
            if "GtkFileChooser" not in str(self._property(handle, "WM_WINDOW_ROLE")):
                return None
            if "chrom" not in window.app.casefold():
                return FileDialog("ctrl+l")
            # In Chromium, Return cancels. Right closes the list of completions, which takes shortcuts.
            return FileDialog("ctrl+l", accept_keys=("right", "alt+s" if "Save" in window.title else "alt+o"))
        return None

    def windows(self) -> list[Window]:
        found = []
        for window_id in reversed(self._property(self._root, "_NET_CLIENT_LIST_STACKING") or ()):
            with suppress(error.XError):  # It closed just now.
                found.append(self._describe(self._display.create_resource_object("window", window_id)))
        return found

    def bars(self) -> list[Window]:
        return []

    def bar(self, bar_id: int) -> Window | None:
        return None

    def front_window(self, windows: Sequence[Window]) -> Window:
        return windows[0]

    def takes_clicks_without_keyboard(self, window: Window) -> bool:
        return False

    def has_keyboard(self, window: Window) -> bool:
        return window.id in (self._property(self._root, "_NET_ACTIVE_WINDOW") or ())

    def focused_text(self) -> str | None:
        return None

    def activate(self, window: Window, call: CallContext) -> None:
        from_a_pager = (32, [_SOURCE_PAGER, X.CurrentTime, 0, 0, 0])
        kind = self._display.get_atom("_NET_ACTIVE_WINDOW")
        message = event.ClientMessage(window=window.id, client_type=kind, data=from_a_pager)
        self._root.send_event(message, X.SubstructureRedirectMask | X.SubstructureNotifyMask)
        self._display.flush()

    def covering(self, window: Window) -> list[Rect]:
        windows = [each for each in self.windows() if each.on_screen]
        ids = [each.id for each in windows]
        if window.id not in ids:
            return [window.frame]
        above = []
        for each in windows[: ids.index(window.id)]:
            with suppress(error.XError):
                handle = self._display.create_resource_object("window", each.id)
                left, right, top, bottom = self._property(handle, "_NET_FRAME_EXTENTS") or (0, 0, 0, 0)
                x, y, width, height = each.frame
                above.append(Rect(x - left, y - top, width + left + right, height + top + bottom))
        return [rect for rect in above if rect.intersection(window.frame).area]

    def popups(self, window: Window) -> list[Rect]:
        kinds = {self._display.get_atom(f"_NET_WM_WINDOW_TYPE_{kind}") for kind in _POPUP_KINDS}
        frames = []
        for child in self._root.query_tree().children:
            with suppress(error.XError):
                if not kinds.intersection(self._property(child, "_NET_WM_WINDOW_TYPE") or ()):
                    continue
                popup = self._describe(child)
                if popup.on_screen and popup.pid == window.pid:
                    frames.append(popup.frame)
        return frames

    def modal_over(self, window: Window) -> Window | None:
        modal_state = self._display.get_atom("_NET_WM_STATE_MODAL")
        for other in self.windows():
            if other.id == window.id:
                break
            with suppress(error.XError):
                handle = self._display.create_resource_object("window", other.id)
                if other.on_screen and modal_state in (self._property(handle, "_NET_WM_STATE") or ()):
                    parents = list(self._property(handle, "WM_TRANSIENT_FOR") or ())
                    if window.id in parents or (not parents and other.pid == window.pid):
                        return other
        return None

    def shows(self, point: Point) -> bool:
        screen = self._root.get_geometry()
        return Rect(0, 0, screen.width, screen.height).contains(point)

    def owns_point(self, window: Window, point: Point) -> bool:
        is_covered = any(rect.contains(point) for rect in self.covering(window))
        return not is_covered and self._menu_owner_at(point) in (None, window.pid)

    def _menu_owner_at(self, point: Point) -> int | None:
        with suppress(error.XError):
            top = self._root.translate_coords(self._root, round(point[0]), round(point[1])).child
            if top and top.get_attributes().override_redirect:
                return next(iter(self._property(top, "_NET_WM_PID") or ()), None)
        return None

    def capture(self, window: Window, call: CallContext) -> tuple[Image.Image, list[Rect]]:
        screen = self._root.get_geometry()
        frame = window.frame
        x, y, width, height = frame.intersection(Rect(0, 0, screen.width, screen.height)).rounded()
        image = Image.new("RGB", (round(frame.width), round(frame.height)), "gray")
        if width and height:
            pixels = self._root.get_image(x, y, width, height, X.ZPixmap, _ALL_PLANES).data
            on_screen = Image.frombuffer("RGB", (width, height), pixels, "raw", "BGRX")
            image.paste(on_screen, (round(x - frame.x), round(y - frame.y)))
        return image, self.covering(window)

    def read_words(self, image: Image.Image) -> list[list[OcrWord]]:
        return rapid_ocr.read_words(image)

    def accessibility_refusal(self) -> ToolError | None:
        return None

    def wake(self, pid: int) -> float:
        return 0

    def launch(self, app: str, call: CallContext) -> None:
        programs.start(app)

    def open_document(self, document: str, app: str | None, call: CallContext) -> None:
        programs.start(app or "xdg-open", document)

    def installed_apps(self, call: CallContext) -> list[InstalledApp]:
        return [InstalledApp(name, name) for name in programs.desktop_entries()]

    def pid_of(self, bundle_id: str) -> int | None:
        return None

    def is_running(self, pid: int) -> bool:
        return processes.is_running(pid)

    def quit(self, pid: int) -> bool:
        return False

    def clipboard_version(self) -> Hashable:
        return self.clipboard_text()

    def clipboard_is_secret(self) -> bool:
        return b"x-kde-passwordManagerHint" in _xclip("-out", "-target", "TARGETS")

    def clipboard_text(self) -> str:
        return _xclip("-out").decode(errors="replace")

    def set_clipboard_text(self, text: str, *, borrowed: bool = False) -> None:
        _xclip("-in", content=text.encode())

    def save_clipboard(self) -> Callable[[], None]:
        offered = _xclip("-out", "-target", "TARGETS").decode(errors="replace").split()
        kind = next((each for each in _CLIPBOARD_TYPES if each in offered), _CLIPBOARD_TYPES[-1])
        content = _xclip("-out", "-target", kind)

        def restore() -> None:
            _xclip("-in", "-target", kind, content=content)

        return restore

    def _property(self, window: Any, name: str) -> Any:
        found = window.get_full_property(self._display.get_atom(name), X.AnyPropertyType)
        return found.value if found else None

    def _describe(self, window: Any) -> Window:
        size = window.get_geometry()
        corner = self._root.translate_coords(window, 0, 0)
        title = self._property(window, "_NET_WM_NAME") or self._property(window, "WM_NAME") or b""
        own_class = _class_of(window)
        app = self._class_of_owner(window) or own_class
        return Window(
            window.id,
            self._pid(window),
            app,
            title.decode(errors="replace") if isinstance(title, bytes) else str(title),
            Rect(corner.x, corner.y, size.width, size.height),
            window.get_attributes().map_state == X.IsViewable,
            app_aliases=(app.replace("-", " "), own_class),  # As people write it: LibreOffice Calc.
        )

    def _pid(self, window: Any) -> int:
        return next(iter(self._property(window, "_NET_WM_PID") or ()), 0)

    def _class_of_owner(self, window: Any) -> str | None:
        """A dialog goes by the name of its owner. LibreOffice's would otherwise be Soffice's."""
        found = None
        with suppress(error.XError):
            for _ in range(_MAX_NESTED_DIALOGS):
                owner = window.get_wm_transient_for()
                if not owner or not self._pid(owner) or self._pid(owner) != self._pid(window):
                    break
                window = owner
                found = _class_of(window)
        return found


def _class_of(window: Any) -> str:
    return str((window.get_wm_class() or ("", "unknown"))[1])


def _xclip(*options: str, content: bytes | None = None) -> bytes:
    """Run xclip. Under X11 a process must stay alive to serve the clipboard, and xclip leaves one behind."""
    if not shutil.which("xclip"):
        raise ToolError("unsupported", "The clipboard needs the program xclip.", "Install it.")
    output = subprocess.PIPE if content is None else subprocess.DEVNULL
    try:
        command = ["xclip", "-selection", "clipboard", *options]
        finished = subprocess.run(
            command,
            input=content or b"",
            stdout=output,
            stderr=subprocess.DEVNULL,
            timeout=_XCLIP_SECONDS,
            start_new_session=True,
        )
    except subprocess.TimeoutExpired:
        raise ToolError("timeout", "The app that owns the clipboard does not answer.", "Try again.") from None
    return finished.stdout or b""
