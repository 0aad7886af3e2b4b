"""Reading from pixels who sent a row and where its picture is. The accessibility tree tells neither.

Other people's avatars are at the left of a row, and the user's is at the right. Distances are in points.
"""

from itertools import groupby
from typing import Literal

from PIL import Image, ImageChops, ImageStat

from macwright.gui.geometry import Rect
from macwright.gui.observe.screenshot import Screenshot

Sender = Literal["ME", "OTHER", "UNKNOWN"]

# From a row's top: the band that holds the avatar.
_AVATAR_TOP = 4
_AVATAR_BOTTOM = 44
# From a row's side: where the scrollbar ends, then the avatar's slot, then the stretch that holds a gap.
_SCROLLBAR_END = 28
_SLOT_END = 50
_GAP_END = 80
_AVATAR_CLEARANCE = _SLOT_END + 10

_MIN_BAND_HEIGHT = 12
_MIN_BAND_WIDTH = 3 * _GAP_END
_MAX_MARGIN = 34
_MARGIN_TOLERANCE = 2
_MIN_AVATAR_FILL = 0.35
_MAX_BLANK_FILL = 0.1
_MIN_CONTRAST = 4
"""In colour levels. A white avatar differs from the light theme's background by only five."""


def sender_of(screenshot: Screenshot, row: Rect) -> Sender:
    """The side of the row that has an avatar, if it also has the smaller margin."""
    band = Rect(row.x, row.y + _AVATAR_TOP, row.width, _AVATAR_BOTTOM - _AVATAR_TOP)
    band = band.intersection(row).intersection(screenshot.shows)
    if band.height < _MIN_BAND_HEIGHT or band.width < _MIN_BAND_WIDTH:
        return "UNKNOWN"
    fills = _column_fills(screenshot.cropped(band).image, round(band.width))
    from_each_side: dict[Sender, list[float]] = {"OTHER": fills, "ME": fills[::-1]}
    with_avatar = [sender for sender, columns in from_each_side.items() if _has_avatar(columns)]
    if len(with_avatar) != 1:
        return "UNKNOWN"
    sender = with_avatar[0]
    margin = _margin(from_each_side[sender])
    smallest = min(map(_margin, from_each_side.values()))
    if margin > _MAX_MARGIN or margin > smallest + _MARGIN_TOLERANCE:
        return "UNKNOWN"
    return sender


def picture_in(row: Image.Image, points_wide: float, sender: Sender) -> Image.Image | None:
    """Crop a row to the tallest thing beside the avatar, which leaves out a name above it."""
    scale = row.width / points_wide
    left = round(scale * (_SCROLLBAR_END if sender == "ME" else _AVATAR_CLEARANCE))
    right = round(scale * (_SCROLLBAR_END if sender == "OTHER" else _AVATAR_CLEARANCE))
    mask = _foreground_mask(row).crop((left, 0, row.width - right, row.height))
    _, is_line_drawn = mask.getprojection()
    runs = [list(run) for is_drawn, run in groupby(range(row.height), is_line_drawn.__getitem__) if is_drawn]
    if not runs:
        return None
    tallest = max(runs, key=len)
    top = tallest[0]
    bottom = tallest[-1] + 1
    start, _, end, _ = mask.crop((0, top, mask.width, bottom)).getbbox() or (0, 0, mask.width, 0)
    return row.crop((left + start, top, left + end, bottom))


def _column_fills(band: Image.Image, columns: int) -> list[float]:
    """For each column, the share of it that is not background."""
    averaged = _foreground_mask(band).resize((columns, 1), Image.Resampling.BOX)
    return [level / 255 for level in averaged.tobytes()]


def _has_avatar(columns: list[float]) -> bool:
    """Whether the slot is filled and a gap follows. A wide picture or the "jump" button leaves no gap."""
    fill = sum(columns[_SCROLLBAR_END:_SLOT_END]) / (_SLOT_END - _SCROLLBAR_END)
    return fill > _MIN_AVATAR_FILL and min(columns[_SLOT_END:_GAP_END]) < fill / 2


def _margin(columns: list[float]) -> int:
    """The distance to the first thing that is drawn beyond the scrollbar."""
    drawn = (at for at in range(_SCROLLBAR_END, len(columns)) if columns[at] > _MAX_BLANK_FILL)
    return next(drawn, len(columns))


def _foreground_mask(image: Image.Image) -> Image.Image:
    """An image that is white wherever this one differs from its background.

    The background is sampled at the left edge, since in a narrow window the commonest colour is a card's.
    """
    edge = image.crop((4, 0, 8, image.height))
    background = tuple(ImageStat.Stat(edge).median)
    red, green, blue = ImageChops.difference(image, Image.new("RGB", image.size, background)).split()
    strongest = ImageChops.lighter(ImageChops.lighter(red, green), blue)
    return strongest.point([0] * _MIN_CONTRAST + [255] * (256 - _MIN_CONTRAST))
