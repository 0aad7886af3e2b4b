"""A fake of the platform adapter: a Mac that runs one fake app."""

import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol

import xa11y
from PIL.Image import Image

from macwright.core.clock import Clock
from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.demo.fake_widgets import Widget
from macwright.gui.driver import rapid_ocr
from macwright.gui.driver.platform import Button, OcrWord, Window
from macwright.gui.geometry import Point, Rect
from macwright.macos.permissions import accessibility_denied, screen_recording_denied

_PID = 4242
_LONG_PRESS_SECONDS = 1.0
_UNITS_PER_WHEEL_STEP = 40
_AX_INVALID_ELEMENT = "-25202"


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

    def key(self, key: str, modifiers: Sequence[str]) -> None: ...

    def insert(self, text: str) -> None: ...


@dataclass(frozen=True)
class FakeElement:
    """A fake of xa11y's element: its fields are a snapshot, and its methods query the app again."""

    desktop: "FakePlatform"
    path: str
    role: str
    name: str | None
    value: str | None
    stable_id: str | None
    bounds: Rect
    raw: dict[str, object]
    actions: list[str]
    focused: bool
    checked: str | None
    active: bool
    description = selected = expanded = modal = editable = focusable = None
    enabled = visible = True

    def children(self) -> list["FakeElement"]:
        return self.desktop.children_at(self.path)

    def parent(self) -> "FakeElement | None":
        return self.desktop.parent_of(self.path)

    def __getattr__(self, action: str) -> Callable[..., None]:
        if action.startswith("_"):
            raise AttributeError(action)
        return partial(self.desktop.perform, self.path, action)


class FakePlatform:
    """The accessibility API, window server, clipboard, keyboard and mouse of a Mac that runs one app.

    `counts` and the two `may_` switches, which withhold a permission, are here for tests.
    """

    command_key = "Meta"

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

    def application(self, pid: int) -> FakeElement | None:
        return self._element("app", Widget("application", Rect(0, 0, 0, 0)))

    def menu_bar(self, pid: int) -> FakeElement | None:
        return self._element("menu", self.app.menu_bar()) if self.app.is_in_front else None

    def children_at(self, path: str) -> list[FakeElement]:
        with self._request("children"):
            if path == "app":
                found = [(str(number), root) for number, root in self.app.windows().items()]
            else:
                found = [(child.path_under(path), child) for child in self._widget(path).children]
            self.counts["nodes"] += len(found)
            return [self._element(*each) for each in found]

    def parent_of(self, path: str) -> FakeElement | None:
        """The element's parent. As in xa11y, it is None if the element has gone."""
        with self._request("parent"):
            for at, widget in self._widgets_towards(path):
                if any(child.path_under(at) == path for child in widget.children):
                    return self._element(at, widget)
            return None

    def perform(self, path: str, action: str, *arguments: Any) -> None:
        with self._request(action):
            if action == "activate":
                return self.app.bring_forward(int(path))
            widget = self._widget(path)
            if action not in widget.actions:
                raise xa11y.ActionNotSupportedError(action)
            return widget.actions[action](*arguments)

    def _widget(self, path: str) -> Widget:
        for at, widget in self._widgets_towards(path):
            if at == path:
                return widget
        raise xa11y.PlatformError(_AX_INVALID_ELEMENT)

    def _widgets_towards(self, path: str) -> Iterator[tuple[str, Widget]]:
        top = path.partition("/")[0]
        root = self.app.menu_bar() if top == "menu" else self.app.windows().get(int(top))
        if root:
            yield from root.walk_towards(path, top)

    def _element(self, path: str, widget: Widget) -> FakeElement:
        raw = {"ax_subrole": widget.subrole, "AXTitle": widget.title or None, "AXValue": widget.value}
        return FakeElement(
            self,
            path,
            widget.role,
            name=widget.title or (widget.value if widget.role == "static_text" else None),
            value=widget.value,
            stable_id=widget.identifier or None,
            bounds=widget.frame,
            raw={name: value for name, value in raw.items() if value is not None},
            actions=list(widget.actions),
            focused=widget.focused,
            checked={True: "on", False: "off", None: None}[widget.checked],
            active=path == str(self.app.key_window()),
        )

    # The window server

    def windows(self) -> list[Window]:
        with self._request("windows"):
            windows = []
            for number, root in self.app.windows().items():
                title = root.title if self.may_record_screen else ""
                windows.append(Window(number, _PID, self.app.name, title, root.frame))
            return windows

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

    def shows(self, point: Point) -> bool:
        return True

    def overlay_at(self, point: Point) -> int | None:
        return None

    def capture(self, window: Window, call: CallContext) -> tuple[Image, list[Rect]]:
        if not self.may_record_screen:
            raise screen_recording_denied()
        with self._request("capture"):
            root = self.app.windows().get(window.id)
            if root is None:
                raise ToolError("not_found", "The window could not be captured.", "Bring it forward.")
            return root.render(self.scale), []

    def read_words(self, image: Image) -> list[list[OcrWord]]:
        return rapid_ocr.read_words(image)

    def accessibility_refusal(self) -> ToolError | None:
        return None if self.may_use_accessibility else accessibility_denied()

    def child_count(self, identity: str) -> int | None:
        return None

    def wake(self, pid: int) -> bool:
        return False

    # Processes

    def launch(self, app: str, call: CallContext) -> None:
        if app.casefold() not in (self.app.name.casefold(), self.app.bundle_id.casefold()):
            raise ToolError(
                "not_found", f"The demo has no app {app!r}.", f"Use {self.app.name}, its only app."
            )
        self.app.is_running = True
        self.app.bring_forward(None)

    def pid_of(self, bundle_id: str) -> int | None:
        return _PID if self.app.is_running and bundle_id == self.app.bundle_id else None

    def is_running(self, pid: int) -> bool:
        return self.app.is_running

    def quit(self, pid: int) -> bool:
        self.app.is_running = False
        return True

    # The clipboard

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

    def key_for(self, character: str, modifiers: Sequence[str]) -> tuple[str, bool]:
        return character.lower(), character.isupper()

    def chord(self, key: str, modifiers: Sequence[str]) -> None:
        if (key, list(modifiers)) == ("v", ["Meta"]):
            self.type_text(self.clipboard)
            return
        with self._request("key"):
            if self.app.is_in_front:
                self.app.key(key, modifiers)

    def type_text(self, text: str) -> None:
        with self._request("insert"):
            if self.app.is_in_front:
                self.app.insert(text)

    def move(self, point: Point, *, dragging: bool = False) -> None:
        self.counts["move"] += 1

    def press(self, point: Point, button: Button, number: int, modifiers: Sequence[str]) -> None:
        self._pressed_at = self._clock.now()

    def release(self, point: Point, button: Button, number: int, modifiers: Sequence[str]) -> None:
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
