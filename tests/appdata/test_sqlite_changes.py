"""Telling which rows have changed, from the write-ahead log and from the main file's pages."""

import random
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from macwright.appdata.sqlite.changes import changes_since
from macwright.appdata.sqlite.database import Database
from macwright.appdata.sqlite.spec import DatabaseFile, DatabaseSpec
from macwright.core.context import CallContext

SPEC = DatabaseSpec("Jotter", "note", "Set `jotter_db`.")
RESTART = "PRAGMA wal_checkpoint(TRUNCATE)"


def create(path, *, page_size=4096, reserved=0, auto_vacuum="NONE", journal="WAL"):
    """A database of 1,000 notes, and the app's own connection to it."""
    with closing(sqlite3.connect(path)) as db:
        db.executescript(f"PRAGMA page_size = {page_size}; PRAGMA auto_vacuum = {auto_vacuum}; VACUUM")
    if reserved:  # Python cannot ask for this, but an empty database has only two fields to change.
        content = bytearray(path.read_bytes())
        content[20] = reserved
        content[105:107] = (page_size - reserved).to_bytes(2)
        path.write_bytes(content)
    db = sqlite3.connect(path, isolation_level=None)
    db.executescript(f"""PRAGMA journal_mode = {journal}; PRAGMA synchronous = OFF;
        CREATE TABLE note (id INTEGER PRIMARY KEY, day, body); CREATE INDEX by_day ON note (day); BEGIN""")
    db.executemany("INSERT INTO note VALUES (?, ?, ?)", [(n, n % 7, "x" * 300) for n in range(1, 1001)])
    db.commit()
    db.execute(RESTART)
    return closing(db)


class Watcher:
    """Looks for changes as an index does, each time since the last."""

    def __init__(self, path):
        self.file = DatabaseFile(path)
        self.database = Database(SPEC, path.parent / "snapshots")
        self.bookmark = None
        assert self.look() is None

    def look(self):
        with self.database.read(self.file, CallContext()) as db:
            self.bookmark, ranges = changes_since(db, self.bookmark)
        return None if ranges is None else set().union(*ranges)

    def close(self):
        self.database.close()


@pytest.mark.parametrize(
    "afterwards", ["", RESTART, "PRAGMA wal_checkpoint; UPDATE note SET day = 9 WHERE id = 1"]
)
@pytest.mark.parametrize("reserved", [0, 12])
def test_an_edit_is_told_apart_from_other_rows(home, afterwards, reserved):
    with create(home / "db", reserved=reserved) as app, closing(Watcher(home / "db")) as watcher:
        for size in (10, 30_000, 9000):  # Overflow pages are taken, and then some are freed.
            app.executescript(f"UPDATE note SET body = hex(randomblob({size})) WHERE id = 900; {afterwards}")
            assert watcher.look() & {500, 900} == {900}


def test_a_row_that_changes_back_while_the_log_restarts(home):
    with create(home / "db") as app, closing(Watcher(home / "db")) as watcher:
        before = (home / "db").read_bytes()
        app.execute("UPDATE note SET body = replace(body, 'x', 'y') WHERE id = 900")
        assert 900 in watcher.look()
        app.executescript(f"UPDATE note SET body = replace(body, 'y', 'x') WHERE id = 900; {RESTART}")
        assert (home / "db").read_bytes() == before
        assert 900 in watcher.look()


def change_at_random(app, rng):
    rowid = rng.randrange(1, 1200)
    body = rng.choice("xy") * rng.choice([5, 300, 300, 3000, 20_000])
    least_size = rng.choice([0, 9999])
    edits = [
        f"REPLACE INTO note VALUES ({rowid}, {rng.randrange(7)}, '{body}')",
        f"DELETE FROM note WHERE id BETWEEN {rowid} AND {rowid + rng.choice([0, 0, 40])}",
        f"BEGIN; UPDATE note SET body = '{body}' WHERE id BETWEEN {rowid} AND {rowid + 20}; ROLLBACK",
        # The size stays the same, so SQLite writes only the page that holds the last letter.
        f"""UPDATE note SET body = substr(body, 1, length(body) - 1) || '{rng.choice("xy")}'
            WHERE id = (SELECT min(id) FROM note WHERE id >= {rowid} AND length(body) > {least_size})""",
    ]
    upkeep = [f"PRAGMA wal_checkpoint({mode})" for mode in ("PASSIVE", "RESTART", "TRUNCATE")]
    upkeep += ["PRAGMA incremental_vacuum", "VACUUM"]
    app.executescript(rng.choices(edits + upkeep, weights=[16, 6, 2, 6, 3, 3, 3, 2, 1])[0])


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"page_size": 512},
        {"page_size": 65536},
        {"reserved": 12, "auto_vacuum": "INCREMENTAL"},
        {"auto_vacuum": "FULL"},
        {"journal": "DELETE"},
    ],
    ids=str,
)
def test_every_row_that_a_fresh_scan_finds_changed_is_reported(home, options):
    rng = random.Random(str(options))
    answers = []
    with create(home / "db", **options) as app, closing(Watcher(home / "db")) as watcher:
        app.execute("PRAGMA cache_size = 5")  # So that a transaction which is rolled back leaves frames.
        rows = set(app.execute("SELECT * FROM note"))
        for _ in range(80):
            app.execute(f"PRAGMA secure_delete = {rng.randrange(2)}")
            for _ in range(rng.randint(1, 5)):
                change_at_random(app, rng)
            earlier = rows
            rows = set(app.execute("SELECT * FROM note"))
            answers.append(reported := watcher.look())
            assert reported is None or {rowid for rowid, *_ in rows - earlier} <= reported
    assert answers.count(None) < len(answers) / 3


def test_reading_the_pages_neither_blocks_the_app_nor_lets_it_delete_the_log_in_use(home):
    def app_runs(sql):
        code = (
            "import sqlite3, sys; sqlite3.connect(sys.argv[1]).executescript(sys.argv[2]).connection.close()"
        )
        subprocess.run([sys.executable, "-I", "-c", code, home / "db", sql], check=True)

    with create(home / "db"):
        pass
    with closing(Watcher(home / "db")) as watcher:
        Watcher(home / "db").close()
        app_runs(f"UPDATE note SET day = 9 WHERE id = 900; {RESTART}")
        assert (home / "db-wal").stat().st_size == 0
        assert watcher.look() & {500, 900} == {900}
