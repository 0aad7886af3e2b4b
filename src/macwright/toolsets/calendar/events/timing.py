"""When an item starts and ends, in each of the three ways that Calendar keeps time."""

from abc import ABC, abstractmethod
from datetime import UTC, date, datetime, timedelta, tzinfo

from macwright.toolsets.calendar.dates import DAY, day_starting_at, find_zone, local_midnight, wall_clock
from macwright.toolsets.calendar.events.rows import ItemRow

Span = tuple[float, float]
"""The moment at which something starts, and the first moment after it."""

_FLOATING = "_float"


class Timing(ABC):
    """Turns an item's stored dates into days of its own zone, and such a day into an occurrence."""

    def __init__(self, row: ItemRow, cache_zone: tzinfo | None) -> None:
        self._start = row.start
        self._seconds = max(0, (row.end if row.end is not None else row.start) - row.start)
        self._zone = find_zone(row.start_tz)
        self._cache_zone = cache_zone

    @abstractmethod
    def day_of(self, stored: float) -> date:
        """The day of a date in the item's own rows: its start, or an occurrence that was skipped or moved."""

    @abstractmethod
    def on(self, day: date) -> Span:
        """The occurrence that begins on a day."""

    def at(self, stored: float) -> Span:
        """The occurrence that begins at a date in the item's own rows."""
        return self.on(self.day_of(stored))

    def at_cached(self, cached: float) -> Span:
        """The occurrence that begins at a date in OccurrenceCache."""
        return self.at(cached)

    def last_day(self, until: float) -> date:
        """The last day that a rule's end allows. That end is often the last second of a day, in some zone."""
        if until % 60 == 59:
            return day_starting_at(until + 1, [self._zone, self._cache_zone]) - timedelta(days=1)
        return self.day_of(until)


class _Zoned(Timing):
    """A moment, which repeats at the same time of day in the item's own zone."""

    def day_of(self, stored: float) -> date:
        return wall_clock(stored, self._zone).date()

    def on(self, day: date) -> Span:
        clock = wall_clock(self._start, self._zone)
        if day == clock.date():
            return self.at(self._start)
        # Of an hour that comes twice, a repeat takes the first.
        return self.at(datetime.combine(day, clock.time().replace(fold=0), self._zone).timestamp())

    def at(self, stored: float) -> Span:
        return stored, stored + self._seconds

    def last_day(self, until: float) -> date:
        day = self.day_of(until)
        return day if self.on(day)[0] <= until else day - timedelta(days=1)


class _Floating(Timing):
    """A time on the clock wherever the user is. It is stored as if it were in UTC."""

    def day_of(self, stored: float) -> date:
        return wall_clock(stored, UTC).date()

    def on(self, day: date) -> Span:
        start = datetime.combine(day, wall_clock(self._start, UTC).time())
        moment = start.timestamp()
        return moment, max(moment, (start + timedelta(seconds=self._seconds)).timestamp())

    def at_cached(self, cached: float) -> Span:
        if (cached - self._start) % DAY == 0:
            return self.at(cached)
        return self.on(wall_clock(cached, self._cache_zone).date())


class _AllDay(Timing):
    """Whole days wherever the user is. The end is stored as the last second, or as the midnight after."""

    def day_of(self, stored: float) -> date:
        return day_starting_at(stored, [self._zone, self._cache_zone])

    def on(self, day: date) -> Span:
        days = max(1, round(self._seconds / DAY))
        return local_midnight(day), local_midnight(day + timedelta(days))


def timing_of(row: ItemRow, cache_zone: tzinfo | None) -> Timing:
    if row.all_day:
        return _AllDay(row, cache_zone)
    if row.start_tz == _FLOATING:
        return _Floating(row, cache_zone)
    return _Zoned(row, cache_zone)


def has_unknown_zone(row: ItemRow) -> bool:
    return not row.all_day and row.start_tz not in ("", _FLOATING) and find_zone(row.start_tz) is None
