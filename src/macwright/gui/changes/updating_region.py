"""A part of a window that has been seen to change with nothing done, such as a counter or a feed."""

import time
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from macwright.gui.changes.element_match import ItemPair
from macwright.gui.changes.self_updating import is_renumbered
from macwright.gui.geometry import Rect
from macwright.gui.observe.outline import OutlineItem

UpdateKind = Literal["numbers", "text", "lines"]
"""Only its numbers change; or its words or states do, in place; or lines come, go and change their order."""

_LINE_POINTS = 20
_KEPT_CHANGES = 6
_MIN_RARE_CHANGES = 3
_MISSED_UPDATES = 3
"""It is overdue once this many updates have failed to come."""
_CONTAINER_ROLES = ("web_area", "dialog", "group", "table", "list")


@dataclass
class UpdatingRegion:
    """Where something changed by itself, in what way, and when."""

    frame: Rect
    kind: UpdateKind
    first_changed_at: float
    changed_at: list[float]
    """The times of the last few observations that found it changed."""

    @classmethod
    def around(cls, pair: ItemPair, observed_at: float) -> "UpdatingRegion":
        return cls(_place_of(pair.items[-1]), _kind_of(pair), observed_at, [observed_at])

    @property
    def is_only_numbers(self) -> bool:
        return self.kind == "numbers"

    def explains(self, pair: ItemPair) -> bool:
        """Whether one more update like those before would look like this difference."""
        if self.kind == "lines" and self._holds_any(pair.block):  # A feed's next line comes beside its last.
            return True
        return self.touches(pair) and (not self.is_only_numbers or is_renumbered(pair))

    def touches(self, pair: ItemPair) -> bool:
        return self._holds_any(pair.items)

    def is_beside(self, pair: ItemPair) -> bool:
        """Whether the difference is within a line of it, and so may be a rarer part of the same update."""
        around = self.frame.padded(_LINE_POINTS)
        return not self.is_only_numbers and any(
            around.intersection(_place_of(item)).area for item in pair.items
        )

    def follow(self, pair: ItemPair) -> None:
        """Move or grow to where the difference is."""
        place = _place_of(pair.items[-1])
        self.frame = place if self.is_only_numbers else self.frame.union(place)

    def add(self, pair: ItemPair, observed_at: float) -> None:
        """Take in one more update."""
        self.follow(pair)
        if observed_at != self.changed_at[-1]:
            self.changed_at = [*self.changed_at, observed_at][-_KEPT_CHANGES:]

    def keeps_updating(self, watch_seconds: float) -> bool:
        """Whether it has gone on for longer than an animation or a result that arrives in steps would."""
        return len(self.changed_at) > 1 and self.changed_at[-1] - self.first_changed_at >= watch_seconds

    def updates_rarely(self, watch_seconds: float) -> bool:
        """Whether it keeps updating, but too seldom to wait for the next time."""
        return len(self.changed_at) >= _MIN_RARE_CHANGES and self._mean_gap > watch_seconds > 0

    def updates_often(self, watch_seconds: float) -> bool:
        return self.keeps_updating(watch_seconds) and not self.updates_rarely(watch_seconds)

    def is_overdue(self, watch_seconds: float) -> bool:
        quiet_seconds = time.monotonic() - self.changed_at[-1]
        return quiet_seconds > _MISSED_UPDATES * max(self._mean_gap, watch_seconds)

    def _holds_any(self, items: Iterable[OutlineItem]) -> bool:
        return any(
            place == self.frame or place.intersection(self.frame).area for place in map(_place_of, items)
        )

    @property
    def _mean_gap(self) -> float:
        return (self.changed_at[-1] - self.changed_at[0]) / max(1, len(self.changed_at) - 1)


def _place_of(item: OutlineItem) -> Rect:
    """Its frame. A container lies under all that it holds, so it is given only its top edge."""
    frame = item.node.frame or Rect(0, 0, 0, 0)
    return frame._replace(height=1) if item.node.role in _CONTAINER_ROLES else frame


def _kind_of(pair: ItemPair) -> UpdateKind:
    if is_renumbered(pair):
        return "numbers"
    return "text" if pair.is_in_place else "lines"
