"""Waiting for a window to settle after an action, and saying what that action was seen to do."""

import time
from collections.abc import Callable
from contextlib import suppress

from macwright.core.call import Call
from macwright.core.errors import ToolError
from macwright.core.results import Json, sparse
from macwright.toolsets.desktop.acting.changes import Comparison, Look
from macwright.toolsets.desktop.acting.targets import Target
from macwright.toolsets.desktop.clocks import timeless
from macwright.toolsets.desktop.driver.system import Window
from macwright.toolsets.desktop.seeing.observing import View
from macwright.toolsets.desktop.seeing.pictures import Shot
from macwright.toolsets.desktop.seeing.walking import TOO_SLOW
from macwright.toolsets.desktop.service import Desktop

Proof = Callable[[View], bool | None]

QUIET_SECONDS, FIRST_SIGN_SECONDS, SETTLE_SECONDS = 0.2, 0.8, 2.0
_NEAR_POINTS = 40
_LINES_SHOWN = 40
_TICK_SECONDS = 1.2


def glance(desktop: Desktop, window: Window, call: Call) -> Shot | None:
    """Pixels are only one kind of evidence, so doing without them is no error."""
    try:
        return desktop.observer.picture(window, [], call)[0]
    except ToolError:
        call.check()
        return None


def await_stillness(desktop: Desktop, window_id: int, call: Call, quiet: float, most: float) -> bool:
    began = changed_at = time.monotonic()
    last = None
    while (window := desktop.current(window_id)) and time.monotonic() - changed_at < quiet:
        if time.monotonic() - began > most:
            return False
        shot = glance(desktop, window, call)
        if shot and (last is None or shot.differs_from(last)):
            changed_at, last = time.monotonic(), shot
        call.sleep(0.03)
    return True


class Watch:
    """Made just before an action."""

    def __init__(self, desktop: Desktop, target: Target, call: Call, *, focus_counts: bool = False) -> None:
        self._desktop, self._target, self._call = desktop, target, call
        before = Look(target.view, glance(desktop, target.view.window, call))
        self._comparison = Comparison(before, focus_counts=focus_counts)
        self._windows = {each.id: each for each in desktop.system.windows()}
        self._clipboard = self._clipboard_now()

    def report(
        self, method: str, is_proven: Proof = lambda _view: None, patience: float = FIRST_SIGN_SECONDS
    ) -> Json:
        """`is_proven` overrules the general evidence, where an action knows exactly what to look for."""
        desktop, before, began = self._desktop, self._target.view, time.monotonic()
        while True:
            await_stillness(desktop, before.window.id, self._call, QUIET_SECONDS, SETTLE_SECONDS)
            after = self._look()
            proven = is_proven(after.view) if after else None
            if after and not proven and self._comparison.is_only_numbers(after):
                self._call.sleep(_TICK_SECONDS)
                if later := self._look():
                    self._comparison.learn(after, later)
                after = later
            changes = self._changes(after)
            is_confirmed = self._is_own(changes) if proven is None else proven
            if is_confirmed or time.monotonic() - began > patience:
                break
        if after:
            desktop.memory.note_outline(before.window.id, after.view.items)
        for opened in changes.get("opened", ()):
            desktop.memory.note_opened(opened["id"])
        item, note = self._target.item, "It may have had no effect, or a later one. Look before trying again."
        note += " A click with `pointer` true uses the mouse." * (
            method == "accessibility" and proven is None
        )
        note = "Something changed, but not exactly as asked. Look before trying again." if changes else note
        facts = sparse(
            target=item and item.line(), method=method, **changes, note=None if is_confirmed else note
        )
        return {"outcome": "confirmed" if is_confirmed else "unconfirmed", **facts}

    def _look(self, *, may_repeat: bool = True) -> Look | None:
        """None once the window has closed."""
        desktop, call = self._desktop, self._call
        window = desktop.current(self._target.view.window.id)
        if window is None:
            return None
        first = glance(desktop, window, call)
        view, last = desktop.observer.observe(window, call), glance(desktop, window, call)
        # A walk takes time, so a change that came during it is only half in it.
        if may_repeat and first and last and not view.blind and last.differs_from(first):
            return self._look(may_repeat=False)
        return Look(view, last)

    def _is_own(self, changes: Json) -> bool:
        """A window that some other app opened behind ours is worth telling, but is no proof."""
        system, app = self._desktop.system, self._target.view.window.app
        windows = [*changes.get("opened", ()), *changes.get("closed", ())]
        front = [each.id for each in system.windows() if system.has_keyboard(each)] if windows else []
        is_ours = any(each.get("app") == app or each["id"] in front for each in windows)
        return is_ours or bool(changes.keys() - {"opened", "closed"})

    def _changes(self, after: Look | None) -> Json:
        before, desktop = self._target.view, self._desktop
        windows = {each.id: each for each in desktop.system.windows()}
        pids = {each.pid for each in self._windows.values()}
        changes = sparse(
            opened=[
                desktop.describe(each) | sparse(new_app=each.pid not in pids)
                for key, each in windows.items()
                if key not in self._windows
            ],
            closed=[desktop.describe(each) for key, each in self._windows.items() if key not in windows],
            clipboard_changed=self._clipboard_now() != self._clipboard,
        )
        if after is None:
            return changes | sparse(app_ended=not desktop.system.is_running(before.window.pid))
        if timeless(title := after.view.window.title) != timeless(before.window.title):
            changes |= sparse(title=title)
        # An app that has stopped answering looks as if everything had gone.
        if TOO_SLOW in before.left_out or TOO_SLOW not in after.view.left_out:
            changes |= self._outline_changes(after)
        return changes or sparse(pixels_changed=self._pixels_changed(after))

    def _outline_changes(self, after: Look) -> Json:
        changed, gone = ([item.line() for item in items] for items in self._comparison.differences(after))
        more = sum(max(0, len(lines) - _LINES_SHOWN) for lines in (changed, gone))
        return sparse(changed=changed[:_LINES_SHOWN], gone=gone[:_LINES_SHOWN], more_changes=more or None)

    def _pixels_changed(self, after: Look) -> bool:
        """Only where the tree is blind. Elsewhere it would have told, and pixels add only hover and focus."""
        target, blind = self._target, after.view.blind
        is_told = target.item is not None and target.item.node.role not in ("ocr", "image", "group")
        is_told &= not any(each.region.holds(target.point) for each in blind)
        if is_told or not (target.item or target.given_point or blind):
            return False
        return self._comparison.pixels_differ(after, target.frame.padded(_NEAR_POINTS))

    def _clipboard_now(self) -> str | None:
        with suppress(ToolError):
            return self._desktop.system.clipboard_text()
        return None
