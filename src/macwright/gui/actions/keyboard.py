"""Typing text and pressing keys."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.gui.actions.actionability import (
    bring_forward,
    ready_for_input,
    try_accessibility_action,
    until,
)
from macwright.gui.actions.text_field import TextField
from macwright.gui.desktop import Desktop
from macwright.gui.driver.accessibility import Node
from macwright.gui.driver.platform import Platform
from macwright.gui.observe.outline import EDITABLE_ROLES
from macwright.gui.observe.tree_walk import descendants
from macwright.gui.results import DesktopActionResult
from macwright.gui.targets import Target, labelled_field, require_enabled
from macwright.gui.verify.capture import try_screenshot, wait_until_stable
from macwright.gui.verify.verifier import ActionVerifier

_TAKES_TEXT = (*EDITABLE_ROLES, "combo_box", "table_cell")
_PASTE_SECONDS = 3
_BLINK_SECONDS = 1.3
# Anything else is pasted: a layout may lack its keys, and Return or Tab would submit or leave the field.
_SAFE_TO_TYPE = re.compile(r"[ -~]{0,64}")


def type_text(
    desktop: Desktop, target: Target, text: str, *, replace: bool, call: CallContext
) -> DesktopActionResult:
    target = labelled_field(target)
    node = require_enabled(target)
    if node and node.role == "slider":
        return _slide(desktop, target, node, text, call)
    if node and node.role not in (*_TAKES_TEXT, "ocr"):
        remedy = "Name a field. Or click where the text should go, then type without a target."
        raise ToolError("invalid_argument", f"That is a {node.role}, which takes no text.", remedy)
    field = TextField(target, text, replace)
    # An app that draws its own fields may accept a value and not apply it, so a web page gets real input.
    is_native = not any(each.role == "web_area" for each in descendants(target.observation.root))
    if (
        node
        and node.role in EDITABLE_ROLES
        and is_native
        and (replace or not (node.value or node.is_password))
    ):
        watch, call.may_have_acted = ActionVerifier(desktop, target, call), True
        if try_accessibility_action(node, "set_value", text):
            try_accessibility_action(node, "focus")
            return watch.report("accessibility", field.contains_typed_text)
        call.may_have_acted = False
    return _by_keyboard(desktop, field, call)


def _slide(desktop: Desktop, target: Target, node: Node, text: str, call: CallContext) -> DesktopActionResult:
    if not re.fullmatch(r"-?\d{1,15}(\.\d+)?", text.strip()):
        raise ToolError("invalid_argument", "That is a slider.", "Give it a number.")
    watch, call.may_have_acted = ActionVerifier(desktop, target, call), True
    if not try_accessibility_action(node, "set_numeric_value", float(text)):
        call.may_have_acted = False
        raise ToolError("unsupported", "That slider cannot be set.", "Drag it, or use the arrow keys.")
    return watch.report("accessibility")


def _by_keyboard(desktop: Desktop, field: TextField, call: CallContext) -> DesktopActionResult:
    keys, target, text = desktop.input, field.target, field.text
    item = target.item
    has_focus = not (item or target.given_point) or (item is not None and "focused" in item.node.states)
    ready = ready_for_input(desktop, target, call, *([] if has_focus else [target.point]))
    if not has_focus:
        _click_into(desktop, field, call)
    must_paste = not _SAFE_TO_TYPE.fullmatch(text)
    with on_clipboard(desktop.platform, text, call) if must_paste else nullcontext():
        watch = ActionVerifier(desktop, ready, call)
        bring_forward(desktop, ready.observation.window, call)
        call.may_have_acted = True
        for chord in (["cmd+a", "backspace"] if field.replace else []) + (["cmd+v"] if must_paste else []):
            keys.press(*keys.chord(chord))
        if must_paste:
            # Restored too soon, the user's own clipboard would be what a slow app pastes.
            return watch.report("paste", field.contains_typed_text, timeout=_PASTE_SECONDS)
        if has_focus and field.node_in(ready.observation) is None:
            # The first key may be what opens a field, as in a file dialog, and the rest would get lost.
            keys.type_plain(text[:1])
            wait_until_stable(desktop, ready.observation.window.id, call, 0.25, 1)
            text = text[1:]
        keys.type_plain(text)
        return watch.report("keyboard", field.contains_typed_text)


def _click_into(desktop: Desktop, field: TextField, call: CallContext) -> None:
    """Refuses unless a field there takes the focus, or the text would go to whatever had it before."""
    window, point = field.target.observation.window, field.target.point
    before = try_screenshot(desktop, window, call) if field.is_blind else None

    def has_focus() -> bool:
        if field.is_blind:  # A focus ring or a caret is all that can be seen.
            now = try_screenshot(desktop, window, call)
            return not (before and now) or now.cropped(field.nearby).differs_from(
                before.cropped(field.nearby), 0
            )
        nodes = (item.node for item in desktop.observer.observe(window, call, ocr=False).items)
        return any(
            node.role in _TAKES_TEXT
            and "focused" in node.states
            and node.frame
            and node.frame.contains(point)
            for node in nodes
        )

    call.may_have_acted = True
    desktop.input.click(point)
    if not until(has_focus, _BLINK_SECONDS, call):
        cause = "It was clicked, but no field there took the focus. Nothing was typed."
        raise ToolError("busy", cause, "Give a `point` inside the field.")
    if (node := field.node_in(field.target.observation)) and node.value and not field.replace:
        try_accessibility_action(node, "select_text", len(node.value), len(node.value))


@contextmanager
def on_clipboard(platform: Platform, text: str, call: CallContext) -> Iterator[None]:
    restore = platform.save_clipboard()
    try:
        platform.set_clipboard_text(text, borrowed=True)
        if not until(lambda: platform.clipboard_text() == text, 2, call):
            raise ToolError(
                "busy", "The clipboard did not take the text, so nothing was typed.", "Try again."
            )
        yield
    finally:
        restore()


def press_keys(
    desktop: Desktop, target: Target, written: Sequence[str], call: CallContext
) -> DesktopActionResult:
    chords = [desktop.input.chord(each) for each in written]
    target = ready_for_input(desktop, target, call)
    watch, call.may_have_acted = ActionVerifier(desktop, target, call, focus_counts=True), True
    for number, chord in enumerate(chords):
        if number:  # A key may depend on what the last one did, such as moving the focus.
            wait_until_stable(desktop, target.observation.window.id, call, 0.08, 0.5)
        front = next(
            (each for each in desktop.platform.windows() if desktop.platform.has_keyboard(each)), None
        )
        if number and (
            front is None or front.pid != target.observation.window.pid or desktop.is_masked(front)
        ):
            raise ToolError("busy", f"Another app came to the front after {number} of the keys.", "")
        desktop.input.press(*chord)
    return watch.report("keyboard")
