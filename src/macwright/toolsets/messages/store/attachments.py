"""Rows of the `attachment` table, and the files that they name."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from macwright.appdata.errors import DecodeError
from macwright.appdata.plists import dig_text, load_plist
from macwright.core.errors import ToolError
from macwright.macos.permissions import full_disk_access_denied
from macwright.toolsets.messages.decode.body import Body
from macwright.toolsets.messages.store.schema import CHAT_DB, RowId
from macwright.toolsets.messages.store.source import MessagesDb

_TRANSCRIPT_KEY = "audio-transcription"


class AttachmentRow(NamedTuple):
    """A row of `attachment`. Fields are named for their columns."""

    id: RowId
    guid: str
    filename: str | None
    transfer_name: str | None
    mime_type: str | None
    total_bytes: int
    is_sticker: int
    hide_attachment: int
    user_info: bytes | None
    emoji_image_short_description: str | None

    @property
    def name(self) -> str:
        return self.transfer_name or PurePosixPath(self.filename or "").name

    @property
    def is_shown(self) -> bool:
        """False for the pictures inside a link preview, which are stored as attachments too."""
        return not self.hide_attachment and not self.name.endswith(".pluginPayloadAttachment")


def transcript_of(body: Body, attachments: Iterable[AttachmentRow]) -> str | None:
    """The transcript of an audio message, which may be in its body or in its attachment's `user_info`."""
    found = [span.transcript for span in body.spans]
    for attachment in attachments:
        if attachment.user_info and _TRANSCRIPT_KEY.encode() in attachment.user_info:
            try:
                found.append(dig_text(load_plist(attachment.user_info), _TRANSCRIPT_KEY))
            except DecodeError:
                continue
    return "\n".join(dict.fromkeys(filter(None, found))) or None


def attachments_of(db: MessagesDb, message_ids: Iterable[int]) -> defaultdict[int, list[AttachmentRow]]:
    """The attachments of each message, by the message's id."""
    sql = f"""SELECT link.message_id, {db.schema.select_list("attachment", AttachmentRow)}
              FROM message_attachment_join AS link JOIN attachment ON attachment.ROWID = link.attachment_id
              WHERE link.message_id IN (?) ORDER BY attachment.ROWID"""
    found = defaultdict(list)
    for message_id, *fields in db.rows_among(sql, message_ids):
        found[message_id].append(AttachmentRow._make(fields))
    return found


def unlinked_attachments(db: MessagesDb, body: Body, linked: Iterable[AttachmentRow]) -> list[AttachmentRow]:
    """The attachments that a body names, but that `message_attachment_join` does not give its message."""
    guids = {span.attachment_guid for span in body.spans} - {None, *(each.guid for each in linked)}
    sql = f"SELECT {db.schema.select_list('attachment', AttachmentRow)} FROM attachment WHERE guid IN (?)"
    return list(map(AttachmentRow._make, db.rows_among(sql, guids)))


def find_attachment(db: MessagesDb, attachment_id: int) -> tuple[AttachmentRow, Path]:
    """An attachment's row and file. It fails unless the file is on disk, in Messages' own folders."""
    sql = f"SELECT {db.schema.select_list('attachment', AttachmentRow)} FROM attachment WHERE ROWID = ?"
    rows = db.rows(sql, [attachment_id])
    if not rows:
        cause = f"There is no attachment {attachment_id}."
        raise ToolError("not_found", cause, "Use an `id` from a message's `attachments`.")
    row = AttachmentRow._make(rows[0])
    try:
        if row.filename:
            path = db.file.attachment_file(row.filename)
            if path.is_dir() or _has_content(path, row):  # A package, such as Plan.pages, is a folder.
                return row, path
    except PermissionError:
        raise full_disk_access_denied(db.file.attachments_folder, CHAT_DB.app) from None
    raise ToolError(
        "not_found",
        f"The file of attachment {attachment_id} ({row.name or 'no name'}) is not on this disk.",
        "It may be only in iCloud: open the chat in Messages to download it. A copied database needs its "
        "Attachments folder beside it.",
    )


def _has_content(path: Path, row: AttachmentRow) -> bool:
    """An empty file does not count, unless it was empty when it was sent."""
    return path.is_file() and (path.stat().st_size > 0 or not row.total_bytes)
