"""Parsing a row of a chat into a message, a time or a notice."""

import re
from dataclasses import dataclass
from datetime import date
from typing import Literal

from PIL.Image import Image

from macwright.toolsets.wechat.parsing.labels import Labels
from macwright.toolsets.wechat.parsing.pages import Row
from macwright.toolsets.wechat.parsing.pixels import Sender
from macwright.toolsets.wechat.parsing.times import LabelTime, parse_time_label

EntryKind = Literal["message", "timestamp", "system"]
PICTURE_MEDIA = ("image", "video", "sticker")
_ONE_LINE_MEDIA = ("voice", "call")
_MIN_CARD_POINTS = 96
"""A row with one typed line is shorter than this, even under a sender's name."""


@dataclass
class ChatEntry:
    """One row of a chat. The sender, their name and the picture are filled in later, from pixels."""

    kind: EntryKind
    text: str
    media: str | None = None
    when: LabelTime | None = None
    sender: Sender = "UNKNOWN"
    sender_name: str | None = None
    picture: Image | None = None


def parse_entry(row: Row, labels: Labels, today: date) -> ChatEntry:
    # By identifier before text, since a person can type "12:30".
    if row.identifier in labels["identifiers.message"]:
        return ChatEntry("message", row.text, _media_kind(row, labels))
    when = parse_time_label(row.text, labels, today)
    return ChatEntry("timestamp" if when else "system", row.text, when=when)


def _media_kind(row: Row, labels: Labels) -> str | None:
    """The first kind under [media] in labels.toml that the row's text and height both allow."""
    for key, patterns in labels.items():
        section, _, media = key.partition(".")
        is_possible = section == "media" and (media in _ONE_LINE_MEDIA or row.height >= _MIN_CARD_POINTS)
        if is_possible and any(re.fullmatch(pattern, row.text, re.DOTALL) for pattern in patterns):
            return media
    return None
