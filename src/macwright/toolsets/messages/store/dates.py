"""Apple's dates. They count from 2001: in seconds in old rows, in nanoseconds in new ones.

Everything above the SQL sees nanoseconds, with 0 for unset.
"""

from datetime import UTC, datetime, time, timedelta

from macwright.core.errors import ToolError

NANOSECONDS = 1_000_000_000
LARGEST_IN_SECONDS = 10**11
EARLIEST, LATEST = -(2**63) + 1, 2**63 - 1

_EPOCH = datetime(2001, 1, 1, tzinfo=UTC)


def in_nanoseconds(column: str) -> str:
    """SQL for a date column, whichever unit each of its values is in."""
    return (
        f"CAST(CASE WHEN {column} > {LARGEST_IN_SECONDS} THEN {column}"
        f" ELSE ifnull({column}, 0) * {NANOSECONDS} END AS INTEGER)"
    )


def to_datetime(date: int) -> datetime:
    return _EPOCH + timedelta(microseconds=date // 1000)


def from_datetime(moment: datetime) -> int:
    return max(EARLIEST, min(LATEST, (moment - _EPOCH) // timedelta(microseconds=1) * 1000))


def between(after: datetime | None, before: datetime | None) -> range:
    """The dates from `after` to `before`. A whole second counts to its end, since results show seconds."""
    if after and before and after > before:
        raise ToolError("invalid_argument", "`after` is later than `before`.", "Swap them.")
    if before and before == after and before.time() == time.min:
        before += timedelta(days=1, seconds=-1)  # One date for both means that day.
    slack = 0 if before is None else 999 if before.microsecond else NANOSECONDS - 1
    last = LATEST if before is None else min(LATEST, from_datetime(before) + slack)
    return range(EARLIEST if after is None else from_datetime(after), last + 1)
