"""WeChat's labels for times, such as `15:09`, `Yesterday`, `星期二 9:30` and `2025/3/8`."""

import re
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from macwright.core.times import show_time
from macwright.toolsets.wechat.parsing.labels import Labels, any_of

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_DATE = re.compile(r"(?:(\d{4}|\d\d)[/年-])?(\d\d?)[/月-](\d\d?)日?")


class When(NamedTuple):
    day: date
    clock: time | None

    @property
    def latest(self) -> datetime:
        """The last moment that the label can stand for."""
        clock = self.clock.replace(second=59, microsecond=999_999) if self.clock else time.max
        return datetime.combine(self.day, clock).astimezone()

    def __str__(self) -> str:
        return show_time(datetime.combine(self.day, self.clock)) if self.clock else self.day.isoformat()


def parse_when(label: str, labels: Labels, today: date) -> When | None:
    half = any_of(labels["times.morning"] + labels["times.afternoon"])
    found = re.fullmatch(rf"(.*?) ?(?:({half})? ?(\d\d?):(\d\d) ?({half})?)?", " ".join(label.split())[:60])
    if not found or not label.strip():
        return None
    try:
        day, clock = _day(found[1], labels, today), None
        if found[3]:
            hour, half_of_day = int(found[3]), found[2] or found[5]
            hour = hour % 12 + 12 * (half_of_day in labels["times.afternoon"]) if half_of_day else hour
            clock = time(hour, int(found[4]))
    except ValueError:
        return None
    return When(day, clock) if day else None


def _day(words: str, labels: Labels, today: date) -> date | None:
    if not words:
        return today
    if words in labels["times.yesterday"]:
        return today - timedelta(days=1)
    weekdays = {name: number for number, day in enumerate(_WEEKDAYS) for name in labels[f"times.{day}"]}
    if words in weekdays:
        return today - timedelta(days=(today.weekday() - weekdays[words]) % 7 or 7)
    numbers, _, weekday = words.partition(" ")
    found = _DATE.fullmatch(numbers)
    if not found or (weekday and weekday not in weekdays):
        return None
    month, day = int(found[2]), int(found[3])
    if found[1]:
        return date(2000 + int(found[1]) % 100, month, day)
    return date(today.year - ((month, day) > (today.month, today.day)), month, day)
