"""A week of `calendar_events` over stdio, beside an empty tool call to a bare server on the same SDK."""

import argparse
import random
import statistics
import sys
import tempfile
from contextlib import closing
from datetime import date, datetime, time, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from benchmarks.client import Server
from benchmarks.report import Report, duration
from benchmarks.startup import MACWRIGHT
from macwright.demo.calendar.event_store import MONTHLY, WEEKLY, YEARLY, EventWriter

MOST_TIMES_AN_EMPTY_CALL = 5
_ZONE = "America/New_York"
_TODAY = date(2026, 6, 1)
_FIRST_DAY = date(2014, 6, 2)
_CACHE_SPAN = (_TODAY - timedelta(days=730), _TODAY + timedelta(days=730))
_BIRTHDAYS = 300
_MEETING_SERIES = 200
_WEEKS = 60
_NOTES = "Agenda: go through the open items, and agree who does what. Join: https://example.zoom.us/j/5550100"


def generate(path: Path, size: int) -> None:
    """Single events over 14 years, birthdays since 1604, and meetings of which a quarter never end."""
    chance = random.Random(size)
    with closing(EventWriter(path, ZoneInfo(_ZONE))) as store:
        store.db.execute("BEGIN")
        store.set_cache_span(*_CACHE_SPAN)
        calendars = [store.calendar(f"Calendar {number}") for number in range(10)]
        for number in range(_BIRTHDAYS):
            born = date(1604, chance.randint(1, 12), chance.randint(1, 28))
            item = store.event(calendars[0], f"Birthday {number}", born, timedelta(days=1))
            store.repeat(item, YEARLY)
            store.cache(item, filter(_is_cached, (born.replace(year=year) for year in range(2024, 2029))))
        for number in range(size - _BIRTHDAYS):
            day = _FIRST_DAY + timedelta(days=chance.randrange(14 * 365))
            zone = ZoneInfo(chance.choice([_ZONE] * 4 + ["Europe/London"]))
            start = datetime.combine(day, time(chance.randint(8, 19), chance.choice([0, 30])), zone)
            item = _add_meeting(store, chance.choice(calendars[1:]), f"Meeting {number}", start, chance)
            starts = _repeat(store, item, start, chance) if number < _MEETING_SERIES else [start]
            store.cache(item, (each for each in starts if _is_cached(each.date())))
        store.db.execute("COMMIT")


def _is_cached(day: date) -> bool:
    return _CACHE_SPAN[0] <= day < _CACHE_SPAN[1]


def _add_meeting(
    store: EventWriter, calendar: int, title: str, start: datetime, chance: random.Random
) -> int:
    has_guests = chance.random() < 0.3
    length = timedelta(minutes=chance.choice([30, 60]))
    item = store.event(calendar, title, start, length, description=_NOTES if has_guests else None)
    if chance.random() < 0.3:
        store.place(item, f"Room {chance.randrange(20)}")
    if has_guests:
        for number in chance.sample(range(50), 3):
            store.invite(item, f"Guest {number}", f"guest{number}@example.com", chance.randrange(4))
    return item


def _repeat(store: EventWriter, item: int, start: datetime, chance: random.Random) -> list[datetime]:
    if start.day <= 28 and chance.random() < 0.3:
        frequency = MONTHLY
        months = range(start.year * 12 + start.month - 1, 2030 * 12)
        starts = [start.replace(year=month // 12, month=month % 12 + 1) for month in months]
    else:
        frequency = WEEKLY
        starts = [start + timedelta(weeks=week) for week in range(16 * 53)]
    if chance.random() < 0.25:
        store.repeat(item, frequency)
        return starts
    starts = starts[: chance.randint(5, 50)]
    store.repeat(item, frequency, end_date=store.stored(starts[-1]))
    return starts


def measure(server: Server, bare: Server, first_monday: date) -> tuple[float, float, float]:
    """Medians of a week's seconds, an empty call's, and a week's events. No week is asked twice."""
    weeks = []
    empty = []
    counts = []
    for number in range(_WEEKS):
        monday = first_monday + timedelta(weeks=number)
        seconds, page = server.time_call("calendar_events", during=f"{monday}..{monday + timedelta(days=6)}")
        assert "cursor" not in page
        weeks.append(seconds)
        counts.append(len(page["events"]))
        empty.append(bare.time_call("echo_0", text="")[0])
    return statistics.median(weeks), statistics.median(empty), statistics.median(counts)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=20_000, help="how many events to generate")
    size = parser.parse_args().size
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "Calendar.sqlitedb")
        generate(path, size)
        settings = {"MACWRIGHT_HOME": folder, "MACWRIGHT_CALENDAR_DB": str(path), "TZ": _ZONE}
        with (
            Server([MACWRIGHT, "serve", "--toolsets=calendar"], settings) as server,
            Server([sys.executable, "-m", "benchmarks.bare_server", "1"], {}) as bare,
        ):
            report = Report(f"{size:,} events", "Events shown", "macwright", "An empty call", "Ratio")
            first, page = server.time_call("calendar_events", during=str(_TODAY))
            report.row(
                "The first call, which lists the store", str(len(page["events"])), duration(first), "", ""
            )
            periods = {
                "A week, from Calendar's own dates": _TODAY,
                "A week beyond them, from the rules": date(2029, 1, 1),
            }
            for name, monday in periods.items():
                ours, empty, count = measure(server, bare, monday)
                cells = (f"{count:.0f}", duration(ours), duration(empty), f"{ours / empty:.1f}")
                is_met = ours / empty <= MOST_TIMES_AN_EMPTY_CALL
                report.row(name, *cells, target=f"≤ {MOST_TIMES_AN_EMPTY_CALL}", met=is_met)
            for name in ("The first search of every year for a word", "The next"):
                seconds, page = server.time_call("search_everything", words="room 7")
                report.row(name, str(len(page["results"])), duration(seconds), "", "")
            report.row("Peak resident memory", "", f"{server.peak_megabytes():.0f} MB", "", "")
    return 0 if report.all_met else 1


if __name__ == "__main__":
    sys.exit(main())
