"""Turning a picture file into one that a model can be shown."""

import io
import sys
import time
import warnings
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from macwright.core.errors import ToolError
from macwright.core.files import keep_newest, write_private
from macwright.core.results import Picture

if TYPE_CHECKING:
    from PIL import Image

MAX_PIXELS = 120_000_000
DEFAULT_EDGE = 1568
_PICTURES_KEPT = 50
# Base64 adds a third, and the whole result must stay under 1 MB.
_MAX_BYTES = 700_000
# Files come from other people, and Pillow hands some other formats to outside programs.
_FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "HEIF", "AVIF", "TIFF", "BMP")


def load_picture(path: Path, max_edge: int = DEFAULT_EDGE) -> Picture | None:
    """The file's first frame, upright, scaled down and without its metadata. None if it is no picture."""
    from PIL import Image, ImageOps, UnidentifiedImageError

    # The same library. The smaller build, which only decodes, has no wheels from Python 3.15 on.
    import_module("pi_heif" if sys.version_info < (3, 15) else "pillow_heif").register_heif_opener()
    too_large = ToolError(
        "too_large", f"The picture has over {MAX_PIXELS:,} pixels.", f"Open {path} in Preview instead."
    )
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=_FORMATS) as opened:
            if opened.width * opened.height > MAX_PIXELS:
                raise too_large
            lossless = opened.format in ("PNG", "GIF", "BMP") or opened.has_transparency_data
            opened.draft("RGB", (max_edge, max_edge))
            image = ImageOps.exif_transpose(opened).convert("RGBA")
    except UnidentifiedImageError:
        return None
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        cause = f"The picture {path.name} cannot be read: {str(error).strip()}."
        raise ToolError(
            "file_error", cause, "Open it in the app that it came from, which may download it again."
        ) from None

    return encode_picture(image, max_edge, lossless=lossless)


def save_picture(picture: Picture, folder: Path) -> Path:
    """Save the image with mode 0600, keep the newest 50, and return its path."""
    path = write_private(folder / f"{time.time_ns()}{picture.suffix}", picture.data)
    keep_newest(folder, _PICTURES_KEPT)
    return path


def encode_picture(image: "Image.Image", max_edge: int, *, lossless: bool) -> Picture:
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
            background = Image.new("RGBA", image.size, "white")
            Image.alpha_composite(background, image).convert("RGB").save(encoded, "JPEG", quality=85)
        if encoded.tell() <= _MAX_BYTES:
            return Picture(encoded.getvalue(), "image/png" if lossless else "image/jpeg")
        if lossless:
            lossless = False
        else:
            max_edge = max(image.size) * 3 // 4
