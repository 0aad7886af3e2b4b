"""Which of the window server's surfaces are windows that a user would recognise, and whose they are."""

import time
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import NamedTuple

from macwright.gui.driver.mac import apps, ax, pairing, window_server
from macwright.gui.driver.mac.survey import AppSurvey
from macwright.gui.driver.mac.window_server import DOCK_LEVEL, NORMAL_LEVEL, Surface
from macwright.gui.driver.platform import Window
from macwright.macos.permission_calls import has_screen_recording

_PANEL_SERVICE = "com.apple.appkit.xpc.openAndSavePanelService"
_UNLISTED_APPS = (apps.DOCK, "com.apple.notificationcenterui", "com.apple.WindowManager")
"""Their surfaces show other apps' content, which may be that of a masked app."""
_MAX_HOST_CANDIDATES = 4
_FRESH_SECONDS = 1


class _Confirmed(NamedTuple):
    """The surfaces that count as windows only because their apps say so."""

    surfaces: list[Surface]
    on_screen_ids: set[int]
    """What was on screen when the apps were asked."""
    expires_at: float


class WindowList:
    """Lists windows. Ordinary ones on screen come from the window server alone.

    Off screen, or at the Dock's level and above, most surfaces are not windows. There the app is asked.
    """

    def __init__(self) -> None:
        self._identities: dict[tuple[int, str], apps.AppIdentity] = {}
        self._panel_hosts: dict[int, int] = {}
        self._survey = AppSurvey[dict[int, str]]()
        self._title_survey = AppSurvey[dict[int, str]]()
        self._confirmed = _Confirmed([], set(), 0)

    def surfaces(self) -> list[Surface]:
        """All that is on screen, front to back. An Open or Save panel is given to the app that opened it."""
        surfaces = window_server.on_screen()
        for index, surface in enumerate(surfaces):
            if self._identity(surface).bundle_id.startswith(_PANEL_SERVICE) and surface.is_window_sized:
                surfaces[index] = self._given_to_host(surface, surfaces[index + 1 :])
        return surfaces

    def windows(self) -> list[Window]:
        surfaces = self.surfaces()
        shown = [each for each in surfaces if self._may_be_window(each) and not _has_twin(each, surfaces)]
        confirmed = self._confirm(shown)
        confirmed_ids = {each.id for each in confirmed}
        on_screen_ids = {each.id for each in surfaces}
        listed = [each for each in shown if each.level < DOCK_LEVEL or each.id in confirmed_ids]
        if not any(each.title for each in listed) and not has_screen_recording():
            listed = self._with_titles_from_apps(listed)
        listed += [each for each in confirmed if each.id not in on_screen_ids]
        return [self._window(each, on_screen=each.id in on_screen_ids) for each in listed]

    def surface(self, window: Window) -> Surface:
        """The surface of a window, as it was when the window was listed."""
        level = DOCK_LEVEL if window.floats else NORMAL_LEVEL
        is_remote = window.id in self._panel_hosts
        return Surface(window.id, window.pid, window.app, window.title, window.frame, level, is_remote)

    def _window(self, surface: Surface, *, on_screen: bool) -> Window:
        return Window(
            surface.id,
            surface.pid,
            surface.owner,
            surface.title,
            surface.frame,
            on_screen=on_screen,
            floats=surface.level > NORMAL_LEVEL,
            app_aliases=self._identity(surface).aliases,
        )

    def _identity(self, surface: Surface) -> apps.AppIdentity:
        key = (surface.pid, surface.owner)  # A process id alone may be reused.
        identity = self._identities.get(key) or apps.identify(surface.pid)
        if identity.aliases:  # An app that is just starting may have none yet.
            self._identities[key] = identity
        return identity

    def _may_be_window(self, surface: Surface) -> bool:
        return surface.is_window_sized and self._identity(surface).bundle_id not in _UNLISTED_APPS

    def _confirm(self, shown: Sequence[Surface]) -> list[Surface]:
        """Ask apps about their doubtful surfaces, unless they were just asked and nothing has changed."""
        shown_ids = {each.id for each in shown}
        last = self._confirmed
        if last.on_screen_ids == shown_ids and time.monotonic() < last.expires_at:
            return last.surfaces
        ordinary = (each for each in window_server.everywhere() if each.level == NORMAL_LEVEL)
        hidden = [each for each in ordinary if each.id not in shown_ids and self._may_be_window(each)]
        high = [each for each in shown if each.level >= DOCK_LEVEL]
        pids = {*filter(apps.is_regular, {each.pid for each in hidden}), *(each.pid for each in high)}
        answers = self._survey.ask(pids, partial(_titles_of_real_windows, [*shown, *hidden]))
        confirmed = [
            each._replace(title=each.title or answers[each.pid][each.id])
            for each in (*high, *hidden)
            if each.id in answers.get(each.pid, ())
        ]
        self._confirmed = _Confirmed(confirmed, shown_ids, time.monotonic() + _FRESH_SECONDS)
        return confirmed

    def _with_titles_from_apps(self, surfaces: Sequence[Surface]) -> list[Surface]:
        """These are never kept, because a change of title is evidence of an action."""
        pids = {each.pid for each in surfaces}
        answers = self._title_survey.ask(pids, partial(_titles_of_real_windows, surfaces))
        return [each._replace(title=answers.get(each.pid, {}).get(each.id, "")) for each in surfaces]

    def _given_to_host(self, panel: Surface, below: Sequence[Surface]) -> Surface:
        remote = panel._replace(is_remote=True)
        pid = self._panel_hosts.get(panel.id) or _find_host(remote, below)
        if pid is None:
            return panel
        self._panel_hosts[panel.id] = pid
        return remote._replace(pid=pid, owner=apps.identify(pid).name)


def _titles_of_real_windows(surfaces: Sequence[Surface], pid: int) -> dict[int, str]:
    """By surface id, the titles of those surfaces that the app counts as its windows."""
    app = ax.application(pid)
    own = [each for each in surfaces if each.pid == pid]
    elements = pairing.named_windows(app)
    if any(each.level >= DOCK_LEVEL for each in own):  # The popover of a menu bar item is in no list.
        elements += islice(pairing.windows_around(ax.related(app, "AXFocusedUIElement")), 1)
    return pairing.titles_by_surface_id(elements, own)


def _find_host(panel: Surface, below: Sequence[Surface]) -> int | None:
    """The app whose tree holds a panel. It has a surface just below, or else is the one with the focus."""
    with suppress(TimeoutError):
        focused = ax.pid_of(ax.related(ax.system_wide(), "AXFocusedApplication"))
        nearest = list(dict.fromkeys(each.pid for each in below if each.pid != panel.pid))
        for pid in (*nearest[:_MAX_HOST_CANDIDATES], focused):
            if pid and pid != panel.pid and _holds_panel(pid, panel):
                return pid
    return None


def _holds_panel(pid: int, panel: Surface) -> bool:
    element = pairing.element_of(panel._replace(pid=pid))
    frame = ax.frame_in(ax.attributes(element, ax.FRAME_ATTRIBUTES))
    return frame is not None and panel.has_frame(frame)


def _has_twin(surface: Surface, surfaces: Sequence[Surface]) -> bool:
    """Whether its app owns another surface for the same panel, which is the one to list."""
    return any(surface.is_drawn_for(other) for other in surfaces)
