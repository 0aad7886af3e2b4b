"""What a fake app is made of: widgets that are at once its accessibility tree and its pixels."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from macwright.gui.driver.accessibility import Action
from macwright.gui.geometry import Point, Rect

Colour = tuple[int, int, int]
_FONTS_WITH_CHINESE = ("Hiragino Sans GB.ttc", "wqy-microhei.ttc", "NotoSansCJK-Regular.ttc")


class Box(NamedTuple):
    """A filled rectangle to draw."""

    rect: Rect
    colour: Colour
    radius: float = 0


class Text(NamedTuple):
    """Text to draw, from its top left corner."""

    corner: Point
    text: str
    colour: Colour
    size: int = 14


@dataclass
class Widget:
    """One element of a fake app: what accessibility reports, what is drawn, and what input does to it."""

    role: str
    frame: Rect
    title: str = ""
    identifier: str = ""
    value: str | None = None
    children: list["Widget"] = field(default_factory=list)
    paint: list[Box | Text] = field(default_factory=list)
    overlay: list[Box | Text] = field(default_factory=list)
    """Shapes that are drawn over its children."""
    focused: bool = False
    checked: bool | None = None
    on_click: Callable[[], None] | None = None
    on_long_press: Callable[[], None] | None = None
    on_swipe: Callable[[int], None] | None = None
    actions: dict[Action, Callable[..., None]] = field(default_factory=dict)
    """Its accessibility actions."""

    def walk(self, path: str = "") -> Iterator[tuple[str, "Widget"]]:
        """This widget and all below it, each with its path."""
        yield path, self
        for child in self.children:
            yield from child.walk(child.path_under(path))

    def walk_towards(self, target: str, path: str) -> Iterator[tuple[str, "Widget"]]:
        """Like `walk`, but only along the branches that can lead to the path `target`."""
        if target.startswith(path):
            yield path, self
            for child in self.children:
                yield from child.walk_towards(target, child.path_under(path))

    def path_under(self, parent: str) -> str:
        """Its path, which finds it again after the app has rebuilt its widgets."""
        return f"{parent}/{self.identifier or (self.role, self.title)}"

    def at_point(self, point: Point) -> list["Widget"]:
        """The widgets that contain the point, innermost first."""
        inner = [each for child in self.children for each in child.at_point(point)]
        return [*inner, self] if self.frame.contains(point) else []

    def render(self, scale: int) -> Image.Image:
        image = Image.new("RGB", (round(self.frame.width * scale), round(self.frame.height * scale)))
        self._draw(image, self.frame[:2], scale)
        return image

    def _draw(self, image: Image.Image, origin: Point, scale: int) -> None:
        _draw_shapes(image, self.paint, origin, scale)
        if self.on_swipe:  # A scrolling list clips its rows.
            left, top, right, bottom = _pixel_box(self.frame, origin, scale)
            inside = image.crop((left, top, right, bottom))
            for child in self.children:
                child._draw(inside, self.frame[:2], scale)
            image.paste(inside, (left, top))
        else:
            for child in self.children:
                child._draw(image, origin, scale)
        _draw_shapes(image, self.overlay, origin, scale)


def _pixel_box(rect: Rect, origin: Point, scale: int) -> tuple[int, int, int, int]:
    """A rectangle's left, top, right and bottom, in the pixels of an image that starts at `origin`."""
    left, top, right, bottom = rect.edges
    return (*_pixel((left, top), origin, scale), *_pixel((right, bottom), origin, scale))


def _pixel(point: Point, origin: Point, scale: int) -> tuple[int, int]:
    return round((point[0] - origin[0]) * scale), round((point[1] - origin[1]) * scale)


def _draw_shapes(image: Image.Image, shapes: list[Box | Text], origin: Point, scale: int) -> None:
    draw = ImageDraw.Draw(image)
    for shape in shapes:
        if isinstance(shape, Box):
            left, top, right, bottom = _pixel_box(shape.rect, origin, scale)
            draw.rounded_rectangle((left, top, right - 1, bottom - 1), shape.radius * scale, shape.colour)
        else:
            corner = _pixel(shape.corner, origin, scale)
            draw.text(corner, shape.text, shape.colour, _font(shape.size * scale))


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    for name in _FONTS_WITH_CHINESE:
        with suppress(OSError):
            return ImageFont.truetype(name, size)
    return ImageFont.load_default(size)
