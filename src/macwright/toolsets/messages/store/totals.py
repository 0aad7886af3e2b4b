"""Counts and dates for the whole database."""

from typing import NamedTuple

from macwright.appdata.sqlite.database import cached_until_next_write
from macwright.toolsets.messages.store.dates import LARGEST_IN_SECONDS, LATEST, in_nanoseconds
from macwright.toolsets.messages.store.source import MessagesDb


class Totals(NamedTuple):
    """The size of a database. Counts of rows include tapbacks and events."""

    rows: int
    unread_rows: int
    attachments: int
    recently_deleted: int
    by_service: dict[str, int]
    oldest: int
    newest: int
    database_bytes: int


def read_totals(db: MessagesDb) -> Totals:
    service = f"CAST({db.schema.column('message', 'service')} AS TEXT)"
    unread = f"{db.schema.column('message', 'is_read')} = 0 AND is_from_me = 0"
    service_counts = db.rows(
        f"SELECT {service}, count(*) FROM message WHERE {service} != '' GROUP BY 1 ORDER BY 2 DESC"
    )
    oldest, newest = date_span(db)
    return Totals(
        rows=db.value("SELECT count(*) FROM message"),
        unread_rows=db.value(f"SELECT count(*) FROM message WHERE {unread}"),
        attachments=db.value("SELECT count(*) FROM attachment"),
        recently_deleted=db.value("SELECT count(DISTINCT message_id) FROM chat_recoverable_message_join"),
        by_service=dict(service_counts),
        oldest=oldest,
        newest=newest,
        database_bytes=db.pool.states.main.size,
    )


@cached_until_next_write
def date_span(db: MessagesDb) -> tuple[int, int]:
    """The dates of the first and the last message. Both are 0 if none has a date."""
    # Dates in seconds and in nanoseconds each have a first and a last, which the index finds quickly.
    extremes = [
        db.value(f"SELECT {in_nanoseconds(f'{end}(date)')} FROM message WHERE date > ? AND date <= ?", bounds)
        for end in ("min", "max")
        for bounds in ((0, LARGEST_IN_SECONDS), (LARGEST_IN_SECONDS, LATEST))
    ]
    return min(filter(None, extremes), default=0), max(extremes)
