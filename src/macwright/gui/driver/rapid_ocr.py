"""OCR for systems without Apple's Vision."""

from functools import cache
from typing import Any

from PIL.Image import Image, new

from macwright.core.errors import ToolError
from macwright.gui.driver.platform import OcrWord

_MAX_SIDE = 2000
_MAX_ASPECT_RATIO = 8


def read_words(image: Image) -> list[list[OcrWord]]:
    lines = []
    for line in _engine()(_padded(image), return_word_box=True, use_cls=False).word_results or ():
        words = (each for each in line if isinstance(each, tuple))
        lines.append([OcrWord(text, _bounding_box(corners)) for text, _score, corners in words if corners])
    return lines


def _padded(image: Image) -> Image:
    """RapidOCR scales a long image down to multiples of 32 pixels, and fails if that leaves no height."""
    least = max(image.size) // _MAX_ASPECT_RATIO
    if max(image.size) <= _MAX_SIDE or min(image.size) >= least:
        return image
    padded = new(image.mode, (max(image.width, least), max(image.height, least)), image.getpixel((0, 0)))
    padded.paste(image)
    return padded


def _bounding_box(corners: list[list[float]]) -> tuple[float, float, float, float]:
    xs, ys = zip(*corners, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


@cache
def _engine() -> Any:
    try:
        from rapidocr import RapidOCR
    except ImportError:
        raise ToolError("unsupported", "OCR is not installed.", "Install macwright[ocr].") from None
    return RapidOCR(
        params={"Global.log_level": "critical", "Det.limit_type": "max", "Det.limit_side_len": _MAX_SIDE}
    )
