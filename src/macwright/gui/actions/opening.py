"""Launching an app, and opening a file or a web address in one."""

import difflib
import re
from collections.abc import Callable, Container
from pathlib import PurePath

from macwright.core.clock import until
from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.gui.desktop import Desktop, masked_app_error
from macwright.gui.driver.platform import InstalledApp, Window
from macwright.gui.results import WindowActionResult

_OPEN_SECONDS = 30
_TITLE_SECONDS = 4
_MAX_SUGGESTIONS = 5


def launch(desktop: Desktop, app: str, call: CallContext) -> WindowActionResult:
    """Open an app, given its name or bundle id, and wait for a window of it to appear or come forward."""
    platform = desktop.platform
    old_ids = {window.id for window in platform.windows() if window.on_screen}
    name = _start(desktop, app, lambda name: platform.launch(name, call), call)

    def find_window() -> Window | None:
        for window in _windows_of(desktop, name, old_ids):
            if window.id not in old_ids or platform.has_keyboard(window):
                return window
        return None

    with call.side_effect():
        return _result(desktop, until(find_window, call.clamp(_OPEN_SECONDS), call), old_ids)


def open_document(desktop: Desktop, document: str, app: str | None, call: CallContext) -> WindowActionResult:
    """Open a path or an address, and wait for the window that shows it."""
    platform = desktop.platform
    old_titles = {window.id: window.title for window in platform.windows() if window.on_screen}
    name = None
    if app:
        name = _start(desktop, app, lambda name: platform.open_document(document, name, call), call)
    else:
        platform.open_document(document, None, call)
    stem = PurePath(document).stem.casefold() if document.startswith("/") else None

    def changed_windows() -> list[Window]:
        """Those that are new or have a new title, and one that was raised because it has the file."""
        front = desktop.window_with_keyboard()
        # Where no app was named, a window that changes in the background may be anyone's.
        windows = _windows_of(desktop, name, set(old_titles)) if name else list(filter(None, [front]))
        # A suite's windows may go by other names than its command, so a new one is known by the file's name.
        if front and front.id not in old_titles and stem and front.title.startswith(PurePath(document).name):
            return [front]
        is_raised = front and stem and re.search(rf"(?<!\w){re.escape(stem)}(?!\w)", front.title.casefold())
        return [
            each for each in windows if old_titles.get(each.id) != each.title or (is_raised and each == front)
        ]

    def titled_window() -> Window | None:
        return next((each for each in changed_windows() if not stem or stem in each.title.casefold()), None)

    with call.side_effect():
        if not until(changed_windows, call.clamp(_OPEN_SECONDS), call):
            return _result(desktop, None, old_titles)
        # An app may show an empty window first. If the file's never comes, this one may be asking about it.
        window = until(titled_window, call.clamp(_TITLE_SECONDS), call)
        return _result(desktop, window or next(iter(changed_windows()), None), old_titles)


def _start(desktop: Desktop, app: str, start: Callable[[str], None], call: CallContext) -> str:
    """Start an app by this name, or else by the one that it stands for. Returns the name that was used."""
    if desktop.is_masked_app(app):
        raise masked_app_error(app)
    try:
        start(app)
    except ToolError as error:
        if error.code != "not_found":
            raise
        installed = desktop.platform.installed_apps(call)
        meant = _meant_by(app, installed, error)
    else:
        return app
    if any(desktop.is_masked_app(each.name) for each in installed if each.launch_name == meant):
        raise masked_app_error(meant)
    start(meant)
    return meant


def _meant_by(app: str, installed: list[InstalledApp], not_found: ToolError) -> str:
    """The launch name of the one app that has this name, or else all its words: Chrome is Google Chrome."""
    wanted = _words(app.removesuffix(".app"))
    exact = [each for each in installed if "".join(_words(each.name)) == "".join(wanted)]
    found = exact or [each for each in installed if wanted and set(wanted) <= set(_words(each.name))]
    if len({each.launch_name for each in found}) == 1:
        return found[0].launch_name
    if found:
        candidates = [{"name": name} for name in sorted({each.name for each in found})]
        cause = f"{len(candidates)} apps match {app!r}."
        raise ToolError("ambiguous", cause, "Give one of the `candidates`.", candidates=candidates)
    names = {each.name.casefold(): each.name for each in installed}
    close = difflib.get_close_matches(app.casefold()[:100], names, _MAX_SUGGESTIONS)
    sharing = [name for name in names if set(_words(name)) & set(wanted)]
    suggestions = [names[name] for name in dict.fromkeys([*close, *sharing])][:_MAX_SUGGESTIONS]
    if not suggestions:
        raise not_found
    raise ToolError("not_found", not_found.cause, f"Did you mean {' or '.join(map(repr, suggestions))}?")


def _windows_of(desktop: Desktop, app: str, old_ids: set[int]) -> list[Window]:
    """The windows on screen of the app that was started by this name."""
    # A bundle id usually ends in the name.
    name = " ".join(_words(app.casefold().removesuffix(".app").rpartition(".")[2]))
    pid = desktop.platform.pid_of(app)

    def is_named(owner: str, is_new: bool) -> bool:
        # Its process may have a shorter name: Visual Studio Code's is Code.
        owner = " ".join(_words(owner))
        return owner in (name, *name.split()) or (is_new and name in owner)

    return [
        window
        for window in desktop.platform.windows()
        if window.on_screen
        and (
            window.pid == pid or any(is_named(owner, window.id not in old_ids) for owner in window.app_names)
        )
    ]


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", name.casefold())


def _result(desktop: Desktop, window: Window | None, old_ids: Container[int]) -> WindowActionResult:
    if window:
        return {"outcome": "confirmed", "window": desktop.describe(window)}
    # Another process may be asking about it, as macOS does about an app from the internet.
    front = desktop.window_with_keyboard()
    if front and front.id not in old_ids:
        return {"outcome": "unconfirmed", "window": desktop.describe(front)}
    return {"outcome": "unconfirmed"}
