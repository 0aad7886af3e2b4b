"""Decoding the Classic agent's screenshots: a palette at depths up to 8, then the rows in PackBits."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from macwright.toolsets.classic.protocol.failures import bad_reply_error
from macwright.toolsets.classic.protocol.messages import WireMessage

if TYPE_CHECKING:
    from PIL import Image

MAX_BYTES = 64 * 2**20
MAX_PACKED_BYTES = 2 * MAX_BYTES
_MAX_PIXELS = MAX_BYTES // 4
_PIXEL_FORMATS = {1: "P;1", 2: "P;2", 4: "P;4", 8: "P", 16: "BGR;15", 32: "XRGB"}
"""Pillow's name for the pixel format of each depth."""


@dataclass(frozen=True)
class _Layout:
    width: int
    height: int
    depth: int
    row_bytes: int


def decode_screen(reply: WireMessage, content: bytes) -> "Image.Image":
    from PIL import Image

    layout = _checked_layout(reply)
    palette_bytes = 3 << layout.depth if layout.depth <= 8 else 0
    unit_bytes = max(layout.depth // 8, 1)
    pixels = _unpack_bits(content[palette_bytes:], unit_bytes, layout.row_bytes * layout.height)
    if layout.depth == 16:  # Pillow reads these only with the low byte first.
        high_bytes = pixels[0::2]
        pixels[0::2] = pixels[1::2]
        pixels[1::2] = high_bytes
    mode = "P" if palette_bytes else "RGB"
    size = (layout.width, layout.height)
    image = Image.frombytes(mode, size, pixels, "raw", _PIXEL_FORMATS[layout.depth], layout.row_bytes)
    if palette_bytes:
        image.putpalette(content[:palette_bytes])
    return image


def _checked_layout(reply: WireMessage) -> _Layout:
    width, height, depth, row_bytes = (reply.number(key) or 0 for key in ("W", "H", "DEPTH", "ROWBYTES"))
    has_room = 0 < width * depth <= 8 * row_bytes and 0 < height * row_bytes <= MAX_BYTES
    if depth not in _PIXEL_FORMATS or not has_room or width * height > _MAX_PIXELS or row_bytes % 2:
        raise bad_reply_error(
            f"no screen is {width} by {height} at depth {depth}, in rows of {row_bytes} bytes"
        )
    return _Layout(width, height, depth, row_bytes)


def _unpack_bits(packed: bytes, unit_bytes: int, size: int) -> bytearray:
    """Decode PackBits. A byte n under 128 precedes n + 1 units; any other, one to repeat 257 - n times."""
    pixels = bytearray()
    position = 0
    while position < len(packed) and len(pixels) < size:
        header = packed[position]
        start = position + 1
        if header < 128:
            position = start + (header + 1) * unit_bytes
            pixels += packed[start:position]
        else:
            position = start + unit_bytes
            pixels += packed[start:position] * (257 - header)
    if len(pixels) != size or position != len(packed):
        raise bad_reply_error("its screenshot does not have the size that it gives")
    return pixels
