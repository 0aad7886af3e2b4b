"""An event as a result shows it."""

from functools import lru_cache
from typing import NamedTuple

from macwright.core.results import omit_empty
from macwright.core.text import one_line
from macwright.toolsets.calendar.dates import show_day, show_moment
from macwright.toolsets.calendar.events.meeting_links import find_meeting_link
from macwright.toolsets.calendar.events.rows import Item, Person
from macwright.toolsets.calendar.events.schedule import Occurrence, Schedule
from macwright.toolsets.calendar.events.series import Series
from macwright.toolsets.calendar.events.timing import timing_of
from macwright.toolsets.calendar.results import Event, EventDetails, Guest

_MAX_LINE_CHARS = 300
_MAX_LINK_CHARS = 2_000


class Detail(NamedTuple):
    """How much of an event is shown."""

    note_chars: int
    guests: int


BRIEF = Detail(note_chars=300, guests=10)
FULL = Detail(note_chars=8_000, guests=100)


def describe(schedule: Schedule, occurrence: Occurrence, detail: Detail) -> Event:
    item = occurrence.item
    if item.row.all_day:
        start = show_day(occurrence.start)
        end = show_day(occurrence.end - 1)
    else:
        start = show_moment(occurrence.start)
        end = show_moment(occurrence.end)
    series = schedule.series.get(item.row.orig_item_id) or schedule.series.get(item.row.id)
    event: Event = {
        "id": item.id,
        "title": one_line(item.row.summary, _MAX_LINE_CHARS),
        "start": start,
        "end": end,
        "all_day": bool(item.row.all_day),
        **_details(item, series.written_rules if series else None, detail),
    }
    if series and (moved_from := _moved_from(item, series, schedule)):
        event["moved_from"] = moved_from
    return event


def name_of(person: Person) -> str:
    return one_line(person.name or person.address, _MAX_LINE_CHARS)


@lru_cache(maxsize=1_000)
def _details(item: Item, repeats: str | None, detail: Detail) -> EventDetails:
    """What is the same for every occurrence, and in every time zone."""
    row = item.row
    notes = row.description.strip()
    link = item.conference_url or find_meeting_link(f"{row.url}\n{item.location}\n{notes}")
    details = EventDetails(
        calendar=item.calendar.folder[-1],
        status=item.status,
        shown_as_free=item.is_planned and not item.is_busy and not row.all_day,
        location=one_line(item.location, _MAX_LINE_CHARS),
        meeting_link=link[:_MAX_LINK_CHARS],
        url=row.url[:_MAX_LINK_CHARS] if row.url != link else "",
        repeats=repeats,
        organizer=item.organizer and name_of(item.organizer),
        my_reply=item.my_reply,
        guests=[_as_guest(person) for person in item.guests[: detail.guests]],
        more_guests=max(0, len(item.guests) - detail.guests) or None,
        notes=notes[: detail.note_chars],
        notes_cut=len(notes) > detail.note_chars,
    )
    return omit_empty(details)


def _as_guest(person: Person) -> Guest:
    name = one_line(person.name, _MAX_LINE_CHARS) if person.name != person.address else ""
    address = person.address[:_MAX_LINE_CHARS]
    return omit_empty(Guest(name=name, address=address, reply=person.reply, is_me=person.is_me))


def _moved_from(item: Item, series: Series, schedule: Schedule) -> str | None:
    row = item.row
    if series.item is item or row.original_start is None:
        return None
    original, _ = series.timing.at(row.original_start)
    if original == timing_of(row, schedule.cache.zone).at(row.start)[0]:
        return None
    return show_day(original) if series.item.row.all_day else show_moment(original)
