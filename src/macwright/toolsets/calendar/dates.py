"""The ways in which Calendar and Reminders store a time. A `moment` is in seconds since 1970."""

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import lru_cache
from zoneinfo import ZoneInfo

from macwright.appdata.core_data import APPLE_EPOCH, as_date
from macwright.core.time_range import UNIX_EPOCH, TimeRange

DAY = 86_400
STORED_ZERO = APPLE_EPOCH.timestamp()
"""The moment from which both stores count."""

_FIXED_OFFSET = re.compile(r"(?:GMT|UTC)([+-])([01]?\d):?(\d\d)?")
_EASTMOST_USUAL_OFFSET = 13 * 3600


def as_moment(column: str) -> str:
    """SQL for a stored date as a moment, or NULL if it is not a date."""
    return f"({as_date(column)}) + {STORED_ZERO}"


@lru_cache(maxsize=1000)
def find_zone(name: str) -> tzinfo | None:
    """The zone for `Europe/Oslo` or `GMT+0200`, or None if the name is not known."""
    if offset := _FIXED_OFFSET.fullmatch(name):
        sign, hours, minutes = offset.groups("0")
        return timezone(timedelta(hours=int(sign + hours), minutes=int(sign + minutes)))
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        return None


def wall_clock(moment: float, zone: tzinfo | None) -> datetime:
    """What a clock in the zone shows, with no zone attached. None is the local zone."""
    return datetime.fromtimestamp(moment, zone).replace(tzinfo=None)


def local_midnight(day: date) -> float:
    return datetime.combine(day, time.min).timestamp()


def day_starting_at(moment: float, zones: Iterable[tzinfo | None] = ()) -> date:
    """The day of an all-day item, which is stored as its midnight: in UTC, or in some other zone."""
    for zone in (UTC, *zones, None):
        clock = wall_clock(moment, zone)
        if clock.time() == time.min:
            return clock.date()
    # It was made in a zone that is not recorded. This is right from UTC-10 to UTC+13.
    return wall_clock(moment + _EASTMOST_USUAL_OFFSET, UTC).date()


def bounds(dates: TimeRange) -> tuple[float, float]:
    """The moments for `start <= time < stop`. What begins at 5pm is no part of `9am..5pm`."""
    start, stop = dates.seconds_since(UNIX_EPOCH)
    if dates.before and dates.before.second == 0 and dates.before != dates.after:
        stop = dates.before.timestamp()
    return start, stop


def show_moment(moment: float) -> str:
    return datetime.fromtimestamp(moment, UTC).astimezone().isoformat(timespec="seconds")


def show_day(moment: float) -> str:
    return wall_clock(moment, None).date().isoformat()
