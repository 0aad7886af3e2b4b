"""Typing text and pressing keys."""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import partial

from macwright.core.clock import until
from macwright.core.context import CallContext
from macwright.core.errors import ToolError, busy_error
from macwright.gui.actions.actionability import (
    bring_forward,
    ready_for_input,
    require_still_ready,
    try_accessibility_action,
)
from macwright.gui.actions.dropdown import choose_option
from macwright.gui.actions.obstruction import aim_at
from macwright.gui.actions.text_field import TextField
from macwright.gui.cell_editor import CLOSE_IT, names_a_cell, open_cell_editor, require_no_cell_editor
from macwright.gui.desktop import Desktop
from macwright.gui.driver.accessibility import Node
from macwright.gui.driver.platform import Platform, Window
from macwright.gui.geometry import Point
from macwright.gui.observe.drawn_field import point_in_field_beside
from macwright.gui.observe.observer import WindowObservation
from macwright.gui.observe.outline import EDITABLE_ROLES
from macwright.gui.observe.tree_walk import TOO_SLOW, descendants
from macwright.gui.results import DesktopActionResult
from macwright.gui.targets import Target, fields_like, labelled_field, require_enabled
from macwright.gui.verify.capture import try_screenshot, wait_until_stable
from macwright.gui.verify.verifier import ActionVerifier

_TEXT_INPUT_ROLES = (*EDITABLE_ROLES, "combo_box", "table_cell")
_CLIPBOARD_SECONDS = 2
_PASTE_SECONDS = 3
_CARET_BLINK_SECONDS = 1.3
_FIELD_OPENING_QUIET_SECONDS = 0.25
_FIELD_OPENING_TIMEOUT_SECONDS = 1
_NEXT_KEY_QUIET_SECONDS = 0.08
_NEXT_KEY_TIMEOUT_SECONDS = 0.5
# Anything else is pasted: a layout may lack its keys, and Return or Tab would submit or leave the field.
_SAFE_TO_TYPE = re.compile(r"[ -~]{0,64}")
_SLIDER_VALUE = re.compile(r"-?\d{1,15}(\.\d+)?")


def type_text(
    desktop: Desktop, target: Target, text: str, *, replace: bool, call: CallContext
) -> DesktopActionResult:
    """Put text into the target: by setting its value where that is reliable, or else by real input."""
    target = _entry_of(_drawn_field_of(desktop, labelled_field(target), call))
    node = require_enabled(target)
    if node and node.role == "combo_box" and not node.takes_text:
        return choose_option(desktop, target, text, call)
    if names_a_cell(target):
        require_no_cell_editor(target.observation)
    point = target.point
    is_known_clear = True
    if node and "focused" not in node.states:  # An editor may keep its field under the text that it draws.
        target, point, is_known_clear = aim_at(desktop, target, call)
    if node and node.role == "slider":
        return _set_slider(desktop, target, node, text, call)
    if node and node.role not in (*_TEXT_INPUT_ROLES, "ocr"):
        remedy = (
            "Name a field, or click an option. Or click where the text should go, then type without a target."
        )
        candidates = [{"name": item.line()} for item in fields_like(target.observation, node.name)]
        cause = f"That is a {node.role}, which takes no text."
        raise ToolError("invalid_argument", cause, remedy, candidates=candidates)
    field = TextField(target, text, replace)
    if node and is_known_clear and desktop.platform.can_set_text and _may_set_value(node, field):
        verifier = ActionVerifier(desktop, target, call)
        with call.side_effect() as attempt:
            if try_accessibility_action(node, "set_value", text):
                try_accessibility_action(node, "focus")
                return verifier.report("accessibility", field.contains_typed_text)
            attempt.did_nothing()
    return _type_by_keyboard(desktop, field, point, call)


def press_keys(
    desktop: Desktop, target: Target, written: Sequence[str], call: CallContext
) -> DesktopActionResult:
    """Press chords one after another, stopping if another app takes the keyboard in between."""
    chords = [desktop.input.chord(each) for each in written]
    target = ready_for_input(desktop, target, call)
    window = target.observation.window
    verifier = ActionVerifier(desktop, target, call, focus_counts=True)
    require_still_ready(desktop, target)
    with call.side_effect():
        for pressed, chord in enumerate(chords):
            if pressed:  # A key may depend on what the last one did, such as moving the focus.
                wait_until_stable(
                    desktop, window.id, call, _NEXT_KEY_QUIET_SECONDS, _NEXT_KEY_TIMEOUT_SECONDS
                )
                _require_app_in_front(desktop, window, pressed)
            desktop.input.press(chord)
    return verifier.report("keyboard")


@contextmanager
def on_clipboard(platform: Platform, text: str, call: CallContext) -> Iterator[None]:
    """Keep text on the clipboard for the length of the block, and then restore what was there."""
    restore = platform.save_clipboard()
    try:
        platform.set_clipboard_text(text, borrowed=True)
        if not until(lambda: platform.clipboard_text() == text, _CLIPBOARD_SECONDS, call):
            cause = "The clipboard did not take the text, so nothing was typed."
            raise busy_error(cause, "Try again.", retryable=True)
        yield
    finally:
        restore()


def _drawn_field_of(desktop: Desktop, target: Target, call: CallContext) -> Target:
    """If the target is a label that only OCR saw, the field that is drawn beside it."""
    if target.item is None or target.item.node.role != "ocr":
        return target
    screenshot = try_screenshot(desktop, target.observation.window, call)
    point = point_in_field_beside(screenshot, target.frame) if screenshot else None
    return Target(target.observation, given_point=point) if point else target


def _entry_of(target: Target) -> Target:
    """The field inside a combo box, if it has one. With no target, a dropdown that has the focus."""
    items = target.observation.items
    if target.item is None:
        boxes = (item for item in items if item.node.role == "combo_box" and not item.node.takes_text)
        if point := target.given_point:
            box = next((item for item in boxes if item.node.contains(point)), None)
        else:
            box = next((item for item in boxes if "focused" in item.node.states), None)
        return _entry_of(Target(target.observation, box)) if box else target
    inside = set(descendants(target.item.node)) if target.item.node.role == "combo_box" else set()
    entry = next((item for item in items if item.node in inside and item.node.role in EDITABLE_ROLES), None)
    return Target(target.observation, entry) if entry else target


def _may_set_value(node: Node, field: TextField) -> bool:
    # An app that draws its own fields may accept a value and not apply it, so a web page gets real input.
    is_web_page = any(each.role == "web_area" for each in descendants(field.target.observation.root))
    may_lose_text = not field.replace and (bool(node.value) or node.is_password)
    return node.role in EDITABLE_ROLES and not is_web_page and not may_lose_text


def _set_slider(
    desktop: Desktop, target: Target, node: Node, text: str, call: CallContext
) -> DesktopActionResult:
    if not _SLIDER_VALUE.fullmatch(text.strip()):
        raise ToolError("invalid_argument", "That is a slider.", "Give it a number.")
    verifier = ActionVerifier(desktop, target, call)
    with call.side_effect() as attempt:
        if not try_accessibility_action(node, "set_numeric_value", float(text)):
            attempt.did_nothing()
            raise ToolError("unsupported", "That slider cannot be set.", "Drag it, or use the arrow keys.")
    return verifier.report("accessibility", partial(_slider_shows, target, float(text)))


def _slider_shows(target: Target, number: float, after: WindowObservation) -> bool | None:
    """A slider may round a number or keep it within its range. None if it gives its value in words."""
    values = (item.node.value for item in after.items if target.item and item.ref == target.item.ref)
    value = next(values, "").strip()
    return math.isclose(float(value), number, rel_tol=1e-6) if _SLIDER_VALUE.fullmatch(value) else None


def _type_by_keyboard(
    desktop: Desktop, field: TextField, point: Point, call: CallContext
) -> DesktopActionResult:
    if field.has_focus:
        ready = ready_for_input(desktop, field.target, call)
    else:
        ready = ready_for_input(desktop, field.target, call, point)
        _click_into(desktop, field, point, call)
    window = ready.observation.window
    text = field.text
    must_paste = not (_SAFE_TO_TYPE.fullmatch(text) and desktop.input.can_type(text))
    with on_clipboard(desktop.platform, text, call) if must_paste else nullcontext():
        verifier = ActionVerifier(desktop, ready, call)
        bring_forward(desktop, window, call)
        with call.side_effect():
            if field.replace:
                _clear(desktop, field)
            if must_paste:
                _press(desktop, "cmd+v")
                # If the clipboard were restored sooner, a slow app would paste the user's own text.
                result = verifier.report("paste", field.contains_typed_text, timeout=_PASTE_SECONDS)
                return _accept_in_cell(desktop, field, verifier, result)
            if (field.has_focus or field.is_in_collection) and field.node_in(ready.observation) is None:
                # The first key may be what opens a field, as in a file dialog, and the rest would get lost.
                desktop.input.type_plain(text[:1])
                wait_until_stable(
                    desktop, window.id, call, _FIELD_OPENING_QUIET_SECONDS, _FIELD_OPENING_TIMEOUT_SECONDS
                )
                _require_app_in_front(desktop, window, keys_pressed=1)
                text = text[1:]
            desktop.input.type_plain(text)
        result = verifier.report("keyboard", field.contains_typed_text)
        with call.side_effect():
            return _accept_in_cell(desktop, field, verifier, result)


def _accept_in_cell(
    desktop: Desktop, field: TextField, verifier: ActionVerifier, typed: DesktopActionResult
) -> DesktopActionResult:
    """A cell holds nothing until its editor is closed. That is done only if the editor has the right text."""
    latest = verifier.latest_observation
    if not (names_a_cell(field.target) and latest and open_cell_editor(latest)):
        return typed
    if typed["outcome"] != "confirmed":
        typed["note"] = f"The cell is still being edited, and its text is not as asked. {CLOSE_IT}"
        return typed
    _require_app_in_front(desktop, latest.window, keys_pressed=len(field.text))
    _press(desktop, "enter")

    def was_accepted(after: WindowObservation) -> bool:
        # An app that rejects the value asks about it in a dialog.
        is_read = TOO_SLOW not in after.left_out
        return is_read and open_cell_editor(after) is None and desktop.platform.has_keyboard(after.window)

    return verifier.report(typed["method"], was_accepted)


def _clear(desktop: Desktop, field: TextField) -> None:
    if field.is_in_collection:
        return  # What is typed at a cell replaces its content anyway.
    keys = ["cmd+a", "backspace"]
    if field.is_only_pixels:  # In Tk and in terminals, Control-A only moves to the start of the line.
        keys += ["shift+end", "delete"]
    for key in keys:
        _press(desktop, key)


def _click_into(desktop: Desktop, field: TextField, point: Point, call: CallContext) -> None:
    """Click the field, and raise unless it takes the focus: the text would go to whatever had it before."""
    window = field.target.observation.window
    before = try_screenshot(desktop, window, call) if field.is_only_pixels else None

    def shows_caret_or_focus_ring() -> bool:
        now = try_screenshot(desktop, window, call)
        if before is None or now is None:
            return True
        return now.cropped(field.likely_area).differs_from(before.cropped(field.likely_area), min_points=0)

    def is_focused_in_tree() -> bool:
        nodes = (item.node for item in desktop.observer.observe(window, call, ocr=False).items)
        focused = (node for node in nodes if "focused" in node.states and node.contains(point))
        # A spreadsheet keeps the focus itself, and opens a field at the first key.
        return any(node.role in _TEXT_INPUT_ROLES or node.sheet for node in focused)

    require_still_ready(desktop, field.target, point)
    desktop.history.note_action()
    with call.side_effect():
        desktop.input.click(point)
    took_focus = shows_caret_or_focus_ring if field.is_only_pixels else is_focused_in_tree
    if not until(took_focus, _CARET_BLINK_SECONDS, call):
        cause = "It was clicked, but no field there took the focus. Nothing was typed."
        raise ToolError("not_found", cause, "Give a `point` inside the field.")
    node = field.node_in(field.target.observation)
    if node and node.value and not field.replace:
        try_accessibility_action(node, "move_caret_to_end")


def _require_app_in_front(desktop: Desktop, window: Window, keys_pressed: int) -> None:
    if window.is_bar and desktop.platform.has_keyboard(window):
        return  # One of its menus is open.
    front = desktop.window_with_keyboard()
    if front is None or front.pid != window.pid or desktop.is_masked(front):
        cause = f"Another app came to the front after {keys_pressed} of the keys."
        remedy = "Observe the window, then press only the keys that are still needed."
        raise busy_error(cause, remedy, retryable=False)


def _press(desktop: Desktop, written: str) -> None:
    desktop.input.press(desktop.input.chord(written))
