"""Telling apart the rows that make up a poll."""

from macwright.toolsets.messages.decode.balloons import is_poll
from macwright.toolsets.messages.store.messages import POLL_VOTE, MessageRow


def is_poll_update(row: MessageRow) -> bool:
    """Whether the row adds an option to a poll. It repeats the whole poll, and refers to the first."""
    refers_back = row.target[0] not in ("", row.guid)
    return is_poll(row.balloon_bundle_id) and refers_back and row.associated_message_type != POLL_VOTE
