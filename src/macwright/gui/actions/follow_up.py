"""Completing an action's result, so that the next call need not be an observation."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate
from typing import TypeVar

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.core.results import omit_empty
from macwright.gui.actions.actionability import until
from macwright.gui.desktop import Desktop
from macwright.gui.driver.platform import Window
from macwright.gui.observe.observer import WindowObservation
from macwright.gui.observe.outline import CONTROL_ROLES, OutlineItem
from macwright.gui.results import (
    DesktopActionResult,
    DesktopFollowUp,
    DesktopWindow,
    Taken,
    WindowActionResult,
)
from macwright.gui.targets import Target
from macwright.gui.verify.capture import wait_until_stable

ResultT = TypeVar("ResultT", bound=DesktopFollowUp)

_TEXT_ROLES = ("static_text", "table_cell", "group", "heading")
_MAX_OUTLINE_CHARS = 2_500
_MAX_NEW_REFS = 20
_QUIET_SECONDS = 0.2
_MAX_SETTLE_SECONDS = 2
_TREE_SECONDS = 1.5


class FollowUp:
    """Notes where the focus and the pointer are. Create it before an action, and pass it the result."""

    def __init__(self, desktop: Desktop, call: CallContext, target: Target | None = None) -> None:
        self._desktop = desktop
        self._call = call
        self._target = target
        self._front = desktop.window_with_keyboard()
        self._ids_before = {window.id for window in desktop.platform.windows()}
        self._pointer_moves = desktop.input.pointer_moves

    def after_input(self, result: DesktopActionResult) -> DesktopActionResult:
        """The result of a click, a key press or the like, with the fields of `DesktopFollowUp`."""
        if self._target:
            result["new_refs"] = self._new_refs(self._target, result)
            if opened := window_to_continue_in(
                self._desktop, result.get("opened", []), self._target.observation.window
            ):
                result["outline"] = first_outline(self._desktop, opened, self._call)
        return self.with_taken(result)

    def after_opening(self, result: WindowActionResult) -> WindowActionResult:
        """The result of opening an app or a document, with the outline of its window."""
        described = result.get("window")
        if described and (window := self._desktop.current(described["id"])):
            result["outline"] = first_outline(self._desktop, window, self._call)
        return self.with_taken(result)

    def after_closing(self, window: Window, result: WindowActionResult) -> WindowActionResult:
        """The result of closing a window, with the outline of the question that its app may have asked."""
        asking = [each for each in result.get("still_open", []) if each["id"] not in self._ids_before]
        if question := window_to_continue_in(self._desktop, asking, window):
            result["outline"] = first_outline(self._desktop, question, self._call)
        return omit_empty(result)

    def with_taken(self, result: ResultT) -> ResultT:
        taken: list[Taken] = []
        if self._has_taken_focus():
            taken.append("focus")
        if self._desktop.input.pointer_moves != self._pointer_moves:
            taken.append("pointer")
        result["took"] = taken
        return omit_empty(result)

    def _has_taken_focus(self) -> bool:
        """A window that is acted on may pass the keyboard on by itself, to its dialog or by closing."""
        before = self._front
        now = self._desktop.window_with_keyboard()
        if now is None or before is None:
            return now is not None
        if now.id == before.id or self._desktop.current(before.id) is None:
            return False
        was_acted_on = self._target is not None and self._target.observation.window.id == before.id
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
        if not any(item.node.role in CONTROL_ROLES for item in saved.changed):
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
            if new and new.ref not in old_refs and old.ref not in remaining:
                rebuilt[old.ref] = new.ref
    in_order = sorted(rebuilt, key=lambda ref: first is None or ref != first.ref)
    return {ref: rebuilt[ref] for ref in in_order[:_MAX_NEW_REFS]}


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


def first_outline(desktop: Desktop, window: Window, call: CallContext) -> str:
    """The outline of a window that has just opened, once it has filled. Empty if it cannot be observed."""

    def has_tree() -> bool:
        now = desktop.current(window.id)
        observation = try_observe(desktop, now, call, ocr=False) if now else None
        return observation is None or bool(observation.items)

    try:
        wait_until_stable(desktop, window.id, call, _QUIET_SECONDS, call.clamp(_MAX_SETTLE_SECONDS))
        observation = try_observe(desktop, desktop.current(window.id) or window, call, ocr=False)
        if observation and not observation.items:
            until(has_tree, call.clamp(_TREE_SECONDS), call)
    except ToolError:
        return ""  # The call ran out of time, but its action has been seen to work.
    if observation and (observation.blind_spots or not observation.items):
        observation = try_observe(desktop, desktop.current(window.id) or window, call)
    if observation is None:
        return ""
    desktop.ref_store.save_outline(window.id, observation.items)
    return short_outline(observation.items)


def short_outline(items: list[OutlineItem]) -> str:
    lines = [item.element().render() for item in items]
    fitting = sum(total <= _MAX_OUTLINE_CHARS for total in accumulate(len(line) + 1 for line in lines))
    if fitting < len(lines):
        lines[fitting:] = [f"… {len(lines) - fitting} more lines: see desktop_observe."]
    return "\n".join(lines)


def try_observe(
    desktop: Desktop, window: Window, call: CallContext, *, ocr: bool | None = None
) -> WindowObservation | None:
    """An observation, or None if the window is masked or unreadable. That must not fail a finished action."""
    try:
        return desktop.observer.observe(desktop.require_unmasked(window), call, ocr=ocr)
    except ToolError:
        return None
