"""Mail's message file: a line with a byte count, that many bytes of MIME, and a property list."""

import re
from typing import NamedTuple

from macwright.appdata.errors import DecodeError
from macwright.toolsets.mail.mime.parts import MAX_DEPTH, MAX_PARTS, Part, parse_message, starts_with_header

_BYTE_COUNT = re.compile(rb"(?:\xef\xbb\xbf)?[ \t]*(\d{1,12})[ \t\r]*\n")
_PROPERTY_LIST = re.compile(rb"<\?xml[^>]*>\s*<(?:!DOCTYPE )?plist")


class Emlx(NamedTuple):
    """The message in a file."""

    root: Part
    damage: str | None
    """Why only some of it could be read."""


def parse_emlx(content: bytes) -> Emlx:
    """Raises DecodeError if none of it can be read."""
    count = _BYTE_COUNT.match(content)
    if not count or not starts_with_header(content, count.end(), len(content)):
        raise DecodeError("it is not a message file" if content else "it is empty")
    damage = None
    end = count.end() + int(count[1])
    # The count is wrong in a file that was edited, so the property list is the better sign of the end.
    trailer = content.rfind(b"<?xml", count.end())
    if trailer >= 0 and _PROPERTY_LIST.match(content, trailer):
        end = trailer
    elif end > len(content):
        damage = "its end is missing"
    root, is_cut = parse_message(content, count.end(), min(end, len(content)))
    if is_cut:
        damage = f"it has over {MAX_PARTS:,} parts, or nests them over {MAX_DEPTH} deep"
    return Emlx(root, damage)
