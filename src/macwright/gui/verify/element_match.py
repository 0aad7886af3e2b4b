"""Which element of one outline is which of another. Refs cannot say: apps rebuild, renumber and reorder."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable
from difflib import SequenceMatcher
from typing import NamedTuple

from macwright.gui.observe.outline import OutlineItem

_TEXT_ROLES = ("static_text", "ocr", "group")
_NUMBER = re.compile(r"\d+")


class Pair(NamedTuple):
    old: OutlineItem | None
    new: OutlineItem | None
    has_moved: bool = False
    """In the order of the outline, and not just on the screen."""

    @property
    def items(self) -> list[OutlineItem]:
        return [item for item in (self.old, self.new) if item]


def paired(before: list[OutlineItem], after: list[OutlineItem]) -> list[Pair]:
    """Every item once: those of `after` in their order, and then those that are gone."""
    former: dict[OutlineItem, OutlineItem] = {}
    for key, must_share_place in _RULES:
        taken, waiting = set(former.values()), defaultdict(list)
        for old in (each for each in before if each not in taken):
            waiting[key(old)].append(old)
        for new in (each for each in after if each not in former):
            fitting = (old for old in waiting[key(new)] if not must_share_place or _share_place(old, new))
            if found := next(fitting, None):
                former[new] = found
                waiting[key(new)].remove(found)
    taken = set(former.values())
    moved = _out_of_order(
        [old for old in before if old in taken], [former[new] for new in after if new in former]
    )
    pairs = [Pair(former.get(new), new, former.get(new) in moved) for new in after]
    return pairs + [Pair(old, None) for old in before if old not in taken]


def wording(item: OutlineItem) -> str:
    """Without spaces, which OCR is unsure of. A value that only repeats the name is left out."""
    node = item.node
    if node.role in _TEXT_ROLES:
        return "".join((node.name if node.value.strip() == node.name else node.name + node.value).split())
    return f"{node.name}\n{node.value}"


def shape(item: OutlineItem) -> str:
    return _NUMBER.sub("#", wording(item))


def kind(item: OutlineItem) -> str:
    """The same text may come by the tree in one look, and by OCR in the next."""
    return "text" if item.node.role in _TEXT_ROLES else item.node.role


def _share_place(old: OutlineItem, new: OutlineItem) -> bool:
    first, second = old.node.frame, new.node.frame
    return bool(first and second and (first.contains(second.centre) or second.contains(first.centre)))


def _out_of_order(before: list[OutlineItem], after: list[OutlineItem]) -> set[OutlineItem]:
    blocks = SequenceMatcher(None, before, after, autojunk=False).get_matching_blocks()
    return set(before) - {item for start, _, size in blocks for item in before[start : start + size]}


# Surest first, each with whether the two must be in one place. Renumbering comes before a ref that went
# elsewhere, since counters that step from 6 and 7 to 7 and 8 have not moved.
_RULES: tuple[tuple[Callable[[OutlineItem], Hashable], bool], ...] = (
    (lambda item: item.ref, True),
    (lambda item: (kind(item), shape(item)), True),
    (lambda item: item.ref, False),
    (lambda item: (kind(item), wording(item)), False),
    (kind, True),
)
