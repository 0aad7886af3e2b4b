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


def rowids_of(number: int) -> tuple[int, int]:
    """The first and last ROWID of a segment."""
    return number * ROWIDS_PER_SEGMENT, (number + 1) * ROWIDS_PER_SEGMENT - 1


class Summary(NamedTuple):
    """What is known of a segment without loading it."""

    number: int
    digest: str
    """Of everything that the segment was made from."""
    size: int
    oldest: int
    newest: int


@dataclass(frozen=True, slots=True)
class Segment:
    ids: "array[int]"
    dates: "array[int]"
    handle_ids: "array[int]"
    starts: "array[int]"
    """Where each message starts in `text`, and then where the last one ends."""
    traits: bytes
    text: bytes

    def matches(self, needle: bytes, oldest: int, before: Position, mask: bytes) -> Iterator[int]:
        """The index of each message that holds `needle` and has a 1 in the mask, newest first."""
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
        (size,) = struct.unpack_from("q", content)
        numbers = array("q", content[8 : 8 * (4 * size + 2)])
        ids, dates, handle_ids = (numbers[n * size : (n + 1) * size] for n in range(3))
        traits_at = 8 * (len(numbers) + 1)
        traits, text = content[traits_at : traits_at + size], content[traits_at + size :]
        return cls(ids, dates, handle_ids, numbers[3 * size :], traits, text)
