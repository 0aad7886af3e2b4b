"""Cutting a span of time into days, weeks, months or years, and finding the span that came before it."""

from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from macwright.core.calendar_days import shift
from macwright.core.time_range import TimeRange
from macwright.toolsets.messages.results.stats_types import TrendUnit

_SECOND = timedelta(seconds=1)
_LONGEST_AHEAD = timedelta(days=366)
"""An end that is further off than this is taken as no end."""
_LONGEST_IN_DAYS: dict[TrendUnit, int] = {"day": 31, "week": 120, "month": 731}
_LABEL_FORMATS = {"day": "%Y-%m-%d", "week": "%Y-%m-%d", "month": "%Y-%m", "year": "%Y"}


class Periods(NamedTuple):
    """Consecutive periods of one unit, in local time."""

    unit: TrendUnit
    first_days: list[date]

    @property
    def labels(self) -> list[str]:
        return [day.strftime(_LABEL_FORMATS[self.unit]) for day in self.first_days]

    @property
    def boundaries(self) -> list[datetime]:
        """The moments at which one period ends and the next begins."""
        return [datetime.combine(day, time.min).astimezone() for day in self.first_days[1:]]


def split_into_periods(first: datetime, last: datetime) -> Periods:
    """The periods that cover both moments, in the shortest unit that keeps them few."""
    first_day = first.astimezone().date()
    last_day = max(first_day, last.astimezone().date())
    days = (last_day - first_day).days
    unit: TrendUnit = next((unit for unit, longest in _LONGEST_IN_DAYS.items() if days < longest), "year")
    starts = {
        "day": first_day,
        "week": first_day - timedelta(days=first_day.weekday()),
        "month": first_day.replace(day=1),
        "year": first_day.replace(month=1, day=1),
    }
    first_days = [starts[unit]]
    while (following := shift(first_days[-1], 1, unit)) <= last_day:
        first_days.append(following)
    return Periods(unit, first_days)


def previous_range(after: datetime, before: datetime | None, now: datetime) -> TimeRange:
    """The span to compare with: the one just before, and only as much of it as has passed of this one."""
    start = _wall_clock(after)
    passed = _wall_clock(min(before or now, now)) + _SECOND
    stop = _wall_clock(before) + _SECOND if before and before - now < _LONGEST_AHEAD else passed

    def earlier(moment: datetime) -> datetime:
        if not (_starts_a_month(start) and _starts_a_month(stop)):
            return moment - (stop - start)
        # The month before March is February, and not 31 days.
        months = 12 * (stop.year - start.year) + stop.month - start.month
        return datetime.combine(shift(moment.date(), -months, "month"), moment.time())

    return TimeRange(earlier(start).astimezone(), (earlier(passed) - _SECOND).astimezone())


def _wall_clock(moment: datetime) -> datetime:
    """Local time with no zone, so that a day back from midnight is midnight though the clocks change."""
    return moment.astimezone().replace(tzinfo=None, microsecond=0)


def _starts_a_month(moment: datetime) -> bool:
    return moment.day == 1 and moment.time() == time.min
