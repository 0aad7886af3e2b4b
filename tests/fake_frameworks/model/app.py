"""A running app, which is also the root of its accessibility tree."""

from tests.fake_frameworks.model.element import ATTRIBUTE_UNSUPPORTED, AXError, Element
from tests.fake_frameworks.model.geometry import Box, Point, Size
from tests.fake_frameworks.model.window import NORMAL_LEVEL, Window

_TITLE_BAR_BUTTONS = ("AXCloseButton", "AXMinimizeButton", "AXZoomButton")


class App(Element):
    """One process. Its attributes are those that AeroSpace's dumps record for applications.

    `name` is localised, as the window list's owner is (ShawnPana/phone-harness PR 29). `file_name` is not.
    """

    def __init__(self, mac, name, bundle_id=None, *, file_name=None, policy="regular"):
        super().__init__(
            "AXApplication",
            AXTitle=name,
            AXFrame=None,
            AXPosition=None,
            AXSize=None,
            AXFrontmost=lambda: mac.front_app is self,
            AXHidden=lambda: self.is_hidden,
            AXWindows=lambda: [window.root for window in self.windows],
            AXMainWindow=lambda: self.main_window and self.main_window.root,
            AXFocusedWindow=lambda: self.key_window and self.key_window.root,
            AXFocusedUIElement=self._focused_element,
            AXMenuBar=None,
            AXExtrasMenuBar=None,
            AXEnhancedUserInterface=False,
        )
        self.mac = mac
        self.pid = next(mac.pids)
        self.name = name
        self.bundle_id = bundle_id
        self.path = f"/Applications/{file_name or name}.app" if bundle_id else None
        self.policy = policy
        self.is_hidden = False
        self.is_hung = False
        self.refuses_to_quit = False
        """As an app does while it asks about unsaved work."""
        self.serves_accessibility = policy is not None
        """If not, each request fails at once with the code that a time-out has."""
        self.is_named_as_focused = True
        """False for Chromium and Electron while their accessibility is off (JitouchApp/Jitouch PR 32)."""
        self.names_parent_of_sheet = False
        """Whether AXFocusedWindow is the window under a sheet. lahfir/agent-desktop meets both."""
        self.setters["AXFrontmost"] = lambda wanted: wanted and mac.activate(self)
        self.setters["AXHidden"] = lambda wanted: setattr(self, "is_hidden", bool(wanted))
        self.setters["AXEnhancedUserInterface"] = lambda wanted: self.attributes.update(
            AXEnhancedUserInterface=bool(wanted)
        )
        mac.apps = [*mac.apps, self]

    @property
    def windows(self):
        """What AXWindows lists, front to back. It has minimised windows, but no sheets (trycua/cua #3351)."""
        return [
            window
            for window in self.mac.windows
            if window.root and window.root.parent is self and window.root.role in ("AXWindow", "AXPopover")
        ]

    @property
    def main_window(self):
        usable = (window for window in self.windows if window.can_be_key and not window.is_minimised)
        return next((window for window in usable if not window.parent), None)

    @property
    def key_window(self):
        if self.main_window is None or self.names_parent_of_sheet:
            return self.main_window
        return self.main_window.innermost

    def _focused_element(self):
        window = self.main_window and self.main_window.innermost
        return window and (window.focused or window.root)

    def write(self, name, value):
        """An app refuses an attribute that it does not know, as Electron once did AXManualAccessibility."""
        if name not in self.attributes:
            raise AXError(ATTRIBUTE_UNSUPPORTED)
        super().write(name, value)

    def open_window(self, title, frame, *children, subrole="AXStandardWindow", level=NORMAL_LEVEL):
        """An AppKit window. A standard one has the three title bar buttons, known only by their subroles."""
        root = Element("AXWindow", None, *children, AXSubrole=subrole, AXTitle=title, AXModal=False)
        self.add(root)
        window = Window(self, frame, root, level=level, title=title)
        make_manageable(window)
        root.attributes.update(dict.fromkeys(_TITLE_BAR_BUTTONS))
        if subrole == "AXStandardWindow":
            presses = (window.close, lambda: root.write("AXMinimized", True), lambda: None)
            for index, (name, press) in enumerate(zip(_TITLE_BAR_BUTTONS, presses, strict=True)):
                frame = (8 + 20 * index, 6, 14, 16)
                button = Element(
                    "AXButton", frame, on_press=press, AXSubrole=name, AXTitle=None, AXEnabled=True
                )
                root.add(button)
                root.attributes[name] = button
        return window

    def reopen(self):
        """What opening a running app does. It restores a window if none shows (NSApplicationDelegate)."""
        self.mac.activate(self)
        if self.windows and not self.main_window:
            self.windows[0].root.write("AXMinimized", False)

    def quit(self):
        for window in self.mac.windows:
            if self in (window.app, window.owner):
                window.close()
        self.mac.apps = [app for app in self.mac.apps if app is not self]
        if self.mac.front_app is self:
            ordinary = (window for window in self.mac.on_screen() if window.level == NORMAL_LEVEL)
            self.mac.front_app = next((window.app for window in ordinary), None)


def make_manageable(window):
    """Give a window's element the attributes and actions by which it is raised, moved and minimised."""
    root = window.root

    def bring_to_front(wanted=True):
        if wanted and not window.is_minimised:
            window.mac.order_front(window)

    def minimise(wanted):
        window.is_minimised = bool(wanted)
        bring_to_front()

    def move(point):
        assert isinstance(point, Point), "AXPosition takes an AXValue that holds a point"
        window.move_to(point)

    def resize(size):
        assert isinstance(size, Size), "AXSize takes an AXValue that holds a size"
        window.frame = Box(*window.frame[:2], *size)

    root.attributes.update(
        AXMain=lambda: window.app.main_window is window,
        AXFocused=False,  # As recorded, even for the window that has the keyboard.
        AXMinimized=lambda: window.is_minimised,
    )
    root.setters.update(AXMain=bring_to_front, AXMinimized=minimise, AXPosition=move, AXSize=resize)
    root.actions["AXRaise"] = bring_to_front
