"""The attachments of a segment's messages, and how a change to them is noticed.

They are in tables of their own, and can arrive, be renamed or go while their message's row stays as it is.
"""

import json
import zlib
from collections.abc import Collection, Mapping
from typing import NamedTuple

from macwright.toolsets.messages.index.segment import ROWIDS_PER_SEGMENT, Summary, rowids_of
from macwright.toolsets.messages.store.attachments import AttachmentRow
from macwright.toolsets.messages.store.source import MessagesDb

_LINKS_CHECKSUM = "CAST(total((message_id % 65521 + 1) * (attachment_id % 65521 + 1)) AS INTEGER)"
_MAX_RANGES = 200
"""With more ranges of ROWIDs than this to look up, every segment's attachments are compared instead."""


class AttachmentChecksums(NamedTuple):
    """Shows whether the attachments of one segment's messages have changed."""

    attachments: int
    links: int
    """Covers only which attachment belongs to which message, so SQLite can work it out from an index."""


def read_checksums(db: MessagesDb, number: int) -> AttachmentChecksums:
    # One row, since a reader thread would wait for the GIL after each.
    _, *columns = AttachmentRow._fields
    values = " || ".join(f"quote({db.schema.column('attachment', column)})" for column in columns)
    sql = f"""SELECT CAST(group_concat({values}) AS BLOB), {_LINKS_CHECKSUM}
              FROM message_attachment_join LEFT JOIN attachment ON attachment.ROWID = attachment_id
              WHERE message_id BETWEEN ? AND ?"""
    attachments, links = db.rows(sql, rowids_of(number))[0]
    return AttachmentChecksums(zlib.crc32(attachments or b""), links)


def read_attachments(db: MessagesDb, number: int) -> dict[int, list[AttachmentRow]]:
    """The attachments of a segment's messages, by the message's id."""
    sql = f"""SELECT link.message_id, {db.schema.select_list("attachment", AttachmentRow)}
              FROM message_attachment_join AS link JOIN attachment ON attachment.ROWID = link.attachment_id
              WHERE link.message_id BETWEEN ? AND ? ORDER BY link.message_id, link.attachment_id"""
    by_message: dict[int, list[AttachmentRow]] = {}
    for row in db.rows(sql, rowids_of(number)):
        by_message.setdefault(row[0], []).append(AttachmentRow._make(row[1:]))
    return by_message


def segments_with_changed_attachments(
    db: MessagesDb, summaries: Mapping[int, Summary], touched: Collection[range]
) -> set[int]:
    """`touched` has the ROWIDs that were written to, in any table. Here they are taken as attachments'."""
    if not touched:
        return set()
    sql = f"""SELECT value, (SELECT {_LINKS_CHECKSUM} FROM message_attachment_join
                             WHERE message_id BETWEEN value * ?2 AND value * ?2 + (?2 - 1))
              FROM json_each(?1)"""
    checksums = db.rows(sql, [json.dumps(list(summaries)), ROWIDS_PER_SEGMENT])
    changed = {number for number, checksum in checksums if checksum != summaries[number].links_checksum}
    for number in _segments_holding(db, touched, summaries.keys()) - changed:
        if read_checksums(db, number).attachments != summaries[number].attachments_checksum:
            changed.add(number)
    return changed


def _segments_holding(
    db: MessagesDb, attachment_ids: Collection[range], numbers: Collection[int]
) -> set[int]:
    if len(attachment_ids) > _MAX_RANGES:
        return set(numbers)
    in_ranges = " OR ".join(f"attachment_id BETWEEN {ids.start} AND {ids.stop}" for ids in attachment_ids)
    links = db.rows(f"SELECT CAST(message_id AS INTEGER) FROM message_attachment_join WHERE {in_ranges}")
    return {(message_id or 0) // ROWIDS_PER_SEGMENT for (message_id,) in links}.intersection(numbers)
