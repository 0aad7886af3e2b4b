"""What the writers of sample SQLite stores share."""

import sqlite3
from datetime import UTC, datetime
from pathlib import Path
from typing import Any


def apple_seconds(moment: datetime) -> float:
    return (moment - datetime(2001, 1, 1, tzinfo=UTC)).total_seconds()


class SampleDatabase:
    """A store that is open for writing. A new file is given the schema."""

    def __init__(self, path: Path, schema: str, journal: str = "WAL") -> None:
        is_new = not path.exists()
        path.parent.mkdir(parents=True, exist_ok=True)
        self.path = path
        self.db = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
        self.db.executescript(f"PRAGMA synchronous = OFF; PRAGMA journal_mode = {journal}")
        if is_new:
            self.db.executescript(f"BEGIN; {schema} COMMIT")

    def close(self) -> None:
        self.db.close()

    def insert(self, table: str, /, **values: Any) -> int:
        sql = f"INSERT INTO {table} ({', '.join(values)}) VALUES ({', '.join('?' * len(values))})"
        return self.db.execute(sql, list(values.values())).lastrowid or 0

    def update(self, table: str, row: int, /, **values: Any) -> None:
        assignments = ", ".join(f"{name} = ?" for name in values)
        self.db.execute(f"UPDATE {table} SET {assignments} WHERE ROWID = ?", [*values.values(), row])
