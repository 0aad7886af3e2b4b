"""`calendar_events`: periods, filters, what an event says, conflicts and free time."""

import json
from datetime import date, datetime, time
from urllib.parse import quote

import pytest

from macwright.demo.calendar.event_store import ACCEPTED, CANCELLED, DAILY, DECLINED, MAYBE, PENDING, WEEKLY
from tests.toolsets.calendar.conftest import DAY, HOUR, OSLO, at, events, starts, titles, today

MONDAY = "2026-03-02"


def test_the_period_is_today_by_default_and_an_open_end_is_a_year(client, store, work):
    for days in (-400, -1, 0, 1, 300, 400):
        store.event(work, str(days), datetime.combine(today() + days * DAY, time(12), OSLO), HOUR)
    page = client.call("calendar_events")
    assert [event["title"] for event in page["events"]] == ["0"]
    assert page["range"]["after"].startswith(f"{today()}T00:00:00")
    assert titles(client, None, after="tomorrow") == ["1", "300"]
    assert titles(client, None, before=str(today() + 2 * DAY)) == ["0", "1"]
    assert titles(client, None, before="today") == ["-1"]
    assert client.error("calendar_events", during="1850-01-01")["code"] == "invalid_argument"


def test_an_event_is_listed_once_if_any_part_of_it_is_in_the_period(client, store, work):
    store.event(work, "Ends as it begins", at("2026-03-02 08:00"), HOUR)
    store.event(work, "Term", at("2026-01-05 09:00"), 100 * DAY)
    store.event(work, "No length", at("2026-03-02 09:00"), 0 * HOUR, end_date=None)
    store.event(work, "Begins as it ends", at("2026-03-02 17:00"), HOUR)
    store.event(work, "Next day", date(2026, 3, 3), DAY)
    assert titles(client, "2026-03-02 9am..2026-03-02 5pm") == ["Term", "No length"]
    assert "Next day" not in titles(client, None, after=MONDAY, before="2026-03-03")


def test_an_event_has_its_place_people_link_and_the_id_that_scripting_takes(client, store, work):
    notes = "Options: https://teams.microsoft.com/meetingOptions/1\nJoin <https://acme.zoom.us/j/1?pwd=x>."
    item = store.event(work, "Review", at("2026-03-02 14:00"), HOUR, UUID="AB-12", description=notes)
    store.place(item, "HQ", "1 Main St\nOslo")
    store.organize(item, "Priya", "priya@example.com")
    store.invite(item, "Me", "me@example.com", PENDING, is_me=True)
    store.invite(item, "Jon", "jon@example.com", MAYBE)
    store.invite(item, "wei@example.com", "wei@example.com", ACCEPTED)
    assert events(client, MONDAY) == [
        {
            "id": "AB-12",
            "title": "Review",
            "start": "2026-03-02T14:00:00+01:00",
            "end": "2026-03-02T15:00:00+01:00",
            "all_day": False,
            "calendar": "Work",
            "location": "HQ, 1 Main St, Oslo",
            "meeting_link": "https://acme.zoom.us/j/1?pwd=x",
            "organizer": "Priya",
            "my_reply": "pending",
            "guests": [
                {"name": "Me", "address": "me@example.com", "reply": "pending", "is_me": True},
                {"name": "Jon", "address": "jon@example.com", "reply": "maybe"},
                {"address": "wei@example.com", "reply": "accepted"},
            ],
            "notes": notes,
        }
    ]
    store.insert("Conference", owner_id=item, url="https://video.example.com/1")
    assert events(client, MONDAY)[0]["meeting_link"] == "https://video.example.com/1"


def test_the_meeting_link_is_the_one_that_joins_the_call(client, store, work):
    zoom = "https://acme.zoom.us/j/1?pwd=a.1&jst=2"
    teams = "https://teams.microsoft.com/l/meetup-join/19%3ameeting_A%40thread.v2/0?context=%7b%7d"
    webex = "https://acme.webex.com/acme/j.php?MTID=m1"
    by_google = f"https://www.google.com/url?q={quote(zoom, safe=':/?')}&amp;sa=D"
    by_outlook = "https://nam12.safelinks.protection.outlook.com/ap/t-5/?url={}&data=1"
    links = {
        f"[https://us06st2.zoom.us/static/6.3/image/ZoomLogo.png]<https://zoom.com/>\nJoin ({zoom})": zoom,
        f'<a href="{by_google}">Join</a>': zoom,
        f'<a href="{zoom.replace("&", "&amp;")}">Join</a>': zoom,
        f"Join<{by_outlook.format(quote(teams, safe=''))}>": teams,
        by_outlook.format(quote(by_google.replace("&amp;", "&"), safe="")): zoom,
        f"Help: https://help.webex.com/en-us/article/1, then {webex}.": webex,
        "https://meet.google.com/tel/abc?pin=1 https://meet.google.com/abc-defg-hij": (
            "https://meet.google.com/abc-defg-hij"
        ),
        "链接：https://meeting.tencent.com/dm/Ab1，会议号 1": "https://meeting.tencent.com/dm/Ab1",
        "https://acme.zoom.com/my/ann": "https://acme.zoom.com/my/ann",
        "Last week's recording: https://acme.zoom.us/rec/share/1": None,
        "https://notzoom.us/j/1 https://zoom.us.example.com/j/1": None,
    }
    for notes in links:
        store.event(work, "Call", at("2026-03-02 14:00"), HOUR, description=notes)
    assert {event["notes"]: event.get("meeting_link") for event in events(client, MONDAY)} == links


def test_long_notes_are_whole_when_the_event_is_asked_for_by_its_id(client, store, work):
    for number in range(4):
        store.event(work, "Talk", at(f"2026-03-02 1{number}:00"), HOUR, description="word " * 200)
    brief = events(client, MONDAY)[1]
    assert (len(brief["notes"]), brief["notes_cut"]) == (300, True)
    (full,) = events(client, MONDAY, words=brief["id"].lower())
    assert (len(full["notes"]), full["start"]) == (999, brief["start"])


def test_what_the_user_will_not_attend_is_counted_and_what_the_app_does_not_show_is_not(client, store, work):
    noon = at("2026-03-02 12:00")
    store.event(work, "Cancelled", noon, HOUR, status=CANCELLED)
    store.invite(store.event(work, "Declined", noon, HOUR), "Me", "me@example.com", DECLINED, is_me=True)
    store.invite(store.event(work, "Tentative", noon, HOUR, status=2), "Jon", "jon@example.com", DECLINED)
    found = store.calendar("Found in Mail", "Other")
    store.insert("_SqliteDatabaseProperties", key="SuggestionsCalendarID", value=found)
    store.event(found, "Suggested", noon, HOUR)
    store.event(work, "Hidden", noon, HOUR, hidden=1)
    store.event(work, "Phantom", noon, HOUR, phantom_master=1)
    store.event(store.calendar("Old", "Turned off"), "Disabled", noon, HOUR)
    store.event(store.calendar("Scheduled Reminders", "Reminders"), "Mirrored", noon, HOUR)
    store.db.execute("UPDATE Store SET disabled = name = 'Turned off', type = 6 * (name = 'Reminders')")

    page = client.call("calendar_events", during=MONDAY)
    assert [(event["title"], event.get("conflicts_with")) for event in page["events"]] == [
        ("Tentative", None)
    ]
    assert page["not_seen"].startswith("Left out: 1 cancelled, 1 declined, 1 suggested.")
    statuses = [event["status"] for event in events(client, MONDAY, include_declined=True)]
    assert statuses == ["cancelled", "declined", "tentative", "suggested"]


def test_words_and_calendars_filter(client, store, work):
    noon = at("2026-03-02 12:00")
    store.place(store.event(work, "Lunch", noon, HOUR), "Café Zoë")
    store.invite(store.event(store.calendar("🏠 Family", "Google"), "Walk", noon, HOUR), "Maya", "m@x.org", 1)
    assert titles(client, MONDAY, words="cafe ZOE") == ["Lunch"]
    assert titles(client, MONDAY, words="maya OR lunch -cafe") == ["Walk"]
    for name in ("family", "google", "Google/🏠 Family"):
        page = client.call("calendar_events", during=MONDAY, calendar=name)
        assert ([event["title"] for event in page["events"]], page["calendars"]) == (
            ["Walk"],
            ["Google/🏠 Family"],
        )
    error = client.error("calendar_events", calendar="Wrok")
    assert (error["code"], "iCloud/Work" in error["remedy"]) == ("not_found", True)


def test_words_with_no_period_give_the_next_and_the_previous_match(client, store, work):
    for days in (-900, -30, 45, 700):
        store.event(work, "Dentist", today() + days * DAY, DAY)
    store.repeat(store.event(work, "Choir", today() - 700 * DAY, DAY), WEEKLY, count=3)
    page = client.call("calendar_events", words="dentist")
    assert page["events"] == []
    assert page["previous_match"]["start"] == str(today() - 30 * DAY)
    assert page["next_match"]["start"] == str(today() + 45 * DAY)
    ended = client.call("calendar_events", words="choir")
    assert (ended["previous_match"]["start"], "next_match" in ended) == (str(today() - 686 * DAY), False)


@pytest.fixture
def busy_day(store, work):
    home = store.calendar("Home")
    store.event(work, "Review", at("2026-03-02 10:00"), 2 * HOUR)
    store.event(home, "Dentist", at("2026-03-02 11:30"), HOUR)
    store.event(work, "Lunch", at("2026-03-02 12:30"), HOUR)
    store.event(home, "Lunch", at("2026-03-02 12:30"), HOUR)
    store.event(work, "Focus", at("2026-03-02 09:00"), 8 * HOUR, availability=1)
    store.event(work, "Short gap after", at("2026-03-02 13:45"), HOUR)
    store.event(home, "Holiday", date(2026, 3, 2), DAY)
    store.event(work, "Out of office", date(2026, 3, 3), DAY, availability=3)


@pytest.mark.usefixtures("busy_day")
def test_conflicts_are_with_any_calendar_whatever_the_filters(client):
    def conflicts(during, **filters):
        found = events(client, during, **filters)
        return {event["title"]: event["conflicts_with"] for event in found if "conflicts_with" in event}

    assert conflicts(MONDAY) == {"Review": ["Dentist"], "Dentist": ["Review"]}
    assert conflicts(MONDAY, calendar="Work") == {"Review": ["Dentist"]}
    assert conflicts("2026-03-02 10am..2026-03-02 11am") == {"Review": ["Dentist"]}


@pytest.mark.usefixtures("busy_day")
def test_free_time_is_what_busy_events_leave(client):
    def free(during, **filters):
        gaps = client.call("calendar_events", during=during, free_minutes=30, limit=1, **filters)["free"]
        return [f"{gap['start'][8:16]}..{gap['end'][8:16]}" for gap in gaps]

    hours = "2026-03-02 9am..2026-03-02 5pm"
    assert free(hours, words="lunch") == ["02T09:00..02T10:00", "02T14:45..02T17:00"]
    assert free(hours, calendar="Home") == ["02T09:00..02T11:30", "02T13:30..02T17:00"]
    assert free("2026-03-02..2026-03-04")[1:] == ["02T14:45..03T00:00", "04T00:00..05T00:00"]
    assert "62 days" in client.error("calendar_events", during="2026", free_minutes=30)["cause"]


def test_pages_give_every_event_once_and_fit_the_size_limit(client, store, work):
    store.event(work, "Began earlier", at("2026-02-01 09:00"), 60 * DAY)
    for number in range(3):
        item = store.event(work, f"Daily {number}", at("2026-01-01 09:00"), HOUR, description="n" * 300)
        store.repeat(item, DAILY)
    store.repeat(store.event(work, "Nightly", at("2026-01-01 23:00"), 2 * HOUR), DAILY)
    seen = []
    cursor = None
    while cursor or not seen:
        page = client.call("calendar_events", during="2026-03-01..2026-04-30", limit=500, cursor=cursor)
        assert len(json.dumps(page, separators=(",", ":"))) <= 40_000
        seen += [(event["start"], event["title"]) for event in page["events"]]
        cursor = page.get("cursor")
    assert len(set(seen)) == len(seen) == 1 + 61 * 4 + 1
    assert starts(client, "1900-01-01..2199-12-31", limit=1) == ["2026-01-01T09:00"]


def test_a_write_is_seen_by_the_next_call(client, store, work):
    item = store.event(work, "Before", at("2026-03-02 12:00"), HOUR)
    assert titles(client, MONDAY) == ["Before"]
    store.update("CalendarItem", item, summary="After")
    assert titles(client, MONDAY) == ["After"]
