"""Apple's dates. They count from 2001: in seconds in old rows, in nanoseconds in new ones.

The SQL converts both, so Python code sees only nanoseconds, with 0 for a date that is not set.
"""

from datetime import UTC, datetime, time, timedelta

from macwright.core.errors import ToolError

NANOSECONDS = 1_000_000_000
"""In one second."""
LARGEST_IN_SECONDS = 10**11
"""A stored date above this is in nanoseconds."""
EARLIEST = -(2**63) + 1
LATEST = 2**63 - 1

_EPOCH = datetime(2001, 1, 1, tzinfo=UTC)


def in_nanoseconds(column: str) -> str:
    """SQL for a date column in nanoseconds, whichever unit each of its values is in."""
    return (
        f"CAST(CASE WHEN {column} > {LARGEST_IN_SECONDS} THEN {column}"
        f" ELSE ifnull({column}, 0) * {NANOSECONDS} END AS INTEGER)"
    )


def to_datetime(date: int) -> datetime:
    return _EPOCH + timedelta(microseconds=date // 1000)


def from_datetime(moment: datetime) -> int:
    return max(EARLIEST, min(LATEST, (moment - _EPOCH) // timedelta(microseconds=1) * 1000))


def between(after: datetime | None, before: datetime | None) -> range:
    """The range of dates from `after` to `before`, with both included."""
    if after and before and after > before:
        raise ToolError("invalid_argument", "`after` is later than `before`.", "Swap them.")
    if before and before == after and before.time() == time.min:
        before += timedelta(days=1, seconds=-1)  # One date for both means that day.
    first = EARLIEST if after is None else from_datetime(after)
    last = LATEST if before is None else _last_nanosecond(before)
    return range(first, last + 1)


def _last_nanosecond(moment: datetime) -> int:
    """The end of a moment. A whole second lasts until the next one, because results show only seconds."""
    length = 1000 if moment.microsecond else NANOSECONDS
    return min(LATEST, from_datetime(moment) + length - 1)
