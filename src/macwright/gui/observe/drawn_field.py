"""Finding, in a screenshot alone, the text field that is drawn to the right of a label."""

from PIL import Image, ImageChops, ImageDraw

from macwright.gui.geometry import Point, Rect
from macwright.gui.observe.screenshot import Screenshot

_SAME_SHADE = 8
"""The largest difference in brightness, out of 255, within one flat area."""
_REACH_POINTS = 600
_HALF_STRIP_POINTS = 30
_BORDER_POINTS = 6
_MIN_WIDTH_POINTS = 40
_MIN_HEIGHT_POINTS = 12
_MAX_INDENT_POINTS = 10
_BLANK_END_POINTS = 24


def point_in_field_beside(screenshot: Screenshot, label: Rect) -> Point | None:
    """A blank point in the box that comes next on the label's line, if that is drawn like a field.

    A field is empty, or has its text at the left. A button's text is centred, and a dropdown ends in an
    arrow. Text that is in a box itself is no label: it is a field's content or its placeholder.
    """
    _, middle = label.centre
    area = Rect(label.x + label.width + 1, middle - _HALF_STRIP_POINTS, _REACH_POINTS, 2 * _HALF_STRIP_POINTS)
    strip = screenshot.cropped(area)
    image = strip.image.convert("L")
    row = round(strip.transform.to_image(label.centre)[1])
    if not 0 <= row < image.height or _box_of(_flat_area(image, (0, row))):
        return None
    shades = image.crop((0, row, image.width, row + 1)).tobytes()
    edge = next((x for x, shade in enumerate(shades) if abs(shade - shades[0]) > _SAME_SHADE), image.width)
    scale = image.width / strip.shows.width
    for x in range(edge, min(image.width, edge + round(_BORDER_POINTS * scale))):
        if x > edge and shades[x] == shades[x - 1]:
            continue
        inside = _flat_area(image, (x, row))
        if (box := _box_of(inside)) and _is_like_a_field(inside.crop(box), scale):
            return strip.transform.to_screen((box[2] - _BLANK_END_POINTS / 2 * scale, row))
    return None


def _flat_area(image: Image.Image, seed: tuple[int, int]) -> Image.Image:
    """A mask of the pixels that are joined to the seed and have its shade."""
    distance = ImageChops.difference(image, Image.new("L", image.size, image.getpixel(seed)))
    mask = distance.point([int(level <= _SAME_SHADE) for level in range(256)])
    ImageDraw.floodfill(mask, seed, 255)
    return mask.point([0] * 255 + [255])


def _box_of(mask: Image.Image) -> tuple[int, int, int, int] | None:
    """The area's bounds, unless it is open above or below, as a background is."""
    box = mask.getbbox()
    return box if box and box[1] > 0 and box[3] < mask.height else None


def _is_like_a_field(inside: Image.Image, scale: float) -> bool:
    width, height = inside.size
    if width < _MIN_WIDTH_POINTS * scale or height < _MIN_HEIGHT_POINTS * scale:
        return False
    corner = round(3 * scale)  # It may be rounded.
    ink = ImageChops.invert(inside).crop((corner, corner, width - corner, height - corner)).getbbox()
    if ink is None:
        return True
    left, _, right, _ = ink
    return corner + left <= _MAX_INDENT_POINTS * scale and width - corner - right >= _BLANK_END_POINTS * scale
