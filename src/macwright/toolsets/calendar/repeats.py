"""Repeat rules, as RFC 5545 defines them. They work on days, so that no change of the clocks can move one."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from itertools import islice, takewhile
from typing import Literal, NamedTuple

Frequency = Literal["DAILY", "WEEKLY", "MONTHLY", "YEARLY"]
FREQUENCIES: tuple[Frequency, ...] = ("DAILY", "WEEKLY", "MONTHLY", "YEARLY")
WEEKDAYS = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")


class Weekday(NamedTuple):
    """One value of BYDAY."""

    day: int
    """0 is Monday."""
    position: int = 0
    """1 for the first in the month or year, -1 for the last, and 0 for each."""

    def __str__(self) -> str:
        return f"{self.position or ''}{WEEKDAYS[self.day]}"


def from_apple_weekday(number: int) -> int:
    """Apple counts from 1 for Sunday."""
    return (number - 2) % 7


@dataclass(frozen=True)
class Rule:
    """One repeat rule. Its text is the value of an RRULE."""

    frequency: Frequency
    interval: int = 1
    weekdays: tuple[Weekday, ...] = ()
    month_days: tuple[int, ...] = ()
    months: tuple[int, ...] = ()
    positions: tuple[int, ...] = ()
    count: int = 0
    last_day: date | None = None
    week_start: int = 0

    def __str__(self) -> str:
        parts = {
            "FREQ": self.frequency,
            "INTERVAL": self.interval > 1 and self.interval,
            "BYDAY": ",".join(map(str, self.weekdays)),
            "BYMONTHDAY": ",".join(map(str, self.month_days)),
            "BYMONTH": ",".join(map(str, self.months)),
            "BYSETPOS": ",".join(map(str, self.positions)),
            "COUNT": self.count,
            "UNTIL": self.last_day and not self.count and f"{self.last_day:%Y%m%d}",
            "WKST": self.week_start and self.interval > 1 and WEEKDAYS[self.week_start],
        }
        return ";".join(f"{name}={value}" for name, value in parts.items() if value)

    def days(self, origin: date, first: date, last: date) -> list[date]:
        """The days from `first` to `last` of a series that begins on `origin`, which always counts."""
        last = min(last, max(origin, self.last_day or last))
        if last < max(first, origin):
            return []
        # A count runs from the origin. Otherwise the years before `first` are skipped: 400, for a birthday.
        start = origin if self.count else max(origin, first)
        later = (day for day in self._expand(origin, self._period_start(origin, start)) if day > origin)
        if self.count:
            later = (day for day in islice(later, self.count - 1))
        return [day for day in (origin, *takewhile(last.__ge__, later)) if day >= first]

    def _period_start(self, origin: date, day: date) -> date:
        """The first day of the latest day, week, month or year up to `day` in which the series repeats."""
        if self.frequency in ("DAILY", "WEEKLY"):
            length = 7 if self.frequency == "WEEKLY" else 1
            start = origin - timedelta((origin.weekday() - self.week_start) % length)
            return day - timedelta((day - start).days % (length * self.interval))
        length = 12 if self.frequency == "YEARLY" else 1
        origin_month = origin.year * 12 + (origin.month - 1) // length * length
        month = day.year * 12 + day.month - 1
        month -= (month - origin_month) % (length * self.interval)
        return date(month // 12, month % 12 + 1, 1)

    def _expand(self, origin: date, start: date) -> Iterator[date]:
        from dateutil import rrule  # Most calls are answered from Calendar's own expansion.

        # What a rule leaves unsaid comes from the origin, where dateutil would take it from `start`.
        weekdays = self.weekdays
        month_days = self.month_days
        months = self.months
        if not weekdays and not month_days:
            if self.frequency == "WEEKLY":
                weekdays = (Weekday(origin.weekday()),)
            elif self.frequency != "DAILY":
                month_days = (origin.day,)
            if self.frequency == "YEARLY":
                months = months or (origin.month,)
        expanded = rrule.rrule(
            getattr(rrule, self.frequency),
            datetime.combine(start, time.min),
            self.interval,
            wkst=self.week_start,
            byweekday=[rrule.weekday(day, position or None) for day, position in weekdays] or None,
            bymonthday=month_days or None,
            bymonth=months or None,
            bysetpos=self.positions or None,
        )
        return (each.date() for each in expanded)
