"""The rows of one account's store of reminders.

Up to macOS 12, reminders and lists are rows of ZREMCDOBJECT, with everything else. Later they have tables of
their own. Columns and entities are found by name, so one query reads both.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, date
from functools import cached_property
from typing import Any, NamedTuple
from uuid import UUID

from macwright.appdata.core_data import attribute, is_entity
from macwright.appdata.sqlite.database import Connection, cached_until_next_write
from macwright.appdata.sqlite.spec import DatabaseFile, DatabaseSpec
from macwright.appdata.words.folding import fold
from macwright.core.json_text import parse_json
from macwright.toolsets.calendar.dates import as_moment, day_starting_at, local_midnight, wall_clock
from macwright.toolsets.calendar.folders import Folder
from macwright.toolsets.calendar.repeats import FREQUENCIES, Rule, Weekday, from_apple_weekday

RemindersDb = Connection[DatabaseFile]

_OBJECTS = "ZREMCDOBJECT"
_OWN_TABLES = {
    "REMCDReminder": "ZREMCDREMINDER",
    "REMCDList": "ZREMCDBASELIST",
    "REMCDListSection": "ZREMCDBASESECTION",
}
SPEC = DatabaseSpec(
    "Reminders",
    required_table=_OBJECTS,
    remedy=(
        "Set `reminders_dir` to a folder of Data-*.sqlite files from macOS 10.15 or later, "
        "or ask the app with the recipe `reminders_list`."
    ),
    optional_tables={"ZREMCDHASHTAGLABEL": "Z_PK, ZNAME"},
)
_CONVERSIONS = {
    "text": "CAST(ifnull({}, '') AS TEXT)",
    "number": "CAST(ifnull({}, 0) AS INTEGER)",
    "bytes": "CAST(ifnull({}, x'') AS BLOB)",
    "date": as_moment("{0}"),
}
_REMINDER_COLUMNS = (
    "ZCKIDENTIFIER:text ZIDENTIFIER:bytes ZTITLE:text ZNOTES:text ZLIST:number ZPARENTREMINDER:number "
    "ZCOMPLETED:number ZFLAGGED:number ZPRIORITY:number ZALLDAY:number ZTIMEZONE:text ZDUEDATE:date "
    "ZDISPLAYDATEDATE:date ZCOMPLETIONDATE:date ZCREATIONDATE:date"
)


class ReminderRow(NamedTuple):
    """A reminder's key, and then its `_REMINDER_COLUMNS`."""

    key: int
    cloud_id: str
    identifier: bytes
    title: str
    notes: str
    list_key: int
    parent_key: int
    is_completed: int
    is_flagged: int
    priority: int
    is_all_day: int
    zone: str
    due: float | None
    displayed: float | None
    completed_at: float | None
    created: float | None


@dataclass(eq=False)
class Task:
    """A reminder, with what other rows say of it."""

    row: ReminderRow
    uuid: str
    folder: Folder
    section: str = ""
    repeats: str = ""
    url: str = ""
    tags: list[str] = field(default_factory=list)
    parent: "Task | None" = None
    subtasks: list["Task"] = field(default_factory=list)

    @property
    def id(self) -> str:
        """The id that scripting takes."""
        return f"x-apple-reminder://{self.uuid}"

    @property
    def due_day(self) -> date | None:
        """The day, if it is due on one with no time."""
        return day_starting_at(self.row.due) if self.row.is_all_day and self.row.due is not None else None

    @property
    def due(self) -> float | None:
        row = self.row
        if day := self.due_day:
            return local_midnight(day)
        # A time with no zone is the clock stored as if it were UTC. The app then displays another moment.
        if row.due is not None and not row.zone and row.displayed not in (None, row.due):
            return wall_clock(row.due, UTC).timestamp()
        return row.due

    @cached_property
    def folded_texts(self) -> list[str]:
        """What `words` searches."""
        return [
            fold(text)
            for text in (self.row.title, self.row.notes, self.url, self.section, *self.tags)
            if text
        ]


class Store(NamedTuple):
    """The lists and reminders of one file."""

    lists: list[Folder]
    tasks: list[Task]


@cached_until_next_write
def read_store(db: RemindersDb) -> Store:
    _check_schema(db)
    lists = _read_lists(db)
    rows = map(ReminderRow._make, _select(db, "REMCDReminder", _REMINDER_COLUMNS))
    tasks = {
        row.key: Task(row, row.cloud_id or _as_uuid(row.identifier) or str(row.key), lists[row.list_key])
        for row in rows
        if row.list_key in lists
    }
    sections = _read_sections(db)
    for task in tasks.values():
        task.section = sections.get(task.uuid, "")
        task.parent = tasks.get(task.row.parent_key)
        if task.parent:
            task.parent.subtasks.append(task)
    _add_related_rows(db, tasks)
    return Store(list(lists.values()), list(tasks.values()))


def _check_schema(db: RemindersDb) -> None:
    """Other columns read as empty when they are absent. Without one of these, reminders would go missing."""
    table = _table_of(db, "REMCDReminder")
    sql = "SELECT count(*) FROM Z_PRIMARYKEY WHERE Z_NAME IN ('REMCDReminder', 'REMCDList')"
    has_entities = db.schema.has("Z_PRIMARYKEY") and db.value(sql) == 2
    columns = [attribute(db.schema, table, name) for name in ("ZTITLE", "ZLIST", "ZCOMPLETED", "ZDUEDATE")]
    if not has_entities or "NULL" in columns:
        raise SPEC.unrecognised(db.file.path, "its tables are from a version that is not known")


def _table_of(db: RemindersDb, entity: str) -> str:
    table = _OWN_TABLES.get(entity, _OBJECTS)
    return table if db.schema.has(table) else _OBJECTS


def _select(db: RemindersDb, entity: str, columns: str) -> list[Any]:
    """The key and these columns, each written as `NAME:kind`, of an entity's undeleted rows."""
    table = _table_of(db, entity)
    pairs = (column.split(":") for column in columns.split())
    values = [_CONVERSIONS[kind].format(attribute(db.schema, table, name)) for name, kind in pairs]
    return db.rows(
        f"""SELECT Z_PK, {", ".join(values)} FROM {table} WHERE {is_entity(table, entity)}
        AND NOT {db.schema.number(table, "ZMARKEDFORDELETION")} ORDER BY Z_PK"""
    )


def _read_lists(db: RemindersDb) -> dict[int, Folder]:
    accounts = dict(_select(db, "REMCDAccount", "ZNAME:text"))
    rows = _select(db, "REMCDList", "ZNAME:text ZACCOUNT:number ZPARENTLIST:number ZISGROUP:number")
    groups = {key: (name,) for key, name, _, _, is_group in rows if is_group}
    return {
        key: (accounts.get(account, ""), *groups.get(parent, ()), name)
        for key, name, account, parent, is_group in rows
        if not is_group
    }


def _read_sections(db: RemindersDb) -> dict[str, str]:
    """Each reminder's UUID, with the name of its section."""
    rows = _select(db, "REMCDListSection", "ZIDENTIFIER:bytes ZDISPLAYNAME:text")
    names = {_as_uuid(identifier): name for _, identifier, name in rows}
    sections = {}
    for _, memberships in _select(db, "REMCDList", "ZMEMBERSHIPSOFREMINDERSINSECTIONSASDATA:text"):
        with suppress(ValueError, LookupError, TypeError, AttributeError):
            for each in parse_json(memberships)["memberships"]:
                sections[each["memberID"]] = names.get(each.get("groupID"), "")
    return sections


def _add_related_rows(db: RemindersDb, tasks: dict[int, Task]) -> None:
    labels = dict(db.rows("SELECT Z_PK, CAST(ZNAME AS TEXT) FROM ZREMCDHASHTAGLABEL"))

    def related(entity: str, columns: str) -> Iterator[tuple[Task, list[Any]]]:
        for _, key, *values in _select(db, entity, f"ZREMINDER:number {columns}"):
            if key in tasks:
                yield tasks[key], values

    for task, (label, name) in related("REMCDHashtag", "ZHASHTAGLABEL:number ZNAME:text"):
        if name := labels.get(label) or name:
            task.tags.append(f"#{name.removeprefix('#')}")
    for task, (url,) in related("REMCDURLAttachment", "ZURL:text"):
        task.url = task.url or url
    for task, values in related(
        "REMCDRecurrenceRule",
        "ZFREQUENCY:number ZINTERVAL:number ZOCCURRENCECOUNT:number ZENDDATE:date "
        "ZDAYSOFTHEWEEK:text ZDAYSOFTHEMONTH:text ZMONTHSOFTHEYEAR:text ZSETPOSITIONS:text",
    ):
        task.repeats = _describe_rule(*values)


def _describe_rule(frequency: int, interval: int, count: int, end: float | None, *parts: str) -> str:
    """Frequencies count from 0, unlike Calendar's, and go on to hourly. The other parts are JSON lists."""
    if frequency == len(FREQUENCIES):
        return f"FREQ=HOURLY;INTERVAL={max(1, interval)}"
    try:
        weekdays, month_days, months, positions = (parse_json(part) if part else () for part in parts)
        rule = Rule(
            FREQUENCIES[frequency],
            interval,
            tuple(
                Weekday(from_apple_weekday(each["dayOfTheWeek"]), each.get("weekNumber", 0))
                for each in weekdays
            ),
            tuple(map(int, month_days)),
            tuple(map(int, months)),
            tuple(map(int, positions)),
            count,
            wall_clock(end, None).date() if end else None,
        )
        return str(rule)
    except (ValueError, LookupError, TypeError):
        return "unknown"


def _as_uuid(identifier: bytes) -> str:
    return str(UUID(bytes=identifier)).upper() if len(identifier) == 16 else ""
