"""One page of `calendar_events`."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta

from macwright.appdata.words.query import parse_words
from macwright.core.cursors import make_cursor, read_cursor
from macwright.core.errors import ToolError
from macwright.core.limits import DEFAULT_MAX_CHARS
from macwright.core.results import count_fitting
from macwright.core.text import one_line
from macwright.core.time_range import TimeRange, parse_period
from macwright.toolsets.calendar.dates import DAY, bounds, show_moment
from macwright.toolsets.calendar.events.availability import find_conflicts, find_free_time, takes_time
from macwright.toolsets.calendar.events.describing import BRIEF, FULL, describe
from macwright.toolsets.calendar.events.rows import CalendarDb, Item
from macwright.toolsets.calendar.events.schedule import ItemFilter, Occurrence, Schedule
from macwright.toolsets.calendar.folders import find_folders, folder_names
from macwright.toolsets.calendar.results import EventPage, FreeTime

Position = tuple[int, ...]
"""An occurrence's start in milliseconds, and its row id."""

_OPEN_END = timedelta(days=366)
_YEARS = range(1900, 2200)
_MAX_FREE_TIME_DAYS = 62
_MAX_FREE_TIMES = 200
_FIRST_WINDOW = 8 * DAY
_MAX_CONFLICT_SPAN = 4 * 366 * DAY
_MAX_SHOWN_IN_FULL = 3
_MAX_TITLE_CHARS = 80


@dataclass(frozen=True)
class EventQuery:
    """The arguments of one call."""

    dates: TimeRange
    words: str
    calendar: str
    include_declined: bool
    free_minutes: int
    limit: int
    cursor: str | None


def matching(words: str) -> ItemFilter:
    """An event's id matches too, which is how a caller asks for all of one event."""
    parsed = parse_words(words)
    typed_id = words.strip().upper()
    return lambda item: item.row.uuid.upper() == typed_id or parsed.matches_folded(item.folded_texts)


def checked(dates: TimeRange) -> TimeRange:
    if any(end and end.year not in _YEARS for end in (dates.after, dates.before)):
        cause = f"Events can be listed only from {_YEARS[0]} to {_YEARS[-1]}."
        raise ToolError("invalid_argument", cause, "Give a period within those years, or leave one end out.")
    return dates


def describe_doubts(schedule: Schedule, start: float, stop: float, keep: ItemFilter) -> Iterator[str]:
    """Sentences for `not_seen`."""
    if doubtful := schedule.doubtful(start, stop, keep):
        titles = ", ".join(f"`{one_line(item.row.summary, _MAX_TITLE_CHARS)}`" for item in doubtful[:5])
        yield (
            "Repeating events whose rule or time zone is not understood, and which may be missing or "
            f"misplaced: {len(doubtful)}, such as {titles}."
        )
    if schedule.undated_count:
        yield (
            f"Events with no date that can be read: {schedule.undated_count}. "
            "The recipe `calendar_list_events` asks the app instead."
        )


class EventLister:
    """Answers one call."""

    def __init__(self, db: CalendarDb, schedule: Schedule, query: EventQuery) -> None:
        self._db = db
        self._schedule = schedule
        self._query = query
        self._position: Position = ()
        if query.cursor:
            self._position, packed = read_cursor("events", query.cursor, 2)
            self._dates = _with_both_ends(TimeRange.from_bytes(packed))
        else:
            self._dates = _with_both_ends(query.dates)
        self._start, self._stop = bounds(self._dates)
        folders = [each.folder for each in schedule.calendars.values()]
        self._folders = find_folders(folders, query.calendar, "calendar")
        self._has_words = matching(query.words) if query.words.strip() else None
        self._last_read: tuple[float, float, list[Occurrence]] = (0, 0, [])

    def page(self) -> EventPage:
        found = self._enough_occurrences()
        listed = [each for each in found if self._is_listed(each.item)]
        page = EventPage(events=[], range=self._dates.used)
        if self._query.calendar or not listed:
            page["calendars"] = folder_names(self._folders)
        if self._query.free_minutes and not self._position:
            page["free"] = self._free_time()
        if self._has_words and not self._query.dates and not self._position:
            self._add_other_days(page)
        self._add_events(page, listed)
        if "cursor" in page:
            found = found[: found.index(listed[len(page["events"])])]
        if gaps := [*self._describe_left_out(found), *self._doubts()]:
            page["not_seen"] = " ".join(gaps)
        return page

    def _is_chosen(self, item: Item) -> bool:
        return item.calendar.folder in self._folders and (not self._has_words or self._has_words(item))

    def _is_listed(self, item: Item) -> bool:
        return item.is_planned or self._query.include_declined

    def _enough_occurrences(self) -> list[Occurrence]:
        """More than a page, if there are that many. A long period is read only as far as that."""
        keep = self._is_chosen if self._has_words or self._query.calendar else None
        start = max(self._start, self._position[0] / 1000 - 1) if self._position else self._start
        length = _FIRST_WINDOW
        while True:
            stop = min(self._stop, start + length)
            found = self._schedule.between(self._db, start, stop, keep) if keep else self._all(start, stop)
            if self._position:
                found = [each for each in found if _position_of(each) > self._position]
            if stop == self._stop or sum(self._is_listed(each.item) for each in found) > self._query.limit:
                return found
            length *= 4

    def _all(self, start: float, stop: float) -> list[Occurrence]:
        """Every occurrence in a period, or in a longer one that has just been read."""
        if not (self._last_read[0] <= start and stop <= self._last_read[1]):
            self._last_read = start, stop, self._schedule.between(self._db, start, stop)
        return self._last_read[2]

    def _add_events(self, page: EventPage, listed: Sequence[Occurrence]) -> None:
        shown = listed[: self._query.limit]
        detail = FULL if len({each.row_id for each in shown}) <= _MAX_SHOWN_IN_FULL else BRIEF
        conflicts = self._conflicts(shown)
        events = [describe(self._schedule, each, detail) for each in shown]
        for each, event in zip(shown, events, strict=True):
            if titles := conflicts.get(each):
                event["conflicts_with"] = [one_line(title, _MAX_TITLE_CHARS) for title in titles]
        count = count_fitting(events, DEFAULT_MAX_CHARS, beside=page)
        page["events"] = events[:count]
        if count < len(listed):
            page["truncated"] = True
            page["cursor"] = make_cursor("events", _position_of(shown[count - 1]), self._dates.to_bytes())

    def _conflicts(self, shown: Sequence[Occurrence]) -> dict[Occurrence, list[str]]:
        """With every calendar, whatever the filters and the period leave out."""
        periods: list[list[float]] = []
        for each in filter(takes_time, shown):
            if periods and each.start < periods[-1][1] + _FIRST_WINDOW:
                periods[-1][1] = max(periods[-1][1], each.end)
            else:
                periods.append([each.start, each.end])
        conflicts: dict[Occurrence, list[str]] = {}
        for start, stop in periods:
            conflicts |= find_conflicts(self._all(start, min(stop, start + _MAX_CONFLICT_SPAN)))
        return conflicts

    def _free_time(self) -> list[FreeTime]:
        if self._stop - self._start > (_MAX_FREE_TIME_DAYS + 0.5) * DAY:
            cause = f"Free time is worked out for at most {_MAX_FREE_TIME_DAYS} days."
            raise ToolError("invalid_argument", cause, "Give a shorter period, with both its ends.")
        busy = self._schedule.between(
            self._db, self._start, self._stop, lambda item: item.calendar.folder in self._folders
        )
        gaps = list(find_free_time(busy, self._start, self._stop, self._query.free_minutes * 60))
        if len(gaps) > _MAX_FREE_TIMES:
            cause = f"The period has {len(gaps)} free times, and at most {_MAX_FREE_TIMES} are listed."
            raise ToolError("too_large", cause, "Give a shorter period, or a larger `free_minutes`.")
        return [FreeTime(start=show_moment(start), end=show_moment(end)) for start, end in gaps]

    def _add_other_days(self, page: EventPage) -> None:
        """Words with no period usually ask when something is, and it is seldom today."""

        def keep(item: Item) -> bool:
            return self._is_listed(item) and self._is_chosen(item)

        later = self._schedule.nearest(self._db, self._stop, math.inf, keep)
        if following := next((each for each in later if each.start >= self._stop), None):
            page["next_match"] = describe(self._schedule, following, FULL)
        earlier = self._schedule.nearest(self._db, self._start, -math.inf, keep)
        if previous := next((each for each in earlier if each.end <= self._start), None):
            page["previous_match"] = describe(self._schedule, previous, BRIEF if following else FULL)

    def _describe_left_out(self, found: Sequence[Occurrence]) -> Iterator[str]:
        counts = Counter(each.item.status for each in found if not self._is_listed(each.item))
        if counts:
            kinds = ", ".join(f"{count} {status}" for status, count in counts.items())
            yield f"Left out: {kinds}. `include_declined` lists them."

    def _doubts(self) -> Iterator[str]:
        return describe_doubts(self._schedule, self._start, self._stop, self._is_chosen)


def _position_of(occurrence: Occurrence) -> Position:
    return round(occurrence.start * 1000), occurrence.row_id


def _with_both_ends(dates: TimeRange) -> TimeRange:
    """Series never end, so an open end becomes a year. An open start is today, if that is before the end."""
    checked(dates)
    if dates.after:
        return TimeRange(dates.after, dates.before or dates.after + _OPEN_END)
    today = parse_period("today")
    if not dates.before:
        return today
    if today.after and today.after < dates.before:
        return TimeRange(today.after, dates.before)
    return TimeRange(dates.before - _OPEN_END, dates.before)
