"""An element of an accessibility tree, with its raw attributes."""

from tests.fake_frameworks.model.geometry import Box, Point, Size

# AXError.h
FAILURE = -25200
ILLEGAL_ARGUMENT = -25201
INVALID_ELEMENT = -25202
CANNOT_COMPLETE = -25204
ATTRIBUTE_UNSUPPORTED = -25205
ACTION_UNSUPPORTED = -25206
API_DISABLED = -25211
NO_VALUE = -25212
PARAMETERISED_ATTRIBUTE_UNSUPPORTED = -25213

_STRUCTURAL = ("AXRole", "AXParent", "AXChildren", "AXWindow", "AXFrame", "AXPosition", "AXSize")


class AXError(Exception):
    """What an accessibility call returns in place of success."""

    def __init__(self, code):
        self.code = code


class Element:
    """One element.

    `frame` is relative to the element's window. An attribute is a value or a function that gives one. If it
    is None the element supports it and has no value, and if it is absent the element does not support it.
    """

    is_scroll_view = False
    is_on_top = False
    is_fixed = False
    """It stays where it is when its parent scrolls."""

    def __init__(self, role, frame=None, *children, on_press=None, **attributes):
        self.role = role
        self.frame = frame and Box(*frame)
        self.attributes = attributes
        self.actions = {"AXPress": on_press} if on_press else {}
        self.setters = {}
        self.parameterised = {}
        self.parent = None
        self.children = []
        self.own_window = None
        """The window of which this is the root. Sheets, popovers and open menus have their own."""
        self.scrolled = 0
        self.on_click = on_press
        self.on_right_click = None
        self.on_long_press = None
        self.on_hover = None
        self.shortcuts = {}
        """Functions by character and modifier flags. They come before those of the menu bar."""
        self.clicks = []
        """The button, click count and modifier flags of each click that landed on it."""
        self.painted_text = None
        """Text that is drawn here, but is in no attribute."""
        self.fill = None
        self.add(*children)

    def __repr__(self):
        return f"<{self.role} {self.label!r}>"

    def add(self, *children):
        for child in children:
            child.parent = self
        self.children = [*self.children, *children]  # A new list, since other threads may be reading.
        return self

    def remove(self):
        if self.parent:
            self.parent.children = [child for child in self.parent.children if child is not self]
            self.parent = None

    def lineage(self):
        element = self
        while element:
            yield element
            element = element.parent

    def descendants(self):
        yield self
        for child in self.children:
            yield from child.descendants()

    def find(self, label):
        return next(each for each in self.descendants() if each.label == label)

    @property
    def app(self):
        """The app whose tree this is in, or None once it has been removed."""
        *_, top = self.lineage()
        return top if top.role == "AXApplication" else None

    @property
    def window(self):
        return next((each.own_window for each in self.lineage() if each.own_window), None)

    @property
    def label(self):
        texts = map(self.get, ("AXTitle", "AXDescription", "AXValue"))
        return next((text for text in texts if text and isinstance(text, str)), "")

    @property
    def screen_frame(self):
        if self.frame is None:
            return self.own_window and self.own_window.frame
        frame = self.frame
        for each in self.lineage():
            if each is not self and not (self.is_fixed and each is self.parent):
                frame = frame.moved(0, -each.scrolled)
            if each.own_window:
                return frame.moved(each.own_window.frame.x, each.own_window.frame.y)
        return frame

    def get(self, name):
        value = self.attributes.get(name)
        return value() if callable(value) else value

    def attribute_names(self):
        structural = (name for name in _STRUCTURAL if self._structural(name) is not None)
        return list(dict.fromkeys([*structural, *self.attributes]))

    def read(self, name):
        if name in self.attributes:
            value = self.get(name)
        elif name not in _STRUCTURAL or (value := self._structural(name)) is None:
            raise AXError(ATTRIBUTE_UNSUPPORTED)
        if value is None:
            raise AXError(NO_VALUE)
        if isinstance(value, AXError):
            raise AXError(value.code)
        return value

    def _structural(self, name):
        """An attribute that follows from the element's place in the tree."""
        match name:
            case "AXRole":
                return self.role
            case "AXParent":
                return self.parent
            case "AXChildren":
                return self.children
            case "AXWindow":  # AXAttributeConstants.h: never a sheet, but the window that holds it.
                above = self.parent.lineage() if self.parent else ()
                return next((each for each in above if each.role == "AXWindow"), None)
        frame = self.screen_frame
        if frame is None or name == "AXFrame":
            return frame
        return Point(*frame[:2]) if name == "AXPosition" else Size(*frame[2:])

    def write(self, name, value):
        """Setting an unsupported attribute is reported to succeed (xa11y, xa11y-macos/src/ax.rs)."""
        if name in self.setters:
            self.setters[name](value)

    def perform(self, action):
        if action not in self.actions:
            raise AXError(ACTION_UNSUPPORTED)
        # Pressing what is disabled reports success (MongLong0214/logic-pro-mcp #606).
        if self.get("AXEnabled") is not False:
            self.actions[action]()

    def hit(self, point):
        """The deepest element at the point. Later children lie on top, and only a scroll view clips."""
        frame = self.screen_frame
        is_inside = frame is not None and frame.contains(point)
        if self.is_scroll_view and not is_inside:
            return None
        for child in sorted(self.drawn_children(), key=lambda each: each.is_on_top)[::-1]:
            if found := child.hit(point):
                return found
        return self if is_inside else None

    def as_hit_test_answer(self, point):
        """What the accessibility API gives for a point at which this element is hit."""
        return self

    def drawn_children(self):
        return [child for child in self.children if not child.own_window and child.role != "AXMenu"]

    # Input. Each returns whether it was handled. If not, the parent is asked.

    def click(self, point, button, count):
        handler = {"left": self.on_click, "right": self.on_right_click}.get(button)
        if handler and self.get("AXEnabled") is not False:
            handler()
        return handler is not None

    def hover(self):
        if self.on_hover:
            self.on_hover()
        return self.on_hover is not None

    def shortcut(self, character, flags):
        if action := self.shortcuts.get((character.lower(), flags)):
            action()
        return action is not None

    def drag(self, start, end):
        return False

    def scroll(self, points):
        return False

    def key(self, name, flags):
        return False

    def insert(self, text):
        return False

    def command(self, name):
        """Take a command of the Edit menu, such as `paste`."""
        return False
