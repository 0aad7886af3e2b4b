"""What lies over a window: its own sheets, popovers and menus, and whatever would take a click from it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import takewhile
from typing import NamedTuple

from macwright.gui.driver.mac import apps, ax, pairing, window_server
from macwright.gui.driver.mac.window_server import MENU_LEVEL, NORMAL_LEVEL, Surface
from macwright.gui.geometry import Point


class Hit(NamedTuple):
    """What a click at some point would reach. Each field is None if the system does not say."""

    pid: int | None = None
    window_id: int | None = None
    role: str | None = None

    @property
    def is_menu(self) -> bool:
        return self.role in ("AXMenu", "AXMenuItem")


def hit_test(point: Point) -> Hit:
    with suppress(TimeoutError):
        element = ax.element_at(ax.system_wide(), point)
        window_id = ax.window_id_of(element)
        # A page's elements belong to another process than its window does.
        window = ax.related(element, "AXWindow")
        pid = ax.pid_of(window) or ax.pid_of(element)
        return Hit(pid, window_id or ax.window_id_of(window), ax.attribute(element, "AXRole"))
    return Hit()


def above(surface: Surface, surfaces: Sequence[Surface]) -> list[Surface]:
    """The surfaces that are in front of this one and overlap it, front to back."""
    return [each for each in _in_front_of(surface, surfaces) if each.frame.intersection(surface.frame).area]


def owns_point(surface: Surface, surfaces: Sequence[Surface], point: Point) -> bool:
    """Whether a click would reach the surface. Only a hit test tells which surfaces let clicks through."""
    hit = hit_test(point)
    if hit.pid == surface.pid and hit.is_menu:
        return True
    if any(each.id == hit.window_id and each.pid != surface.pid for each in surfaces):
        return False  # That window is over it, or the surface itself lets the click through.
    if hit.pid != surface.pid and _may_be_overlay(surface):
        return False
    over_point = (each for each in _in_front_of(surface, surfaces) if each.frame.contains(point))
    covers = [each for each in over_point if not each.is_drawn_for(surface)]
    return not covers or _lets_click_through(covers, surface, hit)


def modal_in_front(pid: int, surface: Surface | None, surfaces: Sequence[Surface]) -> Surface | None:
    """An app-modal window of the app that lies before the surface, which is None if it is not on screen."""
    in_front = [
        each for each in (_in_front_of(surface, surfaces) if surface else surfaces) if each.pid == pid
    ]
    with suppress(TimeoutError):
        for window in ax.related_list(ax.application(pid), "AXWindows") if in_front else ():
            if ax.attribute(window, "AXModal"):
                own = [each for each in surfaces if each.pid == pid]
                if (modal := pairing.surface_of(window, own)) in in_front:
                    return modal
    return None


def family(surface: Surface, surfaces: Sequence[Surface]) -> list[Surface]:
    """A top-level window with its sheets, popovers and menus, front to back. The surface may be any of them.

    The window server orders these just above their parent, and the app does not list them as windows.
    """
    own = [each for each in surfaces if each.pid == surface.pid]
    if not any(each.frame.intersection(surface.frame).area for each in own if each.id != surface.id):
        return [surface]
    try:
        top_level_ids = _top_level_ids(surface.pid, own)
    except TimeoutError:
        return [surface]
    parent = None
    parent_ids = {}
    for each in reversed(own):
        if each.id in top_level_ids:
            parent = each
        is_attached = parent and each.frame.intersection(parent.frame).area
        parent_ids[each.id] = parent.id if parent and is_attached else each.id
    menu_ids = {each.id for each in own if each.level == MENU_LEVEL} - top_level_ids
    return [each for each in own if parent_ids[each.id] == parent_ids[surface.id] or each.id in menu_ids]


def _in_front_of(surface: Surface, surfaces: Sequence[Surface]) -> Iterator[Surface]:
    return takewhile(lambda each: each.id != surface.id, surfaces)


def _lets_click_through(covers: Sequence[Surface], surface: Surface, hit: Hit) -> bool:
    """Whether a click would pass through all that covers a surface, judging by what the hit test found."""
    if any(each.id == hit.window_id for each in covers):
        return False
    if hit.window_id == surface.id:
        return True
    if any(each.pid == hit.pid for each in covers):
        # The app that was hit has a cover here, so only a window id can show that the cover was not hit.
        return hit.pid == surface.pid and hit.window_id is not None
    if hit.pid == surface.pid:
        return True
    # Without an answer, only overlays as large as a display, like the Dock's, are taken to be transparent.
    return all(each.level > NORMAL_LEVEL and window_server.fills_a_display(each.frame) for each in covers)


def _may_be_overlay(surface: Surface) -> bool:
    """Whether it is a background app's window as large as a display. A full-screen game is a regular app."""
    return not apps.is_regular(surface.pid) and window_server.fills_a_display(surface.frame)


def _top_level_ids(pid: int, own: Sequence[Surface]) -> set[int]:
    return set(pairing.titles_by_surface_id(ax.related_list(ax.application(pid), "AXWindows"), own))
