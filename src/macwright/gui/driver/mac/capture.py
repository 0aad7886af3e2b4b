"""Pictures of single windows, at their display's own scale."""

from collections.abc import Sequence
from contextlib import suppress

from PIL import Image

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.gui.driver.mac.capture_sources import (
    HAS_SCREENSHOT_MANAGER,
    ScreenshotManager,
    capture_by_command,
    capture_error,
    capture_on_macos_13,
    pixel_size,
)
from macwright.gui.driver.mac.window_server import Surface
from macwright.gui.geometry import ImageTransform, Rect
from macwright.macos.permission_calls import has_screen_recording
from macwright.macos.permissions import screen_recording_denied
from macwright.macos.process import ProcessRunner


class WindowCamera:
    """Captures windows, whatever covers them. Nothing of another app gets into the picture.

    ScreenCaptureKit may never answer while another process of the same program has used it, as a second
    macwright server may have. The `screencapture` command then takes its place.
    """

    def __init__(self, programs: ProcessRunner) -> None:
        self._programs = programs
        self._manager = ScreenshotManager()
        self._uses_command = False
        self._stalled_call: CallContext | None = None
        """The call in which nothing answered. An action takes many pictures, and must not wait for each."""

    def capture(self, frame: Rect, layers: Sequence[Surface], call: CallContext) -> Image.Image:
        """A picture of a rectangle of the screen that shows only these surfaces, given back to front."""
        if not has_screen_recording():
            raise screen_recording_denied()
        if not layers:
            raise capture_error("it is not on screen")
        base = self._image_of(layers[0], call)
        scale = base.width / layers[0].frame.width
        picture = Image.new("RGB", pixel_size(frame, scale))
        _draw(picture, frame, base, layers[0].frame)
        for layer in layers[1:]:
            try:
                _draw(picture, frame, self._image_of(layer, call), layer.frame)
            except ToolError as error:
                if error.code != "not_found":  # A menu or a tooltip may have closed just now.
                    raise
        return picture

    def _image_of(self, surface: Surface, call: CallContext) -> Image.Image:
        if not HAS_SCREENSHOT_MANAGER:
            return capture_on_macos_13(surface)
        if call is self._stalled_call:
            raise _stalled_error()
        if not self._uses_command:
            with suppress(TimeoutError):
                return self._manager.capture(surface, call)
        self._uses_command = True
        try:
            return capture_by_command(self._programs, surface, call)
        except TimeoutError:
            self._uses_command = False  # So the cause is another, such as a prompt, and may pass.
            self._stalled_call = call
            raise _stalled_error() from None


def _draw(picture: Image.Image, shows: Rect, image: Image.Image, frame: Rect) -> None:
    left, top, right, bottom = ImageTransform(shows, picture.size).box(frame)
    image = image.resize((max(1, right - left), max(1, bottom - top)))
    picture.paste(image, (left, top), image)


def _stalled_error() -> ToolError:
    remedy = "If macOS is asking whether to allow screen recording, ask the user to answer. Then try again."
    return ToolError("timeout", "macOS did not deliver a picture in time.", remedy)
