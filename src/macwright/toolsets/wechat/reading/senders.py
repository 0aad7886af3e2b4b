"""Filling in what only pixels tell about the rows on screen: senders, their names, and pictures."""

from collections.abc import Sequence

from PIL import Image

from macwright.core.errors import ToolError
from macwright.gui.geometry import Rect
from macwright.gui.observe.screenshot import Screenshot
from macwright.toolsets.wechat.parsing.messages import PICTURES, ChatEntry
from macwright.toolsets.wechat.parsing.pages import Row
from macwright.toolsets.wechat.parsing.pixels import Sender, picture_in, sender_of
from macwright.toolsets.wechat.reading.scroller import Scroller
from macwright.toolsets.wechat.session import WeChatSession

_NAME_LEFT, _NAME_WIDTH = 60, 360
_NAME_ABOVE, _NAME_BELOW = 12, 28
_TALLEST_LINE_POINTS = 50
"""Of a bubble with one line of text."""


class SenderDetector:
    def __init__(self, session: WeChatSession, messages: Scroller, *, names: bool, pictures: bool) -> None:
        self._session, self._messages = session, messages
        self._wants_names, self._wants_pictures = names, pictures
        self._can_see = True
        self._canvases: dict[int, tuple[Image.Image, int]] = {}
        """By entry: a picture that is partly seen, and how many lines at its top are still missing."""
        self.warnings: list[str] = []

    def inspect(self, entries: Sequence[ChatEntry]) -> None:
        """With one screenshot. `entries` are those of the present page's rows."""
        pairs = zip(self._messages.page.rows, entries, strict=False)
        rows = [(row, entry) for row, entry in pairs if entry.kind == "message"]
        has_news = any(entry.sender == "UNKNOWN" or id(entry) in self._canvases for _, entry in rows)
        if not has_news or not (pane := self._capture()):
            return
        for row, entry in rows:
            if entry.sender == "UNKNOWN":
                entry.sender = sender_of(pane, self._messages.rect(row))
            if self._wants_pictures and entry.media in PICTURES and entry.picture is None:
                self._collect_picture(pane, row, entry)
        unnamed = [(row, entry) for row, entry in rows if entry.sender == "OTHER" and not entry.sender_name]
        if self._wants_names and unnamed:
            self._read_names(pane, unnamed)

    def senders(self, rows: Sequence[Row]) -> list[Sender]:
        """Of some of the present page's rows."""
        pane = self._capture()
        return [sender_of(pane, self._messages.rect(row)) if pane else "UNKNOWN" for row in rows]

    def _capture(self) -> Screenshot | None:
        if not self._can_see:
            return None
        try:
            shot, covered = self._session.desktop.observer.picture(
                self._messages.window, [], self._session.call
            )
        except ToolError as error:
            self._session.call.check()
            self._can_see = False
            self.warnings.append(f"Senders are UNKNOWN, and there are no pictures. {error}")
            return None
        pane = shot.cropped(self._messages.frame)
        if any(rect.intersection(pane.shows).area for rect in covered):
            self.warnings[:] = {
                *self.warnings,
                "Another window covered the chat, so some senders are UNKNOWN.",
            }
            return None
        if pane.image.getcolors(1):
            self._can_see = False
            self.warnings.append("Screenshots of WeChat are blank, so senders are UNKNOWN.")
        # Rows that moved during the capture would be judged by their neighbours' pixels.
        return pane if self._can_see and self._messages.read().looks_like(self._messages.page) else None

    def _collect_picture(self, pane: Screenshot, row: Row, entry: ChatEntry) -> None:
        """A tall one is put together from several screenshots, bottom first."""
        left, top, right, bottom = pane.mapping.box(self._messages.rect(row))
        blank = Image.new("RGB", (right - left, bottom - top), pane.image.getpixel((5, 0)))
        canvas, missing = self._canvases.get(id(entry), (blank, blank.height))
        seen_from = max(0, -top)
        if top + missing > pane.image.height + 1 or seen_from >= missing:
            return
        strip = (left, top + seen_from, right, min(top + missing, pane.image.height))
        canvas.paste(pane.image.crop(strip), (0, seen_from))
        if seen_from:
            self._canvases[id(entry)] = canvas, seen_from
            return
        self._canvases.pop(id(entry), None)
        width = self._messages.frame.width
        entry.picture = picture_in(canvas, width, entry.sender)
        # Where rows have no size, a typed "Image" can seem tall enough. Text must not reach the disk.
        if entry.picture and entry.picture.height * width / canvas.width <= _TALLEST_LINE_POINTS:
            entry.picture = entry.media = None

    def _read_names(self, pane: Screenshot, rows: list[tuple[Row, ChatEntry]]) -> None:
        x, y, _, height = self._messages.frame
        try:
            phrases = self._session.desktop.observer.reader.read(
                pane.cropped(Rect(x + _NAME_LEFT, y, _NAME_WIDTH, height))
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
            if name and is_whole and not "".join(entry.text.split()).startswith("".join(name.split())):
                entry.sender_name = name
