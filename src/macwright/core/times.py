"""Times as callers write them, and as results show them."""

import re
from datetime import UTC, date, datetime, time, timedelta
from typing import Annotated

from pydantic import PlainValidator, WithJsonSchema

_AGO = re.compile(r"(\d{1,6}) ?(s|seconds?|m|mins?|minutes?|h|hours?|d|days?|w|weeks?)(?: ago)?")
_UNIT_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 7 * 86400}
_DAYS_AGO = {"today": 0, "yesterday": 1}


def parse_time(value: object) -> datetime:
    """Read ISO 8601 (local without an offset), `now`, `today`, `yesterday`, or an age such as `24h`."""
    word = str(value).strip().lower()
    now = datetime.now(UTC)
    try:
        if word == "now":
            return now
        if word in _DAYS_AGO:
            day: date = now.astimezone().date() - timedelta(days=_DAYS_AGO[word])
            return datetime.combine(day, time.min).astimezone()
        if ago := _AGO.fullmatch(word):
            return now - timedelta(seconds=int(ago[1]) * _UNIT_SECONDS[ago[2][0]])
        return datetime.fromisoformat(word.upper()).astimezone()
    except (ValueError, OverflowError, OSError):
        raise ValueError(
            "not a time; write 2026-03-01, 2026-03-01T14:30, today, yesterday, or an age such as 24h or 7d"
        ) from None


def show_time(moment: datetime) -> str:
    return moment.astimezone().isoformat(timespec="seconds")


Time = Annotated[datetime, PlainValidator(parse_time), WithJsonSchema({"type": "string"})]
