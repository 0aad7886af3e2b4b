"""The macOS driver. It has never run on a Mac: the tests check its calls against PyObjC's metadata."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import AppKit
import ApplicationServices
import objc
import Quartz
from PIL import Image

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.gui.driver import mac_capture
from macwright.gui.driver.mac_mouse import MacDevices
from macwright.gui.driver.platform import OcrWord, Window
from macwright.gui.driver.xa11y_base import Xa11yPlatform
from macwright.gui.geometry import Point, Rect
from macwright.macos.permissions import accessibility_denied
from macwright.macos.process import ProcessRunner

# xa11y presses keys by their places on a US keyboard. This is that keyboard, by key code.
_US_KEYS = "asdfhgzxcv\0bqweryt123465=97-80]ou[ip\0lj'k;\\,/nm.\0\0`"
_DOCK_LAYER = 20
_MENU_LAYER = 101
_MIN_WINDOW_POINTS = 40
_OPEN_SECONDS = 30
_BUNDLE_ID = re.compile(r"[\w-]+(\.[\w-]+){2,}")
_CONCEALED_TYPE = "org.nspasteboard.ConcealedType"


class MacPlatform(Xa11yPlatform):
    """The `Platform` for macOS, through xa11y and PyObjC."""

    command_key = "Meta"
    devices = MacDevices()

    def __init__(self, programs: ProcessRunner, timeout: float) -> None:
        self._programs = programs
        # Only on the system-wide element does this cover every element in the process.
        ApplicationServices.AXUIElementSetMessagingTimeout(
            ApplicationServices.AXUIElementCreateSystemWide(), timeout
        )

    def windows(self) -> list[Window]:
        return [
            window
            for layer, window in _windows_with_layers()
            if 0 <= layer < _DOCK_LAYER and min(window.frame.width, window.frame.height) >= _MIN_WINDOW_POINTS
        ]

    def has_keyboard(self, window: Window) -> bool:
        # NSWorkspace would go on giving its first answer, since we have no run loop.
        with objc.autorelease_pool():
            app = _attribute(ApplicationServices.AXUIElementCreateSystemWide(), "AXFocusedApplication")
            if _pid(app) != window.pid:
                return False
            focused = _frame(_attribute(app, "AXFocusedWindow"))
        own = [each for each in self.windows() if each.pid == window.pid]
        front = next((each for each in own if not each.floats), None)
        with_focused_frame = (each for each in own if focused and each.frame.rounded() == focused.rounded())
        key_window = next(with_focused_frame, front)
        if key_window is None:
            return False
        if key_window.id == window.id:
            return True
        # A sheet is a window of its own here, while the app may name its parent as the focused one.
        if front is None or front.id != window.id:
            return False
        return key_window.frame.intersection(front.frame) == front.frame

    def focused_text(self) -> str | None:
        with objc.autorelease_pool():
            focused = _attribute(ApplicationServices.AXUIElementCreateSystemWide(), "AXFocusedUIElement")
            value = _attribute(focused, "AXValue")
            return None if value is None else str(value)

    def activate(self, window: Window, call: CallContext) -> None:
        with objc.autorelease_pool():
            app = ApplicationServices.AXUIElementCreateApplication(window.pid)
            ApplicationServices.AXUIElementSetAttributeValue(app, "AXFrontmost", True)

    def covering(self, window: Window) -> list[Rect]:
        above: list[Rect] = []
        for layer, each in _windows_with_layers():
            if each.id == window.id:
                return [rect for rect in above if rect.intersection(window.frame).area]
            if 0 <= layer < _DOCK_LAYER or (layer == _MENU_LAYER and each.pid != window.pid):
                above.append(each.frame)
        return [window.frame]

    def overlay_at(self, point: Point) -> int | None:
        """Use a hit test, because the Dock and banners have windows as large as the screen."""
        with objc.autorelease_pool():
            screen = ApplicationServices.AXUIElementCreateSystemWide()
            failed, hit = ApplicationServices.AXUIElementCopyElementAtPosition(
                screen, point[0], point[1], None
            )
            pid = None if failed else _pid(hit)
        overlays = (
            each
            for layer, each in _windows_with_layers()
            if layer >= _DOCK_LAYER and each.frame.contains(point)
        )
        return pid if any(each.pid == pid for each in overlays) else None

    def shows(self, point: Point) -> bool:
        failed, _, count = Quartz.CGGetDisplaysWithPoint(point, 1, None, None)
        return bool(failed or count)

    def capture(self, window: Window, call: CallContext) -> tuple[Image.Image, list[Rect]]:
        return mac_capture.capture(window), self.covering(window)

    def read_words(self, image: Image.Image) -> list[list[OcrWord]]:
        return mac_capture.read_words(image)

    def accessibility_refusal(self) -> ToolError | None:
        return None if ApplicationServices.AXIsProcessTrusted() else accessibility_denied()

    def child_count(self, identity: str) -> int | None:
        return None

    def wake(self, pid: int) -> bool:
        with objc.autorelease_pool():
            app = ApplicationServices.AXUIElementCreateApplication(pid)
            return not ApplicationServices.AXUIElementSetAttributeValue(app, "AXManualAccessibility", True)

    def launch(self, app: str, call: CallContext) -> None:
        option = "-b" if _BUNDLE_ID.fullmatch(app) else "-a"
        if self._programs.run("open", [option, app], call, timeout=_OPEN_SECONDS).status != 0:
            raise ToolError("not_found", f"No app called {app!r} could be opened.", "Check its name.")

    def pid_of(self, bundle_id: str) -> int | None:
        apps = AppKit.NSRunningApplication.runningApplicationsWithBundleIdentifier_(bundle_id)
        return next(filter(self.is_running, (int(app.processIdentifier()) for app in apps)), None)

    def quit(self, pid: int) -> bool:
        app = AppKit.NSRunningApplication.runningApplicationWithProcessIdentifier_(pid)
        return app is not None and bool(app.terminate())

    def key_for(self, character: str, modifiers: Sequence[str]) -> tuple[str, bool]:
        """Ask the layout what each key gives. In a French one the US `a` is `q`, so cmd+a would quit."""
        unshifted = Quartz.kCGEventFlagMaskCommand if "Meta" in modifiers else 0
        for flags in (unshifted, Quartz.kCGEventFlagMaskShift):
            for code, us_key in enumerate(_US_KEYS):
                event = Quartz.CGEventCreateKeyboardEvent(None, code, True)
                Quartz.CGEventSetFlags(event, flags)
                if us_key != "\0" and AppKit.NSEvent.eventWithCGEvent_(event).characters() == character:
                    return us_key, flags != unshifted
        cause = f"No key of this keyboard layout gives {character!r}, with or without Shift."
        raise ToolError("unsupported", cause, "Use desktop_menu, or desktop_type.")

    def clipboard_is_secret(self) -> bool:
        with objc.autorelease_pool():
            return _CONCEALED_TYPE in (AppKit.NSPasteboard.generalPasteboard().types() or ())

    def clipboard_text(self) -> str:
        with objc.autorelease_pool():
            pasteboard = AppKit.NSPasteboard.generalPasteboard()
            return str(pasteboard.stringForType_(AppKit.NSPasteboardTypeString) or "")

    def set_clipboard_text(self, text: str, *, borrowed: bool = False) -> None:
        marks = {_CONCEALED_TYPE: b""} if borrowed else {}
        _write_clipboard([{AppKit.NSPasteboardTypeString: text.encode(), **marks}])

    def save_clipboard(self) -> Callable[[], None]:
        with objc.autorelease_pool():
            items = AppKit.NSPasteboard.generalPasteboard().pasteboardItems() or ()
            saved = [
                {str(kind): bytes(item.dataForType_(kind) or b"") for kind in item.types()} for item in items
            ]
        return lambda: _write_clipboard(saved)


def _attribute(element: Any, name: str) -> Any:
    if element is None:
        return None
    failed, value = ApplicationServices.AXUIElementCopyAttributeValue(element, name, None)
    return None if failed else value


def _pid(element: Any) -> int | None:
    if element is None:
        return None
    failed, pid = ApplicationServices.AXUIElementGetPid(element, None)
    return None if failed else int(pid)


def _frame(element: Any) -> Rect | None:
    value = _attribute(element, "AXFrame")
    if value is None:
        return None
    is_rect, rect = ApplicationServices.AXValueGetValue(value, ApplicationServices.kAXValueTypeCGRect, None)
    return Rect(*rect[0], *rect[1]) if is_rect else None


def _windows_with_layers() -> list[tuple[int, Window]]:
    """The windows on this desktop, front to back, with their layers."""
    with objc.autorelease_pool():
        listed = Quartz.CGWindowListCopyWindowInfo(
            Quartz.kCGWindowListOptionOnScreenOnly, Quartz.kCGNullWindowID
        )
        return [
            (int(each[Quartz.kCGWindowLayer]), _window(each))
            for each in listed or ()
            if each.get(Quartz.kCGWindowAlpha, 1)
        ]


def _window(info: Any) -> Window:
    bounds = info[Quartz.kCGWindowBounds]
    return Window(
        int(info[Quartz.kCGWindowNumber]),
        int(info[Quartz.kCGWindowOwnerPID]),
        str(info.get(Quartz.kCGWindowOwnerName, "")),
        str(info.get(Quartz.kCGWindowName, "")),
        Rect(*(float(bounds[side]) for side in ("X", "Y", "Width", "Height"))),
        floats=info[Quartz.kCGWindowLayer] > 0,
    )


def _write_clipboard(items: list[dict[str, bytes]]) -> None:
    with objc.autorelease_pool():
        written = [AppKit.NSPasteboardItem.alloc().init() for _ in items]
        for item, content_by_type in zip(written, items, strict=True):
            for kind, content in content_by_type.items():
                item.setData_forType_(content, kind)
        pasteboard = AppKit.NSPasteboard.generalPasteboard()
        pasteboard.clearContents()
        pasteboard.writeObjects_(written)
