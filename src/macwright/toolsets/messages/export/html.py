"""The HTML export: one page with its pictures inside. It runs no script and fetches nothing.

This module decides what is shown of each message. page.html has the markup, and escapes every value.
"""

import base64
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from pathlib import Path
from typing import NamedTuple

from macwright.core.html import load_template
from macwright.toolsets.messages.export import labels
from macwright.toolsets.messages.export.stream import ChatStream, PictureLoader
from macwright.toolsets.messages.results.message_types import AppleMessage, MessageAttachment

_STYLE_TAGS = {"bold": "b", "italic": "i", "underline": "u", "strikethrough": "s"}


class _TextRun(NamedTuple):
    """A piece of a message's text that has the same styles and link throughout."""

    text: str
    tags: list[str]
    link: str | None


class _AttachmentView(NamedTuple):
    """An attachment as the template shows it: a picture if it has a `data_url`, or else its label."""

    label: str
    data_url: str | None


class _MessageView(NamedTuple):
    """A message as the template shows it."""

    id: int
    css_class: str
    sender: str
    time: str
    event: str | None
    flags: list[str]
    context_lines: list[str]
    attachments: list[_AttachmentView]
    text_runs: list[_TextRun]
    card_lines: list[str]
    card_has_title: bool
    tapback_lines: list[str]
    history_lines: list[str]


def render_html(title: str, chats: ChatStream, load_picture: PictureLoader) -> Iterator[str]:
    def group_by_day(messages: Iterable[AppleMessage]) -> Iterator[tuple[str, Iterator[_MessageView]]]:
        for day, messages_of_day in groupby(messages, labels.day_of):
            yield day, (_message_view(message, load_picture) for message in messages_of_day)

    sections = ((chat["name"], labels.members(chat), group_by_day(messages)) for chat, messages in chats)
    return load_template(Path(__file__).with_name("page.html")).generate(title=title, chats=sections)


def _message_view(message: AppleMessage, load_picture: PictureLoader) -> _MessageView:
    return _MessageView(
        id=message["id"],
        css_class=_css_class(message),
        sender=message["sender"],
        time=labels.time_of(message),
        event=message["event"]["text"] if "event" in message else None,
        flags=labels.flags(message),
        context_lines=list(labels.context_lines(message)),
        attachments=[_attachment_view(each, load_picture) for each in message.get("attachments", ())],
        text_runs=_text_runs(message),
        card_lines=list(labels.card_lines(message)),
        card_has_title="transcript" not in message,
        tapback_lines=list(labels.tapback_lines(message)),
        history_lines=list(labels.history_lines(message)),
    )


def _css_class(message: AppleMessage) -> str:
    if not message["is_from_me"]:
        return "theirs"
    return "mine" if message.get("service") == "iMessage" else "mine sms"


def _attachment_view(attachment: MessageAttachment, load_picture: PictureLoader) -> _AttachmentView:
    label = labels.attachment_line(attachment)
    mime_type = attachment.get("mime_type")
    may_be_picture = mime_type is None or mime_type.startswith("image/")
    if may_be_picture and (picture := load_picture(attachment["id"])):
        data = base64.b64encode(picture.data).decode()
        return _AttachmentView(label, f"data:{picture.mime_type};base64,{data}")
    return _AttachmentView(label, None)


def _text_runs(message: AppleMessage) -> list[_TextRun]:
    """Split the text wherever a style or a link starts or ends."""
    text = message.get("text", "")
    if "styles" not in message and "links" not in message:
        return [_TextRun(text, [], None)] if text else []
    tag_spans = list(_tag_spans(message))
    link_spans = list(_link_spans(message))
    boundaries = {0, len(text)}
    for span, _ in (*tag_spans, *link_spans):
        boundaries.update((span.start, span.stop))
    runs = []
    for start, end in pairwise(sorted(boundaries)):
        tags = [tag for span, tag in tag_spans if start in span]
        links = [link for span, link in link_spans if start in span]
        runs.append(_TextRun(text[start:end], tags, links[0] if links else None))
    return runs


def _tag_spans(message: AppleMessage) -> Iterator[tuple[range, str]]:
    for styled in message.get("styles", ()):
        span = range(styled["start"], styled["start"] + len(styled["text"]))
        for style in styled["styles"]:
            if style in _STYLE_TAGS:
                yield span, _STYLE_TAGS[style]


def _link_spans(message: AppleMessage) -> Iterator[tuple[range, str]]:
    # Only a web address that is written out in the text becomes a link, so a link cannot hide where it goes.
    for link in message.get("links", ()):
        start = message.get("text", "").find(link)
        if start >= 0 and link.startswith(("http://", "https://")):
            yield range(start, start + len(link)), link
