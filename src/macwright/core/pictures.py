"""Turning a picture file into one that a model can be shown."""

import time
from pathlib import Path
from typing import TYPE_CHECKING

from macwright.core import picture_codec
from macwright.core.context import CallContext
from macwright.core.decoders import memory_limit, run_decoder
from macwright.core.errors import ToolError
from macwright.core.files import keep_newest, write_private
from macwright.core.picture_codec import MAX_PIXELS, Status
from macwright.core.results import Picture

if TYPE_CHECKING:
    from PIL import Image

DEFAULT_EDGE = 1568
_PICTURES_KEPT = 50
_MIME_TYPES: dict[int, str] = {Status.PNG: "image/png", Status.JPEG: "image/jpeg"}


def load_picture(source: Path | bytes, max_edge: int, call: CallContext) -> Picture | None:
    """The file's first frame, upright, scaled down and without its metadata. None if it is no picture."""
    try:
        status, output = run_decoder([picture_codec.__file__, str(max_edge)], source, call)
    except MemoryError:
        status = Status.OUT_OF_MEMORY
        output = b""
    if status in _MIME_TYPES:
        return Picture(output, _MIME_TYPES[status])
    if status == Status.NOT_A_PICTURE:
        return None
    use_preview = f"Open {source if isinstance(source, Path) else 'it'} in Preview instead."
    if status == Status.TOO_MANY_PIXELS:
        raise ToolError("too_large", f"The picture has over {MAX_PIXELS:,} pixels.", use_preview)
    if status == Status.OUT_OF_MEMORY:
        cause = f"Decoding the picture takes too much memory. The limit is {memory_limit()}."
        raise ToolError("too_large", cause, use_preview)
    problem = output.decode() if status == Status.DAMAGED else f"its decoder ended with status {status}"
    remedy = "Open it in the app that it came from, which may download it again."
    subject = f"The picture {source.name}" if isinstance(source, Path) else "The picture"
    raise ToolError("file_error", f"{subject} cannot be read: {problem}.", remedy)


def save_picture(picture: Picture, folder: Path) -> Path:
    """Save the image with mode 0600, keep the newest 50, and return its path."""
    path = write_private(folder / f"{time.time_ns()}{picture.suffix}", picture.data)
    keep_newest(folder, _PICTURES_KEPT)
    return path


def encode_picture(image: "Image.Image", max_edge: int, *, lossless: bool) -> Picture:
    """Encode an image small enough for a result: as PNG if `lossless` and that fits, and else as JPEG."""
    status, content = picture_codec.encode(image, max_edge, lossless=lossless)
    return Picture(content, _MIME_TYPES[status])
