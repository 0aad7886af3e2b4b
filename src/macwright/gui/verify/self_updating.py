"""Telling clocks, counters and countdowns from what an action changed."""

import time

from macwright.gui.observe.outline import EDITABLE_ROLES, OutlineItem
from macwright.gui.time_text import TIME_OF_DAY, strip_times
from macwright.gui.verify.element_match import Pair, shape, wording

TICK_WAIT_SECONDS = 1.2
"""Long enough to see the next tick of anything that ticks each second."""
_CLOCK_LAG_SECONDS = 10


def may_tick(item: OutlineItem) -> bool:
    return item.node.role not in (*EDITABLE_ROLES, "combo_box") and any(map(str.isdecimal, wording(item)))


def is_renumbered(pair: Pair) -> bool:
    """Only a later look tells whether the action did that."""
    old, new = pair.old, pair.new
    if not (old and new and may_tick(old) and may_tick(new)) or wording(old) == wording(new):
        return False
    is_read_from_pixels = "ocr" in (old.node.role, new.node.role)  # OCR may take a 0 for an O.
    return old.node.states == new.node.states and (is_read_from_pixels or shape(old) == shape(new))


def is_clock(pair: Pair) -> bool:
    """It moved on to the present minute, or within it. The hour may be another zone's."""
    if not is_renumbered(pair):
        return False
    old, new = (TIME_OF_DAY.search(item.label) for item in pair.items)
    if not (old and new) or strip_times(old.string) != strip_times(new.string):
        return False
    minutes = {time.localtime(time.time() - lag).tm_min for lag in (0, _CLOCK_LAG_SECONDS)}
    return int(new[2]) in minutes and (int(new[2]) - int(old[2])) % 60 <= 1


def has_seconds(pair: Pair) -> bool:
    return any((found := TIME_OF_DAY.search(item.label)) and found[3] for item in pair.items)
