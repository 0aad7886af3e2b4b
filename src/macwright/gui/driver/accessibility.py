"""The elements of an accessibility tree, in the one form that every driver gives them."""

from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, Protocol, TypeVar

from macwright.core.threads import run_in_daemon_thread
from macwright.gui.cell_addresses import CellPosition, CellRange
from macwright.gui.geometry import Point, Rect

T = TypeVar("T")
Action = Literal[
    "press",
    "choose",  # For an option of a dropdown.
    "focus",
    "set_value",  # Takes the text.
    "set_numeric_value",  # Takes the number.
    "move_caret_to_end",
    "scroll_into_view",
    "set_scroll_position",  # For a scroll bar. Takes a number from 0 to 1.
    "activate",  # This and the rest are for windows.
    "move_to",  # Takes x and y.
    "resize_to",  # Takes the width and the height.
    "close",
]
OBJECT_REPLACEMENT = "\ufffc"
"""Marks the place of a child element in its parent's text."""


class Element(Protocol):
    """A driver's link to one element of an app.

    Each method is a query to the app. If the app is frozen, it may never return, or may raise
    `TimeoutError`. So call it through `start_query`.
    """

    def children(self) -> list["Node"]:
        """Its children, or none if it has gone. A long list's rows that are off screen may be left out."""

    def contents(self, start: int) -> Iterator[tuple[int, "Node"]]:
        """Every child from that index on, also off screen, with its index and its markup.

        A node that comes with `children` needs no further query. Stopping early saves reading the rest.
        """

    def hint(self) -> str:
        """What its developer called it, such as its id, its classes or its picture's address."""

    def child_count(self) -> int | None:
        """How many children `children` would read, if that is cheap to learn."""

    def children_from_end(self) -> Iterator[tuple[int, "Node"]]:
        """Every child with its index, last first. Stopping early may save reading the rest."""

    def has_gone(self) -> bool:
        """Whether its app has dropped it."""

    def read(self) -> "Node | None":
        """The element as it is now, without children. None if it cannot be found again."""

    def perform(self, action: Action, *arguments: Any) -> bool:
        """Ask it to act. False only if it surely did nothing."""


class Sheet(Protocol):
    """A spreadsheet's grid. Its methods are queries to the app, as those of `Element` are.

    The children of its element are the cells on screen that hold something, each named by its address.
    """

    def last_cell(self) -> CellPosition:
        """A cell below and right of which nothing is filled in."""

    def readable_cells(self) -> CellRange | None:
        """The cells on screen, if the app may have others and does not give them."""

    def texts(self, positions: list[CellPosition]) -> list[str | None]:
        """What these cells show, with None for each that the app does not give."""

    def cell(self, position: CellPosition) -> "Node | None": ...


@dataclass(eq=False)
class Node:
    """One element of an accessibility tree as it was read, or one phrase from OCR (with the role `ocr`)."""

    role: str
    name: str = ""
    value: str = ""
    frame: Rect | None = None
    """An element that has a position and no size has an empty frame there."""
    states: tuple[str, ...] = ()
    actions: tuple[str, ...] = ()
    visible: bool = True
    identity: str = ""
    """Unique to this element while it exists, even to another process, where the system has such a thing."""
    handle: Element | None = None
    children: list["Node"] = field(default_factory=list)
    unread: str = ""
    """Why its children were not read: one of the reasons in observe/tree_walk.py."""
    scrolls: bool = False
    hidden_length: int = 0
    """The length of a password, whose value is never kept."""
    token: Hashable = None
    """In place of an identity: equal for two reads of one element, but only within this process."""
    identifier: str = ""
    """The name that the app's developer gave it. It need not be unique."""
    exact_title: str = ""
    """Its title with its line breaks, which `name` has lost."""
    exact_value: str = ""
    """Its value with the marks of attachments, which `value` has lost."""
    is_main: bool = False
    """It is its app's main window."""
    document: Path | None = None
    """Of a window: the file that it shows, if its app tells."""
    has_own_window: bool = False
    """It lies over its parent and may reach beyond it, as a sheet or a popover does."""
    is_leaf: bool = False
    """It is known to have no children, so a walk need not ask."""
    takes_text: bool = False
    """Of a combo box: text can be typed into it, and not only chosen."""
    sheet: Sheet | None = None
    """Its grid, if it is a spreadsheet."""
    scroll_position: float | None = None
    """Of a scroll bar that can move: from 0 at its start to 1 at its end."""
    off_screen: set[str] = field(default_factory=set)
    """The sides on which it holds more than it shows. A walk sets them."""
    hint: str = ""
    """A word that may tell what an element without a label is for. An observation sets it."""

    # Markup. Only `Element.contents` need give it.
    level: int = 0
    """A heading's rank, or how deep a row of an outline is nested."""
    url: str = ""
    """Where a link leads."""
    column: int | None = None
    """Of a cell. It is not its index where other cells span rows or columns."""
    is_inline: bool = False
    """It is a group within a line of text."""
    is_preformatted: bool = False

    @property
    def key(self) -> Hashable:
        """Equal for two readings of one element, as far as its app tells."""
        return self.identity or self.token or self

    @property
    def is_password(self) -> bool:
        return self.role == "password"

    @property
    def has_size(self) -> bool:
        return self.frame is not None and self.frame.area > 0

    def contains(self, point: Point) -> bool:
        return self.frame is not None and self.frame.contains(point)


def start_query(query: Callable[[], T]) -> Future[T]:
    """Query an app on a thread that is left behind if it never answers, since that cannot be interrupted."""
    return run_in_daemon_thread(query, "accessibility")


def children_of(node: Node) -> list[Node]:
    """Read a node's children. A combo box without a value is given that of its selected option."""
    children = node.handle.children() if node.handle else []
    if node.role == "combo_box" and not node.value:
        options = (option for menu in children if menu.role == "menu" for option in _options_in(menu))
        node.value = next((option.name for option in options if "selected" in option.states), "")
    return children


def _options_in(menu: Node) -> Iterator[Node]:
    for child in children_of(menu):
        yield from children_of(child) if child.role == "group" else [child]


def has_gone(node: Node) -> bool:
    return node.handle is not None and node.handle.has_gone()


def as_name(text: str | None) -> str:
    """Text as `Node.name` holds it: on one line, without the marks of child elements."""
    return " ".join((text or "").replace(OBJECT_REPLACEMENT, "").split())
