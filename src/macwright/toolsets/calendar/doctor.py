"""The part of `doctor`'s report on Calendar and Reminders."""

import time
from collections.abc import Iterator
from typing import Literal

from macwright.appdata.sqlite.database import snapshot_findings
from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.core.toolset import Finding
from macwright.toolsets.calendar.dates import DAY, show_day
from macwright.toolsets.calendar.events.rows import CalendarDb, read_calendars
from macwright.toolsets.calendar.events.schedule import Schedule
from macwright.toolsets.calendar.folders import Folder
from macwright.toolsets.calendar.service import Stores

_COMPARED_DAYS = 60


def diagnose(stores: Stores, call: CallContext) -> list[Finding]:
    """A Mac may have only one of the two stores, which is no problem."""
    findings: list[Finding] = []
    folders: list[Folder] = []
    failures = {}
    for subject, diagnose_app in (("events", _diagnose_events), ("reminders", _diagnose_reminders)):
        try:
            findings += diagnose_app(stores, call, folders)
        except ToolError as error:
            call.check()
            failures[subject] = error
    if not findings:
        raise failures["events"]
    for subject, failure in failures.items():
        status: Literal["note", "problem"] = "note" if failure.code == "database_missing" else "problem"
        findings.append(
            Finding(subject, status, failure.cause, failure.remedy, key=f"{subject}_{failure.code}")
        )
    return [*findings, *stores.hidden.findings(folders)]


def _diagnose_events(stores: Stores, call: CallContext, folders: list[Folder]) -> Iterator[Finding]:
    with stores.schedule(call) as (db, schedule):
        folders += [each.folder for each in read_calendars(db).values()]
        yield Finding("database", "ok", str(db.file.path))
        yield from snapshot_findings(db)
        counts = f"{schedule.single_count:,} single and {len(schedule.series):,} repeating"
        yield Finding(
            "events", "ok", f"{counts}, in {len(schedule.calendars)} calendars.", key="event_counts"
        )
        if schedule.undated_count:
            detail = f"{schedule.undated_count:,} have no date that can be read."
            yield Finding("events", "note", detail, "Please report it.", key="events_undated")
        if schedule.series:
            yield _compare_expansions(db, schedule)


def _compare_expansions(db: CalendarDb, schedule: Schedule) -> Finding:
    """Calendar's own expansion is the one check, on a user's real data, of how rules are read here."""
    start = time.time()
    stop = start + _COMPARED_DAYS * DAY
    cache = schedule.cache
    if not cache.start <= start < stop <= cache.stop:
        detail = (
            "Calendar has not expanded them for the coming weeks, so they are worked out from their rules."
        )
        return Finding(
            "repeats", "note", detail, "Opening Calendar may bring it up to date.", key="repeats_not_cached"
        )
    series = {key: each for key, each in schedule.series.items() if key in cache.item_ids and each.rules}
    cached = {
        each for each in schedule.between(db, start, stop) if each.row_id in series and each.start >= start
    }
    differing = {each.row_id for each in cached ^ set(schedule.by_rules(db, series.values(), start, stop))}
    if differing:
        detail = (
            f"For {len(differing)} of {len(series)}, the rules give other dates than Calendar does. "
            f"Dates after {show_day(cache.stop)} may be wrong."
        )
        return Finding("repeats", "note", detail, "Please report it.", key="repeats_differ")
    detail = f"The rules of {len(series)} agree with Calendar's own dates for the next {_COMPARED_DAYS} days."
    return Finding("repeats", "ok", detail, key="repeats_agree")


def _diagnose_reminders(stores: Stores, call: CallContext, folders: list[Folder]) -> Iterator[Finding]:
    folders += [each for store in stores.reminder_stores(call)[0] for each in store.lists]
    everything = stores.reminders(call)
    completed = sum(bool(task.row.is_completed) for task in everything.tasks)
    counts = f"{len(everything.tasks) - completed:,} open and {completed:,} completed"
    yield Finding("reminders", "ok", f"{counts}, in {len(everything.lists)} lists.", key="reminder_counts")
    for error in everything.failures:
        yield Finding("reminders", "problem", error.cause, error.remedy, key="account_unreadable")
