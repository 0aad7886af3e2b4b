"""The whole Mac: its displays, apps, windows and permissions, and the switches for its faults."""

import itertools
import threading
from collections import Counter
from typing import NamedTuple

from tests.fake_frameworks.model.clock import SkippingClock
from tests.fake_frameworks.model.geometry import Box
from tests.fake_frameworks.model.input import InputDevices
from tests.fake_frameworks.model.keyboard import US
from tests.fake_frameworks.model.pasteboard import Pasteboard

ACCESSIBILITY = "Accessibility"
SCREEN_RECORDING = "Screen Recording"
_FIRST_PID = 5_000_000
"""Above any real process id, so that no mistake can reach a real process."""


class Display(NamedTuple):
    id: int
    frame: Box
    scale: int
    """Pixels per point."""


class Mac:
    """A Retina laptop, with an ordinary display to its left. It runs nothing until a test adds apps."""

    def __init__(self):
        self.version = (15, 5)
        self.displays = [Display(1, Box(0, 0, 1512, 982), 2), Display(2, Box(-1920, -98, 1920, 1080), 1)]
        self.granted = {ACCESSIBILITY, SCREEN_RECORDING}
        self.layout = US
        self.apps = []
        self.installed = {}
        """Functions that launch an app, by its bundle id and its file's name."""
        self.localised_names = {}
        """What Finder shows for an installed app, by its file's name. `open -a` does not take it."""
        self.windows = []
        """Front to back."""
        self.front_app = None
        self.key_panel = None
        """A non-activating panel (NSWindow.h). It has the keyboard while another app stays in front."""
        self.open_menu = None
        self.pasteboard = Pasteboard()
        self.clock = SkippingClock()
        self.devices = InputDevices(self)
        self.pids = itertools.count(_FIRST_PID)
        self.window_ids = itertools.count(100)
        self.lock = threading.RLock()
        """Held during each call of a framework."""

        self.stale_focused_app = None
        """The app that the system goes on naming as focused (screenpipe/screenpipe PR 3849)."""
        self.capture_calls_back = True
        """ScreenCaptureKit may never answer, as after another server used it (openclaw/Peekaboo PR 405)."""
        self.capture_command_ends = True
        """`screencapture` is another program, so it works then. Assumed: it too waits for a prompt."""
        self.after_capture = lambda: None
        """From macOS 15, a capture can raise an alert that takes the focus (actions/runner-images)."""
        self.text_recognition_works = True
        self.has_input_method = False
        """An input method, such as Pinyin, holds typed letters back until a candidate is chosen."""
        self.child_processes_fail = False
        self.missing_functions = set()
        """Private functions that this macOS has lost."""

        self.is_connected_to_window_server = False
        self.python_has_dock_icon = True
        self.workspace_apps = None
        self.own_application = None
        """The NSApplication of a Python process that has made one."""

        self.prompts = []
        """The permissions that the user has been asked for."""
        self.captures = []
        """The window ids and the size in pixels of each capture."""
        self.calls = Counter()
        """How often each function and method was called."""
        self.elements_read = Counter()
        """How many requests each element has answered."""
        self.unanswered_requests = 0
        """How often the driver waited for a frozen app."""
        self.violations = []
        """Calls that PyObjC would refuse, or that macOS would punish. Any fails the test."""

    @property
    def app_with_keyboard(self):
        return self.key_panel.app if self.key_panel in self.windows else self.front_app

    def on_screen(self):
        return [window for window in self.windows if window.is_on_screen]

    def app_with_pid(self, pid):
        return next((app for app in self.apps if app.pid == pid), None)

    def display_of(self, frame):
        """The display that has most of the frame, or None if none has any."""
        display = max(self.displays, key=lambda each: each.frame.shared_area(frame))
        return display if display.frame.shared_area(frame) else None

    def element_at(self, point, app=None):
        windows = (window for window in self.on_screen() if app in (None, window.app))
        return next(filter(None, (window.hit(point) for window in windows)), None)

    def order_front(self, window):
        """Put a window before the others of its level. What is attached to it stays above it."""
        if window.parent and window in self.windows:
            self.order_front(window.parent)
        else:
            self._raise(window)

    def _raise(self, window):
        attached = window.attached
        others = [each for each in self.windows if each is not window]
        self.windows = sorted([window, *others], key=lambda each: -each.level)
        for each in attached:
            self._raise(each)

    def activate(self, app):
        """Give an app the keyboard. Only its main window comes forward (NSRunningApplication.h)."""
        self.front_app = app
        app.is_hidden = False
        if app.main_window:
            self.order_front(app.main_window)
        return app
