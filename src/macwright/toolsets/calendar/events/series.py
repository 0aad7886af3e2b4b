"""Repeating events: their rules, and the occurrences that were skipped or moved."""

import math
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from functools import cached_property
from typing import Annotated, NamedTuple

from macwright.appdata.sqlite.schema import Column
from macwright.core.context import CallContext
from macwright.toolsets.calendar.dates import STORED_ZERO, as_moment
from macwright.toolsets.calendar.events.rows import CalendarDb, Item
from macwright.toolsets.calendar.events.timing import Timing, has_unknown_zone
from macwright.toolsets.calendar.repeats import (
    FREQUENCIES,
    WEEKDAYS,
    Frequency,
    Rule,
    Weekday,
    from_apple_weekday,
)

_WEEKDAY = re.compile(rf"([+-]?\d\d?)?({'|'.join(WEEKDAYS)})")
_LARGEST_VALUES = {"M": 31, "O": 12, "S": 366}
"""The letters of a specifier's numeric parts: days of the month, months, and positions in the set."""
_MAX_YEARS_KEPT = 5


class RuleRow(NamedTuple):
    """A row of Recurrence."""

    owner_id: int
    frequency: int
    interval: int
    specifier: str
    times: Annotated[int, Column("count")]
    until: Annotated[float | None, Column("end_date", as_moment)]
    week_start: int


class Series:
    """One repeating item."""

    def __init__(self, item: Item, timing: Timing, rules: Sequence[RuleRow], gaps: Sequence[float]) -> None:
        """`gaps` are the stored starts of the occurrences that were skipped or moved."""
        self.item = item
        self.timing = timing
        self._rule_rows = rules
        self._gaps = gaps
        self._days_by_year: dict[int, list[date]] = {}

    @cached_property
    def rules(self) -> list[Rule] | None:
        """None if they cannot be worked out here, as for a birthday in the Chinese calendar."""
        if self.item.row.calendar_scale.lower() not in ("", "gregorian"):
            return None
        try:
            return [_parse_rule(row, self.timing) for row in self._rule_rows]
        except ValueError:
            return None

    @cached_property
    def is_understood(self) -> bool:
        return self.rules is not None and not has_unknown_zone(self.item.row)

    @cached_property
    def written_rules(self) -> str:
        return " ".join(map(str, self.rules)) if self.rules else "unknown"

    def may_occur(self, start: float, stop: float) -> bool:
        """By its first date and its end, which are known even if its rule is not understood."""
        return self.item.row.start < stop and any(start < _end_of(row) for row in self._rule_rows)

    def days(self, first: date, last: date, call: CallContext) -> list[date]:
        """The days of its own zone, from `first` to `last`, on which its rules begin an occurrence."""
        found: list[date] = []
        for year in range(first.year, last.year + 1):
            days = self._days_by_year.get(year)
            if days is None:
                call.check()
                days = self._expand(year)
            if days:
                found += days[bisect_left(days, first) : bisect_right(days, last)]
        return found

    def _expand(self, year: int) -> list[date]:
        origin = self.timing.day_of(self.item.row.start)
        ends = date(year, 1, 1), date(year, 12, 31)
        found = {day for rule in self.rules or () for day in rule.days(origin, *ends)}
        if origin.year == year:
            found.add(origin)
        if len(self._days_by_year) >= _MAX_YEARS_KEPT:
            self._days_by_year.clear()
        self._days_by_year[year] = days = sorted(found - self._gap_days)
        return days

    @cached_property
    def _gap_days(self) -> set[date]:
        return set(map(self.timing.day_of, self._gaps))


def read_rules(db: CalendarDb) -> dict[int, list[RuleRow]]:
    rules = defaultdict(list)
    for row in db.rows(f"SELECT {db.schema.select_list('Recurrence', RuleRow)} FROM Recurrence"):
        rules[row[0]].append(RuleRow(*row))
    return rules


def read_gaps(db: CalendarDb) -> dict[int, list[float]]:
    """For each series, the stored starts of the occurrences that were deleted or moved."""
    series_id = db.schema.column("CalendarItem", "orig_item_id")
    original_start = as_moment(db.schema.column("CalendarItem", "orig_date"))
    gaps = defaultdict(list)
    for owner_id, start in db.rows(
        f"""SELECT owner_id, {as_moment("date")} FROM ExceptionDate
        UNION ALL SELECT {series_id}, {original_start} FROM CalendarItem WHERE {series_id} > 0"""
    ):
        if start is not None:
            gaps[owner_id].append(start)
    return gaps


def _end_of(row: RuleRow) -> float:
    """Infinity for a rule with no end date, which is stored as NULL or as zero."""
    return math.inf if row.until is None or row.until == STORED_ZERO else row.until


def _parse_rule(row: RuleRow, timing: Timing) -> Rule:
    """A specifier is written as in `D=0MO,-1FR;O=3,9`. A ValueError says that it is not understood."""
    parts = dict(part.split("=") for part in row.specifier.upper().replace(" ", "").split(";") if part)
    if not 1 <= row.frequency <= len(FREQUENCIES) or parts.keys() - {"D", *_LARGEST_VALUES}:
        raise ValueError(row)
    values = {letter: list(filter(None, parts.get(letter, "").split(","))) for letter in "DMOS"}
    numbers = {letter: tuple(map(int, values[letter])) for letter in _LARGEST_VALUES}
    if any(not 0 < abs(each) <= _LARGEST_VALUES[letter] for letter in numbers for each in numbers[letter]):
        raise ValueError(row)
    frequency = FREQUENCIES[row.frequency - 1]
    if not _can_occur(frequency, values):
        raise ValueError(row)
    weeks = 53 if frequency == "YEARLY" and not numbers["O"] else 5
    end = _end_of(row)
    return Rule(
        frequency,
        max(1, row.interval),
        weekdays=tuple(_parse_weekday(each, weeks) for each in values["D"]),
        month_days=numbers["M"],
        months=numbers["O"],
        positions=numbers["S"],
        count=max(0, row.times),
        last_day=None if end == math.inf else timing.last_day(end),
        week_start=from_apple_weekday(row.week_start) if row.week_start else 0,
    )


def _can_occur(frequency: Frequency, values: dict[str, list[str]]) -> bool:
    """dateutil would search for seconds, day by day until the year 9999, for a 30th of February."""
    if frequency not in ("DAILY", "WEEKLY"):
        return True
    days_in_set = max(1, len(values["D"])) if frequency == "WEEKLY" else 1
    return not (values["M"] and values["O"]) and all(abs(int(each)) <= days_in_set for each in values["S"])


def _parse_weekday(text: str, weeks: int) -> Weekday:
    found = _WEEKDAY.fullmatch(text)
    if not found or abs(position := int(found[1] or 0)) > weeks:
        raise ValueError(text)
    return Weekday(WEEKDAYS.index(found[2]), position)
