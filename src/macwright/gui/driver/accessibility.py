"""The elements of an accessibility tree, in the one form that every driver gives them."""

from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol, TypeVar

from macwright.core.threads import run_in_daemon_thread
from macwright.gui.geometry import Point, Rect

T = TypeVar("T")
Action = Literal[
    "press",
    "focus",
    "set_value",  # Takes the text.
    "set_numeric_value",  # Takes the number.
    "move_caret_to_end",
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
    has_own_window: bool = False
    """It lies over its parent and may reach beyond it, as a sheet or a popover does."""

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
        options = (option for menu in children if menu.role == "menu" for option in children_of(menu))
        node.value = next((option.name for option in options if "selected" in option.states), "")
    return children


def has_gone(node: Node) -> bool:
    return node.handle is not None and node.handle.has_gone()


def as_name(text: str | None) -> str:
    """Text as `Node.name` holds it: on one line, without the marks of child elements."""
    return " ".join((text or "").replace(OBJECT_REPLACEMENT, "").split())
