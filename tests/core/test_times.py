import time
from contextlib import contextmanager, suppress
from datetime import UTC, date, datetime, timedelta
from unittest.mock import patch
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from macwright.core.time_range import TimeRange, parse_period
from macwright.core.times import Tense, TimeReader, parse_time, show_time

# A Wednesday, in the tests' zone.
NOW = datetime.fromisoformat("2026-12-09T14:00+01:00")
# Santiago and Havana change their clocks at midnight, Nuuk just before it, and Lord Howe by half an hour.
ZONES = [
    *("UTC", "Europe/Oslo", "America/Los_Angeles", "America/Santiago", "America/Havana", "America/Nuuk"),
    *("Australia/Lord_Howe", "Asia/Kathmandu", "Pacific/Kiritimati"),
]


def read(typed, tense=Tense.PAST, now=NOW):
    return TimeReader(tense, now).read(typed).moment


@contextmanager
def local_zone(name):
    try:
        with patch.dict("os.environ", TZ=name):
            time.tzset()
            yield ZoneInfo(name)
    finally:
        time.tzset()


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("2026-01-05", "2026-01-05T00:00:00+01:00"),
        ("2026-07-05 14:30", "2026-07-05T14:30:00+02:00"),
        (" 2026-07-05t14:30z ", "2026-07-05T16:30:00+02:00"),
        ("2026-07-05 14:30:00 -0700", "2026-07-05T23:30:00+02:00"),
        ("2026-07-05T14:30:00,5", "2026-07-05T14:30:00+02:00"),
        ("20260705T1430", "2026-07-05T14:30:00+02:00"),
        ("2026-W10-3", "2026-03-04T00:00:00+01:00"),
        ("9999-12-31", "9999-12-31T00:00:00+01:00"),
        ("2026-12-03 9:30", "2026-12-03T09:30"),
        ("2026-12-03T17.30", "2026-12-03T17:30"),
        ("2026/3/5", "2026-03-05T00:00"),
        ("2026年3月5日", "2026-03-05T00:00"),
        ("25/12/2026", "2026-12-25T00:00"),
        ("12/25/2026 5pm", "2026-12-25T17:00"),
        ("Thursday, December 3, 2026 at 5:30:10\u202fPM", "2026-12-03T17:30:10"),
        ("Thu, 03 Dec 2026 17:30:00 +0000", "2026-12-03T18:30"),
        ("the 3rd of Sept. 2025", "2025-09-03T00:00"),
        ("Yesterday", "2026-12-08T00:00"),
        ("tomorrow 17.30", "2026-12-10T17:30"),
        ("tomorrow 5pm", "2026-12-10T17:00"),
        ("tomorrow 12am", "2026-12-10T00:00"),
        ("12 p.m. tomorrow", "2026-12-10T12:00"),
        ("tomorrow at noon", "2026-12-10T12:00"),
        ("tomorrow at 17", "2026-12-10T17:00"),
        ("tomorrow 9:30 UTC", "2026-12-10T10:30"),
        ("tonight at 8", "2026-12-09T20:00"),
        ("tomorrow evening 7:30", "2026-12-10T19:30"),
        ("tomorrow morning at 9", "2026-12-10T09:00"),
        ("last night at 1", "2026-12-09T01:00"),
        ("tmrw 17h30", "2026-12-10T17:30"),
        ("this coming friday", "2026-12-11T00:00"),
        ("Thu, 03 Dec 2026 09:30:00 -0500", "2026-12-03T15:30"),
        ("tonight at 8pm", "2026-12-09T20:00"),
        ("last night 1am", "2026-12-09T01:00"),
        ("last friday", "2026-12-04T00:00"),
        ("next monday 9am", "2026-12-14T09:00"),
        ("friday next week", "2026-12-18T00:00"),
        ("last week", "2026-11-30T00:00"),
        ("now", "2026-12-09T14:00"),
        ("90 minutes ago", "2026-12-09T12:30"),
        ("an hour ago", "2026-12-09T13:00"),
        ("-1.5h", "2026-12-09T12:30"),
        ("+1h30m", "2026-12-09T15:30"),
        ("in 2 hours", "2026-12-09T16:00"),
        ("in 2 days at 9am", "2026-12-11T09:00"),
        ("two weeks from now", "2026-12-23T14:00"),
        ("3 months ago", "2026-09-09T14:00"),
    ],
)
@pytest.mark.parametrize("tense", Tense)
def test_what_has_one_reading(typed, shown, tense):
    assert show_time(read(typed, tense)).startswith(shown)


@pytest.mark.parametrize(
    ("typed", "back", "ahead"),
    [
        ("monday", "2026-12-07T00:00", "2026-12-14T00:00"),
        ("friday 9am", "2026-12-04T09:00", "2026-12-11T09:00"),
        ("5pm on Wed", "2026-12-02T17:00", "2026-12-09T17:00"),
        ("wednesday 9am", "2026-12-09T09:00", "2026-12-16T09:00"),
        ("Dec 3", "2026-12-03T00:00", "2027-12-03T00:00"),
        ("Dec 24 18:00", "2025-12-24T18:00", "2026-12-24T18:00"),
        ("feb 29", "2024-02-29T00:00", "2028-02-29T00:00"),
        ("9:30", "2026-12-09T09:30", "2026-12-10T09:30"),
    ],
)
def test_a_search_looks_back_and_a_plan_ahead(typed, back, ahead):
    assert show_time(read(typed)).startswith(back)
    assert show_time(read(typed, Tense.PLANNED)).startswith(ahead)
    with pytest.raises(ValueError, match=f"{back[:10]} or {ahead[:10]}"):
        read(typed, Tense.UNKNOWN)


@pytest.mark.parametrize(("typed", "hours"), [("24h", 24), ("7D", 168), ("6m", 0.1), ("9w", 9 * 168)])
def test_a_bare_length_is_an_age_except_in_a_plan(typed, hours):
    assert NOW - read(typed) == timedelta(hours=hours)
    with pytest.raises(ValueError, match=f"`\\+{typed.lower()}` or `{typed.lower()} ago`"):
        read(typed, Tense.PLANNED)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("3/12/2026", "2026-03-12.* or .*2026-12-03"),
        ("3.12.2026 9:00", "2026-03-12.* or .*2026-12-03"),
        ("25/12/26", "four digits"),
        ("Dec 3 26", "four digits"),
        ("6M", "6mo or 6min"),
        ("1y 6M ago", "6mo or 6min"),
        ("+2h ago", "both back and ahead"),
        ("tomorrow at 5", "5am or 5pm"),
        ("tonight 8am", "not in the night"),
        ("tonight at 12", "unclear"),
        ("tonight at 5", "unclear"),
        ("1h30", "not a time"),
        ("1y6m ago", "6mo or 6min"),
        ("Dec 3 1730", "17:30"),
        ("today 13pm", "from 1 to 12"),
        ("friday midnight", "00:00 or 23:59"),
        ("monday 2026-12-03", "is a Thursday"),
        ("2026-03-29 02:30", "clocks go forward"),
        ("1.5 months ago", "whole number"),
        *[
            (typed, "not a time")
            for typed in (
                *("", "-999999w", "2026-13-01", "feb 30", "0001-01-01T00:00+14:00", "1701011200", "17.10"),
                *(
                    "tomorrow 9:30-10:00",
                    "tomorrow 5pm EST",
                    "tomorrow 25:00",
                    "2026-03-01+02:00",
                    "1 " * 9999,
                ),
            )
        ],
    ],
    ids=lambda text: text[:30],
)
@pytest.mark.parametrize("tense", Tense)
def test_what_is_unclear_is_refused_with_its_cause(typed, cause, tense):
    with pytest.raises(ValueError, match=cause):
        read(typed, tense)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("2026-10-25 02:30", r"\+02:00 or .*\+01:00"),
        ("next friday 9am", "2026-12-11 or 2026-12-18"),
        ("tomorrow morning", "an hour"),
        ("2030", "no day"),
        ("this week", "no day"),
    ],
)
def test_a_plan_refuses_what_a_search_can_report(typed, cause):
    read(typed)
    with pytest.raises(ValueError, match=cause):
        read(typed, Tense.PLANNED)


def test_a_plan_keeps_its_hour_when_the_clocks_change():
    before_change = datetime.fromisoformat("2026-10-23T09:00+02:00")
    assert show_time(read("+7d", Tense.PLANNED, before_change)) == "2026-10-30T09:00:00+01:00"


@pytest.mark.parametrize(
    ("typed", "first", "last"),
    [
        ("yesterday", "2026-12-08T00:00:00", "2026-12-08T23:59:59"),
        ("friday", "2026-12-04T00:00:00", "2026-12-04T23:59:59"),
        ("last week", "2026-11-30T00:00:00", "2026-12-06T23:59:59"),
        ("last weekend", "2026-12-05T00:00:00", "2026-12-06T23:59:59"),
        ("last night", "2026-12-08T18:00:00", "2026-12-09T05:59:59"),
        ("2026-03", "2026-03-01T00:00:00", "2026-03-31T23:59:59"),
        ("February 2024", "2024-02-01T00:00:00", "2024-02-29T23:59:59"),
        (2025, "2025-01-01T00:00:00", "2025-12-31T23:59:59"),
        ("3 days ago", "2026-12-06T00:00:00", "2026-12-06T23:59:59"),
        ("the last 7 days", "2026-12-02T14:00:00", "2026-12-09T14:00:00"),
        ("past week", "2026-12-02T14:00:00", "2026-12-09T14:00:00"),
        ("2026-03-01..2026-03-05", "2026-03-01T00:00:00", "2026-03-05T23:59:59"),
        ("from monday to friday", "2026-12-07T00:00:00", "2026-12-11T23:59:59"),
        ("Dec 20 - Jan 5", "2025-12-20T00:00:00", "2026-01-05T23:59:59"),
        ("Mar 1..Mar 5 2024", "2024-03-01T00:00:00", "2024-03-05T23:59:59"),
        ("yesterday 9am..5pm", "2026-12-08T09:00:00", "2026-12-08T17:00:00"),
        ("Mar 1-5, 2024", "2024-03-01T00:00:00", "2024-03-05T23:59:59"),
        ("2026-03-01/2026-03-05", "2026-03-01T00:00:00", "2026-03-05T23:59:59"),
        ("mon-fri", "2026-12-07T00:00:00", "2026-12-11T23:59:59"),
        ("9am-5pm", "2026-12-09T09:00:00", "2026-12-09T17:00:00"),
        ("the last hour", "2026-12-09T13:00:00", "2026-12-09T14:00:00"),
        ("7d..3d", "2026-12-02T14:00:00", "2026-12-06T14:00:00"),
        ("9am to 5pm tomorrow", "2026-12-10T09:00:00", "2026-12-10T17:00:00"),
        ("9am-5pm yesterday", "2026-12-08T09:00:00", "2026-12-08T17:00:00"),
        ("yesterday 9:00-17:00", "2026-12-08T09:00:00", "2026-12-08T17:00:00"),
        ("2026-03-01T09:00-05:00..2026-03-02", "2026-03-01T15:00:00", "2026-03-02T23:59:59"),
        ("between monday and tuesday", "2026-12-07T00:00:00", "2026-12-08T23:59:59"),
        ("in March", "2026-03-01T00:00:00", "2026-03-31T23:59:59"),
        ("in three days", "2026-12-12T00:00:00", "2026-12-12T23:59:59"),
        ("1-5 March 2024", "2024-03-01T00:00:00", "2024-03-05T23:59:59"),
        ("March 1st to 5th", "2026-03-01T00:00:00", "2026-03-05T23:59:59"),
        ("Mar 1..2024-03-05", "2024-03-01T00:00:00", "2024-03-05T23:59:59"),
        ("monday..2027-03-05", "2026-12-07T00:00:00", "2027-03-05T23:59:59"),
        ("until yesterday", None, "2026-12-08T23:59:59"),
        ("since monday", "2026-12-07T00:00:00", None),
        ("..2026-03", None, "2026-03-31T23:59:59"),
    ],
)
def test_periods(typed, first, last):
    period = parse_period(typed, now=NOW)
    assert [end and show_time(end)[:19] for end in (period.after, period.before)] == [first, last]
    assert TimeRange.from_bytes(period.to_bytes()) == period


def test_since_looks_back_in_a_list_of_what_is_to_come():
    assert show_time(parse_period("since monday", Tense.UPCOMING, NOW).after).startswith("2026-12-07")


@pytest.mark.parametrize("typed", ["2026-03-05..2026-03-01", "yesterday 5pm", "..", "2026-03-01..5", "1-5"])
def test_what_is_no_period_is_refused(typed):
    with pytest.raises(ValueError, match=r"earlier first|not a period|not a time"):
        parse_period(typed, now=NOW)


@given(st.integers(0, 2**32), st.sampled_from(ZONES), st.sampled_from(Tense))
def test_a_shown_time_reads_back(seconds, zone, tense):
    moment = datetime.fromtimestamp(seconds, UTC)
    with local_zone(zone):
        assert parse_time(show_time(moment), tense) == moment


@given(
    st.datetimes(datetime(1990, 1, 1), datetime(2037, 1, 1)),  # noqa: DTZ001
    st.sampled_from(["%Y-%m-%d {}", "%d %B %Y, {}", "%a %b %d, %Y at {}", "{} on %Y/%m/%d"]),
    st.sampled_from(["%H:%M", "%H.%M", "%I:%M %p", "%I.%M%p"]),
    st.sampled_from(ZONES),
)
def test_a_written_time_is_read_as_written(wall, day_format, clock_format, zone):
    wall = wall.replace(second=0, microsecond=0, fold=0)
    with local_zone(zone) as rules:
        if wall.replace(tzinfo=rules).utcoffset() == wall.replace(tzinfo=rules, fold=1).utcoffset():
            typed = wall.strftime(day_format.format(clock_format))
            assert parse_time(typed, Tense.PLANNED) == wall.replace(tzinfo=rules)


@pytest.mark.parametrize("zone", ZONES)
def test_the_days_of_a_year_leave_no_gap_and_do_not_overlap(zone):
    second = timedelta(seconds=1)
    with local_zone(zone) as rules:
        for day in (date(2026, 1, 1) + timedelta(days=count) for count in range(365)):
            period = parse_period(day)
            edges = (period.after - second, period.after, period.before, period.before + second)
            assert [(edge.astimezone(rules).date() - day).days for edge in edges] == [-1, 0, 0, 1]


_WORDS = "last next this in ago at on friday dec 3 12 2026 5pm 17.30 2h week days tomorrow night .. - + / : t"


@given(st.lists(st.sampled_from([*_WORDS.split(), " ", " ", " "]), max_size=8), st.sampled_from(Tense))
def test_any_mix_of_words_is_a_period_in_order_or_is_refused(words, tense):
    with suppress(ValueError):
        period = parse_period("".join(words), tense, NOW)
        assert not (period.after and period.before) or period.after <= period.before
