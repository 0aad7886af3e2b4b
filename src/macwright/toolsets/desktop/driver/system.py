"""What a platform must supply beside xa11y."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from PIL.Image import Image

from macwright.core.call import Call
from macwright.core.errors import ToolError
from macwright.toolsets.desktop.geometry import Rect


class Window(NamedTuple):
    """As the window server knows it, which it does even while the app is frozen."""

    id: int
    pid: int
    app: str
    title: str
    frame: Rect
    on_screen: bool = True


class Word(NamedTuple):
    text: str
    box: tuple[float, float, float, float]
    """Left, top, right and bottom, in pixels."""


class System(Protocol):
    command_key: str
    """xa11y's name for the modifier that pastes."""

    def windows(self) -> list[Window]:
        """Front to back."""

    def has_keyboard(self, window: Window) -> bool: ...

    def activate(self, window: Window, call: Call) -> None:
        """Bring it, or at least its app, to the front without asking the app's accessibility tree."""

    def covering(self, window: Window) -> list[Rect]:
        """What lies over it and would take a click, apart from its own menus."""

    def capture(self, window: Window, call: Call) -> tuple[Image, list[Rect]]:
        """Its frame, and the parts of that picture which show something else."""

    def read_words(self, image: Image) -> list[list[Word]]:
        """By line."""

    def accessibility_refusal(self) -> ToolError | None: ...

    def child_count(self, identity: str) -> int | None:
        """Where that is cheap to learn. xa11y reads all of an element's children, or none."""

    def wake(self, pid: int) -> bool:
        """Ask an app that builds its tree only on request to do so. True if it took the request."""

    def launch(self, app: str, call: Call) -> None: ...

    def quit(self, pid: int) -> bool:
        """False if this system has no polite way, other than closing the app's windows."""

    def key_for(self, character: str, modifiers: Sequence[str]) -> str:
        """The key that xa11y must be told to press for this character, under the present layout."""

    def clipboard_text(self) -> str: ...

    def set_clipboard_text(self, text: str) -> None: ...

    def save_clipboard(self) -> Callable[[], None]:
        """Returns what restores it."""
