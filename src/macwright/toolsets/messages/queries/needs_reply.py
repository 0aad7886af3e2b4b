"""Finding the conversations in which someone else spoke last."""

from collections.abc import Iterator, Mapping

from macwright.toolsets.messages.people.directory import Conversation
from macwright.toolsets.messages.people.kinds import is_automated, is_with_self
from macwright.toolsets.messages.results.content import is_unsent
from macwright.toolsets.messages.results.events import event_kind
from macwright.toolsets.messages.service import MessageHistory
from macwright.toolsets.messages.store.chats import LatestRow, latest_written
from macwright.toolsets.messages.store.messages import MessageRow, messages_by_id
from macwright.toolsets.messages.store.source import MessagesDb
from macwright.toolsets.messages.store.timeline import END, START, Position, Timeline

_BATCH = 4
_EVENTS_CHECKED = 10


class Unanswered:
    """The message that each conversation is waiting on.

    The user answers with a message, a tapback or a vote. Other people's tapbacks ask for no answer.
    """

    def __init__(self, history: MessageHistory) -> None:
        db = history.db
        latest = latest_written(db)
        rows = {row.id: row for row in messages_by_id(db, (row.id for row in latest.values()))}
        self._rows: dict[int, MessageRow] = {}
        waiting: dict[Conversation, LatestRow] = {}
        for conversation in history.directory.conversations:
            turns = []
            for chat in conversation.chats:
                newest = rows.get(latest[chat.id].id) if chat.id in latest else None
                if newest and (row := _last_turn(db, chat.id, newest)):
                    turns.append(LatestRow(True, row.date, row.id, chat.id))
                    self._rows[row.id] = row
            if not turns:
                continue
            last = max(turns)
            chat = history.directory.chats[last.chat_id]
            if self._rows[last.id].is_from_me or is_with_self(history.directory, chat):
                continue
            if not (conversation.is_group and _has_left_since(db, conversation, last)):
                waiting[conversation] = last
        self.by_conversation: Mapping[Conversation, LatestRow] = waiting

    def is_from_a_machine(self, conversation: Conversation) -> bool:
        """Whether it is from a short code or the like, or is a one-time code from someone who has no card."""
        if is_automated(conversation):
            return True
        if conversation.is_group or any(person.card_name for person in conversation.people):
            return False
        body = self._rows[self.by_conversation[conversation].id].decode_body()
        return any(span.detected == "one_time_code" for span in body.spans)


def _last_turn(db: MessagesDb, chat_id: int, newest: MessageRow) -> MessageRow | None:
    """A chat's latest row that is either something to answer or the user's answer."""
    withdrawn = set()
    for row in _newest_first(db, chat_id, newest):
        if row.item_type or row.is_scheduled or is_unsent(row) or (row.is_from_me and row.error):
            continue
        if not row.is_reaction:
            return row
        if not row.is_from_me:
            continue
        if row.is_withdrawal:
            withdrawn.add(row.target)
        elif row.target not in withdrawn:
            return row
    return None


def _has_left_since(db: MessagesDb, group: Conversation, last: LatestRow) -> bool:
    """Whether the user left the group after its last message, and so cannot answer."""
    timeline = Timeline(db, group.chat_ids)
    later = timeline.between(Position(last.date, last.id), END, _EVENTS_CHECKED, newest_first=True)
    rows = messages_by_id(db, (position.id for position in later))
    return any(row.is_from_me and row.item_type and event_kind(row) == "left" for row in rows)


def _newest_first(db: MessagesDb, chat_id: int, newest: MessageRow) -> Iterator[MessageRow]:
    yield newest
    timeline = Timeline(db, [chat_id])
    before = Position(newest.date, newest.id)
    while positions := timeline.between(START, before, _BATCH, newest_first=True):
        db.call.check()
        yield from messages_by_id(db, (position.id for position in positions))
        before = positions[-1]
