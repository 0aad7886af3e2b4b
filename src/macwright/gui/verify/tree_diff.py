"""How a window differs between two captures, leaving out what was only rebuilt or read differently."""

from collections.abc import Hashable, Iterable
from functools import cached_property

from macwright.gui.geometry import Rect
from macwright.gui.observe.outline import CONTROL_ROLES, OutlineItem
from macwright.gui.verify.capture import OVERDRAW_POINTS, Capture
from macwright.gui.verify.element_match import ItemPair, comparable_role, comparable_text, match_items
from macwright.gui.verify.self_updating import is_clock, is_renumbered, may_tick, shows_seconds


class TreeDiff:
    """The items that differ between two captures: `ticking` by themselves, and the other `differences`.

    `drift` is a diff that ends at the same `after`, over a time in which nothing was done. A number that
    changed then too is taken to tick by itself.
    """

    def __init__(
        self, before: Capture, after: Capture, *, focus_counts: bool, drift: "TreeDiff | None" = None
    ) -> None:
        self.before = before
        self.after = after
        self._focus_counts = focus_counts
        pairs = match_items(_content_items(before), _content_items(after))
        differing = [pair for pair in pairs if self._differs(pair)]
        self.ticking: list[ItemPair] = self._ticking_among(differing, drift)
        self.differences: list[ItemPair] = [pair for pair in differing if pair not in self.ticking]

    @property
    def is_only_numbers(self) -> bool:
        """Whether a clock or a counter could explain every difference."""
        return bool(self.differences) and all(map(self._may_be_ticking, self.differences))

    def extended_to(self, later: Capture) -> "TreeDiff":
        """The diff up to a later capture, before which nothing more was done. It shows what ticks."""
        drift = TreeDiff(self.after, later, focus_counts=False)
        return TreeDiff(self.before, later, focus_counts=self._focus_counts, drift=drift)

    def also_changed(self, pair: ItemPair) -> bool:
        """Whether a pair from a longer diff, which ends at the same `after`, changed within this one too."""
        if pair.new is None:
            return self._is_repainted(pair.items[0])
        return any(own.new is pair.new for own in (*self.differences, *self.ticking))

    @property
    def changed(self) -> list[OutlineItem]:
        """The items that are new, different or reordered.

        A row that only scrolled into a similar row's place is left out, unless there is nothing else.
        """
        known = {(item.ref, self._appearance(item)) for item in self.before.observation.items}
        differing = [pair.new for pair in self.differences if pair.new]
        moved = {pair.new for pair in self.differences if pair.has_moved}
        novel = [
            item for item in differing if item in moved or (item.ref, self._appearance(item)) not in known
        ]
        return novel or differing

    @property
    def gone(self) -> list[OutlineItem]:
        remaining = {item.ref for item in self.after.observation.items}
        return [pair.old for pair in self.differences if pair.old and pair.old.ref not in remaining]

    @property
    def is_reordered(self) -> bool:
        return bool(self.differences) and all(pair.has_moved for pair in self.differences)

    @cached_property
    def refocused_frames(self) -> set[Rect]:
        """The frames of the elements that gained or lost the focus."""
        return self.before.focused_frames ^ self.after.focused_frames

    def pixels_differ(self, within: Rect, moving: Iterable[Rect] = ()) -> bool:
        """Whether the pixels of a region differ, apart from clocks, focus rings and what is `moving`."""
        before = self.before.screenshot
        after = self.after.screenshot
        if before is None or after is None:
            return False
        ticking = (item.node.frame for pair in self.ticking for item in pair.items)
        ignored = [*moving, *self.before.clock_frames, *self.after.clock_frames]
        ignored += [frame.padded(OVERDRAW_POINTS) for frame in ticking if frame]
        ignored += [
            strip for frame in self.refocused_frames for strip in frame.border_strips(OVERDRAW_POINTS)
        ]
        return after.masked(ignored).cropped(within).differs_from(before.masked(ignored).cropped(within))

    def _ticking_among(self, differing: list[ItemPair], drift: "TreeDiff | None") -> list[ItemPair]:
        numbers = [pair for pair in differing if self._may_be_ticking(pair)]
        are_only_evidence = numbers == differing
        if are_only_evidence and self.after.observation.may_be_stale:
            return numbers  # A stale page catches up in jumps, so waiting for the next tick would not help.

        def ticks(pair: ItemPair) -> bool:
            # "Saved 14:43:20" looks like a clock too. As the only evidence, it must be seen to tick again.
            if is_clock(pair) and not (are_only_evidence and shows_seconds(pair)):
                return True
            return drift is not None and drift.also_changed(pair)

        return list(filter(ticks, numbers))

    def _differs(self, pair: ItemPair) -> bool:
        old, new, has_moved = pair
        if old and new and self._appearance(old) == self._appearance(new) and not has_moved:
            return False
        # OCR can read the same pixels in two ways, and a walk can miss a part. Then the pixels decide.
        if self._may_be_missed(pair) or any(item.node.role == "ocr" for item in pair.items):
            return any(map(self._is_repainted, pair.items))
        return True

    def _appearance(self, item: OutlineItem) -> Hashable:
        states = () if comparable_role(item) == "text" else item.node.states
        counted = tuple(state for state in states if state != "focused" or self._focus_counts)
        return comparable_text(item), item.node.hidden_length, counted

    def _may_be_missed(self, pair: ItemPair) -> bool:
        """Whether it may differ only because one of the two walks did not reach it."""
        old, new, has_moved = pair
        # Identical items of two rows, each reached by only one walk, look like one item that moved.
        if old and new and (old.ref == new.ref or not has_moved):
            return False
        return (not old or self.after.may_have_missed(old)) and (not new or self.before.may_have_missed(new))

    def _may_be_ticking(self, pair: ItemPair) -> bool:
        """Whether it is a number that was there before, seen or not. A new one is the action's doing."""
        return is_renumbered(pair) or (self._may_be_missed(pair) and may_tick(pair.items[0]))

    def _is_repainted(self, item: OutlineItem) -> bool:
        before = self.before.screenshot
        after = self.after.screenshot
        frame = item.node.frame
        return bool(before and after and frame and after.cropped(frame).differs_from(before.cropped(frame)))


def _content_items(capture: Capture) -> list[OutlineItem]:
    """A capture's items, without those that only say where the walk stopped."""
    items = capture.observation.items
    return [item for item in items if not item.node.unread or item.label or item.node.role in CONTROL_ROLES]
