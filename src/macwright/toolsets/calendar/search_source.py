"""Events and reminders as a source of `search_everything`. The nearest to now are the most useful."""

import time
from typing import NamedTuple

from macwright.appdata.words.query import parse_words
from macwright.appdata.words.snippets import snippet
from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.core.search_source import Hit, SourceAnswer, SourceQuery
from macwright.toolsets.calendar.dates import bounds, show_moment
from macwright.toolsets.calendar.events.describing import BRIEF, describe, name_of
from macwright.toolsets.calendar.events.listing import checked, describe_doubts
from macwright.toolsets.calendar.events.rows import Item
from macwright.toolsets.calendar.events.schedule import Occurrence, Schedule
from macwright.toolsets.calendar.reminders.listing import matching, show_due
from macwright.toolsets.calendar.reminders.rows import Task
from macwright.toolsets.calendar.service import Stores
from macwright.toolsets.calendar.tools import calendar_events, reminders_list


class _Found(NamedTuple):
    hits: list[Hit]
    has_more: bool
    gaps: list[str]


def search(stores: Stores, call: CallContext, query: SourceQuery) -> SourceAnswer:
    """Each app has half of the hits, if it can fill them. Either may fail without stopping the other."""
    found = []
    failures = []
    for search_app in (_search_events, _search_reminders):
        try:
            found.append(search_app(stores, call, query))
        except ToolError as error:
            call.check()
            failures.append(error)
            found.append(_Found([], False, [f"{error.cause} {error.remedy}"]))
    if len(failures) == len(found):
        raise failures[0]
    events, reminders = found
    shown = reminders.hits[: max(query.limit // 2, query.limit - len(events.hits))]
    shown_events = events.hits[: query.limit - len(shown)]
    has_more_events = events.has_more or len(shown_events) < len(events.hits)
    return SourceAnswer(
        [*shown_events, *shown],
        calendar_events.name if has_more_events else reminders_list.name,
        has_more=has_more_events or reminders.has_more or len(shown) < len(reminders.hits),
        not_seen=" ".join(events.gaps + reminders.gaps),
    )


def _search_events(stores: Stores, call: CallContext, query: SourceQuery) -> _Found:
    """A series is one hit: its next occurrence, or else its last."""
    words = parse_words(query.words)
    person = parse_words(query.person)

    def keep(item: Item) -> bool:
        if person and not any(person.matches(each.name, each.address) for each in item.people):
            return False
        return item.status != "suggested" and words.matches_folded(item.folded_texts)

    start, stop = bounds(checked(query.dates))
    now = min(max(time.time(), start), stop)
    with stores.schedule(call) as (db, schedule):
        earlier = schedule.nearest(db, now, start, keep) if start < now else []
        later = schedule.nearest(db, now, stop, keep) if now < stop else []
        found = sorted(
            {each.row_id: each for each in earlier + later}.values(), key=lambda each: abs(each.start - now)
        )
        hits = [_event_as_hit(schedule, each, query) for each in found[: query.limit]]
        gaps = list(describe_doubts(schedule, start, stop, keep)) if query.dates or words or person else []
    return _Found(hits, len(found) > query.limit, gaps)


def _event_as_hit(schedule: Schedule, occurrence: Occurrence, query: SourceQuery) -> Hit:
    item = occurrence.item
    event = describe(schedule, occurrence, BRIEF)
    marks = [f"({mark})" for mark in (item.status, event.get("repeats") and "repeats") if mark]
    guests = ", ".join(name_of(guest) for guest in item.guests if not guest.is_me)
    text = " · ".join(filter(None, [item.location, item.row.description.strip(), guests]))
    return Hit(
        id=item.id,
        title=event["title"],
        date=event["start"],
        person=event.get("organizer"),
        place=event.get("calendar"),
        snippet=" ".join([*marks, snippet(parse_words(query.words), text)]).strip(),
        read_with=f"{calendar_events.name}(words)",
    )


def _search_reminders(stores: Stores, call: CallContext, query: SourceQuery) -> _Found:
    if query.person:
        raise ToolError("unsupported", "`person` does not apply to reminders.", "They were not searched.")
    everything = stores.reminders(call)
    found = matching(everything.tasks, query.words or "", query.dates)
    now = time.time()
    found.sort(key=lambda task: (task.row.is_completed, abs((task.due or task.row.created or 0) - now)))
    hits = [_reminder_as_hit(task, query) for task in found[: query.limit]]
    return _Found(hits, len(found) > query.limit, everything.describe_failures())


def _reminder_as_hit(task: Task, query: SourceQuery) -> Hit:
    mark = "(completed reminder)" if task.row.is_completed else "(reminder)"
    text = snippet(parse_words(query.words), " ".join([task.row.notes, *task.tags]))
    made = task.row.completed_at or task.row.created
    return Hit(
        id=task.id,
        title=task.row.title,
        date=show_due(task) or (show_moment(made) if made else None),
        place=task.folder[-1],
        snippet=f"{mark} {text}".strip(),
        read_with=f"{reminders_list.name}(words)",
    )
