"""The Calendar and Reminders tools. Each docstring is what an agent reads."""

from typing import Annotated

from pydantic import Field

from macwright.appdata.words.query import WordsArgument
from macwright.core.context import CallContext
from macwright.core.time_range import TimeRange, UpcomingAfter, UpcomingBefore, UpcomingDuring
from macwright.core.tool import Effect, tool
from macwright.toolsets.calendar.events.listing import EventLister, EventQuery
from macwright.toolsets.calendar.reminders.listing import ReminderQuery, list_reminders
from macwright.toolsets.calendar.results import EventPage, ReminderPage
from macwright.toolsets.calendar.service import Stores

_Folder = Annotated[str | None, Field(max_length=1000, description="Only this one, or this account's.")]
_Cursor = Annotated[str | None, Field(description="From the last page, with the same filters.")]
_Limit = Annotated[int, Field(ge=1, le=500, description="How many to return.")]


@tool("List calendar events", Effect.READ, untrusted=True)
def calendar_events(
    stores: Stores,
    call: CallContext,
    during: UpcomingDuring = None,
    after: UpcomingAfter = None,
    before: UpcomingBefore = None,
    words: WordsArgument = None,
    calendar: _Folder = None,
    free_minutes: Annotated[
        int, Field(ge=0, le=100_000, description="Also list free times at least this long.")
    ] = 0,
    include_declined: Annotated[bool, Field(description="Also declined and cancelled events.")] = False,
    cursor: _Cursor = None,
    limit: _Limit = 100,
) -> EventPage:
    """List Calendar's events in a period, by default today, with guests, meeting links and conflicts.

    `words` with no period also gives the next and previous match.
    """
    dates = TimeRange.of(after, before, during)
    query = EventQuery(dates, words or "", calendar or "", include_declined, free_minutes, limit, cursor)
    with stores.schedule(call) as (db, schedule):
        return EventLister(db, schedule, query).page()


@tool("List reminders", Effect.READ, untrusted=True)
def reminders_list(
    stores: Stores,
    call: CallContext,
    words: WordsArgument = None,
    list: _Folder = None,  # noqa: A002
    during: UpcomingDuring = None,
    after: UpcomingAfter = None,
    before: UpcomingBefore = None,
    completed: Annotated[bool, Field(description="The completed ones instead.")] = False,
    cursor: _Cursor = None,
    limit: _Limit = 100,
) -> ReminderPage:
    """List open reminders, soonest due first, with subtasks and #tags. Dates filter by when they are due."""
    query = ReminderQuery(
        TimeRange.of(after, before, during), words or "", list or "", completed, limit, cursor
    )
    return list_reminders(stores.reminders(call), query)


TOOLS = (calendar_events, reminders_list)
