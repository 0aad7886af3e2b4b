"""Times as callers write them, and as results show them.

Text that has two readings is refused, with both. dateparser and parsedatetime guess instead: both drop the
clock from `tomorrow 17.30`, and read `3/12/2026` in one order without a word.
"""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from enum import StrEnum
from typing import Annotated

from pydantic import PlainValidator, WithJsonSchema

from macwright.core.calendar_days import Days, TimeError, is_in_this_week_too, named_days, shift
from macwright.core.clock_times import (
    CLOCK_PATTERN,
    HOURS_OF_PART,
    PART_OF_DAY_PHRASES,
    in_part_of_day,
    read_clock,
)

_LONGEST_TEXT = 200
_SECOND = timedelta(seconds=1)
_NOT_A_TIME = (
    "not a time; write 2026-03-01, 2026-03-01 14:30, Dec 3, yesterday, friday 9am, last week, 2h ago or +7d"
)

_UNIT_SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": 86400, "week": 7 * 86400}
_UNITS = {
    spelling: unit
    for unit, short in {
        "second": "s sec secs",
        "minute": "m min mins",
        "hour": "h hr hrs",
        "day": "d",
        "week": "w wk wks",
        "month": "mo mos",
        "year": "y yr yrs",
    }.items()
    for spelling in (unit, f"{unit}s", *short.split())
}
_NUMBER_WORDS = (
    *("one", "two", "three", "four", "five", "six"),
    *("seven", "eight", "nine", "ten", "eleven", "twelve"),
)
_COUNTS = {"a": 1, "an": 1, "half an": 0.5, **{word: count for count, word in enumerate(_NUMBER_WORDS, 1)}}
_AMOUNT = re.compile(rf"(?:(\d{{1,6}}(?:\.\d\d?)?) ?|({'|'.join(_COUNTS)}) )([a-z]+)(?: and | |(?=\d)|$)")
_OFFSET = re.compile(
    r"(?P<lead>[+-] ?|(?:in )?(?:the )?(?:last|past|next) |in )?(?P<length>.+?)(?P<tail> ago| from now)?"
)

_WITH_CLOCK = (
    re.compile(rf"(?:(?P<day>.+?)(?: |(?<=\d)t))??{CLOCK_PATTERN}"),
    re.compile(rf"{CLOCK_PATTERN} (?P<day>.+)"),
)
_ISO = re.compile(
    r"\d{4}-?(\d\d-?\d\d|w\d\d-?\d)[t _]\d\d(:?\d\d(:?\d\d([.,]\d+)?)?)? ?(z|[+-]\d\d(:?\d\d){0,2})?"
)


class Tense(StrEnum):
    """What a time is for, which settles whether `friday` is the last one or the next."""

    PAST = "past"
    """A search of what has happened."""
    UPCOMING = "upcoming"
    """A search of what is to come, such as a calendar's events."""
    PLANNED = "planned"
    """The time of something that is being made. Nothing vague is taken, and `2h` needs its direction."""
    UNKNOWN = "unknown"
    """It could be either, so `friday` is refused."""


@dataclass(frozen=True)
class WrittenTime:
    """What some text names: a moment, and for `friday` or `last week` also a whole period."""

    moment: datetime
    period: tuple[datetime, datetime] | None = None
    """Its first and its last second."""
    reaches_now: bool = False
    """It is a length such as `7d`, so its period runs between `moment` and now."""


def parse_time(value: object, tense: Tense = Tense.PAST) -> datetime:
    """The moment that the text names, or the start of its period. A ValueError says what is wrong."""
    return TimeReader(tense).read(value).moment


def is_only_a_clock(text: str) -> bool:
    """Whether the text is a time of day, such as `9am`, with no day."""
    return bool(re.fullmatch(CLOCK_PATTERN, _normalize(text)))


def show_time(moment: datetime) -> str:
    return moment.astimezone().isoformat(timespec="seconds")


class TimeReader:
    """Reads times in the local zone. A name that recurs is the one closest to `near`, by default to now."""

    def __init__(self, tense: Tense, now: datetime | None = None, near: datetime | None = None) -> None:
        self._tense = tense
        self._is_search = tense in (Tense.PAST, Tense.UPCOMING)
        self._now = (now or datetime.now(UTC)).replace(microsecond=0).astimezone()
        self._near = (near or self._now).astimezone()

    def read(self, value: object) -> WrittenTime:
        text = _normalize(value)
        with _out_of_range_refused():
            if text in ("now", "right now"):
                return WrittenTime(self._now)
            if _ISO.fullmatch(text):
                return WrittenTime(
                    self._localize(datetime.fromisoformat(re.sub(r" (?=[z+-])", "", text).upper()))
                )
            found = self._offset(text) or self._period(text) or self._day_and_clock(text)
        if found is None:
            raise TimeError(_NOT_A_TIME)
        return found

    def _offset(self, text: str) -> WrittenTime | None:
        """`24h`, `3 months ago`, `in 1h 30m`, `last 7 days`."""
        found = _OFFSET.fullmatch(re.sub(r"\b(past(?= [a-z]+$)|(last|next)(?= (hour|day)$))", r"\1 1", text))
        amounts = _amounts(found["length"]) if found else None
        if not found or not amounts:
            return None
        marks = {*(found["lead"] or "").split(), *(found["tail"] or "").split()}
        is_back = bool(marks & {"-", "last", "past", "ago"})
        is_ahead = bool(marks & {"+", "next", "from"}) or found["lead"] == "in "
        if is_back and is_ahead:
            raise TimeError("it points both back and ahead; write +2h or 2h ago")
        if not marks and self._tense is Tense.PLANNED:
            raise TimeError(f"it could be ahead or ago; write `+{text}` or `{text} ago`")
        moment = self._now
        for count, unit in amounts:
            moment = self._move(moment, count if is_ahead else -count, unit)
        if not found["tail"] and found["lead"] != "in ":
            return WrittenTime(moment, (min(moment, self._now), max(moment, self._now)), reaches_now=True)
        unit = amounts[-1][1]
        if unit in ("second", "minute", "hour"):
            return WrittenTime(moment)
        return WrittenTime(moment, _whole(Days.around(moment.date(), unit)))

    def _move(self, moment: datetime, count: float, unit: str) -> datetime:
        # A meeting in 7 days is at the same hour even if the clocks change, while an age of 7d is 168 hours.
        keeps_hour = self._tense is Tense.PLANNED and unit in ("day", "week") and count % 1 == 0
        if unit in _UNIT_SECONDS and not keeps_hour:
            return (moment + timedelta(seconds=round(count * _UNIT_SECONDS[unit]))).astimezone()
        if count % 1:
            raise TimeError(f"{unit}s differ in length; write a whole number of them, or days")
        wall = datetime.combine(shift(moment.date(), int(count), unit), moment.time())
        return _first_instant(wall) if self._is_search else self._localize(wall)

    def _period(self, text: str) -> WrittenTime | None:
        """`friday`, `2026-03`, `yesterday morning`."""
        day_text, _, part = PART_OF_DAY_PHRASES.get(text, text).rpartition(" ")
        if part in HOURS_OF_PART:
            if not self._is_search:
                raise TimeError(f"the {part} is not one time; give a day and an hour, as in tomorrow 9am")
            periods = [_hours_of(day, *HOURS_OF_PART[part]) for day in self._single_days(day_text)]
        else:
            named = self._named_days(text)
            if named and not self._is_search and self._is_vague(named[0]):
                raise TimeError("it names no day; write one, as in 2026-03-01")
            periods = [_whole(days) for days in named]
        if not periods:
            return None
        period = periods[self._choose(periods)]
        return WrittenTime(period[0], period)

    def _is_vague(self, days: Days) -> bool:
        """`next week` can stand for its Monday. `this week` or `march` cannot stand for a day."""
        length = (days.last - days.first).days + 1
        return length > 7 or (length > 1 and days.first < self._now.date() <= days.last)

    def _day_and_clock(self, text: str) -> WrittenTime | None:
        """`tomorrow 17.30`, `5pm on friday`, `9:30`."""
        for pattern in _WITH_CLOCK:
            found = pattern.fullmatch(text)
            if found and (walls := self._wall_times(found)):
                instants = [_first_instant(wall) for wall in walls]
                return WrittenTime(self._localize(walls[self._choose([(each, each) for each in instants])]))
        return None

    def _wall_times(self, found: re.Match[str]) -> list[datetime]:
        day_text = (found["day"] or "").removeprefix("on ")
        if not day_text:
            if re.fullmatch(r"\d+|\d\d?\.(0\d|1[0-2])|\d+h\d+", found[0]):
                return []  # A number, or perhaps a date or a length: 17.10, 1h30.
            days = [shift(self._near.date(), step, "day") for step in (-1, 0, 1)]
            return [datetime.combine(day, read_clock(found)) for day in days]
        day_name, _, part = PART_OF_DAY_PHRASES.get(day_text, day_text).rpartition(" ")
        if part not in HOURS_OF_PART:
            days = self._single_days(day_text)
            return [datetime.combine(day, read_clock(found)) for day in days]
        return [in_part_of_day(day, part, found) for day in self._single_days(day_name)]

    def _single_days(self, text: str) -> list[date]:
        offset = self._offset(text) if text.startswith("in ") or text.endswith((" ago", " now")) else None
        if offset and offset.period and not offset.reaches_now:
            return [offset.moment.date()]
        return [days.first for days in self._named_days(text) if days.first == days.last]

    def _named_days(self, text: str) -> list[Days]:
        today = self._now.date()
        named = named_days(text, today, self._near.date())
        if not self._is_search and is_in_this_week_too(text, today):
            day = named[0].first
            raise TimeError(f"it could be {day} or {shift(day, 1, 'week')}; write the date")
        return named

    def _choose(self, periods: list[tuple[datetime, datetime]]) -> int:
        """The index of the last period that has begun, or of the first that has not ended."""
        begun = [index for index, (first, _) in enumerate(periods) if first <= self._near]
        not_ended = [index for index, (_, last) in enumerate(periods) if last >= self._near]
        back = begun[-1] if begun else 0
        ahead = not_ended[0] if not_ended else len(periods) - 1
        if self._tense is Tense.UNKNOWN and back != ahead:
            raise TimeError(
                f"it could be {periods[back][0]:%F} or {periods[ahead][0]:%F}; write the whole date"
            )
        return back if self._tense is Tense.PAST else ahead

    def _localize(self, wall: datetime) -> datetime:
        """The moment at which the clock shows this. Where it does so twice, a search takes the first."""
        if wall.tzinfo:
            return wall.astimezone()
        instants = [each for each in _instants(wall) if each.replace(tzinfo=None) == wall]
        if not instants:
            raise TimeError(f"the clocks go forward, so there is no {wall:%H:%M on %F}; write another time")
        if len(instants) > 1 and not self._is_search:
            raise TimeError(f"the clocks go back, so it could be {' or '.join(map(show_time, instants))}")
        return instants[0]


def _normalize(value: object) -> str:
    text = unicodedata.normalize("NFKC", str(value)[: _LONGEST_TEXT + 1])
    if len(text) > _LONGEST_TEXT:
        raise TimeError(_NOT_A_TIME)
    found = re.search(r"(\d+) ?M\b", text)
    if found and not re.search(r"(?i)\d ?h", text):  # After hours, as in `1H30M`, it is minutes.
        raise TimeError(f"M could be months or minutes; write {found[1]}mo or {found[1]}min")
    if found := re.search(r"(?:\dy|\dmo|yrs?|years?) ?(\d+) ?m\b", text):
        raise TimeError(f"m could be months or minutes; write {found[1]}mo or {found[1]}min")
    # A comma between digits may be ISO 8601's decimal sign.
    words = re.sub(r"(?<!:\d\d),|,(?!\d)", " ", text.lower().replace("−", "-")).split()
    return " ".join(word for word in words if word != "the").removeprefix("on ")


@contextmanager
def _out_of_range_refused() -> Iterator[None]:
    try:
        yield
    except TimeError:
        raise
    except (ValueError, OverflowError, OSError):
        raise TimeError("not a time: the calendar has no such date or hour") from None


def _amounts(text: str) -> list[tuple[float, str]]:
    """`1h 30m` as counts and units, or nothing if that is not all that the text holds."""
    amounts = []
    while text:
        found = _AMOUNT.match(text)
        if not found or found[3] not in _UNITS:
            return []
        amounts.append((float(found[1] or _COUNTS[found[2]]), _UNITS[found[3]]))
        text = text[found.end() :]
    return amounts


def _instants(wall: datetime) -> list[datetime]:
    """A wall time under the offsets before and after a change of the clocks. On other days, one moment."""
    if wall.tzinfo or wall.year == date.max.year:  # Looking for a change there would overflow.
        return [wall.astimezone()]
    seconds = {wall.replace(microsecond=0, fold=fold).timestamp() for fold in (0, 1)}
    fraction = timedelta(microseconds=wall.microsecond)
    return [(datetime.fromtimestamp(each, UTC) + fraction).astimezone() for each in sorted(seconds)]


def _first_instant(wall: datetime) -> datetime:
    """When the clock first shows this or later. In some countries a day starts at 01:00 once a year."""
    instants = _instants(wall)
    return next((each for each in instants if each.replace(tzinfo=None) == wall), instants[-1])


def _hours_of(day: date, first: int, stop: int) -> tuple[datetime, datetime]:
    midnight = datetime.combine(day, time.min)
    end = _first_instant(midnight + timedelta(hours=stop))
    return _first_instant(midnight + timedelta(hours=first)), (end - _SECOND).astimezone()


def _whole(days: Days) -> tuple[datetime, datetime]:
    first = _first_instant(datetime.combine(days.first, time.min))
    if days.last == date.max:
        return first, first
    return first, _hours_of(days.last, 0, 24)[1]


Time = Annotated[
    datetime, PlainValidator(lambda value: parse_time(value)), WithJsonSchema({"type": "string"})
]
