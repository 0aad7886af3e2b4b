"""A note's body: one text, and runs that give each stretch of it a style."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal, NamedTuple

from macwright.appdata.errors import DecodeError
from macwright.appdata.notes.protobuf import Message, first_blob, open_document, read_varint

PLACEHOLDER = "\ufffc"
"""Stands in the text where an attachment is."""
TABLE = "com.apple.notes.table"
WEB_LINK = "public.url"
INLINE = "com.apple.notes.inlinetextattachment"
"""How the type of an attachment starts if it is shown as text: a tag, a mention, a link or a sum."""
TAG = f"{INLINE}.hashtag"
NOTE_LINK = f"{INLINE}.link"
MAX_PARAGRAPHS = 200_000
MAX_RUNS = 200_000

Kind = Literal["body", "title", "heading", "subheading", "code", "bullet", "number", "checklist"]
Feature = Literal["links", "ticks", "tags", "tables", "attachments"]

_TEXT = 2
_RUNS = 5
_KINDS: dict[int, Kind] = {
    0: "title",
    1: "heading",
    2: "subheading",
    4: "code",
    100: "bullet",
    101: "bullet",  # Shown with a dash.
    102: "number",
    103: "checklist",
}
_FEATURES: dict[str, Feature] = {TABLE: "tables", TAG: "tags", NOTE_LINK: "links", WEB_LINK: "links"}
_BOLD = 1
_ITALIC = 2
_LOW_SURROGATES = range(0xDC, 0xE0)
"""The high byte of the second half of a UTF-16 pair."""
_LINK_FIELD = re.compile(rb"\x4a(?=[\x80-\xff]?[\x00-\x7f](?:https?://|mailto:|tel:))")


class Layout(NamedTuple):
    """The style of a whole paragraph."""

    kind: Kind = "body"
    indent: int = 0
    is_ticked: bool = False
    is_quoted: bool = False
    first_number: int = 1
    """Where a numbered list starts, if this is its first item."""


class Style(NamedTuple):
    """The style of some characters. Colours, fonts and underlining are not kept."""

    is_bold: bool = False
    is_italic: bool = False
    is_struck: bool = False
    is_highlighted: bool = False
    baseline: int = 0
    """Above zero for a superscript, and below for a subscript."""


class Reference(NamedTuple):
    """An attachment, as the text names it."""

    identifier: str
    type: str


class Span(NamedTuple):
    """A stretch of one paragraph that has one style."""

    text: str
    style: Style = Style()
    link: str = ""
    attachment: Reference | None = None


@dataclass(frozen=True)
class Paragraph:
    """The text up to a line feed, which is left out."""

    layout: Layout
    spans: list[Span] = field(default_factory=list)


@dataclass(frozen=True)
class Body:
    """The content of a note, or of a table's cell."""

    paragraphs: list[Paragraph]

    @property
    def text(self) -> str:
        """What scripting calls the plain text."""
        return "\n".join("".join(span.text for span in each.spans) for each in self.paragraphs)

    @property
    def features(self) -> frozenset[Feature]:
        """What it holds that scripting's HTML loses. `ticks` is a checklist, whether or not any is ticked."""
        found: set[Feature] = set()
        for paragraph in self.paragraphs:
            if paragraph.layout.kind == "checklist":
                found.add("ticks")
            for span in paragraph.spans:
                if span.link:
                    found.add("links")
                if span.attachment:
                    found.add(_FEATURES.get(span.attachment.type, "attachments"))
        return frozenset(found)


class SkimmedBody:
    """What a search needs of a body. It does not decode the runs, which take most of the time."""

    def __init__(self, blob: bytes) -> None:
        self._content = open_document(blob)
        encoded = first_blob(self._content, _TEXT)
        self.text = encoded.decode(errors="replace")
        self._text_size = len(encoded)

    def position_of(self, identifier: str) -> int:
        """A number that puts attachments in the order of the text, or -1 for one that is not in it."""
        return self._content.find(identifier.encode()) if identifier else -1

    def links(self) -> list[str]:
        """The web, mail and phone addresses that its words lead to."""
        found = []
        for key in _LINK_FIELD.finditer(self._content, self._text_size):
            length, start = read_varint(self._content, key.end())
            found.append(self._content[start : start + length].decode(errors="replace"))
        return list(dict.fromkeys(found))


class _Run(NamedTuple):
    layout: Layout = Layout()
    style: Style = Style()
    link: str = ""
    attachment: Reference | None = None


def decode_body(blob: bytes) -> Body:
    """Decode `ZICNOTEDATA.ZDATA`. A locked note's is ciphertext, and raises `DecodeError` as damage does."""
    return read_body(Message(open_document(blob)))


def read_body(message: Message) -> Body:
    text = message.text(_TEXT)
    if text.count("\n") >= MAX_PARAGRAPHS:
        raise DecodeError(f"it has over {MAX_PARAGRAPHS:,} paragraphs")
    if len(message.blobs(_RUNS)) > MAX_RUNS:
        raise DecodeError(f"it has over {MAX_RUNS:,} changes of style")
    paragraphs: list[Paragraph] = []
    is_new_line = True
    # Notes splits a run at each edit, so neighbours are often alike.
    for run, pieces in groupby(_styled_pieces(text, message), lambda piece: piece[1]):
        for index, line in enumerate("".join(piece for piece, _ in pieces).split("\n")):
            if index and is_new_line:
                paragraphs.append(Paragraph(run.layout))
            is_new_line |= index > 0
            if line and is_new_line:
                paragraphs.append(Paragraph(run.layout))
                is_new_line = False
            if line:
                paragraphs[-1].spans.append(Span(line, run.style, run.link, run.attachment))
    if is_new_line:
        paragraphs.append(Paragraph(Layout()))
    return Body(paragraphs)


def _styled_pieces(text: str, message: Message) -> Iterator[tuple[str, _Run]]:
    """All of the text, whether the runs' lengths add up to less or to more."""
    units = text.encode("utf-16-be")
    start = 0
    counted = 0
    for run in message.messages(_RUNS):
        counted += 2 * max(0, run.number(1))
        end = min(counted, len(units))
        if end < len(units) and units[end] in _LOW_SURROGATES:
            end += 2
        if end > start:
            yield units[start:end].decode("utf-16-be"), _read_run(run)
            start = end
    yield units[start:].decode("utf-16-be"), _Run()


def _read_run(run: Message) -> _Run:
    weight = run.number(5)
    style = Style(
        is_bold=bool(weight & _BOLD),
        is_italic=bool(weight & _ITALIC),
        is_struck=bool(run.number(7)),
        is_highlighted=bool(run.number(14)),
        baseline=run.number(8),
    )
    attachment = None
    if run.blob(12):
        info = run.message(12)
        attachment = Reference(identifier=info.text(1), type=info.text(2))
    return _Run(_read_layout(run.message(2)), style, link=run.text(9), attachment=attachment)


def _read_layout(paragraph: Message) -> Layout:
    return Layout(
        kind=_KINDS.get(paragraph.number(1, default=-1), "body"),
        indent=paragraph.number(4),
        is_ticked=bool(paragraph.blob(5) and paragraph.message(5).number(2)),
        is_quoted=bool(paragraph.number(8)),
        first_number=max(1, paragraph.number(7)),
    )
