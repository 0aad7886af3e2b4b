"""Making segments from the database.

A segment's rows come back from one aggregate query as a few long values. SQLite does that without
Python's lock, so it runs beside the decoding, and their digest says whether anything in them has changed.
"""

import hashlib
import unicodedata
from array import array
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from operator import itemgetter

from pydantic_core import from_json
from stringzilla import count, find

from macwright.toolsets.messages.decode.body import DETECTION_KEYS, TRANSCRIPT_KEY, text_bytes
from macwright.toolsets.messages.index.searchable import (
    DETECTED,
    SEPARATOR,
    Trait,
    fold,
    searchable_text,
    traits_of,
)
from macwright.toolsets.messages.index.segment import ROWIDS_PER_SEGMENT, Segment, rowids_of
from macwright.toolsets.messages.store.attachments import attachments_of
from macwright.toolsets.messages.store.dates import in_nanoseconds
from macwright.toolsets.messages.store.messages import REACTION_TYPES, messages_by_id
from macwright.toolsets.messages.store.source import MessagesDb

FORMAT = f"1, Unicode {unicodedata.unidata_version}"

_BETWEEN_BODIES = b"\xff\xfd\xfb\xf9"
_PLAIN_TEXT = b"\xfc"
"""Marks a record that is the `text` column, for a row without a body."""
_UNUSUAL = 128
"""Beside the traits: this row has more to search than its body, and takes the slow path."""
_TELLTALES = {
    b"://": Trait.LINK,
    TRANSCRIPT_KEY.encode(): _UNUSUAL,
    **{DETECTION_KEYS[kind].encode(): trait for kind, trait in DETECTED.items()},
}


@dataclass(frozen=True)
class SegmentRows:
    number: int
    digest: str
    numbers: bytes
    """For each row: ROWID, date, handle and traits."""
    records: bytes


def segment_numbers(db: MessagesDb) -> list[int]:
    """The segments that have rows. It jumps, since ROWIDs can be far apart."""
    numbers: list[int] = []
    rowid = db.value("SELECT min(ROWID) FROM message")
    while rowid is not None:
        numbers.append(rowid // ROWIDS_PER_SEGMENT)
        rowid = db.value("SELECT min(ROWID) FROM message WHERE ROWID > ?", rowids_of(numbers[-1])[1:])
    return numbers


def read_material(db: MessagesDb, number: int) -> SegmentRows | None:
    column = db.schema.column
    number_in = partial(db.schema.number, "message")
    body, text, subject = (column("message", name) for name in ("attributedBody", "text", "subject"))
    transcripts = f"""SELECT group_concat(hex({column("attachment", "user_info")}))
                      FROM message_attachment_join JOIN attachment ON attachment.ROWID = attachment_id
                      WHERE message_id = message.ROWID"""
    is_audio = number_in("is_audio_message")
    is_reaction = (
        f"{number_in('associated_message_type')} BETWEEN {REACTION_TYPES[0]} AND {REACTION_TYPES[-1]}"
    )
    sql = f"""
        SELECT CAST(group_concat(ROWID) AS BLOB),
               CAST(group_concat({in_nanoseconds("date")}) AS BLOB),
               CAST(group_concat(CAST({number_in("handle_id")} AS INTEGER)) AS BLOB),
               CAST(group_concat(({number_in("is_from_me")} != 0) + {Trait.REACTION:d} * ({is_reaction})
                                 + {_UNUSUAL} * ({is_audio} != 0 OR ifnull({subject}, '') != '')) AS BLOB),
               CAST(group_concat(ifnull({body}, x'{_PLAIN_TEXT.hex()}' || ifnull({text}, '')),
                                 x'{_BETWEEN_BODIES.hex()}') AS BLOB),
               CAST(group_concat({text}) AS BLOB), CAST(group_concat({subject}) AS BLOB),
               CAST(group_concat(CASE WHEN {is_audio} THEN ({transcripts}) END) AS BLOB)
        FROM message WHERE ROWID BETWEEN ? AND ?"""
    values = [value or b"" for value in db.rows(sql, rowids_of(number))[0]]
    if not values[0]:
        return None
    digest = hashlib.sha1(FORMAT.encode(), usedforsecurity=False)
    for value in values:
        digest.update(len(value).to_bytes(8))
        digest.update(value)
    return SegmentRows(number, digest.hexdigest(), b"[[%b]]" % b"],[".join(values[:4]), values[4])


def build_segment(db: MessagesDb, material: SegmentRows) -> Segment:
    ids, dates, handle_ids, traits = from_json(material.numbers)
    records = material.records.split(_BETWEEN_BODIES)
    if len(records) == len(ids):
        for telltale, trait in _TELLTALES.items():
            for at in _records_holding(telltale, material.records):
                traits[at] |= int(trait)
    else:  # Some body holds the separator.
        records = [b""] * len(ids)

    raw_texts = [
        record[1:] if record[:1] == _PLAIN_TEXT else text_bytes(record) or None for record in records
    ]
    texts = [
        b"" if not raw else raw.lower() if raw.isascii() else fold(raw.decode(errors="replace"))
        for raw in raw_texts
    ]
    slow = {ids[at]: at for at, raw in enumerate(raw_texts) if raw is None or traits[at] & _UNUSUAL}
    attachments = attachments_of(db, slow)
    for row in messages_by_id(db, slow):
        content = row, row.decode_body(), attachments[row.id]
        texts[slow[row.id]], traits[slow[row.id]] = searchable_text(*content), traits_of(*content)

    if dates != sorted(dates):
        in_date_order = itemgetter(*sorted(range(len(ids)), key=dates.__getitem__))
        ids, dates, handle_ids, traits, texts = map(in_date_order, (ids, dates, handle_ids, traits, texts))
    starts = accumulate((len(text) + 1 for text in texts), initial=0)
    return Segment(
        array("q", ids),
        array("q", dates),
        array("q", handle_ids),
        array("q", starts),
        bytes(traits),
        SEPARATOR.join(texts) + SEPARATOR,
    )


def _records_holding(telltale: bytes, records: bytes) -> Iterator[int]:
    """Few do, so one pass over them all is much faster than a look into each."""
    at, start = 0, 0
    while (found := find(records, telltale, start)) >= 0:
        at += count(records, _BETWEEN_BODIES, start, found)
        yield at
        start = found + len(telltale)
