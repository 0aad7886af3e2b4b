"""A stand-in for the desktop's edge: a Mac that runs one stand-in app."""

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


class FakeApp(Protocol):
    name: str
    bundle_id: str
    is_running: bool
    is_in_front: bool

    def catch_up(self, event: str) -> None:
        """Do what has come due. It is told what is about to be asked of it, so that it can misbehave then."""

    def windows(self) -> dict[int, Widget]:
        """Front to back."""

    def key_window(self) -> int | None: ...

    def bring_forward(self, window_id: int | None) -> None: ...

    def menu_bar(self) -> Widget: ...

    def key(self, key: str, modifiers: Sequence[str]) -> None: ...

    def insert(self, text: str) -> None: ...


class SimulatedClock(Clock):
    """Time passes only by waiting, so that a test of delays takes none."""

    def __init__(self) -> None:
        self._seconds = 0.0

    def now(self) -> float:
        return self._seconds

    def sleep(self, seconds: float, call: CallContext) -> None:
        self._seconds += seconds
        call.check()


@dataclass(frozen=True)
class FakeElement:
    """Like xa11y's, a snapshot whose methods ask again."""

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
    command_key = "Meta"

    def __init__(self, app: FakeApp, clock: Clock, scale: int = 2) -> None:
        self.app, self._clock, self.scale = app, clock, scale
        self.may_use_accessibility = self.may_record_screen = True
        self.clipboard = ""
        self.counts = Counter[str]()
        self._pressed_at = 0.0
        self._lock = threading.RLock()

    @contextmanager
    def _asked(self, event: str) -> Iterator[None]:
        with self._lock:
            self.counts[event] += 1
            self.app.catch_up(event)
            yield

    # The tree

    def application(self, pid: int) -> FakeElement | None:
        return self._element("app", Widget("application", Rect(0, 0, 0, 0)))

    def menu_bar(self, pid: int) -> FakeElement | None:
        return self._element("menu", self.app.menu_bar()) if self.app.is_in_front else None

    def children_at(self, path: str) -> list[FakeElement]:
        with self._asked("children"):
            if path == "app":
                found = [(str(number), root) for number, root in self.app.windows().items()]
            else:
                found = [(child.path_under(path), child) for child in self._widget(path).children]
            self.counts["nodes"] += len(found)
            return [self._element(*each) for each in found]

    def parent_of(self, path: str) -> FakeElement | None:
        """None for an element that has gone, as with xa11y."""
        with self._asked("parent"):
            for at, widget in self._tree_around(path):
                if any(child.path_under(at) == path for child in widget.children):
                    return self._element(at, widget)
            return None

    def perform(self, path: str, action: str, *arguments: Any) -> None:
        with self._asked(action):
            if action == "activate":
                return self.app.bring_forward(int(path))
            widget = self._widget(path)
            if action not in widget.actions:
                raise xa11y.ActionNotSupportedError(action)
            return widget.actions[action](*arguments)

    def _widget(self, path: str) -> Widget:
        if (found := next((each for at, each in self._tree_around(path) if at == path), None)) is None:
            raise xa11y.PlatformError("-25202")
        return found

    def _tree_around(self, path: str) -> Iterator[tuple[str, Widget]]:
        top = path.partition("/")[0]
        if root := self.app.menu_bar() if top == "menu" else self.app.windows().get(int(top)):
            yield from root.walk(top)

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
        with self._asked("windows"):
            return [
                Window(number, _PID, self.app.name, root.title * self.may_record_screen, root.frame)
                for number, root in self.app.windows().items()
            ]

    def has_keyboard(self, window: Window) -> bool:
        with self._asked("has_keyboard"):
            return self.app.is_in_front and self.app.key_window() == window.id

    def focused_text(self) -> str | None:
        with self._asked("focused_text"):
            root = self.app.windows().get(self.app.key_window() or 0)
            return next((each.value for _, each in root.walk() if each.focused), None) if root else None

    def activate(self, window: Window, call: CallContext) -> None:
        with self._asked("activate_app"):
            self.app.bring_forward(None)

    def covering(self, window: Window) -> list[Rect]:
        above: list[Rect] = []
        for each in self.windows() if self.app.is_in_front else ():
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
        with self._asked("capture"):
            if (root := self.app.windows().get(window.id)) is None:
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
            raise ToolError("not_found", f"The demo has no app {app!r}.", f"It has only {self.app.name}.")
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
            return self.type_text(self.clipboard)
        with self._asked("key"):
            return self.app.key(key, modifiers) if self.app.is_in_front else None

    def type_text(self, text: str) -> None:
        with self._asked("insert"):
            return self.app.insert(text) if self.app.is_in_front else None

    def move(self, point: Point, *, dragging: bool = False) -> None:
        self.counts["move"] += 1

    def press(self, point: Point, button: Button, number: int, modifiers: Sequence[str]) -> None:
        self._pressed_at = self._clock.now()

    def release(self, point: Point, button: Button, number: int, modifiers: Sequence[str]) -> None:
        with self._asked("click"):
            is_long = self._clock.now() - self._pressed_at >= _LONG_PRESS_SECONDS
            handlers = ((is_long and each.on_long_press) or each.on_click for each in self._under(point))
            if button == "left" and (handler := next(filter(None, handlers), None)):
                handler()

    def scroll(self, point: Point, across: int, down: int) -> None:
        self.swipe(point, 40 * down)

    def swipe(self, point: Point, down: int) -> None:
        with self._asked("swipe"):
            if handler := next((each.on_swipe for each in self._under(point) if each.on_swipe), None):
                handler(down)

    def _under(self, point: Point) -> list[Widget]:
        roots = self.app.windows().values() if self.app.is_in_front else ()
        return next(filter(None, (root.under(point) for root in roots)), [])
