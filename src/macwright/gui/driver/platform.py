"""What a platform supplies: the whole edge of the desktop."""

from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple, Protocol

from PIL.Image import Image

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.gui.geometry import Point, Rect

Button = Literal["left", "right", "middle"]
NativeElement = Any
"""An `xa11y.Element`, or what stands in for one."""


class Window(NamedTuple):
    """As the window server knows it, which it does even while the app is frozen."""

    id: int
    pid: int
    app: str
    title: str
    frame: Rect
    on_screen: bool = True
    floats: bool = False
    """It stays above ordinary windows."""


class OcrWord(NamedTuple):
    text: str
    box: tuple[float, float, float, float]
    """Left, top, right and bottom, in pixels."""


class Devices(Protocol):
    """The keyboard and the mouse. Keys and modifiers have xa11y's names."""

    def chord(self, key: str, modifiers: Sequence[str]) -> None: ...

    def type_text(self, text: str) -> None: ...

    def move(self, point: Point, *, dragging: bool = False) -> None: ...

    def press(self, point: Point, button: Button, number: int, modifiers: Sequence[str]) -> None:
        """`number` is 2 for the second click of a double one."""

    def release(self, point: Point, button: Button, number: int, modifiers: Sequence[str]) -> None: ...

    def scroll(self, point: Point, across: int, down: int) -> None:
        """In wheel steps."""

    def swipe(self, point: Point, down: int) -> None:
        """As a trackpad does, by roughly that many points."""


class Platform(Protocol):
    command_key: str
    """The modifier that pastes."""

    @property
    def devices(self) -> Devices: ...

    def application(self, pid: int) -> NativeElement | None: ...

    def menu_bar(self, pid: int) -> NativeElement | None:
        """Where it belongs to the screen, as on a Mac. Only the app in front has one."""

    def windows(self) -> list[Window]:
        """Front to back."""

    def has_keyboard(self, window: Window) -> bool: ...

    def focused_text(self) -> str | None:
        """Of the one element on the whole screen that would get a key, where the system tells."""

    def activate(self, window: Window, call: CallContext) -> None:
        """Bring it, or at least its app, to the front without asking the app's accessibility tree."""

    def covering(self, window: Window) -> list[Rect]:
        """What lies over it and would take a click, apart from its own menus."""

    def shows(self, point: Point) -> bool:
        """Whether any display does."""

    def overlay_at(self, point: Point) -> int | None:
        """The process whose menu, Dock or banner would take a click there."""

    def capture(self, window: Window, call: CallContext) -> tuple[Image, list[Rect]]:
        """Its frame, and the parts of that picture which show something else."""

    def read_words(self, image: Image) -> list[list[OcrWord]]:
        """By line."""

    def accessibility_refusal(self) -> ToolError | None: ...

    def child_count(self, identity: str) -> int | None:
        """Where that is cheap to learn. xa11y reads all of an element's children, or none."""

    def wake(self, pid: int) -> bool:
        """Ask an app that builds its tree only on request to do so. True if it took the request."""

    def launch(self, app: str, call: CallContext) -> None: ...

    def pid_of(self, bundle_id: str) -> int | None: ...

    def is_running(self, pid: int) -> bool: ...

    def quit(self, pid: int) -> bool:
        """False if this system has no polite way, other than closing the app's windows."""

    def key_for(self, character: str, modifiers: Sequence[str]) -> tuple[str, bool]:
        """The key to press for this character under the present layout, and whether it needs Shift."""

    def clipboard_is_secret(self) -> bool:
        """As password managers mark it."""

    def clipboard_text(self) -> str: ...

    def set_clipboard_text(self, text: str, *, borrowed: bool = False) -> None:
        """Clipboard histories are asked not to keep `borrowed` text."""

    def save_clipboard(self) -> Callable[[], None]:
        """Returns what restores it."""
