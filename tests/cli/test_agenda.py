"""The commands `agenda` and `reminders`."""

import json
from contextlib import closing
from datetime import date

from macwright.demo.calendar.event_store import DAILY, STORE_PATH, EventWriter
from tests.toolsets.calendar.conftest import DAY, HOUR, OSLO, at


def test_todays_agenda_has_events_conflicts_and_what_is_due_or_overdue(run):
    lines = [" ".join(line.split()) for line in run("agenda", "--demo").stdout.splitlines()]
    assert lines[1].startswith("overdue [ ] Return the library books")
    assert "14:30–15:30 Dentist Home · Bay Dental, 450 Sutter St overlaps Design review" in lines
    assert any(line.startswith("18:00 [ ] Answer Sam") for line in lines)
    assert not any("Water the plants" in line or "Vendor" in line for line in lines)
    assert "[ ] Milk  Groceries/Dairy" in run("reminders", "--demo", "--list", "groceries").stdout


def test_a_week_shows_each_day_of_a_long_event_and_every_page(run, home):
    with closing(EventWriter(home / STORE_PATH, OSLO)) as store:
        work = store.calendar("Work")
        store.event(work, "Trip \x1b[31m", date(2026, 3, 1), 3 * DAY)
        store.event(work, "Flight", at("2026-03-08 22:00"), 9 * HOUR)
        for _ in range(30):
            store.repeat(
                store.event(work, "Daily", at("2026-01-01 09:00"), HOUR, description="n" * 300), DAILY
            )
    shown = run("agenda", "2026-03-02", "--week").stdout
    assert (shown.count("Trip \\x1b[31m"), shown.count("09:00–10:00")) == (2, 210)
    assert "22:00–24:00  Flight" in shown
    assert "Reminders were not read." in shown
    assert len(json.loads(run("agenda", "2026-03-09", "--json").stdout)["events"]) == 31
