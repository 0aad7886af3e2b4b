"""One slice of the index: the messages in a range of ROWIDs, in date order, as one block of text."""

import struct
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from stringzilla import rfind

from macwright.toolsets.messages.store.timeline import Position

ROWIDS_PER_SEGMENT = 2048
_INTEGER_BYTES = 8


def rowids_of(number: int) -> tuple[int, int]:
    """The first and last ROWID of a segment."""
    return number * ROWIDS_PER_SEGMENT, (number + 1) * ROWIDS_PER_SEGMENT - 1


class Summary(NamedTuple):
    """What is known of a segment without loading it."""

    number: int
    digest: str
    """A hash of everything that the segment was made from. It is also the name of its file."""
    size: int
    oldest: int
    newest: int


@dataclass(frozen=True, slots=True)
class Segment:
    """The messages of one segment as parallel columns, oldest first."""

    ids: "array[int]"
    dates: "array[int]"
    handle_ids: "array[int]"
    starts: "array[int]"
    """Where each message starts in `text`, and then where the last one ends."""
    traits: bytes
    """One byte of `Trait` bits for each message."""
    text: bytes
    """Every message's searchable text, with a separator after each."""

    def matches(self, needle: bytes, oldest: int, before: Position, mask: bytes) -> Iterator[int]:
        """The position of each message that contains `needle` and has a 1 in the mask, newest first."""
        low = bisect_left(self.dates, oldest)
        high = bisect_left(self.dates, before.date)
        while high < len(self.ids) and (self.dates[high], self.ids[high]) < before:
            high += 1
        # The mask and the text take turns to skip ahead, so whichever is sparser sets the pace.
        while high := mask.rfind(1, low, high) + 1:
            if needle:
                found = rfind(self.text, needle, self.starts[low], self.starts[high])
                if found < 0:
                    return
                high = bisect_right(self.starts, found)
            high -= 1
            if mask[high]:
                yield high

    def to_bytes(self) -> bytes:
        columns = (self.ids, self.dates, self.handle_ids, self.starts, self.traits, self.text)
        return b"".join((struct.pack("q", len(self.ids)), *columns))

    @classmethod
    def from_bytes(cls, content: bytes) -> "Segment":
        """Read what `to_bytes` wrote: the number of messages, then each column in turn."""
        (size,) = struct.unpack_from("q", content)
        integer_count = 3 * size + (size + 1)  # Three columns, and `starts` with its extra entry.
        traits_start = _INTEGER_BYTES * (1 + integer_count)
        text_start = traits_start + size
        integers = array("q", content[_INTEGER_BYTES:traits_start])
        return cls(
            ids=integers[:size],
            dates=integers[size : 2 * size],
            handle_ids=integers[2 * size : 3 * size],
            starts=integers[3 * size :],
            traits=content[traits_start:text_start],
            text=content[text_start:],
        )
