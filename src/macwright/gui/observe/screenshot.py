"""Screenshots: cropping, masking, annotating and comparing them, all in screen coordinates."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product

from PIL import Image, ImageChops, ImageDraw, ImageFont

from macwright.gui.geometry import ImageTransform, Point, Rect

_NOISE_LEVEL = 24
"""The largest change in a pixel's brightness, out of 255, that is ignored."""
_CHANGED_IF_ABOVE_NOISE = [255 if level > _NOISE_LEVEL else 0 for level in range(256)]
_CARET_WIDTH_POINTS = 3
_PATCH_PIXELS = 8
_PATCH_MARGIN_POINTS = 8
_LABEL_COLOUR = "#d6006e"
_LABEL_FONT_PIXELS = 13
_LABEL_RAISE_PIXELS = 11
_MARK_RADII_PIXELS = (1, 10)


@dataclass(frozen=True)
class Screenshot:
    """An image, with the rectangle of the screen that it shows. No method changes it."""

    image: Image.Image
    shows: Rect

    @property
    def transform(self) -> ImageTransform:
        return ImageTransform(self.shows, self.image.size)

    def masked(self, rects: Iterable[Rect]) -> "Screenshot":
        """A copy with these rectangles painted grey."""
        image = self.image.copy()
        for rect in rects:
            image.paste("gray", self.transform.box(rect))
        return Screenshot(image, self.shows)

    def blanked(self, rects: Iterable[Rect]) -> "Screenshot":
        """A copy with these rectangles painted in the colour of their corners, to leave no edges."""
        image = self.image.copy()
        for rect in rects:
            if (shown := rect.intersection(self.shows)).area:
                box = self.transform.box(shown)
                corner = (min(box[0], image.width - 1), min(box[1], image.height - 1))
                image.paste(self.image.getpixel(corner) or 0, box)
        return Screenshot(image, self.shows)

    def cropped(self, rect: Rect) -> "Screenshot":
        """The part within `rect`, but at least one pixel."""
        left, top, right, bottom = self.transform.box(rect.intersection(self.shows))
        box = (left, top, max(right, left + 1), max(bottom, top + 1))
        return Screenshot(self.image.crop(box), self.transform.rect(box))

    def scaled(self, factor: float) -> "Screenshot":
        width, height = (max(1, round(side * factor)) for side in self.image.size)
        return Screenshot(self.image.resize((width, height), Image.Resampling.LANCZOS), self.shows)

    def labelled(self, labels: Iterable[tuple[str, Rect]]) -> "Screenshot":
        """A copy with each rectangle outlined, and its label at the top left corner."""
        image = self.image.copy()
        font = ImageFont.load_default(_LABEL_FONT_PIXELS)
        draw = ImageDraw.Draw(image)
        boxes = [(label, self.transform.box(rect)) for label, rect in labels]
        for _, box in boxes:
            draw.rectangle(box, outline=_LABEL_COLOUR)
        for label, (left, top, _, _) in boxes:
            corner = (max(0, left) + 1, max(0, top - _LABEL_RAISE_PIXELS))
            draw.rectangle(draw.textbbox(corner, label, font), _LABEL_COLOUR, _LABEL_COLOUR)
            draw.text(corner, label, "white", font)
        return Screenshot(image, self.shows)

    def marked(self, point: Point) -> "Screenshot":
        """A copy with a red dot and ring at the point."""
        image = self.image.copy()
        for radius in _MARK_RADII_PIXELS:
            ImageDraw.Draw(image).circle(self.transform.to_image(point), radius, outline="red", width=2)
        return Screenshot(image, self.shows)

    def differs_from(self, other: "Screenshot", min_points: float = _CARET_WIDTH_POINTS) -> bool:
        """Whether what changed is wider in all than `min_points`, which by default ignores a blinking caret.

        It measures width and not a fraction of the area, because a check box's tick is tiny.
        """
        if self.image.size != other.image.size:
            return True
        changed_columns, _ = self._change_mask(other).getprojection()
        return sum(changed_columns) * self.shows.width / self.image.width > min_points

    def changed_patches(self, other: "Screenshot") -> list[Rect]:
        """Squares that cover every difference, with room to spare."""
        if self.image.size != other.image.size:
            return []
        mask = self._change_mask(other)
        patches = []
        for x, y in product(range(0, mask.width, _PATCH_PIXELS), range(0, mask.height, _PATCH_PIXELS)):
            box = (x, y, x + _PATCH_PIXELS, y + _PATCH_PIXELS)
            if mask.crop(box).getbbox():
                patches.append(self.transform.rect(box).padded(_PATCH_MARGIN_POINTS))
        return patches

    def _change_mask(self, other: "Screenshot") -> Image.Image:
        return ImageChops.difference(self.image, other.image).convert("L").point(_CHANGED_IF_ABOVE_NOISE)
