"""Building the index's segments from the database.

One aggregate query returns a segment's rows as a few long values. SQLite runs it without holding the GIL, so
it can run while another segment is being decoded. A digest of the values shows whether any row has changed.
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
"""A bit above the traits, for a row that has more to search than its body and so takes the slow path."""
# Bytes whose presence in a record means that its row may have a trait.
_TRAIT_MARKERS = {
    b"://": Trait.LINK,
    TRANSCRIPT_KEY.encode(): _UNUSUAL,
    **{DETECTION_KEYS[kind].encode(): trait for kind, trait in DETECTED.items()},
}


@dataclass(frozen=True)
class SegmentRows:
    """What the database holds for one segment, before it is decoded."""

    number: int
    digest: str
    numbers: bytes
    """JSON: four lists, of the rows' ROWIDs, dates, handle ids and traits."""
    records: bytes
    """Each row's body or plain text, with `_BETWEEN_BODIES` between them."""


def segment_numbers(db: MessagesDb) -> list[int]:
    """The numbers of the segments that have rows. It skips gaps, since ROWIDs can be far apart."""
    numbers: list[int] = []
    rowid = db.value("SELECT min(ROWID) FROM message")
    while rowid is not None:
        number = rowid // ROWIDS_PER_SEGMENT
        numbers.append(number)
        _, last_rowid = rowids_of(number)
        rowid = db.value("SELECT min(ROWID) FROM message WHERE ROWID > ?", [last_rowid])
    return numbers


def read_segment_rows(db: MessagesDb, number: int) -> SegmentRows | None:
    """Read the rows of one segment, or return None if it has none."""
    column = db.schema.column
    number_in = partial(db.schema.number, "message")
    body = column("message", "attributedBody")
    text = column("message", "text")
    subject = column("message", "subject")
    transcripts = f"""SELECT group_concat(hex({column("attachment", "user_info")}))
                      FROM message_attachment_join JOIN attachment ON attachment.ROWID = attachment_id
                      WHERE message_id = message.ROWID"""
    is_audio = number_in("is_audio_message")
    is_reaction = (
        f"{number_in('associated_message_type')} BETWEEN {REACTION_TYPES[0]} AND {REACTION_TYPES[-1]}"
    )
    # The last three values are read only so that the digest covers them.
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
    ids, dates, handle_ids, traits, records, *_ = values
    if not ids:
        return None
    digest = hashlib.sha1(FORMAT.encode(), usedforsecurity=False)
    for value in values:
        digest.update(len(value).to_bytes(8))
        digest.update(value)
    numbers = b"[[%b],[%b],[%b],[%b]]" % (ids, dates, handle_ids, traits)
    return SegmentRows(number, digest.hexdigest(), numbers, records)


def build_segment(db: MessagesDb, rows: SegmentRows) -> Segment:
    """Decode a segment's rows. The few that the fast path cannot handle are read again, in full."""
    ids, dates, handle_ids, traits = from_json(rows.numbers)
    records = rows.records.split(_BETWEEN_BODIES)
    if len(records) == len(ids):
        for marker, trait in _TRAIT_MARKERS.items():
            for position in _records_containing(marker, rows.records):
                traits[position] |= int(trait)
    else:  # Some body contains the separator, so every row takes the slow path.
        records = [b""] * len(ids)

    texts, unreadable = _fold_records(records)
    unusual = [position for position, bits in enumerate(traits) if bits & _UNUSUAL]
    slow_positions = {ids[position]: position for position in unreadable + unusual}
    attachments = attachments_of(db, slow_positions)
    for row in messages_by_id(db, slow_positions):
        position = slow_positions[row.id]
        body = row.decode_body()
        texts[position] = searchable_text(row, body, attachments[row.id])
        traits[position] = traits_of(row, body, attachments[row.id])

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


def _fold_records(records: list[bytes]) -> tuple[list[bytes], list[int]]:
    """The fast path: each record's folded text, and the positions of those that it could not read."""
    texts: list[bytes] = []
    unreadable = []
    for record in records:
        if record[:1] == _PLAIN_TEXT:
            text = record[1:]
        elif quick_text := text_bytes(record):
            text = quick_text
        else:
            text = b""
            unreadable.append(len(texts))
        texts.append(text.lower() if text.isascii() else fold(text.decode(errors="replace")))
    return texts, unreadable


def _records_containing(marker: bytes, records: bytes) -> Iterator[int]:
    """The position of each record that contains the marker.

    Few do, so one pass over all the records is much faster than a search of each.
    """
    position = 0
    start = 0
    while (found := find(records, marker, start)) >= 0:
        position += count(records, _BETWEEN_BODIES, start, found)
        yield position
        start = found + len(marker)
