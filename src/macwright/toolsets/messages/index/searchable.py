"""What a search looks at in a message. The index and the final check both go through here."""

import unicodedata
from collections.abc import Sequence
from enum import IntFlag

from macwright.toolsets.messages.decode.body import Body
from macwright.toolsets.messages.store.attachments import AttachmentRow, transcript_of
from macwright.toolsets.messages.store.messages import MessageRow

SEPARATOR = b"\xff"
"""Never occurs in UTF-8, so no query can match across it."""


class Trait(IntFlag):
    FROM_ME = 1
    REACTION = 2
    LINK = 4
    ADDRESS = 8
    PHONE_NUMBER = 16
    DATE = 32
    ATTACHMENT = 64


DETECTED = {"address": Trait.ADDRESS, "phone_number": Trait.PHONE_NUMBER, "date": Trait.DATE}


def fold(text: str) -> bytes:
    """The form in which two texts are compared: one letter case, and one Unicode normal form."""
    folded = unicodedata.normalize("NFC", unicodedata.normalize("NFC", text).casefold())
    return folded.encode(errors="replace")


def searchable_text(row: MessageRow, body: Body, attachments: Sequence[AttachmentRow]) -> bytes:
    texts = (body.text, row.subject, transcript_of(body, attachments))
    return SEPARATOR.join(fold(text) for text in texts if text)


def traits_of(row: MessageRow, body: Body, attachments: Sequence[AttachmentRow]) -> int:
    traits = [DETECTED.get(span.detected or "", 0) for span in body.spans]
    traits += [Trait.FROM_ME] if row.is_from_me else []
    traits += [Trait.REACTION] if row.is_reaction else []
    traits += [Trait.LINK] if body.web_links() else []
    traits += [Trait.ATTACHMENT] if any(attachment.is_shown for attachment in attachments) else []
    return sum(set(traits))
