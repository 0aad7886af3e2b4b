"""The accessibility API's functions, with plain Python values in place of error codes and wrappers.

What an element lacks is None. A read raises `TimeoutError` if the app is frozen.
"""

import math
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import ApplicationServices
import objc
from ApplicationServices import (
    AXUIElementCopyActionNames,
    AXUIElementCopyAttributeValue,
    AXUIElementCopyElementAtPosition,
    AXUIElementCopyMultipleAttributeValues,
    AXUIElementCopyParameterizedAttributeValue,
    AXUIElementCreateApplication,
    AXUIElementCreateSystemWide,
    AXUIElementGetAttributeValueCount,
    AXUIElementGetPid,
    AXUIElementIsAttributeSettable,
    AXUIElementPerformAction,
    AXUIElementRef,
    AXUIElementSetAttributeValue,
    AXUIElementSetMessagingTimeout,
    AXValueCreate,
    AXValueGetType,
    AXValueGetValue,
    AXValueRef,
)

from macwright.gui.geometry import Point, Rect

Ref = Any
"""An `AXUIElementRef`. Each read gives a new Python object, so compare them with `==`."""
FRAME_ATTRIBUTES = ("AXPosition", "AXSize")

_MAX_ANCESTORS = 100
_MIN_TIMED_OUT_SECONDS = 0.1
"""One error code means both "timed out" and "serves no tree". Only the second comes sooner than this."""
_PAIR_TYPES = (
    ApplicationServices.kAXValueTypeCGPoint,
    ApplicationServices.kAXValueTypeCGSize,
    ApplicationServices.kAXValueTypeCFRange,
)
_UNSUPPORTED_ERRORS = (
    ApplicationServices.kAXErrorActionUnsupported,
    ApplicationServices.kAXErrorNotImplemented,
    ApplicationServices.kAXErrorAPIDisabled,
)
_UNSETTABLE_ERRORS = (
    *_UNSUPPORTED_ERRORS,
    ApplicationServices.kAXErrorAttributeUnsupported,
    ApplicationServices.kAXErrorIllegalArgument,
    ApplicationServices.kAXErrorInvalidUIElement,
)

# Private, but the only link between an element and a window id. AeroSpace and Hammerspoon rely on it too.
_private_functions: dict[str, Any] = {}
objc.loadBundleFunctions(None, _private_functions, [("_AXUIElementGetWindow", b"i^{__AXUIElement=}o^I")])


def system_wide() -> Ref:
    return AXUIElementCreateSystemWide()


def application(pid: int) -> Ref:
    return AXUIElementCreateApplication(pid)


def set_timeout(seconds: float) -> None:
    # Only on the system-wide element does this cover every element in the process.
    AXUIElementSetMessagingTimeout(system_wide(), seconds)


# Reading


def attribute(element: Ref, name: str) -> Any:
    return _unwrap(_read(AXUIElementCopyAttributeValue, element, name))


def attributes(element: Ref, names: Sequence[str]) -> dict[str, Any]:
    """Those of the attributes that the element has, read in one request."""
    values = _read(AXUIElementCopyMultipleAttributeValues, element, list(names), 0)
    if values is not None:
        found = dict(zip(names, map(_unwrap, values), strict=False))
    elif attribute(element, "AXRole") is not None:  # It exists, but its app takes no batches.
        found = {name: attribute(element, name) for name in names}
    else:
        found = {}
    return {name: value for name, value in found.items() if value is not None}


def parameterised(element: Ref, name: str, parameter: object) -> Any:
    return _unwrap(_read(AXUIElementCopyParameterizedAttributeValue, element, name, parameter))


def related(element: Ref, name: str) -> Ref | None:
    """An attribute that holds one element."""
    value = attribute(element, name)
    return value if is_element(value) else None


def related_list(element: Ref, name: str) -> list[Ref]:
    """An attribute that holds a list of elements."""
    return as_elements(attribute(element, name))


def children_with_role(element: Ref | None, role: str) -> list[Ref]:
    return [child for child in related_list(element, "AXChildren") if attribute(child, "AXRole") == role]


def count(element: Ref, name: str) -> int | None:
    """The length of a list attribute, without fetching the list."""
    length = _read(AXUIElementGetAttributeValueCount, element, name)
    return None if length is None else int(length)


def ancestors(element: Ref | None) -> Iterator[Ref]:
    """The element itself, then its parent, and so on."""
    for _ in range(_MAX_ANCESTORS):  # Some apps' parents form a loop.
        if element is None:
            return
        yield element
        element = related(element, "AXParent")


def element_at(scope: Ref, point: Point) -> Ref | None:
    """What a click would hit: in any app if the scope is `system_wide()`, or else within that app."""
    return _read(AXUIElementCopyElementAtPosition, scope, point[0], point[1])


def pid_of(element: Ref) -> int | None:
    pid = _read(AXUIElementGetPid, element)
    return None if pid is None else int(pid)


def window_id_of(element: Ref) -> int | None:
    """The id of the window that is or holds the element."""
    function = _private_functions.get("_AXUIElementGetWindow")
    window_id = _read(function, element) if function else None
    return int(window_id) if window_id else None


def is_element(value: object) -> bool:
    return isinstance(value, AXUIElementRef)


def as_elements(value: Any) -> list[Ref]:
    # An array is a proxy for an NSArray, and not a `list`.
    return [each for each in value if is_element(each)] if hasattr(value, "__iter__") else []


def frame_in(found: Mapping[str, Any]) -> Rect | None:
    """The frame that the `FRAME_ATTRIBUTES` give. It is empty if there is only a position."""
    if "AXPosition" not in found:
        return None
    return Rect(*found["AXPosition"], *found.get("AXSize", (0, 0)))


def _read(function: Callable[..., tuple[int, Any]], element: Ref | None, *arguments: object) -> Any:
    """Call a function whose last parameter is its output. None if it fails, or there is no element."""
    if element is None:
        return None
    began = time.monotonic()
    error, output = function(element, *arguments, None)
    has_waited = time.monotonic() - began > _MIN_TIMED_OUT_SECONDS
    if error == ApplicationServices.kAXErrorCannotComplete and has_waited:
        raise TimeoutError("The app does not answer.")
    return None if error else output


def _unwrap(value: Any) -> Any:
    """A point, a size or a range as two numbers. In a batch, a missing attribute is a wrapped error."""
    if not isinstance(value, AXValueRef):
        return value
    kind = AXValueGetType(value)
    if kind not in _PAIR_TYPES:
        return None
    _, pair = AXValueGetValue(value, kind, None)
    numbers = (float(pair[0]), float(pair[1]))
    return numbers if all(map(math.isfinite, numbers)) else None


# Acting. Each returns False only if the element surely did nothing.


def perform(element: Ref | None, action: str) -> bool:
    # An action that worked may still end in an error, as when it removes its own element.
    if action not in (_read(AXUIElementCopyActionNames, element) or ()):
        return False
    return AXUIElementPerformAction(element, action) not in _UNSUPPORTED_ERRORS


def set_attribute(element: Ref, name: str, value: object) -> bool:
    return AXUIElementSetAttributeValue(element, name, value) not in _UNSETTABLE_ERRORS


def is_settable(element: Ref, name: str) -> bool:
    """Whether a write can work. Many apps report success for one that cannot."""
    return bool(_read(AXUIElementIsAttributeSettable, element, name))


def point_value(x: float, y: float) -> object:
    return AXValueCreate(ApplicationServices.kAXValueTypeCGPoint, (x, y))


def size_value(width: float, height: float) -> object:
    return AXValueCreate(ApplicationServices.kAXValueTypeCGSize, (width, height))


def range_value(start: int, length: int) -> object:
    return AXValueCreate(ApplicationServices.kAXValueTypeCFRange, (start, length))
