"""The `after`, `before` and `during` arguments of a tool, and the `range` in its result.

    def podcasts_list(..., after: After = None, before: Before = None, during: During = None) -> ShowList:
        dates = TimeRange.of(after, before, during)
        rows = db.rows("... WHERE modified >= ? AND modified < ?", dates.seconds_since(APPLE_EPOCH))
        return dates.add_to(ShowList(shows=...))  # ShowList has `range: NotRequired[UsedRange]`.

A tool that lists what is to come takes `UpcomingAfter`, `UpcomingBefore` and `UpcomingDuring` instead.
A cursor carries `dates.to_bytes()`, so that `24h` means the same on every page.
"""

import math
import re
import struct
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from typing import Annotated, NotRequired, cast

from pydantic import Field, PlainValidator, WithJsonSchema
from typing_extensions import TypedDict

from macwright.core.calendar_days import TimeError, names_a_month
from macwright.core.errors import ToolError
from macwright.core.results import ObjectT
from macwright.core.times import Tense, TimeReader, WrittenTime, is_only_a_clock, show_time

UNIX_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)
_PACKED = struct.Struct(">2q")
_OPEN_END = -(2**63)
_SEPARATORS = (
    r"\.{2,3}|…|–|\s(?:to|until|through|[-—])\s",
    r"(?<=[a-z])-(?=[a-z])|(?<=[ap]m)-",  # mon-fri, 9am-5pm
    r"(?<=\d:\d\d)(?<!:\d\d:\d\d)(?<!t\d\d:\d\d)-(?=\d\d?:\d\d(?:$|\s))",  # 9:00-17:00
    r"/(?=\d{4}-)",  # ISO 8601
)
_SEPARATOR = re.compile("|".join(_SEPARATORS), re.IGNORECASE)
_DAY = r"(\d\d?(?:st|nd|rd|th)?)"
_TO = r"(?: ?[-–] ?| to )"
# Other ways to write a period, each with its plain form.
_PHRASINGS = (
    (r"^since (.*)", r"\1.."),
    (r"^(?:until|through) (.*)", r"..\1"),
    (r"^between (.{1,100}) and (.*)", r"\1..\2"),
    (r"^(?:from|during|over) ", ""),
    (r"^in (?=[a-z]+$|[a-z]* ?\d{4}$)", ""),  # `in March`, but not `in 3 days`
    (rf"^([a-z]+\.?) {_DAY}{_TO}{_DAY}(?=$|,? \d{{4}}$)", r"\1 \2..\1 \3"),  # Mar 1-5
    (rf"^{_DAY}{_TO}{_DAY} ([a-z]{{3,}})", r"\1 \3..\2 \3"),  # 1-5 March
)


class UsedRange(TypedDict):
    """The dates of a call as they were understood, in local time. Both ends are included."""

    after: NotRequired[str]
    """The first second. Absent if there is no limit."""
    before: NotRequired[str]
    """The last second. Absent if there is no limit."""


@dataclass(frozen=True)
class TimeRange:
    """From one moment to another, both included. An end that is None is open. With both open, it is false."""

    after: datetime | None = None
    before: datetime | None = None

    @classmethod
    def of(
        cls, after: WrittenTime | None, before: WrittenTime | None, during: "TimeRange | None"
    ) -> "TimeRange":
        """The time that all three arguments allow."""
        limits = [_between(after, before), during or cls()]
        first = max((limit.after for limit in limits if limit.after), default=None)
        last = min((limit.before for limit in limits if limit.before), default=None)
        if first and last and first > last:
            dates = f"it would run from {show_time(first)} back to {show_time(last)}"
            if during:
                cause = f"`during` has no time in common with `after` and `before`: {dates}."
                raise ToolError("invalid_argument", cause, "Give `during` alone.")
            cause = f"`after` is later than `before`: {dates}."
            raise ToolError("invalid_argument", cause, "Swap them, or write both dates in full.")
        return cls(first, last)

    @classmethod
    def from_bytes(cls, packed: bytes) -> "TimeRange":
        if len(packed) != _PACKED.size:
            return cls()
        ends = (
            None if end == _OPEN_END else UNIX_EPOCH + end * _MICROSECOND for end in _PACKED.unpack(packed)
        )
        return cls(*ends)

    def to_bytes(self) -> bytes:
        """For a cursor: 16 bytes, or none if both ends are open."""
        if not self:
            return b""
        ends = (self.after, self.before)
        return _PACKED.pack(*((end - UNIX_EPOCH) // _MICROSECOND if end else _OPEN_END for end in ends))

    def __bool__(self) -> bool:
        return bool(self.after or self.before)

    def __contains__(self, moment: datetime) -> bool:
        start, stop = self.seconds_since(UNIX_EPOCH)
        return start <= moment.timestamp() < stop

    def seconds_since(self, epoch: datetime) -> tuple[float, float]:
        """The bounds for `start <= stored < stop`, infinite where an end is open."""
        start = (self.after - epoch).total_seconds() if self.after else -math.inf
        if not self.before:
            return start, math.inf
        # Results show whole seconds, so a second that is included lasts until the next.
        length = _MICROSECOND if self.before.microsecond else timedelta(seconds=1)
        return start, (self.before - epoch + length).total_seconds()

    @property
    def used(self) -> UsedRange:
        """Its ends, as a result shows them."""
        used: UsedRange = {}
        if self.after:
            used["after"] = show_time(self.after)
        if self.before:
            used["before"] = show_time(self.before)
        return used

    def add_to(self, result: ObjectT) -> ObjectT:
        """The result with `range`, if either end is set. Its type declares that field."""
        return cast(ObjectT, {**result, "range": self.used}) if self else result


def parse_period(value: object, tense: Tense = Tense.PAST, now: datetime | None = None) -> TimeRange:
    """Read `last week`, `2026-03`, `7d` or `monday..friday`. A ValueError says what is wrong."""
    text = str(value).strip()
    if text.lower().startswith("since "):
        tense = Tense.PAST
    for pattern, plain in _PHRASINGS:
        text = re.sub(pattern, plain, text, flags=re.IGNORECASE)
    ends = [end.strip() for end in _SEPARATOR.split(text, maxsplit=1)]
    if len(ends) == 2 and any(ends):
        return _from_one_to_other(ends[0], ends[1], tense, now)
    written = TimeReader(tense, now).read(text)
    if written.period is None:
        raise TimeError("it is a moment, not a period; write a day, or two times as in 9am..5pm")
    if written.reaches_now and tense is not Tense.PAST and text[0].isdigit():
        raise TimeError(f"it could be ahead or ago; write `next {text}` or `last {text}`")
    return TimeRange(*written.period)


def _from_one_to_other(start_text: str, end_text: str, tense: Tense, now: datetime | None) -> TimeRange:
    if not end_text:
        return TimeRange(_ends(TimeReader(tense, now).read(start_text))[0], None)
    end = TimeReader(tense, now).read(end_text)
    if not start_text:
        return TimeRange(None, _ends(end)[1])
    # In `Mar 1..Mar 5 2025` the year is that of both, and in `9am..5pm tomorrow` the day.
    gives_year = names_a_month(start_text) and re.search(r"\d{4}", end_text)
    gives_day = is_only_a_clock(start_text) and not is_only_a_clock(end_text) and not end.period
    if gives_year or gives_day:
        start = TimeReader(Tense.PAST, now, near=_ends(end)[1]).read(start_text)
    else:
        start = TimeReader(tense, now).read(start_text)
    # In `monday..friday` it is the Friday after that Monday.
    end = TimeReader(Tense.UPCOMING, now, near=start.moment).read(end_text)
    first = _ends(start)[0]
    last = _ends(end)[1]
    if first > last:
        raise TimeError(f"it runs from {show_time(first)} back to {show_time(last)}; put the earlier first")
    return TimeRange(first, last)


def _ends(written: WrittenTime) -> tuple[datetime, datetime]:
    if written.period and not written.reaches_now:
        return written.period
    return written.moment, written.moment


def _between(after: WrittenTime | None, before: WrittenTime | None) -> TimeRange:
    """Each end is the start of what it names, except that one day or period for both means all of it."""
    if after and before and _ends(after) == _ends(before):
        local = after.moment.astimezone()
        if not after.period and local.time() == time.min:
            return parse_period(local.date())
        return TimeRange(*_ends(after))
    return TimeRange(after.moment if after else None, before.moment if before else None)


def _read_time(tense: Tense) -> PlainValidator:
    return PlainValidator(lambda value: TimeReader(tense).read(value))


def _read_period(tense: Tense) -> PlainValidator:
    return PlainValidator(lambda value: parse_period(value, tense))


_TEXT = WithJsonSchema({"type": "string"})
_BEFORE = Field(description="Up to this time. A date is its 00:00; `during` includes the day.")

After = Annotated[
    WrittenTime | None,
    _read_time(Tense.PAST),
    _TEXT,
    Field(description="From this local time on: ISO 8601, monday 9am, 24h."),
]
Before = Annotated[WrittenTime | None, _read_time(Tense.PAST), _TEXT, _BEFORE]
During = Annotated[
    TimeRange | None,
    _read_period(Tense.PAST),
    _TEXT,
    Field(description="A whole period: yesterday, last week, 2026-03, Mar 1..Mar 5."),
]
UpcomingAfter = Annotated[
    WrittenTime | None,
    _read_time(Tense.UPCOMING),
    _TEXT,
    Field(description="From this local time on: ISO 8601, monday 9am, +2h."),
]
UpcomingBefore = Annotated[WrittenTime | None, _read_time(Tense.UPCOMING), _TEXT, _BEFORE]
UpcomingDuring = Annotated[
    TimeRange | None,
    _read_period(Tense.UPCOMING),
    _TEXT,
    Field(description="A whole period: tomorrow, next week, 2026-03, Mar 1..Mar 5."),
]
