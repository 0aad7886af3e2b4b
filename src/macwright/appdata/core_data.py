"""SQL for a Core Data store, whose entity numbers and column names change between versions of an app."""

from datetime import UTC, datetime, timedelta

from macwright.appdata.sqlite.schema import Schema
from macwright.core.times import show_time

APPLE_EPOCH = datetime(2001, 1, 1, tzinfo=UTC)
_FARTHEST_SECONDS = 50_000_000_000
"""About 1,600 years. Foundation's "distant past" and "distant future" lie beyond, and mean no date."""


def is_entity(table: str, entity: str) -> str:
    """SQL that is true for the rows of one entity, in a table that several share."""
    return f"{table}.Z_ENT = (SELECT Z_ENT FROM Z_PRIMARYKEY WHERE Z_NAME = '{entity}')"


def attribute(schema: Schema, table: str, *names: str) -> str:
    """SQL for the first of these attributes that is set, whatever digit ends its column in this version.

    Entities that share a table and an attribute's name get a column each: ZTITLE, ZTITLE1 and so on. A row
    leaves the other entities' columns NULL.
    """
    columns = [f"{name}{digit}" for name in names for digit in ("", *"123456789")]
    present = [f"{table}.{column}" for column in columns if schema.has(table, column)]
    if len(present) < 2:
        return present[0] if present else "NULL"
    return f"coalesce({', '.join(present)})"


def as_date(value: str) -> str:
    """SQL for a date in seconds since `APPLE_EPOCH`, or NULL if the value is not one."""
    return f"CASE WHEN {value} BETWEEN -{_FARTHEST_SECONDS} AND {_FARTHEST_SECONDS} THEN {value} END"


def show_date(seconds: float | None) -> str | None:
    return None if seconds is None else show_time(APPLE_EPOCH + timedelta(seconds=seconds))
