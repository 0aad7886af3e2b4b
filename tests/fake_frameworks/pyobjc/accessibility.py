"""The accessibility functions of ApplicationServices. Unless noted, they behave as AXUIElement.h says."""

from functools import wraps

from tests.fake_frameworks.model.element import (
    API_DISABLED,
    ATTRIBUTE_UNSUPPORTED,
    CANNOT_COMPLETE,
    ILLEGAL_ARGUMENT,
    INVALID_ELEMENT,
    NO_VALUE,
    PARAMETERISED_ATTRIBUTE_UNSUPPORTED,
    AXError,
    Element,
)
from tests.fake_frameworks.model.geometry import Box, Point, Range, Size
from tests.fake_frameworks.model.mac import ACCESSIBILITY
from tests.fake_frameworks.pyobjc.bridge import Functions
from tests.fake_frameworks.pyobjc.values import CFType, CGPoint, CGSize, cg_rect, fits

_DEFAULT_TIMEOUT_SECONDS = 6
_STOP_ON_ERROR = 1
_VALUE_TYPES = {Point: 1, Size: 2, Box: 3, Range: 4, AXError: 5}


class AXUIElementRef(CFType):
    """A new one comes from every read, so only == can tell that two are the same element."""

    def __init__(self, element, pid):
        self._element = element
        self._pid = pid

    def __eq__(self, other):
        return isinstance(other, AXUIElementRef) and (self._element, self._pid) == (
            other._element,
            other._pid,
        )

    def __hash__(self):
        return hash((self._element, self._pid))


class AXValueRef(CFType):
    """A point, a size, a rectangle, a range or an error."""

    def __init__(self, content):
        self._content = content


class _SystemWide(Element):
    def __init__(self, mac):
        super().__init__("AXSystemWide", AXFocusedApplication=self._app, AXFocusedUIElement=self._focused)
        self._mac = mac

    def _app(self):
        app = self._mac.stale_focused_app or self._mac.app_with_keyboard
        return app if app and app.is_named_as_focused else None

    def _focused(self):
        return self._app() and self._app().get("AXFocusedUIElement")


def _request(function):
    """A message to an app. It gives an error code, and then the function's result if it has one."""

    @wraps(function)
    def send(self, reference, *arguments):
        try:
            return 0, function(self, self._reach(reference), *arguments)
        except AXError as error:
            return error.code, None

    return send


class Accessibility(Functions):
    def __init__(self, bridge):
        super().__init__(bridge)
        self._system = _SystemWide(self.mac)
        self._timeout = _DEFAULT_TIMEOUT_SECONDS

    def _reach(self, reference):
        element = reference._element
        if ACCESSIBILITY not in self.mac.granted:
            raise AXError(API_DISABLED)
        if element is self._system:
            return element
        app = self.mac.app_with_pid(reference._pid)
        self._await_answer(app)
        if element is None or element.app is not app:
            raise AXError(INVALID_ELEMENT)
        self.mac.elements_read[element] += 1
        return element

    def _await_answer(self, app):
        if app is None or not app.serves_accessibility:
            raise AXError(CANNOT_COMPLETE)
        if app.is_hung:
            self.mac.unanswered_requests += 1
            self.mac.clock.sleep(self._timeout)
            raise AXError(CANNOT_COMPLETE)

    def _wrap(self, value, pid=None):
        if isinstance(value, Element):
            return AXUIElementRef(value, pid or value.app.pid)
        if isinstance(value, list):
            # One lookup for the whole array, in which an element may have just been removed.
            apps = (each.app for each in value if isinstance(each, Element))
            pid = next((app.pid for app in apps if app), -1)
            return [self._wrap(each, pid) for each in value]
        return AXValueRef(value) if type(value) in _VALUE_TYPES else value

    # Permission

    def AXIsProcessTrusted(self):
        return ACCESSIBILITY in self.mac.granted

    def AXIsProcessTrustedWithOptions(self, options):
        """The prompt is asynchronous, and does not change the result."""
        if not self.AXIsProcessTrusted() and (options or {}).get("AXTrustedCheckOptionPrompt"):
            self.mac.prompts.append(ACCESSIBILITY)
        return self.AXIsProcessTrusted()

    # Elements

    def AXUIElementCreateSystemWide(self):
        return AXUIElementRef(self._system, None)

    def AXUIElementCreateApplication(self, pid):
        return AXUIElementRef(self.mac.app_with_pid(pid), pid)

    def AXUIElementSetMessagingTimeout(self, reference, seconds):
        """Only on the system-wide element does it cover other elements."""
        if reference._element is self._system:
            self._timeout = seconds or _DEFAULT_TIMEOUT_SECONDS
        return 0

    def AXUIElementGetPid(self, reference):
        return (ILLEGAL_ARGUMENT, 0) if reference._pid is None else (0, reference._pid)

    @_request
    def _AXUIElementGetWindow(self, element):
        """Private, and used by AeroSpace, Hammerspoon and cua. It answers for any element in a window."""
        if element.window is None or not element.window.tells_its_id:
            raise AXError(ILLEGAL_ARGUMENT)
        return element.window.id

    _AXUIElementGetWindow.encoding = b"i^{__AXUIElement=}o^I"

    @_request
    def AXUIElementCopyElementAtPosition(self, scope, x, y):
        found = self.mac.element_at((x, y), None if scope is self._system else scope)
        if found is None:
            raise AXError(NO_VALUE)
        self._await_answer(found.app)
        return self._wrap(found.as_hit_test_answer(Point(x, y)))

    # Attributes and actions

    @_request
    def AXUIElementCopyAttributeNames(self, element):
        return element.attribute_names()

    @_request
    def AXUIElementCopyAttributeValue(self, element, name):
        return self._wrap(element.read(name))

    @_request
    def AXUIElementCopyMultipleAttributeValues(self, element, names, options):
        """It succeeds as a whole, with an error in the place of each value that could not be read."""
        values = []
        for name in names:
            try:
                values.append(self._wrap(element.read(name)))
            except AXError as error:
                if options & _STOP_ON_ERROR:
                    raise
                values.append(AXValueRef(error))
        return values

    @_request
    def AXUIElementCopyParameterizedAttributeValue(self, element, name, parameter):
        if name not in element.parameterised:
            raise AXError(PARAMETERISED_ATTRIBUTE_UNSUPPORTED)
        if (value := element.parameterised[name](parameter)) is None:
            raise AXError(NO_VALUE)
        return self._wrap(value)

    @_request
    def AXUIElementGetAttributeValueCount(self, element, name):
        return len(_array(element, name))

    @_request
    def AXUIElementCopyAttributeValues(self, element, name, start, count):
        values = _array(element, name)
        if not 0 <= start < len(values) or count < 0:
            raise AXError(ILLEGAL_ARGUMENT)
        return self._wrap(values[start : start + count])

    @_request
    def AXUIElementIsAttributeSettable(self, element, name):
        if name not in element.attribute_names():
            raise AXError(ATTRIBUTE_UNSUPPORTED)
        return name in element.setters

    @_request
    def AXUIElementCopyActionNames(self, element):
        return list(element.actions)

    def AXUIElementSetAttributeValue(self, reference, name, value):
        content = value._content if isinstance(value, AXValueRef) else value
        return _request(lambda _, element: element.write(name, content))(self, reference)[0]

    def AXUIElementPerformAction(self, reference, action):
        return _request(lambda _, element: element.perform(action))(self, reference)[0]

    # AXValue.h. PyObjC wraps these two by hand (pyobjc-framework-ApplicationServices, test_axvalue.py).

    def AXValueCreate(self, kind, content):
        made = {1: Point, 2: Size, 4: Range}[kind]
        assert fits(content, "{pair=qq}" if made is Range else "{pair=dd}"), (
            f"{content!r} is no {made.__name__}"
        )
        return AXValueRef(made(*content))

    def AXValueGetValue(self, value, kind):
        content = value._content
        if kind != self.AXValueGetType(value):
            return False, None
        if isinstance(content, AXError):
            return True, content.code
        if isinstance(content, Box):
            return True, cg_rect(content)
        if isinstance(content, Range):
            return True, content
        return True, (CGPoint if isinstance(content, Point) else CGSize)(*map(float, content))

    def AXValueGetType(self, value):
        return _VALUE_TYPES[type(value._content)]


def _array(element, name):
    values = element.read(name)
    if not isinstance(values, list):
        raise AXError(ILLEGAL_ARGUMENT)
    return values
