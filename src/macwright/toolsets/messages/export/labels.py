"""A message's facts in words, the same on the terminal and in every export."""

from collections.abc import Iterator
from datetime import datetime
from itertools import pairwise

from macwright.core.results import Json

_TAPBACK_SIGNS = {
    "loved": "❤️",
    "liked": "👍",
    "disliked": "👎",
    "laughed": "😂",
    "emphasized": "‼️",
    "questioned": "❓",
}
_FLAGS = ("unread", "edited", "changed", "scheduled", "deleted", "damaged")


def day_of(message: Json) -> str:
    if not message.get("date"):
        return "Undated"
    date = datetime.fromisoformat(message["date"])
    return f"{date:%A} {date.day} {date:%B %Y}"


def time_of(message: Json) -> str:
    return f"{datetime.fromisoformat(message['date']):%H:%M}" if message.get("date") else "--:--"


def members(chat: Json) -> str:
    people = chat["participants"]
    if chat["is_group"]:
        return ", ".join(person.get("name") or person["handles"][0] for person in people)
    return ", ".join(handle for person in people for handle in person["handles"])


def flags(message: Json) -> list[str]:
    found = [flag for flag in _FLAGS if message.get(flag)]
    found += [message["service"]] if message.get("service", "iMessage") != "iMessage" else []
    found += [f"not sent (error {message['send_error']})"] if "send_error" in message else []
    found += [f"with {message['effect']}"] if "effect" in message else []
    replies = message.get("replies", 0)
    return found + ([f"{replies} {'reply' if replies == 1 else 'replies'}"] if replies else [])


def details(message: Json) -> list[str]:
    """Everything but the text itself, a line each."""
    attachments = [attachment_line(attachment) for attachment in message.get("attachments", ())]
    return [
        *context_lines(message),
        *attachments,
        *card_lines(message),
        *history_lines(message),
        *tapbacks(message),
    ]


def context_lines(message: Json) -> Iterator[str]:
    if "subject" in message:
        yield f"Subject: {message['subject']}"
    if "reply_to" in message:
        yield f"In reply to {_quote(message['reply_to'])}"
    if reaction := message.get("reaction"):
        verb = "Took back " if "removed" in reaction else ""
        yield f"{verb}{_sign(reaction)} on {_quote(reaction.get('to', {}))}"


def attachment_line(attachment: Json) -> str:
    size = attachment.get("size", 0)
    amount = f", {size / 1e6:.1f} MB" if size >= 1e6 else f", {max(1, round(size / 1e3))} KB" if size else ""
    name = attachment.get("description") or attachment.get("name", "no name")
    return f"{'Sticker' if 'is_sticker' in attachment else 'Attachment'} {attachment['id']}: {name}{amount}"


def card_lines(message: Json) -> Iterator[str]:
    if "transcript" in message:
        yield f"Transcript: {message['transcript']}"
    if card := message.get("card"):
        heading = " · ".join(card[field] for field in ("title", "source") if field in card)
        if card["kind"] == "unsupported":
            heading = f"A message from {heading or 'an app'}, which cannot be shown"
        url = card.get("url") if card.get("url") != message.get("text") else None
        yield from filter(None, (heading, *card.get("summary", "").split("\n"), url))
    if "poll" in message:
        yield f"Poll: {message['poll'].get('title', '')}".removesuffix(": ")
        for option in message["poll"].get("options", ()):
            yield f"{option['text']}: {', '.join(option['voters']) or 'no votes'}"


def history_lines(message: Json) -> Iterator[str]:
    if "unsent" in message:
        yield "This message was unsent."
    elif "unsent_parts" in message:
        yield "Part of this message was unsent."
    versions = message.get("edits", [])
    for version, following in pairwise(versions):
        if version["part"] == following["part"]:
            yield f"At {time_of(version)} it read: {version['text']}"
    for part in message.get("deleted_parts", ()):
        yield f"Deleted part: {part['text']}"


def tapbacks(message: Json) -> Iterator[str]:
    if "tapbacks" in message:
        yield "  ".join(f"{_sign(tapback)} {tapback['sender']}" for tapback in message["tapbacks"])


def _sign(tapback: Json) -> str:
    return str(tapback.get("emoji") or _TAPBACK_SIGNS.get(tapback["kind"], f"[{tapback['kind']}]"))


def _quote(quoted: Json) -> str:
    if "id" not in quoted:
        return "a message that is gone"
    return f"{quoted['sender']}: “{quoted['text']}”" if "text" in quoted else f"{quoted['sender']}'s message"
