"""Pictures of single windows, at their display's own scale. They may be private, so they stay in memory."""

import time
from collections.abc import Callable, Sequence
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
from macwright.gui.geometry import ImageTransform, Rect
from macwright.macos.permission_calls import has_screen_recording
from macwright.macos.permissions import screen_recording_denied

_ANSWER_SECONDS = 3
_POLL_SECONDS = 0.05
_USER_DECLINED = -3801
_MAX_FILTERS = 16
_CAN_TAKE_STILLS = hasattr(ScreenCaptureKit, "SCScreenshotManager")  # From macOS 14 on.

if not _CAN_TAKE_STILLS:  # Apple has withdrawn this function, so a later macOS may lack it.
    from Quartz import CGWindowListCreateImage


class WindowCamera:
    """Captures windows, whatever covers them. Nothing of another app gets into the picture."""

    def __init__(self) -> None:
        self._filters: dict[tuple[int, Rect], Any] = {}
        """Kept, because making one means listing every window on the Mac."""
        self._stalled_call: CallContext | None = None

    def capture(self, frame: Rect, layers: Sequence[Surface], call: CallContext) -> Image.Image:
        """A picture of a rectangle of the screen that shows only these surfaces, given back to front."""
        if not has_screen_recording():
            raise screen_recording_denied()
        if not layers:
            raise _capture_error("it is not on screen")
        base = self._image_of(layers[0], call)
        scale = base.width / layers[0].frame.width
        picture = Image.new("RGB", _pixel_size(frame, scale))
        _draw(picture, frame, base, layers[0].frame)
        for layer in layers[1:]:
            try:
                _draw(picture, frame, self._image_of(layer, call), layer.frame)
            except ToolError as error:
                if error.code != "not_found":  # A menu or a tooltip may have closed just now.
                    raise
        return picture

    def _image_of(self, surface: Surface, call: CallContext) -> Image.Image:
        image = self._take_screenshot(surface, call) if _CAN_TAKE_STILLS else _capture_on_macos_13(surface)
        if image is None or not CGImageGetWidth(image):
            raise _capture_error("macOS gave no image")
        pixels = bytes(CGDataProviderCopyData(CGImageGetDataProvider(image)))
        size = (CGImageGetWidth(image), CGImageGetHeight(image))
        return Image.frombytes("RGBA", size, pixels, "raw", "BGRa", CGImageGetBytesPerRow(image))

    def _take_screenshot(self, surface: Surface, call: CallContext) -> Any:
        key = (surface.id, surface.frame)
        # It is put back only if it works, so a failure is not repeated.
        content_filter = self._filters.pop(key, None)
        if content_filter is None:
            content_filter = self._make_filter(surface, call)
        configuration = _configuration(_pixel_size(surface.frame, content_filter.pointPixelScale()))
        manager = ScreenCaptureKit.SCScreenshotManager
        image = self._await(
            lambda done: manager.captureImageWithFilter_configuration_completionHandler_(
                content_filter, configuration, done
            ),
            call,
        )
        self._filters = dict([*self._filters.copy().items(), (key, content_filter)][-_MAX_FILTERS:])
        return image

    def _make_filter(self, surface: Surface, call: CallContext) -> Any:
        CGMainDisplayID()  # Connects to the window server. Without that, a filter aborts the process.
        shareable = ScreenCaptureKit.SCShareableContent
        request = shareable.getShareableContentExcludingDesktopWindows_onScreenWindowsOnly_completionHandler_
        content = self._await(lambda done: request(True, False, done), call)
        for window in content.windows():
            if window.windowID() == surface.id:
                return ScreenCaptureKit.SCContentFilter.alloc().initWithDesktopIndependentWindow_(window)
        raise _capture_error("it has closed, or its app hides it from captures")

    def _await(self, start: Callable[[Callable[[Any, Any], None]], None], call: CallContext) -> Any:
        """Start a request and wait for its callback, which is known not to come at times."""
        answers = SimpleQueue[tuple[Any, Any]]()
        if call is self._stalled_call:  # An action takes many pictures, and must not wait for each.
            raise _stalled_error()
        start(lambda result, error: answers.put((result, error)))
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
                raise _capture_error(str(error.localizedDescription()) if error else "macOS gave no image")
            return result
        self._stalled_call = call
        raise _stalled_error()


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


def _capture_on_macos_13(surface: Surface) -> Any:
    """ScreenCaptureKit takes no stills there. On later versions this function may show only the desktop."""
    return CGWindowListCreateImage(
        (surface.frame[:2], surface.frame[2:]),
        Quartz.kCGWindowListOptionIncludingWindow,
        surface.id,
        Quartz.kCGWindowImageBoundsIgnoreFraming | Quartz.kCGWindowImageBestResolution,
    )


def _pixel_size(frame: Rect, scale: float) -> tuple[int, int]:
    return max(1, round(frame.width * scale)), max(1, round(frame.height * scale))


def _draw(picture: Image.Image, shows: Rect, image: Image.Image, frame: Rect) -> None:
    left, top, right, bottom = ImageTransform(shows, picture.size).box(frame)
    image = image.resize((max(1, right - left), max(1, bottom - top)))
    picture.paste(image, (left, top), image)


def _capture_error(why: str) -> ToolError:
    remedy = "Bring it forward with desktop_window, then try again."
    return ToolError("not_found", f"The window could not be captured: {why.rstrip('.')}.", remedy)


def _stalled_error() -> ToolError:
    cause = f"macOS did not deliver a picture within {_ANSWER_SECONDS} seconds."
    remedy = "If macOS is asking whether to allow screen recording, ask the user to answer. Then try again."
    return ToolError("timeout", cause, remedy)
