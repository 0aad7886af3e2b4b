"""Reporting what an action was seen to do."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import NamedTuple

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.core.results import omit_empty
from macwright.gui.changes.element_match import TITLE, ItemPair
from macwright.gui.desktop import Desktop
from macwright.gui.geometry import Rect
from macwright.gui.observe.change_lines import changed_lines, gone_lines
from macwright.gui.observe.observer import WindowObservation
from macwright.gui.observe.tree_walk import descendants
from macwright.gui.results import DesktopActionResult, DesktopChanges, InputMethod, OpenedWindow
from macwright.gui.targets import Target
from macwright.gui.verify.attribution import Attribution, has_time_to_observe
from macwright.gui.verify.capture import (
    OVERDRAW_POINTS,
    Capture,
    capture_again,
    try_screenshot,
    wait_until_stable,
)
from macwright.gui.verify.document_file import DocumentFile
from macwright.gui.verify.pixel_diff import looks_different, was_repainted
from macwright.gui.verify.tree_diff import TreeDiff

Postcondition = Callable[[WindowObservation], bool | None]
"""Says whether a window shows exactly what an action was meant to do. None means that it cannot tell."""

_QUIET_SECONDS = 0.2
_MAX_SETTLE_SECONDS = 2.0
_REPAINT_SECONDS = 0.04
_EFFECT_SECONDS = 0.6
_PAUSE_FRACTIONS = (0, 0.3, 0.7)
"""The pauses before each observation. Only they count as waiting, so a busy computer is given longer."""
_MAX_LINES = 40
_LARGE_OUTLINE_LINES = 100


class _Finding(NamedTuple):
    """What one check of the window found. There is no `diff` if it has closed."""

    diff: TreeDiff | None
    changes: DesktopChanges
    is_confirmed: bool


def _cannot_tell(_observation: WindowObservation) -> None:
    return None


class ActionVerifier:
    """Compares a window before and after one action. Create it just before acting, then call `report`."""

    def __init__(
        self, desktop: Desktop, target: Target, call: CallContext, *, focus_counts: bool = False
    ) -> None:
        self._desktop = desktop
        self._target = target
        self._call = call
        self._window = target.observation.window
        self._focus_counts = focus_counts
        self._before = Capture(target.observation, try_screenshot(desktop, self._window, call))
        self._windows_before = {window.id: window for window in desktop.platform.windows()}
        self._clipboard_before = self._clipboard_version()
        self._file = DocumentFile(target.observation.root.document)
        self._attribution = Attribution(desktop, target, call)
        self._are_pixels_moving = False
        self.latest_observation: WindowObservation | None = None
        """The one that `report` went by. None if the window closed."""

    def report(
        self,
        method: InputMethod,
        postcondition: Postcondition = _cannot_tell,
        timeout: float = _EFFECT_SECONDS,
    ) -> DesktopActionResult:
        """Observe until the action is confirmed or `timeout` has been waited, and say what changed.

        Where `postcondition` can tell, it overrules the general evidence.
        """
        self._wait_for_repaint()
        for fraction in _PAUSE_FRACTIONS:
            self._call.sleep(fraction * timeout)
            diff, changes, is_confirmed = self._check(postcondition, is_last=fraction == _PAUSE_FRACTIONS[-1])
            if is_confirmed or not has_time_to_observe(self._desktop.history.of(self._window), self._call):
                break
        self.latest_observation = diff.after.observation if diff else None
        if diff:
            self._desktop.ref_store.save_outline(self._window.id, diff.after.observation.items)
        for opened in changes.get("opened", ()):
            self._desktop.ref_store.mark_opened(opened["id"])
        result: DesktopActionResult = {
            "outcome": "confirmed" if is_confirmed else "unconfirmed",
            "target": self._target.item.line() if self._target.item else None,
            "method": method,
            **changes,
            "ticking": [],
            "left_out": {},
            "note": "",
        }
        if not is_confirmed:
            was_pressed = method == "accessibility" and postcondition is _cannot_tell
            self._explain_unconfirmed(result, diff, has_changes=bool(changes), was_pressed=was_pressed)
        return omit_empty(result)

    def _check(self, postcondition: Postcondition, *, is_last: bool) -> _Finding:
        diff = self._settled_diff()
        outside = self._changes_outside_window()
        is_met = postcondition(diff.after.observation) if diff else None
        if diff and is_met:
            diff = diff.with_effect(self._at_target(diff))
        if diff is None or is_met is not None:
            return _Finding(diff, self._changes(diff, outside), is_met is not False)
        if self._are_evidence(outside) or self._attribution.is_sure(diff):
            return _Finding(diff, self._changes(diff, outside), is_confirmed=True)
        doubtful = diff.differences + (self._attribution.may_have_stopped(diff) if is_last else [])
        if doubtful:
            diff, has_effect = self._attribution.watch(diff, doubtful)
            outside = self._changes_outside_window()
            if diff is None or has_effect or self._are_evidence(outside):
                return _Finding(diff, self._changes(diff, outside), is_confirmed=True)
        if not self._are_pixels_moving and was_repainted(self._desktop, self._target, diff, self._call):
            return _Finding(diff, {**outside, "pixels_changed": True}, is_confirmed=True)
        self._are_pixels_moving = looks_different(self._target, diff)
        return _Finding(diff, outside, is_confirmed=False)

    def _at_target(self, diff: TreeDiff) -> list[ItemPair]:
        """The lines put down as ticking that a postcondition looks at: the target, and what has the focus."""
        ref = self._target.item.ref if self._target.item else None
        return [
            pair
            for pair in diff.ticking
            if pair.new and (pair.new.ref == ref or "focused" in pair.new.node.states)
        ]

    def _wait_for_repaint(self) -> None:
        """Give the app a moment. Reading pixels or a large tree is slow enough to be worth a longer wait."""
        before = self._before.observation
        if before.blind_spots or len(before.items) > _LARGE_OUTLINE_LINES:
            self._wait_until_stable()
        else:
            self._call.sleep(_REPAINT_SECONDS)

    def _settled_diff(self) -> TreeDiff | None:
        """How the window differs from before. If caught changing, it is read again once it is still."""
        with self._desktop.history.expecting_effect():
            diff = self._diff()
            if diff and diff.differences and diff.after.was_changing(self._frames_that_need_not_settle()):
                self._wait_until_stable()
                diff = self._diff()
        return diff

    def _diff(self) -> TreeDiff | None:
        after = capture_again(self._desktop, self._before, self._call)
        if after is None:
            return None
        return self._attribution.sorted_out(TreeDiff(self._before, after, focus_counts=self._focus_counts))

    def _wait_until_stable(self) -> None:
        ignored = self._frames_that_need_not_settle()
        wait_until_stable(
            self._desktop, self._window.id, self._call, _QUIET_SECONDS, _MAX_SETTLE_SECONDS, ignored
        )

    def _frames_that_need_not_settle(self) -> list[Rect]:
        """What updates itself, and a button that was pressed, whose highlight takes a while to fade."""
        frames = [*self._before.clock_frames, *self._attribution.updating_frames]
        if self._target.item and self._target.item.node.role in ("button", "switch"):
            frames.append(self._target.frame)
        return [frame.padded(OVERDRAW_POINTS) for frame in frames]

    def _are_evidence(self, changes: DesktopChanges) -> bool:
        """Whether the changes confirm the action. A window that another app opened behind ours does not."""
        windows = [*changes.get("opened", []), *changes.get("closed", []), *changes.get("hidden", [])]
        if any(window.get("app") == self._window.app for window in windows):
            return True
        front = self._desktop.window_with_keyboard() if windows else None
        if front and any(window["id"] == front.id for window in windows):
            return True
        return bool(changes.keys() - {"opened", "closed", "hidden"})

    def _changes(self, diff: TreeDiff | None, outside: DesktopChanges) -> DesktopChanges:
        changes = outside.copy()
        if diff is None:
            changes["app_ended"] = not self._desktop.platform.is_running(self._window.pid)
            return omit_empty(changes)
        if diff.has_new_title:
            changes["title"] = diff.after.observation.window.title
        changes.update(_outline_changes(diff))
        return omit_empty(changes)

    def _changes_outside_window(self) -> DesktopChanges:
        describe = self._desktop.describe
        before = self._windows_before
        now = {window.id: window for window in self._desktop.platform.windows()}
        known_pids = {window.pid for window in before.values()}
        shown_before = {window.id for window in before.values() if window.on_screen}
        opened = []
        hidden = []
        for window in now.values():
            if window.on_screen and window.id not in shown_before:
                described: OpenedWindow = {**describe(window), "new_app": window.pid not in known_pids}
                opened.append(omit_empty(described))
            elif not window.on_screen and window.id in shown_before:
                hidden.append(describe(window))
        # Only its app knows of a hidden window, so one may leave the list without having closed.
        watched = (window for window in before.values() if window.on_screen or window.id == self._window.id)
        changes: DesktopChanges = {
            "opened": opened,
            "closed": [describe(window) for window in watched if window.id not in now],
            "hidden": hidden,
            "clipboard_changed": self._clipboard_version() != self._clipboard_before,
            "saved": self._file.was_written(),
        }
        return omit_empty(changes)

    def _explain_unconfirmed(
        self, result: DesktopActionResult, diff: TreeDiff | None, *, has_changes: bool, was_pressed: bool
    ) -> None:
        """Add what was seen and not counted, or could not be seen. Either makes a second try risky."""
        ticking = []
        left_out = {}
        notes = []
        if diff:
            ticking = [pair.new.line() for pair in diff.ticking if pair.new and pair.new.ref != TITLE]
            left_out = diff.after.observation.left_out
            notes = diff.after.observation.notes
        advice = ["Observe the window before trying again.", *notes]
        if has_changes:
            finding = "Something changed, but not exactly as asked."
        elif diff and looks_different(self._target, diff):
            finding = "It looks different, but that may be only the focus or an animation."
        else:
            finding = "It may have had no effect, or a later one."
            if was_pressed and any(node.off_screen for node in descendants(self._before.observation.root)):
                advice.append("Its effect may be off screen, where desktop_read would show it.")
            elif was_pressed and not (ticking or left_out or notes):
                advice.append("A click with `pointer` true uses the mouse.")
        result["ticking"] = ticking[:_MAX_LINES]
        result["left_out"] = left_out
        result["note"] = " ".join([finding, *advice])

    def _clipboard_version(self) -> Hashable:
        with suppress(ToolError):
            return self._desktop.platform.clipboard_version()
        return None


def _outline_changes(diff: TreeDiff) -> DesktopChanges:
    changed = changed_lines(diff.changed, diff.before.observation.items, _MAX_LINES)
    gone = gone_lines(diff.gone)
    return {
        "changed": changed[:_MAX_LINES],
        "gone": gone,
        "more_changes": len(changed[_MAX_LINES:]) + len(diff.gone) - len(gone) or None,
        "reordered": diff.is_reordered,
    }
