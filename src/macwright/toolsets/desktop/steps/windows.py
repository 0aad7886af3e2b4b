"""Which window each step works in, and how the windows differ once the steps have run."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.core.results import Json, omit_empty
from macwright.core.tool import Effect
from macwright.gui.actions.first_outline import first_outline, try_observe
from macwright.gui.actions.follow_up import new_refs, window_to_continue_in
from macwright.gui.desktop import Desktop
from macwright.gui.driver.platform import Window
from macwright.gui.observe.change_lines import changed_lines, gone_lines
from macwright.gui.observe.observer import WindowObservation
from macwright.gui.observe.outline import CONTROL_ROLES, OutlineItem
from macwright.gui.results import OpenedWindow
from macwright.toolsets.desktop.steps.parsing import Step
from macwright.toolsets.desktop.steps.results import DesktopStepsResult

_MAX_CHANGED_LINES = 40


class StepWindows:
    """The windows that a series of steps has worked in.

    A step that names no window goes on in the last of them that is still open. The front window would not
    do: a press through accessibility leaves the user's own window in front.
    """

    def __init__(self, desktop: Desktop, app: str | None, window: str | None, call: CallContext) -> None:
        self._desktop = desktop
        self._default = {"app": app, "window": window}
        self._call = call
        self._at_start = {each.id: each for each in desktop.platform.windows() if each.on_screen}
        self._visited: list[Window] = []
        self._is_awaited = False
        self._first_seen: dict[int, WindowObservation | None] = {}
        self._scrolled_in: list[OutlineItem] = []
        self._scrolled_out: set[str] = set()

    def current(self) -> Window | None:
        """The last window worked in. If all have closed, the front one of the last one's app."""
        for visited in reversed(self._visited):
            window = self._desktop.current(visited.id)
            if window and (window.on_screen or not visited.on_screen):
                return window
        if self._visited:
            with suppress(ToolError):
                return self._desktop.choose(str(self._visited[-1].pid), None)
        return None

    def enter(self, step: Step) -> Json:
        """Note which window a step is about to work in. Returns its arguments, which now name that window."""
        arguments = step.arguments
        if "window" not in arguments:
            return arguments
        names_none = not (arguments.get("ref") or arguments["app"] or arguments["window"])
        if names_none and not self._visited:
            arguments = {**arguments, **self._default}
        elif names_none:
            # If all have closed, the step must fail, and not go to whatever is in front now.
            arguments = {**arguments, "window": str((self.current() or self._visited[-1]).id)}
        window = None if step.opens_window else self._named_by(arguments)
        self._is_awaited = window is None and step.name == "wait" and not names_none
        if window:
            self._visited.append(window)
            will_act = step.tool.effect is not Effect.READ
            if will_act and window.id in self._at_start and window.id not in self._first_seen:
                self._first_seen[window.id] = try_observe(self._desktop, window, self._call)
        return arguments

    @contextmanager
    def discounting_scrolls(self) -> Iterator[None]:
        """Within the block, lines that come or go as a target is scrolled to are not taken for changes."""
        self._desktop.on_revealed = self._note_scroll
        try:
            yield
        finally:
            self._desktop.on_revealed = None

    def _note_scroll(self, before: WindowObservation, after: WindowObservation) -> None:
        old_refs = {item.ref for item in before.items}
        # A line that was seen earlier may have changed since, so only its first appearance is known.
        first_seen = self._first_seen.get(before.window.id)
        seen = old_refs | {item.ref for item in (*(first_seen or before).items, *self._scrolled_in)}
        self._scrolled_in += [item for item in after.items if item.ref not in seen]
        shown = {item.ref for item in after.items}
        self._scrolled_out = (self._scrolled_out | old_refs) - shown

    def follow(self, result: Json, arguments: Json) -> None:
        """Go on in the window that a step opened, brought forward or waited for."""
        acted_on = self._visited[-1] if self._visited else None
        asking = [each for each in result.get("still_open", []) if each["id"] not in self._at_start]
        window = window_to_continue_in(self._desktop, result.get("opened", asking), acted_on)
        if "window" in result:
            window = self._desktop.current(result["window"]["id"])
        elif self._is_awaited:
            window = self._named_by(arguments)
        self._is_awaited = False
        if window:
            self._visited.append(window)
            if "outline" in result:  # Even if the window was there before, the caller has seen none of this.
                self._first_seen[window.id] = None

    def add_changes(self, result: DesktopStepsResult, *, with_lines: bool) -> None:
        """Add the windows that came and went, and the lines that changed in the current one."""
        now = {window.id: window for window in self._desktop.platform.windows()}
        before = self._at_start
        describe = self._desktop.describe
        known_pids = {window.pid for window in before.values()}
        result["opened"] = []
        for each in now.values():
            if each.on_screen and each.id not in before:
                opened: OpenedWindow = {**describe(each), "new_app": each.pid not in known_pids}
                result["opened"].append(omit_empty(opened))
        result["closed"] = [describe(window) for window in before.values() if window.id not in now]
        result["hidden"] = [
            describe(each) for each in now.values() if each.id in before and not each.on_screen
        ]
        window = self.current()
        if window is None or self._desktop.is_masked(window):
            return
        if window.id in before and window.title != before[window.id].title:
            result["title"] = window.title
        if not with_lines:
            return
        first_seen = self._first_seen.get(window.id)
        if first_seen is None:
            result["outline"] = first_outline(self._desktop, window, self._call)
        elif after := try_observe(self._desktop, window, self._call):
            self._desktop.ref_store.save_outline(window.id, after.items)
            shown = {item.ref for item in after.items}
            unseen = self._scrolled_out - shown
            known = [item for item in first_seen.items if item.ref not in unseen]
            known += [item for item in self._scrolled_in if item.ref in shown]
            _add_lines(result, known, after.items)
            if self._scrolled_in or self._scrolled_out:
                result["scrolled"] = True
                result["reordered"] = False  # The order of lines that were never in view together is unknown.

    def _named_by(self, arguments: Json) -> Window | None:
        """The window that the tool will choose. If there is none, the tool says why."""
        if ref := arguments.get("ref"):
            return self._desktop.current(self._desktop.ref_store.window_of(ref.strip().lower()) or 0)
        point = arguments.get("point")
        if point and not (arguments["app"] or arguments["window"]):
            there = (each for each in self._at_start.values() if each.frame.contains(tuple(point)))
            return next(
                (each for each in there if self._desktop.platform.owns_point(each, tuple(point))), None
            )
        with suppress(ToolError):
            return self._desktop.choose(arguments["app"], arguments["window"])
        return None


def _add_lines(result: DesktopStepsResult, before: list[OutlineItem], after: list[OutlineItem]) -> None:
    rebuilt = new_refs(before, after)
    known = {(rebuilt.get(item.ref, item.ref), _appearance(item)) for item in before}
    differing = [item for item in after if (item.ref, _appearance(item)) not in known]
    remaining = {item.ref for item in after}
    gone = [item for item in before if item.ref not in remaining and item.ref not in rebuilt]
    # What the app replaced with the same thing in the same place has not changed.
    only_replaced = {_placed(item) for item in differing} & {_placed(item) for item in gone}
    novel = [item for item in differing if _placed(item) not in only_replaced]
    changed = changed_lines(novel, before, _MAX_CHANGED_LINES)
    gone = [item for item in gone if _placed(item) not in only_replaced]
    result["changed"] = changed[:_MAX_CHANGED_LINES]
    result["gone"] = gone_lines(gone)
    result["more_changes"] = len(changed[_MAX_CHANGED_LINES:]) + len(gone) - len(result["gone"]) or None
    result["new_refs"] = rebuilt
    old_order = [item.ref for item in before]
    result["reordered"] = not (differing or gone or rebuilt) and old_order != [item.ref for item in after]


def _placed(item: OutlineItem) -> Hashable:
    """Its looks and its place. A labelled control is told apart by its ref, which the caller will need."""
    needs_ref = item.node.role in CONTROL_ROLES and item.label
    return _appearance(item), item.node.frame, item.ref if needs_ref else None


def _appearance(item: OutlineItem) -> str:
    """Its line without its ref or the focus, which most steps move."""
    element = item.element()
    states = tuple(state for state in element.states if state != "focused")
    return replace(element, ref="", states=states).summary
