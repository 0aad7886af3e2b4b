"""The dates that a database covers. A Mac often has only part of a history, and a copy ends early."""

from typing_extensions import TypedDict

from macwright.core.times import show_time
from macwright.toolsets.messages.store.dates import to_datetime
from macwright.toolsets.messages.store.source import MessagesDb
from macwright.toolsets.messages.store.totals import date_span


class HistorySpan(TypedDict):
    """The dates that the database covers. It says nothing of any other time."""

    oldest: str
    """The date of its first message."""
    newest: str
    """The date of its last message."""


def describe_history(db: MessagesDb) -> HistorySpan | None:
    """None if no message has a date."""
    oldest, newest = date_span(db)
    if not newest:
        return None
    return {"oldest": show_time(to_datetime(oldest)), "newest": show_time(to_datetime(newest))}
