"""Series, all-day and floating events in many zones, from Calendar's own expansion and from the rules."""

import calendar
import random
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from zoneinfo import ZoneInfo

import pytest

from macwright.demo.calendar.event_store import CANCELLED, DAILY, MONTHLY, WEEKLY, YEARLY, EventWriter
from tests.toolsets.calendar.conftest import DAY, HOUR, at, events, starts, today

ZONES = [
    "America/Los_Angeles",
    "Asia/Shanghai",
    "Pacific/Auckland",
    "Pacific/Kiritimati",
    "Pacific/Pago_Pago",
    "America/Santiago",  # Its clocks change at midnight.
    "Australia/Lord_Howe",  # By half an hour.
    "Europe/London",
]
NAMES = ["MO", "TU", "WE", "TH", "FR", "SA", "SU"]


def test_a_series_repeats_in_its_own_zone(client, store, work, travel):
    travel("Asia/Shanghai")
    store.repeat(
        store.event(work, "LA", at("2026-01-05 17:00", "America/Los_Angeles"), HOUR), WEEKLY, "D=0MO"
    )
    assert starts(client, "2026-03-02..2026-03-10") == ["2026-03-03T09:00", "2026-03-10T08:00"]
    assert events(client, "2026-03-03")[0]["repeats"] == "FREQ=WEEKLY;BYDAY=MO"
    fixed = store.event(work, "Fixed", at("2026-01-01 23:30", "Etc/GMT-2"), HOUR, start_tz="GMT+0200")
    store.repeat(fixed, MONTHLY, "D=0MO,0TU,0WE,0TH,0FR;S=-1")
    assert starts(client, "2026-05", words="fixed") == ["2026-05-01T05:30", "2026-05-30T05:30"]


def test_a_moved_or_cancelled_occurrence_is_not_at_its_old_time(client, store, work):
    series = store.event(work, "Standup", at("2026-03-02 09:00"), HOUR)
    store.repeat(series, DAILY, count=5)
    store.skip(series, at("2026-03-03 09:00"))
    store.move(series, at("2026-03-04 09:00"), at("2026-03-20 11:00"))
    store.move(series, at("2026-03-05 09:00"), at("2026-03-05 09:00"), status=CANCELLED)
    assert starts(client, "2026-03") == ["2026-03-02T09:00", "2026-03-06T09:00", "2026-03-20T11:00"]
    assert events(client, "2026-03-20")[0]["moved_from"] == "2026-03-04T09:00:00+01:00"


@pytest.mark.parametrize("zone", ZONES)
def test_an_all_day_event_keeps_its_days_in_both_readings(connect, tmp_path, travel, zone):
    travel(zone)
    for number, stored_in in enumerate([UTC, ZoneInfo(zone), ZoneInfo("Asia/Tokyo")]):
        with closing(EventWriter(tmp_path / "C.sqlitedb", ZoneInfo(zone), all_day_zone=stored_in)) as store:
            home = store.calendar(str(number))
            store.event(home, "Trip", date(2026, 9, 5), 3 * DAY)
            store.event(home, "Day", date(2026, 9, 6), DAY, end_date=store.stored(date(2026, 9, 7)))
            if str(stored_in) != "Asia/Tokyo":
                store.repeat(store.event(home, "Birthday", date(1604, 9, 6), DAY), YEARLY)
    client = connect(toolsets="calendar", calendar_db=tmp_path / "C.sqlitedb")
    found = [(event["title"], event["start"], event["end"]) for event in events(client, "2026-09-06")]
    one_day = ("2026-09-06", "2026-09-06")
    assert (
        sorted(found)
        == [("Birthday", *one_day)] * 2 + [("Day", *one_day)] * 3 + [("Trip", "2026-09-05", "2026-09-07")] * 3
    )
    assert events(client, "2026-09-04") == events(client, "2026-09-08") == []


def test_calendars_own_dates_are_used_where_it_has_them_and_other_gaps_are_named(client, store, work):
    lunar = store.event(work, "Lunar birthday", date(1990, 2, 10), DAY, calendar_scale="chinese")
    store.repeat(lunar, YEARLY)
    store.set_cache_span(date(2025, 1, 1), date(2027, 1, 1))
    store.cache(lunar, [date(2026, 3, 3)])
    page = client.call("calendar_events", during="2026-02..2026-03")
    assert ([event["start"] for event in page["events"]], "not_seen" in page) == (["2026-03-03"], False)
    page = client.call("calendar_events", during="2028")
    assert (page["events"], "`Lunar birthday`" in page["not_seen"]) == ([], True)


@pytest.mark.parametrize(
    ("frequency", "specifier"),
    [(9, ""), (WEEKLY, "Q=1"), (WEEKLY, "D=XX"), (MONTHLY, "M=99"), (MONTHLY, "D=+9MO"), (DAILY, "M=30;O=2")],
)
def test_a_rule_that_is_not_understood_is_named_and_stops_nothing_else(
    client, store, work, frequency, specifier
):
    store.repeat(store.event(work, "Odd", at("2026-01-01 09:00"), HOUR), frequency, specifier)
    store.event(work, "Plain", at("2026-03-02 09:00"), HOUR)
    page = client.call("calendar_events", during="2026-03-02")
    assert ([event["title"] for event in page["events"]], "`Odd`" in page["not_seen"]) == (["Plain"], True)


def test_a_rule_that_is_not_understood_is_no_longer_named_once_it_has_ended(client, store, work):
    series = store.event(work, "Odd", at("2020-01-01 09:00"), HOUR)
    store.repeat(series, YEARLY, "W=1", end_date=store.stored(at("2026-03-02 09:00")))
    assert "`Odd`" in client.call("calendar_events", during="2026-03-02")["not_seen"]
    assert "not_seen" not in client.call("calendar_events", during="2026-04")


def test_doctor_says_whether_the_rules_agree_with_calendars_own_dates(client, store, work):
    def keys():
        (report,) = [each for each in client.call("doctor")["toolsets"] if each["name"] == "calendar"]
        return {finding.get("key") for finding in report["findings"]}

    series = store.event(work, "Twice", today() + 2 * DAY, DAY)
    store.repeat(series, WEEKLY, count=2)
    assert "repeats_not_cached" in keys()
    store.set_cache_span(today() - 100 * DAY, today() + 100 * DAY)
    store.cache(series, [today() + 2 * DAY, today() + 9 * DAY])
    assert "repeats_agree" in keys()
    store.cache(series, [today() + 16 * DAY])
    assert "repeats_differ" in keys()


@dataclass
class RandomSeries:
    """A rule, with an expansion that tests each day in turn and uses no library."""

    frequency: int
    interval: int
    origin: date
    week_start: int
    weekdays: tuple = ()
    position: int = 0
    set_position: int = 0
    month_days: tuple = ()
    months: tuple = ()

    @classmethod
    def draw(cls, rng):
        origin = date(2025, 1, 1) + rng.randrange(500) * DAY
        series = cls(
            rng.choice([DAILY, WEEKLY, MONTHLY, YEARLY]), rng.choice([1, 1, 2, 3]), origin, rng.choice([0, 6])
        )
        kind = rng.randrange(4)
        if series.frequency == YEARLY and kind:
            series.months = tuple(rng.sample(range(1, 13), 3))
        if series.frequency <= WEEKLY:
            series.weekdays = tuple(rng.sample(range(7), kind))
        elif kind == 1:
            series.month_days = tuple(rng.sample([1, 15, 29, 30, 31, -1], 2))
        elif kind == 2:
            series.weekdays = (rng.randrange(7),)
            series.position = rng.choice([1, 2, 5, -1])
        elif kind == 3 and series.frequency == MONTHLY:
            series.weekdays = tuple(range(5))
            series.set_position = rng.choice([1, 3, -1])
        return series

    def specifier(self):
        days = [f"{self.position:+}".replace("+0", "0") + NAMES[day] for day in self.weekdays]
        parts = {
            "D": days,
            "M": self.month_days,
            "O": self.months,
            "S": [self.set_position] * bool(self.set_position),
        }
        return ";".join(
            f"{letter}={','.join(map(str, values))}" for letter, values in parts.items() if values
        )

    def days(self, last):
        later = (self.origin + offset * DAY for offset in range(1, (last - self.origin).days + 1))
        return [self.origin, *filter(self._falls_on, later)]

    def _falls_on(self, day):
        if (self._period(day) - self._period(self.origin)) % self.interval:
            return False
        if self.frequency == YEARLY and day.month not in (self.months or [self.origin.month]):
            return False
        if self.frequency <= WEEKLY:
            return day.weekday() in (
                self.weekdays or (range(7) if self.frequency == DAILY else [self.origin.weekday()])
            )
        length = calendar.monthrange(day.year, day.month)[1]
        if not self.weekdays:
            return bool({day.day, day.day - length - 1} & set(self.month_days or [self.origin.day]))
        fitting = [each for each in range(1, length + 1) if day.replace(day=each).weekday() in self.weekdays]
        position = self.position or self.set_position
        return day.day in (fitting[position - 1 : position] if position > 0 else fitting[-1:])

    def _period(self, day):
        week = (day.toordinal() - 1 - self.week_start) // 7
        return {DAILY: day.toordinal(), WEEKLY: week, MONTHLY: day.year * 12 + day.month, YEARLY: day.year}[
            self.frequency
        ]


def add_random_series(store, calendar_id, title, rng):
    """Write a series with its cache, and return the start of each occurrence that is left."""
    series = RandomSeries.draw(rng)
    kind = rng.choice(["zoned", "zoned", "floating", "all day"])
    clock = time(
        rng.choice([0, 1, 2, 9, 23]), 30, tzinfo=ZoneInfo(rng.choice(ZONES)) if kind == "zoned" else None
    )
    length = rng.choice([1, 3]) * DAY if kind == "all day" else rng.choice([1, 30]) * HOUR
    days = series.days(date(2027, 6, 1))
    occurrences = days if kind == "all day" else [datetime.combine(day, clock) for day in days]
    item = store.event(calendar_id, title, occurrences[0], length)
    ending = {}
    if rng.random() < 0.5:
        occurrences = occurrences[: rng.randint(1, len(occurrences))]
        ending = rng.choice([{"count": len(occurrences)}, {"end_date": store.stored(occurrences[-1])}])
    week_start = 1 if series.week_start == 6 else 2
    store.repeat(
        item, series.frequency, series.specifier(), interval=series.interval, week_start=week_start, **ending
    )
    moved = []
    for start in rng.sample(occurrences, len(occurrences) // 8):
        occurrences.remove(start)
        if rng.random() < 0.5:
            store.skip(item, start)
        else:
            moved.append(start + 3 * DAY)
            store.cache(store.move(item, start, moved[-1]), moved[-1:])
    store.cache(item, occurrences)
    return [*occurrences, *moved]


@pytest.mark.parametrize("zone", ZONES)
def test_the_cache_and_the_rules_agree_with_a_plain_expansion(connect, tmp_path, travel, zone):
    rng = random.Random(zone)
    travel(zone)
    cache_zone = ZoneInfo(rng.choice([zone, zone, "America/New_York"]))
    all_day_zone = rng.choice([UTC, cache_zone])
    first = date(2026, 3, 1) + rng.choice([0, 185, 270]) * DAY
    last = first + 60 * DAY
    with closing(EventWriter(tmp_path / "C.sqlitedb", cache_zone, all_day_zone=all_day_zone)) as store:
        work = store.calendar("Work")
        store.db.execute("BEGIN")
        written = {f"{number}": add_random_series(store, work, f"{number}", rng) for number in range(30)}
        store.db.execute("COMMIT")
        shown = [
            (
                title,
                datetime.fromtimestamp(start.timestamp(), UTC).astimezone().isoformat()
                if isinstance(start, datetime)
                else str(start),
            )
            for title, occurrences in written.items()
            for start in occurrences
        ]
        expected = sorted(each for each in shown if str(first) <= each[1][:10] <= str(last))
        assert len(expected) > 50
        client = connect(toolsets="calendar", calendar_db=store.path)
        # All from the cache, then across each of its edges, then all from the rules.
        for span in [(-99, 99), (-99, 30), (30, 99), (-999, -900)]:
            store.set_cache_span(*(first + days * DAY for days in span))
            if span[0] == -999:
                store.db.execute("DELETE FROM OccurrenceCache")
            page = {"cursor": None}
            found = []
            while "cursor" in page:
                page = client.call(
                    "calendar_events", during=f"{first}..{last}", limit=500, cursor=page["cursor"]
                )
                found += [(event["title"], event["start"]) for event in page["events"]]
            assert sorted(each for each in found if each[1][:10] >= str(first)) == expected, span
