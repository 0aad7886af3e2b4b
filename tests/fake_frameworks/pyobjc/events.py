"""Quartz's keyboard and mouse events, as CGEvent.h and CGEventTypes.h describe them."""

from dataclasses import dataclass, replace

from tests.fake_frameworks.model.geometry import Point, utf16_length, utf16_slice
from tests.fake_frameworks.model.input import Event
from tests.fake_frameworks.model.mac import ACCESSIBILITY
from tests.fake_frameworks.pyobjc.bridge import Functions
from tests.fake_frameworks.pyobjc.values import CFType

_MOUSE_EVENTS = {
    1: ("down", "left"),
    2: ("up", "left"),
    3: ("down", "right"),
    4: ("up", "right"),
    5: ("move", None),
    6: ("drag", "left"),
    25: ("down", "middle"),
    26: ("up", "middle"),
}
_FIELDS = {1: "kCGMouseEventClickState", 99: "kCGScrollWheelEventScrollPhase"}
_CENTRE_BUTTON = 2
_PIXEL_UNITS = 0


@dataclass
class CGEventRef(CFType):
    event: Event


class Events(Functions):
    def CGEventCreateKeyboardEvent(self, source, key_code, is_down):
        return CGEventRef(Event("key down" if is_down else "key up", key_code=key_code))

    def CGEventKeyboardSetUnicodeString(self, reference, length, text):
        assert length <= utf16_length(text), "the length is greater than the string's"
        reference.event.text = utf16_slice(text, 0, length)

    def CGEventCreateMouseEvent(self, source, event_type, point, other_button):
        kind, button = _MOUSE_EVENTS[event_type]
        assert button != "middle" or other_button == _CENTRE_BUTTON, "that is not the middle button"
        return CGEventRef(Event(kind, Point(*point), button))

    def CGEventCreateScrollWheelEvent2(self, source, units, wheels, up, left, _third):
        """Assumed: it starts where the pointer was before the last event, since posting is asynchronous."""
        event = Event("scroll", self.mac.devices.previous_pointer)
        if units == _PIXEL_UNITS:  # AppKit may ignore lines (trycua/cua, input/mouse.rs).
            event.up = up
            event.left = left if wheels > 1 else 0
        return CGEventRef(event)

    def CGEventSetLocation(self, reference, point):
        reference.event.point = Point(*point)

    def CGEventSetIntegerValueField(self, reference, field, value):
        reference.event.fields[_FIELDS[field]] = value

    def CGEventSetFlags(self, reference, flags):
        reference.event.flags = flags

    def CGEventPost(self, tap, reference):
        """Without the permission the event is dropped, and nothing says so."""
        if ACCESSIBILITY in self.mac.granted:
            self.mac.devices.post(replace(reference.event))

    def CGPreflightPostEventAccess(self):
        return ACCESSIBILITY in self.mac.granted
