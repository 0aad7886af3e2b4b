"""One observation of a window, whichever channel it came by."""

import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.gui.driver.accessibility import (
    Node,
    children_of,
    has_gone,
    open_menus,
    refreshed,
    run_in_daemon_thread,
    window_node,
)
from macwright.gui.driver.platform import Platform, Window
from macwright.gui.geometry import Rect
from macwright.gui.observe.blind_spots import BlindSpot, find_blind_spots
from macwright.gui.observe.ocr import OcrCache
from macwright.gui.observe.outline import OutlineItem, outline
from macwright.gui.observe.ref_store import RefStore
from macwright.gui.observe.screenshot import Screenshot
from macwright.gui.observe.tree_walk import (
    GRACE,
    TOO_LONG,
    TOO_SLOW,
    TreeWalk,
    WalkLimits,
    descendants,
    slow_key,
)
from macwright.gui.results import Channel, WindowKind

_WAKING_SECONDS = 3
_SPOTS = (0, 0.25, 0.5, 0.75, 0.999)


@dataclass
class WindowObservation:
    window: Window
    root: Node
    items: list[OutlineItem]
    blind_spots: list[BlindSpot]
    notes: list[str] = field(default_factory=list)
    may_be_stale: bool = False

    @property
    def channel(self) -> Channel:
        roles = {item.node.role == "ocr" for item in self.items}
        return "accessibility+ocr" if len(roles) == 2 else "ocr" if True in roles else "accessibility"

    @property
    def kind(self) -> WindowKind:
        if self.root.role == "popup":
            return "popup"
        return "dialog" if self.root.role in ("dialog", "alert") or self.window.floats else "window"

    @property
    def passwords(self) -> list[Rect]:
        return [node.frame for node in descendants(self.root) if node.is_password and node.frame]

    @property
    def left_out(self) -> dict[str, int]:
        """How many elements' children were not read, by the reason."""
        return dict(Counter(node.unread for node in descendants(self.root) if node.unread))


class Observer:
    def __init__(self, platform: Platform, ref_store: RefStore, limits: WalkLimits) -> None:
        self._platform = platform
        self._ref_store = ref_store
        self._limits = limits
        self.reader = OcrCache(platform.read_words)
        self._woken: set[int] = set()

    def observe(self, window: Window, call: CallContext, *, ocr: bool | None = None) -> WindowObservation:
        """With `ocr` None, pixels are read only where the tree is blind."""
        observation = self._by_tree(window, call)
        if observation.blind_spots and window.pid not in self._woken:
            self._woken.add(window.pid)
            deadline = time.monotonic() + _WAKING_SECONDS * self._platform.wake(window.pid)
            while observation.blind_spots and time.monotonic() < deadline:
                call.sleep(0.1)
                observation = self._by_tree(window, call)
        if ocr:
            observation.blind_spots = [BlindSpot(window.frame, "it was asked for")]
        if observation.blind_spots and ocr is not False:
            self._add_text(observation, call)
        self._ref_store.assign_refs(
            window.id, observation.items, [each.id for each in self._platform.windows()]
        )
        return observation

    def picture(
        self, window: Window, passwords: list[Rect], call: CallContext
    ) -> tuple[Screenshot, list[Rect]]:
        """With what covers it, and its password fields, painted out."""
        image, covered = self._platform.capture(window, call)
        return Screenshot(image, window.frame).masked([*covered, *passwords]), covered

    def passwords_now(self, observation: WindowObservation, call: CallContext) -> list[Rect]:
        """Asking for just those fields spares a walk, unless one of them is no longer there."""
        asked = [
            run_in_daemon_thread(partial(refreshed, node))
            for node in descendants(observation.root)
            if node.is_password
        ]
        with suppress(TimeoutError):
            nodes = [query.result(self._limits.seconds) for query in asked]
            if len(frames := [node.frame for node in nodes if node and node.frame]) == len(asked):
                return frames
        return self.observe(observation.window, call, ocr=False).passwords

    def root_of(self, window: Window) -> Node:
        """A node without a handle if the app has none, or does not answer."""
        try:
            query = run_in_daemon_thread(lambda: window_node(self._platform, window))
            return query.result(GRACE * self._limits.seconds) or Node("window")
        except TimeoutError:
            return Node("window", unread=TOO_SLOW)

    def _children_of(self, node: Node) -> list[Node]:
        # Reading ten thousand rows, nearly all unseen, would keep the app busy for half a minute.
        if (
            node.role in ("table", "list")
            and (self._platform.child_count(node.identity) or 0) > self._limits.nodes
        ):
            node.unread = TOO_LONG
            return []
        return children_of(node)

    def _by_tree(self, window: Window, call: CallContext) -> WindowObservation:
        if refusal := self._platform.accessibility_refusal():
            return WindowObservation(
                window,
                Node("window"),
                [],
                [BlindSpot(window.frame, "no Accessibility permission")],
                [refusal.remedy],
            )
        root, known_slow = self.root_of(window), self._ref_store.slow_elements(window.id)
        if root.handle:

            def children(node: Node) -> list[Node]:
                has_menus = node is root and self._platform.has_keyboard(window)
                return self._children_of(node) + (open_menus(self._platform, window.pid) if has_menus else [])

            TreeWalk(self._limits, children, known_slow, has_gone).fill(root, window.frame, call)
        # Only a long list is slow for good. Anything else was a busy moment.
        slow = [
            slow_key(node)
            for node in descendants(root)
            if node.unread == TOO_SLOW and node.role in ("table", "list")
        ]
        if set(slow) - set(known_slow):
            self._ref_store.mark_slow(window.id, slow)
        items = outline(root)
        observation = WindowObservation(window, root, items, find_blind_spots(root, items, window.frame))
        if any(item.node.role == "web_area" for item in items) and self._is_hidden(window):
            observation.may_be_stale = True
            observation.notes.append(
                "A page that is wholly covered may stop updating. desktop_window can bring it forward."
            )
        return observation

    def _is_hidden(self, window: Window) -> bool:
        covers = self._platform.covering(window)
        spots = (window.frame.at(across, down) for across in _SPOTS for down in _SPOTS)
        return all(any(cover.contains(spot) for cover in covers) for spot in spots)

    def _add_text(self, observation: WindowObservation, call: CallContext) -> None:
        try:
            screenshot, covered = self.picture(observation.window, observation.passwords, call)
            found = [
                node
                for each in observation.blind_spots
                for node in self.reader.read(screenshot.cropped(each.region))
            ]
        except ToolError as error:
            call.check()
            if not observation.items:
                cause = f"Nothing can be seen: {observation.blind_spots[0].why}. {error.cause}"
                raise ToolError(error.code, cause, " ".join([*observation.notes, error.remedy])) from None
            observation.notes.append(f"The pixels could not be read. {error}")
            return
        if any(rect.intersection(each.region).area for rect in covered for each in observation.blind_spots):
            observation.notes.append("Other windows cover part of it. desktop_window can bring it forward.")
        told = [
            item.node
            for item in observation.items
            if item.node.frame and not item.node.children and not item.node.unread
        ]
        for node in found:
            if not any(
                node.frame
                and each.frame
                and each.frame.contains(node.frame.centre)
                and node.name in each.name + each.value
                for each in told
            ):
                observation.root.children.append(node)
        observation.items = outline(observation.root)
