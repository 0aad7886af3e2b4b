"""Decodes `attributedBody`: a message's text, with its styles, links, mentions and detected data."""

import codecs
import re
from dataclasses import dataclass
from typing import Any

from macwright.appdata.errors import DecodeError
from macwright.toolsets.messages.decode.foundation import AttributedString
from macwright.toolsets.messages.decode.typedstream import unarchive

PLACEHOLDER = "\ufffc"
"""Stands in the text where an attachment goes."""
MAX_PARSED_BYTES = 5_000_000

ATTACHMENT_KEY = "__kIMFileTransferGUIDAttributeName"
TRANSCRIPT_KEY = "IMAudioTranscription"
DETECTION_KEYS = {
    "address": "__kIMAddressAttributeName",
    "phone_number": "__kIMPhoneNumberAttributeName",
    "date": "__kIMCalendarEventAttributeName",
    "one_time_code": "__kIMOneTimeCodeAttributeName",
    "money": "__kIMMoneyAttributeName",
}
_STYLE_KEYS = {
    style: f"__kIMText{style.title()}AttributeName"
    for style in ("bold", "italic", "underline", "strikethrough")
}
_TEXT_EFFECTS = {
    4: "ripple",
    5: "big",
    6: "bloom",
    8: "nod",
    9: "shake",
    10: "jitter",
    11: "small",
    12: "explode",
}

# In a typedstream, the text is a length and then UTF-8, between these two markers.
_TEXT_START = b"\x84\x01+"
_TEXT_END = b"\x86\x84\x02iI"
_LENGTH_FIELD_BYTES = {b"\x81": 3, b"\x82": 5}
"""The size of a length that starts with one of these tags. Any other length is one byte."""
_BODY_END = b"\x86\x86\x86"
# Matches any attribute but the two that ordinary text has. A body with no match needs no parsing.
_NOTABLE_ATTRIBUTE = re.compile(rb"IM(?!MessagePartAttr|BaseWritingDirectionAttr)")
_WEB_LINK = re.compile(r"https?://[^\s<>\"“”\ufffc]*[^\s<>\"“”\ufffc.,;:!?)\]'’。，]", re.IGNORECASE)


@dataclass(frozen=True)
class Span:
    """A stretch of the text that has attributes. Offsets count characters, as Python does."""

    start: int
    end: int
    styles: tuple[str, ...] = ()
    link: str | None = None
    mention: str | None = None
    detected: str | None = None
    attachment_guid: str | None = None
    transcript: str | None = None


@dataclass(frozen=True)
class Body:
    """A message's text, and the spans of it that have attributes."""

    text: str
    spans: tuple[Span, ...] = ()
    damaged: bool = False
    """The blob could not be parsed, so the text is whatever could be recovered."""

    def web_links(self) -> list[str]:
        marked = [span.link for span in self.spans if span.link and "://" in span.link]
        # Messages marks no links in older SMS rows.
        return list(dict.fromkeys(marked or _WEB_LINK.findall(self.text)))

    def stretches(self, field: str) -> list[tuple[int, int, Any]]:
        """The start, end and value of each span that sets this field, with equal neighbours joined."""
        found: list[tuple[int, int, Any]] = []
        for span in self.spans:
            value = getattr(span, field)
            if not value:
                continue
            start = span.start
            if found and found[-1][1:] == (start, value):
                start = found.pop()[0]
            found.append((start, span.end, value))
        return found


def text_bytes(blob: bytes) -> bytes | None:
    """A body's UTF-8 text, found without parsing the rest. None if only `decode_body` can read it.

    This runs for every row of the index, so the tags are literals: 0x81 and 0x82 start a length of two and
    of four bytes, and 0x86 ends the string.
    """
    rest = blob.partition(_TEXT_START)[2]
    try:
        length = rest[0]
        start = 1
        if 0x81 <= length <= 0x82:
            start = 3 if length == 0x81 else 5
            length = int.from_bytes(rest[1:start], "little")
        end = start + length
        return rest[start:end] if rest[end] == 0x86 else None
    except IndexError:
        return None


def decode_body(blob: bytes | None, text_column: str | None = None) -> Body:
    """Decode a body. It never fails: a bad blob gives a `damaged` body with any text that is left."""
    if not blob:
        return Body(text_column or "")
    body = _decode_blob(blob)
    # The blob is preferred because an edit always rewrites it, unless the column has more to offer.
    if text_column and (not body.text or (body.damaged and text_bytes(blob) is None)):
        return Body(text_column, damaged=body.damaged)
    return body


def _decode_blob(blob: bytes) -> Body:
    if blob.startswith(codecs.BOM_UTF16_LE):
        return Body(blob.decode("utf-16", errors="replace"))
    quick_text = text_bytes(blob)
    if quick_text is not None:
        attributes_at = blob.find(_TEXT_START) + len(quick_text)
        is_plain = blob.endswith(_BODY_END) and not _NOTABLE_ATTRIBUTE.search(blob, attributes_at)
        if is_plain or len(blob) > MAX_PARSED_BYTES:
            return Body(quick_text.decode(errors="replace"))
    try:
        match unarchive(blob[:MAX_PARSED_BYTES]):
            case [AttributedString() as string, *_]:
                return Body(string.text, _spans(string))
            case [str() as text, *_]:
                return Body(text)
    except DecodeError:
        pass
    recovered = _salvage(blob) if quick_text is None else quick_text
    return Body(recovered.decode(errors="replace"), damaged=True)


def _salvage(blob: bytes) -> bytes:
    """The text of a body that was cut short, or whose length field is wrong."""
    _, found, rest = blob.partition(_TEXT_START)
    if not found:
        return b""
    length_width = _LENGTH_FIELD_BYTES.get(rest[:1], 1)
    text, _, _ = rest[length_width:].partition(_TEXT_END)
    return text.decode(errors="ignore").encode()


def _spans(string: AttributedString) -> tuple[Span, ...]:
    # Runs are measured in UTF-16 units, in which most emoji count twice.
    utf16 = string.text.encode("utf-16-le")
    spans = []
    start = 0
    start_byte = 0
    for run in string.runs:
        end_byte = start_byte + 2 * run.utf16_length
        end = start + len(utf16[start_byte:end_byte].decode("utf-16-le", errors="ignore"))
        if end > start:
            span = _span(start, end, run.attributes)
            if span != Span(start, end):
                spans.append(span)
        start = end
        start_byte = end_byte
    return tuple(spans)


def _span(start: int, end: int, attributes: dict[Any, Any]) -> Span:
    def text(key: str) -> str | None:
        value = attributes.get(key)
        return value if isinstance(value, str) else None

    styles = [style for style, key in _STYLE_KEYS.items() if attributes.get(key)]
    effect = attributes.get("__kIMTextEffectAttributeName")
    if isinstance(effect, int):
        styles.append(_TEXT_EFFECTS.get(effect, "animated"))
    return Span(
        start,
        end,
        styles=tuple(styles),
        link=text("__kIMLinkAttributeName"),
        mention=text("__kIMMentionConfirmedMention"),
        detected=next((kind for kind, key in DETECTION_KEYS.items() if key in attributes), None),
        attachment_guid=text(ATTACHMENT_KEY),
        transcript=text(TRANSCRIPT_KEY),
    )
