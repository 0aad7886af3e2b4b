"""A fake of the platform adapter: a Mac that runs one fake app."""

import sys
import threading
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any, Protocol

from PIL.Image import Image

from macwright.core.clock import Clock
from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.demo.fake_widgets import Widget
from macwright.gui.driver import rapid_ocr
from macwright.gui.driver.accessibility import Action, Node, as_name
from macwright.gui.driver.platform import Button, FileDialog, InstalledApp, OcrWord, Window
from macwright.gui.geometry import Point, Rect
from macwright.gui.keys import Chord, Modifier
from macwright.macos.permissions import accessibility_denied, screen_recording_denied

_PID = 4242
_LONG_PRESS_SECONDS = 1.0
_UNITS_PER_WHEEL_STEP = 40


class FakeApp(Protocol):
    """What `FakePlatform` needs from the app that it runs."""

    name: str
    bundle_id: str
    is_running: bool
    is_in_front: bool

    def before_request(self, event: str) -> None:
        """Do whatever has come due. `event` names the request, so that a test can interfere just then."""

    def windows(self) -> dict[int, Widget]:
        """Each window's widgets by its id, front to back."""

    def key_window(self) -> int | None: ...

    def bring_forward(self, window_id: int | None) -> None: ...

    def menu_bar(self) -> Widget: ...

    def key(self, chord: Chord) -> None: ...

    def insert(self, text: str) -> None: ...


@dataclass(frozen=True)
class FakeElement:
    """The `Element` for a widget, which it finds again by its path."""

    desktop: "FakePlatform"
    path: str

    def children(self) -> list[Node]:
        return self.desktop.children_at(self.path)

    def contents(self, start: int) -> Iterator[tuple[int, Node]]:
        return islice(enumerate(self.children()), start, None)

    def hint(self) -> str:
        return ""

    def child_count(self) -> int | None:
        return None

    def children_from_end(self) -> Iterator[tuple[int, Node]]:
        return reversed(list(enumerate(self.children())))

    def has_gone(self) -> bool:
        return self.read() is None

    def read(self) -> Node | None:
        return self.desktop.node_at(self.path)

    def perform(self, action: Action, *arguments: Any) -> bool:
        return self.desktop.perform(self.path, action, *arguments)


class FakePlatform:
    """The accessibility API, window server, clipboard, keyboard and mouse of a Mac that runs one app.

    `counts` and the two `may_` switches, which withhold a permission, are here for tests.
    """

    can_set_text = False

    def __init__(self, app: FakeApp, clock: Clock, scale: int = 2) -> None:
        self.app = app
        self._clock = clock
        self.scale = scale
        self.may_use_accessibility = True
        self.may_record_screen = True
        self.clipboard = ""
        self.counts = Counter[str]()
        self._pressed_at = 0.0
        self._lock = threading.RLock()

    @contextmanager
    def _request(self, event: str) -> Iterator[None]:
        """Enclose one request to the app, which serves one at a time."""
        with self._lock:
            self.counts[event] += 1
            self.app.before_request(event)
            yield

    # The tree

    def window_root(self, window: Window) -> Node | None:
        with self._request("children"):
            root = self.app.windows().get(window.id)
            return self._node(str(window.id), root) if root else None

    def open_menus(self, pid: int) -> list[Node]:
        return []

    def menu_bar(self, pid: int) -> Node | None:
        return self._node("menu", self.app.menu_bar()) if self.app.is_in_front else None

    def file_dialog(self, window: Window, root: Node) -> FileDialog | None:
        return None

    def hit_test(self, window: Window, page: Node, point: Point) -> list[Hashable]:
        return []

    def children_at(self, path: str) -> list[Node]:
        with self._request("children"):
            widget = self._widget(path)
            children = widget.children if widget else []
            self.counts["nodes"] += len(children)
            return [self._node(child.path_under(path), child) for child in children]

    def node_at(self, path: str) -> Node | None:
        with self._request("read"):
            widget = self._widget(path)
            return self._node(path, widget) if widget else None

    def perform(self, path: str, action: Action, *arguments: Any) -> bool:
        with self._request(action):
            if action == "activate":
                self.app.bring_forward(int(path))
                return True
            widget = self._widget(path)
            if widget is None or action not in widget.actions:
                return False
            widget.actions[action](*arguments)
            return True

    def _widget(self, path: str) -> Widget | None:
        top = path.partition("/")[0]
        root = self.app.menu_bar() if top == "menu" else self.app.windows().get(int(top))
        widgets = root.walk_towards(path, top) if root else ()
        return next((widget for at, widget in widgets if at == path), None)

    def _node(self, path: str, widget: Widget) -> Node:
        value = widget.value or ""
        states = {"focused": widget.focused, "checked": widget.checked}
        return Node(
            widget.role,
            name=as_name(widget.title or (value if widget.role == "static_text" else "")),
            value=value,
            frame=widget.frame,
            states=tuple(state for state, is_set in states.items() if is_set),
            handle=FakeElement(self, path),
            scrolls=widget.role == "list",
            identifier=widget.identifier,
            exact_title=widget.title,
            exact_value=value,
            is_main=path == str(self.app.key_window()),
        )

    # The window server

    def windows(self) -> list[Window]:
        with self._request("windows"):
            windows = []
            for number, root in self.app.windows().items():
                title = root.title if self.may_record_screen else ""
                aliases = (self.app.bundle_id,)
                windows.append(Window(number, _PID, self.app.name, title, root.frame, app_aliases=aliases))
            return windows

    def bars(self) -> list[Window]:
        return []

    def bar(self, bar_id: int) -> Window | None:
        return None

    def front_window(self, windows: Sequence[Window]) -> Window:
        return windows[0]

    def takes_clicks_without_keyboard(self, window: Window) -> bool:
        return False

    def has_keyboard(self, window: Window) -> bool:
        with self._request("has_keyboard"):
            return self.app.is_in_front and self.app.key_window() == window.id

    def focused_text(self) -> str | None:
        with self._request("focused_text"):
            root = self.app.windows().get(self.app.key_window() or 0)
            if root is None:
                return None
            return next((each.value for _, each in root.walk() if each.focused), None)

    def activate(self, window: Window, call: CallContext) -> None:
        with self._request("activate_app"):
            self.app.bring_forward(None)

    def covering(self, window: Window) -> list[Rect]:
        if not self.app.is_in_front:
            return [window.frame]
        above: list[Rect] = []
        for each in self.windows():
            if each.id == window.id:
                return above
            above.append(each.frame)
        return [window.frame]

    def popups(self, window: Window) -> list[Rect]:
        return []

    def modal_over(self, window: Window) -> Window | None:
        return None

    def shows(self, point: Point) -> bool:
        return True

    def owns_point(self, window: Window, point: Point) -> bool:
        return not any(rect.contains(point) for rect in self.covering(window))

    def capture(self, window: Window, call: CallContext) -> tuple[Image, list[Rect]]:
        if not self.may_record_screen:
            raise screen_recording_denied()
        with self._request("capture"):
            root = self.app.windows().get(window.id)
            if root is None:
                raise ToolError("not_found", "The window could not be captured.", "Bring it forward.")
            return root.render(self.scale), []

    def read_words(self, image: Image) -> list[list[OcrWord]]:
        if sys.platform == "darwin":
            from macwright.gui.driver.mac import ocr

            return ocr.read_words(image)
        return rapid_ocr.read_words(image)

    def accessibility_refusal(self) -> ToolError | None:
        return None if self.may_use_accessibility else accessibility_denied()

    def wake(self, pid: int) -> float:
        return 0

    # Processes

    def launch(self, app: str, call: CallContext) -> None:
        if app.casefold() not in (self.app.name.casefold(), self.app.bundle_id.casefold()):
            raise ToolError(
                "not_found", f"The demo has no app {app!r}.", f"Use {self.app.name}, its only app."
            )
        self.app.is_running = True
        self.app.bring_forward(None)

    def open_document(self, document: str, app: str | None, call: CallContext) -> None:
        raise ToolError("unsupported", "The demo opens no file or address.", "Run without --demo.")

    def installed_apps(self, call: CallContext) -> list[InstalledApp]:
        return [InstalledApp(self.app.name, self.app.name)]

    def pid_of(self, bundle_id: str) -> int | None:
        return _PID if self.app.is_running and bundle_id == self.app.bundle_id else None

    def is_running(self, pid: int) -> bool:
        return self.app.is_running

    def quit(self, pid: int) -> bool:
        self.app.is_running = False
        return True

    # The clipboard

    def clipboard_version(self) -> Hashable:
        return self.clipboard

    def clipboard_is_secret(self) -> bool:
        return False

    def clipboard_text(self) -> str:
        return self.clipboard

    def set_clipboard_text(self, text: str, *, borrowed: bool = False) -> None:
        self.clipboard = text

    def save_clipboard(self) -> Callable[[], None]:
        return partial(self.set_clipboard_text, self.clipboard)

    # The keyboard and the mouse

    @property
    def devices(self) -> "FakePlatform":
        return self

    def check_chord(self, chord: Chord) -> None:
        """Its keyboard has every key."""

    def can_type(self, text: str) -> bool:
        return True

    def chord(self, chord: Chord) -> None:
        if chord in (Chord("v", ("cmd",)), Chord("v", ("meta",))):
            self.type_text(self.clipboard)
            return
        with self._request("key"):
            if self.app.is_in_front:
                self.app.key(chord)

    def type_text(self, text: str) -> None:
        with self._request("insert"):
            if self.app.is_in_front:
                self.app.insert(text)

    def move(self, point: Point, *, dragging: bool = False) -> None:
        self.counts["move"] += 1

    def press(self, point: Point, button: Button, number: int, modifiers: Sequence[Modifier]) -> None:
        self._pressed_at = self._clock.now()

    def release(self, point: Point, button: Button, number: int, modifiers: Sequence[Modifier]) -> None:
        with self._request("click"):
            if button != "left":
                return
            is_long = self._clock.now() - self._pressed_at >= _LONG_PRESS_SECONDS
            for widget in self._widgets_at(point):
                if is_long and widget.on_long_press:
                    widget.on_long_press()
                    return
                if widget.on_click:
                    widget.on_click()
                    return

    def scroll(self, point: Point, across: int, down: int) -> None:
        self.swipe(point, _UNITS_PER_WHEEL_STEP * down)

    def swipe(self, point: Point, down: int) -> None:
        with self._request("swipe"):
            for widget in self._widgets_at(point):
                if widget.on_swipe:
                    widget.on_swipe(down)
                    return

    def _widgets_at(self, point: Point) -> list[Widget]:
        """The widgets at the point in the frontmost window that is there, innermost first."""
        if self.app.is_in_front:
            for root in self.app.windows().values():
                if widgets := root.at_point(point):
                    return widgets
        return []
