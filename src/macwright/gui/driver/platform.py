"""The interface that a driver implements for one operating system."""

from collections.abc import Callable, Hashable, Sequence
from typing import Literal, NamedTuple, Protocol

from PIL.Image import Image

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.gui.driver.accessibility import Node
from macwright.gui.geometry import Point, Rect
from macwright.gui.keys import Chord, Modifier

Button = Literal["left", "right", "middle"]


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
    app_aliases: tuple[str, ...] = ()
    """Names of its app that are the same in every language, such as its bundle id."""

    @property
    def app_names(self) -> tuple[str, ...]:
        return (self.app, *self.app_aliases)

    @property
    def is_bar(self) -> bool:
        return is_bar_id(self.id)


def is_bar_id(window_id: int) -> bool:
    """Whether it is the id of one of `Platform.bars`. No real window has a negative id."""
    return window_id < 0


class InstalledApp(NamedTuple):
    """An app that can be launched."""

    name: str
    """As people see it, in their language."""
    launch_name: str
    """As `Platform.launch` takes it."""


class FileDialog(NamedTuple):
    """How an Open or Save dialog is given a path."""

    shortcut: str
    """It leads to the field for a path."""
    has_path_sheet: bool = False
    """That field is in a sheet of its own. Return there only goes to the path, and closes the sheet."""
    name_field: str = ""
    """The identifier of a field that takes the file's name alone. The path is then that of its folder."""
    accept_button: str = ""
    """The identifier of the button that accepts it."""
    accept_keys: tuple[str, ...] = ("enter",)
    """They accept it, if that button cannot be pressed."""


class OcrWord(NamedTuple):
    """A word that OCR found in an image."""

    text: str
    box: tuple[float, float, float, float]
    """Left, top, right and bottom, in pixels."""


class Devices(Protocol):
    """The keyboard and the mouse."""

    def check_chord(self, chord: Chord) -> None:
        """Raise an error if the chord cannot be pressed under the present keyboard layout."""

    def chord(self, chord: Chord) -> None: ...

    def can_type(self, text: str) -> bool:
        """Whether this ASCII text would arrive unchanged if it were typed key by key."""

    def type_text(self, text: str) -> None: ...

    def move(self, point: Point, *, dragging: bool = False) -> None: ...

    def press(self, point: Point, button: Button, number: int, modifiers: Sequence[Modifier]) -> None:
        """Put a mouse button down. `number` is 2 for the second click of a double click."""

    def release(self, point: Point, button: Button, number: int, modifiers: Sequence[Modifier]) -> None: ...

    def scroll(self, point: Point, across: int, down: int) -> None:
        """Turn the mouse wheel by that many steps."""

    def swipe(self, point: Point, down: int) -> None:
        """Scroll as a trackpad does, by roughly that many points."""


class Platform(Protocol):
    """Everything that the GUI tools need from an operating system."""

    can_set_text: bool
    """Whether an app takes a value that is set on one of its native fields as if it had been typed."""

    @property
    def devices(self) -> Devices: ...

    # Trees. These are queries to an app, as the methods of `Element` are.

    def window_root(self, window: Window) -> Node | None:
        """The app's own element for a window, without children."""

    def open_menus(self, pid: int) -> list[Node]:
        """An app's open menus. They may be in the tree of none of its windows."""

    def menu_bar(self, pid: int) -> Node | None:
        """An app's menu bar, if that belongs to the screen, as on a Mac."""

    def file_dialog(self, window: Window, root: Node) -> FileDialog | None:
        """None unless it is an Open or Save dialog. `root` is its tree, as it was read."""

    def hit_test(self, window: Window, page: Node, point: Point) -> list[Hashable]:
        """The `Node.key` of the element that a page has on top at a point, and of each ancestor."""

    # Windows

    def windows(self) -> list[Window]:
        """The open windows, front to back."""

    def bars(self) -> list[Window]:
        """The Dock, and each app's menu bar items, as if they were windows. Finding them may be slow."""

    def bar(self, bar_id: int) -> Window | None:
        """One of `bars`, as it is now."""

    def front_window(self, windows: Sequence[Window]) -> Window:
        """Of some windows in order from the front, the one in which the user is working, or last was."""

    def has_keyboard(self, window: Window) -> bool: ...

    def takes_clicks_without_keyboard(self, window: Window) -> bool:
        """Whether it can be clicked as it is, like the Dock or a popup. These may never get the keyboard."""

    def focused_text(self) -> str | None:
        """The value of the element that would get the next key, or None if the system does not say."""

    def activate(self, window: Window, call: CallContext) -> None:
        """Bring a window, or at least its app, to the front without using the app's accessibility tree."""

    def covering(self, window: Window) -> list[Rect]:
        """The frames of the windows that lie over a window. Some may be transparent."""

    def popups(self, window: Window) -> list[Rect]:
        """The frames of its app's open menus and dropdown lists."""

    def modal_over(self, window: Window) -> Window | None:
        """A dialog in another window that must be answered before this one takes input."""

    def shows(self, point: Point) -> bool:
        """Whether the point is on any display."""

    def owns_point(self, window: Window, point: Point) -> bool:
        """Whether a click there would reach this window or one of its menus, and not something over it."""

    def capture(self, window: Window, call: CallContext) -> tuple[Image, list[Rect]]:
        """An image of the window's frame, and the parts of it which show something else."""

    def read_words(self, image: Image) -> list[list[OcrWord]]:
        """Run OCR, and return the words of each line."""

    def accessibility_refusal(self) -> ToolError | None:
        """The error to raise if this process lacks the Accessibility permission."""

    def wake(self, pid: int) -> float:
        """Ask an app that builds its tree only on request to do so. Returns the seconds that it may take."""

    # Apps

    def launch(self, app: str, call: CallContext) -> None:
        """Start an app, or bring it forward. Raises `not_found` if there is none of that name."""

    def open_document(self, document: str, app: str | None, call: CallContext) -> None:
        """Open an absolute path or a web address in an app, or else the usual one. Raises like `launch`."""

    def installed_apps(self, call: CallContext) -> list[InstalledApp]: ...

    def pid_of(self, bundle_id: str) -> int | None: ...

    def is_running(self, pid: int) -> bool: ...

    def quit(self, pid: int) -> bool:
        """Ask an app to quit. False if this system has no way to ask, other than closing its windows."""

    # The clipboard

    def clipboard_version(self) -> Hashable:
        """A value that changes when the content does."""

    def clipboard_is_secret(self) -> bool:
        """Whether the content is marked as a secret, as password managers mark it."""

    def clipboard_text(self) -> str: ...

    def set_clipboard_text(self, text: str, *, borrowed: bool = False) -> None:
        """Put text on the clipboard. Clipboard histories are asked not to keep `borrowed` text."""

    def save_clipboard(self) -> Callable[[], None]:
        """Save the clipboard's content, and return a function that restores it."""
