"""Turning a picture file into one that a model can be shown.

A small file can decode to gigabytes, and its header does not say how much a decoder will take. So files are
decoded one at a time, in a child process whose memory is measured. A decoder's crash ends only that process.
"""

import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from macwright.core import picture_codec
from macwright.core.child_process import child_process
from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.core.files import keep_newest, write_private
from macwright.core.picture_codec import MAX_PIXELS, Status
from macwright.core.results import Picture
from macwright.core.threads import acquired

if TYPE_CHECKING:
    from PIL import Image

DEFAULT_EDGE = 1568
MAX_DECODER_BYTES = 485_000_000
_MEASURE_EVERY_SECONDS = 0.002
_PICTURES_KEPT = 50
_MIME_TYPES: dict[int, str] = {Status.PNG: "image/png", Status.JPEG: "image/jpeg"}

_decoding = threading.Semaphore()


def load_picture(path: Path, max_edge: int, call: CallContext) -> Picture | None:
    """The file's first frame, upright, scaled down and without its metadata. None if it is no picture."""
    with acquired(_decoding, call):
        status, output = _run_decoder(path, max_edge, call)
    if status in _MIME_TYPES:
        return Picture(output, _MIME_TYPES[status])
    if status == Status.NOT_A_PICTURE:
        return None
    use_preview = f"Open {path} in Preview instead."
    if status == Status.TOO_MANY_PIXELS:
        raise ToolError("too_large", f"The picture has over {MAX_PIXELS:,} pixels.", use_preview)
    if status == Status.OUT_OF_MEMORY:
        cause = f"Decoding the picture takes too much memory. The limit is {MAX_DECODER_BYTES // 10**6} MB."
        raise ToolError("too_large", cause, use_preview)
    problem = output.decode() if status == Status.DAMAGED else f"its decoder ended with status {status}"
    remedy = "Open it in the app that it came from, which may download it again."
    raise ToolError("file_error", f"The picture {path.name} cannot be read: {problem}.", remedy)


def save_picture(picture: Picture, folder: Path) -> Path:
    """Save the image with mode 0600, keep the newest 50, and return its path."""
    path = write_private(folder / f"{time.time_ns()}{picture.suffix}", picture.data)
    keep_newest(folder, _PICTURES_KEPT)
    return path


def encode_picture(image: "Image.Image", max_edge: int, *, lossless: bool) -> Picture:
    """Encode an image small enough for a result: as PNG if `lossless` and that fits, and else as JPEG."""
    status, content = picture_codec.encode(image, max_edge, lossless=lossless)
    return Picture(content, _MIME_TYPES[status])


def _run_decoder(path: Path, max_edge: int, call: CallContext) -> tuple[int, bytes]:
    """The decoder's exit status and output. Its memory is polled, because macOS ignores RLIMIT_AS."""
    import psutil

    # -P: never import from the working folder, or from the program's own.
    command = [sys.executable, "-P", picture_codec.__file__, str(max_edge)]
    with path.open("rb") as file, child_process(command, stdin=file) as decoder:
        while True:
            with suppress(subprocess.TimeoutExpired):
                output, _ = decoder.communicate(timeout=_MEASURE_EVERY_SECONDS)
                return decoder.returncode, output
            call.check()
            with suppress(psutil.NoSuchProcess):
                if psutil.Process(decoder.pid).memory_info().rss > MAX_DECODER_BYTES:
                    return Status.OUT_OF_MEMORY, b""
