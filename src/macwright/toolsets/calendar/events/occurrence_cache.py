"""OccurrenceCache, in which Calendar expands its own repeating events for about two years each way."""

import math
from collections.abc import Collection
from contextlib import suppress

from macwright.toolsets.calendar.dates import DAY, STORED_ZERO, find_zone
from macwright.toolsets.calendar.events.rows import CalendarDb, read_properties

_COLUMNS = ("event_id", "occurrence_date", "occurrence_start_date")
# An occurrence has a row for each day that it touches, and only the first has no `occurrence_start_date`.
_IS_FIRST_DAY = "ifnull(occurrence_start_date, occurrence_date) = occurrence_date"


class OccurrenceCache:
    """What the cache covers: these series, for occurrences that begin from `start` until `stop`."""

    def __init__(self, db: CalendarDb) -> None:
        properties = read_properties(db)
        self.zone = find_zone(properties.get("OccurrenceCacheTimeZone", ""))
        self.start = self.stop = math.inf
        self.item_ids: set[int] = set()
        """Not every series is here: Calendar leaves out those that were declined."""
        if not all(db.schema.has("OccurrenceCache", column) for column in _COLUMNS):
            return
        with suppress(KeyError, ValueError):
            start = float(properties["OccurrenceCacheStart"]) + STORED_ZERO
            stop = float(properties["OccurrenceCacheEnd"]) + STORED_ZERO
            # Its edges are in its own zone, which moves floating times by up to a day.
            if 0 < start + 4 * DAY < stop < math.inf:
                self.start = start + 2 * DAY
                self.stop = stop - 2 * DAY
                self.item_ids = {row[0] for row in db.rows("SELECT DISTINCT event_id FROM OccurrenceCache")}

    def starts(
        self, db: CalendarDb, ids: Collection[int], start: float, stop: float
    ) -> list[tuple[int, float]]:
        """The row id and the cached start of each occurrence of these series that begins in a period."""
        sql = f"""SELECT DISTINCT event_id, occurrence_date + {STORED_ZERO} FROM OccurrenceCache
            WHERE occurrence_date BETWEEN ? AND ? AND {_IS_FIRST_DAY}"""
        return [row for row in db.rows(sql, [start - STORED_ZERO, stop - STORED_ZERO]) if row[0] in ids]
