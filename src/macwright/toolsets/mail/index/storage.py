"""The index's SQLite file. Each change is one transaction, so two servers or a kill cannot tear it."""

import hashlib
import sqlite3
import time
import zlib
from collections.abc import Collection, Sequence
from contextlib import closing, suppress
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from macwright.appdata.words import folding
from macwright.appdata.words.query import Words
from macwright.core.context import CallContext
from macwright.core.disposable_db import DisposableDatabase
from macwright.toolsets.mail.index import tokens
from macwright.toolsets.mail.index.candidates import LAST_SERIAL, Scope, candidates, first_key
from macwright.toolsets.mail.index.documents import Document, unpack_text
from macwright.toolsets.mail.store.message_file import Gap
from macwright.toolsets.mail.store.selection import Position, id_list

# `terms` says only which documents have a token, and not where. `texts` settles phrases and punctuation.
_SCHEMA = """
PRAGMA page_size = 16384;
PRAGMA cache_size = -6000;
CREATE TABLE IF NOT EXISTS documents (
    key INTEGER PRIMARY KEY, id INTEGER UNIQUE, date, stamp, signature, gap, text_number
);
CREATE INDEX IF NOT EXISTS documents_with_gap ON documents (date) WHERE gap IS NOT NULL;
CREATE TABLE IF NOT EXISTS texts (number INTEGER PRIMARY KEY, packed);
CREATE TABLE IF NOT EXISTS state (one INTEGER PRIMARY KEY, identity, revision, count, stamp_sum, needs_merge);
CREATE VIRTUAL TABLE IF NOT EXISTS terms USING fts5 (
    tokens, content = '', detail = none, columnsize = 0, tokenize = ascii
);
CREATE VIRTUAL TABLE IF NOT EXISTS vocabulary USING fts5vocab (terms, instance);
"""
_PAGES_PER_MERGE = 300
_SECONDS_TO_KEEP_OTHER_VERSIONS = 7 * 86_400


class IndexState(NamedTuple):
    """A summary of the index, which tells cheaply whether it is up to date."""

    identity: int = 0
    """Differs after the file has been replaced. It is 0 until something is stored."""
    revision: int = 0
    documents: int = 0
    stamp_sum: int = 0
    needs_merge: bool = False
    """The tokens of removed messages are still in the file."""


class Incomplete(NamedTuple):
    """A message whose body could not be read in full."""

    id: int
    signature: int
    gap: Gap


class IndexReplacedError(Exception):
    """The file was deleted or found damaged during a call."""


class Storage:
    """The index of one store. Its file can be deleted at any time."""

    def __init__(self, folder: Path, envelope_index: Path) -> None:
        self._store_name = _digest(str(envelope_index.absolute()))
        version = _digest(f"{tokens.VERSION} {folding.VERSION} {_SCHEMA}")
        self.path = folder / f"{self._store_name}-{version}.db"
        self._database = DisposableDatabase(self.path, _SCHEMA, stays_open=True)

    def state(self) -> IndexState:
        return self._database.use(_read_state)

    def stamps(self, above: int, last: int) -> dict[int, int]:
        """By id, for a range of ids."""
        sql = "SELECT id, stamp FROM documents WHERE id > ? AND id <= ?"
        return self._database.use(lambda db: dict(db.execute(sql, [above, last])))

    def highest_id(self) -> int:
        return self._database.use(lambda db: db.execute("SELECT max(id) FROM documents").fetchone()[0] or 0)

    def incomplete(self) -> list[Incomplete]:
        """Newest first."""
        sql = "SELECT id, signature, gap FROM documents WHERE gap IS NOT NULL ORDER BY date DESC"
        rows = self._database.use(lambda db: db.execute(sql).fetchall())
        return [Incomplete(rowid, signature, Gap(gap)) for rowid, signature, gap in rows]

    def put(self, documents: Sequence[Document]) -> None:
        """Add or replace. One that another process has just stored is left as it is."""

        def write(db: sqlite3.Connection) -> None:
            db.execute("BEGIN IMMEDIATE")
            ids = id_list(document.id for document in documents)
            stored = set(db.execute(f"SELECT id, stamp, signature FROM documents WHERE id IN {ids}"))
            new = [each for each in documents if (each.id, each.stamp, each.signature) not in stored]
            _remove(db, [document.id for document in new] if stored else [])
            _insert(db, new)

        self._database.use(write)

    def remove(self, ids: Collection[int]) -> None:
        def write(db: sqlite3.Connection) -> None:
            db.execute("BEGIN IMMEDIATE")
            _remove(db, ids)

        self._database.use(write)

    def merge(self) -> bool:
        """Take one step towards wiping out the tokens of removed messages. Returns whether more remain."""

        def write(db: sqlite3.Connection) -> bool:
            before = db.total_changes
            db.execute("INSERT INTO terms (terms, rank) VALUES ('merge', ?)", [-_PAGES_PER_MERGE])
            did_work = db.total_changes - before > 1
            db.execute("UPDATE state SET needs_merge = ?", [did_work])
            return did_work

        return self._database.use(write)

    def search(
        self, identity: int, words: Words, scope: Scope, count: int, call: CallContext
    ) -> list[Position]:
        """The newest `count` matches. Raises IndexReplacedError unless the file has this `identity`."""

        def read(db: sqlite3.Connection) -> list[Position]:
            db.execute("BEGIN")
            state = _read_state(db)
            if identity and state.identity != identity:
                raise IndexReplacedError
            found: list[Position] = []
            # A query that is left unfinished would keep every other process from writing.
            with closing(db.cursor()) as cursor:
                for position, text_number in candidates(cursor, words, scope, count, state.documents):
                    if words.matches_folded([_read_text(db, text_number)]):
                        found.append(position)
                    if len(found) == count:
                        break
                    call.check()
            return found

        return self._database.use(read)

    def discard(self) -> None:
        self._database.discard()

    def close(self) -> None:
        self._database.close()

    def remove_other_versions(self) -> None:
        """Not at once, since a server of another version may still be using its own."""
        for path in self.path.parent.glob(f"{self._store_name}-*"):
            with suppress(OSError):
                is_old = time.time() - path.stat().st_mtime > _SECONDS_TO_KEEP_OTHER_VERSIONS
                if is_old and not path.name.startswith(self.path.stem):
                    path.unlink()


def _insert(db: sqlite3.Connection, documents: Sequence[Document]) -> None:
    text_number = db.execute("SELECT ifnull(max(number), 0) FROM texts").fetchone()[0]
    rows = []
    # In rising order, or FTS5 would write a segment for each.
    for start, day in groupby(sorted(documents, key=_date), lambda each: first_key(each.date)):
        sql = "SELECT max(key) FROM documents WHERE key BETWEEN ? AND ?"
        key = db.execute(sql, [start, start | LAST_SERIAL]).fetchone()[0] or start
        for document in day:
            key += 1
            text_number += 1
            rows.append((key, text_number, document))
    db.executemany(
        "INSERT INTO texts VALUES (?, ?)", [(number, each.packed_text) for _, number, each in rows]
    )
    db.executemany(
        "INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?, ?)",
        [
            (key, each.id, each.date, each.stamp, each.signature, each.gap, number)
            for key, number, each in rows
        ],
    )
    db.executemany(
        "INSERT INTO terms (rowid, tokens) VALUES (?, ?)", [(key, each.tokens) for key, _, each in rows]
    )
    _record_change(db, len(documents), sum(document.stamp for document in documents), needs_merge=False)


def _remove(db: sqlite3.Connection, ids: Collection[int]) -> None:
    rows = db.execute(
        f"SELECT key, text_number, stamp, gap FROM documents WHERE id IN {id_list(ids)} ORDER BY key"
    ).fetchall()
    # A table without content must be told which tokens to remove.
    removals = ((key, tokens.tokenize(_read_text(db, number))) for key, number, _, _ in rows)
    db.executemany("INSERT INTO terms (terms, rowid, tokens) VALUES ('delete', ?, ?)", removals)
    db.executemany("DELETE FROM texts WHERE number = ?", [(number,) for _, number, _, _ in rows])
    db.executemany("DELETE FROM documents WHERE key = ?", [(key,) for key, _, _, _ in rows])
    _record_change(db, -len(rows), -sum(stamp for _, _, stamp, _ in rows), needs_merge=bool(rows))


def _record_change(db: sqlite3.Connection, count: int, stamp_sum: int, *, needs_merge: bool) -> None:
    if count:
        db.execute("INSERT OR IGNORE INTO state VALUES (1, random() | 1, 0, 0, 0, 0)")
        db.execute(
            """UPDATE state SET revision = revision + 1, count = count + ?, stamp_sum = stamp_sum + ?,
            needs_merge = needs_merge OR ?""",
            [count, stamp_sum, needs_merge],
        )


def _read_state(db: sqlite3.Connection) -> IndexState:
    row = db.execute("SELECT identity, revision, count, stamp_sum, needs_merge FROM state").fetchone()
    return IndexState(*row) if row else IndexState()


def _read_text(db: sqlite3.Connection, number: int) -> str:
    try:
        return unpack_text(db.execute("SELECT packed FROM texts WHERE number = ?", [number]).fetchone()[0])
    except (zlib.error, TypeError, UnicodeDecodeError) as error:
        damage = sqlite3.DatabaseError("a stored text is damaged")
        damage.sqlite_errorcode = sqlite3.SQLITE_CORRUPT
        raise damage from error


def _date(document: Document) -> int:
    return document.date


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogateescape")).hexdigest()[:12]
