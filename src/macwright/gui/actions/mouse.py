"""Clicking, hovering and scrolling."""

from collections.abc import Sequence
from dataclasses import replace

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.gui.actions.actionability import (
    bring_forward,
    ready_for_input,
    require_still_ready,
    try_accessibility_action,
)
from macwright.gui.actions.obstruction import aim_at
from macwright.gui.desktop import Desktop
from macwright.gui.driver.platform import Button
from macwright.gui.keys import parse_modifier
from macwright.gui.observe.outline import EDITABLE_ROLES
from macwright.gui.results import DesktopActionResult, InputMethod
from macwright.gui.targets import Target, require_enabled
from macwright.gui.verify.text_below import TextBelow
from macwright.gui.verify.verifier import ActionVerifier

# For other roles, pressing is not what a click does: it may open a row, or submit a field.
_PRESSABLE_ROLES = ("button", "check_box", "radio_button", "switch", "link")
_HOVER_SECONDS = 0.6
"""A menu may wait for the pointer to rest, while its title changes colour at once."""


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
    require_enabled(target)
    target, point, is_known_clear = aim_at(desktop, target, call)
    node = target.item.node if target.item else None
    text_below = TextBelow.of(target, call)

    def report(verifier: ActionVerifier, method: InputMethod) -> DesktopActionResult:
        result = verifier.report(method)
        if text_below and result["outcome"] == "unconfirmed":
            text_below.add_evidence(desktop, target, result, call)
        return result

    is_plain_click = button == "left" and count == 1 and not held
    if may_press and is_known_clear and is_plain_click and node and node.role in _PRESSABLE_ROLES:
        verifier = ActionVerifier(desktop, target, call)
        with call.side_effect() as attempt:
            if try_accessibility_action(node, "press"):
                return report(verifier, "accessibility")
            attempt.did_nothing()
    target = ready_for_input(desktop, target, call, point)
    fields = (item.node for item in target.observation.items if item.node.role in EDITABLE_ROLES)
    is_on_field = any(field.contains(point) for field in fields)
    verifier = ActionVerifier(desktop, target, call, focus_counts=is_on_field)
    require_still_ready(desktop, target, point)
    with call.side_effect():
        desktop.input.click(point, button, count, held)
    return report(verifier, "pointer")


def hover(desktop: Desktop, target: Target, call: CallContext) -> DesktopActionResult:
    """Rest the pointer on the target, and leave it there so that whatever opens stays open."""
    target, point, _ = aim_at(desktop, target, call)
    window = target.observation.window
    x, y = point
    if not desktop.platform.shows(point):
        raise ToolError("not_found", "That is off the screen.", "Move or resize the window.")
    # Not `ready_for_input`, whose own move of the pointer would hide the effect from the verifier.
    if bring_forward(desktop, window, call, point):
        target = replace(target, observation=desktop.observer.observe(window, call))
    verifier = ActionVerifier(desktop, target, call)
    require_still_ready(desktop, target, point)
    with call.side_effect():
        desktop.input.move((x - 1, y))  # Some apps wait for a move within the element, after it is entered.
        desktop.input.move(point)
    call.sleep(_HOVER_SECONDS)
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
