"""A chat's rows: their sizes, and how they are drawn."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import cache

from macwright.demo.fake_widgets import Box, Colour, Text, Widget
from macwright.demo.wechat.content import ME, Message, Theme
from macwright.demo.wechat.words import Words
from macwright.gui.geometry import Rect

_EDGE, _AVATAR, _INDENT, _LINE, _NAME = 20, 36, 68, 22, 20


@dataclass(frozen=True)
class Line:
    """A row that is laid out, but not yet placed."""

    title: str
    height: int
    message: Message | None = None
    """None for a time or a notice."""
    size: tuple[int, int] = (0, 0)
    wrapped: tuple[str, ...] = ()
    has_name: bool = False


def lay_out(
    messages: Sequence[Message], loaded: int, words: Words, width: int, *, is_group: bool
) -> list[Line]:
    lines, widest = [], min(460, width - 2 * _INDENT)
    for at in range(max(0, len(messages) - loaded), len(messages)):
        message = messages[at]
        if not at or message.at - messages[at - 1].at > timedelta(minutes=5):
            lines.append(Line(words.time(message.at), 41))
        if message.speaker is None:
            lines.append(Line(message.text, 41))
            continue
        title, has_name = words.title(message), is_group and message.speaker != ME
        wrapped = () if message.media in ("image", "sticker") else _wrapped(title.strip(), widest - 24)
        size = (max(map(_width, wrapped)) + 24, 16 + _LINE * len(wrapped)) if wrapped else message.picture
        size = (min(widest, 240), 90) if message.media == "file" else (min(widest, size[0]), size[1])
        lines.append(Line(title, size[1] + 24 + _NAME * has_name, message, size, wrapped, has_name))
    return lines


def place(line: Line, frame: Rect, theme: Theme) -> Widget:
    message, (x, y, width, _) = line.message, frame
    if message is None:
        label = Text((x + (width - _width(line.title) * 0.85) / 2, y + 12), line.title, theme.faint, 12)
        return Widget("static_text", frame, line.title, paint=[label])
    is_own, top = message.speaker == ME, y + 10 + _NAME * line.has_name
    avatar = Rect(x + width - _EDGE - _AVATAR if is_own else x + _EDGE, y + 10, _AVATAR, _AVATAR)
    bubble = Rect(x + width - _INDENT - line.size[0] if is_own else x + _INDENT, top, *line.size)
    paint: list[Box | Text] = [Box(avatar, avatar_colour(message.speaker or ""), 4)]
    if line.has_name:
        paint.append(Text((x + _INDENT, y + 10), message.speaker or "", theme.faint, 12))
    if line.wrapped:
        colour = theme.own if is_own and message.media != "file" else theme.incoming
        tail = Rect(bubble.x + bubble.width - 1 if is_own else bubble.x - 4, top + 14, 5, 8)
        paint += [Box(bubble, colour, 5), Box(tail, colour)]
        paint += [
            Text((bubble.x + 12, top + 10 + _LINE * at), text, theme.ink)
            for at, text in enumerate(line.wrapped)
        ]
    else:
        sun = Rect(bubble.x + 10, top + 10, 24, 24)
        paint += [Box(bubble, message.colour, 5), Box(sun, (250, 215, 90), 12)]
    return Widget("static_text", frame, line.title, "chat_bubble_item_view", paint=paint)


def avatar_colour(name: str) -> Colour:
    """Some are white, as logos are."""
    red, green, blue, plain = zlib.crc32(name.encode()).to_bytes(4)
    return (255, 255, 255) if plain < 30 else (60 + red // 2, 60 + green // 2, 60 + blue // 2)


def _width(text: str) -> int:
    return sum(8 if character.isascii() else 15 for character in text)


@cache
def _wrapped(text: str, room: int) -> tuple[str, ...]:
    lines = []
    for paragraph in text.split("\n"):
        lines.append("")
        for character in paragraph:
            if _width(lines[-1] + character) > room:
                lines.append("")
            lines[-1] += character
    return tuple(lines)
