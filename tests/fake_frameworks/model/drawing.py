"""Drawing windows, and reading their text back.

Each text is drawn on a tint of its own. So the fake of Vision finds just the text that a picture still shows,
at its place in that picture, however the picture was cropped, scaled or painted over.
"""

from functools import cache, lru_cache

from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont

from tests.fake_frameworks.model.geometry import Box

CHARACTER_POINTS = 7
_LINE_POINTS = 14
_TINTS_PER_ROW = 64
_tints = {}


def draw(window, scale):
    """A window by itself, in RGBA."""
    frame = window.frame
    shapes = tuple(_shapes(window.root, frame)) if window.root else ()
    return _render((frame.width, frame.height), window.colour, shapes, scale)


def _shapes(element, window_frame, clip=None):
    frame = element.screen_frame
    if frame and (clip is None or clip.shared_area(frame)):
        text = element.painted_text
        if text is None and not element.drawn_children():
            text = element.label
        is_marked = element.get("AXFocused") or element.get("AXSelected") or element.get("AXValue") == 1
        frame = frame.clipped_to(clip) if clip else frame
        yield frame.moved(-window_frame.x, -window_frame.y), text, element.fill, bool(is_marked)
    for child in element.drawn_children():
        yield from _shapes(child, window_frame, frame if element.is_scroll_view else clip)


@lru_cache(maxsize=16)
def _render(size, colour, shapes, scale):
    image = Image.new("RGBA", (round(size[0] * scale), round(size[1] * scale)), colour or (0, 0, 0, 0))
    pen = ImageDraw.Draw(image)
    for frame, text, fill, is_marked in shapes:
        if frame.width < 1 or frame.height < 1:
            continue
        if fill or is_marked:
            pen.rectangle(_corners(frame, scale), fill, "#0a60ff" if is_marked else None, scale)
        if text and frame.width > CHARACTER_POINTS:
            width = min(frame.width - 4, CHARACTER_POINTS * len(text))
            line = Box(frame.x + 2, frame.centre.y - _LINE_POINTS / 2, width, _LINE_POINTS)
            pen.rectangle(_corners(line, scale), _tint(text))
            shown = " ".join(text[: int(width / CHARACTER_POINTS)].split())
            pen.text((line.x * scale, (line.y + 2) * scale), shown, "black", _font(scale))
    return image


def _corners(box, scale):
    return [box.x * scale, box.y * scale, (box.x + box.width) * scale - 1, (box.y + box.height) * scale - 1]


@cache
def _font(scale):
    return ImageFont.load_default(9 * scale)


def _tint(text):
    green, blue = divmod(len(_tints), _TINTS_PER_ROW)
    return _tints.setdefault(text, (253, 230 - green, 120 + blue))


def read_text(image):
    """Each text that the picture shows, with its box in pixels. One that is there twice is not supported."""
    image = image.convert("RGB")
    present = {colour for _, colour in image.getcolors(image.width * image.height)}
    for text, tint in list(_tints.items()):
        if tint in present:
            difference = ImageChops.difference(image, Image.new("RGB", image.size, tint))
            mask = (
                difference.point(lambda level: 255 * (level > 0))
                .convert("L")
                .point(lambda level: 255 * (level == 0))
            )
            # Scaling makes thin lines of tints that belong to other texts.
            left, top, *_ = outer = mask.getbbox()
            if inner := mask.crop(outer).filter(ImageFilter.MinFilter(3)).getbbox():
                yield text, Box(left + inner[0], top + inner[1], inner[2] - inner[0], inner[3] - inner[1])
