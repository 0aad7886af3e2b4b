"""Quartz's window list, displays and images, as CGWindow.h, CGDirectDisplay.h and CGImage.h describe them."""

from dataclasses import dataclass

from PIL import Image

from tests.fake_frameworks.model.drawing import draw
from tests.fake_frameworks.model.geometry import Box
from tests.fake_frameworks.model.mac import SCREEN_RECORDING
from tests.fake_frameworks.pyobjc.bridge import Functions
from tests.fake_frameworks.pyobjc.values import CFType, cg_rect

_ON_SCREEN_ONLY = 1
_INCLUDING_WINDOW = 8
_EXCLUDE_DESKTOP = 16
_NOMINAL_RESOLUTION = 16
_ROW_ALIGNMENT_BYTES = 128
_WALLPAPER = (40, 80, 120)


@dataclass
class CGImageRef(CFType):
    """32 bits a pixel, in the order blue, green, red, alpha. Each row is padded."""

    image: Image.Image

    @property
    def bytes_per_row(self):
        return (4 * self.image.width // _ROW_ALIGNMENT_BYTES + 1) * _ROW_ALIGNMENT_BYTES


@dataclass
class CGDataProviderRef(CFType):
    source: CGImageRef


class Screen(Functions):
    # Permission

    def CGPreflightScreenCaptureAccess(self):
        return SCREEN_RECORDING in self.mac.granted

    def CGRequestScreenCaptureAccess(self):
        if not self.CGPreflightScreenCaptureAccess():
            self.mac.prompts.append(SCREEN_RECORDING)
        return self.CGPreflightScreenCaptureAccess()

    # Windows

    def CGWindowListCopyWindowInfo(self, options, window_id):
        self.mac.is_connected_to_window_server = True
        if options & _INCLUDING_WINDOW:
            windows = [window for window in self.mac.windows if window.id == window_id]
        elif options & _ON_SCREEN_ONLY:
            windows = self.mac.on_screen()
        else:  # Only the list of what is on screen is promised to run from front to back.
            windows = sorted(self.mac.windows, key=lambda window: window.id)
        return [self._describe(each) for each in windows if each.level >= 0 or not options & _EXCLUDE_DESKTOP]

    def _describe(self, window):
        """The keys are those of a real list (lwouis/alt-tab-macos #29)."""
        info = {
            "kCGWindowNumber": window.id,
            "kCGWindowOwnerPID": window.owner.pid,
            "kCGWindowOwnerName": window.owner.name,
            "kCGWindowBounds": dict(
                zip(("X", "Y", "Width", "Height"), map(float, window.frame), strict=True)
            ),
            "kCGWindowLayer": window.level,
            "kCGWindowAlpha": window.alpha,
            "kCGWindowSharingState": int(self.CGPreflightScreenCaptureAccess()),
        }
        if window.is_on_screen:
            info["kCGWindowIsOnscreen"] = True
        if self.CGPreflightScreenCaptureAccess():  # Titles need the permission (WWDC 2019, session 701).
            info["kCGWindowName"] = window.title
        return info

    # Displays

    def CGMainDisplayID(self):
        self.mac.is_connected_to_window_server = True
        return self.mac.displays[0].id

    def CGGetActiveDisplayList(self, most):
        ids = tuple(display.id for display in self.mac.displays)[:most]
        return 0, ids, len(ids)

    def CGGetDisplaysWithPoint(self, point, most):
        ids = tuple(display.id for display in self.mac.displays if display.frame.contains(point))[:most]
        return 0, ids, len(ids)

    def CGDisplayBounds(self, display_id):
        frames = (display.frame for display in self.mac.displays if display.id == display_id)
        return cg_rect(next(frames, (0, 0, 0, 0)))

    # Images

    def CGWindowListCreateImage(self, rect, options, window_id, image_options):
        """From macOS 15 it is obsolete, and is reported to give only the desktop, as without permission."""
        mac = self.mac
        area = Box(*rect[0], *rect[1])
        if options & _INCLUDING_WINDOW:
            windows = [window for window in mac.on_screen() if window.id == window_id]
        else:
            windows = mac.on_screen()
        display = mac.display_of(area)
        if not (windows and display):
            return None
        scale = 1 if image_options & _NOMINAL_RESOLUTION else display.scale
        size = (round(area.width * scale), round(area.height * scale))
        if mac.version >= (15,) or not self.CGPreflightScreenCaptureAccess():
            return CGImageRef(Image.new("RGBA", size, _WALLPAPER))
        image = Image.new("RGBA", size)
        for window in reversed(windows):
            drawn = draw(window, scale)
            corner = (round((window.frame.x - area.x) * scale), round((window.frame.y - area.y) * scale))
            image.paste(drawn, corner, drawn)
        mac.captures += [(window.id, size) for window in windows]
        return CGImageRef(image)

    def CGImageGetWidth(self, reference):
        return reference.image.width

    def CGImageGetHeight(self, reference):
        return reference.image.height

    def CGImageGetBytesPerRow(self, reference):
        return reference.bytes_per_row

    def CGImageGetDataProvider(self, reference):
        return CGDataProviderRef(reference)

    def CGDataProviderCopyData(self, provider):
        return provider.source.image.tobytes("raw", "BGRA", provider.source.bytes_per_row)
