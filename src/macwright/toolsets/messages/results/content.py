"""The fields of a message that come from its own row: text, styles, attachments, edits and card."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from macwright.appdata.errors import DecodeError
from macwright.core.results import omit_empty
from macwright.core.times import show_time
from macwright.toolsets.messages.decode.balloons import decode_card, is_poll
from macwright.toolsets.messages.decode.body import PLACEHOLDER, Body
from macwright.toolsets.messages.decode.edits import Version, decode_revisions
from macwright.toolsets.messages.people.directory import Directory
from macwright.toolsets.messages.results.message_types import (
    AppleMessage,
    MessageAttachment,
    MessageCard,
    MessageEdit,
)
from macwright.toolsets.messages.store.attachments import AttachmentRow, transcript_of
from macwright.toolsets.messages.store.dates import NANOSECONDS, to_datetime
from macwright.toolsets.messages.store.messages import MessageRow

_APP_PLACEHOLDER = "\ufffd"
_EFFECT_NAMES = {"impact": "slam", "invisibleink": "invisible ink", "happybirthday": "balloons"}


def format_date(date: int) -> str | None:
    """A database date in local ISO 8601, or None if it is unset."""
    return show_time(to_datetime(date)) if date else None


def without_placeholders(text: str) -> str:
    """Remove the characters that mark where attachments go. One between words becomes a line break."""
    return text.strip(PLACEHOLDER).replace(PLACEHOLDER, "\n")


def is_unsent(row: MessageRow) -> bool:
    """Whether the whole message was unsent. `date_retracted` can stay 0, and can be set for only a part."""
    try:
        revisions = decode_revisions(row.message_summary_info)
    except DecodeError:
        return bool(row.date_retracted)
    return revisions.wholly_unsent or (bool(row.date_retracted) and not revisions.unsent_parts)


def add_content(
    message: AppleMessage,
    row: MessageRow,
    body: Body,
    attachments: Sequence[AttachmentRow],
    directory: Directory,
) -> None:
    """Add the row's content to `message`. What cannot be decoded marks it as `damaged`."""
    if row.subject:
        message["subject"] = row.subject
    is_only_app_bubble = row.balloon_bundle_id and not body.text.strip(_APP_PLACEHOLDER + PLACEHOLDER)
    text = without_placeholders(body.text)
    if text and not is_only_app_bubble:
        message["text"] = text
    if body.spans or "://" in body.text:
        _add_markup(message, body, directory)
    if attachments or body.spans:
        _add_attachments(message, body, attachments)
    damaged = body.damaged
    for add_decoded in (_add_revisions, _add_card):
        try:
            add_decoded(message, row)
        except DecodeError:
            damaged = True
    if row.expressive_send_style_id:
        message["effect"] = _effect_name(row.expressive_send_style_id)
    if damaged:
        message["damaged"] = True


def _add_markup(message: AppleMessage, body: Body, directory: Directory) -> None:
    if links := body.web_links():
        message["links"] = links
    for text, _, handle in _marked_text(body, "mention"):
        name = directory.person_at(handle).name
        message.setdefault("mentions", []).append({"text": text, "handle": handle, "name": name})
    for text, _, kind in _marked_text(body, "detected"):
        message.setdefault("detected", []).append({"kind": kind, "text": text})
    for text, start, styles in _marked_text(body, "styles"):
        message.setdefault("styles", []).append({"text": text, "start": start, "styles": list(styles)})


def _marked_text(body: Body, span_field: str) -> Iterator[tuple[str, int, Any]]:
    """Each piece of text that has this field of `Span`, its offset in the result's `text`, and the value."""
    leading_placeholders = len(body.text) - len(body.text.lstrip(PLACEHOLDER))
    for start, end, value in body.stretches(span_field):
        text = body.text[start:end]
        if PLACEHOLDER not in text:
            yield text, start - leading_placeholders, value


def _add_attachments(message: AppleMessage, body: Body, attachments: Sequence[AttachmentRow]) -> None:
    offsets = {span.attachment_guid: span.start for span in body.spans}
    in_body_order = sorted(attachments, key=lambda attachment: offsets.get(attachment.guid, len(body.text)))
    if shown := [_describe_attachment(attachment) for attachment in in_body_order if attachment.is_shown]:
        message["attachments"] = shown
    if transcript := transcript_of(body, attachments):
        message["transcript"] = transcript


def _describe_attachment(attachment: AttachmentRow) -> MessageAttachment:
    fields: MessageAttachment = {
        "id": attachment.id,
        "name": attachment.name,
        "mime_type": attachment.mime_type,
        "size": attachment.total_bytes or None,
        "is_sticker": bool(attachment.is_sticker),
        "description": attachment.emoji_image_short_description,
    }
    return omit_empty(fields)


def _add_revisions(message: AppleMessage, row: MessageRow) -> None:
    if not (row.message_summary_info or row.date_edited or row.date_retracted):
        return
    revisions = decode_revisions(row.message_summary_info)
    unsent = is_unsent(row)
    # An unsend sets `date_edited` too.
    if revisions.edits or (row.date_edited and not unsent and not revisions.unsent_parts):
        message["edited"] = True
    for part, versions in revisions.edits.items():
        for version in versions:
            message.setdefault("edits", []).append(_describe_edit(part, version))
    if unsent:
        message["unsent"] = True
    elif revisions.unsent_parts:
        message["unsent_parts"] = list(revisions.unsent_parts)


def _describe_edit(part: int, version: Version) -> MessageEdit:
    return {
        "part": part,
        "date": format_date(int(version.seconds * NANOSECONDS)),
        "text": without_placeholders(version.text),
    }


def _add_card(message: AppleMessage, row: MessageRow) -> None:
    if not row.balloon_bundle_id or is_poll(row.balloon_bundle_id):
        return
    if card := decode_card(row.balloon_bundle_id, row.payload_data):
        fields: MessageCard = {
            "kind": card.kind,
            "source": card.source,
            "title": card.title,
            "summary": card.summary,
            "url": card.url,
        }
        message["card"] = omit_empty(fields)


def _effect_name(style_id: str) -> str:
    """The name that Messages shows for an id such as `com.apple.messages.effect.CKConfettiEffect`."""
    name = re.sub(r"^CK|Effect$", "", style_id.rpartition(".")[2]).lower()
    return _EFFECT_NAMES.get(name, name)
