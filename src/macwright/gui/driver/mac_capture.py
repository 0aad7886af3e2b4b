"""Screenshots and OCR on a Mac. The pixels may be private, so they never touch the disk."""

import io
import platform
import re
from typing import Any

import objc
import Quartz
import Vision
import xa11y
from PIL import Image

from macwright.core.errors import ToolError
from macwright.gui.driver.accessibility import start_query
from macwright.gui.driver.platform import OcrWord, Window
from macwright.macos.permissions import screen_recording_denied

_CAPTURE_SECONDS = 10


def capture(window: Window) -> Image.Image:
    if not Quartz.CGPreflightScreenCaptureAccess():
        raise screen_recording_denied()
    x, y, width, height = window.frame.rounded()
    try:
        # ScreenCaptureKit, which xa11y uses, has stills from macOS 14 on, and may never call back.
        if platform.mac_ver()[0].startswith("13."):
            return _capture_by_window_list((x, y, width, height))
        query = start_query(lambda: xa11y.screenshot(region=(x, y, width, height)))
        screenshot = query.result(_CAPTURE_SECONDS)
        return Image.frombytes("RGBA", (screenshot.width, screenshot.height), screenshot.pixels).convert(
            "RGB"
        )
    except (xa11y.XA11yError, TimeoutError, ValueError) as error:
        cause = f"The window could not be captured: {error!r}."
        raise ToolError("not_found", cause, "Move all of it onto one display.") from None


def _capture_by_window_list(region: tuple[int, int, int, int]) -> Image.Image:
    with objc.autorelease_pool():
        image = Quartz.CGWindowListCreateImage(
            (region[:2], region[2:]),
            Quartz.kCGWindowListOptionOnScreenOnly,
            Quartz.kCGNullWindowID,
            Quartz.kCGWindowImageDefault,
        )
        if image is None:
            raise ValueError("no image")
        pixels = bytes(Quartz.CGDataProviderCopyData(Quartz.CGImageGetDataProvider(image)))
        size = Quartz.CGImageGetWidth(image), Quartz.CGImageGetHeight(image)
        return Image.frombytes("RGB", size, pixels, "raw", "BGRX", Quartz.CGImageGetBytesPerRow(image))


def read_words(image: Image.Image) -> list[list[OcrWord]]:
    encoded = io.BytesIO()
    image.save(encoded, "PNG", compress_level=1)
    with objc.autorelease_pool():
        request = Vision.VNRecognizeTextRequest.alloc().init()
        request.setRecognitionLevel_(Vision.VNRequestTextRecognitionLevelAccurate)
        request.setAutomaticallyDetectsLanguage_(True)
        handler = Vision.VNImageRequestHandler.alloc().initWithData_options_(encoded.getvalue(), None)
        succeeded, failure = handler.performRequests_error_([request], None)
        if not succeeded:
            raise ToolError("unsupported", f"Vision could not read the picture: {failure}", "Try again.")
        return [_split_into_words(line.topCandidates_(1)[0], image.size) for line in request.results()]


def _split_into_words(candidate: Any, size: tuple[int, int]) -> list[OcrWord]:
    """The words of a line that Vision recognised in an image of this size."""
    text = str(candidate.string())
    across, down = size
    words = []
    for match in re.finditer(r"\S+", text):
        utf16_range = (_utf16_length(text[: match.start()]), _utf16_length(match[0]))
        observation, _ = candidate.boundingBoxForRange_error_(utf16_range, None)
        if observation is not None:
            (x, y), (width, height) = observation.boundingBox()  # Normalised, from the bottom left.
            box = (x * across, (1 - y - height) * down, (x + width) * across, (1 - y) * down)
            words.append(OcrWord(match[0], box))
    return words


def _utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2
