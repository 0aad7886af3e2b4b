"""Decoding, scaling and encoding pictures with Pillow.

`pictures.load_picture` runs this module as a program for each file, so it imports nothing else of macwright.
"""

import io
import math
import sys
from enum import IntEnum
from importlib import import_module
from typing import IO, TYPE_CHECKING

if TYPE_CHECKING:
    from PIL import Image

MAX_PIXELS = 120_000_000
# Base64 adds a third, and the whole result must stay under 1 MB.
_MAX_BYTES = 700_000
# Files come from other people, and Pillow hands some other formats to outside programs.
_FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "HEIF", "AVIF", "TIFF", "BMP")
_STRIP_PIXELS = 250_000
# The reduced copy has to fit beside the decoded picture, at four bytes a pixel for each.
_PIXELS_IN_MEMORY = 90_000_000
_FEWEST_REDUCED_PIXELS = 3_200_000
_MOST_REDUCED_PIXELS = 25_000_000


class Status(IntEnum):
    """How the program exits, which says what it wrote to stdout."""

    PNG = 10
    JPEG = 11
    NOT_A_PICTURE = 12
    TOO_MANY_PIXELS = 13
    OUT_OF_MEMORY = 14
    DAMAGED = 15
    """The output says how."""


def encode(image: "Image.Image", max_edge: int, *, lossless: bool) -> tuple[Status, bytes]:
    """Encode an image small enough for a result: as PNG if `lossless` and that fits, and else as JPEG."""
    from PIL import Image

    image = image.convert("RGBA")
    image.info.clear()
    while True:
        image.thumbnail((max_edge, max_edge))
        encoded = io.BytesIO()
        if lossless:
            image.save(encoded, "PNG")
        else:
            opaque = Image.new("RGB", image.size, "white")
            opaque.paste(image, mask=image)
            opaque.save(encoded, "JPEG", quality=85)
        if encoded.tell() <= _MAX_BYTES:
            return (Status.PNG if lossless else Status.JPEG), encoded.getvalue()
        if lossless:
            lossless = False
        else:
            max_edge = max(image.size) * 3 // 4


def _convert(file: IO[bytes], max_edge: int) -> tuple[Status, bytes]:
    from PIL import ExifTags, Image, ImageOps

    # The same library. The smaller build, which only decodes, has no wheels from Python 3.15 on.
    import_module("pi_heif" if sys.version_info < (3, 15) else "pillow_heif").register_heif_opener()
    with Image.open(file, formats=_FORMATS) as opened:
        if opened.width * opened.height > MAX_PIXELS:
            return Status.TOO_MANY_PIXELS, b""
        lossless = opened.format in ("PNG", "GIF", "BMP") or opened.has_transparency_data
        opened.draft("RGB", (max_edge, max_edge))
        opened.load()
        image = _reduce(opened, max_edge)
        orientation = opened.getexif().get(ExifTags.Base.Orientation, 1)
    opened.close()  # Leaving the block does not free the pixels.
    image.thumbnail((max_edge, max_edge))
    image.getexif()[ExifTags.Base.Orientation] = orientation
    ImageOps.exif_transpose(image, in_place=True)
    return encode(image, max_edge, lossless=lossless)


def _reduce(image: "Image.Image", max_edge: int) -> "Image.Image":
    """An RGBA copy, smaller by a whole factor. It is made in strips, since a full-size copy may not fit."""
    from PIL import Image

    pixels = image.width * image.height
    room = min(max(_PIXELS_IN_MEMORY - pixels, _FEWEST_REDUCED_PIXELS), _MOST_REDUCED_PIXELS)
    factor = max(max(image.size) // max_edge, math.ceil(math.sqrt(pixels / room)))
    reduced = Image.new("RGBA", (math.ceil(image.width / factor), math.ceil(image.height / factor)))
    rows = factor * max(1, _STRIP_PIXELS // (image.width * factor))
    for top in range(0, image.height, rows):
        strip = image.crop((0, top, image.width, min(top + rows, image.height)))
        reduced.paste(strip.convert("RGBA").reduce(factor), (0, top // factor))
    return reduced


def _main() -> Status:
    """Convert the file on stdin. The one argument is the longest edge wanted."""
    from PIL import Image, UnidentifiedImageError

    try:
        status, output = _convert(sys.stdin.buffer, int(sys.argv[1]))
    except UnidentifiedImageError:
        return Status.NOT_A_PICTURE
    except Image.DecompressionBombError:
        return Status.TOO_MANY_PIXELS
    except MemoryError:
        return Status.OUT_OF_MEMORY
    except Exception as error:  # Decoders let out many kinds.
        status = Status.DAMAGED
        output = str(error).strip().encode(errors="replace")
    sys.stdout.buffer.write(output)
    return status


if __name__ == "__main__":
    sys.exit(_main())
