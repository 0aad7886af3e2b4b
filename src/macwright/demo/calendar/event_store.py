"""Writing a Calendar.sqlitedb, with the tables, columns and indexes of Apple's that matter to a reader."""

from collections.abc import Iterable
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from pathlib import Path
from typing import Any
from uuid import uuid4

from macwright.demo.sample_db import SampleDatabase, apple_seconds

STORE_PATH = "Library/Group Containers/group.com.apple.calendar/Calendar.sqlitedb"
DAILY, WEEKLY, MONTHLY, YEARLY = range(1, 5)
PENDING, ACCEPTED, DECLINED, MAYBE = range(4)
CANCELLED = 3

When = datetime | date
"""A time in a zone, a floating time if it has no zone, or a whole day."""

_KEY = "ROWID INTEGER PRIMARY KEY AUTOINCREMENT"
_SCHEMA = f"""
CREATE TABLE _SqliteDatabaseProperties (key TEXT, value TEXT, UNIQUE(key));
CREATE TABLE Store ({_KEY}, name TEXT, type INTEGER, disabled INTEGER);
CREATE TABLE Calendar ({_KEY}, store_id INTEGER, title TEXT, supported_entity_types INTEGER);
CREATE TABLE CalendarItem ({_KEY}, summary TEXT, location_id INTEGER, description TEXT, start_date REAL,
    start_tz TEXT, end_date REAL, end_tz TEXT, all_day INTEGER, calendar_id INTEGER, orig_item_id INTEGER,
    orig_date REAL, organizer_id INTEGER, self_attendee_id INTEGER, status INTEGER, availability INTEGER,
    url TEXT, hidden INTEGER, has_recurrences INTEGER, UUID TEXT, entity_type INTEGER, phantom_master INTEGER,
    calendar_scale TEXT, conference_url TEXT, conference_url_detected TEXT);
CREATE TABLE Recurrence ({_KEY}, frequency INTEGER, interval INTEGER, week_start INTEGER, count INTEGER,
    end_date REAL, specifier TEXT, owner_id INTEGER);
CREATE TABLE ExceptionDate ({_KEY}, owner_id INTEGER, date REAL);
CREATE TABLE Participant ({_KEY}, entity_type INTEGER, status INTEGER, identity_id INTEGER, owner_id INTEGER,
    email TEXT, phone_number TEXT, is_self INTEGER);
CREATE TABLE Identity (display_name TEXT, address TEXT, first_name TEXT, last_name TEXT);
CREATE TABLE Location ({_KEY}, title TEXT, address TEXT, item_owner_id INTEGER);
CREATE TABLE Conference ({_KEY}, owner_id INTEGER, url TEXT);
CREATE TABLE OccurrenceCache (day REAL, event_id INTEGER, calendar_id INTEGER, occurrence_date REAL,
    occurrence_start_date REAL, occurrence_end_date REAL);
CREATE INDEX CalendarItemOriginalItemId ON CalendarItem (orig_item_id);
CREATE INDEX ParticipantOwnerId ON Participant (owner_id);
CREATE INDEX ConferenceEventId ON Conference (owner_id);
CREATE UNIQUE INDEX OccurrenceCacheOccurrenceDateEventId
    ON OccurrenceCache (occurrence_date, event_id, occurrence_start_date);
"""


class EventWriter(SampleDatabase):
    """Creates or opens a store, and adds to it. Further keyword arguments set a row's columns."""

    def __init__(self, path: Path, zone: tzinfo, *, all_day_zone: tzinfo = UTC) -> None:
        """`zone` is the Mac's. Sources disagree about the zone of an all-day event's stored midnight."""
        super().__init__(path, _SCHEMA)
        self._zone = zone
        self._all_day_zone = all_day_zone
        self._lengths: dict[int, timedelta] = {}

    def calendar(self, title: str, account: str = "iCloud", **columns: Any) -> int:
        """Add a calendar, and its account if that is new."""
        known = self.db.execute("SELECT ROWID FROM Store WHERE name = ?", [account]).fetchone()
        store = known[0] if known else self.insert("Store", name=account, type=2, disabled=0)
        return self.insert("Calendar", store_id=store, title=title, **columns)

    def event(self, calendar: int, title: str, start: When, length: timedelta, **columns: Any) -> int:
        is_all_day = not isinstance(start, datetime)
        zone = str(start.tzinfo) if isinstance(start, datetime) and start.tzinfo else "_float"
        row = {
            "summary": title,
            "calendar_id": calendar,
            "start_date": self.stored(start),
            "end_date": self.stored(start + length) - 1
            if is_all_day
            else self.stored(start) + length.total_seconds(),
            "start_tz": zone,
            "end_tz": zone,
            "all_day": is_all_day,
            "UUID": str(uuid4()).upper(),
            "entity_type": 2,
            **dict.fromkeys(("hidden", "status", "availability", "orig_item_id", "phantom_master"), 0),
        }
        item = self.insert("CalendarItem", **row | columns)
        self._lengths[item] = length
        return item

    def repeat(self, item: int, frequency: int, specifier: str | None = None, **columns: Any) -> None:
        row = {"frequency": frequency, "specifier": specifier, "interval": 1, "count": 0, "week_start": 0}
        self.insert("Recurrence", owner_id=item, **row | columns)
        self.update("CalendarItem", item, has_recurrences=1)

    def skip(self, series: int, start: When) -> None:
        self.insert("ExceptionDate", owner_id=series, date=self.stored(start))

    def move(self, series: int, start: When, to: When, **columns: Any) -> int:
        sql = "SELECT calendar_id, summary FROM CalendarItem WHERE ROWID = ?"
        calendar, title = self.db.execute(sql, [series]).fetchone()
        origin = {"orig_item_id": series, "orig_date": self.stored(start)}
        return self.event(calendar, title, to, self._lengths[series], **origin | columns)

    def place(self, item: int, title: str, address: str | None = None) -> None:
        location = self.insert("Location", title=title, address=address, item_owner_id=item)
        self.update("CalendarItem", item, location_id=location)

    def invite(self, item: int, name: str, email: str, reply: int, *, is_me: bool = False) -> None:
        guest = self._participant(item, name, email, entity_type=7, status=reply, is_self=is_me)
        if is_me:
            self.update("CalendarItem", item, self_attendee_id=guest)

    def organize(self, item: int, name: str, email: str) -> None:
        self.update("CalendarItem", item, organizer_id=self._participant(item, name, email, entity_type=8))

    def set_cache_span(self, first: date, last: date) -> None:
        properties = {
            "OccurrenceCacheStart": int(self._cached(first)),
            "OccurrenceCacheEnd": int(self._cached(last)),
            "OccurrenceCacheTimeZone": str(self._zone),
        }
        self.db.executemany("REPLACE INTO _SqliteDatabaseProperties VALUES (?, ?)", properties.items())

    def cache(self, item: int, starts: Iterable[When]) -> None:
        """Expand an item as Calendar does: a row for each day that an occurrence touches."""
        length = self._lengths[item]
        for start in starts:
            begins = self._cached(start)
            ends = (
                begins + length.total_seconds()
                if isinstance(start, datetime)
                else self._cached(start + length) - 1
            )
            day = (datetime(2001, 1, 1, tzinfo=UTC) + timedelta(seconds=begins)).astimezone(self._zone).date()
            row = {"event_id": item, "calendar_id": 0, "occurrence_end_date": ends}
            self.insert("OccurrenceCache", **row, day=self._cached(day), occurrence_date=begins)
            while (midnight := self._cached(day := day + timedelta(days=1))) < ends:
                self.insert(
                    "OccurrenceCache",
                    **row,
                    day=midnight,
                    occurrence_date=midnight,
                    occurrence_start_date=begins,
                )

    def stored(self, when: When) -> float:
        """A date as CalendarItem has it."""
        if isinstance(when, datetime):
            return apple_seconds(when if when.tzinfo else when.replace(tzinfo=UTC))
        return apple_seconds(datetime.combine(when, time.min, self._all_day_zone))

    def _cached(self, when: When) -> float:
        if not isinstance(when, datetime):
            when = datetime.combine(when, time.min)
        return apple_seconds(when if when.tzinfo else when.replace(tzinfo=self._zone))

    def _participant(self, item: int, name: str, email: str, **columns: Any) -> int:
        address = f"mailto:{email}"
        sql = "SELECT ROWID FROM Identity WHERE display_name = ? AND address = ?"
        known = self.db.execute(sql, [name, address]).fetchone()
        identity = known[0] if known else self.insert("Identity", display_name=name, address=address)
        return self.insert("Participant", owner_id=item, identity_id=identity, email=email, **columns)
