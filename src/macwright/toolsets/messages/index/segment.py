"""One slice of the index: the messages in a range of ROWIDs, in date order, as one block of text."""

import struct
from array import array
from bisect import bisect_left
from dataclasses import dataclass
from io import BytesIO
from typing import NamedTuple

from macwright.toolsets.messages.index.searchable import BETWEEN_TEXTS
from macwright.toolsets.messages.store.timeline import Position

ROWIDS_PER_SEGMENT = 2048
_EVERY_OFFSET = array("H", range(ROWIDS_PER_SEGMENT))
_HEADER = struct.Struct("qIIc")


def rowids_of(number: int) -> tuple[int, int]:
    """The first and last ROWID of a segment."""
    return number * ROWIDS_PER_SEGMENT, (number + 1) * ROWIDS_PER_SEGMENT - 1


def shared_if_full(offsets: "array[int]") -> "array[int]":
    """Segments with no gap, and with ROWIDs in date order, share one array."""
    return _EVERY_OFFSET if offsets == _EVERY_OFFSET else offsets


class Summary(NamedTuple):
    """What is known of a segment without loading it."""

    number: int
    digest: str
    """A hash of everything that the segment was made from. It is also the name of its file."""
    size: int
    oldest: int
    newest: int
    attachments_checksum: int
    links_checksum: int


@dataclass(frozen=True, slots=True)
class Segment:
    """The messages of one segment as parallel columns, oldest first."""

    number: int
    dates: "array[int]"
    handle_ids: "array[int]"
    """Two bytes each, unless one needs more."""
    starts: "array[int]"
    """Where each message starts in `text`, and then where the last one ends."""
    offsets: "array[int]"
    """Each message's ROWID less the segment's first, which takes a quarter of the memory."""
    traits: tuple[bytes, bytes]
    """The low byte of each message's `Trait` bits, and the high byte."""
    lost_characters: str
    """The accented letters, curly quotes and the like that folding took out of `text`."""
    text: bytes
    """Every message's folded texts, with a separator after each message."""

    def id_at(self, position: int) -> int:
        return self.number * ROWIDS_PER_SEGMENT + self.offsets[position]

    def traits_at(self, position: int) -> int:
        low, high = self.traits
        return high[position] << 8 | low[position]

    def texts_at(self, position: int) -> list[str]:
        entry = self.text[self.starts[position] : self.starts[position + 1] - 1]
        return entry.decode(errors="replace").split(BETWEEN_TEXTS)

    def between(self, oldest: int, before: Position) -> tuple[int, int]:
        """The start and stop of the positions in this span of time."""
        if oldest <= self.dates[0] and self.dates[-1] < before.date:
            return 0, len(self.dates)
        high = bisect_left(self.dates, before.date)
        while high < len(self.dates) and (self.dates[high], self.id_at(high)) < before:
            high += 1
        return bisect_left(self.dates, oldest), high

    def to_bytes(self) -> bytes:
        lost = self.lost_characters.encode()
        header = _HEADER.pack(self.number, len(self.dates), len(lost), self.handle_ids.typecode.encode())
        numbers = (self.dates, self.handle_ids, self.starts, self.offsets)
        return b"".join((header, *numbers, *self.traits, lost, self.text))

    @classmethod
    def from_bytes(cls, content: bytes) -> "Segment":
        """Read what `to_bytes` wrote: a header, then each column in turn."""
        read = BytesIO(content).read
        number, size, lost_size, handle_type = _HEADER.unpack(read(_HEADER.size))

        def column(type_code: str, length: int) -> "array[int]":
            return array(type_code, read(length * struct.calcsize(type_code)))

        return cls(
            number,
            dates=column("q", size),
            handle_ids=column(handle_type.decode(), size),
            starts=column("I", size + 1),
            offsets=shared_if_full(column("H", size)),
            traits=(read(size), read(size)),
            lost_characters=read(lost_size).decode(),
            text=read(),
        )
