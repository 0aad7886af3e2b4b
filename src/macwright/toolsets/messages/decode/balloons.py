"""Bubbles that an app draws: link previews, polls, payments, games and the like, from `payload_data`."""

import base64
import json
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

from macwright.appdata.errors import DecodeError
from macwright.appdata.plists import dig, dig_list, dig_text, load_keyed_archive

LINK_BUNDLE = "com.apple.messages.URLBalloonProvider"
POLL_BUNDLE = "com.apple.messages.Polls"
# Their payloads are strokes, with no text to give.
_DRAWINGS = {
    "com.apple.Handwriting.HandwritingProvider": "Handwriting",
    "com.apple.DigitalTouchBalloonProvider": "Digital Touch",
}
_CAPTIONS = (
    *("image-title", "image-subtitle", "caption"),
    *("subcaption", "secondary-subcaption", "tertiary-subcaption"),
)


@dataclass(frozen=True)
class AppCard:
    kind: str
    """link, music, place, app_store, collaboration, app or unsupported."""
    source: str | None = None
    """The site or app that it comes from."""
    title: str | None = None
    summary: str | None = None
    url: str | None = None


@dataclass(frozen=True)
class Poll:
    title: str | None
    options: dict[str, str]
    """Each option's text, by its identifier."""


def is_poll(bundle: str | None) -> bool:
    return bundle is not None and bundle.endswith(POLL_BUNDLE)


def decode_card(bundle: str, payload: bytes | None) -> AppCard | None:
    """None for a link whose preview never loaded: its body already holds the address."""
    if bundle in _DRAWINGS:
        return AppCard("unsupported", _DRAWINGS[bundle])
    app = bundle.rpartition(":")[2]
    if not payload:
        return None if bundle == LINK_BUNDLE else AppCard("unsupported", app)
    root = load_keyed_archive(payload)
    if link := root.get("richLinkMetadata") or root.get("metadata"):
        return _link_card(link)
    lines = [dig_text(root, "ldtext"), *(dig_text(root, "userInfo", caption) for caption in _CAPTIONS)]
    title, *rest = [*dict.fromkeys(line for line in lines if line)] or [""]
    url = dig_text(root, "URL") or ""
    return AppCard(
        "app" if title else "unsupported",
        dig_text(root, "an") or app,
        title or None,
        _lines(*rest),
        url if url.startswith(("http://", "https://")) else None,
    )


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


def _link_card(link: Any) -> AppCard:
    special, place = dig(link, "specialization"), dig(link, "specialization2")
    shared = dig(link, "collaborationMetadata")
    title, summary, kind = dig_text(link, "title"), dig_text(link, "summary"), "link"
    if shared:
        kind, title = "collaboration", dig_text(shared, "title") or title
    elif address := dig_text(place, "address"):
        kind, title, summary = "place", dig_text(place, "name") or title, address
    elif artist := dig_text(special, "artist"):
        kind, title = "music", dig_text(special, "name") or title
        summary = _lines(artist, dig_text(special, "album"), dig_text(special, "lyricExcerpt", "lyrics"))
    elif dig_text(special, "platform"):
        kind, title = "app_store", dig_text(special, "name") or title
        summary = dig_text(special, "subtitle") or summary
    url = dig_text(link, "URL") or dig_text(link, "originalURL")
    return AppCard(kind, dig_text(link, "siteName"), title, summary, url)


def _poll_item(payload: bytes | None) -> Any:
    url = dig_text(load_keyed_archive(payload or b""), "URL") or ""
    encoded = unquote(url.partition(",")[2].partition("?")[0])
    try:
        return dig(json.loads(base64.urlsafe_b64decode(encoded + "==")), "item")
    except (ValueError, RecursionError) as error:
        raise DecodeError("the poll is not JSON") from error


def _lines(*lines: str | None) -> str | None:
    return "\n".join(line for line in lines if line) or None
