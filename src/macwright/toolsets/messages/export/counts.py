"""How an export's count relates to the database's, as figures and in words."""

from collections.abc import Iterator
from typing import TypedDict


class ExportCounts(TypedDict):
    """`in_database` + `repeated` = `exported` + `attached` + `outside_dates` + `recently_deleted`."""

    exported: int
    """How many messages were written."""
    in_database: int
    """How many rows the database has, or the chat if one was named."""
    attached: int
    """Tapbacks, votes and other rows that are part of another message."""
    repeated: int
    """Further copies of rows that are in several chats."""
    outside_dates: int
    recently_deleted: int


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def explain_counts(counts: ExportCounts) -> Iterator[str]:
    """A line for each reason why the export's count differs from the database's."""
    reasons = {
        "Tapbacks, votes and the like, which are part of another message": counts["attached"],
        "Written again, because they are in a second chat": counts["repeated"],
        "Left out, outside the dates": counts["outside_dates"],
        "Left out, in Recently Deleted (--include-deleted adds them)": counts["recently_deleted"],
    }
    rows = counts["exported"] + counts["attached"] + counts["outside_dates"] + counts["recently_deleted"]
    unread = counts["in_database"] + counts["repeated"] - rows
    reasons["Left out, because the database is damaged where they are"] = unread
    if any(reasons.values()):
        yield f"Rows in the database: {counts['in_database']:,}"
        yield from (f"{reason}: {count:,}" for reason, count in reasons.items() if count)
