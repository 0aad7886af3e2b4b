"""Asking a web page which element a click at some point would reach. Its tree does not say what is on top."""

from collections.abc import Hashable
from functools import partial
from typing import NamedTuple

from macwright.core.context import CallContext
from macwright.core.threads import result_of
from macwright.gui.desktop import Desktop
from macwright.gui.driver.accessibility import Node, has_gone, start_query
from macwright.gui.geometry import Point, Rect
from macwright.gui.observe.observer import WindowObservation
from macwright.gui.observe.outline import CONTROL_ROLES, EDITABLE_ROLES
from macwright.gui.observe.tree_walk import descendants

_ANSWER_SECONDS = 5
_MIN_PAUSE_SECONDS = 0.03
_MAX_PAUSE_SECONDS = 1.5
_DECORATED_ROLES = ("check_box", "radio_button", "switch", "combo_box", "slider", *EDITABLE_ROLES)
_DECORATION_MARGIN_POINTS = 32


class Hit(NamedTuple):
    """What is known of a click at one point. With neither field set, the page did not say."""

    reaches_target: bool = False
    cover: tuple[Node, ...] = ()
    """What it would reach instead, with those of its ancestors that do not hold the target."""
    is_only_ancestor: bool = False
    """It would reach something around the target, or an overlay that the browser leaves out of the tree."""


class PageHitTest:
    """Hit tests for one element of a page. `path` leads from the window's root to it."""

    def __init__(
        self, desktop: Desktop, observation: WindowObservation, path: list[Node], call: CallContext
    ) -> None:
        self._desktop = desktop
        self._window = observation.window
        self._call = call
        self._path = path
        self._target = path[-1]
        self._page = next(node for node in path if node.role == "web_area")
        self._nodes = {node.key: node for node in descendants(self._page)}
        # How long the window took to read says how busy the browser is.
        history = desktop.history.of(self._window)
        seconds = (history.observed_at - history.began_at) / 4
        self._pause = min(max(seconds, _MIN_PAUSE_SECONDS), _MAX_PAUSE_SECONDS)

    def at(self, point: Point) -> Hit:
        """Chromium first answers with a guess, or its last result, and only then asks the page."""
        if not self._ask(point):
            return Hit()
        self._call.sleep(self._pause)
        hit = self._judge(self._ask(point))
        if hit.reaches_target and self.has_rival(point):
            self._call.sleep(3 * self._pause)
            hit = self._judge(self._ask(point))
        return hit

    def has_rival(self, point: Point) -> bool:
        """Whether any other element lies at the point, be it over the target or under it."""
        related = {*self._path, *descendants(self._target)}
        return any(node.contains(point) and node not in related for node in self._nodes.values())

    def _ask(self, point: Point) -> list[Hashable]:
        query = partial(self._desktop.platform.hit_test, self._window, self._page, point)
        try:
            keys = result_of(start_query(query), self._call, _ANSWER_SECONDS)
        except TimeoutError:
            return []
        return keys if self._page.key in keys else []  # Another of the app's windows may lie there.

    def _judge(self, keys: list[Hashable]) -> Hit:
        if not keys:
            return Hit()
        known = [self._nodes[key] for key in keys if key in self._nodes]
        cover = tuple(node for node in known if node not in self._path)
        if self._target in known or (cover and self._is_harmless(cover)):
            return Hit(reaches_target=True)
        if cover:
            return Hit(cover=cover)
        if keys[0] not in self._nodes and self._was_rebuilt():
            return Hit()
        if self._target.role not in CONTROL_ROLES or self._is_about_as_large(known[0]):
            return Hit(reaches_target=True)
        return Hit(is_only_ancestor=True)

    def _was_rebuilt(self) -> bool:
        try:
            return result_of(start_query(partial(has_gone, self._target)), self._call, _ANSWER_SECONDS)
        except TimeoutError:
            return False

    def _is_harmless(self, cover: tuple[Node, ...]) -> bool:
        """Whether a person would take it for part of the target."""
        nodes = list(descendants(cover[-1]))
        texts = {node.name for node in nodes if node.name}
        if self._target.role in _DECORATED_ROLES:  # A drawn check mark, or a label that floats in a field.
            is_own_label = all(text in self._target.name for text in texts)
            has_control = any(node.role in CONTROL_ROLES for node in nodes)
            return (
                is_own_label and not has_control and self._is_about_as_large(cover[-1], is_text=bool(texts))
            )
        # A card's link may be stretched over all of the card's text.
        is_clear_link = cover[0].role == "link" and not any(node.has_size for node in cover[0].children)
        return self._target.role not in CONTROL_ROLES and is_clear_link

    def _is_about_as_large(self, node: Node, *, is_text: bool = False) -> bool:
        frame = node.frame or Rect(0, 0, 0, 0)
        limit = (self._target.frame or frame).padded(_DECORATION_MARGIN_POINTS / 2)
        is_text = is_text or node.role == "static_text"
        return frame.height <= limit.height and (
            is_text or frame.width <= limit.width + _DECORATION_MARGIN_POINTS
        )
