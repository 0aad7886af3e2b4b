"""Decodes `payload_data`: the bubbles that an app draws, such as link previews, polls and payments."""

import base64
import json
from dataclasses import dataclass
from typing import Any, Literal
from urllib.parse import unquote

from macwright.appdata.errors import DecodeError
from macwright.appdata.plists import dig, dig_list, dig_text, load_keyed_archive

LINK_BUNDLE = "com.apple.messages.URLBalloonProvider"
POLL_BUNDLE = "com.apple.messages.Polls"
# The payloads of these apps are pen strokes, and have no text.
_DRAWINGS = {
    "com.apple.Handwriting.HandwritingProvider": "Handwriting",
    "com.apple.DigitalTouchBalloonProvider": "Digital Touch",
}
_CAPTIONS = (
    "image-title",
    "image-subtitle",
    "caption",
    "subcaption",
    "secondary-subcaption",
    "tertiary-subcaption",
)

CardKind = Literal["link", "music", "place", "app_store", "collaboration", "app", "unsupported"]


@dataclass(frozen=True)
class AppCard:
    """The text of a link preview or of an app's bubble."""

    kind: CardKind
    source: str | None = None
    """The site or app that it comes from."""
    title: str | None = None
    summary: str | None = None
    url: str | None = None


@dataclass(frozen=True)
class Poll:
    """A poll's question and options. Votes are rows of their own."""

    title: str | None
    options: dict[str, str]
    """Each option's text, by its identifier."""


def is_poll(bundle: str | None) -> bool:
    return bundle is not None and bundle.endswith(POLL_BUNDLE)


def decode_card(bundle: str, payload: bytes | None) -> AppCard | None:
    """Decode a bubble. Return None for a link whose preview never loaded, since its body has the URL."""
    if bundle in _DRAWINGS:
        return AppCard("unsupported", _DRAWINGS[bundle])
    app = bundle.rpartition(":")[2]
    if not payload:
        return None if bundle == LINK_BUNDLE else AppCard("unsupported", app)
    root = load_keyed_archive(payload)
    if link := root.get("richLinkMetadata") or root.get("metadata"):
        return _link_card(link)
    return _app_card(root, app)


def decode_poll(payload: bytes | None) -> Poll:
    item = _poll_item(payload)
    options = {
        identifier: dig_text(option, "text") or ""
        for option in dig_list(item, "orderedPollOptions")
        if (identifier := dig_text(option, "optionIdentifier"))
    }
    return Poll(dig_text(item, "title"), options)


def decode_vote(payload: bytes | None) -> list[str]:
    """The identifiers of all the options that the voter now chooses."""
    votes = dig_list(_poll_item(payload), "votes")
    return [option for vote in votes if (option := dig_text(vote, "voteOptionIdentifier"))]


def _app_card(root: dict[Any, Any], app: str) -> AppCard:
    captions = [dig_text(root, "userInfo", key) for key in _CAPTIONS]
    texts = [dig_text(root, "ldtext"), *captions]
    lines = list(dict.fromkeys(text for text in texts if text))
    source = dig_text(root, "an") or app
    url = dig_text(root, "URL")
    if url and not url.startswith(("http://", "https://")):
        url = None
    if not lines:
        return AppCard("unsupported", source, url=url)
    return AppCard("app", source, lines[0], _join_lines(*lines[1:]), url)


def _link_card(link: Any) -> AppCard:
    media = dig(link, "specialization")
    place = dig(link, "specialization2")
    kind: CardKind = "link"
    name = None
    summary = None
    if collaboration := dig(link, "collaborationMetadata"):
        kind = "collaboration"
        name = dig_text(collaboration, "title")
    elif address := dig_text(place, "address"):
        kind = "place"
        name = dig_text(place, "name")
        summary = address
    elif artist := dig_text(media, "artist"):
        kind = "music"
        name = dig_text(media, "name")
        summary = _join_lines(artist, dig_text(media, "album"), dig_text(media, "lyricExcerpt", "lyrics"))
    elif dig_text(media, "platform"):
        kind = "app_store"
        name = dig_text(media, "name")
        summary = dig_text(media, "subtitle")
    return AppCard(
        kind,
        source=dig_text(link, "siteName"),
        title=name or dig_text(link, "title"),
        summary=summary or dig_text(link, "summary"),
        url=dig_text(link, "URL") or dig_text(link, "originalURL"),
    )


def _poll_item(payload: bytes | None) -> Any:
    """The content of a poll or a vote, which is JSON in a URL of the form `data:,BASE64?...`."""
    url = dig_text(load_keyed_archive(payload or b""), "URL") or ""
    encoded = unquote(url.partition(",")[2].partition("?")[0])
    try:
        return dig(json.loads(base64.urlsafe_b64decode(encoded + "==")), "item")
    except (ValueError, RecursionError) as error:
        raise DecodeError("the poll is not JSON") from error


def _join_lines(*lines: str | None) -> str | None:
    return "\n".join(line for line in lines if line) or None
