"""Matching the items of two outlines. Refs alone cannot, because apps rebuild, renumber and reorder."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import groupby
from typing import NamedTuple

from macwright.gui.driver.accessibility import Node
from macwright.gui.driver.platform import Window
from macwright.gui.geometry import Rect
from macwright.gui.observe.observer import WindowObservation
from macwright.gui.observe.outline import OutlineItem
from macwright.gui.observe.tree_walk import descendants
from macwright.gui.time_text import strip_times

TITLE = "title"
"""The role and the ref of a window's `title_item`."""
_TEXT_ROLES = ("static_text", "ocr", "group")
_NUMBER = re.compile(r"\d+")


@dataclass(eq=False)
class ItemPair:
    """One element before and after. It has no `old` if it appeared, and no `new` if it went."""

    old: OutlineItem | None
    new: OutlineItem | None
    has_moved: bool = False
    """Its place in the outline's order changed, and not just its place on the screen."""
    block: Sequence[OutlineItem] = ()
    """If it came, went or moved: the lines next to it that did so too, and one more on each side."""

    @property
    def is_in_place(self) -> bool:
        return self.old is not None and self.new is not None and not self.has_moved

    @property
    def items(self) -> list[OutlineItem]:
        return [item for item in (self.old, self.new) if item]


class _Rule(NamedTuple):
    """Two items are the same element if they have the same `key`."""

    key: Callable[[OutlineItem], Hashable]
    must_overlap: bool


def match_items(before: list[OutlineItem], after: list[OutlineItem]) -> list[ItemPair]:
    """Put every item in one pair: those of `after` in their order, and then those that are gone."""
    old_of: dict[OutlineItem, OutlineItem] = {}
    for rule in _RULES:
        matched = set(old_of.values())
        unmatched_before = [old for old in before if old not in matched]
        unmatched_after = [new for new in after if new not in old_of]
        old_of |= _apply(rule, unmatched_before, unmatched_after)
    matched = set(old_of.values())
    old_order = [old for old in before if old in matched]
    new_order = [old_of[new] for new in after if new in old_of]
    moved = _out_of_order(old_order, new_order)
    pairs = [ItemPair(old_of.get(new), new, has_moved=old_of.get(new) in moved) for new in after]
    gone = [ItemPair(old, None) for old in before if old not in matched]
    _find_blocks(after, {pair.items[-1]: pair for pair in pairs if not _is_same_line(pair)})
    _find_blocks(before, {pair.items[0]: pair for pair in gone})
    return pairs + gone


def title_item(window: Window) -> OutlineItem:
    """A window's title as a line above its others, so that it is compared as they are."""
    x, y, width, _ = window.frame
    return OutlineItem(
        Node(TITLE, strip_times(window.title), frame=Rect(x, y - 1, width, 1)), 0, TITLE, TITLE
    )


def unread_regions(observation: WindowObservation) -> list[Rect]:
    """Where the tree was not read. In a big or busy window that differs from one observation to the next."""
    unread = [node for node in descendants(observation.root) if node.unread]
    regions = [node.frame or observation.window.frame for node in unread]
    return regions + [spot.region for spot in observation.blind_spots]


def comparable_text(item: OutlineItem) -> str:
    """An item's name and value. Plain text loses its spaces, which OCR is unsure of, and a repeated name."""
    node = item.node
    if node.role not in _TEXT_ROLES:
        return f"{node.name}\n{node.value}"
    text = node.name if node.value.strip() == node.name else node.name + node.value
    return "".join(text.split())


def text_without_numbers(item: OutlineItem) -> str:
    return _NUMBER.sub("#", comparable_text(item))


def comparable_role(item: OutlineItem) -> str:
    """Its role, with all plain text alike: the same words may come from the tree now, and from OCR later."""
    return "text" if item.node.role in _TEXT_ROLES else item.node.role


def is_same_or_in_place(first: OutlineItem, second: OutlineItem) -> bool:
    """Whether two items have one role, and either the same words or the same place."""
    has_same_words = text_without_numbers(first) == text_without_numbers(second)
    return comparable_role(first) == comparable_role(second) and (has_same_words or _overlap(first, second))


def _apply(
    rule: _Rule, before: list[OutlineItem], after: list[OutlineItem]
) -> dict[OutlineItem, OutlineItem]:
    """For each item of `after` that the rule matches, the item of `before` that it was."""
    by_key = defaultdict(list)
    for old in before:
        by_key[rule.key(old)].append(old)
    old_of = {}
    for new in after:
        candidates = by_key[rule.key(new)]
        for old in candidates:
            if not rule.must_overlap or _overlap(old, new):
                old_of[new] = old
                candidates.remove(old)
                break
    return old_of


def _is_same_line(pair: ItemPair) -> bool:
    if pair.old is None or pair.new is None or pair.has_moved:
        return False
    return pair.old.ref == pair.new.ref or text_without_numbers(pair.old) == text_without_numbers(pair.new)


def _find_blocks(items: list[OutlineItem], pairs: dict[OutlineItem, ItemPair]) -> None:
    for is_block, group in groupby(range(len(items)), lambda index: items[index] in pairs):
        if is_block:
            indexes = list(group)
            block = items[max(0, indexes[0] - 1) : indexes[-1] + 2]
            for index in indexes:
                pairs[items[index]].block = block


def _overlap(old: OutlineItem, new: OutlineItem) -> bool:
    first = old.node.frame
    second = new.node.frame
    return bool(first and second and (first.contains(second.centre) or second.contains(first.centre)))


def _out_of_order(before: list[OutlineItem], after: list[OutlineItem]) -> set[OutlineItem]:
    blocks = SequenceMatcher(None, before, after, autojunk=False).get_matching_blocks()
    in_order = {item for start, _, size in blocks for item in before[start : start + size]}
    return set(before) - in_order


# The surest come first. A new number in the same place comes before the same ref in another place, since two
# counters that step from 6 and 7 to 7 and 8 have not moved.
_RULES = (
    _Rule(lambda item: item.ref, must_overlap=True),
    _Rule(lambda item: (comparable_role(item), text_without_numbers(item)), must_overlap=True),
    _Rule(lambda item: item.ref, must_overlap=False),
    _Rule(lambda item: (comparable_role(item), comparable_text(item)), must_overlap=False),
    _Rule(comparable_role, must_overlap=True),
)
