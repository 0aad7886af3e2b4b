"""Reading a chat backwards from its newest message, a screenful at a time."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from macwright.core.errors import busy_error
from macwright.toolsets.wechat.parsing.chats import is_preview_of
from macwright.toolsets.wechat.parsing.messages import ChatEntry, parse_entry
from macwright.toolsets.wechat.parsing.pages import Alignment, Row, align, safe_step
from macwright.toolsets.wechat.reading.open_chat import OpenChat
from macwright.toolsets.wechat.reading.scroller import DOWN, UP
from macwright.toolsets.wechat.reading.senders import SenderDetector

StopReason = Literal["last_n", "since", "top", "stalled"]
_JUMP_BUTTON_POINTS = 90
"""The strip at the bottom of a chat where a floating button can hide an avatar."""
_MIN_STEP_SHARE = 0.12
"""Take the next screenshot now if no more than this share of a screenful could be scrolled before it."""
_IDLE_SWIPES_AT_TOP = 3
"""Swipes that change nothing before the top is believed. Older history may show only at the next swipe."""
_IDLE_SWIPES_TO_STALL = 6
_RECOVERY_STEPS = 3
_MAX_UNLABELLED_GAP = timedelta(minutes=5)
"""WeChat shows a new time after a pause this long."""


@dataclass(frozen=True)
class ChatHistory:
    """The entries that were read from a chat, oldest first, and why the read stopped."""

    entries: list[ChatEntry]
    stopped: StopReason
    warnings: list[str]
    """What could not be seen. They hold no chat text, so they may be logged."""
    disagreements: list[str]
    """Where the chat differs from the sidebar's preview. They quote it, so never log them."""


def read_history(
    chat: OpenChat, last_n: int, since: datetime | None, *, names: bool, pictures: bool
) -> ChatHistory:
    """Read back until there are `last_n` messages, or one is older than `since`, or no more load."""
    detector = SenderDetector(chat.session, chat.messages, names=names and chat.is_group, pictures=pictures)
    reader = _HistoryReader(chat, detector)
    if reader.entries:
        stopped = reader.read_back(last_n, since)
    elif chat.chat.preview and chat.chat.draft is None:
        stopped = "stalled"
    else:
        stopped = "top"
    header = chat.observe().header
    if not (header and header.matches(chat.chat.name)):
        cause = f"Another chat was opened while {chat.chat.name} was being read."
        raise busy_error(cause, "Try again when the user is not using WeChat.", retryable=True)
    if chat.messages.page != chat.newest:
        chat.messages.fling(DOWN)
    # Times and notices have no identifier, so rows that have one and are not messages were misread.
    has_messages = any(entry.kind == "message" for entry in reader.entries)
    if not has_messages and any(row.identifier for row in chat.newest.rows):
        raise chat.session.unrecognised_error("a chat's messages", "message")
    entries, stopped = _trim(reader.entries, stopped, last_n, since)
    return ChatHistory(entries, stopped, detector.warnings, _disagreements(chat, reader.entries))


class _HistoryReader:
    """Scrolls up through a chat, collecting its entries, with about one screenshot for each screenful."""

    def __init__(self, chat: OpenChat, detector: SenderDetector) -> None:
        self._session = chat.session
        self._messages = chat.messages
        self._detector = detector
        self.entries = [self._parse(row) for row in chat.messages.page.rows]
        self._page_start = 0
        """The index in `entries` of the present page's first row."""
        self._points_since_screenshot = 0.0

    def read_back(self, last_n: int, since: datetime | None) -> StopReason:
        height = self._messages.frame.height
        screenful = max(height / 2, height - _JUMP_BUTTON_POINTS)
        idle_swipes = 0
        self._detect_senders()
        while not (stopped := self._reason_to_stop(last_n, since, idle_swipes)):
            before = self._messages.page
            moved = self._step_up(min(safe_step(before), screenful - self._points_since_screenshot))
            if moved is None:
                return "stalled"
            idle_swipes = idle_swipes + 1 if self._messages.page == before else 0
            self._add_rows(moved)
            next_step = max(_MIN_STEP_SHARE * screenful, self._messages.min_step)
            if self._points_since_screenshot + next_step > screenful:
                self._detect_senders()
        if self._points_since_screenshot:
            self._detect_senders()
        return stopped

    def _step_up(self, max_points: float) -> Alignment | None:
        """Scroll up and return how far the list moved. None if the place was lost."""
        before = self._messages.page
        if before.shows_top and before.has_room:
            self._messages.await_change()
            return align(self._messages.page, before)
        moved = self._messages.step(UP, max_points)
        for _ in range(_RECOVERY_STEPS):
            if moved is None:  # It jumped too far, as it may when history loads.
                self._messages.step(DOWN, before.height / 2)
                moved = align(self._messages.page, before)
        return moved

    def _add_rows(self, moved: Alignment) -> None:
        self._page_start -= moved.rows
        self._points_since_screenshot += moved.points
        if self._page_start < 0:
            older = self._messages.page.rows[: -self._page_start]
            self.entries[:0] = map(self._parse, older)
            self._page_start = 0

    def _reason_to_stop(self, last_n: int, since: datetime | None, idle_swipes: int) -> StopReason | None:
        page = self._messages.page
        # A row counts once its top, with the avatar, has been in view.
        cut_off = sum(1 for row in page.rows if row.top < 0)
        seen = self.entries[self._page_start + cut_off :]
        count = sum(1 for entry in seen if entry.kind == "message")
        self._session.call.progress(min(count, last_n), last_n, "Reading")
        if count >= last_n:
            return "last_n"
        if since and any(entry.when and entry.when.latest < since for entry in seen):
            return "since"
        # A chat begins with a time. Without one, more must be on its way.
        if page.shows_top and self.entries[0].kind == "timestamp":
            needed = 1 if page.has_room else _IDLE_SWIPES_AT_TOP
            if idle_swipes >= needed:
                return "top"
        elif idle_swipes >= _IDLE_SWIPES_TO_STALL:
            return "stalled"
        return None

    def _detect_senders(self) -> None:
        self._detector.fill_in(self.entries[self._page_start :])
        self._points_since_screenshot = 0

    def _parse(self, row: Row) -> ChatEntry:
        return parse_entry(row, self._session.labels, self._session.today)


def _trim(
    entries: list[ChatEntry], stopped: StopReason, last_n: int, since: datetime | None
) -> tuple[list[ChatEntry], StopReason]:
    """Drop what was read beyond `since` or `last_n`. Whichever cut it becomes the reason for stopping."""
    kept = _drop_older(entries, since) if since else entries
    message_indexes = [at for at, entry in enumerate(kept) if entry.kind == "message"]
    count = len(message_indexes)
    if count > last_n or (count == last_n and stopped == "last_n"):
        start = message_indexes[-last_n]
        if start > 0 and kept[start - 1].kind == "timestamp":
            start -= 1
        return kept[start:], "last_n"
    if len(kept) < len(entries) and stopped != "stalled":
        return kept, "since"
    return kept, stopped


def _drop_older(entries: list[ChatEntry], since: datetime) -> list[ChatEntry]:
    """Drop only the entries that must be older than `since`. Messages have no times of their own."""
    start = 0
    latest = None
    for at, entry in enumerate(entries):
        if entry.when:
            latest = entry.when.latest
        elif latest and entries[at - 1].kind != "timestamp":
            latest += _MAX_UNLABELLED_GAP
        if latest and latest < since:
            start = at + 1
    return entries[start:]


def _disagreements(chat: OpenChat, entries: list[ChatEntry]) -> list[str]:
    """Warnings if the last entry's text or sender is not what the sidebar's preview says."""
    row = chat.chat
    if row.draft is not None or not row.preview:
        return []
    last = next((entry for entry in reversed(entries) if entry.kind != "timestamp"), None)
    if last is None or not row.may_preview(last.text, is_media=last.media is not None):
        return [f"The sidebar's preview, {row.preview!r}, is not the last message here. One may be newer."]
    if not chat.is_group:
        return []
    # A message can itself begin like a speaker's name.
    speaker = None if is_preview_of(row.preview, last.text) else row.speaker
    if speaker:
        agrees = last.sender != "ME" and last.sender_name in (None, speaker)
    else:
        agrees = last.sender != "OTHER"
    if agrees:
        return []
    seen = last.sender_name or last.sender
    return [f"The sidebar gives the last message to {speaker or 'the user'}, and the pixels to {seen}."]
