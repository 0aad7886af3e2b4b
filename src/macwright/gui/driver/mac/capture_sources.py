"""The three ways to get a picture of one surface. Each gives RGBA, at the scale of the surface's display."""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

import Quartz
import ScreenCaptureKit
from PIL import Image
from Quartz import (
    CGDataProviderCopyData,
    CGImageGetBytesPerRow,
    CGImageGetDataProvider,
    CGImageGetHeight,
    CGImageGetWidth,
    CGMainDisplayID,
)

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.gui.driver.mac.window_server import Surface
from macwright.gui.geometry import Rect
from macwright.macos.permissions import screen_recording_denied
from macwright.macos.process import ProcessRunner

HAS_SCREENSHOT_MANAGER = hasattr(ScreenCaptureKit, "SCScreenshotManager")  # From macOS 14 on.
_ANSWER_SECONDS = 3
_POLL_SECONDS = 0.05
_USER_DECLINED = -3801
_MAX_FILTERS = 16
_MAX_ROUNDING_PIXELS = 3

if not HAS_SCREENSHOT_MANAGER:  # Apple has withdrawn this function, so a later macOS may lack it.
    from Quartz import CGWindowListCreateImage


class ScreenshotManager:
    """ScreenCaptureKit's stills."""

    def __init__(self) -> None:
        self._filters: dict[tuple[int, Rect], Any] = {}
        """Kept, oldest first, because making one means listing every window on the Mac."""

    def capture(self, surface: Surface, call: CallContext) -> Image.Image:
        """Raises `TimeoutError` if the framework does not call back."""
        key = (surface.id, surface.frame)
        # It is put back only if it works, so a failure is not repeated.
        content_filter = self._filters.pop(key, None) or _make_filter(surface, call)
        configuration = _configuration(pixel_size(surface.frame, content_filter.pointPixelScale()))
        request = ScreenCaptureKit.SCScreenshotManager.captureImageWithFilter_configuration_completionHandler_
        image = _await(request, content_filter, configuration, call=call)
        self._filters[key] = content_filter
        if len(self._filters) > _MAX_FILTERS:
            del self._filters[next(iter(self._filters))]
        return _from_cg_image(image)


def capture_on_macos_13(surface: Surface) -> Image.Image:
    """ScreenCaptureKit takes no stills there. On later versions this function may show only the desktop."""
    image = CGWindowListCreateImage(
        (surface.frame[:2], surface.frame[2:]),
        Quartz.kCGWindowListOptionIncludingWindow,
        surface.id,
        Quartz.kCGWindowImageBoundsIgnoreFraming | Quartz.kCGWindowImageBestResolution,
    )
    return _from_cg_image(image)


def capture_by_command(programs: ProcessRunner, surface: Surface, call: CallContext) -> Image.Image:
    """Run `screencapture`, which is slower and writes a file. Raises `TimeoutError` if it does not end."""
    with tempfile.TemporaryDirectory(prefix="macwright-") as private_folder:
        path = Path(private_folder, "window.png")
        # No sound, no shadow, and no attached windows.
        arguments = ["-x", "-o", "-a", "-t", "png", "-l", str(surface.id), str(path)]
        if programs.run("screencapture", arguments, call, timeout=_ANSWER_SECONDS).status is None:
            raise TimeoutError
        try:
            with Image.open(path) as file:
                image = file.convert("RGBA")
        except OSError:
            raise capture_error("macOS gave no image") from None
    # In a picture of anything but the frame, passwords would be painted out in the wrong place.
    _, expected_height = pixel_size(surface.frame, image.width / surface.frame.width)
    if abs(image.height - expected_height) > _MAX_ROUNDING_PIXELS:
        raise capture_error("its picture has another shape than its frame")
    return image


def pixel_size(frame: Rect, scale: float) -> tuple[int, int]:
    return max(1, round(frame.width * scale)), max(1, round(frame.height * scale))


def capture_error(why: str) -> ToolError:
    remedy = "Bring it forward with desktop_window, then try again."
    return ToolError("not_found", f"The window could not be captured: {why.rstrip('.')}.", remedy)


def _make_filter(surface: Surface, call: CallContext) -> Any:
    CGMainDisplayID()  # Connects to the window server. Without that, a filter aborts the process.
    shareable = ScreenCaptureKit.SCShareableContent
    request = shareable.getShareableContentExcludingDesktopWindows_onScreenWindowsOnly_completionHandler_
    for window in _await(request, True, False, call=call).windows():
        if window.windowID() == surface.id:
            return ScreenCaptureKit.SCContentFilter.alloc().initWithDesktopIndependentWindow_(window)
    raise capture_error("it has closed, or its app hides it from captures")


def _configuration(size: tuple[int, int]) -> Any:
    """Ask for exactly the window's frame. A shadow or a child window would shrink and shift the rest."""
    configuration = ScreenCaptureKit.SCStreamConfiguration.alloc().init()
    configuration.setWidth_(size[0])
    configuration.setHeight_(size[1])
    configuration.setShowsCursor_(False)
    configuration.setIgnoreShadowsSingleWindow_(True)
    configuration.setIgnoreGlobalClipSingleWindow_(True)  # Keep the part that is off the display.
    if hasattr(configuration, "setIncludeChildWindows_"):  # From macOS 14.2 on.
        configuration.setIncludeChildWindows_(False)
    return configuration


def _await(method: Callable[..., None], *arguments: object, call: CallContext) -> Any:
    """Call a method whose last argument is a completion handler, and wait for what that is given."""
    answers = SimpleQueue[tuple[Any, Any]]()
    method(*arguments, lambda result, error: answers.put((result, error)))
    deadline = time.monotonic() + _ANSWER_SECONDS
    while time.monotonic() < deadline:
        call.check()
        try:
            result, error = answers.get(timeout=_POLL_SECONDS)
        except Empty:
            continue
        if error is not None and error.code() == _USER_DECLINED:
            raise screen_recording_denied()
        if result is None:
            raise capture_error(str(error.localizedDescription()) if error else "macOS gave no image")
        return result
    raise TimeoutError


def _from_cg_image(image: Any) -> Image.Image:
    if image is None or not CGImageGetWidth(image):
        raise capture_error("macOS gave no image")
    pixels = bytes(CGDataProviderCopyData(CGImageGetDataProvider(image)))
    size = (CGImageGetWidth(image), CGImageGetHeight(image))
    return Image.frombytes("RGBA", size, pixels, "raw", "BGRa", CGImageGetBytesPerRow(image))
