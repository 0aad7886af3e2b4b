"""Parsing WeChat's labels for times, such as `15:09`, `Yesterday`, `星期二 9:30` and `2025/3/8`."""

import re
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from macwright.core.times import show_time
from macwright.toolsets.wechat.parsing.labels import Labels, any_of

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_DATE = re.compile(r"(?:(?P<year>\d{4}|\d\d)[/年-])?(?P<month>\d\d?)[/月-](?P<day>\d\d?)日?")
_MAX_LABEL_CHARS = 60


class LabelTime(NamedTuple):
    """The local time that a label gives: a day, and the minute if the label has one."""

    day: date
    clock: time | None

    @property
    def latest(self) -> datetime:
        """The last moment that the label can stand for."""
        clock = self.clock.replace(second=59, microsecond=999_999) if self.clock else time.max
        return datetime.combine(self.day, clock).astimezone()

    def __str__(self) -> str:
        if self.clock:
            return show_time(datetime.combine(self.day, self.clock))
        return self.day.isoformat()


def parse_time_label(label: str, labels: Labels, today: date) -> LabelTime | None:
    """Parse a label that has a day, a time of day, or both. None if it is any other text."""
    am_pm = any_of(labels["times.morning"] + labels["times.afternoon"])
    time_of_day = rf"(?P<before>{am_pm})? ?(?P<hour>\d\d?):(?P<minute>\d\d) ?(?P<after>{am_pm})?"
    text = " ".join(label.split())[:_MAX_LABEL_CHARS]
    found = re.fullmatch(rf"(?P<day>.*?) ?(?:{time_of_day})?", text)
    if not (text and found):
        return None
    try:
        day = _parse_day(found["day"], labels, today)
        clock = _parse_clock(found, labels)
    except ValueError:
        return None
    return LabelTime(day, clock) if day else None


def _parse_clock(found: re.Match[str], labels: Labels) -> time | None:
    if not found["hour"]:
        return None
    hour = int(found["hour"])
    if am_pm := found["before"] or found["after"]:
        hour %= 12
        if am_pm in labels["times.afternoon"]:
            hour += 12
    return time(hour, int(found["minute"]))


def _parse_day(words: str, labels: Labels, today: date) -> date | None:
    if not words:
        return today
    if words in labels["times.yesterday"]:
        return today - timedelta(days=1)
    weekdays = {name: number for number, day in enumerate(_WEEKDAYS) for name in labels[f"times.{day}"]}
    if words in weekdays:
        days_ago = (today.weekday() - weekdays[words]) % 7
        return today - timedelta(days=days_ago or 7)
    numbers, _, weekday = words.partition(" ")
    found = _DATE.fullmatch(numbers)
    if not found or (weekday and weekday not in weekdays):
        return None
    month = int(found["month"])
    day = int(found["day"])
    if found["year"]:
        return date(2000 + int(found["year"]) % 100, month, day)
    if (month, day) > (today.month, today.day):
        return date(today.year - 1, month, day)
    return date(today.year, month, day)
