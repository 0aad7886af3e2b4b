"""A screenshot as an agent writes it: a palette at depths up to 8, then the screen's rows in PackBits."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from macwright.toolsets.classic.protocol.failures import unreadable
from macwright.toolsets.classic.protocol.messages import WireMessage

if TYPE_CHECKING:
    from PIL import Image

MAX_BYTES = 64 * 2**20
_MAX_PIXELS = MAX_BYTES // 4
_PIXEL_FORMATS = {1: "P;1", 2: "P;2", 4: "P;4", 8: "P", 16: "BGR;15", 32: "XRGB"}
"""Pillow's names for them, by depth."""


@dataclass(frozen=True)
class _Layout:
    width: int
    height: int
    depth: int
    row_bytes: int


def decode_screen(reply: WireMessage, content: bytes) -> "Image.Image":
    from PIL import Image

    layout = _layout(reply)
    palette_bytes = 3 << layout.depth if layout.depth <= 8 else 0
    pixels = _unpack(content[palette_bytes:], max(layout.depth // 8, 1), layout.row_bytes * layout.height)
    if layout.depth == 16:  # Pillow reads these only with the low byte first.
        pixels[0::2], pixels[1::2] = pixels[1::2], pixels[0::2]
    mode, size = "P" if palette_bytes else "RGB", (layout.width, layout.height)
    image = Image.frombytes(mode, size, pixels, "raw", _PIXEL_FORMATS[layout.depth], layout.row_bytes)
    if palette_bytes:
        image.putpalette(content[:palette_bytes])
    return image


def _layout(reply: WireMessage) -> _Layout:
    width, height, depth, row_bytes = (reply.number(key) or 0 for key in ("W", "H", "DEPTH", "ROWBYTES"))
    has_room = 0 < width * depth <= 8 * row_bytes and 0 < height * row_bytes <= MAX_BYTES
    if depth not in _PIXEL_FORMATS or not has_room or width * height > _MAX_PIXELS or row_bytes % 2:
        raise unreadable(f"no screen is {width} by {height} at depth {depth}, in rows of {row_bytes} bytes")
    return _Layout(width, height, depth, row_bytes)


def _unpack(packed: bytes, unit: int, size: int) -> bytearray:
    """A byte n under 128 is followed by n + 1 units. Any other, by one unit to repeat 257 - n times."""
    pixels, at = bytearray(), 0
    while at < len(packed) and len(pixels) < size:
        units, repeats = (packed[at] + 1, 1) if packed[at] < 128 else (1, 257 - packed[at])
        start, at = at + 1, at + 1 + units * unit
        pixels += packed[start:at] * repeats
    if (len(pixels), at) != (size, len(packed)):
        raise unreadable("its screenshot does not have the size that it gives")
    return pixels
