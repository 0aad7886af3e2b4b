"""Recognising what may be a clock, a counter or a countdown."""

import time

from macwright.gui.changes.element_match import ItemPair, comparable_text, text_without_numbers
from macwright.gui.observe.outline import OutlineItem
from macwright.gui.time_text import TIME_OF_DAY, strip_times

_CLOCK_LAG_SECONDS = 10


def has_number(item: OutlineItem) -> bool:
    return any(map(str.isdecimal, comparable_text(item)))


def is_renumbered(pair: ItemPair) -> bool:
    """Whether only its numbers changed. It takes a later observation to tell whether the action did that."""
    old = pair.old
    new = pair.new
    if not (old and new and has_number(old) and has_number(new)):
        return False
    if comparable_text(old) == comparable_text(new) or _states(old) != _states(new):
        return False
    is_from_ocr = "ocr" in (old.node.role, new.node.role)  # OCR may take a 0 for an O.
    return is_from_ocr or text_without_numbers(old) == text_without_numbers(new)


def is_clock(pair: ItemPair) -> bool:
    """Whether it is a time that moved on to the present minute, or within it. Its hour may be any zone's."""
    if not is_renumbered(pair):
        return False
    old, new = (TIME_OF_DAY.search(item.label) for item in pair.items)
    if not (old and new) or strip_times(old.string) != strip_times(new.string):
        return False
    present_minutes = {time.localtime(time.time() - lag).tm_min for lag in (0, _CLOCK_LAG_SECONDS)}
    minute = int(new["minutes"])
    minutes_passed = (minute - int(old["minutes"])) % 60
    return minute in present_minutes and minutes_passed <= 1


def shows_seconds(pair: ItemPair) -> bool:
    times = (TIME_OF_DAY.search(item.label) for item in pair.items)
    return any(match and match["seconds"] for match in times)


def _states(item: OutlineItem) -> set[str]:
    return set(item.node.states) - {"focused"}
