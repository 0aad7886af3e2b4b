"""Building the index's segments from the database.

One aggregate query returns a segment's rows as a few long values. SQLite runs it without holding the GIL, so
it can run while another segment is being decoded. A digest of the values shows whether any row has changed.
"""

import struct
from array import array
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, compress
from operator import itemgetter

from pydantic_core import from_json
from stringzilla import count, find
from stringzilla import hash as hash_bytes

from macwright.appdata.words import folding
from macwright.toolsets.messages.decode.body import (
    ATTACHMENT_KEY,
    DETECTION_KEYS,
    TRANSCRIPT_KEY,
    Body,
    text_bytes,
)
from macwright.toolsets.messages.index.attachments import (
    AttachmentChecksums,
    read_attachments,
    read_checksums,
)
from macwright.toolsets.messages.index.bulk_folding import fold_texts
from macwright.toolsets.messages.index.searchable import (
    BETWEEN_TEXTS,
    DETECTED,
    SEPARATOR,
    Trait,
    attachment_texts,
    attachment_traits,
    read_searchable,
)
from macwright.toolsets.messages.index.segment import (
    ROWIDS_PER_SEGMENT,
    Segment,
    Summary,
    rowids_of,
    shared_if_full,
)
from macwright.toolsets.messages.store.attachments import transcript_of
from macwright.toolsets.messages.store.dates import in_nanoseconds
from macwright.toolsets.messages.store.messages import REACTION_TYPES, is_mine, messages_by_id
from macwright.toolsets.messages.store.source import MessagesDb

FORMAT = f"5, folding {folding.VERSION}"

_BETWEEN_BODIES = b"\xff\xfd\xfb\xf9"
_PLAIN_TEXT = b"\xfc"
"""Marks a record that is the `text` column, for a row without a body."""
_UNUSUAL = 1 << 15
"""A bit above the traits, for a row that has more to search than its body and so takes the slow path."""
_NAMES_A_FILE = 1 << 14
"""Another, for a row whose body names an attachment. If no link leads to that, it takes the slow path too."""
_NOT_LITERAL = int(Trait.NOT_LITERAL)
_NO_BODY = Body("")
_DIGESTED_PAYLOAD_BYTES = 16_384
"""With its length, this much of a bubble's payload shows a change. Those with a picture take megabytes."""
# Bytes whose presence in a record means that its row may have a trait.
_TRAIT_MARKERS = {
    b"://": Trait.LINK,
    TRANSCRIPT_KEY.encode(): _UNUSUAL,
    ATTACHMENT_KEY.encode(): _NAMES_A_FILE,
    **{DETECTION_KEYS[kind].encode(): trait for kind, trait in DETECTED.items()},
}


@dataclass(frozen=True)
class SegmentRows:
    """What the database holds for one segment, before it is decoded."""

    number: int
    digest: str
    numbers: bytes
    """JSON: four lists, of the rows' offsets, dates, handle ids and traits."""
    records: bytes
    """Each row's body or plain text, with `_BETWEEN_BODIES` between them."""
    checksums: AttachmentChecksums

    def summary(self, segment: Segment) -> Summary:
        dates = segment.dates
        return Summary(self.number, self.digest, len(dates), dates[0], dates[-1], *self.checksums)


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
    bundle = column("message", "balloon_bundle_id")
    payload = column("message", "payload_data")
    bubble = f"{bundle} || ifnull(length({payload}) || substr({payload}, 1, {_DIGESTED_PAYLOAD_BYTES}), '')"
    is_reaction = (
        f"{number_in('associated_message_type')} BETWEEN {REACTION_TYPES[0]} AND {REACTION_TYPES[-1]}"
    )
    is_unusual = f"ifnull({subject}, '') != '' OR ifnull({bundle}, '') != ''"
    # The last three values are read only so that the digest covers them.
    sql = f"""
        SELECT CAST(group_concat(ROWID - ?1) AS BLOB),
               CAST(group_concat({in_nanoseconds("date")}) AS BLOB),
               CAST(group_concat(CAST({number_in("handle_id")} AS INTEGER)) AS BLOB),
               CAST(group_concat({is_mine(db.schema)} + {Trait.REACTION:d} * ({is_reaction})
                                 + {_UNUSUAL} * ({is_unusual})) AS BLOB),
               CAST(group_concat(ifnull({body}, x'{_PLAIN_TEXT.hex()}' || ifnull({text}, '')),
                                 x'{_BETWEEN_BODIES.hex()}') AS BLOB),
               CAST(group_concat({text}) AS BLOB), CAST(group_concat({subject}) AS BLOB),
               CAST(group_concat({bubble}) AS BLOB)
        FROM message WHERE ROWID BETWEEN ?1 AND ?2"""
    values = [value or b"" for value in db.rows(sql, rowids_of(number))[0]]
    offsets, dates, handle_ids, traits, records, *_ = values
    if not offsets:
        return None
    checksums = read_checksums(db, number)
    digest = hash_bytes(f"{FORMAT} {number} {checksums} {list(map(hash_bytes, values))}")
    numbers = b"[[%b],[%b],[%b],[%b]]" % (offsets, dates, handle_ids, traits)
    return SegmentRows(number, f"{digest:016x}", numbers, records, checksums)


def build_segment(db: MessagesDb, rows: SegmentRows) -> Segment:
    """Decode a segment's rows. The few that the fast path cannot handle are read again, in full."""
    offsets, dates, handle_ids, traits = from_json(rows.numbers)
    records = rows.records.split(_BETWEEN_BODIES)
    if len(records) == len(offsets):
        for marker, trait in _TRAIT_MARKERS.items():
            for position in _records_containing(marker, rows.records):
                traits[position] |= int(trait)
    else:  # Some body contains the separator, so every row takes the slow path.
        records = [b""] * len(offsets)

    texts = [record[1:] if record[:1] == _PLAIN_TEXT else text_bytes(record) or b"" for record in records]
    _add_other_texts(db, rows.number, offsets, texts, traits)
    folded, is_changed, lost_characters = fold_texts(texts)
    for position in compress(range(len(offsets)), is_changed):
        traits[position] |= _NOT_LITERAL

    if dates != sorted(dates):
        in_date_order = itemgetter(*sorted(range(len(offsets)), key=dates.__getitem__))
        columns = (offsets, dates, handle_ids, traits, folded)
        offsets, dates, handle_ids, traits, folded = map(in_date_order, columns)
    trait_bytes = struct.pack(f"<{len(traits)}H", *traits)
    return Segment(
        rows.number,
        dates=array("q", dates),
        handle_ids=_narrow_array(handle_ids),
        starts=array("I", accumulate([len(text) + 1 for text in folded], initial=0)),
        offsets=shared_if_full(array("H", offsets)),
        traits=(trait_bytes[0::2], trait_bytes[1::2]),
        lost_characters=lost_characters,
        text=SEPARATOR.join([*folded, b""]).lower(),
    )


def _add_other_texts(
    db: MessagesDb, number: int, offsets: list[int], texts: list[bytes], traits: list[int]
) -> None:
    """Complete `texts` and `traits` for the rows that have attachments, or that need the slow path."""
    first_rowid, _ = rowids_of(number)
    attachments = read_attachments(db, number)
    slow_positions = {
        first_rowid + offsets[position]: position
        for position, text in enumerate(texts)
        if not text
        or traits[position] >= _UNUSUAL
        or (traits[position] >= _NAMES_A_FILE and first_rowid + offsets[position] not in attachments)
    }
    for rowid, files in attachments.items():
        position = bisect_left(offsets, rowid - first_rowid)
        if rowid in slow_positions or offsets[position : position + 1] != [rowid - first_rowid]:
            continue
        if any(file.user_info for file in files) and transcript_of(_NO_BODY, files):
            slow_positions[rowid] = position
        else:
            texts[position] += BETWEEN_TEXTS.join(["", *attachment_texts(files)]).encode()
            traits[position] = traits[position] & ~_NAMES_A_FILE | attachment_traits(files) | _NOT_LITERAL

    for message in read_searchable(db, messages_by_id(db, slow_positions)):
        position = slow_positions[message.row.id]
        all_texts = message.written_texts() + message.other_texts()
        texts[position] = BETWEEN_TEXTS.join(all_texts).encode(errors="replace")
        traits[position] = message.traits() | _NOT_LITERAL
        if message.split_from:
            traits[position] |= int(Trait.SPLIT_LINK)


def _narrow_array(numbers: list[int]) -> "array[int]":
    try:
        return array("H", numbers)
    except OverflowError:
        return array("q", numbers)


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
