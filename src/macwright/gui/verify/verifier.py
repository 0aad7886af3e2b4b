"""Reporting what an action was seen to do."""

import time
from collections.abc import Callable, Hashable
from contextlib import suppress

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.core.results import omit_empty
from macwright.gui.desktop import Desktop
from macwright.gui.observe.change_lines import gone_lines
from macwright.gui.observe.observer import WindowObservation
from macwright.gui.observe.tree_walk import TOO_SLOW
from macwright.gui.results import DesktopActionResult, DesktopChanges, InputMethod, OpenedWindow
from macwright.gui.targets import Target
from macwright.gui.time_text import strip_times
from macwright.gui.verify.capture import Capture, capture_window, try_screenshot, wait_until_stable
from macwright.gui.verify.pixel_diff import looks_different, was_repainted
from macwright.gui.verify.self_updating import TICK_WAIT_SECONDS
from macwright.gui.verify.tree_diff import TreeDiff

Postcondition = Callable[[WindowObservation], bool | None]
"""Says whether a window shows exactly what an action was meant to do. None means that it cannot tell."""

_QUIET_SECONDS = 0.2
_MAX_SETTLE_SECONDS = 2.0
_FIRST_CHANGE_SECONDS = 0.8
_MAX_LINES = 40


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

    def report(
        self,
        method: InputMethod,
        postcondition: Postcondition = lambda _observation: None,
        timeout: float = _FIRST_CHANGE_SECONDS,
    ) -> DesktopActionResult:
        """Observe until the action is confirmed or `timeout` has passed, and say what changed.

        Where `postcondition` can tell, it overrules the general evidence.
        """
        began = time.monotonic()
        while True:
            diff = self._compare(postcondition)
            changes = self._changes(diff)
            is_met = postcondition(diff.after.observation) if diff else None
            is_confirmed = self._are_evidence(changes) if is_met is None else is_met
            if is_confirmed or time.monotonic() - began > timeout:
                break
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
            was_pressed = method == "accessibility" and is_met is None
            self._explain_unconfirmed(result, diff, has_changes=bool(changes), was_pressed=was_pressed)
        return omit_empty(result)

    def _compare(self, postcondition: Postcondition) -> TreeDiff | None:
        """How the window differs from before, once it has settled. None if it has closed."""
        wait_until_stable(self._desktop, self._window.id, self._call, _QUIET_SECONDS, _MAX_SETTLE_SECONDS)
        after = capture_window(self._desktop, self._window.id, self._call)
        if after is None:
            return None
        diff = TreeDiff(self._before, after, focus_counts=self._focus_counts)
        if postcondition(after.observation) or not diff.is_only_numbers:
            return diff
        self._call.sleep(TICK_WAIT_SECONDS)
        later = capture_window(self._desktop, self._window.id, self._call)
        return diff.extended_to(later) if later else None

    def _are_evidence(self, changes: DesktopChanges) -> bool:
        """Whether the changes confirm the action. A window that another app opened behind ours does not."""
        windows = [*changes.get("opened", []), *changes.get("closed", []), *changes.get("hidden", [])]
        if any(window.get("app") == self._window.app for window in windows):
            return True
        front = self._desktop.window_with_keyboard() if windows else None
        if front and any(window["id"] == front.id for window in windows):
            return True
        return bool(changes.keys() - {"opened", "closed", "hidden"})

    def _changes(self, diff: TreeDiff | None) -> DesktopChanges:
        changes = self._changes_outside_window()
        if diff is None:
            changes["app_ended"] = not self._desktop.platform.is_running(self._window.pid)
            return omit_empty(changes)
        after = diff.after.observation
        if strip_times(after.window.title) != strip_times(self._window.title):
            changes["title"] = after.window.title
        # An app that has stopped answering looks as if everything had gone.
        if TOO_SLOW in self._before.observation.left_out or TOO_SLOW not in after.left_out:
            changes.update(_outline_changes(diff))
        if not omit_empty(changes):
            changes["pixels_changed"] = was_repainted(self._desktop, self._target, diff, self._call)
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
        return {
            "opened": opened,
            "closed": [describe(window) for window in watched if window.id not in now],
            "hidden": hidden,
            "clipboard_changed": self._clipboard_version() != self._clipboard_before,
        }

    def _explain_unconfirmed(
        self, result: DesktopActionResult, diff: TreeDiff | None, *, has_changes: bool, was_pressed: bool
    ) -> None:
        """Add what was seen and not counted, or could not be seen. Either makes a second try risky."""
        ticking = []
        left_out = {}
        notes = []
        if diff:
            ticking = [pair.new.line() for pair in diff.ticking if pair.new]
            left_out = diff.after.observation.left_out
            notes = diff.after.observation.notes
        advice = ["Observe the window before trying again.", *notes]
        if has_changes:
            finding = "Something changed, but not exactly as asked."
        elif diff and looks_different(self._target, diff):
            finding = "It looks different, but that may be only the focus or an animation."
        else:
            finding = "It may have had no effect, or a later one."
            if was_pressed and not (ticking or left_out or notes):
                advice.append("A click with `pointer` true uses the mouse.")
        result["ticking"] = ticking[:_MAX_LINES]
        result["left_out"] = left_out
        result["note"] = " ".join([finding, *advice])

    def _clipboard_version(self) -> Hashable:
        with suppress(ToolError):
            return self._desktop.platform.clipboard_version()
        return None


def _outline_changes(diff: TreeDiff) -> DesktopChanges:
    changed = [item.line() for item in diff.changed]
    gone = gone_lines(diff.gone)
    return {
        "changed": changed[:_MAX_LINES],
        "gone": gone,
        "more_changes": len(changed[_MAX_LINES:]) + len(diff.gone) - len(gone) or None,
        "reordered": diff.is_reordered,
    }
