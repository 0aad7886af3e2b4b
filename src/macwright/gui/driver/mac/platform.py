"""`MacPlatform`, which puts the parts of the macOS driver behind the common interface."""

from collections.abc import Hashable, Sequence
from contextlib import suppress

from PIL.Image import Image

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.gui.driver import processes
from macwright.gui.driver.accessibility import Node
from macwright.gui.driver.mac import apps, ax, bars, file_panels, focus, ocr, pairing, stacking, window_server
from macwright.gui.driver.mac.capture import WindowCamera
from macwright.gui.driver.mac.clipboard import MacClipboard
from macwright.gui.driver.mac.devices import MacDevices
from macwright.gui.driver.mac.elements import read_node, read_window
from macwright.gui.driver.mac.pool import pooled
from macwright.gui.driver.mac.window_list import WindowList
from macwright.gui.driver.mac.window_server import DOCK_LEVEL, MENU_LEVEL, STATUS_LEVEL, Surface
from macwright.gui.driver.platform import FileDialog, InstalledApp, OcrWord, Window
from macwright.gui.geometry import Point, Rect
from macwright.macos.permission_calls import has_accessibility
from macwright.macos.permissions import accessibility_denied
from macwright.macos.process import ProcessRunner


class MacPlatform(MacClipboard):
    """The `Platform` for macOS. `timeout` is how many seconds an app has to answer one request."""

    can_set_text = False  # A field that is bound to a model shows the new value, while the app keeps the old.

    @pooled
    def __init__(self, programs: ProcessRunner, timeout: float) -> None:
        apps.stay_out_of_dock()
        ax.set_timeout(timeout)
        self.devices = MacDevices()
        self._programs = programs
        self._windows = WindowList()
        self._bars = bars.BarList()
        self._camera = WindowCamera(programs)

    # Trees

    @pooled
    def window_root(self, window: Window) -> Node | None:
        if window.is_bar:
            return bars.root_of(window.pid)
        return read_window(pairing.element_of(self._windows.surface(window)))

    @pooled
    def open_menus(self, pid: int) -> list[Node]:
        menus = pairing.open_menus(pid, window_server.on_screen())
        return [node for node in map(read_node, menus) if node]

    @pooled
    def menu_bar(self, pid: int) -> Node | None:
        return read_node(ax.related(ax.application(pid), "AXMenuBar"))

    def file_dialog(self, window: Window, root: Node) -> FileDialog | None:
        return file_panels.recognise(root)

    @pooled
    def hit_test(self, window: Window, page: Node, point: Point) -> list[Hashable]:
        # Asked of the app, and not of the system, so that another app's window may lie over the point.
        return list(ax.ancestors(ax.element_at(ax.application(window.pid), point)))

    # Windows

    @pooled
    def windows(self) -> list[Window]:
        return self._windows.windows()

    @pooled
    def bars(self) -> list[Window]:
        return self._bars.bars()

    @pooled
    def bar(self, bar_id: int) -> Window | None:
        try:
            return bars.bar_of(-bar_id)
        except TimeoutError:
            return next((bar for bar in self._bars.bars() if bar.id == bar_id), None)

    @pooled
    def front_window(self, windows: Sequence[Window]) -> Window:
        by_id = {window.id: window for window in windows}
        surfaces = self._windows.surfaces()
        choices = [surface for surface in surfaces if surface.id in by_id]
        if len(windows) == 1 or not choices:
            return windows[0]
        return by_id[focus.front_surface(choices, surfaces).id]

    @pooled
    def has_keyboard(self, window: Window) -> bool:
        surface, surfaces = self._locate(window)
        if window.is_bar:
            return window.pid in focus.menu_owners(surfaces)
        return surface is not None and focus.has_keyboard(surface, surfaces)

    @pooled
    def takes_clicks_without_keyboard(self, window: Window) -> bool:
        surface, surfaces = self._locate(window)
        if surface is None:
            return window.is_bar
        if surface.level >= DOCK_LEVEL:
            return True
        with suppress(TimeoutError):
            root = self.window_root(window) if focus.is_frontmost(window.pid, surfaces) else None
            return root is not None and (root.role == "popup" or (window.floats and not root.is_main))
        return False

    @pooled
    def focused_text(self) -> str | None:
        return focus.focused_text(self._windows.surfaces())

    @pooled
    def activate(self, window: Window, call: CallContext) -> None:
        if not window.is_bar:
            apps.activate(window.pid)
            self.devices.forget_layout()

    @pooled
    def covering(self, window: Window) -> list[Rect]:
        surface, surfaces = self._locate(window)
        if surface is None:
            return [window.frame]
        return [each.frame for each in stacking.above(surface, surfaces) if each.level < DOCK_LEVEL]

    @pooled
    def popups(self, window: Window) -> list[Rect]:
        menus = (each for each in self._windows.surfaces() if each.level == MENU_LEVEL)
        return [each.frame for each in menus if each.pid == window.pid and each.id != window.id]

    @pooled
    def modal_over(self, window: Window) -> Window | None:
        if window.floats or window.is_bar:  # The Fonts and Colors panels go on working.
            return None
        surface, surfaces = self._locate(window)
        modal = stacking.modal_in_front(window.pid, surface, surfaces)
        return next((each for each in self.windows() if each.id == modal.id), None) if modal else None

    @pooled
    def shows(self, point: Point) -> bool:
        return window_server.is_on_a_display(point)

    @pooled
    def owns_point(self, window: Window, point: Point) -> bool:
        if window.is_bar:
            hit = stacking.hit_test(point)
            return hit.pid == window.pid or (hit.role == "AXMenuBarItem" and window.frame.contains(point))
        surface, surfaces = self._locate(window)
        return surface is not None and stacking.owns_point(surface, surfaces, point)

    @pooled
    def capture(self, window: Window, call: CallContext) -> tuple[Image, list[Rect]]:
        return self._camera.capture(window.frame, self._layers(window), call), []

    def read_words(self, image: Image) -> list[list[OcrWord]]:
        return ocr.read_words(image)

    @pooled
    def accessibility_refusal(self) -> ToolError | None:
        return None if has_accessibility() else accessibility_denied()

    @pooled
    def wake(self, pid: int) -> float:
        with suppress(TimeoutError):
            return apps.wake(pid)
        return 0

    # Apps

    def launch(self, app: str, call: CallContext) -> None:
        apps.launch(self._programs, app, call)

    def open_document(self, document: str, app: str | None, call: CallContext) -> None:
        apps.open_document(self._programs, document, app, call)

    def installed_apps(self, call: CallContext) -> list[InstalledApp]:
        return apps.installed(self._programs, call)

    @pooled
    def pid_of(self, bundle_id: str) -> int | None:
        return apps.pid_of(bundle_id)

    def is_running(self, pid: int) -> bool:
        return processes.is_running(pid)

    @pooled
    def quit(self, pid: int) -> bool:
        return apps.terminate(pid)

    def _locate(self, window: Window) -> tuple[Surface | None, list[Surface]]:
        """The window's surface if it is on screen, and all that is."""
        surfaces = self._windows.surfaces()
        return next((each for each in surfaces if each.id == window.id), None), surfaces

    def _layers(self, window: Window) -> list[Surface]:
        """The surfaces that make up a picture of the window, back to front."""
        surface, surfaces = self._locate(window)
        if window.is_bar:
            there = (each for each in reversed(surfaces) if each.frame.intersection(window.frame).area)
            return [each for each in there if _draws_bar(each, window)]
        if surface is None:
            return [self._windows.surface(window)]
        over = stacking.above(surface, surfaces)
        if not any(each.pid == surface.pid for each in over):
            return [surface]
        family = stacking.family(surface, surfaces)
        return [surface, *(each for each in reversed(over) if each in family)]


def _draws_bar(surface: Surface, bar: Window) -> bool:
    if apps.DOCK in bar.app_aliases:
        return surface.pid == bar.pid and surface.level == DOCK_LEVEL
    # Another process may draw a menu bar item, but its panels hang below the bar.
    return surface.level == STATUS_LEVEL and surface.frame.y <= bar.frame.y < surface.frame.centre[1]
