"""The gzipped protocol buffers in which Notes keeps bodies and tables.

A nested message stays as bytes until it is asked for. Nothing recurses, so no input can set the depth.
"""

import zlib
from collections import defaultdict
from collections.abc import Iterator

from macwright.appdata.errors import DecodeError

MAX_EXPANDED_BYTES = 20_000_000
MAX_FIELDS = 500_000

_GZIP_OR_ZLIB = zlib.MAX_WBITS | 32
_VARINT = 0
_LENGTH_DELIMITED = 2
_FIXED_SIZES = {1: 8, 5: 4}
_LONGEST_VARINT = 10
_DOCUMENT_VERSION = 2
_VERSION_DATA = 3


class Message:
    """A message's fields, by number. One that is absent or of another type reads as empty."""

    def __init__(self, content: bytes) -> None:
        self._numbers: dict[int, int] = {}
        self._blobs: defaultdict[int, list[bytes]] = defaultdict(list)
        for field, value in _fields(content):
            if isinstance(value, int):
                self._numbers[field] = value
            else:
                self._blobs[field].append(value)

    def number(self, field: int, default: int = 0) -> int:
        return self._numbers.get(field, default)

    def blobs(self, field: int) -> list[bytes]:
        return self._blobs.get(field, [])

    def blob(self, field: int) -> bytes:
        blobs = self.blobs(field)
        return blobs[0] if blobs else b""

    def text(self, field: int) -> str:
        return self.blob(field).decode(errors="replace")

    def message(self, field: int) -> "Message":
        return Message(self.blob(field))

    def messages(self, field: int) -> Iterator["Message"]:
        return map(Message, self.blobs(field))


def open_document(blob: bytes) -> bytes:
    """The message inside a stored body or table, without its compression and its two wrappers."""
    inflater = zlib.decompressobj(_GZIP_OR_ZLIB)
    try:
        document = inflater.decompress(blob, MAX_EXPANDED_BYTES + 1)
    except zlib.error as error:
        raise DecodeError("it does not decompress") from error
    if len(document) > MAX_EXPANDED_BYTES:
        raise DecodeError(f"it expands to over {MAX_EXPANDED_BYTES // 10**6} MB")
    if not inflater.eof:
        raise DecodeError("it is cut short")
    content = first_blob(first_blob(document, _DOCUMENT_VERSION), _VERSION_DATA)
    if not content:
        raise DecodeError("it holds no document")
    return content


def first_blob(content: bytes, wanted: int) -> bytes:
    """Like `Message.blob`, but it reads no further than that field."""
    for field, value in _fields(content):
        if field == wanted and isinstance(value, bytes):
            return value
    return b""


def read_varint(content: bytes, start: int) -> tuple[int, int]:
    """The signed 64-bit number at `start`, and where it ends."""
    value = 0
    for index, byte in enumerate(content[start : start + _LONGEST_VARINT]):
        value |= (byte & 0x7F) << (7 * index)
        if byte < 0x80:
            return (value + 2**63) % 2**64 - 2**63, start + index + 1
    raise DecodeError("a number has no end")


def _fields(content: bytes) -> Iterator[tuple[int, int | bytes]]:
    """Each field's number and value. Those of a fixed size, which hold colours and sizes, are passed over."""
    position = 0
    size = len(content)
    for _ in range(MAX_FIELDS + 1):
        if position == size:
            return
        key = content[position]
        if key < 0x80:  # Most keys and numbers take one byte, and this is twice as fast for them.
            position += 1
        else:
            key, position = read_varint(content, position)
        wire_type = key & 7
        if wire_type in _FIXED_SIZES:
            position = _end_of_field(position, _FIXED_SIZES[wire_type], size)
            continue
        if position < size and (value := content[position]) < 0x80:
            position += 1
        else:
            value, position = read_varint(content, position)
        if wire_type == _VARINT:
            yield key >> 3, value
        elif wire_type == _LENGTH_DELIMITED:
            start = position
            position = _end_of_field(start, value, size)
            yield key >> 3, content[start:position]
        else:
            raise DecodeError("a field is of an unknown type")
    raise DecodeError(f"it has over {MAX_FIELDS:,} fields")


def _end_of_field(start: int, length: int, size: int) -> int:
    if not 0 <= length <= size - start:
        raise DecodeError("a field runs past the end")
    return start + length
