"""Times as callers write them, and as results show them."""

import re
from datetime import UTC, date, datetime, time, timedelta
from typing import Annotated

from pydantic import PlainValidator, WithJsonSchema

_OFFSET = re.compile(r"(\+|in )?(\d{1,6}) ?(s|seconds?|m|mins?|minutes?|h|hours?|d|days?|w|weeks?)(?: ago)?")
_UNIT_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 7 * 86400}
_DAYS_AHEAD = {"yesterday": -1, "today": 0, "tomorrow": 1}


def parse_time(value: object) -> datetime:
    """Read ISO 8601 (local without an offset), `now`, `yesterday`, `tomorrow 09:30`, or an age: `24h`."""
    word = str(value).strip().lower()
    now = datetime.now(UTC)
    try:
        if word == "now":
            return now
        named_day, _, clock = word.partition(" ")
        if named_day in _DAYS_AHEAD:
            day: date = now.astimezone().date() + timedelta(days=_DAYS_AHEAD[named_day])
            time_of_day = time.fromisoformat(clock.zfill(5)) if clock else time.min
            return datetime.combine(day, time_of_day).astimezone()
        if found := _OFFSET.fullmatch(word):
            offset = timedelta(seconds=int(found[2]) * _UNIT_SECONDS[found[3][0]])
            return now + offset if found[1] else now - offset
        return datetime.fromisoformat(word.upper()).astimezone()
    except (ValueError, OverflowError, OSError):
        raise ValueError(
            "not a time; write 2026-03-01, 2026-03-01T14:30, yesterday, tomorrow 9:30, "
            "24h (ago) or +7d (ahead)"
        ) from None


def show_time(moment: datetime) -> str:
    return moment.astimezone().isoformat(timespec="seconds")


Time = Annotated[datetime, PlainValidator(parse_time), WithJsonSchema({"type": "string"})]
