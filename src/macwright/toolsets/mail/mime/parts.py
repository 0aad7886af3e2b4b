"""A MIME message as a tree of parts, whose content is decoded only on request.

`email` reads the headers and decodes the content. The parts are cut apart here, because its parser goes
through an attachment line by line, which takes ten times the attachment's size in memory.
"""

import codecs
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from email.errors import HeaderParseError, InvalidBase64LengthDefect
from email.header import decode_header
from email.message import Message
from email.utils import collapse_rfc2231_value
from functools import lru_cache
from typing import NamedTuple

import webencodings

MAX_DEPTH = 30
MAX_PARTS = 2_000
_MAX_HEADER_BYTES = 4_000

_BLANK_LINE = re.compile(rb"\n\r?\n")
_NOT_A_HEADER = re.compile(rb"\n(?![ \t]|[!-9;-~]+:)")
_HEADER_NAME = re.compile(rb"[!-9;-~]+[ \t]*:|From ")
_CONTENT_HEADER = re.compile(
    rb"\n((?:content-(?:type|disposition|transfer-encoding)|x-apple-content-length):.*(?:\n[ \t].*)*)", re.I
)
_BETWEEN_HEADERS = re.compile(r"\n(?![ \t])")
_AFTER_BOUNDARY = re.compile(rb"(--?)?[ \t]*(?:\r?\n|\Z)")
_ESCAPE = re.compile(r"\\u[0-9a-f]{4}|\\U000[0-9a-f]{5}")
_SURROGATE = re.compile("[\ud800-\udfff]")
# Python's codecs, for mail's labels that `webencodings` refuses, lacks, or reads too narrowly.
_CODECS = {
    "ascii": "utf-8",
    "us-ascii": "utf-8",
    "utf-7": "utf-7",
    "unicode-1-1-utf-7": "utf-7",
    "latin-1": "cp1252",
    "cp850": "cp850",
    "cp932": "cp932",
    "cp936": "gb18030",
    "cp949": "cp949",
    "cp950": "cp950",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "hz-gb-2312": "hz",
    "iso-2022-jp": "iso2022_jp_ext",
    "iso-2022-jp-2": "iso2022_jp_2",
    "iso-2022-kr": "iso2022_kr",
}


class ContentHeaders(NamedTuple):
    """What a part's headers say about its content."""

    mime_type: str
    charset: str
    transfer_encoding: str
    boundary: str | None
    filename: str
    is_marked_attachment: bool
    is_flowed: bool
    deletes_flow_space: bool
    is_detached: bool
    """Mail keeps the content in a file of its own, or has not downloaded it."""


@dataclass(slots=True)
class Part:
    """One MIME part. A multipart has its parts as `children`, and an enclosed message has its one body."""

    number: str
    """As IMAP counts, such as `2.4`. Mail names a detached part's folder by it."""
    headers: ContentHeaders
    header_block: memoryview
    encoded: memoryview
    children: list["Part"]

    def content(self) -> bytes:
        if self.headers.transfer_encoding in ("", "7bit", "8bit", "binary"):
            return bytes(self.encoded)
        message = Message()
        message["Content-Transfer-Encoding"] = self.headers.transfer_encoding
        message.set_payload(bytes(self.encoded))
        content = message.get_payload(decode=True)
        if any(isinstance(defect, InvalidBase64LengthDefect) for defect in message.defects):
            # It was cut off one character into a group, and `email` then decodes none of it.
            message.set_payload(bytes(self.encoded).rstrip(b"= \t\r\n")[:-1])
            content = message.get_payload(decode=True)
        assert isinstance(content, bytes)
        return content

    def header(self, name: str) -> str:
        """A header's decoded text on one line, or "" if there is none."""
        pattern = rb"(?im)^%s:(.*(?:\n[ \t].*)*)" % re.escape(name.encode())
        found = re.search(pattern, self.header_block)
        return _decode_words(found[1][:_MAX_HEADER_BYTES].decode(errors="replace")) if found else ""


class ParsedMessage(NamedTuple):
    """A message's tree of parts."""

    root: Part
    is_cut: bool
    """It has more parts, or deeper ones, than are read."""


def parse_message(source: bytes, start: int, end: int) -> ParsedMessage:
    parser = _Parser(source)
    return ParsedMessage(parser.part(start, end, "", 0, is_message=True), parser.is_cut)


def starts_with_header(source: bytes, start: int, end: int) -> bool:
    return _HEADER_NAME.match(source, start, end) is not None


def decode_text(content: bytes, charset: str) -> str:
    """Decode as the label says. Text that claims to be ASCII, or has no known label, is read as UTF-8."""
    text, _ = webencodings.decode(content, _encoding(charset))
    # No other codec lets half of a surrogate pair through.
    return _SURROGATE.sub("\ufffd", text) if "utf-7" in charset else text


def _encoding(charset: str) -> webencodings.Encoding:
    if charset in _CODECS:
        return webencodings.Encoding(charset, codecs.lookup(_CODECS[charset]))
    return webencodings.lookup(charset) or webencodings.UTF8


class _Parser:
    def __init__(self, source: bytes) -> None:
        self.is_cut = False
        self._source = source
        self._view = memoryview(source)
        self._parts = 0

    def part(self, start: int, end: int, number: str, depth: int, *, is_message: bool = False) -> Part:
        self._parts += 1
        body_start = self._end_of_headers(start, end)
        header_block = self._view[start:body_start]
        lines = b"\n".join(_CONTENT_HEADER.findall(b"\n" + header_block))
        headers = _read_content_headers(lines[:_MAX_HEADER_BYTES])
        is_multipart = headers.mime_type.startswith("multipart/")
        if is_message and not is_multipart:
            number = _child_number(number, 1)
        part = Part(number, headers, header_block, self._view[body_start:end], [])
        if depth >= MAX_DEPTH:
            self.is_cut = True
        elif is_multipart and headers.boundary:
            for position, span in enumerate(self._split(body_start, end, headers.boundary), 1):
                if self._parts >= MAX_PARTS:
                    self.is_cut = True
                    break
                part.children.append(self.part(*span, _child_number(number, position), depth + 1))
        elif headers.mime_type == "message/rfc822" and starts_with_header(self._source, body_start, end):
            part.children.append(self.part(body_start, end, number, depth + 1, is_message=True))
        return part

    def _end_of_headers(self, start: int, end: int) -> int:
        for blank_line in (b"\n", b"\r\n"):
            if self._source.startswith(blank_line, start, end):
                return start + len(blank_line)
        if not starts_with_header(self._source, start, end):
            return start
        found = _BLANK_LINE.search(self._source, start, end) or _NOT_A_HEADER.search(self._source, start, end)
        return found.end() if found else end

    def _split(self, start: int, end: int, boundary: str) -> Iterator[tuple[int, int]]:
        """Where each part lies. The closing boundary may be missing, or lack its last dash."""
        delimiter = b"\n--" + boundary.encode(errors="replace")
        part_start = None
        position = start - 1
        while (found := self._source.find(delimiter, position, end)) >= 0:
            position = found + len(delimiter)
            if not (rest := _AFTER_BOUNDARY.match(self._source, position, end)):
                continue
            if rest[1] == b"-" and self._source.find(delimiter, position, end) >= 0:
                continue
            if part_start is not None:
                line_end = found - 1 if self._source[found - 1] == ord("\r") else found
                yield part_start, max(part_start, line_end)
            if rest[1]:
                return
            part_start = rest.end()
        if part_start is not None:
            yield part_start, end


def _child_number(parent: str, position: int) -> str:
    return f"{parent}.{position}" if parent else str(position)


@lru_cache(maxsize=256)  # Most parts have one of a few sets of headers.
def _read_content_headers(lines: bytes) -> ContentHeaders:
    # Not through its parser, which would compile a pattern for each message's boundary.
    message = Message()
    for line in filter(None, _BETWEEN_HEADERS.split(lines.decode(errors="replace"))):
        name, _, value = line.partition(":")
        message[name.strip()] = value.strip()
    mime_type = message.get_content_type()
    parameters = _parameters(message, "content-type")
    filename = _parameters(message, "content-disposition").get("filename") or parameters.get("name", "")
    return ContentHeaders(
        mime_type=mime_type.split()[0] if mime_type.split() else mime_type,
        charset=parameters.get("charset", "").lower(),
        transfer_encoding=message.get("content-transfer-encoding", "").strip().lower(),
        boundary=parameters.get("boundary", "").rstrip() or None,
        # A line break in a name comes from a missing semicolon before the next parameter.
        filename=filename and _decode_words(re.sub(r"\n\s+[\w-]+=.*", "", filename)),
        is_marked_attachment=message.get_content_disposition() == "attachment",
        is_flowed=parameters.get("format", "").lower() == "flowed",
        deletes_flow_space=parameters.get("delsp", "").lower() == "yes",
        is_detached="x-apple-content-length" in message,
    )


def _parameters(message: Message, header: str) -> dict[str, str]:
    if header not in message:
        return {}
    try:
        pairs = message.get_params([], header)
        return {name.lower(): collapse_rfc2231_value(value) for name, value in reversed(pairs[1:])}
    except (TypeError, ValueError):  # `email` fails on some mixtures of RFC 2231's forms.
        return {}


def _decode_words(value: str) -> str:
    """Undo RFC 2047's `=?utf-8?Q?…?=`, and put the text on one line."""
    value = " ".join(value.split())
    try:
        pieces = [_decode_word(piece, charset) for piece, charset in decode_header(value)]
    except HeaderParseError:
        pieces = [value]
    text = " ".join("".join(pieces).split())
    return unicodedata.normalize("NFC", text.encode(errors="replace").decode())


def _decode_word(piece: str | bytes, charset: str | None) -> str:
    if isinstance(piece, str):
        return piece
    # `email` gives the plain text beside an encoded word as bytes, with escapes for what is not Latin-1.
    return decode_text(piece, charset) if charset else _ESCAPE.sub(_unescape, piece.decode("latin-1"))


def _unescape(escape: re.Match[str]) -> str:
    return chr(int(escape[0][2:], 16))
