"""What the desktop tools share, and choosing the window that a call means."""

import sys
from functools import cached_property

from macwright.core.errors import ToolError
from macwright.core.folders import Folders
from macwright.core.locks import lock_file
from macwright.core.results import omit_empty
from macwright.core.state import StateStore
from macwright.gui.driver.input import Input
from macwright.gui.driver.platform import Platform, Window
from macwright.gui.lock import DESKTOP_LOCK
from macwright.gui.observe.observer import Observer
from macwright.gui.observe.ref_store import RefStore
from macwright.gui.observe.tree_walk import GRACE, WalkLimits
from macwright.gui.results import DesktopWindow
from macwright.gui.settings import GuiSettings
from macwright.macos.process import ProcessRunner

MASKED = "(masked)"


def native_platform(settings: GuiSettings, programs: ProcessRunner) -> Platform:
    """The driver for this computer. Each imports libraries that exist only on its own system."""
    if sys.platform == "darwin":
        from macwright.gui.driver.mac import MacPlatform

        return MacPlatform(programs, GRACE * settings.desktop_query_ms / 1000)
    from macwright.gui.driver.x11 import X11Platform

    return X11Platform()


class Desktop:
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
        """Spaces aside, so that a bundle id counts too."""
        squeezed = ("".join(each.casefold().split()) for each in (app, *self.settings.desktop_masked_apps))
        given, *masked = squeezed
        return any(name in given for name in masked)

    def describe(self, window: Window) -> DesktopWindow:
        title = MASKED if self.is_masked(window) else window.title
        described = DesktopWindow(
            id=window.id,
            app=window.app,
            title=title,
            frame=window.frame.rounded(),
            hidden=not window.on_screen,
        )
        return omit_empty(described)

    def current(self, window_id: int) -> Window | None:
        return next((each for each in self.platform.windows() if each.id == window_id), None)

    def choose(self, app: str | None, window: str | None) -> Window:
        """The frontmost window that fits. Two apps that both fit are not guessed between."""
        every = sorted(self.platform.windows(), key=lambda each: not each.on_screen)
        found = every if app is None else _matching(every, app, [each.app for each in every], "pid")
        if window is not None:
            titles = ["" if self.is_masked(each) else each.title for each in found]
            found = _matching(found, window, titles, "id")
        candidates = [self.describe(each) for each in found or every][:20]
        if not found:
            cause = (
                f"No window matches {' '.join(repr(each) for each in (app, window) if each)}."
                if every
                else "No window is open."
            )
            remedy = "Choose one of the `candidates`, or launch the app with desktop_window."
            raise ToolError("not_found", cause, remedy, candidates=candidates)
        if (window and len(found) > 1) or (app and len({each.app for each in found}) > 1):
            raise ToolError(
                "ambiguous",
                f"{len(found)} windows match.",
                "Give one's id as `window`.",
                candidates=candidates,
            )
        return self.unmasked(found[0])

    def unmasked(self, window: Window) -> Window:
        if self.is_masked(window):
            cause = (
                f"{window.app} is in the setting `desktop_masked_apps`, so it can be neither seen nor used."
            )
            raise ToolError("denied", cause, "Only the user can change that.")
        return window


def _matching(windows: list[Window], wanted: str, names: list[str], number: str) -> list[Window]:
    wanted, named = (
        wanted.casefold(),
        [(each, name.casefold()) for each, name in zip(windows, names, strict=True)],
    )
    exact = [each for each, name in named if wanted in (name, str(getattr(each, number)))]
    # The id of a window that has closed must not pass for part of some title.
    return exact or [each for each, name in named if wanted in name and not wanted.isdecimal()]
