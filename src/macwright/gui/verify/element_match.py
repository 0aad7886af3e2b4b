"""Matching the items of two outlines. Refs alone cannot, because apps rebuild, renumber and reorder."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable
from difflib import SequenceMatcher
from typing import NamedTuple

from macwright.gui.observe.outline import OutlineItem

_TEXT_ROLES = ("static_text", "ocr", "group")
_NUMBER = re.compile(r"\d+")


class ItemPair(NamedTuple):
    """One element before and after. It has no `old` if it appeared, and no `new` if it went."""

    old: OutlineItem | None
    new: OutlineItem | None
    has_moved: bool = False
    """Its place in the outline's order changed, and not just its place on the screen."""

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
    return pairs + [ItemPair(old, None) for old in before if old not in matched]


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
