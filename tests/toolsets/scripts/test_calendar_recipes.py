"""The recipes for Calendar and Reminders, against the fake."""

import json
import random
import time
from datetime import datetime, timedelta

import pytest
from dateutil.rrule import rrulestr

from macwright.toolsets.scripts.recipes.jxa_bundle import HELPERS
from tests.toolsets.scripts.conftest import date
from tests.toolsets.scripts.jxa.explorer import AWKWARD, Cost

ONE_CALENDAR = {"counts": {"calendar": 1, "event": 0}, "samples": {"writable": [True]}}
RULES = [
    *("DAILY", "WEEKLY", "MONTHLY", "YEARLY", "DAILY;BYDAY=MO,FR", "DAILY;BYMONTH=2"),
    *("WEEKLY;BYDAY=SU,WE", "WEEKLY;BYDAY=SU,WE;WKST=SU", "MONTHLY;BYDAY=2TU", "MONTHLY;BYDAY=-1FR"),
    *("MONTHLY;BYMONTHDAY=1,-1", "MONTHLY;BYMONTHDAY=31", "YEARLY;BYMONTH=3,11;BYDAY=+1SU"),
    *("MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1", "YEARLY;BYMONTH=5,6;BYDAY=SA,SU;BYSETPOS=2,-2"),
]
LUNCH = {"title": "Lunch", "start_date": "2026-07-06 12:00", "end_date": "2026-07-06 13:00"}


def event(start, end, **values):
    unset = dict.fromkeys(("recurrence", "excludedDates", "location", "description", "url"))
    usual = {"summary": "Lunch", "alldayEvent": False, "status": "confirmed"}
    return {**unset, **usual, "startDate": date(start), "endDate": date(end), **values}


def calendar(name, *events, **values):
    return {"name": name, "calendarIdentifier": name.upper(), "writable": True, "event": events, **values}


def holding(*calendars, **plan):
    return {"contents": {"Calendar": {"calendar": calendars}}, **plan}


def gaps(run_recipe, *events):
    day = {"start_date": "2026-07-06 09:00", "end_date": "2026-07-06 12:00"}
    free = run_recipe("calendar_find_free_time", holding(calendar("Home", *events)), **day)["free"]
    return [(gap["start"][11:16], gap["end"][11:16]) for gap in free]


def one_event(start, end, **samples):
    usual = {"startDate": [date(start)], "endDate": [date(end)], "recurrence": [None], "excludedDates": [[]]}
    return {"counts": {"calendar": 1, "event": 1}, "samples": {**usual, "alldayEvent": [False], **samples}}


def test_an_event_is_returned_as_read_back(run_recipe):
    result = run_recipe(
        "calendar_create_event", ONE_CALENDAR, title=AWKWARD, start_date="2023-06-01 10:00", location="Oslo"
    )
    event = result["event"]
    assert (result["confirmed"], event["title"], event["location"]) == (True, AWKWARD, "Oslo")
    assert (event["start"], event["end"]) == ("2023-06-01T10:00:00+02:00", "2023-06-01T11:00:00+02:00")


@pytest.mark.parametrize("region", ["en_GB.UTF-8", "de_DE.UTF-8", "zh_CN.UTF-8"])
def test_a_date_means_the_same_on_a_day_first_and_on_a_chinese_system(
    run, osascript, jxa, monkeypatch, region
):
    for name, value in {"LC_ALL": region, "LANG": region, "MACWRIGHT_OSASCRIPT": str(osascript.path)}.items():
        monkeypatch.setenv(name, value)
    run("run", "calendar_create_event", "title=会议", "start_date=2023-06-01 10:00")
    (sent,) = osascript.runs
    # The fake fails any script that reads a date from text or prints one for the region.
    finished = jxa.run(sent["source"], *sent["argv"], **ONE_CALENDAR)
    assert (finished.violations, json.loads(finished.output)["event"]["start"]) == (
        [],
        "2023-06-01T10:00:00+02:00",
    )


@pytest.mark.parametrize("event", [1, 2, 3, 4])
def test_a_timed_out_calendar_query_is_an_error_and_not_an_empty_list(run_recipe, event):
    assert (
        run_recipe("calendar_list_events", {**ONE_CALENDAR, "faultAt": event, "faultNumber": -1712})["number"]
        == -1712
    )


def test_a_repeating_event_shows_on_its_later_dates_at_its_own_hour(run_recipe):
    skipped = [[date("2026-07-13T09:00")]]
    plan = one_event(
        "2026-01-05T09:00", "2026-01-05T09:30", recurrence=["FREQ=WEEKLY"], excludedDates=skipped
    )
    events = run_recipe("calendar_list_events", plan, start_date="2026-07-01", end_date="2026-07-22")[
        "events"
    ]
    assert [event["start"] for event in events] == ["2026-07-06T09:00:00+02:00", "2026-07-20T09:00:00+02:00"]


def test_free_time_is_what_events_leave(run_recipe):
    plan = one_event("2026-07-06T10:00", "2026-07-06T11:45")
    free = run_recipe(
        "calendar_find_free_time", plan, start_date="2026-07-06 09:00", end_date="2026-07-06 12:00"
    )["free"]
    assert [(gap["start"][11:16], gap["end"][11:16]) for gap in free] == [("09:00", "10:00")]


def test_a_range_that_runs_backwards_is_refused(run_recipe):
    assert "+7d" in run_recipe("calendar_list_events", end_date="7d")["refused"]["remedy"]


def test_repeat_rules_agree_with_dateutil(jxa):
    helpers = "\n".join((HELPERS / name).read_text(encoding="utf-8") for name in ("core.js", "recurrence.js"))
    source = (
        helpers
        + "const main = ([rule, a, b, c]) => occurrences(new Date(a), rule, new Date(b), new Date(c));"
    )
    rng = random.Random(0)
    for pattern in RULES * 4:
        origin = datetime.fromisoformat("2020-01-01T09:30") + timedelta(days=rng.randrange(400))
        rule = f"FREQ={pattern};INTERVAL={rng.randint(1, 3)}"
        first = rrulestr(f"FREQ={pattern}", dtstart=origin)[0]
        after = first + timedelta(days=rng.choice([-9, 30, 2000]), hours=1)
        before = after + timedelta(days=400)
        rule += rng.choice(["", "", ";COUNT=9", f";UNTIL={first + timedelta(days=70):%Y%m%d}T235959"])
        given = json.dumps([rule, *(each.timestamp() * 1000 for each in (first, after, before))])
        expected = [each.isoformat() for each in rrulestr(rule, dtstart=first).between(after, before)]
        assert [start[:19] for start in json.loads(jxa.run(source, given).output)] == expected, rule


def test_a_birthday_from_1604_is_not_walked_to(jxa):
    helpers = "\n".join((HELPERS / name).read_text(encoding="utf-8") for name in ("core.js", "recurrence.js"))
    counting = """function main() {
        const original = daysInPeriod;
        let periods = 0;
        daysInPeriod = (...given) => (periods++, original(...given));
        const july = [new Date(2026, 6, 1), new Date(2026, 7, 1)];
        const starts = occurrences(new Date(1604, 6, 6), "FREQ=YEARLY", ...july);
        return [starts, periods];
    }"""
    starts, periods = json.loads(jxa.run(helpers + counting, "{}").output)
    assert [start[:10] for start in starts] == ["2026-07-06"]
    assert periods < 5


@pytest.mark.parametrize(
    ("zone", "first", "expected"),
    [
        ("Asia/Shanghai", "2026-06-01T17:00-07:00", "2026-07-07T08:00"),
        ("America/Los_Angeles", "2026-06-01T09:00+08:00", "2026-07-05T18:00"),
        ("Europe/Oslo", "2026-06-01T09:00+02:00", "2026-07-06T09:00"),
    ],
)
def test_a_monday_series_falls_on_monday_in_its_own_zone(run_recipe, monkeypatch, zone, first, expected):
    monkeypatch.setenv("TZ", zone)
    time.tzset()
    plan = holding(calendar("Work", event(first, first, recurrence="FREQ=WEEKLY;BYDAY=MO")))
    result = run_recipe("calendar_list_events", plan, start_date="2026-07-04", end_date="2026-07-10")
    assert [(each["start"][:16], each["estimated"]) for each in result["events"]] == [(expected, True)]
    assert "time zone" in result["note"]


@pytest.mark.parametrize("day", ["2026-03-29", "2026-10-25"])
def test_an_all_day_series_keeps_to_its_day_when_the_clocks_change(run_recipe, day):
    first = datetime.fromisoformat("2026-01-04")
    sundays = event(str(first), str(first + timedelta(days=1)), alldayEvent=True, recurrence="FREQ=WEEKLY")
    plan = holding(calendar("Home", sundays))
    (listed,) = run_recipe("calendar_list_events", plan, start_date=day)["events"]
    monday = (datetime.fromisoformat(day) + timedelta(days=1)).date().isoformat()
    assert listed["end"].startswith(f"{monday}T00:00")
    assert run_recipe("calendar_list_events", plan, start_date=monday)["events"] == []
    assert run_recipe("calendar_list_events", plan, start_date=f"{day} 23:30")["total"] == 1


def test_an_event_with_no_length_is_on_the_day_that_it_starts(run_recipe):
    plan = holding(calendar("Home", event("2026-07-06T00:00", "2026-07-06T00:00")))
    totals = [
        run_recipe("calendar_list_events", plan, start_date=f"2026-07-0{day}")["total"] for day in "567"
    ]
    assert totals == [0, 1, 0]


def test_a_cancelled_event_takes_no_time(run_recipe):
    cancelled = event("2026-07-06T10:00", "2026-07-06T11:00", status="cancelled")
    assert gaps(run_recipe, cancelled) == [("09:00", "12:00")]


@pytest.mark.parametrize(
    ("rule", "is_taken"),
    [
        ("FREQ=MONTHLY;BYDAY=MO;BYSETPOS=1", True),
        ("FREQ=YEARLY;BYWEEKNO=28", True),
        ("FREQ=YEARLY;BYWEEKNO=28;UNTIL=20260101", False),
        ("FREQ=HOURLY;COUNT=3", False),
    ],
)
def test_an_unusual_series_takes_its_hour_until_it_ends(run_recipe, rule, is_taken):
    free = gaps(run_recipe, event("2025-07-07T10:00", "2025-07-07T11:00", recurrence=rule))
    assert (free != [("09:00", "12:00")]) == is_taken


def test_an_agenda_over_ten_calendars_filters_none(run_recipe):
    rules = [None, "FREQ=YEARLY", "FREQ=DAILY;COUNT=5"] * 3
    past = [calendar("Old", event("2020-01-01T10:00", "2020-01-01T11:00", recurrence=each)) for each in rules]
    plan = holding(*past, calendar("Home", event("2026-07-06T10:00", "2026-07-06T11:00")))
    assert run_recipe("calendar_list_events", plan, start_date="2026-07-06")["total"] == 1
    assert Cost.of(run_recipe.last) == Cost(events=38, scans=0, columns=38)


@pytest.mark.parametrize(
    ("default", "selected", "chosen", "reason"),
    [
        ("HOME", "WORK", "Home", "default"),
        ("UseLastSelectedAsDefaultCalendar", "WORK", "Work", "default"),
        ("GONE", None, "Local", "first of 3"),
        ("HOLIDAYS", None, "Local", "first of 3"),
        (None, None, "Local", "first of 3"),
    ],
)
def test_a_new_event_goes_to_the_default_calendar_and_says_so(run_recipe, default, selected, chosen, reason):
    outputs = {
        "defaults read com.apple.iCal CalDefault": default,
        "defaults read com.apple.iCal last": selected,
    }
    calendars = [calendar("Holidays", writable=False), *map(calendar, ("Local", "Home", "Work"))]
    result = run_recipe("calendar_create_event", holding(*calendars, outputs=outputs), **LUNCH)
    assert [each["in"] for each in run_recipe.left("event")] == [result["event"]["calendar"]] == [chosen]
    assert reason in result["note"]


@pytest.mark.parametrize("recipe_id", ["calendar_update_event", "calendar_delete_event"])
def test_an_event_is_reached_by_its_id_without_a_search(run_recipe, recipe_id):
    plan = holding(
        calendar("Home"), calendar("Work", event("2026-07-06T12:00", "2026-07-06T13:00", uid="E1"))
    )
    assert run_recipe(recipe_id, plan, event_id="E1", title="Lunch")["confirmed"]
    assert not run_recipe.searched("event")


def test_guests_are_invited_to_a_new_event(run_recipe):
    result = run_recipe(
        "calendar_invite_guests", holding(calendar("Work")), guests="a@x.org, b@x.org", **LUNCH
    )
    assert (result["confirmed"], result["guests"]) == (True, ["a@x.org", "b@x.org"])


@pytest.mark.parametrize(
    ("held", "missing"),
    [
        ({"description": "The door code is 4711"}, {"notes": "The door code is 4711"}),
        ({"location": "Home"}, {"location": "Home"}),
        ({"url": "https://x.org/call"}, {"link": "https://x.org/call"}),
        ({"startDate": date("2026-07-06T11:00+02:00")}, {"start_date": "2026-07-06 11:00"}),
        ({"attendee": [{"email": None}, {"email": "mailto:B@x.org"}]}, {"guests": "a@x.org, b@x.org"}),
    ],
)
def test_nobody_is_invited_to_an_event_that_holds_more_than_was_approved(run_recipe, held, missing):
    plan = holding(calendar("Work", event("2026-07-06T12:00", "2026-07-06T13:00", uid="E1", **held)))
    inputs = {**LUNCH, "event_id": "E1", "guests": "a@x.org"}
    assert next(iter(missing)) in run_recipe("calendar_invite_guests", plan, **inputs)["refused"]["cause"]
    assert not any(each["changes"] for each in run_recipe.last.events)
    assert run_recipe("calendar_invite_guests", plan, **inputs | missing)["confirmed"]


REMINDER_ID = "x-apple-reminder://5F0C"


def reminders(values=None, **plan):
    dates = dict.fromkeys(("dueDate", "alldayDueDate", "remindMeDate"), date("2026-07-06T09:00"))
    reminder = {"id": REMINDER_ID, "name": "Milk", "completed": False, **dates, **(values or {})}
    return {"contents": {"Reminders": {"list": [{"name": "Shop", "reminder": [reminder]}]}}, **plan}


@pytest.mark.parametrize("recipe_id", ["reminders_complete", "reminders_update", "reminders_delete"])
def test_a_reminder_is_reached_by_its_id_without_a_search(run_recipe, recipe_id):
    assert run_recipe(recipe_id, reminders(), reminder=REMINDER_ID)["confirmed"]
    assert not run_recipe.searched("reminder")


@pytest.mark.parametrize("refuses_missing_date", [False, True])
def test_a_due_date_is_cleared_with_its_alarm(run_recipe, refuses_missing_date):
    plan = reminders(refusesMissingDate=refuses_missing_date)
    result = run_recipe("reminders_update", plan, reminder=REMINDER_ID, clear_due_date=True)
    assert (result["confirmed"], result["reminder"]["due"], result["reminder"]["alarm"]) == (True, None, None)


def test_a_due_date_that_stays_is_not_confirmed(run_recipe):
    result = run_recipe("reminders_update", reminders(deaf=True), reminder=REMINDER_ID, clear_due_date=True)
    assert ("confirmed" in result, "kept" in result["note"]) == (False, True)


@pytest.mark.parametrize(
    ("recipe_id", "inputs"),
    [("reminders_create", {"title": "Tea"}), ("reminders_update", {"reminder": REMINDER_ID})],
)
def test_a_reminder_takes_an_alarm(run_recipe, recipe_id, inputs):
    result = run_recipe(recipe_id, reminders(), alarm="2026-07-05 18:00", **inputs)
    assert (result["confirmed"], result["reminder"]["alarm"]) == (True, "2026-07-05T18:00:00+02:00")


@pytest.mark.parametrize(
    ("was_due", "due_date", "alarm"),
    [
        ("09:00", "2026-07-08 15:00", "2026-07-08T14:45:00+02:00"),
        ("09:00", "2026-07-08", "2026-07-08T08:45:00+02:00"),
        ("00:00", "2026-07-08 15:00", "2026-07-08T08:45:00+02:00"),
    ],
)
def test_an_alarm_moves_with_the_due_date(run_recipe, was_due, due_date, alarm):
    plan = reminders({"dueDate": date(f"2026-07-06T{was_due}"), "remindMeDate": date("2026-07-06T08:45")})
    result = run_recipe("reminders_update", plan, reminder=REMINDER_ID, due_date=due_date)
    assert (result["confirmed"], result["reminder"]["alarm"]) == (True, alarm)
