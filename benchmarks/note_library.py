"""Generates a large Notes store. The same size always gives the same words.

Its averages follow a survey of one real library of 710 notes (sweetrb/apple-notes-mcp, TECHNICAL_NOTES.md):
58 paragraphs, 89 runs and 0.6 attachments to a note.
"""

import random
from collections.abc import Iterator
from contextlib import closing
from datetime import UTC, datetime, timedelta
from itertools import accumulate
from pathlib import Path
from string import ascii_lowercase

from benchmarks.history import COMMON, RARE
from macwright.demo.notes.blobs import BULLET, CHECKLIST, HEADING, Run
from macwright.demo.notes.note_store import NoteWriter

_FREQUENT = f"{COMMON} and for that you with this have don’t it’s from will today café — 😂"
_FIRST_DATE = datetime(2016, 1, 1, tzinfo=UTC)
_COLUMNS = 209
"""As wide as Apple's table, since a scan pays for that."""
# apple-notes-parser tells the version by the first, and selects the others.
_PEER_COLUMNS = (
    *("ZNEEDSTOFETCHUSERSPECIFICRECORDASSETS", "ZUSERRECORDNAME", "ZREMOTEFILEURLSTRING"),
    *("ZATTACHMENT", "ZMERGEABLEDATA2"),
)


def generate(path: Path, size: int) -> None:
    chance = random.Random(size)
    invented = ["".join(chance.choices(ascii_lowercase, k=chance.randint(3, 9))) for _ in range(30_000)]
    vocabulary = [*_FREQUENT.split(), *invented]
    weights = list(accumulate(1 / rank for rank in range(2, len(vocabulary) + 2)))

    def words(count: int) -> str:
        return " ".join(chance.choices(vocabulary, cum_weights=weights, k=count))

    def content(number: int) -> Iterator[Run]:
        for _ in range(round(chance.lognormvariate(3.55, 1))):
            style = chance.choice((None, None, None, None, BULLET, BULLET, CHECKLIST, HEADING))
            if chance.random() < 0.53:
                link = f"https://example.com/{words(1)}" if chance.random() < 0.02 else None
                yield Run(f"{words(2)} ", style, weight=chance.randrange(2), link=link)
            yield Run(f"{words(chance.choice((0, 3, 6, 15)))}\n", style)
        if number % 500 == 7:
            yield Run(f"{RARE}\n")
        if chance.random() < 0.3:
            yield store.tag(words(1))
        if chance.random() < 0.1:
            yield store.table(*([words(2) for _ in range(3)] for _ in range(4)))
        if chance.random() < 0.2:
            yield store.attachment("public.jpeg", ZTITLE=words(2), ZOCRSUMMARY=words(30))

    with closing(NoteWriter(path)) as store:
        store.db.execute("BEGIN")
        _widen(store)
        folders = [store.folder(f"Folder {number}") for number in range(30)]
        for number in range(size):
            changed = _FIRST_DATE + timedelta(days=3650) * chance.random()
            store.note(chance.choice(folders), words(4), *content(number), at=changed)
        store.db.execute("COMMIT")


def _widen(store: NoteWriter) -> None:
    present = len(store.db.execute("PRAGMA table_info(ZICCLOUDSYNCINGOBJECT)").fetchall())
    unused = (f"ZUNUSED_{number}" for number in range(_COLUMNS - present - len(_PEER_COLUMNS)))
    for column in (*_PEER_COLUMNS, *unused):
        store.db.execute(f"ALTER TABLE ZICCLOUDSYNCINGOBJECT ADD {column}")
    # Apple's store has this index, without which the peer would scan the table for each note.
    store.db.execute("CREATE INDEX by_attachment ON ZICCLOUDSYNCINGOBJECT (ZATTACHMENT)")
