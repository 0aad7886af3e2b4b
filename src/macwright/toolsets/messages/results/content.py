"""What one row says by itself: its text, styles, attachments, edits and card."""

import re
from collections.abc import Sequence
from dataclasses import asdict

from macwright.appdata.errors import DecodeError
from macwright.core.results import Json, omit_empty
from macwright.core.times import show_time
from macwright.toolsets.messages.decode.balloons import decode_card, is_poll
from macwright.toolsets.messages.decode.body import PLACEHOLDER, Body
from macwright.toolsets.messages.decode.edits import decode_revisions
from macwright.toolsets.messages.people.directory import Directory
from macwright.toolsets.messages.store.attachments import AttachmentRow, transcript_of
from macwright.toolsets.messages.store.dates import NANOSECONDS, to_datetime
from macwright.toolsets.messages.store.messages import MessageRow

_APP_PLACEHOLDER = "\ufffd"
_EFFECT_NAMES = {"impact": "slam", "invisibleink": "invisible ink", "happybirthday": "balloons"}


def show_date(date: int) -> str | None:
    return show_time(to_datetime(date)) if date else None


def shown_text(text: str) -> str:
    """Text without its attachment placeholders. One between words becomes a line break."""
    return text.strip(PLACEHOLDER).replace(PLACEHOLDER, "\n")


def describe_content(
    row: MessageRow, body: Body, attachments: Sequence[AttachmentRow], directory: Directory
) -> Json:
    is_placeholder = row.balloon_bundle_id and not body.text.strip(_APP_PLACEHOLDER + PLACEHOLDER)
    content: Json = {"subject": row.subject, "text": None if is_placeholder else shown_text(body.text)}
    content = {name: value for name, value in content.items() if value}
    if body.spans or "://" in body.text:
        content |= _markup(body, directory)
    if attachments or body.spans:
        shown = [_attachment(each) for each in _in_body_order(attachments, body) if each.is_shown]
        content |= omit_empty({"attachments": shown, "transcript": transcript_of(body, attachments)})
    damaged = body.damaged
    for describe in (_revisions, _card):
        try:
            content |= describe(row)
        except DecodeError:
            damaged = True
    if row.expressive_send_style_id:
        name = re.sub(r"^CK|Effect$", "", row.expressive_send_style_id.rpartition(".")[2]).lower()
        content["effect"] = _EFFECT_NAMES.get(name, name)
    return {**content, "damaged": True} if damaged else content


def _markup(body: Body, directory: Directory) -> Json:
    shift = len(body.text) - len(body.text.lstrip(PLACEHOLDER))

    def stretches(field: str) -> list[tuple[str, int, object]]:
        found = ((body.text[start:end], start - shift, value) for start, end, value in body.stretches(field))
        return [stretch for stretch in found if PLACEHOLDER not in stretch[0]]

    return omit_empty(
        {
            "links": body.web_links(),
            "mentions": [
                {"text": text, "handle": handle, "name": directory.person_at(str(handle)).name}
                for text, _, handle in stretches("mention")
            ],
            "detected": [{"kind": kind, "text": text} for text, _, kind in stretches("detected")],
            "styles": [
                {"text": text, "start": start, "styles": styles}
                for text, start, styles in stretches("styles")
            ],
        }
    )


def _in_body_order(attachments: Sequence[AttachmentRow], body: Body) -> list[AttachmentRow]:
    order = {span.attachment_guid: span.start for span in body.spans}
    return sorted(attachments, key=lambda attachment: order.get(attachment.guid, len(body.text)))


def _attachment(attachment: AttachmentRow) -> Json:
    return omit_empty(
        {
            "id": attachment.id,
            "name": attachment.name,
            "mime_type": attachment.mime_type,
            "size": attachment.total_bytes or None,
            "is_sticker": bool(attachment.is_sticker),
            "description": attachment.emoji_image_short_description,
        }
    )


def is_unsent(row: MessageRow) -> bool:
    """Whether all of it was unsent. `date_retracted` can stay 0, and can be set for only a part."""
    try:
        revisions = decode_revisions(row.message_summary_info)
    except DecodeError:
        return bool(row.date_retracted)
    return revisions.wholly_unsent or (bool(row.date_retracted) and not revisions.unsent_parts)


def _revisions(row: MessageRow) -> Json:
    if not (row.message_summary_info or row.date_edited or row.date_retracted):
        return {}
    revisions, unsent = decode_revisions(row.message_summary_info), is_unsent(row)
    return omit_empty(
        {
            "edited": bool(
                revisions.edits or (row.date_edited and not unsent and not revisions.unsent_parts)
            ),
            "edits": [
                {
                    "part": part,
                    "date": show_date(int(version.seconds * NANOSECONDS)),
                    "text": shown_text(version.text),
                }
                for part, versions in revisions.edits.items()
                for version in versions
            ],
            "unsent": unsent,
            "unsent_parts": [] if unsent else list(revisions.unsent_parts),
        }
    )


def _card(row: MessageRow) -> Json:
    if not row.balloon_bundle_id or is_poll(row.balloon_bundle_id):
        return {}
    card = decode_card(row.balloon_bundle_id, row.payload_data)
    return {"card": omit_empty(dict(**asdict(card)))} if card else {}
