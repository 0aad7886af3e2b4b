"""The current state of a message's tapbacks or poll, from the rows that refer to it, oldest first."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from macwright.appdata.errors import DecodeError
from macwright.core.results import omit_empty
from macwright.toolsets.messages.decode.balloons import decode_poll, decode_vote
from macwright.toolsets.messages.people.directory import Person
from macwright.toolsets.messages.results.message_types import MessagePoll, PollOption, Tapback
from macwright.toolsets.messages.store.attachments import AttachmentRow
from macwright.toolsets.messages.store.messages import PLACED_STICKER, POLL_VOTE, MessageRow
from macwright.toolsets.messages.store.polls import is_poll_update

AuthorOf = Callable[[MessageRow], Person]


def current_tapbacks(
    rows: Sequence[MessageRow], author_of: AuthorOf, attachments: Mapping[int, Sequence[AttachmentRow]]
) -> list[Tapback]:
    """The tapbacks that have not been replaced or taken back."""
    # A person has one tapback on each part, but may place any number of stickers.
    latest: dict[object, MessageRow] = {}
    for row in rows:
        if row.associated_message_type == PLACED_STICKER:
            latest[row.id] = row
        elif row.tapback:
            latest[author_of(row), row.target[1]] = row

    tapbacks: list[Tapback] = []
    for row in latest.values():
        kind = row.tapback
        if kind and not row.is_withdrawal:
            stickers = attachments.get(row.id)
            tapback: Tapback = {
                "kind": kind,
                "emoji": row.associated_message_emoji,
                "sender": author_of(row).name,
                "part": row.target[1] or None,
                "attachment_id": stickers[0].id if stickers else None,
            }
            tapbacks.append(omit_empty(tapback))
    return tapbacks


def current_poll(poll_row: MessageRow, rows: Sequence[MessageRow], author_of: AuthorOf) -> MessagePoll:
    """The poll with all its options, and each voter's latest choice.

    Raises DecodeError if the poll itself is damaged. A damaged vote or update is skipped.
    """
    poll = decode_poll(poll_row.payload_data)
    option_texts = dict(poll.options)
    votes: dict[Person, list[str]] = {}
    for row in rows:
        with suppress(DecodeError):
            if row.associated_message_type == POLL_VOTE:
                votes[author_of(row)] = decode_vote(row.payload_data)
            elif is_poll_update(row):
                option_texts |= decode_poll(row.payload_data).options

    options: list[PollOption] = []
    for option_id, text in option_texts.items():
        voters = [voter.name for voter, chosen in votes.items() if option_id in chosen]
        options.append({"text": text, "voters": voters})
    return omit_empty(MessagePoll(title=poll.title, options=options))
