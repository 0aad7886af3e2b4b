"""Reading the database of an app other than Messages."""

import sqlite3
from contextlib import closing
from typing import Annotated, NamedTuple

import pytest

from macwright.appdata.sqlite.database import Database
from macwright.appdata.sqlite.schema import Column
from macwright.appdata.sqlite.spec import DatabaseFile, DatabaseSpec
from macwright.core.context import CallContext
from macwright.core.errors import ToolError

SPEC = DatabaseSpec("Jotter", "ZNOTE", "Set `jotter_db`.", optional_tables={"ZTAG": "ZNOTE, ZNAME"})


@pytest.fixture
def path(home):
    (home / "Jotter").mkdir()
    return home / "Jotter/store.sqlite"


@pytest.fixture
def writer(path):
    """The app's own connection. What it writes stays in the write-ahead log."""
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.executescript("""PRAGMA journal_mode = WAL; CREATE TABLE ZNOTE (ZTITLE, ZDATE);
                            INSERT INTO ZNOTE VALUES ('first', 1.5)""")
        yield db


@pytest.fixture
def read(path, home):
    with closing(Database(SPEC, home / "snapshots")) as database:
        yield lambda **options: database.read(DatabaseFile(path, **options), CallContext())


def titles(read, **options):
    with read(**options) as db:
        return [title for (title,) in db.rows("SELECT ZTITLE FROM ZNOTE")]


def test_rows_that_are_only_in_the_log_are_read_and_later_ones_follow(read, writer):
    assert titles(read) == ["first"]
    writer.execute("INSERT INTO ZNOTE VALUES ('second', 2)")
    assert titles(read) == ["first", "second"]


def test_nothing_can_be_written(read, writer):
    with pytest.raises(ToolError, match="readonly"), read() as db:
        db.rows("DELETE FROM ZNOTE")
    assert titles(read) == ["first"]


def test_a_database_that_its_app_keeps_locked_is_read_from_a_snapshot(read, writer):
    writer.executescript("PRAGMA locking_mode = EXCLUSIVE; INSERT INTO ZNOTE VALUES ('second', 2)")
    assert titles(read) == ["first", "second"]
    with read() as db:
        assert db.pool.snapshot


def test_absent_tables_and_columns_read_as_empty_and_a_new_column_is_noticed(read, writer):
    class Note(NamedTuple):
        id: Annotated[int, Column("ROWID")]
        ztitle: str
        zdate: float | None
        zpinned: int
        zbody: "bytes | None"

    def notes():
        with read() as db:
            assert db.rows("SELECT ZNAME FROM ZTAG") == []
            return db.rows(f"SELECT {db.schema.select_list('ZNOTE', Note)} FROM ZNOTE")

    assert notes() == [(1, "first", 1.5, 0, None)]
    writer.executescript("ALTER TABLE ZNOTE ADD ZBODY; UPDATE ZNOTE SET ZBODY = 'text', ZTITLE = 7")
    assert notes() == [(1, "7", 1.5, 0, b"text")]


def other_database(path):
    with closing(sqlite3.connect(path)) as db:
        db.execute("CREATE TABLE other (value)")


@pytest.mark.parametrize(
    ("make", "code", "cause"),
    [
        (lambda path: None, "database_missing", "There is no Jotter database"),
        (lambda path: path.touch(), "not_a_database", "not a Jotter database: it is empty"),
        (lambda path: path.mkdir(), "not_a_database", "not a Jotter database: it is not a regular file"),
        (
            lambda path: path.write_text("text" * 99),
            "not_a_database",
            "not a Jotter database: it is not an SQ",
        ),
        (other_database, "not_a_database", "not a Jotter database: it has no usable table `ZNOTE`"),
    ],
)
def test_errors_name_the_app_and_its_remedy(read, path, make, code, cause):
    make(path)
    with pytest.raises(ToolError) as raised:
        titles(read)
    assert raised.value.code == code
    assert cause in raised.value.cause
    assert SPEC.remedy in raised.value.remedy
