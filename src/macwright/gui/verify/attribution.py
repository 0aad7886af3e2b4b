"""Telling the differences that an action made from those that a window makes by itself.

What earlier observations showed usually decides that at once. Otherwise the window is watched: a difference
is the action's if it then stays as it is.
"""

import math
import time
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, repeat

from macwright.core.context import CallContext
from macwright.gui.changes.element_match import ItemPair
from macwright.gui.changes.history import ENOUGH_OBSERVATIONS, WindowHistory
from macwright.gui.changes.self_updating import is_renumbered
from macwright.gui.changes.updating_region import UpdatingRegion
from macwright.gui.desktop import Desktop
from macwright.gui.geometry import Rect
from macwright.gui.observe.outline import CONTROL_ROLES, EDITABLE_ROLES, OutlineItem
from macwright.gui.targets import Target
from macwright.gui.verify.capture import Capture, capture_again
from macwright.gui.verify.tree_diff import TreeDiff

_OPENED_BY_USER_ROLES = ("dialog", "menu", "popover")
_SET_BY_USER_ROLES = ("slider", "combo_box", "spin_button")
_TOGGLED_STATES = frozenset(("checked", "mixed", "selected", "expanded"))
_FIRST_PAUSES = (0.07, 0.11, 0.17)
_LATER_PAUSE = 0.26
"""Pauses are fractions of the time to watch. They are uneven, so as not to keep step with what blinks."""
_MAX_WATCHES = 4
"""One action is watched for at most this many times the time to watch."""
_SLOWER_FACTOR = 3
"""The next observation may take this many times as long as the last."""
_BOTTOM_FRACTION = 0.2
_MANY_LINES = 8
"""More than blink together."""


class Attribution:
    """Judges the differences that follow one action. Create it just before acting."""

    def __init__(self, desktop: Desktop, target: Target, call: CallContext) -> None:
        self._desktop = desktop
        self._target = target
        self._call = call
        self._watch_seconds = desktop.history.watch_seconds
        self._acted_at = time.monotonic()
        self._before = desktop.history.of(target.observation.window)
        self._latest = self._before
        self._blocks: dict[str, Sequence[OutlineItem]] = {}
        """By ref, the block that each line is in by now. A feed may have grown far past one of its lines."""
        self._watch_until: float | None = None
        self._observations = 0
        desktop.history.note_action()

    @property
    def updating_frames(self) -> list[Rect]:
        regions = self._latest.regions
        return [region.frame for region in regions if region.keeps_updating(self._watch_seconds)]

    def sorted_out(self, diff: TreeDiff) -> TreeDiff:
        """The diff, with what is known to update itself moved to `ticking`."""
        self._latest = self._desktop.history.of(diff.after.observation.window)
        self._blocks = {pair.items[-1].ref: pair.block for pair in diff.differences}
        diff = diff.with_ticking([pair for pair in diff.differences if self._keeps_updating(pair, diff)])
        if not self._latest.regions:
            return diff
        # A walk of a window that rebuilds itself can miss a line without knowing.
        return diff.without([pair for pair in diff.differences if diff.is_invisible(pair)])

    def is_sure(self, diff: TreeDiff) -> bool:
        """Whether any difference is the action's, as far as can be told without watching."""
        pairs = [pair for pair in diff.differences if self._region_of(pair, diff) is None]
        if diff.is_torn or self._latest.regions:  # Whatever updates itself may have repainted a missed line.
            pairs = [pair for pair in pairs if not diff.is_uncertain(pair)]
        if any(map(self._is_toggle, diff.differences)) or any(self._is_direct(pair, diff) for pair in pairs):
            return True
        if not self._watch_seconds:
            return bool(pairs)
        pairs = [pair for pair in pairs if not any(each.is_beside(pair) for each in self._latest.regions)]
        steady_by = self._before.began_at - self._watch_seconds
        since = {pair: self._steady_since(pair, diff) for pair in pairs}
        steady = [pair for pair in pairs if since[pair] <= steady_by]
        if len(steady) >= _MANY_LINES or any(map(is_renumbered, steady)):
            return True
        return any(self._before.was_seen_often_since(since[pair]) for pair in steady)

    def may_have_stopped(self, diff: TreeDiff) -> list[ItemPair]:
        """The differences that were put down to a region which has not been seen to update since."""
        if diff.after.observation.may_be_stale:
            return []
        regions = {pair: self._region_of(pair, diff) for pair in diff.ticking}
        return [pair for pair, region in regions.items() if region and not self._still_updates(region)]

    def watch(self, diff: TreeDiff, doubtful: list[ItemPair]) -> tuple[TreeDiff | None, bool]:
        """Observe until one of the differences has stayed as it is, or all have gone on changing.

        Returns the diff to report, or None if the window closed, and whether it shows the action's effect.
        """
        began = time.monotonic()
        if self._watch_until is None:
            self._watch_until = began + _MAX_WATCHES * self._watch_seconds
        self._latest.is_settling = False  # From here on, every change must be counted.
        self._desktop.history.save(self._latest)
        latest = diff
        for pause in chain(_FIRST_PAUSES, repeat(_LATER_PAUSE)):
            # However slow the computer is, the window is observed equally often if the call has time.
            is_over = self._observations >= 2 * ENOUGH_OBSERVATIONS and time.monotonic() > self._watch_until
            if not doubtful or is_over or not has_time_to_observe(self._latest, self._call):
                break
            self._call.sleep(pause * self._watch_seconds)
            self._observations += 1
            observed_at = time.monotonic()
            later = capture_again(self._desktop, diff.before, self._call)
            if later is None:
                return None, True
            latest = self.sorted_out(diff.up_to(later))
            doubtful = [pair for pair in doubtful if not _was_misread(pair, diff, later)]
            steady = [pair for pair in doubtful if self._has_stayed(pair, diff, began, observed_at)]
            if steady and (effect := self._effect(diff, steady, latest)):
                return effect, True
            doubtful = [pair for pair in doubtful if pair not in steady and not self._goes_on(pair, diff)]
        return latest, False

    def _effect(self, diff: TreeDiff, steady: list[ItemPair], latest: TreeDiff) -> TreeDiff | None:
        """The diff that shows differences which did not go on changing. None if they came to nothing."""
        stopped = [region for pair in steady if (region := self._region_of(pair, diff))]
        self._latest.regions = [region for region in self._latest.regions if region not in stopped]
        self._desktop.history.save(self._latest)
        latest = self.sorted_out(diff.up_to(latest.after))
        if any(map(latest.still_shows, steady)):
            return latest
        # A message may show for a moment. But a line that went and came back was only missed or rebuilt.
        if any(pair.new and pair in diff.differences and not diff.is_uncertain(pair) for pair in steady):
            return diff.with_ticking([pair for pair in diff.differences if pair not in steady])
        return None

    def _has_stayed(self, pair: ItemPair, diff: TreeDiff, since: float, until: float) -> bool:
        if region := self._region_of(pair, diff):
            since = max(since, region.changed_at[-1])
        # Numbers that go on changing do not count against a countdown that the action started.
        was_updating = self._before.region_of(pair, of_any_kind=True) is not None
        since = max(since, self._latest.last_update(pair, of_any_kind=was_updating))
        if self._watch_seconds and not self._latest.was_seen_often_since(since):
            return False
        # Words that changed once were probably loading. Anything more may be a slower tick.
        earlier = self._region_of(pair, diff, self._before)
        is_suspect = earlier is not None and (earlier.is_only_numbers or len(earlier.changed_at) > 1)
        return until - since >= (2 if is_suspect else 1) * self._watch_seconds

    def _goes_on(self, pair: ItemPair, diff: TreeDiff) -> bool:
        region = self._region_of(pair, diff)
        if region and self._has_grown_out_of_sight(region):
            return True
        return (
            region is not None and region.keeps_updating(self._watch_seconds) and self._still_updates(region)
        )

    def _has_grown_out_of_sight(self, region: UpdatingRegion) -> bool:
        """Whether lines came by themselves before the action and after it, down to the window's bottom."""
        spans_action = region.first_changed_at < self._acted_at < region.changed_at[-1]
        return region.kind == "lines" and spans_action and region.frame.edges[3] > self._bottom_begins

    @property
    def _bottom_begins(self) -> float:
        return self._before.window.frame.at(0, 1 - _BOTTOM_FRACTION)[1]

    def _keeps_updating(self, pair: ItemPair, diff: TreeDiff) -> bool:
        region = self._region_of(pair, diff)
        return region is not None and region.keeps_updating(self._watch_seconds) and not self._is_toggle(pair)

    def _still_updates(self, region: UpdatingRegion) -> bool:
        # The first update since the action may be the action's own.
        updates = [moment for moment in region.changed_at if moment > self._acted_at]
        return len(updates) > 1 or region.updates_rarely(self._watch_seconds)

    def _region_of(
        self, pair: ItemPair, diff: TreeDiff, history: WindowHistory | None = None
    ) -> UpdatingRegion | None:
        history = history or self._latest
        grown = replace(pair, block=[*pair.block, *self._blocks.get(pair.items[-1].ref, ())])
        region = history.region_of(grown, of_any_kind=diff.is_uncertain(pair))
        if region is None and self._may_be_pushed_out(pair):
            return next((each for each in history.regions if each.kind == "lines"), None)
        return region

    def _may_be_pushed_out(self, pair: ItemPair) -> bool:
        """Whether it went from the bottom of the window, as it would if a feed above it grew."""
        frame = pair.old.node.frame if pair.old and not pair.new else None
        return frame is not None and frame.centre[1] > self._bottom_begins

    def _is_toggle(self, pair: ItemPair) -> bool:
        """Whether the target itself was ticked, selected or opened. That counts even within a feed."""
        target = self._target.item
        if not (target and pair.old and pair.new and pair.old.ref == pair.new.ref == target.ref):
            return False
        return not _TOGGLED_STATES.isdisjoint(set(pair.old.node.states) ^ set(pair.new.node.states))

    def _is_direct(self, pair: ItemPair, diff: TreeDiff) -> bool:
        """Whether it is a change that windows do not make unasked, such as to the target's own state."""
        old = pair.old
        new = pair.new
        if diff.is_uncertain(pair):
            return False
        if old is None:
            return new is not None and new.node.role in _OPENED_BY_USER_ROLES
        is_target = self._target.item is not None and old.ref == self._target.item.ref
        if new is None:
            return is_target and old.node.role in CONTROL_ROLES
        changed_states = set(old.node.states) ^ set(new.node.states)
        has_keyboard = new.node.role in EDITABLE_ROLES and "focused" in new.node.states
        if diff.focus_counts and (has_keyboard or "focused" in changed_states):
            return True
        return is_target and (bool(changed_states - {"focused"}) or new.node.role in _SET_BY_USER_ROLES)

    def _steady_since(self, pair: ItemPair, diff: TreeDiff) -> float:
        """Since when the line, or those on both sides of a new one, had been the same before the action."""
        lines = [pair] if pair.old else [each for each in diff.neighbours(pair) if not self._is_counter(each)]
        since = (self._before.steady_since.get(line.items[0].ref, math.inf) for line in lines)
        return max(since, default=math.inf)

    def _is_counter(self, pair: ItemPair) -> bool:
        return any(region.is_only_numbers and region.touches(pair) for region in self._before.regions)


def has_time_to_observe(history: WindowHistory, call: CallContext) -> bool:
    """Whether one more observation would end in time for the call to report what it has seen."""
    seconds = _SLOWER_FACTOR * (history.observed_at - history.began_at) + 1
    return call.clamp(seconds) >= seconds


def _was_misread(pair: ItemPair, diff: TreeDiff, later: Capture) -> bool:
    """Whether only pixels vouched for the difference, and they have changed again."""
    return diff.is_uncertain(pair) and any(later.is_repainted_since(diff.after, item) for item in pair.items)
