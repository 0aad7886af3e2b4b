"""Clicking, scrolling and dragging."""

from collections.abc import Sequence

from macwright.core.context import CallContext
from macwright.core.errors import busy_error
from macwright.gui.actions.actionability import ready_for_input, require_still_ready, try_accessibility_action
from macwright.gui.desktop import Desktop
from macwright.gui.driver.platform import Button
from macwright.gui.keys import parse_modifier
from macwright.gui.observe.outline import EDITABLE_ROLES
from macwright.gui.results import DesktopActionResult
from macwright.gui.targets import Target, require_enabled
from macwright.gui.verify.verifier import ActionVerifier

# For other roles, pressing is not what a click does: it may open a row, or submit a field.
_PRESSABLE_ROLES = ("button", "check_box", "radio_button", "switch", "link")


def click(
    desktop: Desktop,
    target: Target,
    button: Button,
    count: int,
    modifiers: Sequence[str],
    call: CallContext,
    *,
    may_press: bool,
) -> DesktopActionResult:
    """Click the target. With `may_press`, a plain click on a button is tried as an accessibility action."""
    held = [parse_modifier(name) for name in modifiers]
    node = require_enabled(target)
    is_plain_click = button == "left" and count == 1 and not held
    if may_press and is_plain_click and node and node.role in _PRESSABLE_ROLES:
        verifier = ActionVerifier(desktop, target, call)
        with call.side_effect() as attempt:
            if try_accessibility_action(node, "press"):
                return verifier.report("accessibility")
            attempt.did_nothing()
    point = target.point
    target = ready_for_input(desktop, target, call, point)
    fields = (item.node for item in target.observation.items if item.node.role in EDITABLE_ROLES)
    is_on_field = any(field.contains(point) for field in fields)
    verifier = ActionVerifier(desktop, target, call, focus_counts=is_on_field)
    require_still_ready(desktop, target, point)
    with call.side_effect():
        desktop.input.click(point, button, count, held)
    return verifier.report("pointer")


def scroll(
    desktop: Desktop, target: Target, across: int, down: int, call: CallContext
) -> DesktopActionResult:
    point = target.point
    target = ready_for_input(desktop, target, call, point)
    verifier = ActionVerifier(desktop, Target(target.observation, given_point=point), call)
    require_still_ready(desktop, target, point)
    with call.side_effect():
        desktop.input.scroll(point, across, down)
    return verifier.report("pointer")


def drag(desktop: Desktop, source: Target, destination: Target, call: CallContext) -> DesktopActionResult:
    start = source.point
    end = destination.point
    drop_window = destination.observation.window
    is_same_window = drop_window.id == source.observation.window.id
    points = (start, end) if is_same_window else (start,)
    source = ready_for_input(desktop, source, call, *points)
    if not desktop.platform.owns_point(drop_window, end):
        cause = "Another window covers the place to drop on. No input was sent."
        raise busy_error(cause, "Move the windows apart with desktop_window.", retryable=False)
    verifier = ActionVerifier(desktop, Target(source.observation, given_point=end), call)
    require_still_ready(desktop, source, *points)
    with call.side_effect():
        desktop.input.drag(start, end)
    return verifier.report("pointer")
