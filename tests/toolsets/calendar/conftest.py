import time
from contextlib import closing
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from macwright.demo.calendar.event_store import STORE_PATH, EventWriter
from macwright.demo.calendar.reminder_store import STORES_PATH, ReminderWriter

OSLO = ZoneInfo("Europe/Oslo")
HOUR = timedelta(hours=1)
DAY = timedelta(days=1)


@pytest.fixture
def store(home):
    with closing(EventWriter(home / STORE_PATH, OSLO)) as writer:
        yield writer


@pytest.fixture
def work(store):
    return store.calendar("Work")


@pytest.fixture
def reminders(home):
    with closing(ReminderWriter(home / STORES_PATH / "Data-1.sqlite")) as writer:
        yield writer


@pytest.fixture
def client(connect):
    return connect(toolsets="calendar")


@pytest.fixture
def travel(monkeypatch):
    """Moves the Mac to another time zone."""

    def travel(zone):
        monkeypatch.setenv("TZ", zone)
        time.tzset()

    return travel


def at(text, zone="Europe/Oslo"):
    return datetime.fromisoformat(text).replace(tzinfo=zone and ZoneInfo(zone))


def today():
    return datetime.now().astimezone().date()


def events(client, during, **arguments):
    return client.call("calendar_events", during=during, **arguments)["events"]


def titles(client, during, **arguments):
    return [event["title"] for event in events(client, during, **arguments)]


def starts(client, during, **arguments):
    return [event["start"][:16] for event in events(client, during, **arguments)]
