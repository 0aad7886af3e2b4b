"""How a window differs between two captures, leaving out what was only rebuilt or read differently."""

from collections.abc import Hashable
from copy import copy
from functools import cached_property

from macwright.gui.changes.element_match import (
    TITLE,
    ItemPair,
    comparable_role,
    comparable_text,
    is_same_or_in_place,
    match_items,
    title_item,
)
from macwright.gui.changes.self_updating import has_number, is_clock, is_renumbered, shows_seconds
from macwright.gui.geometry import Rect
from macwright.gui.observe.outline import CONTROL_ROLES, OutlineItem
from macwright.gui.observe.screenshot import Screenshot
from macwright.gui.observe.tree_walk import KEPT_CHANGING, TOO_SLOW
from macwright.gui.verify.capture import OVERDRAW_POINTS, Capture


class TreeDiff:
    """The items that differ between two captures: `ticking` by themselves, and the other `differences`."""

    def __init__(self, before: Capture, after: Capture, *, focus_counts: bool) -> None:
        self.before = before
        self.after = after
        self.focus_counts = focus_counts
        self._pairs = match_items(_content_items(before), _content_items(after))
        differing = [pair for pair in self._pairs if self._differs(pair)]
        # An app that has stopped answering looks as if everything had gone.
        if TOO_SLOW in after.observation.left_out and TOO_SLOW not in before.observation.left_out:
            differing = [pair for pair in differing if pair.items[0].ref == TITLE or _was_read_in_full(pair)]
        self.ticking: list[ItemPair] = self._ticking_among(differing)
        self.differences: list[ItemPair] = [pair for pair in differing if pair not in self.ticking]

    def up_to(self, later: Capture) -> "TreeDiff":
        return TreeDiff(self.before, later, focus_counts=self.focus_counts)

    def with_ticking(self, pairs: list[ItemPair]) -> "TreeDiff":
        """A copy in which these differences are taken to have come by themselves."""
        diff = copy(self)
        diff.ticking = [*self.ticking, *pairs]
        diff.differences = [pair for pair in self.differences if pair not in pairs]
        return diff

    def with_effect(self, pairs: list[ItemPair]) -> "TreeDiff":
        """A copy in which these lines of `ticking` are known to be the action's doing."""
        diff = copy(self)
        diff.ticking = [pair for pair in self.ticking if pair not in pairs]
        diff.differences = [*self.differences, *pairs]
        return diff

    def without(self, pairs: list[ItemPair]) -> "TreeDiff":
        diff = copy(self)
        diff.differences = [pair for pair in self.differences if pair not in pairs]
        return diff

    def still_shows(self, earlier: ItemPair) -> bool:
        """Whether a difference from an earlier diff with the same `before` is one of these too."""
        if earlier.old:
            return any(pair.old is earlier.old for pair in self.differences)
        new_items = (pair.new for pair in self.differences if pair.new)
        return any(is_same_or_in_place(item, earlier.items[0]) for item in new_items)

    def is_invisible(self, pair: ItemPair) -> bool:
        """Whether a line came or went where the screen shows the same thing as before."""
        frame = pair.items[0].node.frame
        screenshots = (self.before.screenshot, self.after.screenshot)
        if (pair.old and pair.new) or frame is None or not frame.area:
            return False
        # A part that another window covers is painted in one colour.
        if any(each is None or each.cropped(frame).image.getcolors(1) is not None for each in screenshots):
            return False
        return not self._is_repainted(pair.items[0])

    def neighbours(self, pair: ItemPair) -> list[ItemPair]:
        """The nearest lines before and after a new one that are in both captures."""
        index = self._pairs.index(pair)
        sides = (reversed(self._pairs[:index]), self._pairs[index:])
        nearest = (next((each for each in side if each.old and each.new), None) for side in sides)
        return [each for each in nearest if each]

    def has_shifted(self, region: Rect) -> bool:
        """Whether a line in the region is at another place than before."""
        for pair in self._pairs:
            frames = [item.node.frame for item in pair.items if item.node.frame]
            # OCR's frames waver, and grow to take in a check mark.
            is_from_ocr = any(item.node.role == "ocr" for item in pair.items)
            has_moved = not is_from_ocr and len({frame[:2] for frame in frames}) > 1
            if has_moved and any(frame.intersection(region).area for frame in frames):
                return True
        return False

    def is_uncertain(self, pair: ItemPair) -> bool:
        """Whether the difference may lie in the reading. OCR misreads, and a walk can miss a part."""
        return self._may_be_missed(pair) or any(item.node.role == "ocr" for item in pair.items)

    @property
    def is_torn(self) -> bool:
        """Whether either walk was cut short by an app that was busy or changing."""
        reasons = {*self.before.observation.left_out, *self.after.observation.left_out}
        return bool(reasons & {TOO_SLOW, KEPT_CHANGING})

    @property
    def has_new_title(self) -> bool:
        return any(pair.items[0].ref == TITLE for pair in self.differences)

    @property
    def changed(self) -> list[OutlineItem]:
        """The items that are new, different or reordered.

        A row that only scrolled into a similar row's place is left out, unless there is nothing else.
        """
        known = {(item.ref, self._appearance(item)) for item in self.before.observation.items}
        differing = [pair.new for pair in self.differences if pair.new and pair.new.ref != TITLE]
        moved = {pair.new for pair in self.differences if pair.has_moved}
        novel = [
            item for item in differing if item in moved or (item.ref, self._appearance(item)) not in known
        ]
        return novel or differing

    @property
    def gone(self) -> list[OutlineItem]:
        remaining = {TITLE, *(item.ref for item in self.after.observation.items)}
        return [pair.old for pair in self.differences if pair.old and pair.old.ref not in remaining]

    @property
    def is_reordered(self) -> bool:
        return bool(self.differences) and all(pair.has_moved for pair in self.differences)

    @cached_property
    def refocused_frames(self) -> set[Rect]:
        """The frames of the elements that gained or lost the focus."""
        return self.before.focused_frames ^ self.after.focused_frames

    def pixels_differ(self, within: Rect) -> bool:
        return self.screenshots_differ(self.before.screenshot, self.after.screenshot, within)

    def screenshots_differ(self, first: Screenshot | None, second: Screenshot | None, within: Rect) -> bool:
        """Whether the pixels of a region differ, apart from what ticks, tooltips and focus rings."""
        if first is None or second is None:
            return False
        nodes = [item.node for pair in self.ticking for item in pair.items]
        nodes += [*self.before.tooltip_nodes, *self.after.tooltip_nodes]
        ignored = [*self.before.clock_frames, *self.after.clock_frames]
        ignored += [node.frame.padded(OVERDRAW_POINTS) for node in nodes if node.frame]
        ignored += [
            strip for frame in self.refocused_frames for strip in frame.border_strips(OVERDRAW_POINTS)
        ]
        return second.cropped(within).masked(ignored).differs_from(first.cropped(within).masked(ignored))

    def _ticking_among(self, differing: list[ItemPair]) -> list[ItemPair]:
        numbers = [pair for pair in differing if self._may_be_ticking(pair)]
        are_only_evidence = numbers == differing
        if are_only_evidence and self.after.observation.may_be_stale:
            return numbers  # A stale page catches up in jumps, so waiting for the next tick would not help.
        # "Saved 14:43:20" looks like a clock too. As the only evidence, it must be seen to tick again.
        return [
            pair for pair in numbers if is_clock(pair) and not (are_only_evidence and shows_seconds(pair))
        ]

    def _differs(self, pair: ItemPair) -> bool:
        old = pair.old
        new = pair.new
        if old and new and self._appearance(old) == self._appearance(new) and not pair.has_moved:
            return False
        if self.is_uncertain(pair):
            return any(map(self._is_repainted, pair.items))
        return True

    def _appearance(self, item: OutlineItem) -> Hashable:
        states = () if comparable_role(item) == "text" else item.node.states
        counted = tuple(state for state in states if state != "focused" or self.focus_counts)
        return comparable_text(item), item.node.hidden_length, counted

    def _may_be_missed(self, pair: ItemPair) -> bool:
        """Whether it may differ only because one of the two walks did not reach it."""
        old = pair.old
        new = pair.new
        # Identical items of two rows, each reached by only one walk, look like one item that moved.
        if old and new and (old.ref == new.ref or not pair.has_moved):
            return False
        return (not old or self.after.may_have_missed(old)) and (not new or self.before.may_have_missed(new))

    def _may_be_ticking(self, pair: ItemPair) -> bool:
        """Whether it is a number that was there before, seen or not. A new one is the action's doing."""
        return is_renumbered(pair) or (self._may_be_missed(pair) and has_number(pair.items[0]))

    def _is_repainted(self, item: OutlineItem) -> bool:
        return self.after.is_repainted_since(self.before, item)


def _was_read_in_full(pair: ItemPair) -> bool:
    """Whether the app itself gave the new line, which is no other line that moved up into a gap."""
    if pair.new is None or pair.new.node.role == "ocr" or pair.new.node.unread or pair.has_moved:
        return False
    return pair.old is None or pair.old.ref == pair.new.ref


def _content_items(capture: Capture) -> list[OutlineItem]:
    """A capture's title and items, without tooltips and those that only say where the walk stopped."""
    items = [item for item in capture.observation.items if item.node not in capture.tooltip_nodes]
    items.insert(0, title_item(capture.observation.window))
    return [item for item in items if not item.node.unread or item.label or item.node.role in CONTROL_ROLES]
