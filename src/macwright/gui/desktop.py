"""`Desktop`, the service that the GUI tools share, and how it chooses the window that a call means."""

import sys
from collections.abc import Callable
from functools import cached_property

from macwright.core.errors import ToolError
from macwright.core.folders import Folders
from macwright.core.locks import lock_file
from macwright.core.results import omit_empty
from macwright.core.state import StateStore
from macwright.core.text import without_case_or_spaces
from macwright.gui.driver.input import Input
from macwright.gui.driver.platform import Platform, Window
from macwright.gui.lock import DESKTOP_LOCK
from macwright.gui.observe.observer import Observer
from macwright.gui.observe.ref_store import RefStore
from macwright.gui.observe.tree_walk import GRACE_FACTOR, WalkLimits
from macwright.gui.results import DesktopWindow
from macwright.gui.settings import GuiSettings
from macwright.macos.process import ProcessRunner

MAX_CANDIDATES = 20
"""How many possible matches an error lists."""
_MASKED_TITLE = "(masked)"


def native_platform(settings: GuiSettings, programs: ProcessRunner) -> Platform:
    """The driver for this computer. Each imports libraries that exist only on its own system."""
    if sys.platform == "darwin":
        from macwright.gui.driver.mac import MacPlatform

        return MacPlatform(programs, GRACE_FACTOR * settings.desktop_query_ms / 1000)
    from macwright.gui.driver.x11 import X11Platform

    return X11Platform()


class Desktop:
    """This computer's windows, with the means to observe them and to send them input.

    An app in the setting `desktop_masked_apps` is masked: its windows are listed without their titles, and
    can be neither observed nor used.
    """

    def __init__(
        self, platform: Platform, settings: GuiSettings, folders: Folders, state: StateStore
    ) -> None:
        self.platform = platform
        self.settings = settings
        self.debug_folder = folders.cache / "clicks"
        self.lock_file = lock_file(folders.locks, DESKTOP_LOCK)
        self.ref_store = RefStore(state)
        limits = WalkLimits(
            settings.desktop_max_nodes, settings.desktop_max_depth, settings.desktop_query_ms / 1000
        )
        self.observer = Observer(platform, self.ref_store, limits)

    @cached_property
    def input(self) -> Input:
        return Input(self.platform, self.settings.desktop_click_ms / 1000)

    def is_masked(self, window: Window) -> bool:
        return self.is_masked_app(window.app)

    def is_masked_app(self, app: str) -> bool:
        """Whether the name contains a masked app's. Spaces are ignored, so that a bundle id matches too."""
        name = without_case_or_spaces(app)
        return any(without_case_or_spaces(masked) in name for masked in self.settings.desktop_masked_apps)

    def describe(self, window: Window) -> DesktopWindow:
        """The window as results show it."""
        described = DesktopWindow(
            id=window.id,
            app=window.app,
            title=_MASKED_TITLE if self.is_masked(window) else window.title,
            frame=window.frame.rounded(),
            hidden=not window.on_screen,
        )
        return omit_empty(described)

    def current(self, window_id: int) -> Window | None:
        """The window as it is now, or None if it has closed."""
        return next((window for window in self.platform.windows() if window.id == window_id), None)

    def choose(self, app: str | None, window: str | None) -> Window:
        """The frontmost window that matches. It is an error if several apps, or several titles, match."""
        all_windows = sorted(self.platform.windows(), key=lambda each: not each.on_screen)
        found = all_windows
        if app is not None:
            found = _matching(found, app, lambda each: (each.app, each.pid))
        if window is not None:
            found = _matching(
                found, window, lambda each: ("" if self.is_masked(each) else each.title, each.id)
            )
        candidates = [self.describe(each) for each in found or all_windows][:MAX_CANDIDATES]
        if not found:
            wanted = " ".join(repr(name) for name in (app, window) if name)
            cause = f"No window matches {wanted}." if all_windows else "No window is open."
            remedy = "Choose one of the `candidates`, or launch the app with desktop_window."
            raise ToolError("not_found", cause, remedy, candidates=candidates)
        if (window and len(found) > 1) or (app and len({each.app for each in found}) > 1):
            cause = f"{len(found)} windows match."
            raise ToolError("ambiguous", cause, "Give one's id as `window`.", candidates=candidates)
        return self.require_unmasked(found[0])

    def require_unmasked(self, window: Window) -> Window:
        """Return the window, or raise `denied` if its app is masked."""
        if self.is_masked(window):
            raise masked_app_error(window.app)
        return window


def masked_app_error(app: str) -> ToolError:
    cause = f"{app} is in the setting `desktop_masked_apps`, so it can be neither seen nor used."
    return ToolError("denied", cause, "Ask the user to do this, or to change that setting.")


def _matching(
    windows: list[Window], wanted: str, name_and_number: Callable[[Window], tuple[str, int]]
) -> list[Window]:
    """The windows whose name or number is `wanted`. Failing that, those whose name contains it."""
    wanted = wanted.casefold()
    exact = []
    partial = []
    for window in windows:
        name, number = name_and_number(window)
        if wanted in (name.casefold(), str(number)):
            exact.append(window)
        # The id of a window that has closed must not pass for part of some title.
        elif wanted in name.casefold() and not wanted.isdecimal():
            partial.append(window)
    return exact or partial
