"""The dates that a database covers. A Mac often has only part of a history, and a copy ends early."""

from datetime import datetime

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


def history_if_it_matters(db: MessagesDb, start: datetime | None, *, is_empty: bool) -> HistorySpan | None:
    """The span, for an answer that is empty or that is about a time from `start` on which it lacks."""
    if not (is_empty or start):
        return None
    oldest, newest = date_span(db)
    if not newest or (start and not is_empty and start >= to_datetime(oldest)):
        return None
    return {"oldest": show_time(to_datetime(oldest)), "newest": show_time(to_datetime(newest))}
