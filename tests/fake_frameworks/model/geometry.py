"""Screen geometry, in points. The origin is the primary display's top left, and y grows downwards."""

from typing import NamedTuple


class Point(NamedTuple):
    x: float
    y: float


class Size(NamedTuple):
    width: float
    height: float


class Range(NamedTuple):
    """A part of a string, in UTF-16 units."""

    location: int
    length: int


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def centre(self):
        return Point(self.x + self.width / 2, self.y + self.height / 2)

    def contains(self, point):
        x, y = point
        return self.x <= x < self.x + self.width and self.y <= y < self.y + self.height

    def clipped_to(self, other):
        x = max(self.x, other.x)
        y = max(self.y, other.y)
        width = min(self.x + self.width, other.x + other.width) - x
        height = min(self.y + self.height, other.y + other.height) - y
        return Box(x, y, max(0, width), max(0, height))

    def shared_area(self, other):
        shared = self.clipped_to(other)
        return shared.width * shared.height

    def moved(self, across, down):
        return Box(self.x + across, self.y + down, self.width, self.height)


def utf16_length(text):
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def utf16_slice(text, start, end=None):
    """A slice as NSString takes it, so it can split a surrogate pair."""
    units = text.encode("utf-16-le", "surrogatepass")
    return units[2 * start : None if end is None else 2 * end].decode("utf-16-le", "surrogatepass")
