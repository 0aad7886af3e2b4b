"""The stand-in's main window as it changes: the open chat, scrolling, focus, and what is due to happen."""

import heapq
import itertools
import random
from collections.abc import Callable
from datetime import UTC, datetime

from macwright.core.clock import Clock
from macwright.demo.wechat.bubbles import Line, lay_out
from macwright.demo.wechat.content import DARK, LIGHT, ME, Appearance, Chat, Faults, Message
from macwright.demo.wechat.words import Words
from macwright.gui.geometry import Rect

CHAT_ROW = 68
_WHEEL_STEP = 298


class MainWindowState:
    def __init__(self, chats: list[Chat], clock: Clock, look: Appearance, faults: Faults) -> None:
        self.chats, self.clock, self.look, self.faults = chats, clock, look, faults
        self.words, self.theme = Words(look.language), DARK if look.dark else LIGHT
        self.frame = Rect(-300, 60, *look.size)  # Partly on a display to the left of the main one.
        x, y, width, height = self.frame
        self.sidebar = Rect(x + 60, y + 60, 240, height - 60)
        self.pane = Rect(x + 300, y + 60, width - 300, height - 200)
        self.open: Chat | None = None
        self.listed: Chat | None = None
        """Whose rows show. They lag behind the header."""
        self.lines: list[Line] = []
        self.lift = 0.0
        """How far the rows are scrolled up from their end."""
        self.sidebar_offset = 0.0
        self.scrolled_at = float("-inf")
        self.sent: list[tuple[Chat, str]] = []
        self._loaded, self._is_loading = 0, False
        self._due: list[tuple[float, int, Callable[[], None]]] = []
        self._order, self._random = itertools.count(), random.Random(0)

    def later(self, seconds: float, happen: Callable[[], None]) -> None:
        heapq.heappush(self._due, (self.clock.now() + seconds, next(self._order), happen))

    def run_due(self) -> None:
        while self._due and self._due[0][0] <= self.clock.now():
            heapq.heappop(self._due)[2]()

    def ordered(self) -> list[Chat]:
        never = datetime.min.replace(tzinfo=UTC)
        return sorted(
            self.chats, key=lambda chat: (chat.pinned, chat.messages[-1].at if chat.messages else never)
        )[::-1]

    def choose(self, chat: Chat) -> None:
        def list_it() -> None:
            if self.open is chat and self.listed is not chat:
                self.listed, self._loaded, self.lift = chat, self.look.page, 0
                self._lay_out()

        self.open, chat.unread = chat, 0
        self.later(self.look.delay, list_it)

    def receive(self, chat: Chat, speaker: str, text: str) -> None:
        chat.messages.append(Message(datetime.now(UTC), speaker, text))
        chat.unread += chat is not self.open and speaker != ME
        if chat is self.listed:
            self._loaded, before = self._loaded + 1, self.height
            self._lay_out()
            self.lift = self.lift + self.height - before if self.lift and speaker != ME else 0

    def submit(self, chat: Chat) -> None:
        text, chat.draft = chat.draft, ""
        if text.strip() and not self.faults.drops_sends:
            self.sent.append((chat, text))
            self.later(3 * self.look.delay, lambda: self.receive(chat, ME, text))

    @property
    def height(self) -> int:
        return sum(line.height for line in self.lines)

    def swipe_sidebar(self, units: int) -> None:
        def move(points: float) -> None:
            most = CHAT_ROW * len(self.chats) - self.sidebar.height
            self.sidebar_offset = max(0, min(most, self.sidebar_offset + points))

        self._glide(units, move)

    def swipe_messages(self, units: int) -> None:
        def move(points: float) -> None:
            most = max(0, self.height - self.pane.height)
            self.lift, self.scrolled_at = max(0, min(most, self.lift - points)), self.clock.now()
            if points < 0 and self.lift >= most - 40:
                self._load_more()

        self._glide(units, move)

    def _glide(self, units: int, move: Callable[[float], None]) -> None:
        """In two parts, so that there is a moment at which it is still moving."""
        points = units * self.look.points_a_unit
        if self.faults.jumps:
            points = _WHEEL_STEP * (max(1, abs(points) // 2000)) * (1 if units > 0 else -1)
        elif self._random.random() < self.faults.merges_swipes:
            points *= self._random.uniform(0.3, 0.9)
        first = round(0.7 * points)
        self.later(self.look.delay, lambda: move(first))
        self.later(self.look.delay + 0.02, lambda: move(round(points) - first))

    def _load_more(self) -> None:
        def load() -> None:
            self._loaded, self._is_loading = self._loaded + self.look.page, False
            self._lay_out()

        if not (self._is_loading or self.faults.stops_loading):
            self._is_loading = True
            self.later(self.look.load_delay, load)

    def _lay_out(self) -> None:
        chat = self.listed or Chat("")
        self.lines = lay_out(
            chat.messages, self._loaded, self.words, int(self.pane.width), is_group=bool(chat.members)
        )
        if self.height < self.pane.height + 40 and self._loaded < len(chat.messages):
            self._loaded += self.look.page
            self._lay_out()
