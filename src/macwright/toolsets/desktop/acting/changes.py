"""How a window differs after an action, leaving out what changes by itself or was only read differently."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

from macwright.toolsets.desktop.acting.ticking import Tickers, may_tick, shape
from macwright.toolsets.desktop.clocks import CLOCK
from macwright.toolsets.desktop.geometry import Rect
from macwright.toolsets.desktop.seeing.observing import View
from macwright.toolsets.desktop.seeing.outline import Item
from macwright.toolsets.desktop.seeing.pictures import Shot
from macwright.toolsets.desktop.seeing.walking import descendants

_TEXT_ROLES = ("static_text", "ocr", "group", "progress_bar")
_RIM_POINTS = 4


@dataclass(frozen=True)
class Look:
    view: View
    shot: Shot | None

    @cached_property
    def refs(self) -> set[str]:
        return {item.ref for item in self.view.items}

    @property
    def focused(self) -> set[Rect]:
        nodes = (item.node for item in self.view.items)
        return {node.frame for node in nodes if node.frame and "focused" in node.states}

    def may_have_missed(self, item: Item) -> bool:
        """Which parts of a big or busy window get read differs from one look to the next."""
        frame = item.node.frame
        return item.ref not in self.refs and any(frame and gap.holds(frame.centre) for gap in self._gaps)

    @cached_property
    def _gaps(self) -> list[Rect]:
        unread = [node.frame or self.view.window.frame for node in descendants(self.view.root) if node.unread]
        return unread + [each.region for each in self.view.blind]


class Comparison:
    def __init__(self, before: Look, *, focus_counts: bool) -> None:
        self._before = before
        self._focus_counts = focus_counts
        self._tickers = Tickers(before.view.items)

    def differences(self, after: Look) -> tuple[list[Item], list[Item]]:
        """What is new or different, and what is gone. A second copy of a text is new."""
        gone = [item for item in self._surplus(self._before, after) if item.ref not in after.refs]
        return self._surplus(after, self._before), gone

    def is_only_numbers(self, after: Look) -> bool:
        """As a clock or a counter would change it. Only a later look tells whether the action did."""
        new, old = self._surplus(after, self._before), self._surplus(self._before, after)
        is_restated = bool({item.label for item in new} & {item.label for item in old})
        return bool(self._suspects(after)) and all(map(may_tick, new + old)) and not is_restated

    def learn(self, after: Look, later: Look) -> None:
        """Nothing was done between these two."""
        self._tickers.learn(self._suspects(after), self._surplus(later, after), later.view.items)

    def pixels_differ(self, after: Look, near: Rect) -> bool:
        before = self._before
        if not (before.shot and after.shot):
            return False
        ignored = [
            item.node.frame.padded(_RIM_POINTS)
            for item in (*before.view.items, *after.view.items)
            if item.node.frame and (CLOCK.search(item.label) or item in self._tickers)
        ]
        ignored += [side for frame in before.focused ^ after.focused for side in frame.rim(_RIM_POINTS)]
        return (
            after.shot.masked(ignored).cropped(near).differs_from(before.shot.masked(ignored).cropped(near))
        )

    def _suspects(self, after: Look) -> list[Item]:
        """A counter that the action brought up is its doing, so it must have been there, seen or not."""
        before = self._before
        shapes = {shape(item) for item in before.view.items}
        new = [
            item
            for item in self._surplus(after, before)
            if shape(item) in shapes or before.may_have_missed(item)
        ]
        return list(filter(may_tick, [*new, *filter(after.may_have_missed, self._surplus(before, after))]))

    def _surplus(self, look: Look, other: Look) -> list[Item]:
        known, surplus = Counter(map(self._gist, other.view.items)), []
        for item in look.view.items:
            known[gist := self._gist(item)] -= 1
            surplus += [item] if gist and known[gist] < 0 else []
        replaced = [item for item in other.view.items if item.ref not in look.refs]
        return [
            item
            for item in surplus
            if not _is_only_read_differently(item, look, other)
            and not (item in self._tickers and other.may_have_missed(item))
            and (item.ref in other.refs or not any(self._is_rebuilt(item, each) for each in replaced))
        ]

    def _is_rebuilt(self, item: Item, former: Item) -> bool:
        """Pages replace an element by its like. That gives it a new ref, and changes nothing to see."""
        frame, former_frame = item.node.frame, former.node.frame
        is_in_place = bool(frame and former_frame and former_frame.holds(frame.centre))
        return is_in_place and self._appearance(item) == self._appearance(former)

    def _gist(self, item: Item) -> Hashable:
        if item.node.role not in _TEXT_ROLES:
            return item.ref, self._appearance(item)
        return "" if item in self._tickers else "".join(f"{item.node.name}{item.node.value}".split())

    def _appearance(self, item: Item) -> Hashable:
        node = item.node
        states = tuple(state for state in node.states if state != "focused" or self._focus_counts)
        text = shape(item) if item in self._tickers else (node.name, node.value)
        return node.role, text, node.hidden_length, states


def _is_only_read_differently(item: Item, look: Look, other: Look) -> bool:
    """OCR can read the same pixels in two ways, and a walk can miss a part. Then the pixels decide."""
    frame = item.node.frame
    if not (frame and (item.node.role == "ocr" or other.may_have_missed(item))):
        return False
    return not (look.shot and other.shot and look.shot.cropped(frame).differs_from(other.shot.cropped(frame)))
