"""Scrolling a list whose rows exist only near the viewport."""

import copy
from typing import Literal

from macwright.core.errors import ToolError, busy_error
from macwright.gui.geometry import Rect
from macwright.toolsets.wechat.parsing.pages import Fit, Page, Row, fit
from macwright.toolsets.wechat.session import WeChatSession
from macwright.toolsets.wechat.window_tree import WindowTree, exact_text, identifier

Direction = Literal[-1, 1]
UP: Direction = -1
DOWN: Direction = 1
CHANGE_SECONDS = 0.8
"""Half of this has been seen to lose messages."""
PATIENT_SECONDS = 4
"""For a change that must come, however busy WeChat is."""
_SETTLE_SECONDS = 2
_FIRST_POINTS_A_UNIT = 1.5
_FAR_UNITS, _FAR_SWIPES = 20_000, 40


class _Gauge:
    """A swipe can fall short but never overshoots, so the true measure is the longest, once seen twice."""

    def __init__(self, guess: float) -> None:
        self.points_a_unit, self.is_sure = guess, False
        self._longest = 0.0

    def note(self, points: float, units: int) -> None:
        self.is_sure |= abs(points - self._longest * units) <= 1.5 + 0.02 * points
        self._longest = max(self._longest, points / units)
        self.points_a_unit = self._longest if self.is_sure else max(self._longest, self.points_a_unit)


class Scroller:
    def __init__(self, session: WeChatSession, pane: WindowTree, key: str) -> None:
        node = pane.by_identifier(key)
        if node is None or node.frame is None:
            raise ToolError("not_found", f"WeChat does not show its {key}.", "Open its Chats tab.")
        self._session, self._node = session, node
        self.window, self.frame = pane.window, node.frame
        self._gauge = _Gauge(_FIRST_POINTS_A_UNIT)
        self.least_step = 0.0
        """Some versions jump this far, however little is asked for."""
        self._has_placeholders = False
        """Without them, a row at the top of the viewport may have others above it."""
        self.refresh()

    def with_session(self, session: WeChatSession) -> "Scroller":
        """The same list, under another session's time limit."""
        other = copy.copy(self)
        other._session = session
        return other

    def refresh(self) -> None:
        self.page = self._settled(self.read())

    def read(self) -> Page:
        placeholders = self._session.labels["identifiers.off_screen"]
        placed = [
            Row(identifier(node), exact_text(node), node.frame.y - self.frame.y, node.frame.height, position)
            for position, node in enumerate(self._session.children(self._node))
            if node.frame and identifier(node) not in placeholders
        ]
        # For some accounts the rows have no size, and come out of order.
        rows, first = sorted(placed, key=lambda row: row.top), placed[0].position if placed else 0
        self._has_placeholders |= first > 0
        ends = [*(row.top for row in rows[1:]), self.frame.height]
        sized = (
            row._replace(height=row.height or max(1, end - row.top), position=first + number)
            for number, (row, end) in enumerate(zip(rows, ends, strict=False))
        )
        return Page(tuple(sized), self.frame.height)

    def rect(self, row: Row) -> Rect:
        return Rect(self.frame.x, self.frame.y + row.top, self.frame.width, row.height)

    def await_change(self, seconds: float = CHANGE_SECONDS) -> bool:
        """An empty page is one that is loading, and no change."""
        before = self.page

        def has_changed() -> bool:
            self.page = now if (now := self.read()).rows else self.page
            return not self.page.looks_like(before)

        if changed := self._session.until(has_changed, seconds):
            self.page = self._settled(self.page)
        return changed

    def go_to_end(self, direction: Direction) -> None:
        for _ in range(_FAR_SWIPES):
            if direction == UP and self.page.shows_top and (self.page.has_room or self._has_placeholders):
                return
            self.fling(direction)
            if not self._await_move(direction):
                return
        raise busy_error("A list in WeChat kept changing.", "Try again.", retryable=True)

    def fling(self, direction: Direction) -> None:
        self._swipe(direction * _FAR_UNITS)

    def step(self, direction: Direction, most: float) -> Fit | None:
        """Move by nearly `most` points. None if the new page does not fit the old one."""
        before = self.page
        # How far a swipe goes depends on the Mac, so they are short until that is known.
        wanted = most / 1.08 if self._gauge.is_sure else most / 4
        units = max(1, int(wanted / self._gauge.points_a_unit))
        self._swipe(direction * units)
        jump = self.least_step if self._await_move(direction) else 0
        found = fit(self.page, before, jump) if direction == UP else fit(before, self.page, jump)
        if found is None:
            self._gauge = _Gauge(1.5 * self._gauge.points_a_unit)
        elif found.points > 0:
            self._gauge.note(found.points, units)
            self.least_step = max(self.least_step, found.points * (found.points > 2 * wanted))
        return found

    def _await_move(self, direction: Direction) -> bool:
        must_move = self.page.hides_bottom if direction == DOWN else not self.page.shows_top
        return self.await_change(PATIENT_SECONDS if must_move else CHANGE_SECONDS)

    def _swipe(self, units: int) -> None:
        self._session.prepare_pointer(self.window, self.frame.centre)
        self._session.desktop.input.swipe(self.frame.centre, units)

    def _settled(self, page: Page) -> Page:
        pages = [page]

        def is_still() -> bool:
            self._session.wechat.clock.sleep(0.03, self._session.call)
            pages.append(self.read())
            return pages[-1] == pages[-2]

        self._session.until(is_still, _SETTLE_SECONDS)
        return pages[-1]
