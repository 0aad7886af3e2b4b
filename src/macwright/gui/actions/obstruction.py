"""Making sure that a target is what a person would hit: not behind a modal dialog, a popup or an overlay.

An accessibility action would go straight through any of them, and a click would land on the wrong thing.
"""

from collections.abc import Sequence
from typing import NamedTuple

from macwright.core.context import CallContext
from macwright.core.errors import ToolError, busy_error
from macwright.gui.actions.hit_test import Hit, PageHitTest
from macwright.gui.desktop import Desktop
from macwright.gui.driver.accessibility import Node
from macwright.gui.geometry import Point, Rect
from macwright.gui.observe.observer import WindowObservation
from macwright.gui.observe.outline import CONTROL_ROLES, OutlineItem
from macwright.gui.observe.tree_walk import descendants
from macwright.gui.read import search
from macwright.gui.reveal import reveal
from macwright.gui.targets import Target

_PLACES = ((0.5, 0.5), (0.9, 0.25), (0.1, 0.75), (0.1, 0.25), (0.9, 0.75), (0.5, 0.5))
"""Where in a target to try. A link may wrap around its centre, and by the end an overlay may have faded."""
_POPUP_ROLES = ("menu", "menu_item", "combo_box")
_MIN_POPUP_OVERLAP = 0.5
_POPUP_REMEDY = "Choose from it, or close it with the key `escape`."
_REMEDY = "Close that first, or scroll the target clear of it. If it is transparent, click a `point`."


class Aim(NamedTuple):
    """A target, and a point at which nothing is known to cover it."""

    target: Target
    point: Point
    is_known_clear: bool = True
    """False if something may cover it all the same. Only the pointer would then stop at that."""


def aim_at(desktop: Desktop, target: Target, call: CallContext) -> Aim:
    """Find a part of the target that can be clicked, or raise an error that names what covers it."""
    item = target.item
    if item and item.node.role == "ocr":
        _require_no_dialog_in_page(target, item)
    if item is None or item.node.handle is None:
        return Aim(target, target.point)
    _require_no_modal(desktop, target.observation, item)
    try:
        return _aim(desktop, target, item, [target.frame.at(*place) for place in _PLACES], call)
    except ToolError as error:
        scrolled = _scrolled_into_view(desktop, target, item, call) if error.code == "busy" else None
        if scrolled is None or scrolled.item is None:
            raise
    return _aim(desktop, scrolled, scrolled.item, [scrolled.frame.at(*place) for place in _PLACES], call)


def require_uncovered(
    desktop: Desktop, observation: WindowObservation, item: OutlineItem, point: Point, call: CallContext
) -> None:
    """Check one point of an element, such as the one that the pointer has just moved to."""
    _require_no_modal(desktop, observation, item)
    _aim(desktop, Target(observation, item), item, [point, point], call)


def _aim(
    desktop: Desktop, target: Target, item: OutlineItem, points: Sequence[Point], call: CallContext
) -> Aim:
    observation = target.observation
    path = _path_to(observation.root, item.node)
    if _is_in_native_popup(path):
        return Aim(target, points[0])
    _require_no_popup(desktop, target, item, path)
    if any(node.role == "web_area" for node in path[:-1]):
        return _aim_in_page(desktop, target, item, path, points, call)
    if cover := _cover_by_frames(observation, path, points[0]):
        raise _covered(item, cover.line())
    return Aim(target, points[0])


def _aim_in_page(
    desktop: Desktop,
    target: Target,
    item: OutlineItem,
    path: list[Node],
    points: Sequence[Point],
    call: CallContext,
) -> Aim:
    observation = target.observation
    hit_test = PageHitTest(desktop, observation, path, call)
    for point in points:
        hit = hit_test.at(point)
        if hit.reaches_target:
            return Aim(target, point)
        if hit == Hit():
            if cover := _cover_by_frames(observation, path, point):
                raise _covered(item, cover.line())
            return Aim(target, point, is_known_clear=not hit_test.has_rival(point))
    dialog = next(
        (each for each in observation.items if each.node.role == "dialog" and each.node not in path), None
    )
    if hit.is_only_ancestor and dialog is None and not _clipping(path, point):
        return Aim(target, point, is_known_clear=False)
    # A dialog's backdrop has no text of its own.
    cover = _first_item_in(observation, hit.cover) or dialog
    raise _covered(item, cover.line() if cover else "a part of the page that has no text")


def _require_no_modal(desktop: Desktop, observation: WindowObservation, item: OutlineItem) -> None:
    path = _path_to(observation.root, item.node)
    if _is_in_native_popup(path):
        return
    for other in observation.items:
        if other.node.role == "dialog" and other.node.has_own_window and other.node not in path:
            cause = f"{other.line()} blocks the window of `{item.ref}`. Nothing was done."
            raise busy_error(cause, "Answer that dialog first.", retryable=False)
    modal = desktop.platform.modal_over(observation.window)
    # A dialog may be a window to the system, and a part of its parent's tree to the app.
    if modal and not any(node.role == "dialog" and _fills(node, modal.frame) for node in path):
        cause = f"The dialog {modal.title!r} blocks the window of `{item.ref}`. Nothing was done."
        raise busy_error(cause, f"Answer it first. Its `window` is {modal.id}.", retryable=False)


def _require_no_dialog_in_page(target: Target, phrase: OutlineItem) -> None:
    """A modal dialog takes the rest of its page out of the tree, where OCR still finds it."""
    items = target.observation.items
    pages = (item.node for item in items if item.node.role == "web_area" and item.node.contains(target.point))
    for page in pages:
        in_page = set(descendants(page)) - {page}
        shown = [item for item in items if item.node in in_page]
        dialog = next((item for item in shown if item.node.role == "dialog"), None)
        if dialog and not dialog.node.contains(target.point):
            in_dialog = set(descendants(dialog.node))
            if all(item.node in in_dialog for item in shown):
                raise _covered(phrase, dialog.line(), "Answer that dialog first.")


def _is_in_native_popup(path: list[Node]) -> bool:
    """Whether it is in a menu or a dropdown's list, which lie over all else. A page's own menus need not."""
    is_in_page = any(node.role == "web_area" for node in path)
    return any(node.role in (("combo_box",) if is_in_page else _POPUP_ROLES) for node in path[:-1])


def _require_no_popup(desktop: Desktop, target: Target, item: OutlineItem, path: list[Node]) -> None:
    """While a menu is open, a click anywhere else only closes it. Other popups just cover a part."""
    observation = target.observation
    popups = [frame for frame in desktop.platform.popups(observation.window) if not _holds(frame, path)]
    innermost = next((node for node in reversed(path) if node.has_own_window), observation.root)
    popovers = [node for node in list(descendants(innermost))[1:] if node.has_own_window]
    is_covered = any(frame.intersection(target.frame).area for frame in popups)
    for other in observation.items:
        node = other.node
        if node in popovers and node.contains(target.point):
            raise _covered(item, other.line())
        is_open_list = node.role == "combo_box" and any(child.role == "menu" for child in node.children)
        if popups and is_open_list and (is_covered or other is not item):
            raise _covered(item, f"the open list of {other.line()}", _POPUP_REMEDY)
        is_in_menu_bar = any(each.role == "menu_bar" for each in path)
        if popups and node in observation.root.children and node.role == "menu" and not is_in_menu_bar:
            raise _covered(item, other.line(), _POPUP_REMEDY)
    if is_covered:
        raise _covered(item, "an open menu or list", _POPUP_REMEDY)


def _holds(popup: Rect, path: list[Node]) -> bool:
    return any(_fills(node, popup) for node in path[1:])


def _cover_by_frames(observation: WindowObservation, path: list[Node], point: Point) -> OutlineItem | None:
    """Without a hit test, a menu is taken to be on top. So is any control, where the target is clipped."""
    if any(node.role in (*_POPUP_ROLES, "dialog", "popover") for node in path[1:]):
        return None
    roles = ("menu", *CONTROL_ROLES) if _clipping(path, point) else ("menu",)
    related = {*path, *descendants(path[-1])}
    others = (item for item in observation.items if item.node not in related)
    return next((item for item in others if item.node.role in roles and item.node.contains(point)), None)


def _scrolled_into_view(
    desktop: Desktop, target: Target, item: OutlineItem, call: CallContext
) -> Target | None:
    """The target again, if it lay outside a box that scrolls without saying so, and could be brought in."""
    observation = target.observation
    path = _path_to(observation.root, item.node)
    box = _clipping(path, target.point)
    if box is None:
        return None

    def found_in(now: WindowObservation) -> Target | None:
        moved = (each for each in now.items if each.ref == item.ref and each.node.frame != item.node.frame)
        return next((Target(now, each) for each in moved), None)

    hit = search.Hit(item.node, tuple(reversed(path[:-1])), box)
    after = reveal(desktop, observation, hit, lambda now: found_in(now) is not None, call)
    return found_in(after) if after else None


def _clipping(path: list[Node], point: Point) -> Node | None:
    """The nearest of an element's ancestors that the point lies outside."""
    return next((node for node in reversed(path) if node.has_size and not node.contains(point)), None)


def _first_item_in(observation: WindowObservation, nodes: Sequence[Node]) -> OutlineItem | None:
    for node in nodes:
        inside = set(descendants(node))
        if found := next((item for item in observation.items if item.node in inside and item.label), None):
            return found
    return None


def _path_to(node: Node, wanted: Node) -> list[Node]:
    if node is wanted:
        return [node]
    for child in node.children:
        if path := _path_to(child, wanted):
            return [node, *path]
    return []


def _fills(node: Node, frame: Rect) -> bool:
    return node.frame is not None and node.frame.overlap(frame) > _MIN_POPUP_OVERLAP


def _covered(item: OutlineItem, cover: str, remedy: str = _REMEDY) -> ToolError:
    return busy_error(f"`{item.ref}` is behind {cover}. Nothing was done.", remedy, retryable=False)
