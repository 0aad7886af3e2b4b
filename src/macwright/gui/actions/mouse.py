"""Clicking, scrolling and dragging."""

from collections.abc import Sequence

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.gui.actions.actionability import owns_point, ready_for_input, try_accessibility_action
from macwright.gui.desktop import Desktop
from macwright.gui.driver.platform import Button
from macwright.gui.observe.outline import EDITABLE_ROLES
from macwright.gui.results import DesktopActionResult
from macwright.gui.targets import Target, require_enabled
from macwright.gui.verify.verifier import ActionVerifier

# For other roles, pressing is not what a click does: it may open a row, or submit a field.
_PRESSED = ("button", "check_box", "radio_button", "switch", "link")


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
    held, node = desktop.input.modifiers(modifiers), require_enabled(target)
    if may_press and node and node.role in _PRESSED and (button, count, held) == ("left", 1, []):
        watch, call.may_have_acted = ActionVerifier(desktop, target, call), True
        if try_accessibility_action(node, "press") or try_accessibility_action(node, "toggle"):
            return watch.report("accessibility")
        call.may_have_acted = False
    point = target.point
    target = ready_for_input(desktop, target, call, point)
    fields = (item.node for item in target.observation.items if item.node.role in EDITABLE_ROLES)
    is_on_field = any(field.frame and field.frame.contains(point) for field in fields)
    watch = ActionVerifier(desktop, target, call, focus_counts=is_on_field)
    call.may_have_acted = True
    desktop.input.click(point, button, count, held)
    return watch.report("pointer")


def scroll(
    desktop: Desktop, target: Target, across: int, down: int, call: CallContext
) -> DesktopActionResult:
    point = target.point
    target = ready_for_input(desktop, target, call, point)
    watch = ActionVerifier(desktop, Target(target.observation, None, point), call)
    call.may_have_acted = True
    desktop.input.scroll(point, across, down)
    return watch.report("pointer")


def drag(desktop: Desktop, target: Target, destination: Target, call: CallContext) -> DesktopActionResult:
    start, end, window = target.point, destination.point, destination.observation.window
    is_within = window.id == target.observation.window.id
    target = ready_for_input(desktop, target, call, start, *([end] if is_within else []))
    if not owns_point(desktop.platform, window, end):
        cause = "Another window covers the place to drop on. No input was sent."
        raise ToolError("busy", cause, "Move the windows apart with desktop_window.")
    watch = ActionVerifier(desktop, Target(target.observation, None, end), call)
    call.may_have_acted = True
    desktop.input.drag(start, end)
    return watch.report("pointer")
