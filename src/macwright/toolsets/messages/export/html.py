"""One HTML page with its pictures inside. It runs no script and fetches nothing."""

import base64
from collections.abc import Callable, Iterable
from html import escape
from importlib.resources import files
from itertools import pairwise

from macwright.core.results import Json, Picture
from macwright.toolsets.messages.export import labels

PictureLoader = Callable[[int], Picture | None]

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_TAGS = {"bold": "b", "italic": "i", "underline": "u", "strikethrough": "s"}


class Html:
    def __init__(self, load_picture: PictureLoader) -> None:
        self._load_picture = load_picture
        self._day = ""

    def begin(self, title: str) -> str:
        style = files(__package__).joinpath("page.css").read_text(encoding="utf-8")
        return (
            f'<!doctype html>\n<meta charset="utf-8">\n'
            f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
            f'<meta name="viewport" content="width=device-width">\n'
            f'<meta name="referrer" content="no-referrer">\n'
            f"<title>{escape(title)}</title>\n<style>\n{style}</style>\n<main>\n"
        )

    def chat(self, chat: Json) -> str:
        self._day = ""
        return f"<header><h1>{escape(chat['name'])}</h1><p>{escape(labels.members(chat))}</p></header>\n"

    def message(self, message: Json) -> str:
        day, time = labels.day_of(message), labels.time_of(message)
        heading, self._day = ("" if day == self._day else f"<h2>{day}</h2>\n"), day
        if "event" in message:
            return f'{heading}<p class="event">{time} · {escape(message["event"]["text"])}</p>\n'
        about = " · ".join(
            [f"<bdi>{escape(message['sender'])}</bdi>", time, *map(escape, labels.flags(message))]
        )
        parts = [
            f'<p class="note">{about}</p>',
            _lines("note", labels.context_lines(message)),
            *map(self._attachment, message.get("attachments", ())),
            f'<p class="bubble" dir="auto">{_styled(message)}</p>' if "text" in message else "",
            _lines("card", labels.card_lines(message), titled="transcript" not in message),
            _lines("tapbacks", labels.tapbacks(message)),
            _lines("note", labels.history_lines(message)),
        ]
        side = (
            "theirs"
            if not message["is_from_me"]
            else "mine"
            if message.get("service") == "iMessage"
            else "mine sms"
        )
        return f'{heading}<article class="{side}" id="m{message["id"]}">{"".join(parts)}</article>\n'

    def end(self) -> str:
        return "</main>\n"

    def _attachment(self, attachment: Json) -> str:
        label = labels.attachment_line(attachment)
        may_be_picture = attachment.get("mime_type", "image/").startswith("image/")
        if may_be_picture and (picture := self._load_picture(attachment["id"])):
            data = base64.b64encode(picture.data).decode()
            return f'<img alt="{escape(label)}" src="data:{picture.mime_type};base64,{data}">'
        return _lines("card", [label])


def _lines(kind: str, lines: Iterable[str], *, titled: bool = False) -> str:
    content = "<br>".join(
        f"<b>{escape(line)}</b>" if titled and not at else escape(line) for at, line in enumerate(lines)
    )
    return f'<p class="{kind}" dir="auto">{content}</p>' if content else ""


def _styled(message: Json) -> str:
    text = message["text"]
    marks = [
        (run["start"], run["start"] + len(run["text"]), f"<{_TAGS[style]}>", f"</{_TAGS[style]}>")
        for run in message.get("styles", ())
        for style in run["styles"]
        if style in _TAGS
    ]
    # Only a web address that is there to be read becomes a link, so a link cannot hide where it goes.
    for link in message.get("links", ()):
        if link.startswith(("http://", "https://")) and (start := text.find(link)) >= 0:
            marks.append((start, start + len(link), f'<a href="{escape(link)}">', "</a>"))
    pieces = []
    for start, end in pairwise(sorted({0, len(text), *(edge for mark in marks for edge in mark[:2])})):
        piece = escape(text[start:end])
        for first, last, opening, closing in marks:
            piece = f"{opening}{piece}{closing}" if first <= start < last else piece
        pieces.append(piece)
    return "".join(pieces)
