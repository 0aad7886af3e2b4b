"""Describing the rows that record an event in a chat, such as a member leaving."""

from macwright.toolsets.messages.results.message_types import ChatEvent, ChatEventKind
from macwright.toolsets.messages.store.messages import MessageRow

_ANY_ACTION = None
# The kind and the sentence for each `item_type` and `group_action_type`.
_EVENTS: dict[tuple[int, int | None], tuple[ChatEventKind, str]] = {
    (1, 0): ("added", "{actor} added {other}"),
    (1, 1): ("removed", "{actor} removed {other}"),
    (2, _ANY_ACTION): ("renamed", "{actor} named the chat “{title}”"),
    (3, 0): ("left", "{actor} left the chat"),
    (3, 1): ("photo_set", "{actor} changed the group photo"),
    (3, 2): ("photo_removed", "{actor} removed the group photo"),
    (3, 4): ("background_set", "{actor} changed the background"),
    (3, 6): ("background_removed", "{actor} removed the background"),
    (4, _ANY_ACTION): ("location_shared", "{actor} started sharing location"),
    (5, _ANY_ACTION): ("audio_kept", "{actor} kept an audio message"),
    (6, _ANY_ACTION): ("call", "{actor} started FaceTime or SharePlay"),
}
_UNKNOWN: tuple[ChatEventKind, str] = ("unsupported", "{actor} did something that macwright does not know")


def event_kind(row: MessageRow) -> ChatEventKind:
    return describe_event(row, actor="", other="")["kind"]


def describe_event(row: MessageRow, actor: str, other: str) -> ChatEvent:
    """The event in a row. `actor` names who did it, and `other` who was added or removed."""
    key = row.item_type, row.group_action_type
    kind, sentence = _EVENTS.get(key) or _EVENTS.get((row.item_type, _ANY_ACTION), _UNKNOWN)
    added_themselves = row.handle_id != 0 and row.other_handle == row.handle_id and not row.is_from_me
    if kind == "added" and added_themselves:
        kind = "changed_number"
        sentence = "{actor} changed their number"
    elif kind == "renamed" and not row.group_title:
        sentence = "{actor} removed the chat's name"
    elif kind == "location_shared" and row.share_status:
        kind = "location_ended"
        sentence = "{actor} stopped sharing location"
    if kind in ("location_shared", "location_ended") and row.is_mine and row.other_handle:
        sentence += " with {other}"
    return {"kind": kind, "text": sentence.format(actor=actor, other=other, title=row.group_title)}
