"""Typing text and pressing keys."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext

from macwright.core.call import Call
from macwright.core.errors import ToolError
from macwright.core.results import Json
from macwright.toolsets.desktop.acting.hands import ask, bring_forward, ready_for_input, until
from macwright.toolsets.desktop.acting.outcome import Proof, Watch, await_stillness
from macwright.toolsets.desktop.acting.targets import Target, labelled_field
from macwright.toolsets.desktop.driver.system import System
from macwright.toolsets.desktop.seeing.observing import View
from macwright.toolsets.desktop.seeing.outline import EDITABLE
from macwright.toolsets.desktop.seeing.walking import descendants
from macwright.toolsets.desktop.service import Desktop

_TAKES_TEXT = (*EDITABLE, "combo_box", "table_cell")
_PASTE_SECONDS = 3
# Anything else is pasted: a layout may lack its keys, and Return or Tab would submit or leave the field.
_SAFE_TO_TYPE = re.compile(r"[ -~]{0,64}")


def type_text(desktop: Desktop, target: Target, text: str, *, replace: bool, call: Call) -> Json:
    target = labelled_field(target)
    node = target.item.node if target.item else None
    if node and node.role not in (*_TAKES_TEXT, "ocr"):
        raise ToolError("invalid_argument", f"That is a {node.role}, which takes no text.", "Name a field.")

    def holds_it(view: View) -> bool | None:
        fields = (item for item in view.items if item.node.role in EDITABLE)
        field = next(
            (
                each
                for each in fields
                if (each.ref == target.item.ref if target.item else "focused" in each.node.states)
            ),
            None,
        )
        if field is None or field.node.is_password:
            return None
        was = next((item.node.value for item in target.view.items if item.ref == field.ref), "")
        return field.node.value == text if replace else text in field.node.value and field.node.value != was

    # An app that draws its own fields may accept a value and not apply it, so a web page gets real input.
    is_native = not any(each.role == "web_area" for each in descendants(target.view.root))
    if node and node.role in EDITABLE and is_native and (replace or not (node.value or node.is_password)):
        watch, call.may_have_acted = Watch(desktop, target, call), True
        if ask(node, "set_value", text):
            ask(node, "focus")
            return watch.report("accessibility", holds_it)
        call.may_have_acted = False
    return _by_keyboard(desktop, target, text, replace, call, holds_it)


def _by_keyboard(
    desktop: Desktop, target: Target, text: str, replace: bool, call: Call, holds_it: Proof
) -> Json:
    keys, system, item = desktop.input, desktop.system, target.item
    has_focus = not (item or target.given_point) or (item is not None and "focused" in item.node.states)
    ready = ready_for_input(desktop, target, call, *([] if has_focus else [target.point]))
    if not has_focus:
        call.may_have_acted = True
        keys.click(target.point)
        # Otherwise the text would go to whatever had the focus before.
        is_visible = not any(each.region.holds(target.point) for each in target.view.blind)
        if is_visible and not until(lambda: _is_focused(desktop, target, call), 1, call):
            raise ToolError(
                "busy", "It was clicked, but no field there took the focus. Nothing was typed.", ""
            )
    must_paste = not _SAFE_TO_TYPE.fullmatch(text)
    with on_clipboard(system, text, call) if must_paste else nullcontext():
        watch = Watch(desktop, ready, call)
        bring_forward(desktop, ready.view.window, call)
        call.may_have_acted = True
        for chord in (["cmd+a", "backspace"] if replace else []) + (["cmd+v"] if must_paste else []):
            keys.press(*keys.chord(chord))
        if not must_paste:
            keys.type_plain(text)
            return watch.report("keyboard", holds_it)
        # Restored too soon, the user's own clipboard would be what a slow app pastes.
        return watch.report("paste", holds_it, patience=_PASTE_SECONDS)


@contextmanager
def on_clipboard(system: System, text: str, call: Call) -> Iterator[None]:
    restore = system.save_clipboard()
    try:
        system.set_clipboard_text(text, borrowed=True)
        if not until(lambda: system.clipboard_text() == text, 2, call):
            raise ToolError(
                "busy", "The clipboard did not take the text, so nothing was typed.", "Try again."
            )
        yield
    finally:
        restore()


def _is_focused(desktop: Desktop, target: Target, call: Call) -> bool:
    view = desktop.observer.observe(target.view.window, call, ocr=False)
    fields = (
        item.node for item in view.items if item.node.role in _TAKES_TEXT and "focused" in item.node.states
    )
    return any(field.frame and field.frame.holds(target.point) for field in fields)


def press_keys(desktop: Desktop, target: Target, written: Sequence[str], call: Call) -> Json:
    chords = [desktop.input.chord(each) for each in written]
    target = ready_for_input(desktop, target, call)
    watch, call.may_have_acted = Watch(desktop, target, call, focus_counts=True), True
    for number, chord in enumerate(chords):
        if number:  # A key may depend on what the last one did, such as moving the focus.
            await_stillness(desktop, target.view.window.id, call, 0.08, 0.5)
        front = next((each for each in desktop.system.windows() if desktop.system.has_keyboard(each)), None)
        if number and (front is None or front.pid != target.view.window.pid or desktop.is_masked(front)):
            raise ToolError("busy", f"Another app came to the front after {number} of the keys.", "")
        desktop.input.press(*chord)
    return watch.report("keyboard")
