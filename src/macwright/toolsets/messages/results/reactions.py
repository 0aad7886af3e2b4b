"""The present state of a message's tapbacks or poll, from the rows that refer to it, oldest first."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from macwright.appdata.errors import DecodeError
from macwright.core.results import Json, omit_empty
from macwright.toolsets.messages.decode.balloons import decode_poll, decode_vote, is_poll
from macwright.toolsets.messages.people.directory import Person
from macwright.toolsets.messages.store.attachments import AttachmentRow
from macwright.toolsets.messages.store.messages import PLACED_STICKER, POLL_VOTE, MessageRow

Author = Callable[[MessageRow], Person]


def is_poll_update(row: MessageRow) -> bool:
    """Adding an option sends the whole poll again, as a row that refers to the first."""
    refers_back = row.target[0] not in ("", row.guid)
    return is_poll(row.balloon_bundle_id) and refers_back and row.associated_message_type != POLL_VOTE


def current_tapbacks(
    rows: Sequence[MessageRow], author: Author, attachments: Mapping[int, Sequence[AttachmentRow]]
) -> list[Json]:
    latest: dict[object, MessageRow] = {}
    for row in rows:
        if row.tapback:
            # A person has one tapback on each part, but may place any number of stickers.
            is_placed = row.associated_message_type == PLACED_STICKER
            latest[row.id if is_placed else (author(row), row.target[1])] = row
    return [
        omit_empty(
            {
                "kind": row.tapback,
                "emoji": row.associated_message_emoji,
                "sender": author(row).name,
                "part": row.target[1] or None,
                "attachment_id": next((sticker.id for sticker in attachments.get(row.id, ())), None),
            }
        )
        for row in latest.values()
        if not row.is_withdrawal
    ]


def current_poll(poll: MessageRow, rows: Sequence[MessageRow], author: Author) -> Json:
    """Raises DecodeError if the poll itself is damaged. A damaged vote or update is passed over."""
    first = decode_poll(poll.payload_data)
    options, choices = dict(first.options), {}
    for row in rows:
        with suppress(DecodeError):
            if row.associated_message_type == POLL_VOTE:
                choices[author(row)] = decode_vote(row.payload_data)
            elif is_poll_update(row):
                options |= decode_poll(row.payload_data).options
    return omit_empty(
        {
            "title": first.title,
            "options": [
                {
                    "text": text,
                    "voters": [voter.name for voter, chosen in choices.items() if option in chosen],
                }
                for option, text in options.items()
            ],
        }
    )
