"""Which window has the keyboard.

The system's own answer, `AXFocusedApplication`, is missing or stale while a Chromium app is in front. So
each app is asked about itself. The system is believed only about a panel such as Spotlight's, which takes
the keyboard without its app coming to the front.
"""

from collections.abc import Sequence
from contextlib import suppress

from macwright.gui.driver.mac import apps, ax, pairing, stacking
from macwright.gui.driver.mac.nodes import NESTED_WINDOW_ROLES
from macwright.gui.driver.mac.window_server import MENU_LEVEL, NORMAL_LEVEL, Surface

_MAX_APPS_ASKED = 3


def has_keyboard(surface: Surface, surfaces: Sequence[Surface]) -> bool:
    """Whether a key would go to this window, or to a sheet, popover or menu of its."""
    if menu_owners(surfaces) - {surface.pid}:
        return False
    key = _panel_with_keyboard(surfaces)
    if key is None and is_frontmost(surface.pid, surfaces):
        key = _key_surface(surface.pid, surfaces)
    if key is None or key.pid != surface.pid:
        return False
    return key == surface or surface in stacking.family(key, surfaces)


def front_surface(choices: Sequence[Surface], surfaces: Sequence[Surface]) -> Surface:
    """The choice that the user is working in. An overlay or a bubble may be nearer the front."""
    panel = _panel_with_keyboard(surfaces)
    if panel and panel in choices:
        return panel
    pid = _front_pid(choices)
    own = [each for each in choices if each.pid == pid]
    key = _key_surface(pid, surfaces) if len(own) > 1 else None
    if key:
        # An app may name a window as focused while its sheet has the keyboard.
        for each in stacking.family(key, surfaces):
            if each in own and (each == key or _is_nested_window(each)):
                return each
    return next((each for each in own if each.level == NORMAL_LEVEL), own[0])


def is_frontmost(pid: int, surfaces: Sequence[Surface]) -> bool:
    with suppress(TimeoutError):
        answer = ax.attribute(ax.application(pid), "AXFrontmost")
        if answer is not None:
            return bool(answer)
    # The app does not say, so the order of the windows must, and no other app may claim to be in front.
    ordinary = (each.pid for each in surfaces if each.level == NORMAL_LEVEL and each.is_window_sized)
    if next((each for each in ordinary if each == pid or apps.is_regular(each)), None) != pid:
        return False
    named = _pid_named_by_system()
    return named is None or named == pid or not _says_it_is_frontmost(named)


def focused_text(surfaces: Sequence[Surface]) -> str | None:
    """The value of the element that would get the next key."""
    windows = [each for each in surfaces if each.is_window_sized]
    if not windows:
        return None
    panel = _panel_with_keyboard(surfaces)
    app = ax.application(panel.pid if panel else _front_pid(windows))
    with suppress(TimeoutError):
        value = ax.attribute(ax.related(app, "AXFocusedUIElement"), "AXValue")
        return None if value is None else str(value)
    return None


def menu_owners(surfaces: Sequence[Surface]) -> set[int]:
    """The apps that have a menu open. It takes every key, even if its app is not in front."""
    maybe_menus = (each for each in surfaces if each.level == MENU_LEVEL)
    hits = (stacking.hit_test(each.frame.centre) for each in maybe_menus)
    return {hit.pid for hit in hits if hit.is_menu and hit.pid}


def _front_pid(choices: Sequence[Surface]) -> int:
    """Of the choices' apps, the one that is in front, or else was most lately."""
    pids = list(dict.fromkeys(each.pid for each in choices))
    if len(pids) == 1:
        return pids[0]
    named = _pid_named_by_system()
    ordinary = list(dict.fromkeys(each.pid for each in choices if each.level == NORMAL_LEVEL))
    for pid in dict.fromkeys([named, *ordinary[:_MAX_APPS_ASKED], *pids[:_MAX_APPS_ASKED]]):
        if pid in pids and _says_it_is_frontmost(pid):
            return pid
    return next(filter(apps.is_regular, ordinary), (ordinary or pids)[0])


def _key_surface(pid: int, surfaces: Sequence[Surface]) -> Surface | None:
    """The window that has the keyboard whenever the app is in front. None if that is not on screen."""
    own = [each for each in surfaces if each.pid == pid]
    with suppress(TimeoutError):
        app = ax.application(pid)
        for name in ("AXFocusedWindow", "AXMainWindow"):
            if (window := ax.related(app, name)) is not None:
                return pairing.surface_of(window, own)
    return next((each for each in own if each.level == NORMAL_LEVEL and each.is_window_sized), None)


def _panel_with_keyboard(surfaces: Sequence[Surface]) -> Surface | None:
    pid = _pid_named_by_system()
    own = [each for each in surfaces if each.pid == pid]
    if pid is None or not any(each.level > NORMAL_LEVEL for each in own):
        return None
    with suppress(TimeoutError):
        window = ax.related(ax.application(pid), "AXFocusedWindow")
        panel = pairing.surface_of(window, own)
        # For a regular app the answer may be stale, so its window must agree.
        is_credible = not apps.is_regular(pid) or ax.attribute(window, "AXFocused")
        if panel and panel.level > NORMAL_LEVEL and is_credible:
            return panel
    return None


def _pid_named_by_system() -> int | None:
    with suppress(TimeoutError):
        return ax.pid_of(ax.related(ax.system_wide(), "AXFocusedApplication"))
    return None


def _says_it_is_frontmost(pid: int) -> bool:
    with suppress(TimeoutError):
        return bool(ax.attribute(ax.application(pid), "AXFrontmost"))
    return False


def _is_nested_window(surface: Surface) -> bool:
    with suppress(TimeoutError):
        return ax.attribute(pairing.element_of(surface), "AXRole") in NESTED_WINDOW_ROLES
    return False
