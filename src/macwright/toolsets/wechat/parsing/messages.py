"""What a row of a chat is."""

import re
from dataclasses import dataclass
from datetime import date
from typing import Literal

from PIL.Image import Image

from macwright.toolsets.wechat.parsing.labels import Labels
from macwright.toolsets.wechat.parsing.pages import Row
from macwright.toolsets.wechat.parsing.pixels import Sender
from macwright.toolsets.wechat.parsing.times import When, parse_when

EntryKind = Literal["message", "timestamp", "system"]
PICTURES = ("image", "video", "sticker")
_ONE_LINE_MEDIA = ("voice", "call")
_LEAST_CARD_POINTS = 96
"""A row with one typed line is lower than this, even under a sender's name."""


@dataclass
class ChatEntry:
    kind: EntryKind
    text: str
    media: str | None = None
    when: When | None = None
    sender: Sender = "UNKNOWN"
    sender_name: str | None = None
    picture: Image | None = None


def parse_entry(row: Row, labels: Labels, today: date) -> ChatEntry:
    # By identifier before text, since a person can type "12:30".
    if row.identifier in labels["identifiers.message"]:
        return ChatEntry("message", row.text, _media(row, labels))
    when = parse_when(row.text, labels, today)
    return ChatEntry("timestamp" if when else "system", row.text, when=when)


def _media(row: Row, labels: Labels) -> str | None:
    for key, patterns in labels.items():
        section, _, media = key.partition(".")
        may_be = section == "media" and (media in _ONE_LINE_MEDIA or row.height >= _LEAST_CARD_POINTS)
        if may_be and any(re.fullmatch(pattern, row.text, re.DOTALL) for pattern in patterns):
            return media
    return None
