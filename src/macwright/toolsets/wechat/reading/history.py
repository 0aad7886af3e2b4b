"""Reading a chat backwards from its newest message, a screenful at a time."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from macwright.core.errors import busy_error
from macwright.toolsets.wechat.parsing.chats import shortens
from macwright.toolsets.wechat.parsing.messages import ChatEntry, parse_entry
from macwright.toolsets.wechat.parsing.pages import Fit, Row, fit, safe_step
from macwright.toolsets.wechat.reading.open_chat import OpenChat
from macwright.toolsets.wechat.reading.scroller import DOWN, UP
from macwright.toolsets.wechat.reading.senders import SenderDetector

StopReason = Literal["last_n", "since", "top", "stalled"]
_PILL_POINTS = 90
"""The bottom of the pane, where a floating button can hide an avatar."""
_QUIET_ROUNDS, _PATIENT_ROUNDS = 3, 6
"""History that loads above the viewport may show only at the next swipe, hence a third."""
_BURST_GAP = timedelta(minutes=5)
"""WeChat shows a new time after a pause this long."""


@dataclass(frozen=True)
class ChatHistory:
    entries: list[ChatEntry]
    stopped: StopReason
    warnings: list[str]
    """About what could be seen. They hold no chat text, so they may be logged."""
    disagreements: list[str]
    """With the sidebar's preview, which they quote."""


def read_history(
    chat: OpenChat, last_n: int, since: datetime | None, *, names: bool, pictures: bool
) -> ChatHistory:
    inspector = SenderDetector(chat.session, chat.messages, names=names and chat.is_group, pictures=pictures)
    reading = _Reading(chat, inspector)
    if reading.entries:
        stopped = reading.go_back(last_n, since)
    else:
        stopped = "stalled" if chat.chat.preview and chat.chat.draft is None else "top"
    pane = chat.session.observe(chat.messages.window)
    if not (pane.header and pane.header.matches(chat.chat.name)):
        cause = f"Another chat was opened while {chat.chat.name} was being read."
        raise busy_error(cause, "Try again when the user is not using WeChat.", retryable=True)
    if chat.messages.page != chat.newest:
        chat.messages.fling(DOWN)
    # Times and notices have no identifier, so rows that have one and are not messages were misread.
    if any(row.identifier for row in chat.newest.rows) and all(
        entry.kind != "message" for entry in reading.entries
    ):
        raise chat.session.unrecognised_error("a chat's messages", "message")
    entries = _from(reading.entries, since) if since else reading.entries
    starts = [at for at, entry in enumerate(entries) if entry.kind == "message"]
    if len(starts) > last_n or (len(starts) == last_n and stopped == "last_n"):
        start = starts[-last_n]
        has_time = start > 0 and entries[start - 1].kind == "timestamp"
        entries, stopped = entries[start - has_time :], "last_n"
    elif len(entries) < len(reading.entries) and stopped != "stalled":
        stopped = "since"
    return ChatHistory(entries, stopped, inspector.warnings, _disagreements(chat, reading.entries))


class _Reading:
    def __init__(self, chat: OpenChat, inspector: SenderDetector) -> None:
        self._session, self._messages, self._inspector = chat.session, chat.messages, inspector
        self.entries = [self._entry(row) for row in chat.messages.page.rows]
        self._first = 0
        """Where the present page starts in `entries`."""
        self._unseen = 0.0
        """How far the list has moved since the last screenshot."""

    def go_back(self, last_n: int, since: datetime | None) -> StopReason:
        height, quiet_rounds = self._messages.frame.height, 0
        reach = max(height / 2, height - _PILL_POINTS)
        self._inspect()
        while not (stopped := self._reason_to_stop(last_n, since, quiet_rounds)):
            before = self._messages.page
            moved = self._step(min(safe_step(before), reach - self._unseen))
            if moved is None:
                return "stalled"
            quiet_rounds = quiet_rounds + 1 if self._messages.page == before else 0
            self._take(moved)
            if self._unseen + max(0.12 * reach, self._messages.least_step) > reach:
                self._inspect()
        if self._unseen:
            self._inspect()
        return stopped

    def _step(self, most: float) -> Fit | None:
        before = self._messages.page
        if before.shows_top and before.has_room:
            self._messages.await_change()
            return fit(self._messages.page, before)
        moved = self._messages.step(UP, most)
        for _ in range(3):
            if moved is None:  # It jumped too far, as it may when history loads.
                self._messages.step(DOWN, before.height / 2)
                moved = fit(self._messages.page, before)
        return moved

    def _take(self, moved: Fit) -> None:
        self._first -= moved.rows
        self._unseen += moved.points
        if self._first < 0:
            self.entries[:0] = map(self._entry, self._messages.page.rows[: -self._first])
            self._first = 0

    def _reason_to_stop(self, last_n: int, since: datetime | None, quiet_rounds: int) -> StopReason | None:
        page = self._messages.page
        # A row counts once its top, with the avatar, has been in view.
        passed = self.entries[self._first + sum(row.top < 0 for row in page.rows) :]
        count = sum(entry.kind == "message" for entry in passed)
        self._session.call.progress(min(count, last_n), last_n, "Reading")
        if count >= last_n:
            return "last_n"
        if since and any(entry.when and entry.when.latest < since for entry in passed):
            return "since"
        # A chat begins with a time. Without one, more must be on its way.
        is_at_start = page.shows_top and self.entries[0].kind == "timestamp"
        if not is_at_start:
            return "stalled" if quiet_rounds >= _PATIENT_ROUNDS else None
        return "top" if quiet_rounds >= (1 if page.has_room else _QUIET_ROUNDS) else None

    def _inspect(self) -> None:
        self._inspector.inspect(self.entries[self._first :])
        self._unseen = 0

    def _entry(self, row: Row) -> ChatEntry:
        return parse_entry(row, self._session.labels, self._session.today)


def _from(entries: list[ChatEntry], since: datetime) -> list[ChatEntry]:
    """Messages have no times of their own, so this drops only those that must be older."""
    start, latest = 0, None
    for at, entry in enumerate(entries):
        if entry.when:
            latest = entry.when.latest
        elif latest and entries[at - 1].kind != "timestamp":
            latest += _BURST_GAP
        if latest and latest < since:
            start = at + 1
    return entries[start:]


def _disagreements(chat: OpenChat, entries: list[ChatEntry]) -> list[str]:
    row, last = chat.chat, next((entry for entry in reversed(entries) if entry.kind != "timestamp"), None)
    if row.draft is not None or not row.preview:
        return []
    if last is None or not row.previews(last.text, is_media=last.media is not None):
        return [f"The sidebar's preview, {row.preview!r}, is not the last message here. One may be newer."]
    # A message can itself begin like a speaker's name.
    speaker = None if shortens(row.preview, last.text) else row.speaker
    is_other_side = last.sender == ("ME" if speaker else "OTHER")
    if chat.is_group and (is_other_side or (speaker and last.sender_name not in (None, speaker))):
        said = last.sender_name or last.sender
        return [f"The sidebar gives the last message to {speaker or 'the user'}, and the pixels to {said}."]
    return []
