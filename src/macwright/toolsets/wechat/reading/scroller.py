"""Scrolling a list whose rows exist only near the viewport."""

import copy
from typing import Literal

from macwright.core.errors import ToolError, busy_error
from macwright.gui.driver.accessibility import Node
from macwright.gui.geometry import Rect
from macwright.toolsets.wechat.parsing.pages import Alignment, Page, Row, align
from macwright.toolsets.wechat.session import WeChatSession
from macwright.toolsets.wechat.window_tree import WindowTree, exact_text

Direction = Literal[-1, 1]
UP: Direction = -1
DOWN: Direction = 1

POSSIBLE_CHANGE_SECONDS = 0.8
"""The wait for a change that may never come. Half of this has been seen to lose messages."""
CERTAIN_CHANGE_SECONDS = 4
"""The wait for a change that must come, however busy WeChat is."""
_SETTLE_SECONDS = 2
_SETTLE_POLL_SECONDS = 0.03
_PLACEHOLDERS_TO_STOP = 8
"""After this many in a row, no real row is expected further up."""

_FLING_UNITS = 20_000
_MAX_FLINGS = 40
_FIRST_POINTS_PER_UNIT = 1.5
_RECALIBRATION_FACTOR = 1.5
"""After a swipe that went too far, assume that a unit is this many times longer."""
_CALIBRATED_MARGIN = 1.08
_UNCALIBRATED_MARGIN = 4
"""A step asks for the allowed distance divided by one of these margins."""
_AGREEMENT_POINTS = 1.5
_AGREEMENT_SHARE = 0.02


class _SwipeCalibration:
    """Learns how many points a list moves for each unit of a swipe, which depends on the Mac.

    A swipe can fall short but never overshoots, so the true ratio is the largest, once it is seen twice.
    """

    def __init__(self, guess: float) -> None:
        self.points_per_unit = guess
        self.is_calibrated = False
        self._largest = 0.0

    def record(self, points: float, units: int) -> None:
        if abs(points - self._largest * units) <= _AGREEMENT_POINTS + _AGREEMENT_SHARE * points:
            self.is_calibrated = True
        self._largest = max(self._largest, points / units)
        if self.is_calibrated:
            self.points_per_unit = self._largest
        else:
            self.points_per_unit = max(self._largest, self.points_per_unit)


class Scroller:
    """The sidebar or a chat's messages, as a list to scroll. `page` is what it last showed at rest."""

    def __init__(self, session: WeChatSession, tree: WindowTree, key: str) -> None:
        node = tree.by_identifier(key)
        if node is None or node.frame is None:
            raise ToolError("not_found", f"WeChat does not show its {key}.", "Open its Chats tab.")
        self._session = session
        self._node = node
        self.window = tree.window
        self.frame = node.frame
        self._calibration = _SwipeCalibration(_FIRST_POINTS_PER_UNIT)
        self.min_step = 0.0
        """Some versions jump this many points, however little is asked for."""
        self._has_placeholders = False
        """Whether rows off screen leave placeholders. If not, the first row may have others above it."""
        self.refresh()

    def with_session(self, session: WeChatSession) -> "Scroller":
        """The same list, under another session's time limit."""
        other = copy.copy(self)
        other._session = session
        return other

    def refresh(self) -> None:
        """Wait for the list to stop moving, and update `page`."""
        self.page = self._await_settled(self.read())

    def read(self) -> Page:
        """The rows that are on screen right now. It neither waits nor updates `page`."""
        rows = [
            Row(node.identifier, exact_text(node), node.frame.y - self.frame.y, node.frame.height, position)
            for position, node in self._session.query(self._real_rows)
            if node.frame
        ]
        if not rows:
            return Page((), self.frame.height)
        first_position = rows[0].position
        if first_position > 0:
            self._has_placeholders = True
        # For some accounts the rows have no size, and come out of order.
        rows.sort(key=lambda row: row.top)
        bottoms = [*(row.top for row in rows[1:]), self.frame.height]
        for index, (row, bottom) in enumerate(zip(rows, bottoms, strict=True)):
            height = row.height or max(1, bottom - row.top)
            rows[index] = row._replace(height=height, position=first_position + index)
        return Page(tuple(rows), self.frame.height)

    def rect(self, row: Row) -> Rect:
        """Where a row is on the screen."""
        return Rect(self.frame.x, self.frame.y + row.top, self.frame.width, row.height)

    def await_change(self, seconds: float = POSSIBLE_CHANGE_SECONDS) -> bool:
        """Wait for the rows to differ from `page`, update it, and return whether they did."""
        before = self.page

        def has_changed() -> bool:
            now = self.read()
            if now.rows:  # An empty page is one that is still loading.
                self.page = now
            return not self.page.looks_like(before)

        if not self._session.until(has_changed, seconds):
            return False
        self.page = self._await_settled(self.page)
        return True

    def go_to_end(self, direction: Direction) -> None:
        for _ in range(_MAX_FLINGS):
            if direction == UP and self.page.shows_top and (self.page.has_room or self._has_placeholders):
                return
            self.fling(direction)
            if not self._await_move(direction):
                return
        raise busy_error("A list in WeChat kept changing.", "Try again.", retryable=True)

    def fling(self, direction: Direction) -> None:
        """Swipe as far as possible, without waiting for the list to move."""
        self._swipe(direction * _FLING_UNITS)

    def step(self, direction: Direction, max_points: float) -> Alignment | None:
        """Scroll by nearly `max_points`, and return how far it went. None if the two pages do not align."""
        before = self.page
        margin = _CALIBRATED_MARGIN if self._calibration.is_calibrated else _UNCALIBRATED_MARGIN
        wanted = max_points / margin
        units = max(1, int(wanted / self._calibration.points_per_unit))
        self._swipe(direction * units)
        has_moved = self._await_move(direction)
        jump = self.min_step if has_moved else 0
        moved = align(self.page, before, jump) if direction == UP else align(before, self.page, jump)
        if moved is None:
            self._calibration = _SwipeCalibration(_RECALIBRATION_FACTOR * self._calibration.points_per_unit)
        elif moved.points > 0:
            self._calibration.record(moved.points, units)
            if moved.points > 2 * wanted:
                self.min_step = max(self.min_step, moved.points)
        return moved

    def _real_rows(self) -> list[tuple[int, Node]]:
        """The children that are not placeholders, each with its index.

        They come last, after a placeholder for every row above them. That can be thousands, left unread.
        """
        placeholders = self._session.labels["identifiers.off_screen"]
        rows: list[tuple[int, Node]] = []
        for index, node in self._node.handle.children_from_end() if self._node.handle else ():
            if node.identifier not in placeholders:
                rows.append((index, node))
            elif rows and rows[-1][0] - index >= _PLACEHOLDERS_TO_STOP:
                break
        return rows[::-1]

    def _await_move(self, direction: Direction) -> bool:
        must_move = self.page.hides_bottom if direction == DOWN else not self.page.shows_top
        return self.await_change(CERTAIN_CHANGE_SECONDS if must_move else POSSIBLE_CHANGE_SECONDS)

    def _swipe(self, units: int) -> None:
        self._session.prepare_pointer(self.window, self.frame.centre)
        self._session.desktop.input.swipe(self.frame.centre, units)

    def _await_settled(self, page: Page) -> Page:
        """Read the list until two reads in a row agree, and return the last."""

        def is_unchanged() -> bool:
            nonlocal page
            previous = page
            self._session.wechat.clock.sleep(_SETTLE_POLL_SECONDS, self._session.call)
            page = self.read()
            return page == previous

        self._session.until(is_unchanged, _SETTLE_SECONDS)
        return page
