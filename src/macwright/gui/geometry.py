"""Rectangles, and the one transform between screen, image and normalised coordinates.

Screen coordinates are points from the top left of the main display, and may be negative. A picture is kept
with the rectangle that it shows, which is all that Retina, mixed displays, crops and scaling need.
"""

from typing import NamedTuple

Point = tuple[float, float]


class Rect(NamedTuple):
    """A rectangle, by its top left corner and its size."""

    x: float
    y: float
    width: float
    height: float

    @classmethod
    def between(cls, left: float, top: float, right: float, bottom: float) -> "Rect":
        """The rectangle with these edges. It is empty if they are the wrong way round."""
        return cls(left, top, max(0, right - left), max(0, bottom - top))

    @property
    def edges(self) -> tuple[float, float, float, float]:
        """Left, top, right and bottom."""
        return self.x, self.y, self.x + self.width, self.y + self.height

    @property
    def area(self) -> float:
        return self.width * self.height

    @property
    def centre(self) -> Point:
        return self.at(0.5, 0.5)

    def at(self, across: float, down: float) -> Point:
        """The point at these fractions of its width and height."""
        return self.x + across * self.width, self.y + down * self.height

    def contains(self, point: Point) -> bool:
        return self.x <= point[0] < self.x + self.width and self.y <= point[1] < self.y + self.height

    def intersection(self, other: "Rect") -> "Rect":
        return Rect.between(
            max(self.x, other.x),
            max(self.y, other.y),
            min(self.x + self.width, other.x + other.width),
            min(self.y + self.height, other.y + other.height),
        )

    def union(self, other: "Rect") -> "Rect":
        """The smallest rectangle that holds both."""
        return Rect.between(
            min(self.x, other.x),
            min(self.y, other.y),
            max(self.x + self.width, other.x + other.width),
            max(self.y + self.height, other.y + other.height),
        )

    def overlap(self, other: "Rect") -> float:
        """How alike the two are: from 0 if they are apart, to 1 if they are the same."""
        return self.intersection(other).area / max(1, self.union(other).area)

    def padded(self, margin: float) -> "Rect":
        return Rect(self.x - margin, self.y - margin, self.width + 2 * margin, self.height + 2 * margin)

    def border_strips(self, reach: float) -> list["Rect"]:
        """A strip along each side, which extends `reach` both inwards and outwards."""
        left, top, right, bottom = self.edges
        sides = [Rect(left, y, self.width, 0) for y in (top, bottom)]
        sides += [Rect(x, top, 0, self.height) for x in (left, right)]
        return [side.padded(reach) for side in sides]

    def rounded(self) -> list[int]:
        return [round(number) for number in self]


class ImageTransform(NamedTuple):
    """Converts between screen points and the pixels of an image that shows a rectangle of the screen."""

    shows: Rect
    pixels: tuple[int, int]

    def to_screen(self, point: Point) -> Point:
        return self.shows.at(point[0] / self.pixels[0], point[1] / self.pixels[1])

    def to_image(self, point: Point) -> Point:
        x, y, width, height = self.shows
        across, down = self.pixels
        return (point[0] - x) * across / width, (point[1] - y) * down / height

    def box(self, rect: Rect) -> tuple[int, int, int, int]:
        """A screen rectangle's edges in whole pixels, as Pillow takes them."""
        left, top = self.to_image(rect.edges[:2])
        right, bottom = self.to_image(rect.edges[2:])
        return round(left), round(top), round(right), round(bottom)

    def rect(self, box: tuple[float, float, float, float]) -> Rect:
        """The screen rectangle of a box in pixels."""
        return Rect.between(*self.to_screen(box[:2]), *self.to_screen(box[2:]))
