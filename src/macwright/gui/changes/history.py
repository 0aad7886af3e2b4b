"""What earlier observations of a window have shown: which lines stay the same, and which update themselves.

Every observation is compared with the last one, which another process may have made. What differs although
nothing was done has updated itself. The state store is given frames, roles and hashes, and no readable text.
"""

import math
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from macwright.core.state import StateStore
from macwright.gui.changes.element_match import (
    ItemPair,
    comparable_role,
    comparable_text,
    match_items,
    text_without_numbers,
    title_item,
    unread_regions,
)
from macwright.gui.changes.updating_region import UpdatingRegion
from macwright.gui.driver.accessibility import Node
from macwright.gui.driver.platform import Window
from macwright.gui.geometry import Rect
from macwright.gui.observe.observer import WindowObservation
from macwright.gui.observe.outline import OutlineItem

_KEY = "desktop history"
_LAST_ACTION_KEY = (_KEY, "last action")
_KEPT_SECONDS = 3600
ENOUGH_OBSERVATIONS = 4
"""What blinks may well look the same twice, however long the pause, but hardly this many times."""
_DIGITS_AS_LETTERS = str.maketrans("0123456789", "abcdefghij")


@dataclass
class WindowHistory:
    """One window's last outline, with what is known of how it changes. Times are on the monotonic clock."""

    window: Window
    began_at: float = 0
    observed_at: float = 0
    """When the last observation began, and when it ended."""
    recent_ends: list[float] = field(default_factory=list)
    """When the last `ENOUGH_OBSERVATIONS` ended."""
    items: list[OutlineItem] = field(default_factory=list)
    """Without their text: see `_hashed`."""
    steady_since: dict[str, float] = field(default_factory=dict)
    """By ref, since when nothing but an action has changed the item."""
    blind_regions: list[Rect] = field(default_factory=list)
    regions: list[UpdatingRegion] = field(default_factory=list)
    is_settling: bool = False
    """An action has just changed it, so the next change may be that action's late effect."""
    has_still_pixels: bool = False
    """Its pixels were watched, and none changed."""

    def was_seen_often_since(self, moment: float) -> bool:
        return len(self.recent_ends) == ENOUGH_OBSERVATIONS and moment <= self.recent_ends[0]

    def last_update(self, pair: ItemPair, *, of_any_kind: bool) -> float:
        """When any region that would explain this difference last changed."""
        regions = self._explaining(pair, of_any_kind=of_any_kind)
        return max((region.changed_at[-1] for region in regions), default=-math.inf)

    def region_of(self, pair: ItemPair, *, of_any_kind: bool = False) -> UpdatingRegion | None:
        """The region whose own updates would explain this difference."""
        regions = self._explaining(pair, of_any_kind=of_any_kind)
        return max(regions, key=lambda region: len(region.changed_at), default=None)

    def _explaining(self, pair: ItemPair, *, of_any_kind: bool) -> list[UpdatingRegion]:
        return [each for each in self.regions if each.explains(pair) or (of_any_kind and each.touches(pair))]


class History:
    """Keeps each window's `WindowHistory` in the state store. Use it only under the desktop lock."""

    def __init__(self, state: StateStore, watch_seconds: float) -> None:
        self._state = state
        self.watch_seconds = watch_seconds
        """What stays the same for this long is taken not to update itself."""
        self._expects_effect = False

    def of(self, window: Window) -> WindowHistory:
        stored = self._state.get((_KEY, window.id, window.pid))
        if stored is None or stored["observed_at"] > time.monotonic():  # The computer may have restarted.
            return WindowHistory(window)
        return _from_json(window, stored)

    def save(self, history: WindowHistory) -> None:
        window = history.window
        self._state.set((_KEY, window.id, window.pid), _to_json(history), _KEPT_SECONDS)

    def note_action(self) -> None:
        """Say that something is being done, which may change any window."""
        self._state.set(_LAST_ACTION_KEY, time.monotonic(), _KEPT_SECONDS)

    @contextmanager
    def expecting_effect(self) -> Iterator[None]:
        """Within the block, any change may still be the last action's."""
        self._expects_effect = True
        try:
            yield
        finally:
            self._expects_effect = False

    def record(self, observation: WindowObservation, began_at: float) -> None:
        """Learn from how an observation differs from the last one of its window."""
        old = self.of(observation.window)
        new = WindowHistory(
            observation.window,
            began_at=began_at,
            observed_at=time.monotonic(),
            items=[_hashed(item) for item in (title_item(observation.window), *observation.items)],
            blind_regions=unread_regions(observation),
            regions=old.regions,
        )
        new.recent_ends = [*old.recent_ends, new.observed_at][-ENOUGH_OBSERVATIONS:]
        follows_action = self._expects_effect or (self._state.get(_LAST_ACTION_KEY) or 0) > old.observed_at
        pairs = match_items(old.items, new.items)
        steady_by = old.began_at - self.watch_seconds
        for pair in pairs:
            if pair.new:
                since = old.steady_since[pair.old.ref] if pair.old else new.observed_at
                # A display stays steady when an action changes it, but a counter never was. Nor is a line
                # that is built anew with nothing done, even if it comes out the same.
                is_effect = (
                    self._expects_effect and since <= steady_by and (_is_same(pair) or _is_new_value(pair))
                )
                is_untouched = _is_same(pair) and pair.items[0].ref == pair.new.ref
                new.steady_since[pair.new.ref] = since if is_untouched or is_effect else new.observed_at
        changes = [pair for pair in pairs if not _is_same(pair) and _was_read_alike(pair, old, new)]
        is_same_page = 2 * sum(map(_is_same_but_for_numbers, pairs)) >= len(new.items)
        new.has_still_pixels = old.has_still_pixels and is_same_page
        if old.items and not is_same_page and not _is_same(pairs[0]):  # It shows another document now.
            new.regions = []
        elif old.items:
            self._learn(new, changes, follows_action=follows_action, may_be_late_effect=old.is_settling)
        new.regions = [region for region in new.regions if not self._has_stopped(region, new)]
        self.save(new)

    def _has_stopped(self, region: UpdatingRegion, history: WindowHistory) -> bool:
        """Time alone shows nothing, since nobody may have been looking."""
        return region.is_overdue(self.watch_seconds) and history.was_seen_often_since(region.changed_at[-1])

    def _learn(
        self,
        history: WindowHistory,
        changes: list[ItemPair],
        *,
        follows_action: bool,
        may_be_late_effect: bool,
    ) -> None:
        for pair in changes:
            region = history.region_of(pair)
            if region and (not follows_action or region.updates_often(self.watch_seconds)):
                region.add(pair, history.observed_at)
            elif follows_action:
                history.is_settling = True
                if region:
                    region.follow(pair)
            else:
                region = UpdatingRegion.around(pair, history.observed_at)
                if region.is_only_numbers or not may_be_late_effect:
                    history.regions.append(region)


def _hashed(item: OutlineItem) -> OutlineItem:
    """A stand-in that `match_items` treats like the item: its name is a word for its words, and a number."""
    node = item.node
    states = [state for state in node.states if state != "focused" and comparable_role(item) != "text"]
    name = str(zlib.crc32(f"{text_without_numbers(item)}{states}".encode())).translate(_DIGITS_AS_LETTERS)
    if text_without_numbers(item) != comparable_text(item):
        name += str(zlib.crc32(comparable_text(item).encode()))
    return OutlineItem(Node(node.role, name, frame=node.frame), 0, item.ref, item.ref)


def _is_same(pair: ItemPair) -> bool:
    old = pair.old
    new = pair.new
    return bool(old and new and old.node.name == new.node.name and not pair.has_moved)


def _is_same_but_for_numbers(pair: ItemPair) -> bool:
    old = pair.old
    new = pair.new
    return bool(old and new and text_without_numbers(old) == text_without_numbers(new))


def _is_new_value(pair: ItemPair) -> bool:
    """Whether it is the same element still, and not another in its place."""
    old = pair.old
    new = pair.new
    return bool(old and new and old.ref == new.ref) or _is_same_but_for_numbers(pair)


def _was_read_alike(pair: ItemPair, old: WindowHistory, new: WindowHistory) -> bool:
    """False if the tree was read there only one of the two times, so that nothing need have changed."""
    if pair.old and pair.new:
        return True
    frame = pair.items[0].node.frame
    if frame is None:
        return False
    was_blind = any(region.contains(frame.centre) for region in old.blind_regions)
    return was_blind == any(region.contains(frame.centre) for region in new.blind_regions)


def _to_json(history: WindowHistory) -> dict[str, object]:
    items = [
        [item.ref, item.node.role, item.node.name, item.node.frame, history.steady_since[item.ref]]
        for item in history.items
    ]
    return {
        "corner": history.window.frame[:2],
        "began_at": history.began_at,
        "observed_at": history.observed_at,
        "recent_ends": history.recent_ends,
        "items": items,
        "blind_regions": history.blind_regions,
        "regions": [list(vars(region).values()) for region in history.regions],
        "is_settling": history.is_settling,
        "has_still_pixels": history.has_still_pixels,
    }


def _from_json(window: Window, stored: dict[str, Any]) -> WindowHistory:
    """A stored history, with its frames moved to where the window is now."""
    left, top = stored["corner"]

    def moved(frame: list[float]) -> Rect:
        x, y, width, height = frame
        return Rect(x + window.frame.x - left, y + window.frame.y - top, width, height)

    history = WindowHistory(
        window,
        began_at=stored["began_at"],
        observed_at=stored["observed_at"],
        recent_ends=stored["recent_ends"],
        blind_regions=[moved(frame) for frame in stored["blind_regions"]],
        regions=[UpdatingRegion(moved(frame), *rest) for frame, *rest in stored["regions"]],
        is_settling=stored["is_settling"],
        has_still_pixels=stored["has_still_pixels"],
    )
    for ref, role, name, frame, steady_since in stored["items"]:
        history.items.append(OutlineItem(Node(role, name, frame=frame and moved(frame)), 0, ref, ref))
        history.steady_since[ref] = steady_since
    return history
