"""Rectangles, and the one mapping between screen, image and normalised coordinates.

Screen coordinates are points from the top left of the main display, and may be negative. A picture is kept
with the rectangle that it shows, which is all that Retina, mixed displays, crops and scaling need.
"""

from typing import NamedTuple

Point = tuple[float, float]


class Rect(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @classmethod
    def between(cls, left: float, top: float, right: float, bottom: float) -> "Rect":
        return cls(left, top, max(0, right - left), max(0, bottom - top))

    @property
    def edges(self) -> tuple[float, float, float, float]:
        return self.x, self.y, self.x + self.width, self.y + self.height

    @property
    def area(self) -> float:
        return self.width * self.height

    @property
    def centre(self) -> Point:
        return self.at(0.5, 0.5)

    def at(self, across: float, down: float) -> Point:
        """From normalised coordinates."""
        return self.x + across * self.width, self.y + down * self.height

    def contains(self, point: Point) -> bool:
        return self.x <= point[0] < self.x + self.width and self.y <= point[1] < self.y + self.height

    def intersection(self, other: "Rect") -> "Rect":
        mine, theirs = self.edges, other.edges
        return Rect.between(*map(max, mine[:2], theirs[:2]), *map(min, mine[2:], theirs[2:]))

    def union(self, other: "Rect") -> "Rect":
        mine, theirs = self.edges, other.edges
        return Rect.between(*map(min, mine[:2], theirs[:2]), *map(max, mine[2:], theirs[2:]))

    def padded(self, margin: float) -> "Rect":
        return Rect(self.x - margin, self.y - margin, self.width + 2 * margin, self.height + 2 * margin)

    def rim(self, reach: float) -> list["Rect"]:
        """A strip along each side."""
        left, top, right, bottom = self.edges
        sides = [Rect(left, y, self.width, 0) for y in (top, bottom)]
        sides += [Rect(x, top, 0, self.height) for x in (left, right)]
        return [side.padded(reach) for side in sides]

    def rounded(self) -> list[int]:
        return [round(number) for number in self]


class ImageTransform(NamedTuple):
    shows: Rect
    pixels: tuple[int, int]

    def to_screen(self, point: Point) -> Point:
        return self.shows.at(point[0] / self.pixels[0], point[1] / self.pixels[1])

    def to_image(self, point: Point) -> Point:
        (x, y, width, height), (across, down) = self.shows, self.pixels
        return (point[0] - x) * across / width, (point[1] - y) * down / height

    def box(self, rect: Rect) -> tuple[int, int, int, int]:
        """In whole pixels, as Pillow takes it."""
        (left, top), (right, bottom) = self.to_image(rect.edges[:2]), self.to_image(rect.edges[2:])
        return round(left), round(top), round(right), round(bottom)

    def rect(self, box: tuple[float, float, float, float]) -> Rect:
        return Rect.between(*self.to_screen(box[:2]), *self.to_screen(box[2:]))
