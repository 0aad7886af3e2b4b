"""Completing an action's result, so that the next call need not be an observation."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TypeVar

from macwright.core.context import CallContext
from macwright.core.results import omit_empty
from macwright.gui.actions.first_outline import changed_since_last_seen, first_outline, try_observe
from macwright.gui.desktop import Desktop
from macwright.gui.driver.platform import Window
from macwright.gui.observe.outline import CONTROL_ROLES, OutlineItem
from macwright.gui.results import (
    DesktopActionResult,
    DesktopFollowUp,
    DesktopWindow,
    Taken,
    WindowActionResult,
)
from macwright.gui.targets import Target

ResultT = TypeVar("ResultT", bound=DesktopFollowUp)

_TEXT_ROLES = ("static_text", "table_cell", "group", "heading")
_MAX_NEW_REFS = 20


class FollowUp:
    """Notes where the focus and the pointer are. Create it before an action, and pass it the result."""

    def __init__(self, desktop: Desktop, call: CallContext) -> None:
        self._desktop = desktop
        self._call = call
        self._front = desktop.window_with_keyboard()
        self._ids_before = {window.id for window in desktop.platform.windows()}
        self._pointer_moves = desktop.input.pointer_moves

    def after_input(self, target: Target, result: DesktopActionResult) -> DesktopActionResult:
        """The result of a click, a key press or the like, with the fields of `DesktopFollowUp`."""
        acted_on = target.observation.window
        result["new_refs"] = self._new_refs(target, result)
        if opened := window_to_continue_in(self._desktop, result.get("opened", []), acted_on):
            result["outline"] = first_outline(self._desktop, opened, self._call)
        return self.with_taken(result, acted_on)

    def after_dialog(self, dialog: Target, result: DesktopActionResult) -> DesktopActionResult:
        """The result of answering a dialog, with the changes in the window that it returned to."""
        front = self._desktop.window_with_keyboard()
        is_back = front and front.id in self._ids_before and front.pid == dialog.observation.window.pid
        if front and is_back and result["outcome"] == "confirmed":
            result["changed"] = changed_since_last_seen(self._desktop, front, self._call)
        return self.after_input(dialog, result)

    def after_opening(self, result: WindowActionResult) -> WindowActionResult:
        """The result of opening an app or a document, with the outline of its window."""
        described = result.get("window")
        if described and (window := self._desktop.current(described["id"])):
            result["outline"] = first_outline(self._desktop, window, self._call)
            # A page's title comes as it loads.
            result["window"] = self._desktop.describe(self._desktop.current(window.id) or window)
        return self.with_taken(result)

    def after_closing(self, window: Window, result: WindowActionResult) -> WindowActionResult:
        """The result of closing a window, with the outline of the question that its app may have asked."""
        asking = [each for each in result.get("still_open", []) if each["id"] not in self._ids_before]
        if question := window_to_continue_in(self._desktop, asking, window):
            result["outline"] = first_outline(self._desktop, question, self._call)
        return self.with_taken(result, window)

    def with_taken(self, result: ResultT, acted_on: Window | None = None) -> ResultT:
        taken: list[Taken] = []
        if self._has_taken_focus(acted_on):
            taken.append("focus")
        if self._desktop.input.pointer_moves != self._pointer_moves:
            taken.append("pointer")
        result["took"] = taken
        return omit_empty(result)

    def _has_taken_focus(self, acted_on: Window | None) -> bool:
        """A window that is acted on may pass the keyboard on by itself, to its dialog or by closing."""
        before = self._front
        now = self._desktop.window_with_keyboard()
        if now is None or before is None:
            return now is not None
        if now.id == before.id or self._desktop.current(before.id) is None:
            return False
        was_acted_on = acted_on is not None and acted_on.id == before.id
        return not (was_acted_on and now.pid == before.pid)

    def _new_refs(self, target: Target, result: DesktopActionResult) -> dict[str, str]:
        before = target.observation
        window = self._desktop.current(before.window.id)
        # The verifier saved the outline as it is now. Only if that has refs which the result does not show
        # is it worth reading the window again.
        saved = self._desktop.ref_store.changes(before.window.id, before.items)
        shown = {line.split()[0] for line in result.get("changed", [])}
        if window is None or saved is None or shown.issuperset(saved.gone_refs):
            return {}
        if not any(_is_worth_a_new_ref(item, target.item) for item in saved.changed):
            return {}
        after = try_observe(self._desktop, window, self._call, ocr=False)
        return new_refs(before.items, after.items, first=target.item) if after else {}


def new_refs(
    before: list[OutlineItem], after: list[OutlineItem], first: OutlineItem | None = None
) -> dict[str, str]:
    """The controls that were replaced by ones with the same role and name, as their new ref by the old."""
    old_refs = {item.ref for item in before}
    remaining = {item.ref for item in after}
    rebuilt: dict[str, str] = {}
    # Of several Delete buttons, the one in the same place may now belong to another row.
    for by_row in (False, True):
        replacements = _unique_controls(after, by_row=by_row)
        for key, old in _unique_controls(before, by_row=by_row).items():
            new = replacements.get(key)
            is_replaced = new and new.ref not in old_refs and old.ref not in remaining
            if new and is_replaced and _is_worth_a_new_ref(old, first):
                rebuilt[old.ref] = new.ref
    in_order = sorted(rebuilt, key=lambda ref: first is None or ref != first.ref)
    return {ref: rebuilt[ref] for ref in in_order[:_MAX_NEW_REFS]}


def _is_worth_a_new_ref(item: OutlineItem, target: OutlineItem | None) -> bool:
    """A control that nothing describes is seldom used. LibreOffice rebuilds five at every key."""
    is_like_target = target is not None and target.node.role == item.node.role
    return item.node.role in CONTROL_ROLES and bool(item.label or item.node.hint or is_like_target)


def _unique_controls(items: list[OutlineItem], *, by_row: bool) -> dict[tuple[str, ...], OutlineItem]:
    """The controls that their role and name tell apart, with the first text on their line if `by_row`."""
    by_key = defaultdict(list)
    for item in items:
        if item.node.role in CONTROL_ROLES:
            row = _first_text_on_line(item, items) if by_row else ""
            by_key[item.node.role, item.node.name, row].append(item)
    return {key: alike[0] for key, alike in by_key.items() if len(alike) == 1}


def _first_text_on_line(item: OutlineItem, items: list[OutlineItem]) -> str:
    if item.node.frame is None:
        return ""
    _, middle = item.node.frame.centre
    for other in items:
        frame = other.node.frame
        if other.node.role in _TEXT_ROLES and frame and frame.y <= middle < frame.y + frame.height:
            return other.label
    return ""


def window_to_continue_in(
    desktop: Desktop, opened: Sequence[DesktopWindow], acted_on: Window | None
) -> Window | None:
    """Of the windows that opened, the one with the keyboard, or else one of the app that was acted on."""
    windows = [window for each in opened if (window := desktop.current(each["id"]))]
    with_keyboard = (window for window in windows if desktop.platform.has_keyboard(window))
    same_app = (window for window in windows if acted_on and window.pid == acted_on.pid)
    return next(with_keyboard, None) or next(same_app, None)
