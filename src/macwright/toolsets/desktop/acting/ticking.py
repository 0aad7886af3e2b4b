"""Telling clocks, counters and countdowns from what an action changed."""

import re
from collections.abc import Iterable

from macwright.toolsets.desktop.clocks import CLOCK
from macwright.toolsets.desktop.seeing.outline import EDITABLE, Item

_NUMBER = re.compile(r"\d+")
_SET_BY_HAND = (*EDITABLE, "slider", "combo_box")


class Tickers:
    """The texts that change by themselves, each known by its shape."""

    def __init__(self, before: list[Item]) -> None:
        self._before = before
        # A time with seconds is taken for one at sight.
        self._shapes = {shape(item) for item in before if (found := CLOCK.search(item.label)) and found[3]}

    def __contains__(self, item: Item) -> bool:
        return may_tick(item) and shape(item) in self._shapes

    def learn(self, suspects: Iterable[Item], moved_on: Iterable[Item], later: Iterable[Item]) -> None:
        """`moved_on` is what changed in a `later` look, with nothing done in between."""
        self._shapes |= set(map(shape, suspects)) & set(map(shape, moved_on))
        # A clock without seconds would take too long to watch.
        next_minutes = {(shape(item), minute + 1) for item in self._before if (minute := _minute(item)) >= 0}
        self._shapes |= {shape(item) for item in later if (shape(item), _minute(item)) in next_minutes}


def may_tick(item: Item) -> bool:
    return item.node.role not in _SET_BY_HAND and bool(_NUMBER.search(item.label))


def shape(item: Item) -> str:
    return _NUMBER.sub("#", "".join(item.label.split()))


def _minute(item: Item) -> int:
    found = CLOCK.search(item.label)
    return 60 * int(found[1]) + int(found[2]) if found else -1
