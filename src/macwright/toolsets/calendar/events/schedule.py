"""Which events occur in a period."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import UTC
from operator import itemgetter
from typing import NamedTuple

from macwright.appdata.hiding import Hidden
from macwright.toolsets.calendar.dates import DAY, wall_clock
from macwright.toolsets.calendar.events.occurrence_cache import OccurrenceCache
from macwright.toolsets.calendar.events.rows import (
    CalendarDb,
    Item,
    check_schema,
    read_calendars,
    read_items,
    read_spans,
)
from macwright.toolsets.calendar.events.series import Series, read_gaps, read_rules
from macwright.toolsets.calendar.events.timing import timing_of

ItemFilter = Callable[[Item], bool]

_ZONE_SLACK = 26 * 3600
"""How far a stored date can be from the moment that it means: the most by which two zones differ."""
_SHORT = DAY + 3600
"""Most events last no longer, so they can be found by their start alone."""
_LONGEST_REPEAT = 400 * DAY
"""An occurrence of a series that lasts longer is found only this far from its start."""
_SEARCH_RADII = (8 * DAY, 400 * DAY, 50 * 366 * DAY)


class Occurrence(NamedTuple):
    """One time at which an item takes place. They sort by their start."""

    start: float
    row_id: int
    end: float
    item: Item


class Schedule:
    """The store as it is between two writes, without what the setting `hide` covers. Calls share it."""

    def __init__(self, db: CalendarDb, hidden: Hidden) -> None:
        check_schema(db)
        everything = read_calendars(db)
        self.calendars = {key: each for key, each in everything.items() if not hidden.covers(each.folder)}
        self.cache = OccurrenceCache(db)
        self._items: dict[int, Item] = {}
        spans = read_spans(db, self.calendars)
        dated = [(start, end, row_id) for start, end, row_id in spans if start is not None]
        self.undated_count = len(spans) - len(dated)

        rules = read_rules(db)
        gaps = read_gaps(db)
        self.series = {
            item.row.id: Series(
                item, timing_of(item.row, self.cache.zone), rules[item.row.id], gaps[item.row.id]
            )
            for item in self._load(db, [row_id for _, _, row_id in dated if row_id in rules])
            if item.row.orig_item_id <= 0
        }
        singles = [span for span in dated if span[2] not in self.series]
        self.single_count = len(singles)
        self._short = [span for span in singles if span[1] - span[0] <= _SHORT]
        self._long = [span for span in singles if span[1] - span[0] > _SHORT]
        self._longest_series = max(map(_length, self.series.values()), default=0)

    def between(
        self, db: CalendarDb, start: float, stop: float, keep: ItemFilter | None = None
    ) -> list[Occurrence]:
        """The occurrences that overlap a period, in order."""
        found = [*self._singles(db, start, stop, keep), *self._repeats(db, self._series(keep), start, stop)]
        return sorted(_overlapping(found, start, stop))

    def nearest(self, db: CalendarDb, moment: float, limit: float, keep: ItemFilter) -> list[Occurrence]:
        """For each item, its occurrence nearest to `moment` on the way to `limit`, which may be earlier."""
        is_backwards = limit < moment
        start, stop = sorted((moment, limit))
        found = list(_overlapping(self._singles(db, start, stop, keep), start, stop))
        remaining = dict(self._series(keep))
        for radius in _SEARCH_RADII:
            near = max(start, moment - radius), min(stop, moment + radius)
            for each in sorted(
                _overlapping(self._repeats(db, remaining, *near), *near), reverse=is_backwards
            ):
                if remaining.pop(each.row_id, None):
                    found.append(each)
        return sorted(found, reverse=is_backwards)

    def by_rules(
        self, db: CalendarDb, series: Iterable[Series], start: float, stop: float
    ) -> Iterator[Occurrence]:
        """The occurrences that begin in a period, worked out without Calendar's own expansion."""
        first = wall_clock(start - _ZONE_SLACK, UTC).date()
        last = wall_clock(stop + _ZONE_SLACK, UTC).date()
        for each in series:
            for day in each.days(first, last, db.call):
                begins, ends = each.timing.on(day)
                if start <= begins < stop:
                    yield Occurrence(begins, each.item.row.id, ends, each.item)

    def doubtful(self, start: float, stop: float, keep: ItemFilter) -> list[Item]:
        """The series with an unknown rule or zone, unless the cache has them for the whole period."""
        is_covered = self.cache.start <= start and stop <= self.cache.stop
        ids = self.series.keys() - self.cache.item_ids if is_covered else self.series.keys()
        unclear = [self.series[row_id] for row_id in ids if not self.series[row_id].is_understood]
        return [
            each.item
            for each in unclear
            if each.may_occur(start - _ZONE_SLACK - _length(each), stop + _ZONE_SLACK) and keep(each.item)
        ]

    def _series(self, keep: ItemFilter | None) -> Mapping[int, Series]:
        if keep is None:
            return self.series
        return {row_id: each for row_id, each in self.series.items() if keep(each.item)}

    def _singles(
        self, db: CalendarDb, start: float, stop: float, keep: ItemFilter | None
    ) -> Iterator[Occurrence]:
        start -= _ZONE_SLACK
        stop += _ZONE_SLACK
        first = bisect_left(self._short, start - _SHORT, key=itemgetter(0))
        last = bisect_left(self._short, stop, key=itemgetter(0))
        spans = self._short[first:last] + self._long
        ids = [row_id for begins, ends, row_id in spans if begins < stop and ends > start]
        for item in filter(keep, self._load(db, ids)):
            begins, ends = timing_of(item.row, self.cache.zone).at(item.row.start)
            yield Occurrence(begins, item.row.id, ends, item)

    def _repeats(
        self, db: CalendarDb, series: Mapping[int, Series], start: float, stop: float
    ) -> Iterator[Occurrence]:
        """Each occurrence comes from the cache if that covers it, and else from the rules."""
        start -= self._longest_series
        cached_ids = series.keys() & self.cache.item_ids
        yield from self.by_rules(db, (series[each] for each in series.keys() - cached_ids), start, stop)
        cached = [series[each] for each in cached_ids]
        if start < self.cache.start:
            yield from self.by_rules(db, cached, start, min(stop, self.cache.start))
        if stop > self.cache.stop:
            yield from self.by_rules(db, cached, max(start, self.cache.stop), stop)
        start = max(start, self.cache.start)
        stop = min(stop, self.cache.stop)
        if start >= stop or not cached_ids:
            return
        for row_id, stored in self.cache.starts(db, cached_ids, start - _ZONE_SLACK, stop + _ZONE_SLACK):
            begins, ends = series[row_id].timing.at_cached(stored)
            if start <= begins < stop:
                yield Occurrence(begins, row_id, ends, series[row_id].item)

    def _load(self, db: CalendarDb, ids: list[int]) -> list[Item]:
        if missing := [row_id for row_id in ids if row_id not in self._items]:
            self._items.update({item.row.id: item for item in read_items(db, missing, self.calendars)})
        return [self._items[row_id] for row_id in ids if row_id in self._items]


def _length(series: Series) -> float:
    """At least the length of any of its occurrences, which a change of the clocks can add to."""
    start, end = series.timing.at(series.item.row.start)
    return min(end - start + 2 * 3600, _LONGEST_REPEAT)


def _overlapping(occurrences: Iterable[Occurrence], start: float, stop: float) -> Iterator[Occurrence]:
    """An event with no length is in the period in which it starts."""
    return (each for each in occurrences if each.start < stop and (each.end > start or each.start >= start))
