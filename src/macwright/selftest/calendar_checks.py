"""Checks on the user's own events and reminders. They only read, and report only counts."""

from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from macwright.app import App
from macwright.selftest.checks import Check, Session, Skipped, call_tool, expect, findings_by_key, run_recipe
from macwright.toolsets.calendar.results import Event
from macwright.toolsets.calendar.tools import calendar_events, reminders_list

_MOST_COMPARED = 500


def checks(session: Session) -> Iterator[Check]:
    app = session.app
    yield Check("Repeat rules agree with Calendar's own dates", partial(_check_rules, app), is_private=True)
    yield Check("A week of events agrees with scripting", partial(_check_week, app), is_private=True)
    yield Check("Reminders agree with scripting", partial(_check_reminders, app), is_private=True)


def _check_rules(app: App) -> str:
    findings = _require_store(app, "events", "event_counts")
    if "repeats_differ" in findings:
        expect(False, findings["repeats_differ"]["detail"])
    if "repeats_agree" not in findings:
        raise Skipped("Calendar has expanded no repeating events.")
    return str(findings["repeats_agree"]["detail"])


def _check_week(app: App) -> str:
    """Scripting lacks a series' zone and its skipped days, so only events that do not repeat are compared."""
    _require_store(app, "events", "event_counts")
    today = datetime.now().astimezone().date()
    week = {"start_date": today.isoformat(), "end_date": (today + timedelta(days=7)).isoformat()}
    scripted = run_recipe(app, "calendar_list_events", **week, limit=_MOST_COMPARED)["events"]
    singles = {event["id"]: event for event in scripted if not event.get("repeats")}
    stored = {event["id"]: event for event in _events(app, after=week["start_date"], before=week["end_date"])}
    # Scripting may also list the reminders that Calendar mirrors, in a calendar that the tool leaves out.
    missing = [
        key
        for key, event in singles.items()
        if key not in stored and event.get("calendar") != "Scheduled Reminders"
    ]
    expect(not missing, f"The store lacks {len(missing)} of the {len(singles)} that scripting lists.")
    if len(scripted) < _MOST_COMPARED:
        extra = [
            key
            for key, event in stored.items()
            if key not in singles and not {"repeats", "status"} & event.keys()
        ]
        expect(not extra, f"The store has {len(extra)} that scripting does not list.")
    pairs = [(stored[key], event) for key, event in singles.items() if key in stored]
    if not pairs:
        raise Skipped("The next seven days have no event that does not repeat.")
    all_day = sum(ours["all_day"] for ours, _ in pairs)
    wrong = [ours for ours, theirs in pairs if not _has_same_times(ours, theirs)]
    wrong_all_day = sum(event["all_day"] for event in wrong)
    expect(
        not wrong,
        f"The dates differ for {wrong_all_day} of {all_day} all-day events, "
        f"and {len(wrong) - wrong_all_day} of {len(pairs) - all_day} others.",
    )
    return f"The ids and dates of {len(pairs)}, of which {all_day} all day."


def _check_reminders(app: App) -> str:
    _require_store(app, "reminders", "reminder_counts")
    page = call_tool(app, reminders_list)
    stored = {reminder["id"]: reminder for reminder in page["reminders"]}
    while "cursor" in page:
        page = call_tool(app, reminders_list, cursor=page["cursor"])
        stored |= {reminder["id"]: reminder for reminder in page["reminders"]}
    scripted = run_recipe(app, "reminders_list", limit=_MOST_COMPARED)["reminders"]
    if not scripted:
        raise Skipped("Scripting lists no open reminders.")
    missing = sum(reminder["id"] not in stored for reminder in scripted)
    expect(not missing, f"The stores lack {missing} of the {len(scripted)} that scripting lists.")
    wrong = sum(not _is_same_time(stored[each["id"]].get("due"), each.get("due")) for each in scripted)
    expect(not wrong, f"The due dates of {wrong} of {len(scripted)} differ.")
    return f"The ids and due dates of {len(scripted)}."


def _require_store(app: App, subject: str, key: str) -> Mapping[str, Any]:
    """Return `doctor`'s findings. Skip the check if this one of the two stores is out of reach."""
    findings = findings_by_key(app, "calendar")
    for code in ("permission_denied", "database_missing"):
        if f"{subject}_{code}" in findings:
            raise Skipped(f"See `macwright doctor`: {code}.")
    expect(key in findings, f"The store could not be opened: {', '.join(findings)}.")
    return findings


def _events(app: App, **dates: str) -> Iterator[Event]:
    page = call_tool(app, calendar_events, include_declined=True, **dates)
    yield from page["events"]
    while "cursor" in page:
        page = call_tool(app, calendar_events, include_declined=True, cursor=page["cursor"])
        yield from page["events"]


def _has_same_times(ours: Event, theirs: Mapping[str, Any]) -> bool:
    if ours["all_day"] != bool(theirs.get("all_day")) or not _is_same_time(ours["start"], theirs["start"]):
        return False
    if ours["all_day"]:  # Its end may be the last second, or the midnight after.
        last_second = datetime.fromisoformat(theirs["end"]) - timedelta(seconds=1)
        return _is_same_time(ours["end"], last_second.isoformat())
    return _is_same_time(ours["end"], theirs["end"])


def _is_same_time(ours: str | None, theirs: str | None) -> bool:
    """Scripting gives a day as a time on that day."""
    if not ours or not theirs:
        return not ours and not theirs
    scripted = datetime.fromisoformat(theirs).astimezone()
    return ours == (scripted.isoformat(timespec="seconds") if "T" in ours else scripted.date().isoformat())
