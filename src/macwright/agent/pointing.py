"""The units in which each provider's models point at a picture, and sizing the picture for them."""

import io
import math
from dataclasses import dataclass

from PIL import Image

from macwright.core.pictures import DEFAULT_EDGE, encode_picture
from macwright.core.results import Picture

_GRID = 1000
# Claude shrinks a picture that has more patches than this, and then answers in pixels that we never saw.
_PATCH_PIXELS = 28
_MAX_PATCHES = 1568


@dataclass(frozen=True)
class Pointing:
    """How one provider's models give a point."""

    in_pixels: bool
    """Otherwise from 0 to 1000, which holds however the server resizes the picture."""
    max_short_side: int = DEFAULT_EDGE

    @property
    def instruction(self) -> str:
        if self.in_pixels:
            return "in pixels of the picture, from its top left corner"
        return f"from 0 to {_GRID} across and down the picture"

    def extent(self, picture: Picture) -> tuple[int, int]:
        """The `x` of the right edge and the `y` of the bottom edge, once the picture is resized."""
        if not self.in_pixels:
            return _GRID, _GRID
        with Image.open(io.BytesIO(picture.data)) as image:
            return self._fitting_size(*image.size)

    def resize(self, picture: Picture) -> Picture:
        """The picture at a size that the provider will leave alone."""
        with Image.open(io.BytesIO(picture.data)) as image:
            size = self._fitting_size(*image.size)
            if not self.in_pixels or size == image.size:
                return picture
            return encode_picture(image.resize(size, Image.Resampling.LANCZOS), DEFAULT_EDGE, lossless=True)

    def _fitting_size(self, width: int, height: int) -> tuple[int, int]:
        longest = max(width, height)
        for edge in range(min(longest, DEFAULT_EDGE), 1, -1):
            size = max(1, round(width * edge / longest)), max(1, round(height * edge / longest))
            patches = math.prod(math.ceil(side / _PATCH_PIXELS) for side in size)
            if patches <= _MAX_PATCHES and min(size) <= self.max_short_side:
                return size
        return 1, 1


PIXELS = Pointing(in_pixels=True)
OPENAI_PIXELS = Pointing(in_pixels=True, max_short_side=768)
THOUSANDTHS = Pointing(in_pixels=False)
