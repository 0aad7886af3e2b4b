"""The rows of Calendar.sqlitedb. docs/verification.md says where the meaning of each code comes from."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Literal, NamedTuple

from macwright.appdata.sqlite.database import Connection
from macwright.appdata.sqlite.schema import Column
from macwright.appdata.sqlite.spec import DatabaseFile, DatabaseSpec
from macwright.appdata.words.folding import fold
from macwright.toolsets.calendar.dates import as_moment
from macwright.toolsets.calendar.folders import Folder

CalendarDb = Connection[DatabaseFile]
Reply = Literal["accepted", "declined", "maybe", "pending"]
Status = Literal["cancelled", "declined", "suggested", "tentative"]

SPEC = DatabaseSpec(
    "Calendar",
    required_table="CalendarItem",
    remedy=(
        "Set `calendar_db` to a Calendar.sqlitedb from macOS 13 or later, "
        "or ask the app with the recipe `calendar_list_events`."
    ),
    optional_tables={
        "Store": "name",
        "Location": "title",
        "Participant": "owner_id",
        "Identity": "display_name",
        "Conference": "owner_id, url",
        "_SqliteDatabaseProperties": "key, value",
    },
)
_REQUIRED_COLUMNS = {
    "CalendarItem": ("summary", "start_date", "end_date", "start_tz", "all_day", "calendar_id"),
    "Calendar": ("title",),
    "Recurrence": ("owner_id", "frequency", "interval", "specifier", "count", "end_date"),
    "ExceptionDate": ("owner_id", "date"),
}
_SUGGESTION_CALENDARS = ("SuggestionsCalendarID", "NaturalLanguageSuggestionsCalendarID")
_BUILT_IN_NAMES = {"DEFAULT_CALENDAR_NAME": "Calendar"}
_REMINDERS_ACCOUNT = 6
_REMINDER_ENTITY = 3
_REMINDERS_ONLY = 8
_TENTATIVE = 2
_CANCELLED = 3
_FREE = 1
_OUT_OF_OFFICE = 3
_ORGANIZER_ENTITY = 8
_REPLIES: dict[int, Reply] = {1: "accepted", 2: "declined", 3: "maybe"}


class Calendar(NamedTuple):
    """One calendar of an account that is turned on."""

    folder: Folder
    holds_suggestions: bool
    """Its events are what Siri found in mail and messages, which the user has not added."""


class Person(NamedTuple):
    """An event's organiser, or a guest."""

    name: str
    address: str
    reply: Reply
    is_me: bool


class ItemRow(NamedTuple):
    """A row of CalendarItem."""

    id: Annotated[int, Column("ROWID")]
    uuid: str
    summary: str
    description: str
    start: Annotated[float, Column("start_date", as_moment)]
    end: Annotated[float | None, Column("end_date", as_moment)]
    start_tz: str
    all_day: int
    calendar_id: int
    calendar_scale: str
    original_start: Annotated[float | None, Column("orig_date", as_moment)]
    orig_item_id: int
    status: int
    availability: int
    url: str
    conference_url: str
    conference_url_detected: str
    location_id: int
    organizer_id: int
    self_attendee_id: int


class _LocationRow(NamedTuple):
    id: Annotated[int, Column("ROWID")]
    title: str
    address: str


class _ParticipantRow(NamedTuple):
    id: Annotated[int, Column("ROWID")]
    owner_id: int
    entity_type: int
    status: int
    is_self: int
    email: str
    phone_number: str


class _IdentityRow(NamedTuple):
    display_name: str
    first_name: str
    last_name: str
    address: str


@dataclass(frozen=True, eq=False)
class Item:
    """A single event, a series, or an occurrence that was changed apart from its series."""

    row: ItemRow
    calendar: Calendar
    location: str
    conference_url: str
    organizer: Person | None
    guests: list[Person]

    @property
    def id(self) -> str:
        """The id that scripting takes."""
        return self.row.uuid or str(self.row.id)

    @property
    def people(self) -> list[Person]:
        return [self.organizer, *self.guests] if self.organizer else self.guests

    @cached_property
    def my_reply(self) -> Reply | None:
        if self.organizer and self.organizer.is_me:
            return None
        return next((guest.reply for guest in self.guests if guest.is_me), None)

    @cached_property
    def status(self) -> Status | None:
        if self.row.status == _CANCELLED:
            return "cancelled"
        if self.my_reply == "declined":
            return "declined"
        if self.calendar.holds_suggestions:
            return "suggested"
        return "tentative" if self.row.status == _TENTATIVE else None

    @cached_property
    def is_planned(self) -> bool:
        """Whether the user may be expected there."""
        return self.status in (None, "tentative")

    @cached_property
    def is_busy(self) -> bool:
        if self.row.all_day:
            return self.is_planned and self.row.availability == _OUT_OF_OFFICE
        return self.is_planned and self.row.availability != _FREE

    @cached_property
    def folded_texts(self) -> list[str]:
        """What `words` searches."""
        people = [f"{person.name} {person.address}" for person in self.people if not person.is_me]
        texts = [self.row.summary, self.location, self.row.description, self.row.url, *people]
        return [fold(text) for text in texts if text]


def check_schema(db: CalendarDb) -> None:
    """Other columns read as empty when they are absent. Without one of these, events would go missing."""
    for table, columns in _REQUIRED_COLUMNS.items():
        for column in columns:
            if not db.schema.has(table, column):
                reason = f"it lacks `{table}.{column}`, so it may be from a version that is not known"
                raise SPEC.unrecognised(db.file.path, reason)


def read_properties(db: CalendarDb) -> dict[str, str]:
    return dict(db.rows("SELECT key, CAST(ifnull(value, '') AS TEXT) FROM _SqliteDatabaseProperties"))


def read_calendars(db: CalendarDb) -> dict[int, Calendar]:
    """From macOS 15 an account mirrors the reminders that are due. They are not events, so it is left out."""
    number = db.schema.number
    properties = read_properties(db)
    suggestions = {properties.get(key) for key in _SUGGESTION_CALENDARS}
    rows = db.rows(
        f"""SELECT Calendar.ROWID, CAST(ifnull(Store.name, '') AS TEXT),
        CAST(ifnull(Calendar.title, '') AS TEXT)
        FROM Calendar LEFT JOIN Store ON Store.ROWID = {number("Calendar", "store_id")}
        WHERE NOT {number("Store", "disabled")} AND {number("Store", "type")} != {_REMINDERS_ACCOUNT}
        AND {number("Calendar", "supported_entity_types")} != {_REMINDERS_ONLY}"""
    )
    return {
        row_id: Calendar((account, _BUILT_IN_NAMES.get(title, title)), str(row_id) in suggestions)
        for row_id, account, title in rows
    }


def read_spans(db: CalendarDb, calendar_ids: Collection[int]) -> list[tuple[float | None, float, int]]:
    """The stored start and end, and the row id, of each item that these calendars show. Earliest first."""
    number = db.schema.number
    start = as_moment("start_date")
    return db.rows(
        f"""SELECT {start} AS start, max({start}, ifnull({as_moment("end_date")}, {start})), ROWID
        FROM CalendarItem WHERE +calendar_id IN ({",".join(map(str, calendar_ids))})
        AND NOT {number("CalendarItem", "hidden")} AND NOT {number("CalendarItem", "phantom_master")}
        AND {number("CalendarItem", "entity_type")} != {_REMINDER_ENTITY} ORDER BY start"""
    )


def read_items(db: CalendarDb, ids: Collection[int], calendars: dict[int, Calendar]) -> Iterator[Item]:
    sql = f"SELECT {db.schema.select_list('CalendarItem', ItemRow)} FROM CalendarItem WHERE ROWID IN (?)"
    # A row may have been moved or changed since its id was read.
    rows = [ItemRow(*row) for row in db.rows_among(sql, ids)]
    rows = [row for row in rows if row.calendar_id in calendars and row.start is not None]
    locations = _read_locations(db, {row.location_id for row in rows if row.location_id})
    participants = _read_participants(db, ids)
    conferences = dict(
        db.rows_among("SELECT owner_id, url FROM Conference WHERE url LIKE 'http%' AND owner_id IN (?)", ids)
    )
    for row in rows:
        organizer = None
        guests = []
        for participant, identity in participants.get(row.id, ()):
            person = _as_person(participant, identity, row)
            if participant.id == row.organizer_id or participant.entity_type == _ORGANIZER_ENTITY:
                organizer = person
            else:
                guests.append(person)
        link = row.conference_url or row.conference_url_detected or conferences.get(row.id, "")
        location = locations.get(row.location_id, "")
        yield Item(row, calendars[row.calendar_id], location, link, organizer, guests)


def _read_locations(db: CalendarDb, ids: Collection[int]) -> dict[int, str]:
    sql = f"SELECT {db.schema.select_list('Location', _LocationRow)} FROM Location WHERE ROWID IN (?)"
    locations = {}
    for row_id, title, address in db.rows_among(sql, ids):
        lines = f"{title}\n{'' if address in title else address}".splitlines()
        locations[row_id] = ", ".join(filter(None, map(str.strip, lines)))
    return locations


def _read_participants(
    db: CalendarDb, item_ids: Collection[int]
) -> dict[int, list[tuple[_ParticipantRow, _IdentityRow]]]:
    schema = db.schema
    sql = f"""SELECT {schema.select_list("Participant", _ParticipantRow)},
        {schema.select_list("Identity", _IdentityRow)} FROM Participant
        LEFT JOIN Identity ON Identity.ROWID = {schema.column("Participant", "identity_id")}
        WHERE Participant.owner_id IN (?)"""
    width = len(_ParticipantRow._fields)
    found = defaultdict(list)
    for row in db.rows_among(sql, item_ids):
        participant = _ParticipantRow(*row[:width])
        found[participant.owner_id].append((participant, _IdentityRow(*row[width:])))
    return found


def _as_person(participant: _ParticipantRow, identity: _IdentityRow, item: ItemRow) -> Person:
    # iCloud's own users have the path of their account as their identity's address.
    known_as = identity.address.removeprefix("mailto:") if "@" in identity.address else ""
    return Person(
        name=identity.display_name or f"{identity.first_name} {identity.last_name}".strip(),
        address=participant.email or participant.phone_number or known_as,
        reply=_REPLIES.get(participant.status, "pending"),
        is_me=bool(participant.is_self) or participant.id == item.self_attendee_id,
    )
