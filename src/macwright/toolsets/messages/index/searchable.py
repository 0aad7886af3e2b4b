"""The text and traits of a message that a search compares. The index and the final check share them."""

import unicodedata
from collections.abc import Sequence
from enum import IntFlag

from macwright.toolsets.messages.decode.body import Body
from macwright.toolsets.messages.store.attachments import AttachmentRow, transcript_of
from macwright.toolsets.messages.store.messages import MessageRow

SEPARATOR = b"\xff"
"""Never occurs in UTF-8, so no query can match across it."""


class Trait(IntFlag):
    """A yes-or-no fact about a message that a search can filter on. One byte holds them all."""

    FROM_ME = 1
    REACTION = 2
    LINK = 4
    ADDRESS = 8
    PHONE_NUMBER = 16
    DATE = 32
    ATTACHMENT = 64


DETECTED = {"address": Trait.ADDRESS, "phone_number": Trait.PHONE_NUMBER, "date": Trait.DATE}
"""The trait for each kind of thing that Messages detects in a text."""


def fold(text: str) -> bytes:
    """The form in which two texts are compared: one letter case, and one Unicode normal form."""
    folded = unicodedata.normalize("NFC", unicodedata.normalize("NFC", text).casefold())
    return folded.encode(errors="replace")


def searchable_text(row: MessageRow, body: Body, attachments: Sequence[AttachmentRow]) -> bytes:
    """A message's text, subject and transcript, folded and joined."""
    texts = (body.text, row.subject, transcript_of(body, attachments))
    return SEPARATOR.join(fold(text) for text in texts if text)


def traits_of(row: MessageRow, body: Body, attachments: Sequence[AttachmentRow]) -> int:
    """A message's `Trait` bits."""
    traits = {DETECTED.get(span.detected or "", 0) for span in body.spans}
    if row.is_from_me:
        traits.add(Trait.FROM_ME)
    if row.is_reaction:
        traits.add(Trait.REACTION)
    if body.web_links():
        traits.add(Trait.LINK)
    if any(attachment.is_shown for attachment in attachments):
        traits.add(Trait.ATTACHMENT)
    return sum(traits)  # Much faster than `|`, which makes a new flag each time.
