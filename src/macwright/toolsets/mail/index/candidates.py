"""The documents that may match `words`, newest first, without looking at more of them than a page needs.

A document's key is its day and a serial number, and FTS5 gives the matches of whole tokens one at a time in
key order. For a prefix it first gathers them all, which takes 20 ms for a common word in 100,000 messages.
So a prefix is spelt out as its tokens or, if it has too many, the last few days are read without the index.
"""

import sqlite3
from collections.abc import Container, Iterator
from functools import partial
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from macwright.appdata.words.query import Words
from macwright.toolsets.mail.index.tokens import fts_query, spell_out_prefixes, whole_words_only
from macwright.toolsets.mail.store.selection import Position

_SERIAL_BITS = 22
LAST_SERIAL = 2**_SERIAL_BITS - 1
_LAST_DAY = 2**30
_SECONDS_PER_DAY = 86_400
_MOST_COMPLETIONS = 16
_LONGEST_COMPLETION = 100
_MATCHES_GATHERED_PER_TEXT_READ = 150
_COLUMNS = f"key >> {_SERIAL_BITS}, date, id, text_number"


class Scope(NamedTuple):
    """Which messages a search of the index looks at."""

    before: Position
    start: float
    """The earliest date."""
    ids: Container[int] | None


def first_key(date: float) -> int:
    """The key below those of this date's day."""
    return int(min(max(date, 0), _LAST_DAY * _SECONDS_PER_DAY) // _SECONDS_PER_DAY) << _SERIAL_BITS


def candidates(
    db: sqlite3.Cursor, words: Words, scope: Scope, wanted: int, documents: int
) -> Iterator[tuple[Position, int]]:
    """Each with the number of its text. `wanted` and `documents`, the index's size, only guide the plan."""
    keys = range(first_key(scope.start), first_key(scope.before.date) + LAST_SERIAL + 1)
    query = fts_query(words)
    scanned_from = keys.start
    if query:
        query = spell_out_prefixes(query, partial(_completions, db))
        scanned_from = _start_of_scan(db, query, keys, wanted, documents // _MATCHES_GATHERED_PER_TEXT_READ)
    rows = _rows(db, query, keys, scanned_from)
    allowed = rows if scope.ids is None else (row for row in rows if row[2] in scope.ids)
    for _, day in groupby(allowed, itemgetter(0)):
        for _, date, rowid, text_number in sorted(day, reverse=True):
            if date >= scope.start and (date, rowid) < scope.before:
                yield Position(date, rowid), text_number


def _rows(db: sqlite3.Cursor, query: str | None, keys: range, scanned_from: int) -> Iterator[Any]:
    if scanned_from < keys.stop:
        sql = f"SELECT {_COLUMNS} FROM documents WHERE key >= ? AND key < ? ORDER BY key DESC"
        yield from db.execute(sql, [scanned_from, keys.stop])
    if scanned_from > keys.start:
        yield from db.execute(
            f"""SELECT {_COLUMNS} FROM terms CROSS JOIN documents ON key = terms.rowid
            WHERE terms MATCH ? AND terms.rowid >= ? AND terms.rowid < ? ORDER BY terms.rowid DESC""",
            [query, keys.start, scanned_from],
        )


def _completions(db: sqlite3.Cursor, prefix: str) -> list[str] | None:
    """The tokens that start with the prefix, or None if there are too many."""
    found: list[str] = []
    # FTS5 cuts a token at 32 KB, perhaps within a character, so a long one is not read.
    sql = (
        f"SELECT substr(term, 1, {_LONGEST_COMPLETION}) FROM vocabulary WHERE term >= ? AND term <= ? LIMIT 1"
    )
    lowest = prefix
    while row := db.execute(sql, [lowest, prefix + "\U0010ffff"]).fetchone():
        if len(found) == _MOST_COMPLETIONS or len(row[0]) == _LONGEST_COMPLETION:
            return None
        found.append(row[0])
        lowest = row[0] + " "
    return found


def _start_of_scan(db: sqlite3.Cursor, query: str, keys: range, wanted: int, most_texts: int) -> int:
    """The key from which every text is read: that by which whole words alone fill the page, if it is near."""
    if "*" not in query:
        return keys.stop
    reach = db.execute(
        "SELECT rowid FROM terms (?) WHERE rowid >= ? AND rowid < ? ORDER BY rowid DESC LIMIT 1 OFFSET ?",
        [whole_words_only(query), keys.start, keys.stop, wanted],
    ).fetchone()
    if not reach:
        return keys.stop
    # One document more, since a day is sorted only when the row after it has been read.
    (earlier,) = db.execute(
        "SELECT max(key) FROM documents WHERE key < ?", [reach[0] & ~LAST_SERIAL]
    ).fetchone()
    start = max(keys.start, earlier or 0)
    sql = "SELECT 1 FROM documents WHERE key >= ? AND key < ? LIMIT 1 OFFSET ?"
    return keys.stop if db.execute(sql, [start, keys.stop, most_texts]).fetchone() else start
