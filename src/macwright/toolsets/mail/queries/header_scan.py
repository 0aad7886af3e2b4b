"""Matching `words` against the Envelope Index itself, for the messages that are not indexed yet."""

from collections.abc import Container, Iterator, Sequence

from macwright.appdata.words.folding import fold
from macwright.appdata.words.query import Term, Words
from macwright.toolsets.mail.store.headers import read_headers
from macwright.toolsets.mail.store.location import Envelope
from macwright.toolsets.mail.store.selection import DATE, Position, Selection, id_list

_BATCH = 200


def scan_headers(
    db: Envelope, words: Words, selection: Selection, ids: Container[int], before: Position
) -> Iterator[Position]:
    """Those of `ids` whose subject, people, attachments' names or preview match, newest first."""
    conditions = [selection.where(db), f"({DATE}, ROWID) < (?, ?)"]
    if words.required:
        conditions.append(_may_match(db, max(words.required, key=_shortest_key)))
    rows = db.rows(f"SELECT {DATE}, ROWID FROM messages WHERE {' AND '.join(conditions)}", before)
    candidates = sorted((row for row in rows if row[1] in ids), reverse=True)
    for start in range(0, len(candidates), _BATCH):
        db.call.check()
        batch = candidates[start : start + _BATCH]
        found = read_headers(db, (rowid for _, rowid in batch))
        for date, rowid in batch:
            if (headers := found.get(rowid)) and words.matches(*headers.texts(), headers.preview):
                yield Position(date, rowid)


def _key(term: Term) -> str:
    """The longest piece that a matching text must hold."""
    return max(" ".join(term.parts).split(), key=len)


def _shortest_key(group: Sequence[Term]) -> int:
    return min(len(_key(term)) for term in group)


def _may_match(db: Envelope, group: Sequence[Term]) -> str:
    """SQL for the messages with a text that holds one of the terms' keys."""
    keys = list(map(_key, group))

    def holding(table: str, text: str, result: str = "ROWID") -> str:
        # SQLite folds only ASCII. A text with more bytes than characters is folded here.
        tests = ["instr(lower(text), ?)"] * len(keys) + ["length(text) < length(CAST(text AS BLOB))"]
        texts = f"SELECT {result} AS result, CAST({text} AS TEXT) AS text FROM {table}"
        rows = db.rows(f"SELECT result, text FROM ({texts}) WHERE {' OR '.join(tests)}", keys)
        return id_list(rowid for rowid, text in rows if any(map(fold(text).__contains__, keys)))

    people = holding("addresses", "ifnull(comment, '') || ' ' || ifnull(address, '')")
    return f"""(+subject IN {holding("subjects", "subject")}
        OR +sender IN {people}
        OR +{db.schema.column("messages", "summary")} IN {holding("summaries", "summary")}
        OR +ROWID IN {holding("messages", db.schema.column("messages", "subject_prefix"))}
        OR +ROWID IN {holding("attachments", "name", "message")}
        OR +ROWID IN (SELECT message FROM recipients WHERE address IN {people}))"""
