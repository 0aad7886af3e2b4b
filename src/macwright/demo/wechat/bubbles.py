"""The rows of a chat in the fake WeChat: their sizes in points, and how they are drawn."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import cache

from macwright.demo.fake_widgets import Box, Colour, Text, Widget
from macwright.demo.wechat.content import ME, Message, Theme
from macwright.demo.wechat.words import Words
from macwright.gui.geometry import Rect

_AVATAR_MARGIN = 20
_AVATAR_SIZE = 36
_BUBBLE_INDENT = 68
_BUBBLE_PADDING = 12
_MAX_BUBBLE_WIDTH = 460
_FILE_CARD_WIDTH = 240
_FILE_CARD_HEIGHT = 90
_LINE_HEIGHT = 22
_NAME_HEIGHT = 20
_NOTICE_HEIGHT = 41
_ROW_SPACING = 24
_PAUSE_BEFORE_TIME = timedelta(minutes=5)


@dataclass(frozen=True)
class RowLayout:
    """A row whose size is known, but not yet its place on the screen."""

    title: str
    height: int
    message: Message | None = None
    """None for a time or a notice."""
    bubble_size: tuple[int, int] = (0, 0)
    lines: tuple[str, ...] = ()
    """The wrapped text. A picture has none."""
    has_name: bool = False


def lay_out(
    messages: Sequence[Message], loaded: int, words: Words, width: int, *, is_group: bool
) -> list[RowLayout]:
    """The rows for the last `loaded` messages, with a time at the chat's start and after each pause."""
    rows = []
    max_width = min(_MAX_BUBBLE_WIDTH, width - 2 * _BUBBLE_INDENT)
    for index in range(max(0, len(messages) - loaded), len(messages)):
        message = messages[index]
        if index == 0 or message.at - messages[index - 1].at > _PAUSE_BEFORE_TIME:
            rows.append(RowLayout(words.time(message.at), _NOTICE_HEIGHT))
        if message.speaker is None:
            rows.append(RowLayout(message.text, _NOTICE_HEIGHT))
        else:
            has_name = is_group and message.speaker != ME
            rows.append(_lay_out_bubble(message, words.title(message), max_width, has_name=has_name))
    return rows


def _lay_out_bubble(message: Message, title: str, max_width: int, *, has_name: bool) -> RowLayout:
    lines: tuple[str, ...] = ()
    if message.media in ("image", "sticker"):
        width, height = message.picture_size
    else:
        lines = _wrap(title.strip(), max_width - 2 * _BUBBLE_PADDING)
        width = max(map(_text_width, lines)) + 2 * _BUBBLE_PADDING
        height = 16 + _LINE_HEIGHT * len(lines)
    if message.media == "file":
        width = _FILE_CARD_WIDTH
        height = _FILE_CARD_HEIGHT
    row_height = height + _ROW_SPACING
    if has_name:
        row_height += _NAME_HEIGHT
    return RowLayout(title, row_height, message, (min(max_width, width), height), lines, has_name)


def row_widget(row: RowLayout, frame: Rect, theme: Theme) -> Widget:
    """The widget for a row that is at `frame` on the screen."""
    x, y, width, _ = frame
    message = row.message
    if message is None:
        left = x + (width - _text_width(row.title) * 0.85) / 2
        label = Text((left, y + 12), row.title, theme.faint_text, 12)
        return Widget("static_text", frame, row.title, paint=[label])
    speaker = message.speaker or ""
    if speaker == ME:
        avatar_left = x + width - _AVATAR_MARGIN - _AVATAR_SIZE
        bubble_left = x + width - _BUBBLE_INDENT - row.bubble_size[0]
    else:
        avatar_left = x + _AVATAR_MARGIN
        bubble_left = x + _BUBBLE_INDENT
    top = y + 10
    avatar = Rect(avatar_left, top, _AVATAR_SIZE, _AVATAR_SIZE)
    paint: list[Box | Text] = [Box(avatar, avatar_colour(speaker), 4)]
    if row.has_name:
        paint.append(Text((x + _BUBBLE_INDENT, top), speaker, theme.faint_text, 12))
        top += _NAME_HEIGHT
    bubble = Rect(bubble_left, top, *row.bubble_size)
    if row.lines:
        paint += _text_bubble(message, row.lines, bubble, theme)
    else:
        sun = Rect(bubble.x + 10, bubble.y + 10, 24, 24)
        paint += [Box(bubble, message.colour, 5), Box(sun, (250, 215, 90), 12)]
    return Widget("static_text", frame, row.title, "chat_bubble_item_view", paint=paint)


def _text_bubble(message: Message, lines: Sequence[str], bubble: Rect, theme: Theme) -> list[Box | Text]:
    is_own = message.speaker == ME
    colour = theme.own if is_own and message.media != "file" else theme.incoming
    tail_left = bubble.x + bubble.width - 1 if is_own else bubble.x - 4
    shapes: list[Box | Text] = [Box(bubble, colour, 5), Box(Rect(tail_left, bubble.y + 14, 5, 8), colour)]
    for index, line in enumerate(lines):
        corner = (bubble.x + _BUBBLE_PADDING, bubble.y + 10 + _LINE_HEIGHT * index)
        shapes.append(Text(corner, line, theme.text))
    return shapes


def avatar_colour(name: str) -> Colour:
    """A colour that depends only on the name. About one in nine is white, as logos are."""
    red, green, blue, chance = zlib.crc32(name.encode()).to_bytes(4)
    if chance < 30:
        return (255, 255, 255)
    return (60 + red // 2, 60 + green // 2, 60 + blue // 2)


def _text_width(text: str) -> int:
    return sum(8 if character.isascii() else 15 for character in text)


@cache
def _wrap(text: str, max_width: int) -> tuple[str, ...]:
    lines = []
    for paragraph in text.split("\n"):
        lines.append("")
        for character in paragraph:
            if _text_width(lines[-1] + character) > max_width:
                lines.append("")
            lines[-1] += character
    return tuple(lines)
