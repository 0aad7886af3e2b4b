"""What one `macwright call` leaves for the next: small values that expire."""

import hmac
import json
import secrets
import sqlite3
import time
from pathlib import Path
from typing import Any

from macwright.core.disposable_db import DisposableDatabase
from macwright.core.json_text import parse_json

_SCHEMA = """
CREATE TABLE IF NOT EXISTS secret (only INTEGER PRIMARY KEY CHECK (only = 1), value BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS memo (key BLOB PRIMARY KEY, value TEXT NOT NULL, expires REAL NOT NULL);
"""


class StateStore:
    """A key-value store in state.db. Keys and values are anything that JSON can hold.

    Keys are stored as keyed hashes, so they may hold private text. Values are stored as they are.
    """

    def __init__(self, path: Path) -> None:
        self._file = DisposableDatabase(path, _SCHEMA)

    def get(self, key: object) -> Any:
        """The value, or None if there is none, or it has expired or is damaged."""
        sql = "SELECT value FROM memo WHERE key = ? AND expires > ?"
        row = self._file.use(lambda db: db.execute(sql, (_hash(db, key), time.time())).fetchone())
        try:
            return parse_json(row[0]) if row else None
        except ValueError:
            return None

    def set(self, key: object, value: object, seconds: float) -> None:
        def write(db: sqlite3.Connection) -> None:
            db.execute("DELETE FROM memo WHERE expires <= ?", (time.time(),))
            row = (_hash(db, key), json.dumps(value), time.time() + seconds)
            db.execute("INSERT OR REPLACE INTO memo VALUES (?, ?, ?)", row)

        self._file.use(write)

    def delete(self, key: object) -> None:
        self._file.use(lambda db: db.execute("DELETE FROM memo WHERE key = ?", (_hash(db, key),)).rowcount)


def _hash(db: sqlite3.Connection, key: object) -> bytes:
    db.execute("INSERT OR IGNORE INTO secret VALUES (1, ?)", (secrets.token_bytes(32),))
    (secret,) = db.execute("SELECT value FROM secret").fetchone()
    return hmac.digest(secret, json.dumps(key).encode(), "sha256")
