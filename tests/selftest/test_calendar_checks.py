"""The selftest's checks on Calendar and Reminders, with a stand-in for what scripting says."""

from contextlib import closing
from datetime import datetime, time

import pytest

from macwright.demo.calendar.event_store import STORE_PATH, EventWriter
from macwright.demo.calendar.reminder_store import STORES_PATH, ReminderWriter
from macwright.selftest import calendar_checks
from macwright.selftest.worker import open_session, run_check
from tests.toolsets.calendar.conftest import DAY, OSLO, today
from tests.toolsets.scripts.conftest import Osascript


@pytest.mark.parametrize(
    ("days_late", "key", "expected"),
    [
        (0, "A", ["The ids and dates of 1, of which 1 all day.", "The ids and due dates of 1."]),
        (
            1,
            "A",
            [
                "The dates differ for 1 of 1 all-day events, and 0 of 0 others.",
                "The due dates of 1 of 1 differ.",
            ],
        ),
        (
            0,
            "B",
            [
                "The store lacks 1 of the 1 that scripting lists.",
                "The stores lack 1 of the 1 that scripting lists.",
            ],
        ),
    ],
)
def test_selftest_compares_a_week_with_scripting(home, tmp_path, monkeypatch, days_late, key, expected):
    day = today() + 2 * DAY
    with closing(EventWriter(home / STORE_PATH, OSLO)) as store:
        store.event(store.calendar("Home"), "Hush", day, DAY, UUID="A")
    with closing(ReminderWriter(home / STORES_PATH / "Data-1.sqlite")) as reminders:
        reminders.reminder(reminders.new_list("To do"), "Hush", day, ZCKIDENTIFIER="A")
    start = datetime.combine(day + days_late * DAY, time.min, OSLO)
    osascript = Osascript(home)
    osascript.prints(
        {
            "events": [
                {"id": key, "all_day": True, "start": start.isoformat(), "end": (start + DAY).isoformat()}
            ],
            "reminders": [{"id": f"x-apple-reminder://{key}", "due": start.isoformat()}],
        }
    )
    monkeypatch.setenv("MACWRIGHT_OSASCRIPT", str(osascript.path))
    monkeypatch.setenv("MACWRIGHT_TOOLSETS", "scripts, calendar")
    with open_session(tmp_path) as session:
        details = [run_check(check).detail for check in calendar_checks.checks(session)]
    assert details == ["Calendar has expanded no repeating events.", *expected]
