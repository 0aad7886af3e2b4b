"""Writing one account's store of reminders, as macOS 13 and later lay it out."""

import json
from datetime import UTC, date, datetime, time
from pathlib import Path
from typing import Any
from uuid import uuid4

from macwright.demo.sample_db import SampleDatabase, apple_seconds

STORES_PATH = "Library/Group Containers/group.com.apple.reminders/Container_v1/Stores"
DAILY, WEEKLY, MONTHLY, YEARLY = range(4)

_ENTITIES = {
    "REMCDList": (3, "ZREMCDBASELIST"),
    "REMCDListSection": (6, "ZREMCDBASESECTION"),
    "REMCDAccount": (15, "ZREMCDOBJECT"),
    "REMCDURLAttachment": (27, "ZREMCDOBJECT"),
    "REMCDHashtag": (33, "ZREMCDOBJECT"),
    "REMCDRecurrenceRule": (35, "ZREMCDOBJECT"),
    "REMCDReminder": (39, "ZREMCDREMINDER"),
}
_ENTITY_ROWS = ", ".join(f"({number}, '{name}')" for name, (number, _) in _ENTITIES.items())
_COMMON = """Z_PK INTEGER PRIMARY KEY, Z_ENT INTEGER, ZMARKEDFORDELETION INTEGER, ZACCOUNT INTEGER,
    ZCKIDENTIFIER VARCHAR, ZIDENTIFIER BLOB"""
_SCHEMA = f"""
CREATE TABLE Z_PRIMARYKEY (Z_ENT INTEGER PRIMARY KEY, Z_NAME VARCHAR);
CREATE TABLE ZREMCDBASELIST ({_COMMON}, ZNAME VARCHAR, ZISGROUP INTEGER, ZPARENTLIST INTEGER,
    ZMEMBERSHIPSOFREMINDERSINSECTIONSASDATA BLOB);
CREATE TABLE ZREMCDBASESECTION ({_COMMON}, ZLIST INTEGER, ZDISPLAYNAME VARCHAR);
CREATE TABLE ZREMCDREMINDER ({_COMMON}, ZALLDAY INTEGER, ZCOMPLETED INTEGER, ZFLAGGED INTEGER,
    ZPRIORITY INTEGER, ZLIST INTEGER, ZPARENTREMINDER INTEGER, ZCOMPLETIONDATE TIMESTAMP,
    ZCREATIONDATE TIMESTAMP, ZDISPLAYDATEDATE TIMESTAMP, ZDUEDATE TIMESTAMP, ZNOTES VARCHAR,
    ZTIMEZONE VARCHAR, ZTITLE VARCHAR);
CREATE TABLE ZREMCDOBJECT ({_COMMON}, ZNAME VARCHAR, ZREMINDER INTEGER, ZREMINDER2 INTEGER,
    ZREMINDER3 INTEGER, ZREMINDER4 INTEGER, ZHASHTAGLABEL INTEGER, ZURL VARCHAR, ZFREQUENCY INTEGER,
    ZINTERVAL INTEGER, ZOCCURRENCECOUNT INTEGER, ZENDDATE TIMESTAMP, ZDAYSOFTHEWEEK BLOB,
    ZDAYSOFTHEMONTH BLOB);
CREATE TABLE ZREMCDHASHTAGLABEL (Z_PK INTEGER PRIMARY KEY, ZNAME VARCHAR);
INSERT INTO Z_PRIMARYKEY VALUES {_ENTITY_ROWS};
"""


class ReminderWriter(SampleDatabase):
    """Creates or opens a store, and adds to it. Further keyword arguments set a row's columns."""

    def __init__(self, path: Path, account: str = "iCloud") -> None:
        super().__init__(path, _SCHEMA)
        self._account = 0
        self._account = self.add("REMCDAccount", ZNAME=account)

    def add(self, entity: str, **columns: Any) -> int:
        number, table = _ENTITIES[entity]
        identifier = uuid4()
        row = {
            "Z_ENT": number,
            "ZMARKEDFORDELETION": 0,
            "ZACCOUNT": self._account,
            "ZCKIDENTIFIER": str(identifier).upper(),
            "ZIDENTIFIER": identifier.bytes,
        }
        return self.insert(table, **row | columns)

    def new_list(self, name: str, **columns: Any) -> int:
        return self.add("REMCDList", ZNAME=name, **columns)

    def reminder(self, in_list: int, title: str, due: datetime | date | None = None, **columns: Any) -> int:
        """`due` is a time in a zone, a floating time if it has no zone, or a day."""
        row: dict[str, Any] = {"ZCOMPLETED": 0, "ZCREATIONDATE": apple_seconds(datetime.now(UTC))}
        if due:
            clock = due if isinstance(due, datetime) else datetime.combine(due, time.min)
            row["ZALLDAY"] = not isinstance(due, datetime)
            row["ZTIMEZONE"] = clock.tzinfo and str(clock.tzinfo)
            row["ZDUEDATE"] = apple_seconds(clock if clock.tzinfo else clock.replace(tzinfo=UTC))
            row["ZDISPLAYDATEDATE"] = apple_seconds(clock.astimezone())
        return self.add("REMCDReminder", ZLIST=in_list, ZTITLE=title, **row | columns)

    def tag(self, reminder: int, name: str) -> None:
        self.add(
            "REMCDHashtag", ZREMINDER3=reminder, ZHASHTAGLABEL=self.insert("ZREMCDHASHTAGLABEL", ZNAME=name)
        )

    def repeat(self, reminder: int, frequency: int, **columns: Any) -> None:
        self.add(
            "REMCDRecurrenceRule", ZREMINDER4=reminder, ZFREQUENCY=frequency, **{"ZINTERVAL": 1} | columns
        )

    def section(self, in_list: int, name: str, *reminders: int) -> None:
        """Give a list its one section."""
        section = self.add("REMCDListSection", ZLIST=in_list, ZDISPLAYNAME=name)
        group = self._uuid("ZREMCDBASESECTION", section)
        members = [{"memberID": self._uuid("ZREMCDREMINDER", each), "groupID": group} for each in reminders]
        content = json.dumps({"memberships": members}).encode()
        self.update("ZREMCDBASELIST", in_list, ZMEMBERSHIPSOFREMINDERSINSECTIONSASDATA=content)

    def _uuid(self, table: str, row: int) -> str:
        return str(self.db.execute(f"SELECT ZCKIDENTIFIER FROM {table} WHERE Z_PK = ?", [row]).fetchone()[0])
