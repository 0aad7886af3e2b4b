"""Observing a window: by its accessibility tree, and by OCR where the tree is blind."""

import os
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import product
from typing import Literal

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.gui.driver.accessibility import Node, children_of, has_gone, start_query
from macwright.gui.driver.platform import Platform, Window
from macwright.gui.geometry import Point, Rect
from macwright.gui.observe.blind_spots import (
    NO_PERMISSION,
    OCR_REQUESTED,
    BlindSpot,
    find_blind_spots,
    frames_of_known_text,
)
from macwright.gui.observe.ocr import OcrCache
from macwright.gui.observe.outline import OutlineItem, outline
from macwright.gui.observe.ref_store import RefStore
from macwright.gui.observe.screenshot import Screenshot
from macwright.gui.observe.tree_walk import (
    GRACE_FACTOR,
    TOO_MANY_ROWS,
    TOO_SLOW,
    TreeWalk,
    WalkLimits,
    descendants,
    slow_key,
)
from macwright.gui.observe.unlabelled import mark_icons, short_hint
from macwright.gui.results import Channel, WindowKind

OcrMode = bool | Literal["undescribed", "outside_tree", "not_timed_out"] | None
"""What OCR reads: all, nothing, or by default the blind spots.

`undescribed` is all but the text that the tree has. `outside_tree` is for a caller that goes on to read the
whole tree: only the blind spots that would remain. `not_timed_out` is the blind spots but for parts that were
too slow to answer.
"""

_WAKE_POLL_SECONDS = 0.1
_LIST_ROLES = ("table", "list")
_HINTED_ROLES = ("icon", "button", "link", "switch", "tab")
_MAX_HINTS = 100
_SAMPLE_FRACTIONS = (0, 0.25, 0.5, 0.75, 0.999)
"""How far across and down a window it is tested for being covered."""
_BRING_FORWARD = "desktop_window can bring it forward."


@dataclass
class WindowObservation:
    """What one window showed at one moment: its tree, its outline, and what could not be read."""

    window: Window
    root: Node
    items: list[OutlineItem]
    blind_spots: list[BlindSpot]
    notes: list[str] = field(default_factory=list)
    may_be_stale: bool = False
    """It is a wholly covered web page, whose browser may have stopped updating the tree."""

    @property
    def channel(self) -> Channel:
        is_from_ocr = [item.node.role == "ocr" for item in self.items]
        if not any(is_from_ocr):
            return "accessibility"
        return "ocr" if all(is_from_ocr) else "accessibility+ocr"

    @property
    def kind(self) -> WindowKind:
        if self.root.role in ("popup", "popover"):
            return "popup"
        return "dialog" if self.root.role in ("dialog", "alert") or self.window.floats else "window"

    @property
    def passwords(self) -> list[Rect]:
        """The frames of its password fields."""
        return [node.frame for node in descendants(self.root) if node.is_password and node.frame]

    @property
    def left_out(self) -> dict[str, int]:
        """How many elements' children were not read, by reason."""
        return dict(Counter(node.unread for node in descendants(self.root) if node.unread))

    def is_blind_at(self, point: Point) -> bool:
        return any(spot.region.contains(point) for spot in self.blind_spots)


class Observer:
    """Makes observations and screenshots of windows, within the limits of the settings."""

    def __init__(
        self,
        platform: Platform,
        ref_store: RefStore,
        limits: WalkLimits,
        on_observed: Callable[[WindowObservation, float], None] = lambda _observation, _began_at: None,
    ) -> None:
        self._on_observed = on_observed
        self._platform = platform
        self._ref_store = ref_store
        self._usual_limits = limits
        self.ocr_cache = OcrCache(platform.read_words)
        self._woken_pids: set[int] = set()

    @property
    def _limits(self) -> WalkLimits:
        return self._usual_limits.for_load(os.getloadavg()[0] / (os.cpu_count() or 1))

    def observe(self, window: Window, call: CallContext, *, ocr: OcrMode = None) -> WindowObservation:
        """Read a window, and give its items refs."""
        began_at = time.monotonic()
        observation = self._read_tree(window, call)
        is_frozen = observation.root.unread == TOO_SLOW
        if observation.blind_spots and not is_frozen and window.pid not in self._woken_pids:
            observation = self._wake_and_reread(observation, call)
        is_tree_sound = not any(spot.region == window.frame for spot in observation.blind_spots)
        skips_known = is_tree_sound and ocr is not True
        is_complete = not observation.blind_spots or ocr not in (False, "outside_tree")
        if ocr == "outside_tree":
            observation.blind_spots = [spot for spot in observation.blind_spots if not spot.unread]
        elif ocr == "not_timed_out":
            observation.blind_spots = [spot for spot in observation.blind_spots if spot.unread != TOO_SLOW]
        elif ocr:
            observation.blind_spots = [BlindSpot(window.frame, OCR_REQUESTED)]
        if observation.blind_spots and ocr is not False:
            self._add_ocr_text(observation, call, skips_known=skips_known)
        open_ids = [each.id for each in self._platform.windows()]
        self._ref_store.assign_refs(window.id, observation.items, open_ids)
        if is_complete:
            self._on_observed(observation, began_at)
        return observation

    def screenshot(
        self, window: Window, passwords: list[Rect], call: CallContext
    ) -> tuple[Screenshot, list[Rect]]:
        """A screenshot, and the parts that other windows cover. Those and `passwords` are painted out."""
        image, covered = self._platform.capture(window, call)
        return Screenshot(image, window.frame).masked([*covered, *passwords]), covered

    def passwords_now(self, observation: WindowObservation, call: CallContext) -> list[Rect]:
        """Where the password fields are now. The whole tree is read again only if one cannot be found."""
        fields = [node for node in descendants(observation.root) if node.is_password]
        queries = [start_query(node.handle.read) for node in fields if node.handle]
        with suppress(TimeoutError):
            nodes = [query.result(self._limits.seconds) for query in queries]
            frames = [node.frame for node in nodes if node and node.frame]
            if len(frames) == len(fields):
                return frames
        return self.observe(observation.window, call, ocr=False).passwords

    def root_of(self, window: Window) -> Node:
        """The window's node, without children. It has no handle if the app has none, or does not answer."""
        try:
            query = start_query(lambda: self._platform.window_root(window))
            return query.result(GRACE_FACTOR * self._limits.seconds) or Node("window")
        except TimeoutError:
            return Node("window", unread=TOO_SLOW)

    def _wake_and_reread(self, observation: WindowObservation, call: CallContext) -> WindowObservation:
        """Some apps build their tree only on request. Ask once, and give the tree time to appear."""
        window = observation.window
        self._woken_pids.add(window.pid)
        seconds = self._platform.wake(window.pid)
        deadline = time.monotonic() + seconds
        while observation.blind_spots and time.monotonic() < deadline:
            call.sleep(_WAKE_POLL_SECONDS)
            observation = self._read_tree(window, call)
        return observation

    def _read_tree(self, window: Window, call: CallContext) -> WindowObservation:
        if refusal := self._platform.accessibility_refusal():
            whole_window = BlindSpot(window.frame, NO_PERMISSION)
            return WindowObservation(window, Node("window"), [], [whole_window], [refusal.remedy])
        root = self._walk(window, call)
        mark_icons(root)
        items = outline(root)
        self._add_hints(items)
        observation = WindowObservation(window, root, items, find_blind_spots(root, items, window.frame))
        if any(item.node.role == "web_area" for item in items) and self._is_wholly_covered(window):
            observation.may_be_stale = True
            observation.notes.append(f"A page that is wholly covered may stop updating. {_BRING_FORWARD}")
        return observation

    def _add_hints(self, items: list[OutlineItem]) -> None:
        """Ask for the developer's names of the controls that nothing else describes."""
        bare = [item.node for item in items if item.node.role in _HINTED_ROLES and not item.label]
        handles = {node: node.handle for node in bare[:_MAX_HINTS] if node.handle}
        if handles:
            with suppress(TimeoutError):
                query = start_query(lambda: [handle.hint() for handle in handles.values()])
                for node, hint in zip(
                    handles, query.result(GRACE_FACTOR * self._limits.seconds), strict=True
                ):
                    node.hint = short_hint(hint)

    def _walk(self, window: Window, call: CallContext) -> Node:
        root = self.root_of(window)
        known_slow = self._ref_store.slow_elements(window.id)

        def children_and_menus(node: Node) -> list[Node]:
            has_menus = node is root and self._platform.has_keyboard(window)
            children = self._children_unless_too_many(node)
            if has_menus:
                children += self._platform.open_menus(window.pid)
            return children

        walk = TreeWalk(self._limits, children_and_menus, known_slow, has_gone)
        if root.handle:
            walk.fill(root, window.frame, call)
        # Only a long list stays slow. For anything else, the app was just busy for a moment.
        slow = [slow_key(node) for node in walk.unanswered if node.role in _LIST_ROLES and not node.sheet]
        if slow:
            self._ref_store.mark_slow(window.id, [*known_slow, *slow])
        return root

    def _children_unless_too_many(self, node: Node) -> list[Node]:
        # Reading ten thousand rows, nearly all unseen, would keep the app busy for half a minute.
        is_list = node.role in _LIST_ROLES and not node.sheet
        count = node.handle.child_count() if node.handle and is_list else None
        if count and count > self._limits.nodes:
            node.unread = TOO_MANY_ROWS
            return []
        return children_of(node)

    def _is_wholly_covered(self, window: Window) -> bool:
        covers = self._platform.covering(window)
        samples = (window.frame.at(across, down) for across, down in product(_SAMPLE_FRACTIONS, repeat=2))
        if not all(any(cover.contains(point) for cover in covers) for point in samples):
            return False
        return not self._platform.owns_point(window, window.frame.centre)  # The cover may be transparent.

    def _add_ocr_text(self, observation: WindowObservation, call: CallContext, *, skips_known: bool) -> None:
        """Read the blind spots by OCR. A failure is only a note, unless the tree showed nothing either."""
        regions = [spot.region for spot in observation.blind_spots]
        try:
            screenshot, covered = self.screenshot(observation.window, observation.passwords, call)
            if skips_known:
                screenshot = screenshot.blanked(frames_of_known_text(observation.items))
            phrases = [
                node for region in regions for node in self.ocr_cache.read(screenshot.cropped(region), call)
            ]
        except ToolError as error:
            call.check()
            if not observation.items:
                cause = f"Nothing can be seen: {observation.blind_spots[0].why}. {error.cause}"
                raise ToolError(error.code, cause, " ".join([*observation.notes, error.remedy])) from None
            observation.notes.append(f"The pixels could not be read. {error}")
            return
        if any(rect.intersection(region).area for rect in covered for region in regions):
            observation.notes.append(f"Other windows cover part of it. {_BRING_FORWARD}")
        leaves = [item.node for item in observation.items if not (item.node.children or item.node.unread)]
        for phrase in phrases:
            if not any(_repeats(phrase, leaf) for leaf in leaves):
                observation.root.children.append(phrase)
        observation.items = outline(observation.root)


def _repeats(phrase: Node, element: Node) -> bool:
    """Whether a phrase from OCR is only the text of an element that the tree has in the same place."""
    is_inside = phrase.frame is not None and element.contains(phrase.frame.centre)
    return is_inside and phrase.name in element.name + element.value
