"""The state of the fake WeChat's main window: the open chat, scrolling, and what is due to happen."""

import heapq
import itertools
import random
from collections.abc import Callable
from datetime import UTC, datetime

from macwright.core.clock import Clock
from macwright.demo.wechat.bubbles import RowLayout, lay_out
from macwright.demo.wechat.content import DARK, LIGHT, ME, Appearance, Chat, Faults, Message
from macwright.demo.wechat.words import Words
from macwright.gui.geometry import Rect

CHAT_ROW_HEIGHT = 68
_WHEEL_STEP_POINTS = 298
_POINTS_PER_JUMP = 2000
"""With `Faults.jumps`, a long swipe makes one wheel step for each this many points."""
_LOAD_MARGIN_POINTS = 40
"""Older messages load when the top is this near."""
_SCROLLBAR_SECONDS = 0.5
_NEVER = datetime.min.replace(tzinfo=UTC)


class MainWindowState:
    """What the main window shows. As in WeChat, input takes effect only after a delay."""

    def __init__(self, chats: list[Chat], clock: Clock, appearance: Appearance, faults: Faults) -> None:
        self.chats = chats
        self.clock = clock
        self.appearance = appearance
        self.faults = faults
        self.words = Words(appearance.language)
        self.theme = DARK if appearance.dark else LIGHT
        self.frame = Rect(-300, 60, *appearance.size)  # Partly on a display to the left of the main one.
        x, y, width, height = self.frame
        self.sidebar = Rect(x + 60, y + 60, 240, height - 60)
        self.message_area = Rect(x + 300, y + 60, width - 300, height - 200)
        self.open: Chat | None = None
        """The chat that the header and the input field belong to."""
        self.listed: Chat | None = None
        """The chat whose rows show. It lags behind `open`."""
        self.rows: list[RowLayout] = []
        self.offset_from_end = 0.0
        """How far the rows are scrolled up from their end."""
        self.sidebar_offset = 0.0
        self.sent: list[tuple[Chat, str]] = []
        self._scrolled_at = float("-inf")
        self._loaded_count = 0
        self._is_loading = False
        self._scheduled: list[tuple[float, int, Callable[[], None]]] = []
        self._sequence = itertools.count()
        self._random = random.Random(0)

    def schedule(self, seconds: float, action: Callable[[], None]) -> None:
        heapq.heappush(self._scheduled, (self.clock.now() + seconds, next(self._sequence), action))

    def run_due(self) -> None:
        while self._scheduled and self._scheduled[0][0] <= self.clock.now():
            _, _, action = heapq.heappop(self._scheduled)
            action()

    def sidebar_order(self) -> list[Chat]:
        """The chats with the pinned ones first, and otherwise the newest first."""
        return sorted(self.chats, key=_pinned_and_time)[::-1]

    def choose(self, chat: Chat) -> None:
        """Open a chat. Its rows follow after a delay."""
        self.open = chat
        chat.unread = 0
        self.schedule(self.appearance.delay, lambda: self.show_rows(chat))

    def show_rows(self, chat: Chat) -> None:
        """Show the chat's latest messages, if it is still the open one."""
        if self.open is chat and self.listed is not chat:
            self.listed = chat
            self._loaded_count = self.appearance.page
            self.offset_from_end = 0
            self._lay_out()

    def receive(self, chat: Chat, speaker: str, text: str) -> None:
        chat.messages.append(Message(datetime.now(UTC), speaker, text))
        if chat is not self.open and speaker != ME:
            chat.unread += 1
        if chat is not self.listed:
            return
        height_before = self.content_height
        self._loaded_count += 1
        self._lay_out()
        if speaker == ME:
            self.offset_from_end = 0
        elif self.offset_from_end:  # A list that is scrolled up stays where it is.
            self.offset_from_end += self.content_height - height_before

    def submit(self, chat: Chat) -> None:
        """Send the chat's draft. The field empties at once, and the bubble comes later."""
        text = chat.draft
        chat.draft = ""
        if text.strip() and not self.faults.drops_sends:
            self.sent.append((chat, text))
            self.schedule(3 * self.appearance.delay, lambda: self.receive(chat, ME, text))

    @property
    def content_height(self) -> int:
        return sum(row.height for row in self.rows)

    @property
    def shows_scrollbar(self) -> bool:
        return self.clock.now() - self._scrolled_at < _SCROLLBAR_SECONDS

    def swipe_sidebar(self, units: int) -> None:
        def move(points: float) -> None:
            limit = CHAT_ROW_HEIGHT * len(self.chats) - self.sidebar.height
            self.sidebar_offset = max(0, min(limit, self.sidebar_offset + points))

        self._animate_swipe(units, move)

    def swipe_messages(self, units: int) -> None:
        def move(points: float) -> None:
            limit = max(0, self.content_height - self.message_area.height)
            self.offset_from_end = max(0, min(limit, self.offset_from_end - points))
            self._scrolled_at = self.clock.now()
            if points < 0 and self.offset_from_end >= limit - _LOAD_MARGIN_POINTS:
                self._load_more()

        self._animate_swipe(units, move)

    def _animate_swipe(self, units: int, move: Callable[[float], None]) -> None:
        """Move in two parts, so that there is a moment at which the list is still moving."""
        points = units * self.appearance.points_per_unit
        if self.faults.jumps:
            distance = _WHEEL_STEP_POINTS * max(1, abs(points) // _POINTS_PER_JUMP)
            points = distance if units > 0 else -distance
        elif self._random.random() < self.faults.merges_swipes:
            points *= self._random.uniform(0.3, 0.9)
        first_part = round(0.7 * points)
        self.schedule(self.appearance.delay, lambda: move(first_part))
        self.schedule(self.appearance.delay + 0.02, lambda: move(round(points) - first_part))

    def _load_more(self) -> None:
        def load() -> None:
            self._loaded_count += self.appearance.page
            self._is_loading = False
            self._lay_out()

        if not (self._is_loading or self.faults.stops_loading):
            self._is_loading = True
            self.schedule(self.appearance.load_delay, load)

    def _lay_out(self) -> None:
        """Lay out the loaded messages, loading more until they fill the viewport."""
        chat = self.listed or Chat("")
        width = int(self.message_area.width)
        self.rows = lay_out(chat.messages, self._loaded_count, self.words, width, is_group=bool(chat.members))
        is_short = self.content_height < self.message_area.height + _LOAD_MARGIN_POINTS
        if is_short and self._loaded_count < len(chat.messages):
            self._loaded_count += self.appearance.page
            self._lay_out()


def _pinned_and_time(chat: Chat) -> tuple[bool, datetime]:
    return chat.pinned, chat.messages[-1].at if chat.messages else _NEVER
