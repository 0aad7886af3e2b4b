"""ScreenCaptureKit's stills. Versions and defaults are those of SCStream.h and SCShareableContent.h."""

import threading

from PIL import Image

from tests.fake_frameworks.model.drawing import draw
from tests.fake_frameworks.model.mac import SCREEN_RECORDING
from tests.fake_frameworks.pyobjc.app_kit import NSError
from tests.fake_frameworks.pyobjc.bridge import NSObject, since
from tests.fake_frameworks.pyobjc.screen import CGImageRef
from tests.fake_frameworks.pyobjc.values import cg_rect, fits

_USER_DECLINED = -3801
_INTERNAL_ERROR = -3811
_SHADOW_POINTS = 40
_STALL_SECONDS = 10
_CAPTURE_SECONDS = 0.1
"""Assumed. It also keeps down how many pictures a wait takes."""


class SCWindow(NSObject):
    def __init__(self, window):
        self.window = window
        self._frame = window.frame

    def windowID(self):
        return self.window.id

    def frame(self):
        return cg_rect(self._frame)


class SCShareableContent(NSObject):
    """The windows that there were when it was fetched."""

    def __init__(self, windows):
        self._windows = [SCWindow(window) for window in windows]

    @staticmethod
    def getShareableContentExcludingDesktopWindows_onScreenWindowsOnly_completionHandler_(
        mac, excludes_desktop, only_on_screen, handler
    ):
        if SCREEN_RECORDING not in mac.granted:
            mac.prompts.append(SCREEN_RECORDING)
            handler(
                None,
                NSError(_USER_DECLINED, "The user declined TCCs for application, window, display capture"),
            )
            return
        windows = mac.on_screen() if only_on_screen else mac.windows
        handler(SCShareableContent(each for each in windows if each.level >= 0 or not excludes_desktop), None)

    def windows(self):
        return self._windows


class SCContentFilter(NSObject):
    def initWithDesktopIndependentWindow_(self, window):
        # Command-line tools are reported to abort here with CGS_REQUIRE_INIT.
        assert self.mac.is_connected_to_window_server, "the process is not connected to the window server"
        self.window = window.window
        self._frame = self.window.frame
        self._display = self.mac.display_of(self._frame) or self.mac.displays[0]
        return self

    @since(14)
    def pointPixelScale(self):
        return float(self._display.scale)

    @since(14)
    def contentRect(self):
        return cg_rect(self._frame)


class SCStreamConfiguration(NSObject):
    width = 1920
    height = 1080
    shows_cursor = True
    has_shadow = True
    is_clipped = True

    def setWidth_(self, pixels):
        assert fits(pixels, "Q"), "the width must be a whole number"
        self.width = pixels

    def setHeight_(self, pixels):
        assert fits(pixels, "Q"), "the height must be a whole number"
        self.height = pixels

    def setShowsCursor_(self, wanted):
        self.shows_cursor = wanted

    @since(14)
    def setIgnoreShadowsSingleWindow_(self, wanted):
        self.has_shadow = not wanted

    @since(14)
    def setIgnoreGlobalClipSingleWindow_(self, wanted):
        self.is_clipped = not wanted

    @since(14, 2)
    def setIncludeChildWindows_(self, wanted):
        """A window's picture lacks its sheets whatever this says (vorssaint/vorssaint-utils #1098)."""


@since(14)
class SCScreenshotManager(NSObject):
    @staticmethod
    def captureImageWithFilter_configuration_completionHandler_(mac, content, configuration, handler):
        if not mac.capture_calls_back:
            # Once the caller has begun to wait, let its time run out.
            threading.Timer(0.02, mac.clock.sleep, [_STALL_SECONDS]).start()
            return
        window = content.window
        display = mac.display_of(window.frame)
        # A window that is on no display fails (openai/codex #38348). Assumed: so does a minimised one.
        if window not in mac.on_screen() or display is None:
            handler(
                None, NSError(_INTERNAL_ERROR, "Failed to start stream due to audio/video capture failure")
            )
            return
        image = _fit(_picture(window, display, configuration), (configuration.width, configuration.height))
        mac.captures.append((window.id, image.size))
        mac.clock.sleep(_CAPTURE_SECONDS)
        mac.after_capture()
        handler(CGImageRef(image), None)


def _picture(window, display, configuration):
    scale = display.scale
    image = draw(window, scale)
    frame = window.frame
    pointer = window.mac.devices.pointer
    if configuration.shows_cursor and frame.contains(pointer):
        image = image.copy()
        image.paste(Image.new("RGBA", (12, 18), "black"), _pixel(pointer, frame, scale))
    if configuration.is_clipped and display.frame.shared_area(frame) < frame.width * frame.height:
        left, top = _pixel(display.frame, frame, scale)
        shown = image.crop(
            (left, top, left + display.frame.width * scale, top + display.frame.height * scale)
        )
        image = Image.new("RGBA", image.size)
        image.paste(shown, (left, top))
    if configuration.has_shadow:
        margin = _SHADOW_POINTS * scale
        image = image.crop((-margin, -margin, image.width + margin, image.height + margin))
    return image


def _pixel(point, frame, scale):
    return round((point.x - frame.x) * scale), round((point.y - frame.y) * scale)


def _fit(image, size):
    """The output has the size that was asked for. Content is scaled down to fit it, and never up."""
    if image.size == size:
        return image
    image = image.copy()
    image.thumbnail(size)
    return image.crop((0, 0, *size))
