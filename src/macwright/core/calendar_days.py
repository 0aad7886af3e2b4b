"""Days, weeks, months and years as people name them. Nothing here knows of clocks or time zones."""

import calendar
import re
from collections.abc import Iterator
from datetime import date, timedelta
from typing import NamedTuple

# Not taken from `calendar`, whose names follow the locale.
_WEEKDAY_NAMES = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_MONTH_NAMES = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_WEEKDAYS = {name[:end]: number for number, name in enumerate(_WEEKDAY_NAMES) for end in range(3, 10)}
_MONTHS = {name[:end]: number for number, name in enumerate(_MONTH_NAMES, 1) for end in range(3, 10)}
_DAYS_AHEAD = {
    "day before yesterday": -2,
    "yesterday": -1,
    "today": 0,
    "tomorrow": 1,
    "tmrw": 1,
    "day after tomorrow": 2,
}
_STEPS = {"last": -1, "previous": -1, "this": 0, "next": 1}
_YEARS_BETWEEN_LEAP_DAYS = 8

_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th|\.)?"
_MONTH = r"(?P<month>[a-z]+)\.?"
_YEAR = r"(?:[ -]'?(?P<year>\d\d|\d{4}))?"
_NAMED_MONTH = (f"{_MONTH} {_DAY}{_YEAR}", f"{_DAY}[ -]?(?:of )?{_MONTH}{_YEAR}", f"{_MONTH}{_YEAR}")
# The 1730 in `dec 3 1730`. From 1900 to 2059, a year is far more likely.
_CLOCK_LIKE_YEAR = re.compile(r"(0\d|1[0-8]|2[1-3])([0-5]\d)")


class TimeError(ValueError):
    """A time that has more than one reading, or names something that does not exist."""


class Days(NamedTuple):
    """A run of whole days, with both ends included."""

    first: date
    last: date

    @classmethod
    def one(cls, day: date) -> "Days":
        return cls(day, day)

    @classmethod
    def around(cls, day: date, unit: str) -> "Days":
        """The day, week, weekend, month or year that `day` belongs to. A week starts on Monday."""
        if unit == "day":
            return cls.one(day)
        if unit == "month":
            return cls(day.replace(day=1), day.replace(day=calendar.monthrange(day.year, day.month)[1]))
        if unit == "year":
            return cls(date(day.year, 1, 1), date(day.year, 12, 31))
        sunday = day + timedelta(days=6 - day.weekday())
        return cls(sunday - timedelta(days=1 if unit == "weekend" else 6), sunday)


def shift(day: date, count: int, unit: str) -> date:
    """`count` days, weeks, months or years on. The 31st becomes the last day of a shorter month."""
    if unit not in ("month", "year"):
        return day + timedelta(days=count if unit == "day" else 7 * count)
    year, month = divmod(day.year * 12 + day.month - 1 + count * (12 if unit == "year" else 1), 12)
    return date(year, month + 1, min(day.day, calendar.monthrange(year, month + 1)[1]))


def named_days(text: str, today: date, near: date) -> list[Days]:
    """What the lower-case text can name, in order: one run of days, or none if it is not understood.

    A name that recurs, such as `friday` or `dec 3`, gives several, on both sides of the day `near`.
    """
    if text in _DAYS_AHEAD:
        return [Days.one(today + timedelta(days=_DAYS_AHEAD[text]))]
    word, _, rest = text.partition(" ")
    if coming := re.fullmatch(r"(?:this )?coming (\w+)", text):
        return _stepped(1, coming[1], today) if coming[1] in _WEEKDAYS else []
    if word in _STEPS:
        return _stepped(_STEPS[word], rest, today)
    if word.rstrip(".") in _WEEKDAYS:
        return _on_weekday(_WEEKDAYS[word.rstrip(".")], rest, today, near)
    if text == "weekend":
        return [Days.around(shift(near, weeks, "week"), "weekend") for weeks in (-1, 0, 1)]
    return _with_month_name(text, near) or _in_digits(text, near)


def names_a_month(text: str) -> bool:
    return any(word in _MONTHS for word in re.findall(r"[a-z]+", text.lower()))


def is_in_this_week_too(text: str, today: date) -> bool:
    """Whether the text is `next friday` while this week's Friday is still to come: people differ on those."""
    word, _, rest = text.partition(" ")
    return word == "next" and _WEEKDAYS.get(rest, -1) > today.weekday()


def _stepped(step: int, name: str, today: date) -> list[Days]:
    """`last week`, `next friday`, `this march`."""
    if name in ("week", "weekend", "month", "year"):
        return [Days.around(shift(today, step, name), name)]
    if name in _WEEKDAYS:
        unit = "week"
        day = today + timedelta(days=_WEEKDAYS[name] - today.weekday())
        has_passed = day < today
        is_to_come = day > today
    elif name in _MONTHS:
        unit = "year"
        day = date(today.year, _MONTHS[name], 1)
        has_passed = day.month < today.month
        is_to_come = day.month > today.month
    else:
        return []
    if step == 0 and has_passed:
        steps = [0, 1]  # On a Saturday, "this Monday" is the one just gone or the one coming.
    elif (step < 0 and has_passed) or (step > 0 and is_to_come):
        steps = [0]
    else:
        steps = [step]
    return [Days.around(shift(day, each, unit), "day" if unit == "week" else "month") for each in steps]


def _on_weekday(weekday: int, rest: str, today: date, near: date) -> list[Days]:
    """`friday`, `friday next week`, `fri dec 4`."""
    if not rest:
        day = near + timedelta(days=weekday - near.weekday())
        return [Days.one(shift(day, weeks, "week")) for weeks in (-1, 0, 1)]
    named = named_days(rest, today, near)
    if len(named) == 1 and (named[0].last - named[0].first).days == 6:
        return [Days.one(named[0].first + timedelta(days=weekday))]
    dates = [days for days in named if days.first == days.last]
    matching = [
        days for days in dates if days.first.weekday() == weekday and abs(days.first - near).days < 366
    ]
    if len(dates) == 1 and dates[0].first.weekday() == weekday:
        return dates
    if dates and not matching:
        day = min((days.first for days in dates), key=lambda each: abs(each - near))
        actual = _WEEKDAY_NAMES[day.weekday()].title()
        raise TimeError(f"{day} is a {actual}, not a {_WEEKDAY_NAMES[weekday].title()}")
    return matching


def _with_month_name(text: str, near: date) -> list[Days]:
    """`dec 3`, `3rd of december 2026`, `march`."""
    for pattern in _NAMED_MONTH:
        found = re.fullmatch(pattern, text)
        if found and found["month"] in _MONTHS:
            day = found.groupdict().get("day")
            if day and (clock := _CLOCK_LIKE_YEAR.fullmatch(found["year"] or "")):
                raise TimeError(
                    f"{clock[0]} could be a year or a time; write {clock[1]}:{clock[2]}, or ISO 8601"
                )
            return _dates(found["year"], _MONTHS[found["month"]], int(day) if day else None, near)
    return []


def _in_digits(text: str, near: date) -> list[Days]:
    """`2026-03-01`, `2026-03`, `2026`, `2026-w10`, `25/12/2026`."""
    if re.fullmatch(r"(19[7-9]|20\d)\d", text):
        return [Days.around(date(int(text), 1, 1), "year")]
    if re.fullmatch(r"\d{8}|\d{4}-?w\d\d-?\d", text):
        return [Days.one(date.fromisoformat(text.upper()))]
    if re.fullmatch(r"\d{4}-?w\d\d", text):
        return [Days.around(date.fromisoformat(text.upper()), "week")]
    if found := re.fullmatch(r"(\d{4})[-/.年](\d\d?)(?:月|[-/.月](\d\d?)日?)?", text):
        return _dates(found[1], int(found[2]), int(found[3]) if found[3] else None, near)
    found = re.fullmatch(r"(\d\d?)[-/.](\d\d?)[-/.](\d\d|\d{4})|(\d\d?)/(\d\d?)", text)
    if not found:
        return []
    year = found[3]
    month, day = sorted((int(found[1] or found[4]), int(found[2] or found[5])))
    dates = _dates(year, month, day, near)
    if month != day and day <= len(_MONTH_NAMES):
        prefix = year or near.year
        readings = (
            f"{d} {_MONTH_NAMES[m - 1].title()} ({prefix}-{m:02}-{d:02})"
            for m, d in ((month, day), (day, month))
        )
        raise TimeError(f"it could be {' or '.join(readings)}; write the one that you mean")
    return dates


def _dates(year: str | None, month: int, day: int | None, near: date) -> list[Days]:
    """That day, or that whole month, in the year given or else in each year close to `near`."""
    if year and len(year) < 4:
        raise TimeError("a year needs four digits, as in 2026-03-01, and a time its minutes, as in 17:00")
    years = range(near.year - _YEARS_BETWEEN_LEAP_DAYS, near.year + _YEARS_BETWEEN_LEAP_DAYS + 1)
    dates = list(_existing([int(year)] if year else list(years), month, 1 if day is None else day))
    if not dates:
        raise TimeError("not a time: the calendar has no such date")
    return [Days.around(each, "month" if day is None else "day") for each in dates]


def _existing(years: list[int], month: int, day: int) -> Iterator[date]:
    for year in years:
        try:
            yield date(year, month, day)
        except ValueError:
            continue
