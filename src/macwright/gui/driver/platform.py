"""The interface that a driver implements for one operating system."""

from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple, Protocol

from PIL.Image import Image

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.gui.geometry import Point, Rect

Button = Literal["left", "right", "middle"]
NativeElement = Any
"""An `xa11y.Element`, or a fake of one."""


class Window(NamedTuple):
    """A window as the window server reports it, which it does even while the app is frozen."""

    id: int
    pid: int
    app: str
    title: str
    frame: Rect
    on_screen: bool = True
    floats: bool = False
    """It stays above ordinary windows."""


class OcrWord(NamedTuple):
    """A word that OCR found in an image."""

    text: str
    box: tuple[float, float, float, float]
    """Left, top, right and bottom, in pixels."""


class Devices(Protocol):
    """The keyboard and the mouse. Keys and modifiers have xa11y's names."""

    def chord(self, key: str, modifiers: Sequence[str]) -> None: ...

    def type_text(self, text: str) -> None: ...

    def move(self, point: Point, *, dragging: bool = False) -> None: ...

    def press(self, point: Point, button: Button, number: int, modifiers: Sequence[str]) -> None:
        """Put a mouse button down. `number` is 2 for the second click of a double click."""

    def release(self, point: Point, button: Button, number: int, modifiers: Sequence[str]) -> None: ...

    def scroll(self, point: Point, across: int, down: int) -> None:
        """Turn the mouse wheel by that many steps."""

    def swipe(self, point: Point, down: int) -> None:
        """Scroll as a trackpad does, by roughly that many points."""


class Platform(Protocol):
    """Everything that the GUI tools need from an operating system."""

    command_key: str
    """The modifier that pastes."""

    @property
    def devices(self) -> Devices: ...

    def application(self, pid: int) -> NativeElement | None: ...

    def menu_bar(self, pid: int) -> NativeElement | None:
        """An app's menu bar, if that belongs to the screen, as on a Mac. Only the front app has one."""

    def windows(self) -> list[Window]:
        """The open windows, front to back."""

    def has_keyboard(self, window: Window) -> bool: ...

    def focused_text(self) -> str | None:
        """The value of the element that would get the next key, or None if the system does not say."""

    def activate(self, window: Window, call: CallContext) -> None:
        """Bring a window, or at least its app, to the front without using the app's accessibility tree."""

    def covering(self, window: Window) -> list[Rect]:
        """The frames of whatever lies over a window and would take a click, apart from its own menus."""

    def shows(self, point: Point) -> bool:
        """Whether the point is on any display."""

    def overlay_at(self, point: Point) -> int | None:
        """The process whose menu, Dock or banner would take a click there."""

    def capture(self, window: Window, call: CallContext) -> tuple[Image, list[Rect]]:
        """An image of the window's frame, and the parts of it which show something else."""

    def read_words(self, image: Image) -> list[list[OcrWord]]:
        """Run OCR, and return the words of each line."""

    def accessibility_refusal(self) -> ToolError | None:
        """The error to raise if this process lacks the Accessibility permission."""

    def child_count(self, identity: str) -> int | None:
        """How many children an element has, if that is cheap to learn. xa11y can only read them all."""

    def wake(self, pid: int) -> bool:
        """Ask an app that builds its tree only on request to do so. True if it took the request."""

    def launch(self, app: str, call: CallContext) -> None: ...

    def pid_of(self, bundle_id: str) -> int | None: ...

    def is_running(self, pid: int) -> bool: ...

    def quit(self, pid: int) -> bool:
        """Ask an app to quit. False if this system has no way to ask, other than closing its windows."""

    def key_for(self, character: str, modifiers: Sequence[str]) -> tuple[str, bool]:
        """The key to press for this character under the present layout, and whether it needs Shift."""

    def clipboard_is_secret(self) -> bool:
        """Whether the content is marked as a secret, as password managers mark it."""

    def clipboard_text(self) -> str: ...

    def set_clipboard_text(self, text: str, *, borrowed: bool = False) -> None:
        """Put text on the clipboard. Clipboard histories are asked not to keep `borrowed` text."""

    def save_clipboard(self) -> Callable[[], None]:
        """Save the clipboard's content, and return a function that restores it."""
