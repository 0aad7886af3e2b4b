"""Pairing the window server's surfaces with the elements that apps have for them."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from macwright.gui.driver.mac import ax
from macwright.gui.driver.mac.nodes import NESTED_WINDOW_ROLES, text
from macwright.gui.driver.mac.window_server import MENU_LEVEL, Surface
from macwright.gui.geometry import Rect

_WINDOW_ROLES = ("AXWindow", *NESTED_WINDOW_ROLES)
_UNSEARCHED_ROLES = ("AXWebArea", "AXTable", "AXOutline", "AXList", "AXMenu")
_MAX_SEARCHED_ELEMENTS = 150
_MIN_OVERLAP = 0.5
# A score is how far the frames overlap, from 0 to 1, plus these.
_SAME_ID_SCORE = 1
_SAME_TITLE_SCORE = 0.25
_SURE_SCORE = 1.2


class _Candidate(NamedTuple):
    """An element that may stand for a surface."""

    element: ax.Ref
    role: str
    title: str
    frame: Rect | None
    window_id: int | None

    def score(self, surface: Surface) -> float:
        """How well it fits the surface: 0 if not at all."""
        # A nested window may report its parent's id, and a remote panel that of the app's stand-in for it.
        is_id_decisive = self.window_id and self.role == "AXWindow" and not surface.is_remote
        if is_id_decisive and self.window_id != surface.id:
            return 0
        overlap = self.frame.overlap(surface.frame) if self.frame else 0
        if not is_id_decisive and overlap < _MIN_OVERLAP:
            return 0
        score = overlap
        if self.window_id == surface.id:
            score += _SAME_ID_SCORE
        if self.title == surface.title:
            score += _SAME_TITLE_SCORE
        return score

    def best_of(self, surfaces: Sequence[Surface]) -> Surface | None:
        best = max(surfaces, key=self.score, default=None)
        return best if best and self.score(best) else None


def element_of(surface: Surface) -> ax.Ref | None:
    """The element for a window, a sheet or a popover. The places to look go from cheap to costly."""
    app = ax.application(surface.pid)
    windows = named_windows(app)
    for window in windows:
        if ax.window_id_of(window) == surface.id and ax.attribute(window, "AXRole") == "AXWindow":
            return window
    best = None
    best_score = 0.0
    for element in chain(windows, _windows_around_centre(app, surface), _nested_windows(windows)):
        score = _candidate(element).score(surface)
        if score > best_score:
            best = element
            best_score = score
        if score >= _SURE_SCORE:
            break
    return best


def surface_of(element: ax.Ref | None, surfaces: Sequence[Surface]) -> Surface | None:
    """Which of an app's surfaces an element stands for."""
    return None if element is None else _candidate(element).best_of(surfaces)


def titles_by_surface_id(elements: Iterable[ax.Ref], surfaces: Sequence[Surface]) -> dict[int, str]:
    """The title of each surface that one of the elements stands for."""
    titles: dict[int, str] = {}
    for candidate in map(_candidate, elements):
        if surface := candidate.best_of(surfaces):
            titles.setdefault(surface.id, candidate.title)
    return titles


def named_windows(app: ax.Ref) -> list[ax.Ref]:
    """An app's windows. `AXWindows` lacks those on other desktops, and sheets, but the other two may not."""
    found = ax.attributes(app, ("AXRole", "AXWindows", "AXMainWindow", "AXFocusedWindow"))
    singles = ax.as_elements([found.get("AXMainWindow"), found.get("AXFocusedWindow")])
    return list(dict.fromkeys([*ax.as_elements(found.get("AXWindows")), *singles]))


def windows_around(element: ax.Ref | None) -> Iterator[ax.Ref]:
    """The popover, sheet and window that hold an element, innermost first."""
    return (each for each in ax.ancestors(element) if ax.attribute(each, "AXRole") in _WINDOW_ROLES)


def open_menus(pid: int, surfaces: Sequence[Surface]) -> list[ax.Ref]:
    """An app's open menus. Each may hang under the app, the menu bar, or any element of a window."""
    shown = [surface for surface in surfaces if surface.pid == pid and surface.level == MENU_LEVEL]
    if not shown:
        return []
    app = ax.application(pid)
    holders = [app, ax.related(app, "AXFocusedUIElement")]
    titles = ax.related_list(ax.related(app, "AXMenuBar"), "AXChildren")
    holders += [title for title in titles if ax.attribute(title, "AXSelected")]
    menus = [menu for holder in holders for menu in ax.children_with_role(holder, "AXMenu")]
    for surface in shown:
        around = ax.ancestors(ax.element_at(ax.system_wide(), surface.frame.centre))
        nested = [each for each in around if _is_menu(each) and ax.pid_of(each) == pid]
        menus += nested[-1:]  # The outermost holds its submenus.
    return list(dict.fromkeys(menus))


def _is_menu(element: ax.Ref) -> bool:
    return bool(ax.attribute(element, "AXRole") == "AXMenu")


def _candidate(element: ax.Ref) -> _Candidate:
    found = ax.attributes(element, ("AXRole", "AXTitle", *ax.FRAME_ATTRIBUTES))
    window_id = ax.window_id_of(element)
    return _Candidate(element, text(found, "AXRole"), text(found, "AXTitle"), ax.frame_in(found), window_id)


def _windows_around_centre(app: ax.Ref, surface: Surface) -> Iterator[ax.Ref]:
    yield from windows_around(ax.element_at(app, surface.frame.centre))


def _nested_windows(windows: Iterable[ax.Ref]) -> Iterator[ax.Ref]:
    """The sheets and popovers near the top of these windows' trees."""
    queue = deque(windows)
    for _ in range(_MAX_SEARCHED_ELEMENTS):
        if not queue:
            return
        element = queue.popleft()
        role = ax.attribute(element, "AXRole")
        if role in NESTED_WINDOW_ROLES:
            yield element
        if role not in _UNSEARCHED_ROLES:
            queue.extend(ax.related_list(element, "AXChildren"))
