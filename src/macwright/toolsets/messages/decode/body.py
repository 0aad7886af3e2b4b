"""A message's body: its text, and what Messages knows about stretches of it."""

import codecs
import re
from dataclasses import dataclass, replace
from typing import Any

from macwright.appdata.errors import DecodeError
from macwright.toolsets.messages.decode.foundation import AttributedString
from macwright.toolsets.messages.decode.typedstream import unarchive

PLACEHOLDER = "\ufffc"
"""Stands in the text where an attachment goes."""
MAX_PARSED_BYTES = 5_000_000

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

_TEXT_START = b"\x84\x01+"
_TEXT_END = b"\x86\x84\x02iI"
_TELLING_KEY = re.compile(rb"IM(?!MessagePartAttr|BaseWritingDirectionAttr)")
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
    text: str
    spans: tuple[Span, ...] = ()
    damaged: bool = False

    def web_links(self) -> list[str]:
        marked = [span.link for span in self.spans if span.link and "://" in span.link]
        # Messages marks no links in older SMS rows.
        return list(dict.fromkeys(marked or _WEB_LINK.findall(self.text)))

    def stretches(self, field: str) -> list[tuple[int, int, Any]]:
        """Start, end and value wherever a field of `Span` is set, with equal neighbours joined."""
        found: list[tuple[int, int, Any]] = []
        for span in self.spans:
            if value := getattr(span, field):
                continues = found and found[-1][1:] == (span.start, value)
                found.append((found.pop()[0] if continues else span.start, span.end, value))
        return found


def text_bytes(blob: bytes) -> bytes | None:
    """The fast path: a body's UTF-8 text without parsing the rest. None if it takes `decode_body`."""
    rest = blob.partition(_TEXT_START)[2]
    try:
        length, start = rest[0], 1
        if 0x81 <= length <= 0x82:
            start = 3 if length == 0x81 else 5
            length = int.from_bytes(rest[1:start], "little")
        end = start + length
        return rest[start:end] if rest[end] == 0x86 else None
    except IndexError:
        return None


def decode_body(blob: bytes | None, text_column: str | None = None) -> Body:
    """Never fails: what cannot be read is marked, and keeps whatever text can be saved."""
    if not blob:
        return Body(text_column or "")
    body = _decode(blob)
    # The blob is preferred because an edit always rewrites it, unless the column has more to offer.
    if text_column and (not body.text or (body.damaged and text_bytes(blob) is None)):
        return Body(text_column, damaged=body.damaged)
    return body


def _decode(blob: bytes) -> Body:
    if blob.startswith(codecs.BOM_UTF16_LE):
        return Body(blob.decode("utf-16", errors="replace"))
    quick = text_bytes(blob)
    if quick is not None:
        attributes_at = blob.find(_TEXT_START) + len(quick)
        is_plain = blob.endswith(b"\x86\x86\x86") and not _TELLING_KEY.search(blob, attributes_at)
        if is_plain or len(blob) > MAX_PARSED_BYTES:
            return Body(quick.decode(errors="replace"))
    try:
        match unarchive(blob[:MAX_PARSED_BYTES]):
            case [AttributedString() as string, *_]:
                return Body(string.text, _spans(string))
            case [str() as text, *_]:
                return Body(text)
    except DecodeError:
        pass
    return Body((_salvage(blob) if quick is None else quick).decode(errors="replace"), damaged=True)


def _salvage(blob: bytes) -> bytes:
    """The text of a body that was cut short, or whose length field is wrong."""
    _, found, rest = blob.partition(_TEXT_START)
    if not found:
        return b""
    length_width = {b"\x81": 3, b"\x82": 5}.get(rest[:1], 1)
    return rest[length_width:].partition(_TEXT_END)[0].decode(errors="ignore").encode()


def _spans(string: AttributedString) -> tuple[Span, ...]:
    # Runs are measured in UTF-16 units, in which most emoji count twice.
    units = string.text.encode("utf-16-le")
    spans, unit, start = [], 0, 0
    for run in string.runs:
        stretch = units[2 * unit : 2 * (unit + run.utf16_length)]
        end = start + len(stretch.decode("utf-16-le", errors="ignore"))
        if end > start and (span := _span(run.attributes)) != _PLAIN:
            spans.append(replace(span, start=start, end=end))
        unit, start = unit + run.utf16_length, end
    return tuple(spans)


_PLAIN = Span(0, 0)


def _span(attributes: dict[Any, Any]) -> Span:
    def text(key: str) -> str | None:
        value = attributes.get(key)
        return value if isinstance(value, str) else None

    styles = [style for style, key in _STYLE_KEYS.items() if attributes.get(key)]
    if isinstance(effect := attributes.get("__kIMTextEffectAttributeName"), int):
        styles.append(_TEXT_EFFECTS.get(effect, "animated"))
    return replace(
        _PLAIN,
        styles=tuple(styles),
        link=text("__kIMLinkAttributeName"),
        mention=text("__kIMMentionConfirmedMention"),
        detected=next((kind for kind, key in DETECTION_KEYS.items() if key in attributes), None),
        attachment_guid=text("__kIMFileTransferGUIDAttributeName"),
        transcript=text(TRANSCRIPT_KEY),
    )
