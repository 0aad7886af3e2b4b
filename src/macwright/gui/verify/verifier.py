"""Saying what an action was seen to do."""

import time
from collections.abc import Callable
from contextlib import suppress

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.core.results import Json, omit_empty
from macwright.gui.desktop import Desktop
from macwright.gui.observe.observer import WindowObservation
from macwright.gui.observe.tree_walk import TOO_SLOW
from macwright.gui.targets import Target
from macwright.gui.time_text import strip_times
from macwright.gui.verify.capture import Capture, capture_window, try_screenshot, wait_until_stable
from macwright.gui.verify.pixel_diff import looks_different, was_repainted
from macwright.gui.verify.self_updating import WATCH_SECONDS
from macwright.gui.verify.tree_diff import TreeDiff

Proof = Callable[[WindowObservation], bool | None]

QUIET_SECONDS, FIRST_SIGN_SECONDS, SETTLE_SECONDS = 0.2, 0.8, 2.0
_LINES_SHOWN = 40


class ActionVerifier:
    """Made just before an action."""

    def __init__(
        self, desktop: Desktop, target: Target, call: CallContext, *, focus_counts: bool = False
    ) -> None:
        self._desktop, self._target, self._call = desktop, target, call
        self._window, self._focus_counts = target.view.window, focus_counts
        self._before = Capture(target.view, try_screenshot(desktop, self._window, call))
        self._windows = {each.id: each for each in desktop.platform.windows()}
        self._clipboard = self._clipboard_now()

    def report(
        self, method: str, is_proven: Proof = lambda _view: None, patience: float = FIRST_SIGN_SECONDS
    ) -> Json:
        """`is_proven` overrules the general evidence, where an action knows exactly what to look for."""
        began = time.monotonic()
        while True:
            seen = self._compare(is_proven)
            changes, proven = self._changes(seen), is_proven(seen.after.view) if seen else None
            is_confirmed = self._is_own(changes) if proven is None else proven
            if is_confirmed or time.monotonic() - began > patience:
                break
        if seen:
            self._desktop.memory.note_outline(self._window.id, seen.after.view.items)
        for opened in changes.get("opened", ()):
            self._desktop.memory.note_opened(opened["id"])
        facts = omit_empty(
            dict(target=self._target.item and self._target.item.line(), method=method, **changes)
        )
        if is_confirmed:
            return {"outcome": "confirmed", **facts}
        was_pressed = method == "accessibility" and proven is None
        return {"outcome": "unconfirmed", **facts, **self._doubts(seen, changes, was_pressed=was_pressed)}

    def _compare(self, is_proven: Proof) -> TreeDiff | None:
        """None once the window has closed."""
        desktop, window_id, call = self._desktop, self._window.id, self._call
        wait_until_stable(desktop, window_id, call, QUIET_SECONDS, SETTLE_SECONDS)
        if (after := capture_window(desktop, window_id, call)) is None:
            return None
        seen = TreeDiff(self._before, after, focus_counts=self._focus_counts)
        if is_proven(after.view) or not seen.is_only_numbers:
            return seen
        call.sleep(WATCH_SECONDS)
        later = capture_window(desktop, window_id, call)
        return seen.extended_to(later) if later else None

    def _is_own(self, changes: Json) -> bool:
        """A window that some other app opened behind ours is worth telling, but is no proof."""
        platform = self._desktop.platform
        windows = [*changes.get("opened", ()), *changes.get("closed", ())]
        front = [each.id for each in platform.windows() if platform.has_keyboard(each)] if windows else []
        is_ours = any(each.get("app") == self._window.app or each["id"] in front for each in windows)
        return is_ours or bool(changes.keys() - {"opened", "closed"})

    def _changes(self, seen: TreeDiff | None) -> Json:
        desktop = self._desktop
        windows = {each.id: each for each in desktop.platform.windows()}
        pids = {each.pid for each in self._windows.values()}
        changes = omit_empty(
            {
                "opened": [
                    desktop.describe(each) | omit_empty({"new_app": each.pid not in pids})
                    for key, each in windows.items()
                    if key not in self._windows
                ],
                "closed": [
                    desktop.describe(each) for key, each in self._windows.items() if key not in windows
                ],
                "clipboard_changed": self._clipboard_now() != self._clipboard,
            }
        )
        if seen is None:
            return changes | omit_empty({"app_ended": not desktop.platform.is_running(self._window.pid)})
        after = seen.after.view
        if strip_times(after.window.title) != strip_times(self._window.title):
            changes |= omit_empty({"title": after.window.title})
        # An app that has stopped answering looks as if everything had gone.
        if TOO_SLOW in self._before.view.left_out or TOO_SLOW not in after.left_out:
            changes |= _outline_changes(seen)
        return changes or omit_empty(
            {"pixels_changed": was_repainted(desktop, self._target, seen, self._call)}
        )

    def _doubts(self, seen: TreeDiff | None, changes: Json, *, was_pressed: bool) -> Json:
        """What was seen and not counted, or could not be seen. Either makes a second try risky."""
        ticking = [pair.new.line() for pair in seen.ticking if pair.new] if seen else []
        left_out, notes = (seen.after.view.left_out, seen.after.view.notes) if seen else ({}, [])
        advice = ["Look before trying again.", *notes]
        if changes:
            finding = "Something changed, but not exactly as asked."
        elif seen and looks_different(self._target, seen):
            finding = "It looks different, but that may be only the focus or an animation."
        else:
            finding = "It may have had no effect, or a later one."
            if was_pressed and not (ticking or left_out or notes):
                advice.append("A click with `pointer` true uses the mouse.")
        return omit_empty(
            {"ticking": ticking[:_LINES_SHOWN], "left_out": left_out, "note": " ".join([finding, *advice])}
        )

    def _clipboard_now(self) -> str | None:
        with suppress(ToolError):
            return self._desktop.platform.clipboard_text()
        return None


def _outline_changes(seen: TreeDiff) -> Json:
    changed, gone = ([item.line() for item in items] for items in (seen.changed, seen.gone))
    return omit_empty(
        {
            "changed": changed[:_LINES_SHOWN],
            "gone": gone[:_LINES_SHOWN],
            "more_changes": sum(max(0, len(lines) - _LINES_SHOWN) for lines in (changed, gone)) or None,
            "reordered": seen.is_reordered,
        }
    )
