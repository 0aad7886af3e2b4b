"""What the Calendar and Reminders tools return."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

from macwright.core.time_range import UsedRange

Texts = list[str]
"""For `Reminder`, where the name `list` is a field."""


class Guest(TypedDict):
    """Someone who is invited to an event."""

    name: NotRequired[str]
    """As the invitation has it."""
    address: NotRequired[str]
    """An email address or a phone number."""
    reply: Literal["accepted", "declined", "maybe", "pending"]
    """Their answer."""
    is_me: NotRequired[bool]
    """This is the user."""


class EventDetails(TypedDict):
    """The fields of an event that are left out when they are empty."""

    calendar: NotRequired[str]
    """The name of its calendar."""
    status: NotRequired[Literal["cancelled", "declined", "suggested", "tentative"] | None]
    """Absent for an ordinary event. `suggested` is one that Siri found, and the user has not added."""
    shown_as_free: NotRequired[bool]
    """It has times, but does not make the user busy."""
    conflicts_with: NotRequired[list[str]]
    """The titles of up to three events, in any calendar, that it overlaps."""
    location: NotRequired[str]
    """The place, with its address."""
    meeting_link: NotRequired[str]
    """For joining a video call."""
    url: NotRequired[str]
    """Any other link that the event has."""
    repeats: NotRequired[str | None]
    """The rule of its series, as an iCalendar RRULE in the event's own time zone, or `unknown`."""
    moved_from: NotRequired[str | None]
    """When this occurrence was to start, before it was moved."""
    organizer: NotRequired[str | None]
    """Who sent the invitation."""
    my_reply: NotRequired[Literal["accepted", "declined", "maybe", "pending"] | None]
    """The user's answer, if they were invited."""
    guests: NotRequired[list[Guest]]
    """The first 10, or 100 where at most three events are listed."""
    more_guests: NotRequired[int | None]
    """How many are not in `guests`."""
    notes: NotRequired[str]
    """The first 300 characters, or 8,000 where at most three events are listed."""
    notes_cut: NotRequired[bool]
    """The notes go on. To see more, give the event's `id` as `words`."""


class Event(EventDetails):
    """One occurrence of an event."""

    id: str
    """For the `event_id` of a recipe that changes it. The occurrences of a series share one."""
    title: str
    """Its name."""
    start: str
    """In local ISO 8601, or a date if it is all day."""
    end: str
    """In local ISO 8601, or its last day if it is all day."""
    all_day: bool
    """It has days and no times."""


class FreeTime(TypedDict):
    """A time with no event that makes the user busy."""

    start: str
    """In local ISO 8601."""
    end: str
    """In local ISO 8601."""


class EventPage(TypedDict):
    """One page of the events in a period."""

    events: list[Event]
    """Those that overlap the period, earliest first."""
    range: UsedRange
    """The period as it was understood."""
    free: NotRequired[list[FreeTime]]
    """If `free_minutes` was given, the gaps in the whole period, nights included. `words` does not apply."""
    next_match: NotRequired[Event]
    """If `words` was given and no period, the first match after today."""
    previous_match: NotRequired[Event]
    """Likewise, the last match before today."""
    calendars: NotRequired[list[str]]
    """The calendars that were read, if `calendar` was given or there are no events."""
    not_seen: NotRequired[str]
    """The events that were left out, or could not be read."""
    truncated: NotRequired[bool]
    """There are more."""
    cursor: NotRequired[str]
    """Pass it back, with the same filters, for the next page."""


class Reminder(TypedDict):
    """One reminder."""

    id: str
    """For the `reminder` of a recipe that changes it."""
    title: str
    """What is to be done."""
    list: str
    """The name of its list."""
    account: NotRequired[str]
    """Such as iCloud."""
    section: NotRequired[str]
    """The heading that it is under."""
    due: NotRequired[str | None]
    """In local ISO 8601, or a date if it has no time."""
    overdue: NotRequired[bool]
    """It is open, and its time or its day has passed."""
    completed: bool
    """It has been ticked."""
    completed_at: NotRequired[str | None]
    """In local ISO 8601."""
    flagged: NotRequired[bool]
    """It has a flag."""
    priority: NotRequired[Literal["high", "medium", "low"] | None]
    """Absent if it has none."""
    repeats: NotRequired[str]
    """Its rule, as an iCalendar RRULE, or `unknown`. Only the next due date is given."""
    tags: NotRequired[Texts]
    """Each with its `#`."""
    parent: NotRequired[str]
    """For a subtask, the title of the reminder that it is under."""
    subtasks: NotRequired[Texts]
    """The titles of its first 50 open subtasks. Each is also a reminder of its own."""
    url: NotRequired[str]
    """Its link."""
    notes: NotRequired[str]
    """The first 300 characters, or 8,000 where at most three reminders are listed."""
    notes_cut: NotRequired[bool]
    """The notes go on. To see more, give the reminder's `id` as `words`."""


class ReminderPage(TypedDict):
    """One page of the reminders that pass the filters."""

    reminders: list[Reminder]
    """Open ones by due date, then those with none by list. Completed ones, latest first."""
    total: int
    """How many there are, on all pages together."""
    range: NotRequired[UsedRange]
    """The dates as they were understood, if any were given."""
    lists: NotRequired[list[str]]
    """The first 100 lists that were read, if `list` was given or `words` was not."""
    not_seen: NotRequired[str]
    """Matches that were left out, and accounts that could not be read."""
    truncated: NotRequired[bool]
    """There are more."""
    cursor: NotRequired[str]
    """Pass it back, with the same filters, for the next page."""
