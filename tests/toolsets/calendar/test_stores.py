"""Finding and refusing stores, Apple's own files, hiding, and the toolset's part in the rest of macwright."""

import json
import shutil
import sqlite3
from contextlib import closing
from datetime import date

import pytest

from macwright.demo.calendar.event_store import WEEKLY, YEARLY, EventWriter
from tests.support import outside_data, without_privilege
from tests.toolsets.calendar.conftest import DAY, HOUR, OSLO, at, events, titles, today


def apples_calendar(source, path):
    if source.endswith(".sql"):
        with closing(sqlite3.connect(path)) as db:
            db.executescript(f"BEGIN; {outside_data(source).read_text(encoding='utf-8')}; COMMIT")
    else:
        shutil.copyfile(outside_data(source), path)
    return path


@pytest.mark.parametrize("source", ["apps/calendar/Calendar.sqlitedb", "apps/calendar/schema-2026.sql"])
def test_events_are_read_from_apples_own_tables(connect, tmp_path, source):
    path = apples_calendar(source, tmp_path / "Calendar.sqlitedb")
    client = connect(toolsets="calendar", calendar_db=tmp_path)
    assert events(client, "2024-03-04") == []
    with closing(EventWriter(path, OSLO)) as store:
        series = store.event(store.calendar("Work"), "Review", at("2024-02-26 09:00"), HOUR)
        store.repeat(series, WEEKLY)
        store.place(series, "HQ")
        store.invite(series, "Jon", "jon@example.com", 1)
        store.cache(series, [at("2024-02-26 09:00"), at("2024-03-04 09:00")])
    for day in ("2024-03-04", "2030-03-04"):
        (event,) = events(client, day)
        assert (event["start"], event["location"], len(event["guests"])) == (f"{day}T09:00:00+01:00", "HQ", 1)


def test_a_real_exchange_store_of_reminders(connect, tmp_path):
    path = shutil.copyfile(outside_data("apps/reminders/Reminders.sqlite"), tmp_path / "Reminders.sqlite")
    client = connect(toolsets="calendar", reminders_dir=tmp_path)
    assert client.call("reminders_list")["reminders"] == [
        {
            "id": "x-apple-reminder://D0E24B1A-5FDB-4981-BA0C-E993D6FC9E18",
            "title": "Test",
            "list": "Tasks",
            "account": "MLFS",
            "completed": False,
            "priority": "medium",
        }
    ]
    with closing(sqlite3.connect(path)) as db, db:  # The only one with a due day had been deleted.
        db.execute("UPDATE ZREMCDREMINDER SET ZMARKEDFORDELETION = 0, ZLIST = 1 WHERE Z_PK = 5")
    assert client.call("reminders_list")["reminders"][0]["due"] == "2024-04-10"


@pytest.mark.parametrize(
    "change",
    [
        "ALTER TABLE CalendarItem RENAME TO ZCALENDARITEM",
        "ALTER TABLE CalendarItem RENAME start_date TO begins",
        "DROP TABLE Recurrence",
    ],
)
def test_an_unknown_schema_is_an_error_that_names_the_recipe(client, store, change):
    store.db.execute(change)
    error = client.error("calendar_events")
    assert (error["code"], "`calendar_list_events`" in error["remedy"]) == ("not_a_database", True)


def test_optional_tables_and_odd_values_stop_nothing(client, store, work):
    store.repeat(store.event(work, "Weekly", at("2026-03-02 09:00"), HOUR, start_tz="../Mars"), WEEKLY)
    store.event(work, None, at("2026-03-09 12:00"), HOUR, end_date=1e300, description=b"\xff")
    store.event(work, "Undated", at("2026-03-09 12:00"), HOUR, start_date="2026-03-09")
    for table in ("Location", "Participant", "Identity", "Conference", "OccurrenceCache", "Store"):
        store.db.execute(f"DROP TABLE {table}")
    page = client.call("calendar_events", during="2026-03-09")
    assert [event["title"] for event in page["events"]] == ["Weekly", ""]
    assert "`Weekly`" in page["not_seen"]
    assert "no date that can be read: 1." in page["not_seen"]


def test_the_toolset_is_on_where_either_store_is(connect, home):
    assert "calendar_events" not in connect(toolsets=None).tools()
    with closing(EventWriter(home / "Library/Calendars/Calendar.sqlitedb", OSLO)) as store:
        store.event(store.calendar("DEFAULT_CALENDAR_NAME"), "On macOS 14", today(), DAY)
    client = connect(toolsets=None)
    assert events(client, None)[0]["calendar"] == "Calendar"
    assert client.error("reminders_list")["code"] == "database_missing"
    assert "calendar_events" in json.dumps(
        client.call("get_scripting_tips", search_term="what is on my calendar today")
    )


def test_a_folder_that_is_refused_names_full_disk_access(run, reminders):
    reminders.path.parent.chmod(0)
    ended = run("reminders", status=1, prefix=without_privilege())
    reminders.path.parent.chmod(0o700)
    assert "Full Disk Access" in ended.stderr


def test_a_hidden_calendar_or_list_is_not_listed_counted_or_named(connect, store, work, reminders):
    store.event(work, "Review", at("2026-03-02 09:00"), HOUR)
    store.event(store.calendar("Therapy"), "Secret", at("2026-03-02 09:00"), 2 * HOUR)
    reminders.reminder(reminders.new_list("Therapy"), "Secret")
    reminders.new_list("To do")
    client = connect(toolsets="calendar", hide=["calendar:therapy"])
    page = client.call("calendar_events", during="2026-03-02", free_minutes=1)
    assert page["free"][1]["start"] == "2026-03-02T10:00:00+01:00"
    said = [
        page,
        client.call("calendar_events", words="secret"),
        client.call("reminders_list"),
        client.call("search_everything"),
        client.error("calendar_events", calendar="x"),
        client.call("doctor")["toolsets"],
    ]
    assert not {"Secret", "Therapy"} & set(json.dumps(said).replace('"', " ").replace("/", " ").split())


def test_search_everything_gives_a_series_once_and_finds_people(client, store, work, reminders):
    birthday = store.event(work, "Maya’s birthday", (today() + 3 * DAY).replace(year=1604), DAY)
    store.repeat(birthday, YEARLY)
    store.invite(store.event(work, "Lunch", date(2020, 1, 1), DAY), "Maya Lin", "maya@example.com", 1)
    reminders.reminder(reminders.new_list("To do"), "Call Maya", today() + DAY)
    hits = client.call("search_everything", words="maya")["results"]
    assert [(hit["title"], hit["date"]) for hit in hits] == [
        ("Maya’s birthday", str(today() + 3 * DAY)),
        ("Call Maya", str(today() + DAY)),
        ("Lunch", "2020-01-01"),
    ]
    assert client.call("calendar_events", words=hits[2]["id"])["previous_match"]["title"] == "Lunch"
    by_person = client.call("search_everything", person="maya@example.com")
    assert [hit["title"] for hit in by_person["results"]] == ["Lunch"]
    assert "reminders" in by_person["searched"][0]["not_seen"]
    in_2020 = client.call("search_everything", during="2020")["results"]
    assert sorted(hit["title"] for hit in in_2020) == sorted(titles(client, "2020"))
