"""How a window differs between two looks, leaving out what was only rebuilt or read differently."""

from collections.abc import Hashable, Iterable
from functools import cached_property

from macwright.gui.geometry import Rect
from macwright.gui.observe.outline import CONTROL_ROLES, OutlineItem
from macwright.gui.verify.capture import RIM_POINTS, Capture
from macwright.gui.verify.element_match import Pair, kind, paired, wording
from macwright.gui.verify.self_updating import has_seconds, is_clock, is_renumbered, may_tick


class TreeDiff:
    def __init__(
        self, before: Capture, after: Capture, *, focus_counts: bool, drift: "TreeDiff | None" = None
    ) -> None:
        """`drift` is what changed in the time up to `after` with nothing being done."""
        self.before, self.after = before, after
        self._focus_counts = focus_counts
        found = list(filter(self._differs, paired(_content(before), _content(after))))
        self.ticking: list[Pair] = self._ticking_among(found, drift)
        self.differences: list[Pair] = [pair for pair in found if pair not in self.ticking]

    @property
    def is_only_numbers(self) -> bool:
        """As a clock or a counter would change it."""
        return bool(self.differences) and all(map(self._may_be_ticking, self.differences))

    def extended_to(self, later: Capture) -> "TreeDiff":
        """Nothing was done since `after`, so the numbers that went on changing do that by themselves."""
        drift = TreeDiff(self.after, later, focus_counts=False)
        return TreeDiff(self.before, later, focus_counts=self._focus_counts, drift=drift)

    def carries_on(self, earlier: Pair) -> bool:
        """Whether what changed up to our `after` was still changing in our time."""
        if earlier.new is None:
            return self._is_repainted(earlier.items[0])
        return any(pair.new is earlier.new for pair in (*self.differences, *self.ticking))

    @property
    def changed(self) -> list[OutlineItem]:
        """A row that scrolled into the place of its like is not new."""
        known = {(item.ref, self._appearance(item)) for item in self.before.observation.items}
        moved = [pair.new for pair in self.differences if pair.new and pair.has_moved]
        items = [pair.new for pair in self.differences if pair.new]
        return [
            item for item in items if item in moved or (item.ref, self._appearance(item)) not in known
        ] or items

    @property
    def gone(self) -> list[OutlineItem]:
        staying = {item.ref for item in self.after.observation.items}
        return [pair.old for pair in self.differences if pair.old and pair.old.ref not in staying]

    @property
    def is_reordered(self) -> bool:
        return bool(self.differences) and all(pair.has_moved for pair in self.differences)

    @cached_property
    def refocused(self) -> set[Rect]:
        return self.before.focused ^ self.after.focused

    def pixels_differ(self, within: Rect, moving: Iterable[Rect] = ()) -> bool:
        """Clocks, focus rings and what is `moving` aside."""
        ticking = (item.node.frame for pair in self.ticking for item in pair.items)
        ignored = [*moving, *self.before.clocks, *self.after.clocks]
        ignored += [frame.padded(RIM_POINTS) for frame in ticking if frame]
        ignored += [side for frame in self.refocused for side in frame.rim(RIM_POINTS)]
        before, after = (
            look.screenshot and look.screenshot.masked(ignored).cropped(within)
            for look in (self.before, self.after)
        )
        return bool(before and after and after.differs_from(before))

    def _ticking_among(self, found: list[Pair], drift: "TreeDiff | None") -> list[Pair]:
        numbers = list(filter(self._may_be_ticking, found))
        is_all_evidence = numbers == found
        if is_all_evidence and self.after.observation.may_be_stale:
            return numbers  # It catches up in jumps, so watching would tell nothing.
        # As the only evidence, seconds are watched: "Saved 14:43:20" looks like a clock too.
        return [
            pair
            for pair in numbers
            if (is_clock(pair) and not (is_all_evidence and has_seconds(pair)))
            or (drift and drift.carries_on(pair))
        ]

    def _differs(self, pair: Pair) -> bool:
        old, new = pair.old, pair.new
        if old and new and self._appearance(old) == self._appearance(new) and not pair.has_moved:
            return False
        # OCR can read the same pixels in two ways, and a walk can miss a part. Then the pixels decide.
        if self._may_be_missed(pair) or any(item.node.role == "ocr" for item in pair.items):
            return any(map(self._is_repainted, pair.items))
        return True

    def _appearance(self, item: OutlineItem) -> Hashable:
        node = item.node
        states = () if kind(item) == "text" else node.states
        counted = tuple(state for state in states if state != "focused" or self._focus_counts)
        return wording(item), node.hidden_length, counted

    def _may_be_missed(self, pair: Pair) -> bool:
        old, new = pair.old, pair.new
        # Twins from two rows, each reached by only one of the walks, look like one that moved.
        if old and new and (old.ref == new.ref or not pair.has_moved):
            return False
        return (not old or self.after.may_have_missed(old)) and (not new or self.before.may_have_missed(new))

    def _may_be_ticking(self, pair: Pair) -> bool:
        """A counter that the action brought up is its doing, so it must have been there, seen or not."""
        return is_renumbered(pair) or (self._may_be_missed(pair) and may_tick(pair.items[0]))

    def _is_repainted(self, item: OutlineItem) -> bool:
        before, after, frame = self.before.screenshot, self.after.screenshot, item.node.frame
        return bool(before and after and frame and after.cropped(frame).differs_from(before.cropped(frame)))


def _content(look: Capture) -> list[OutlineItem]:
    """Without the lines that only say where a walk stopped."""
    return [
        item
        for item in look.observation.items
        if not item.node.unread or item.label or item.node.role in CONTROL_ROLES
    ]
