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
from macwright.gui.changes.history import History
from macwright.gui.driver.input import Input
from macwright.gui.driver.platform import Platform, Window, is_bar_id
from macwright.gui.lock import DESKTOP_LOCK
from macwright.gui.observe.observer import Observer, WindowObservation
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
        from macwright.gui.driver.mac.platform import MacPlatform

        return MacPlatform(programs, GRACE_FACTOR * settings.desktop_query_ms / 1000)
    from macwright.gui.driver.linux.platform import X11Platform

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
        self.history = History(state, settings.desktop_watch_ms / 1000)
        self.observer = Observer(platform, self.ref_store, limits, self.history.record)
        self.on_revealed: Callable[[WindowObservation, WindowObservation], None] | None = None
        """Is given a window before and after a target was scrolled to. Set it only under the desktop lock."""

    @cached_property
    def input(self) -> Input:
        return Input(self.platform, self.settings.desktop_click_ms / 1000)

    def is_masked(self, window: Window) -> bool:
        return any(map(self.is_masked_app, window.app_names))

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
        if is_bar_id(window_id):
            return self.platform.bar(window_id)
        return next((window for window in self.platform.windows() if window.id == window_id), None)

    def window_with_keyboard(self) -> Window | None:
        on_screen = [window for window in self.platform.windows() if window.on_screen]
        if not on_screen:
            return None
        front = self.platform.front_window(on_screen)
        return front if self.platform.has_keyboard(front) else None

    def choose(self, app: str | None, window: str | None) -> Window:
        """The frontmost window that matches. It is an error if several apps, or several titles, match."""
        all_windows = sorted(self.platform.windows(), key=lambda each: not each.on_screen)
        found = self._matching(all_windows, app, window)
        # `Dock` must mean the Dock, even while Docker has a window.
        is_app_exact = app is None or any(_is_named(each, app) for each in found)
        if (app or window) and not (found and is_app_exact):
            bars = self._matching(self.platform.bars(), app, window)
            exact_bars = [each for each in bars if app and _is_named(each, app)]
            found = exact_bars or found or bars
        candidates = [self.describe(each) for each in found or all_windows][:MAX_CANDIDATES]
        if not found:
            wanted = " ".join(repr(name) for name in (app, window) if name)
            cause = f"No window matches {wanted}." if all_windows else "No window is open."
            remedy = "Choose one of the `candidates`, or launch the app with desktop_window."
            raise ToolError("not_found", cause, remedy, candidates=candidates)
        if (window and len(found) > 1) or (app and len({each.app for each in found}) > 1):
            cause = f"{len(found)} windows match."
            raise ToolError("ambiguous", cause, "Give one's id as `window`.", candidates=candidates)
        return self.require_unmasked(self.platform.front_window(found))

    def require_unmasked(self, window: Window) -> Window:
        """Return the window, or raise `denied` if its app is masked."""
        if self.is_masked(window):
            raise masked_app_error(window.app)
        return window

    def _matching(self, windows: list[Window], app: str | None, title: str | None) -> list[Window]:
        """The windows that match exactly. Failing that, those whose app's name or title has the text."""
        if app is not None:
            exact = [each for each in windows if _is_named(each, app)]
            windows = exact or [each for each in windows if _is_partly_named(each, app)]
        if title is not None:
            titles = {each: "" if self.is_masked(each) else each.title.casefold() for each in windows}
            exact = [each for each in windows if title.casefold() in (titles[each], str(each.id))]
            windows = exact or [each for each in windows if _is_part(title, titles[each])]
        return windows


def masked_app_error(app: str) -> ToolError:
    cause = f"{app} is in the setting `desktop_masked_apps`, so it can be neither seen nor used."
    return ToolError("denied", cause, "Ask the user to do this, or to change that setting.")


def _is_named(window: Window, app: str) -> bool:
    """Whether `app` is one of the names of the window's app, or its process id."""
    return app.casefold() in (*map(str.casefold, window.app_names), str(window.pid))


def _is_partly_named(window: Window, app: str) -> bool:
    # Not by a bundle id, which holds other words: `Music` is in com.netease.163music.
    names = [window.app, *(alias for alias in window.app_aliases if "." not in alias)]
    return any(_is_part(app, name) for name in names)


def _is_part(wanted: str, name: str) -> bool:
    # The id of a window that has closed must not pass for part of some title.
    return not wanted.isdecimal() and wanted.casefold() in name.casefold()
