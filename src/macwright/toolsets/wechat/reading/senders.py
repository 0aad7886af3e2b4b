"""Filling in what only pixels tell about the rows on screen: senders, their names, and pictures."""

from collections.abc import Sequence

from PIL import Image

from macwright.core.errors import ToolError
from macwright.gui.geometry import Rect
from macwright.gui.observe.screenshot import Screenshot
from macwright.toolsets.wechat.parsing.messages import PICTURE_MEDIA, ChatEntry
from macwright.toolsets.wechat.parsing.pages import Row
from macwright.toolsets.wechat.parsing.pixels import Sender, picture_in, sender_of
from macwright.toolsets.wechat.reading.scroller import Scroller
from macwright.toolsets.wechat.session import WeChatSession

# Where a group shows a sender's name, in points from the row's top left corner.
_NAME_LEFT = 60
_NAME_WIDTH = 360
_NAME_ABOVE = 12
_NAME_BELOW = 28
_MAX_ONE_LINE_POINTS = 50
"""The greatest height of a bubble with one line of text."""
_BACKGROUND_PIXEL = (5, 0)
_COVERED_WARNING = "Another window covered the chat, so some senders are UNKNOWN."


class SenderDetector:
    """Takes screenshots of an open chat and reads them. What it could not see goes in `warnings`."""

    def __init__(self, session: WeChatSession, messages: Scroller, *, names: bool, pictures: bool) -> None:
        self._session = session
        self._messages = messages
        self._wants_names = names
        self._wants_pictures = pictures
        self._can_capture = True
        self._partial_pictures: dict[int, tuple[Image.Image, int]] = {}
        """For each entry's id: a picture that is partly seen, and how many lines at its top are missing."""
        self.warnings: list[str] = []

    def fill_in(self, entries: Sequence[ChatEntry]) -> None:
        """Complete the entries from one screenshot. They start at the present page's first row."""
        pairs = zip(self._messages.page.rows, entries, strict=False)
        rows = [(row, entry) for row, entry in pairs if entry.kind == "message"]
        is_incomplete = any(
            entry.sender == "UNKNOWN" or id(entry) in self._partial_pictures for _, entry in rows
        )
        if not is_incomplete:
            return
        screenshot = self._capture()
        if screenshot is None:
            return
        for row, entry in rows:
            if entry.sender == "UNKNOWN":
                entry.sender = sender_of(screenshot, self._messages.rect(row))
            if self._wants_pictures and entry.media in PICTURE_MEDIA and entry.picture is None:
                self._collect_picture(screenshot, row, entry)
        unnamed = [(row, entry) for row, entry in rows if entry.sender == "OTHER" and not entry.sender_name]
        if self._wants_names and unnamed:
            self._read_names(screenshot, unnamed)

    def senders(self, rows: Sequence[Row]) -> list[Sender]:
        """Who sent each of these rows of the present page."""
        screenshot = self._capture()
        if screenshot is None:
            return ["UNKNOWN"] * len(rows)
        return [sender_of(screenshot, self._messages.rect(row)) for row in rows]

    def _capture(self) -> Screenshot | None:
        """A screenshot of the chat's rows. None if there is none that can be trusted."""
        if not self._can_capture:
            return None
        try:
            whole_window, covered = self._session.desktop.observer.screenshot(
                self._messages.window, [], self._session.call
            )
        except ToolError as error:
            self._session.call.check()
            self._can_capture = False
            self.warnings.append(f"Senders are UNKNOWN, and there are no pictures. {error}")
            return None
        screenshot = whole_window.cropped(self._messages.frame)
        if any(rect.intersection(screenshot.shows).area for rect in covered):
            if _COVERED_WARNING not in self.warnings:
                self.warnings.append(_COVERED_WARNING)
            return None
        if screenshot.image.getcolors(1):
            self._can_capture = False
            self.warnings.append("Screenshots of WeChat are blank, so senders are UNKNOWN.")
            return None
        # Rows that moved during the capture would be judged by their neighbours' pixels.
        return screenshot if self._messages.read().looks_like(self._messages.page) else None

    def _collect_picture(self, screenshot: Screenshot, row: Row, entry: ChatEntry) -> None:
        """Crop the row's picture. A tall one is put together from several screenshots, bottom first."""
        left, top, right, bottom = screenshot.transform.box(self._messages.rect(row))
        blank = Image.new("RGB", (right - left, bottom - top), screenshot.image.getpixel(_BACKGROUND_PIXEL))
        canvas, missing = self._partial_pictures.get(id(entry), (blank, blank.height))
        seen_from = max(0, -top)
        if top + missing > screenshot.image.height + 1 or seen_from >= missing:
            return
        strip = (left, top + seen_from, right, min(top + missing, screenshot.image.height))
        canvas.paste(screenshot.image.crop(strip), (0, seen_from))
        if seen_from:
            self._partial_pictures[id(entry)] = canvas, seen_from
            return
        self._partial_pictures.pop(id(entry), None)
        width = self._messages.frame.width
        entry.picture = picture_in(canvas, width, entry.sender)
        # Where rows have no size, a typed "Image" can seem tall enough. Text must not reach the disk.
        if entry.picture and entry.picture.height * width / canvas.width <= _MAX_ONE_LINE_POINTS:
            entry.picture = None
            entry.media = None

    def _read_names(self, screenshot: Screenshot, rows: list[tuple[Row, ChatEntry]]) -> None:
        """Read by OCR the names that a group shows above its bubbles."""
        x, y, _, height = self._messages.frame
        try:
            phrases = self._session.desktop.observer.ocr_cache.read(
                screenshot.cropped(Rect(x + _NAME_LEFT, y, _NAME_WIDTH, height)), self._session.call
            )
        except ToolError as error:
            self._wants_names = False
            self.warnings.append(f"Senders' names could not be read. {error}")
            return
        for row, entry in rows:
            band = Rect(x, y + row.top - _NAME_ABOVE, _NAME_LEFT + _NAME_WIDTH, _NAME_ABOVE + _NAME_BELOW)
            name = " ".join(each.name for each in phrases if each.frame and band.contains(each.frame.centre))
            is_whole = row.top >= 0 and row.top + _NAME_BELOW <= height
            # Where names are switched off, what stands there is the message's first line.
            is_message_text = "".join(entry.text.split()).startswith("".join(name.split()))
            if name and is_whole and not is_message_text:
                entry.sender_name = name
