"""Who sent a row, and where its picture is. The tree tells neither. Distances are in points."""

from itertools import groupby
from typing import Literal

from PIL import Image, ImageChops, ImageStat

from macwright.gui.geometry import Rect
from macwright.gui.observe.screenshot import Screenshot

Sender = Literal["ME", "OTHER", "UNKNOWN"]

AVATAR_TOP, AVATAR_BOTTOM = 4, 44
_LEAST_BAND = 12
# From a row's edge: the scrollbar, the avatar's slot, and the stretch that holds the gap before the bubble.
_SCROLLBAR, _SLOT, _GAP = 28, 50, 80
_WIDEST_MARGIN = 34
_LEAST_FILL = 0.35
_FAINTEST = 4
"""A white avatar differs from the light theme's pane by only five levels."""


def sender_of(pane: Screenshot, row: Rect) -> Sender:
    """The side that has an avatar, if it also has the smaller margin."""
    band = (
        Rect(row.x, row.y + AVATAR_TOP, row.width, AVATAR_BOTTOM - AVATAR_TOP)
        .intersection(row)
        .intersection(pane.shows)
    )
    if band.height < _LEAST_BAND or band.width < 3 * _GAP:
        return "UNKNOWN"
    drawn = _drawn(pane.cropped(band).image).resize((round(band.width), 1), Image.Resampling.BOX)
    fills = [level / 255 for level in drawn.tobytes()]
    sides: dict[Sender, list[float]] = {"OTHER": fills, "ME": fills[::-1]}
    margins = {sender: _margin(columns) for sender, columns in sides.items()}
    anchored = [sender for sender, columns in sides.items() if _has_avatar(columns)]
    if len(anchored) == 1 and margins[anchored[0]] <= min(_WIDEST_MARGIN, min(margins.values()) + 2):
        return anchored[0]
    return "UNKNOWN"


def picture_in(row: Image.Image, points_wide: float, sender: Sender) -> Image.Image | None:
    """The tallest thing beside the avatar, which leaves out a name above it."""
    scale, drawn = row.width / points_wide, _drawn(row)
    left, right = (round(scale * (_SLOT + 10 if sender != side else _SCROLLBAR)) for side in ("ME", "OTHER"))
    drawn = drawn.crop((left, 0, row.width - right, row.height))
    _, lines = drawn.getprojection()
    runs = [list(run) for is_drawn, run in groupby(range(row.height), lines.__getitem__) if is_drawn]
    if not runs:
        return None
    tallest = max(runs, key=len)
    top, bottom = tallest[0], tallest[-1] + 1
    start, _, end, _ = drawn.crop((0, top, drawn.width, bottom)).getbbox() or (0, 0, drawn.width, 0)
    return row.crop((left + start, top, left + end, bottom))


def _has_avatar(columns: list[float]) -> bool:
    """It stands apart, unlike a wide picture or the button that jumps to the latest message."""
    fill = sum(columns[_SCROLLBAR:_SLOT]) / (_SLOT - _SCROLLBAR)
    return fill > _LEAST_FILL and min(columns[_SLOT:_GAP]) < fill / 2


def _margin(columns: list[float]) -> int:
    return next((at for at in range(_SCROLLBAR, len(columns)) if columns[at] > 0.1), len(columns))


def _drawn(image: Image.Image) -> Image.Image:
    """The background is taken from the left edge. In a narrow pane, the commonest colour is a card's."""
    edge = image.crop((4, 0, 8, image.height))
    background = tuple(ImageStat.Stat(edge).median)
    red, green, blue = ImageChops.difference(image, Image.new("RGB", image.size, background)).split()
    strongest = ImageChops.lighter(ImageChops.lighter(red, green), blue)
    return strongest.point([0] * _FAINTEST + [255] * (256 - _FAINTEST))
