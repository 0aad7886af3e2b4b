"""Where posted keyboard and mouse events go."""

from dataclasses import dataclass, field

from tests.fake_frameworks.model.geometry import Point, utf16_slice
from tests.fake_frameworks.model.keyboard import COMMAND, CONTROL, MODIFIER_KEYS, MODIFIERS, NAMED_KEYS

_MAX_UNITS_PER_EVENT = 20
_LONG_PRESS_SECONDS = 1


@dataclass
class Event:
    """A Quartz event."""

    kind: str
    """key down, key up, flags changed, move, drag, down, up or scroll."""
    point: Point | None = None
    button: str | None = None
    key_code: int | None = None
    text: str | None = None
    flags: int | None = None
    """None unless they were set."""
    up: int = 0
    left: int = 0
    """How far it scrolls, in points."""
    fields: dict = field(default_factory=dict)
    """Integer fields, by their names in CGEventTypes.h."""
    time: float = 0


class InputDevices:
    """The keyboard and the mouse."""

    def __init__(self, mac):
        self._mac = mac
        self.pointer = Point(0, 0)
        self.previous_pointer = self.pointer
        self.events = []
        self.flags = 0
        """The modifiers that the system takes as held."""
        self._lagging_flags = 0
        self._pressed = None

    def post(self, event):
        # An event whose flags were not set takes the system's, which lag behind synthetic modifiers
        # (xa11y, xa11y-macos/src/input.rs; peteonrails/voxtype PR 115).
        flags = (self._lagging_flags if event.flags is None else event.flags) & MODIFIERS
        self._lagging_flags = flags | self.flags
        self.flags = flags
        event.time = self._mac.clock.monotonic()
        self.events.append(event)
        self.previous_pointer = self.pointer
        self.pointer = event.point or self.pointer
        if event.kind == "key down" and event.key_code not in MODIFIER_KEYS:
            self._key_down(event, flags)
        elif event.kind == "down":
            self._mouse_down(event)
        elif event.kind == "move":
            _offer(self._mac.element_at(self.pointer), lambda element: element.hover())
        elif event.kind == "drag" and self._pressed:
            self._pressed.is_drag = True
        elif event.kind == "up":
            self._mouse_up(event, flags)
        elif event.kind == "scroll":  # The view under the pointer gets it, whichever window is in front.
            _offer(self._mac.element_at(self.pointer), lambda element: element.scroll(-event.up))

    def _key_down(self, event, flags):
        mac = self._mac
        name = NAMED_KEYS.get(event.key_code)
        if mac.open_menu:  # A menu takes every key while it is open.
            if name == "escape":
                mac.open_menu.dismiss()
            return
        app = mac.app_with_keyboard
        if app is None or app.is_hung:
            return
        focused = app.get("AXFocusedUIElement")
        character = mac.layout.character(event.key_code, flags)
        if name:
            _offer(focused, lambda element: element.key(name, flags))
        elif flags & (COMMAND | CONTROL):  # A shortcut goes by the key code, and not by the event's text.
            is_taken = _offer(focused, lambda element: element.shortcut(character, flags))
            if not is_taken and (menu_bar := app.get("AXMenuBar")):
                menu_bar.take_shortcut(character, flags)
        elif not (mac.has_input_method and character.isalpha()):
            text = character if event.text is None else _text_that_arrives(event.text)
            _offer(focused, lambda element: element.insert(text))

    def _mouse_down(self, event):
        mac = self._mac
        element = mac.element_at(event.point)
        self._pressed = None
        if mac.open_menu and not (element and mac.open_menu in element.lineage()):
            mac.open_menu.dismiss()  # The click that closes a menu does nothing else.
            return
        if element is None:
            return
        window = element.window
        if window and window.can_be_key:
            mac.activate(element.app)
            mac.order_front(window)
            if window.has_sheet:  # A sheet is modal to its window.
                return
            for popover in window.attached:
                popover.close()
        self._pressed = _Press(element, event.point, event.time)

    def _mouse_up(self, event, flags):
        press = self._pressed
        self._pressed = None
        if press is None:
            return
        if press.is_drag:
            _offer(press.element, lambda element: element.drag(press.point, event.point))
        elif press.element.on_long_press and event.time - press.time >= _LONG_PRESS_SECONDS:
            press.element.on_long_press()
        elif self._mac.element_at(event.point) is press.element:
            # Apps count clicks by this field, and never by timing (CGEventTypes.h).
            count = event.fields.get("kCGMouseEventClickState", 0)
            press.element.clicks.append((event.button, count, flags))
            _offer(press.element, lambda element: element.click(event.point, event.button, count))


@dataclass
class _Press:
    element: object
    point: Point
    time: float
    is_drag: bool = False


def _text_that_arrives(text):
    """Only 20 units arrive, and none after a leading line break or tab (enigo-rs/enigo #68, PR 262)."""
    return "" if text[:1] in "\n\r\t" else utf16_slice(text, 0, _MAX_UNITS_PER_EVENT)


def _offer(element, handle):
    """Pass an event up the responder chain until an element handles it."""
    return element is not None and any(map(handle, element.lineage()))
