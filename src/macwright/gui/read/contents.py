"""Fetching an element's contents from its app, as far as a reader asks for them."""

import threading
import time
from collections.abc import Hashable, Iterator
from concurrent.futures import wait
from dataclasses import replace
from itertools import islice
from typing import Generic, NamedTuple, TypeVar

from macwright.core.context import CallContext
from macwright.gui.driver.accessibility import Node, start_query

T = TypeVar("T")
MAX_DEPTH = 120
_POLL_SECONDS = 0.05
_NEVER_CONTENT = ("scroll_bar", "separator", "title_bar_button", "menu_bar", "menu")


class _StoppedError(Exception):
    """Nobody waits for the reading any more."""


class Gathered(NamedTuple, Generic[T]):
    """What a reading gave in the time that it had."""

    found: list[T]
    is_cut_short: bool
    """The time ran out, or the app stopped answering."""


class Contents:
    """One reading of a tree. Its queries may never return, so they all run within `gather`."""

    def __init__(self) -> None:
        self.notes: dict[str, None] = {}
        """What could not be read, in order and without repeats."""
        self._stop = threading.Event()
        self._ancestors: dict[Node, tuple[Hashable, ...]] = {}

    def gather(self, reading: Iterator[T], seconds: float, call: CallContext) -> Gathered[T]:
        """Run a reading on a thread that can be abandoned."""
        found: list[T] = []

        def run() -> None:
            for each in reading:
                found.append(each)

        query = start_query(run)
        deadline = time.monotonic() + call.clamp(seconds)
        try:
            while not wait([query], _POLL_SECONDS).done and time.monotonic() < deadline:
                call.check()
            query.result(0)
        except TimeoutError:
            return Gathered(found[:], is_cut_short=True)
        finally:
            self._stop.set()
        return Gathered(found, is_cut_short=False)

    def check(self) -> None:
        """End the reading if it has been abandoned."""
        if self._stop.is_set():
            raise _StoppedError

    def of(self, node: Node, start: int = 0) -> Iterator[tuple[int, Node]]:
        """The node's children from an index on, each with its index. A password field has none."""
        lineage = (node.key, *self._ancestors.get(node, ()))
        if len(lineage) > MAX_DEPTH:
            self.notes[f"What is nested over {MAX_DEPTH} deep was not read."] = None
        elif not node.is_password:
            for index, child in self._fetch(node, start):
                self.check()
                if child.visible and child.role not in _NEVER_CONTENT and child.key not in lineage:
                    self._ancestors[child] = lineage
                    yield index, child

    def _fetch(self, node: Node, start: int) -> Iterator[tuple[int, Node]]:
        self.check()
        if node.children or node.handle is None:
            return islice(enumerate(node.children), start, None)
        return node.handle.contents(start)


def unread(node: Node) -> Node:
    """A node of an observation without its children, which are only those on screen."""
    return replace(node, children=[]) if node.handle else node
