"""OCR by Apple's Vision."""

import io
import re
from typing import Any

import Vision
from PIL import Image

from macwright.core.errors import ToolError
from macwright.gui.driver.mac.pool import pooled
from macwright.gui.driver.mac.utf16 import utf16_length
from macwright.gui.driver.platform import OcrWord


@pooled
def read_words(image: Image.Image) -> list[list[OcrWord]]:
    encoded = io.BytesIO()
    image.save(encoded, "PNG", compress_level=1)
    request = Vision.VNRecognizeTextRequest.alloc().init()
    request.setRecognitionLevel_(Vision.VNRequestTextRecognitionLevelAccurate)
    request.setAutomaticallyDetectsLanguage_(True)
    handler = Vision.VNImageRequestHandler.alloc().initWithData_options_(encoded.getvalue(), None)
    succeeded, failure = handler.performRequests_error_([request], None)
    if not succeeded:
        raise ToolError("unsupported", f"Vision could not read the picture: {failure}", "Try again.")
    candidates = (candidate for line in request.results() or () for candidate in line.topCandidates_(1))
    return [_split_into_words(candidate, image.size) for candidate in candidates]


def _split_into_words(candidate: Any, size: tuple[int, int]) -> list[OcrWord]:
    """The words of a line that Vision recognised in an image of this size."""
    text = str(candidate.string())
    across, down = size
    words = []
    for match in re.finditer(r"\S+", text):
        utf16_range = (utf16_length(text[: match.start()]), utf16_length(match[0]))
        observation, _ = candidate.boundingBoxForRange_error_(utf16_range, None)
        if observation is not None:
            (x, y), (width, height) = observation.boundingBox()  # Normalised, from the bottom left.
            box = (x * across, (1 - y - height) * down, (x + width) * across, (1 - y) * down)
            words.append(OcrWord(match[0], box))
    return words
