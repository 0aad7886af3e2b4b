"""A message's fields as lines of text, worded the same on the terminal and in every export."""

import re
from collections.abc import Iterator
from datetime import datetime
from itertools import pairwise

from macwright.core.text import printable
from macwright.toolsets.messages.results.message_types import (
    AppleChat,
    AppleMessage,
    MessageAttachment,
    MessageCard,
    MessageEdit,
    MessagePoll,
    MessageReaction,
    QuotedMessage,
    Tapback,
)

_TAPBACK_SYMBOLS = {
    "loved": "❤️",
    "liked": "👍",
    "disliked": "👎",
    "laughed": "😂",
    "emphasized": "‼️",
    "questioned": "❓",
}
_FLAG_FIELDS = ("unread", "edited", "changed", "backfilled", "echo", "scheduled", "deleted", "damaged")
_KILOBYTE = 1_000
_MEGABYTE = 1_000_000
_GIGABYTE = 1_000_000_000
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]\n?")


def day_of(message: AppleMessage) -> str:
    return day_label(message["date"])


def day_label(iso_date: str | None) -> str:
    if not iso_date:
        return "Undated"
    date = datetime.fromisoformat(iso_date)
    return f"{date:%A} {date.day} {date:%B %Y}"


def time_of(dated: AppleMessage | MessageEdit) -> str:
    if not dated["date"]:
        return "--:--"
    return f"{datetime.fromisoformat(dated['date']):%H:%M}"


def members(chat: AppleChat) -> str:
    """What goes beside a chat's name: a group's members, or the other person's addresses."""
    people = chat["participants"]
    if chat["is_group"]:
        return ", ".join(person.get("name") or person["handles"][0] for person in people)
    return ", ".join(handle for person in people for handle in person["handles"])


def flags(message: AppleMessage) -> list[str]:
    """The short notes that go beside the sender, such as `edited` or `SMS`."""
    notes = [field for field in _FLAG_FIELDS if message.get(field)]
    if "filed_as" in message:
        notes.append(message["filed_as"])
    if message.get("service", "iMessage") != "iMessage":
        notes.append(message["service"])
    if "send_error" in message:
        notes.append(f"not sent (error {message['send_error']})")
    if "effect" in message:
        notes.append(f"with {message['effect']}")
    if replies := message.get("replies"):
        notes.append("1 reply" if replies == 1 else f"{replies} replies")
    return notes


def detail_lines(message: AppleMessage) -> list[str]:
    """Everything that a message holds apart from its text."""
    return [
        *context_lines(message),
        *map(attachment_line, message.get("attachments", ())),
        *card_lines(message),
        *history_lines(message),
        *tapback_lines(message),
    ]


def context_lines(message: AppleMessage) -> Iterator[str]:
    """The subject, and the message that this one replies or reacts to."""
    if "subject" in message:
        yield f"Subject: {message['subject']}"
    if "reply_to" in message:
        yield f"In reply to {_quote(message['reply_to'])}"
    if reaction := message.get("reaction"):
        line = f"{_symbol(reaction)} on {_quote(reaction.get('to'))}"
        yield f"Took back {line}" if "removed" in reaction else line


def attachment_line(attachment: MessageAttachment) -> str:
    kind = "Sticker" if "is_sticker" in attachment else "Attachment"
    name = attachment.get("description") or attachment.get("name", "no name")
    line = f"{kind} {attachment['id']}: {name}"
    size = attachment.get("size")
    return f"{line}, {size_label(size)}" if size else line


def size_label(size: int) -> str:
    if size >= _GIGABYTE:
        return f"{size / _GIGABYTE:.1f} GB"
    if size >= _MEGABYTE:
        return f"{size / _MEGABYTE:.1f} MB"
    return f"{max(1, round(size / _KILOBYTE))} KB" if size else "empty"


def card_lines(message: AppleMessage) -> Iterator[str]:
    """An audio transcript, a link preview or app bubble, or a poll."""
    if "transcript" in message:
        yield f"Transcript: {message['transcript']}"
    if "card" in message:
        yield from _preview_lines(message["card"], message.get("text"))
    if "poll" in message:
        yield from _poll_lines(message["poll"])


def history_lines(message: AppleMessage) -> Iterator[str]:
    """What was unsent, edited or deleted."""
    if "unsent" in message:
        yield "This message was unsent."
    elif "unsent_parts" in message:
        yield "Part of this message was unsent."
    # The last version of each part is in the text already.
    for version, following in pairwise(message.get("edits", ())):
        if version["part"] == following["part"]:
            yield f"At {time_of(version)} it read: {version['text']}"
    for part in message.get("deleted_parts", ()):
        yield f"Deleted part: {part['text']}"


def tapback_lines(message: AppleMessage) -> Iterator[str]:
    """One line with all the tapbacks, if there are any."""
    if "tapbacks" in message:
        yield "  ".join(map(tapback_label, message["tapbacks"]))


def tapback_label(tapback: Tapback) -> str:
    return f"{_symbol(tapback)} {tapback.get('sender', '')}"


def spell_controls(text: str) -> str:
    """Spell out what would drive a terminal. Marks of direction stay: iOS puts them around phone numbers."""
    return _CONTROLS.sub(lambda found: printable(found[0]), text)


def _preview_lines(card: MessageCard, message_text: str | None) -> Iterator[str]:
    heading = " · ".join(filter(None, (card.get("title"), card.get("source"))))
    if card["kind"] == "unsupported":
        heading = f"A message from {heading or 'an app'}, which cannot be shown"
    summary = card.get("summary") or ""
    yield from filter(None, (heading, *summary.split("\n")))
    url = card.get("url")
    if url and url != message_text:
        yield url


def _poll_lines(poll: MessagePoll) -> Iterator[str]:
    yield f"Poll: {poll.get('title', '')}".removesuffix(": ")
    for option in poll.get("options", ()):
        yield f"{option['text']}: {', '.join(option['voters']) or 'no votes'}"


def _symbol(reaction: Tapback | MessageReaction) -> str:
    return reaction.get("emoji") or _TAPBACK_SYMBOLS.get(reaction["kind"], f"[{reaction['kind']}]")


def _quote(quoted: QuotedMessage | None) -> str:
    if quoted is None or "missing" in quoted:
        return "a message that is gone"
    sender = quoted.get("sender", "")
    if "text" in quoted:
        return f"{sender}: “{quoted['text']}”"
    return "my message" if sender == "Me" else f"{sender}'s message"
