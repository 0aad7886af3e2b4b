"""`reminders_list`."""

import json
from contextlib import closing
from datetime import date

import pytest

from macwright.demo.calendar.reminder_store import MONTHLY, ReminderWriter
from macwright.demo.sample_db import SampleDatabase, apple_seconds
from tests.toolsets.calendar.conftest import DAY, at, today


@pytest.fixture
def todo(reminders):
    return reminders.new_list("To do")


def titles(client, **arguments):
    return [each["title"] for each in client.call("reminders_list", **arguments)["reminders"]]


def test_open_reminders_of_every_account_are_listed_soonest_first(client, reminders, todo):
    reminders.reminder(todo, "Undated")
    reminders.reminder(todo, "Later", date(2026, 3, 3))
    reminders.reminder(todo, "Deleted", ZMARKEDFORDELETION=1)
    reminders.reminder(reminders.new_list("Gone", ZMARKEDFORDELETION=1), "In a deleted list")
    reminders.reminder(todo, "Done", ZCOMPLETED=1, ZCOMPLETIONDATE=apple_seconds(at("2026-02-01 12:00")))
    with closing(ReminderWriter(reminders.path.with_name("Data-2.sqlite"), "Exchange")) as other:
        other.reminder(other.new_list("Tasks"), "Sooner", at("2026-03-02 09:00"))
    page = client.call("reminders_list")
    assert [each["title"] for each in page["reminders"]] == ["Sooner", "Later", "Undated"]
    assert page["lists"] == ["Exchange/Tasks", "iCloud/To do"]
    assert titles(client, list="exchange") == ["Sooner"]
    assert titles(client, completed=True, during="2026-02") == ["Done"]
    assert client.call("reminders_list", words="done")["not_seen"] == "Left out: 1 completed."
    assert client.call("reminders_list", during="today")["not_seen"] == "Overdue from before this period: 2."
    first = client.call("reminders_list", limit=2)
    assert titles(client, cursor=first["cursor"]) == ["Undated"]
    assert "iCloud/To do" in client.error("reminders_list", list="Shopping")["remedy"]


def test_a_reminder_has_its_subtasks_tags_repeat_and_the_id_that_scripting_takes(client, reminders):
    trip = reminders.new_list("Trip", ZPARENTLIST=reminders.new_list("Family", ZISGROUP=1))
    pack = reminders.reminder(
        trip, "Pack", date(2026, 3, 2), ZCKIDENTIFIER="AB-12", ZFLAGGED=1, ZPRIORITY=9, ZNOTES="Light"
    )
    reminders.reminder(trip, "Tent", ZPARENTREMINDER=pack)
    reminders.reminder(trip, "Stove", ZPARENTREMINDER=pack, ZCOMPLETED=1)
    reminders.tag(pack, "Été")
    reminders.section(trip, "Before", pack)
    reminders.add("REMCDURLAttachment", ZREMINDER2=pack, ZURL="https://example.com/")
    weekdays = json.dumps([{"dayOfTheWeek": 1, "weekNumber": -1}]).encode()
    reminders.repeat(pack, MONTHLY, ZINTERVAL=2, ZDAYSOFTHEWEEK=weekdays)
    parent, child = client.call("reminders_list", list="Family")["reminders"]
    assert parent == {
        "id": "x-apple-reminder://AB-12",
        "title": "Pack",
        "list": "Trip",
        "account": "iCloud",
        "section": "Before",
        "due": "2026-03-02",
        "overdue": True,
        "completed": False,
        "flagged": True,
        "priority": "low",
        "repeats": "FREQ=MONTHLY;INTERVAL=2;BYDAY=-1SU",
        "tags": ["#Été"],
        "subtasks": ["Tent"],
        "url": "https://example.com/",
        "notes": "Light",
    }
    assert (child["title"], child["parent"]) == ("Tent", "Pack")
    assert titles(client, words="#ete") == titles(client, words=parent["id"]) == ["Pack"]
    reminders.db.execute("UPDATE ZREMCDOBJECT SET ZDAYSOFTHEWEEK = '[1'")
    assert client.call("reminders_list")["reminders"][0]["repeats"] == "unknown"


@pytest.mark.parametrize(
    ("zone", "timed"), [("America/Los_Angeles", "01T15:30"), ("Pacific/Auckland", "02T12:30")]
)
def test_a_due_day_and_a_floating_time_are_the_same_in_every_zone(
    client, reminders, todo, travel, zone, timed
):
    travel(zone)
    reminders.reminder(todo, "Day", date(2026, 3, 2))
    reminders.reminder(todo, "Floating", at("2026-03-02 23:30", None))
    reminders.reminder(todo, "Timed", at("2026-03-02 00:30"))
    reminders.reminder(todo, "Today", today())
    found = {each["title"]: each for each in client.call("reminders_list")["reminders"]}
    dues = [found[title]["due"][8:16] for title in ("Day", "Floating", "Timed")]
    assert dues == ["02", "02T23:30", timed]
    assert titles(client, during="2026-03-02 6pm..2026-03-02 11:45pm") == ["Day", "Floating"]
    assert titles(client, after="2026-03-03", before=str(today() - DAY)) == []
    assert "overdue" not in found["Today"]


def test_the_layout_of_macos_12_is_read_from_its_older_folder(client, home):
    schema = """
    CREATE TABLE Z_PRIMARYKEY (Z_ENT, Z_NAME);
    CREATE TABLE ZREMCDOBJECT (Z_PK INTEGER PRIMARY KEY, Z_ENT, ZMARKEDFORDELETION, ZACCOUNT,
        ZNAME, ZNAME1, ZNAME2, ZTITLE, ZTITLE1, ZLIST, ZLIST1, ZCOMPLETED, ZDUEDATE,
        ZCKIDENTIFIER, ZREMINDER3);
    INSERT INTO Z_PRIMARYKEY VALUES (6, 'REMCDAccount'), (24, 'REMCDHashtag'),
        (25, 'REMCDList'), (28, 'REMCDReminder');
    """
    with closing(SampleDatabase(home / "Library/Reminders/Container_v1/Stores/Data-1.sqlite", schema)) as old:
        account = old.insert("ZREMCDOBJECT", Z_ENT=6, ZNAME="iCloud")
        todo = old.insert("ZREMCDOBJECT", Z_ENT=25, ZNAME2="To do", ZACCOUNT=account)
        milk = old.insert("ZREMCDOBJECT", Z_ENT=28, ZTITLE1="Milk", ZLIST=todo, ZCKIDENTIFIER="A")
        old.insert("ZREMCDOBJECT", Z_ENT=24, ZNAME1="shop", ZREMINDER3=milk)
    (found,) = client.call("reminders_list")["reminders"]
    assert (found["title"], found["list"], found["tags"]) == ("Milk", "To do", ["#shop"])


def test_an_account_that_cannot_be_read_is_named_and_the_others_are_listed(client, reminders, todo):
    reminders.reminder(todo, "Milk")
    reminders.path.with_name("Data-2.sqlite").write_bytes(b"damage" * 1000)
    page = client.call("reminders_list")
    assert (page["total"], "Data-2.sqlite" in page["not_seen"]) == (1, True)
    reminders.db.execute("ALTER TABLE ZREMCDREMINDER RENAME ZTITLE TO ZHEADING")
    error = client.error("reminders_list")
    assert (error["code"], "recipe `reminders_list`" in error["remedy"]) == ("not_a_database", True)
