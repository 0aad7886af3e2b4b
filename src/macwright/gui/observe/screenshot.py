"""Pictures of a window, each with the rectangle that it shows."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product

from PIL import Image, ImageChops, ImageDraw, ImageFont

from macwright.gui.geometry import ImageTransform, Point, Rect

_VISIBLE_STEP = 24
_CARET_POINTS = 3
_PATCH_PIXELS, _PATCH_MARGIN = 8, 8


@dataclass(frozen=True)
class Screenshot:
    image: Image.Image
    shows: Rect

    @property
    def mapping(self) -> ImageTransform:
        return ImageTransform(self.shows, self.image.size)

    def masked(self, rects: Iterable[Rect]) -> "Screenshot":
        image = self.image.copy()
        for rect in rects:
            image.paste("gray", self.mapping.box(rect))
        return Screenshot(image, self.shows)

    def cropped(self, rect: Rect) -> "Screenshot":
        left, top, right, bottom = self.mapping.box(rect.intersection(self.shows))
        box = (left, top, max(right, left + 1), max(bottom, top + 1))
        return Screenshot(self.image.crop(box), self.mapping.rect(box))

    def scaled(self, factor: float) -> "Screenshot":
        size = [max(1, round(side * factor)) for side in self.image.size]
        return Screenshot(self.image.resize((size[0], size[1]), Image.Resampling.LANCZOS), self.shows)

    def labelled(self, labels: Iterable[tuple[str, Rect]]) -> "Screenshot":
        image, font = self.image.copy(), ImageFont.load_default(13)
        draw = ImageDraw.Draw(image)
        boxes = [(label, self.mapping.box(rect)) for label, rect in labels]
        for _, box in boxes:
            draw.rectangle(box, outline="#d6006e")
        for label, (left, top, _, _) in boxes:
            corner = (max(0, left) + 1, max(0, top - 11))
            draw.rectangle(draw.textbbox(corner, label, font), "#d6006e", "#d6006e")
            draw.text(corner, label, "white", font)
        return Screenshot(image, self.shows)

    def marked(self, point: Point) -> "Screenshot":
        image = self.image.copy()
        for radius in (1, 10):
            ImageDraw.Draw(image).circle(self.mapping.to_image(point), radius, outline="red", width=2)
        return Screenshot(image, self.shows)

    def differs_from(self, other: "Screenshot", least_points: float = _CARET_POINTS) -> bool:
        """By more than a blinking caret. No share of the area is asked for: a tick is tiny."""
        if self.image.size != other.image.size:
            return True
        columns, _ = self._changed(other).getprojection()
        return sum(columns) * self.shows.width / self.image.width > least_points

    def patches_unlike(self, other: "Screenshot") -> list[Rect]:
        """Squares that cover every difference, with room to spare."""
        if self.image.size != other.image.size:
            return []
        changed, step = self._changed(other), _PATCH_PIXELS
        corners = product(range(0, changed.width, step), range(0, changed.height, step))
        boxes = ((x, y, x + step, y + step) for x, y in corners)
        return [self.mapping.rect(box).padded(_PATCH_MARGIN) for box in boxes if changed.crop(box).getbbox()]

    def _changed(self, other: "Screenshot") -> Image.Image:
        steps = ImageChops.difference(self.image, other.image).convert("L")
        return steps.point(lambda step: 255 * (step > _VISIBLE_STEP))
