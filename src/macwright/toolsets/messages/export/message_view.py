"""What is shown of each message on an HTML page. templates/messages.html has the markup."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, pairwise
from typing import Literal, NamedTuple

from macwright.toolsets.messages.export import labels
from macwright.toolsets.messages.results.message_types import AppleChat, AppleMessage, MessageAttachment

_STYLE_TAGS = {"bold": "b", "italic": "i", "underline": "u", "strikethrough": "s"}
_WEB_SCHEMES = ("http://", "https://")
_FLAGS_NOT_KEPT = ("unread",)
"""True of the moment, and of no interest later."""

AttachmentKind = Literal["picture", "video", "audio", "file", "missing"]


class AttachmentView(NamedTuple):
    """An attachment as a page shows it."""

    kind: AttachmentKind
    name: str
    detail: str = ""
    """Its size, or why it is missing."""
    shown_url: str | None = None
    """What the browser shows or plays."""
    file_url: str | None = None
    """The file itself."""
    is_sticker: bool = False


class TextRun(NamedTuple):
    """A piece of a message's text that has the same styles and link throughout."""

    text: str
    tags: list[str]
    link: str | None


class MessageView(NamedTuple):
    """A message as a page shows it."""

    id: int
    link_id: int | None
    """The id of a link that was split off it, which a reply may name."""
    guid: str | None
    css_class: str
    sender: str
    starts_run: bool
    """The message before it is from someone else, or of another day."""
    date: str | None
    time: str
    event: str | None
    flags: list[str]
    context_lines: list[str]
    quoted_url: str | None
    attachments: list[AttachmentView]
    text_runs: list[TextRun]
    card_lines: list[str]
    card_has_title: bool
    card_url: str | None
    tapbacks: list[str]
    stickers: list[AttachmentView]
    history_lines: list[str]


class Day(NamedTuple):
    """The messages of one day. They are made as they are read."""

    label: str
    month: str
    """Such as `2026-03`, on the first day that the page has of a month. Otherwise empty."""
    messages: Iterator[MessageView]


class ChatView:
    """Makes the views of one chat's messages."""

    def __init__(
        self,
        chat: AppleChat,
        show_attachment: Callable[[MessageAttachment, AppleMessage], AttachmentView],
        url_of_message: Callable[[int], str | None] = lambda _id: None,
    ) -> None:
        self.name = chat["name"]
        self.members = "" if labels.members(chat) == self.name else labels.members(chat)
        self.names_senders = chat["is_group"] or not chat["participants"]
        self._show_attachment = show_attachment
        self._url_of_message = url_of_message

    def days(self, messages: Iterable[AppleMessage]) -> Iterator[Day]:
        previous_month = ""
        for date, of_day in groupby(messages, lambda message: (message["date"] or "")[:10]):
            month = date[:7]
            yield Day(labels.day_label(date), "" if month == previous_month else month, self._views(of_day))
            previous_month = month

    def _views(self, messages: Iterable[AppleMessage]) -> Iterator[MessageView]:
        previous_sender = None
        for message in messages:
            sender = None if "event" in message else message["sender"]
            yield self._view(message, starts_run=sender != previous_sender)
            previous_sender = sender

    def _view(self, message: AppleMessage, starts_run: bool) -> MessageView:
        quoted_id = message.get("reply_to", {}).get("id")
        card_url = message["card"].get("url") if "card" in message else None
        tapbacks = message.get("tapbacks", ())
        sticker_ids = filter(None, (tapback.get("attachment_id") for tapback in tapbacks))
        return MessageView(
            id=message["id"],
            link_id=message.get("link_id"),
            guid=message.get("guid"),
            css_class=_css_class(message),
            sender=message["sender"],
            starts_run=starts_run,
            date=message["date"],
            time=labels.time_of(message),
            event=message["event"]["text"] if "event" in message else None,
            flags=[flag for flag in labels.flags(message) if flag not in _FLAGS_NOT_KEPT],
            context_lines=list(labels.context_lines(message)),
            quoted_url=self._url_of_message(quoted_id) if quoted_id else None,
            attachments=[self._show_attachment(each, message) for each in message.get("attachments", ())],
            text_runs=_text_runs(message),
            card_lines=list(labels.card_lines(message)),
            card_has_title="transcript" not in message,
            card_url=card_url if card_url and card_url.startswith(_WEB_SCHEMES) else None,
            tapbacks=[labels.tapback_label(tapback) for tapback in tapbacks],
            stickers=[
                self._show_attachment({"id": each, "is_sticker": True}, message) for each in sticker_ids
            ],
            history_lines=list(labels.history_lines(message)),
        )


def _css_class(message: AppleMessage) -> str:
    if not message["is_from_me"]:
        return "theirs"
    return "mine" if message.get("service") == "iMessage" else "mine sms"


def _text_runs(message: AppleMessage) -> list[TextRun]:
    """Split the text wherever a style or a link starts or ends."""
    text = message.get("text", "")
    if "styles" not in message and "links" not in message:
        return [TextRun(text, [], None)] if text else []
    tag_spans = list(_tag_spans(message))
    link_spans = list(_link_spans(message))
    boundaries = {0, len(text)}
    for span, _ in (*tag_spans, *link_spans):
        boundaries.update((span.start, span.stop))
    runs = []
    for start, end in pairwise(sorted(boundaries)):
        tags = [tag for span, tag in tag_spans if start in span]
        links = [link for span, link in link_spans if start in span]
        runs.append(TextRun(text[start:end], tags, links[0] if links else None))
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
        if start >= 0 and link.startswith(_WEB_SCHEMES):
            yield range(start, start + len(link)), link
