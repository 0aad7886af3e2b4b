"""The texts and traits of a message that a search compares. The index and the final check share them."""

import unicodedata
from collections.abc import Sequence
from enum import IntFlag
from typing import NamedTuple

from macwright.appdata.errors import DecodeError
from macwright.toolsets.messages.decode.balloons import decode_card, decode_poll, is_poll
from macwright.toolsets.messages.decode.body import Body
from macwright.toolsets.messages.store.attachments import (
    AttachmentRow,
    attachments_of,
    transcript_of,
    unlinked_attachments,
)
from macwright.toolsets.messages.store.messages import MessageRow
from macwright.toolsets.messages.store.polls import is_poll_update
from macwright.toolsets.messages.store.source import MessagesDb
from macwright.toolsets.messages.store.split_messages import texts_before

SEPARATOR = b"\xff"
"""Follows each message in the index. It never occurs in UTF-8, so no search can match across it."""
BETWEEN_TEXTS = "\0"
"""Joins the texts of one message in the index. No term of `words` can hold it."""


class Trait(IntFlag):
    """A yes-or-no fact about a message that a search can filter on. Two bytes hold them all."""

    FROM_ME = 1
    REACTION = 2
    LINK = 4
    ADDRESS = 8
    PHONE_NUMBER = 16
    DATE = 32
    POLL_UPDATE = 64
    NOT_LITERAL = 128
    """Only in the index. The entry lost an accent or gained a file's name, so it cannot settle a `query`."""
    ATTACHMENT = 256
    PHOTO = 512
    VIDEO = 1024
    AUDIO = 2048
    PDF = 4096
    SPLIT_LINK = 8192
    """Only in the index. A link that is shown as part of the text before it, so the two count as one hit."""


DETECTED = {"address": Trait.ADDRESS, "phone_number": Trait.PHONE_NUMBER, "date": Trait.DATE}
"""The trait for each kind of thing that Messages detects in a text."""

_KIND_BY_MEDIA_TYPE = {"image": Trait.PHOTO, "video": Trait.VIDEO, "audio": Trait.AUDIO}
# Some rows have no MIME type, such as those of audio messages.
_KIND_BY_EXTENSION = {
    **dict.fromkeys(("jpg", "jpeg", "png", "gif", "heic", "heif", "tiff", "webp", "dng"), Trait.PHOTO),
    **dict.fromkeys(("mov", "mp4", "m4v", "3gp"), Trait.VIDEO),
    **dict.fromkeys(("caf", "m4a", "mp3", "amr", "wav", "aac", "opus"), Trait.AUDIO),
    "pdf": Trait.PDF,
}


def literal_form(text: str) -> str:
    """The form in which `query` is compared with a text: one letter case, and one Unicode normal form."""
    return unicodedata.normalize("NFC", unicodedata.normalize("NFC", text).casefold())


class Searchable(NamedTuple):
    """What a search compares of one row."""

    row: MessageRow
    body: Body
    attachments: list[AttachmentRow]
    split_from: MessageRow | None
    """The text that this link was split off. The two are one message, so the link's row has its words too."""

    def written_texts(self) -> list[str]:
        """What both `query` and `words` search: the text, subject and transcript."""
        texts = [self.body.text, self.row.subject]
        if self.attachments or self.body.spans:
            texts.append(transcript_of(self.body, self.attachments))
        if self.split_from:
            texts += [self.split_from.decode_body().text, self.split_from.subject]
        return [text for text in texts if text]

    def other_texts(self) -> list[str]:
        """What only `words` searches."""
        return attachment_texts(self.attachments) + _bubble_texts(self.row)

    def traits(self) -> int:
        traits = {DETECTED.get(span.detected or "", 0) for span in self.body.spans}
        if self.row.is_mine:
            traits.add(Trait.FROM_ME)
        if self.row.is_reaction:
            traits.add(Trait.REACTION)
        if self.row.balloon_bundle_id and is_poll_update(self.row):
            traits.add(Trait.POLL_UPDATE)
        if self.body.web_links():
            traits.add(Trait.LINK)
        # Much faster than `|`, which makes a new flag.
        return sum(traits) + attachment_traits(self.attachments)


def read_searchable(db: MessagesDb, rows: Sequence[MessageRow]) -> list[Searchable]:
    """Complete each row with what a result shows on it."""
    linked = attachments_of(db, (row.id for row in rows))
    split_from = texts_before(db, rows)
    completed = []
    for row in rows:
        body = row.decode_body()
        attachments = linked[row.id]
        if body.spans and not attachments:
            attachments = unlinked_attachments(db, body, linked=())
        completed.append(Searchable(row, body, attachments, split_from.get(row.id)))
    return completed


def attachment_texts(attachments: Sequence[AttachmentRow]) -> list[str]:
    """The names of the attachments, and the descriptions of Genmoji."""
    shown = (attachment for attachment in attachments if attachment.is_shown)
    return [text for file in shown for text in (file.name, file.emoji_image_short_description) if text]


def _bubble_texts(row: MessageRow) -> list[str]:
    """What a link preview, a poll or another app's bubble says."""
    if not row.balloon_bundle_id:
        return []
    texts: list[str | None] = []
    try:
        if is_poll(row.balloon_bundle_id):
            poll = decode_poll(row.payload_data)
            texts = [poll.title, *poll.options.values()]
        elif (card := decode_card(row.balloon_bundle_id, row.payload_data)) and card.kind != "unsupported":
            texts = [card.source, card.title, card.summary, card.url]
    except DecodeError:
        return []
    return [text for text in texts if text]


def attachment_traits(attachments: Sequence[AttachmentRow]) -> int:
    kinds = {_kind_of(attachment) for attachment in attachments if attachment.is_shown}
    return sum(kinds, Trait.ATTACHMENT) if kinds else 0


def _kind_of(attachment: AttachmentRow) -> int:
    if attachment.is_sticker:
        return 0
    if attachment.mime_type == "application/pdf":
        return Trait.PDF
    if kind := _KIND_BY_MEDIA_TYPE.get((attachment.mime_type or "").partition("/")[0]):
        return kind
    return _KIND_BY_EXTENSION.get(attachment.name.rpartition(".")[2].lower(), 0)
