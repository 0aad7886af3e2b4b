"""The classes by which a Python process is an app itself, with a menu bar and a window.

They follow NSApplication.h, NSMenu.h, NSWindow.h, NSTextField.h and NSButton.h. All need the main thread.
"""

import threading

from tests.fake_frameworks.apps import controls
from tests.fake_frameworks.apps.menus import Menu, MenuBar, MenuItem
from tests.fake_frameworks.model.app import App
from tests.fake_frameworks.pyobjc.bridge import NSObject

_REGULAR_POLICY = 0
_TITLED = 1
_TITLE_BAR_POINTS = 28
_RUN_TIMEOUT_SECONDS = 120
_EDITING_COMMANDS = {"cut:": "cut", "copy:": "copy", "paste:": "paste", "selectAll:": "select all"}


def _on_main_thread(cls):
    for name in vars(cls):
        if not name.startswith("_") and callable(method := getattr(cls, name)):
            method.needs_main_thread = True
    return cls


@_on_main_thread
class NSApplication(NSObject):
    """An executable outside a bundle starts with the prohibited policy."""

    def __init__(self, mac):
        super().__init__(mac)
        self.app = App(mac, "python3", policy="prohibited")
        self.is_running = threading.Event()
        self._is_stopped = False
        self._stopped = threading.Condition(mac.lock)

    @staticmethod
    def sharedApplication(mac):
        mac.own_application = mac.own_application or NSApplication(mac)
        return mac.own_application

    def setActivationPolicy_(self, policy):
        self.app.policy = "regular" if policy == _REGULAR_POLICY else "accessory"
        return True

    def setMainMenu_(self, bar):
        """The first menu has the app's name, whatever its title."""
        assert self.app.policy == "regular", "only a regular app has a menu bar"
        own, *others = (item.submenu for item in bar.items)
        menus = {self.app.name: own, **{menu.title: menu for menu in others}}
        MenuBar(self.app, {title: Menu(*map(self._menu_item, menu.items)) for title, menu in menus.items()})

    def run(self):
        """Waiting releases the Mac's lock, so the driver can use the app meanwhile."""
        self.is_running.set()
        assert self._stopped.wait_for(lambda: self._is_stopped, _RUN_TIMEOUT_SECONDS), "it was never stopped"
        self.app.quit()

    def stop_(self, _sender):
        with self._stopped:
            self._is_stopped = True
            self._stopped.notify_all()

    def _menu_item(self, item):
        def send_to_first_responder():
            self.app.get("AXFocusedUIElement").command(_EDITING_COMMANDS[item.action])

        assert item.action in (*_EDITING_COMMANDS, "terminate:"), f"nothing responds to {item.action}"
        action = self.app.quit if item.action == "terminate:" else send_to_first_responder
        return MenuItem(item.title, action, key=item.key)


@_on_main_thread
class NSMenu(NSObject):
    def initWithTitle_(self, title):
        self.title = title
        self.items = []
        return self

    def addItemWithTitle_action_keyEquivalent_(self, title, action, key):
        self.items.append(NSMenuItem(title, action, key))
        return self.items[-1]


@_on_main_thread
class NSMenuItem(NSObject):
    def __init__(self, title, action, key):
        self.title = title
        self.action = action
        self.key = key

    def setSubmenu_(self, menu):
        self.submenu = menu


class NSFont(NSObject):
    @staticmethod
    def systemFontOfSize_(mac, _points):
        return NSFont(mac)


@_on_main_thread
class NSView(NSObject):
    def __init__(self, make_element=None):
        self.make_element = make_element
        self.subviews = []

    def setFrame_(self, frame):
        self.frame = frame

    def addSubview_(self, view):
        self.subviews.append(view)


@_on_main_thread
class NSTextField(NSView):
    @staticmethod
    def labelWithString_(_mac, text):
        return NSTextField(lambda frame: controls.label(text, frame))

    @staticmethod
    def textFieldWithString_(_mac, text):
        return NSTextField(lambda frame: controls.TextField(frame, text, is_bound=True))

    def setFont_(self, font):
        assert isinstance(font, NSFont), "it takes a font"

    def stringValue(self):
        return self.element.stored


@_on_main_thread
class NSButton(NSView):
    @staticmethod
    def buttonWithTitle_target_action_(_mac, title, target, action):
        method = getattr(target, action.replace(":", "_"))
        return NSButton(lambda frame: controls.button(title, frame, lambda: method(None)))


@_on_main_thread
class NSWindow(NSObject):
    def initWithContentRect_styleMask_backing_defer_(self, rect, style, _backing, _defers):
        assert style & _TITLED, "a window with no title bar cannot become key"
        self._origin, self._size = rect
        self._content = NSView()
        return self

    def setTitle_(self, title):
        self._title = title

    def contentView(self):
        return self._content

    def center(self):
        screen = self.mac.displays[0].frame
        self._origin = ((screen.width - self._size[0]) // 2, (screen.height - self._size[1]) // 3)

    def makeKeyAndOrderFront_(self, _sender):
        """A view's frame is measured from the bottom left, and an element's from the top left."""
        width, content_height = self._size
        height = content_height + _TITLE_BAR_POINTS
        for view in self._content.subviews:
            (left, bottom), size = view.frame
            view.element = view.make_element((left, height - bottom - size[1], *size))
        elements = (view.element for view in self._content.subviews)
        frame = (*self._origin, width, height)
        self._window = self.mac.own_application.app.open_window(self._title, frame, *elements)

    def orderFrontRegardless(self):
        self.mac.order_front(self._window)

    def makeFirstResponder_(self, view):
        self._window.focused = view.element
        return True
