"""Launching and quitting apps, and arranging their windows."""

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.core.results import Json, omit_empty
from macwright.gui.actions.actionability import bring_forward, try_accessibility_action, until
from macwright.gui.desktop import Desktop
from macwright.gui.driver.platform import Window

_LAUNCH_SECONDS, _SECONDS = 20, 3


def launch(desktop: Desktop, app: str, call: CallContext) -> Json:
    platform = desktop.platform
    before = {each.id for each in platform.windows()}

    if desktop.is_masked_app(app):
        raise ToolError(
            "denied", f"{app} is in the setting `desktop_masked_apps`.", "Only the user can change that."
        )
    name = app.casefold().removesuffix(".app").rpartition(".")[2]  # A bundle id usually ends in the name.

    def its_window() -> Window | None:
        pid = platform.pid_of(app)
        # Its process may have a shorter name: Visual Studio Code's is Code.
        named = (
            each
            for each in platform.windows()
            if each.pid == pid
            or each.app.casefold() in (name, *name.split())
            or (name in each.app.casefold() and each.id not in before)
        )
        return next((each for each in named if each.id not in before or platform.has_keyboard(each)), None)

    platform.launch(app, call)
    call.may_have_acted = True
    until(its_window, _LAUNCH_SECONDS, call)
    window = its_window()
    return _report(window is not None, window=window and desktop.describe(window))


def focus(desktop: Desktop, window: Window, call: CallContext) -> Json:
    bring_forward(desktop, window, call)
    return _report(True, window=desktop.describe(desktop.current(window.id) or window))


def place(desktop: Desktop, window: Window, action: str, pair: list[int], call: CallContext) -> Json:
    """`pair` is the new corner or size of the frame that results show, which may lack a title bar."""
    root, at = desktop.observer.root_of(window), 0 if action == "move" else 2
    outer = root.frame or window.frame
    wanted = [round(new + outer[at + axis] - window.frame[at + axis]) for axis, new in enumerate(pair)]
    call.may_have_acted = try_accessibility_action(root, f"{action}_to", *wanted)
    if not call.may_have_acted:
        raise ToolError("unsupported", f"That window does not let itself {action}.", "Try dragging it.")
    is_there = until(
        lambda: (desktop.current(window.id) or window).frame.rounded()[at : at + 2] == pair, 1, call
    )
    return _report(is_there, window=desktop.describe(desktop.current(window.id) or window))


def close(desktop: Desktop, window: Window, call: CallContext, *, whole_app: bool) -> Json:
    def own() -> list[Window]:
        return [each for each in desktop.platform.windows() if each.pid == window.pid]

    before = own()
    closing = before if whole_app else [window]
    asked = (whole_app and desktop.platform.quit(window.pid)) or [
        each for each in closing if try_accessibility_action(desktop.observer.root_of(each), "close")
    ]
    if not asked:
        raise ToolError(
            "unsupported", "That window does not answer a request to close.", "Use its own button."
        )
    call.may_have_acted = True
    old_ids, closing_ids = {each.id for each in before}, {each.id for each in closing}
    # A new window is the app asking about unsaved work.
    until(
        lambda: (ids := {each.id for each in own()}) - old_ids or ids.isdisjoint(closing_ids), _SECONDS, call
    )
    left = [each for each in own() if each.id in closing_ids or each.id not in old_ids]
    has_ended = not left and (
        not whole_app or until(lambda: not desktop.platform.is_running(window.pid), _SECONDS, call)
    )
    return _report(has_ended, still_open=[desktop.describe(each) for each in left])


def _report(is_confirmed: bool, **facts: object) -> Json:
    return {"outcome": "confirmed" if is_confirmed else "unconfirmed", **omit_empty(dict(**facts))}
