"""Rows that record something happening in a chat, rather than something said."""

from macwright.core.results import Json
from macwright.toolsets.messages.store.messages import MessageRow

_ANY = None
# By item_type and group_action_type.
_EVENTS = {
    (1, 0): ("added", "{actor} added {other}"),
    (1, 1): ("removed", "{actor} removed {other}"),
    (2, _ANY): ("renamed", "{actor} named the chat “{title}”"),
    (3, 0): ("left", "{actor} left the chat"),
    (3, 1): ("photo_set", "{actor} changed the group photo"),
    (3, 2): ("photo_removed", "{actor} removed the group photo"),
    (3, 4): ("background_set", "{actor} changed the background"),
    (3, 6): ("background_removed", "{actor} removed the background"),
    (4, _ANY): ("location_shared", "{actor} started sharing location"),
    (5, _ANY): ("audio_kept", "{actor} kept an audio message"),
    (6, _ANY): ("call", "{actor} started FaceTime or SharePlay"),
}
_UNKNOWN = ("unsupported", "{actor} did something that macwright does not know")


def describe_event(row: MessageRow, actor: str, other: str) -> Json:
    key = row.item_type, row.group_action_type
    kind, sentence = _EVENTS.get(key) or _EVENTS.get((row.item_type, _ANY), _UNKNOWN)
    if kind == "added" and row.other_handle == row.handle_id != 0 and not row.is_from_me:
        kind, sentence = "changed_number", "{actor} changed their number"
    elif kind == "renamed" and not row.group_title:
        sentence = "{actor} removed the chat's name"
    elif kind == "location_shared" and row.share_status:
        kind, sentence = "location_ended", "{actor} stopped sharing location"
    return {"kind": kind, "text": sentence.format(actor=actor, other=other, title=row.group_title)}
