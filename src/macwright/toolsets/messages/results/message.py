"""From rows to messages as a person sees them: with their tapbacks, votes and replies on them."""

from collections.abc import Sequence

from macwright.appdata.errors import DecodeError
from macwright.core.results import Json, omit_empty
from macwright.core.text import one_line
from macwright.toolsets.messages.decode.balloons import is_poll
from macwright.toolsets.messages.decode.body import PLACEHOLDER
from macwright.toolsets.messages.people.directory import Person
from macwright.toolsets.messages.results.content import describe_content, show_date, shown_text
from macwright.toolsets.messages.results.events import describe_event
from macwright.toolsets.messages.results.reactions import current_poll, current_tapbacks, is_poll_update
from macwright.toolsets.messages.service import History
from macwright.toolsets.messages.store import messages
from macwright.toolsets.messages.store.attachments import attachments_of
from macwright.toolsets.messages.store.messages import POLL_VOTE, MessageRow

ME = Person("Me", ())
_UNKNOWN = Person("Unknown", ())
_SCHEDULED = 2
_MAX_PARTS = 100


def without_folded(history: History, rows: Sequence[MessageRow]) -> list[MessageRow]:
    """Drop the rows that show on another message. One whose target is gone stays, or it would be lost."""
    folded = {row.id: row.target[0] for row in rows if row.is_reaction or is_poll_update(row)}
    targets = messages.messages_by_guid(history.db, folded.values())
    return [row for row in rows if folded.get(row.id) not in targets]


def describe(
    history: History, rows: Sequence[MessageRow], *, name_chats: bool, include_deleted: bool = False
) -> list[Json]:
    page = _Page(history, rows, include_deleted)
    return [page.describe(row, name_chats) for row in rows]


def summarise(message: Json, limit: int) -> str:
    """One line that stands for a described message."""
    if said := message.get("text") or message.get("subject") or message.get("transcript"):
        return one_line(said, limit)
    if target := message.get("reaction", {}).get("to"):
        reaction = message["reaction"]
        verb = ("removed " if "removed" in reaction else "") + reaction.get("emoji", reaction["kind"])
        return one_line(f"[{verb}] {target.get('text', '')}", limit)
    titles = (message.get(part, {}).get(key) for part, key in (("event", "text"), ("card", "title")))
    kinds = (
        kind for kind in ("unsent", "poll", "attachments", "card", "reaction", "damaged") if kind in message
    )
    return one_line(next(filter(None, titles), None) or f"[{next(kinds, 'empty').removesuffix('s')}]", limit)


class _Page:
    """Everything that a batch of rows refers to, fetched in a few queries rather than some for each."""

    def __init__(self, history: History, rows: Sequence[MessageRow], include_deleted: bool) -> None:
        db, self._directory = history.db, history.directory
        self._include_deleted = include_deleted
        self._bodies = {row.id: row.decode_body() for row in rows}
        self._referring = messages.rows_referring_to(db, {row.guid: self._part_count(row) for row in rows})
        referring = [row for found in self._referring.values() for row in found]
        # Votes may go to an update rather than to the poll itself.
        self._referring |= messages.rows_referring_to(
            db, {row.guid: 1 for row in referring if is_poll_update(row)}
        )
        wanted = (row.target[0] if row.is_reaction else row.thread_originator_guid for row in rows)
        self._targets = messages.messages_by_guid(db, filter(None, wanted))
        self._replies = messages.replies_to(db, (row.guid for row in rows))
        related = [row.id for row in (*referring, *self._targets.values())]
        self._filings = messages.chat_links(db, {*self._bodies, *related}.union(*self._replies.values()))
        stickers = (row.id for row in referring if row.tapback == "sticker")
        self._attachments = attachments_of(db, {*self._bodies, *stickers})
        self._deleted_parts = messages.deleted_parts(db, self._bodies) if include_deleted else {}

    def describe(self, row: MessageRow, name_chat: bool) -> Json:
        message: Json = {"id": row.id}
        filing = self._filings[row.id]
        if name_chat and filing.chat_ids and (chat := self._directory.conversation_of(filing.chat_ids[0])):
            message |= {"chat_id": chat.id, "chat": chat.name}
        author = self._author(row)
        message |= {"date": show_date(row.date), "is_from_me": bool(row.is_from_me), "sender": author.name}
        if author.card_name and author.addresses:
            message["handle"] = self._directory.handles[row.handle_id].address
        if row.service:
            message["service"] = row.service
        if row.item_type:
            other = self._directory.person_with(row.other_handle)
            return {**message, "event": describe_event(row, author.name, other.name if other else "someone")}
        if row.is_reaction:
            message["reaction"] = self._reaction(row)
        if "to" not in message.get("reaction", ()):
            message |= describe_content(row, self._bodies[row.id], self._attachments[row.id], self._directory)
        return message | self._responses(row) | self._state(row)

    def _author(self, row: MessageRow) -> Person:
        return ME if row.is_from_me else self._directory.person_with(row.handle_id) or _UNKNOWN

    def _part_count(self, row: MessageRow) -> int:
        """At least as many as the row has, or had before a part was unsent."""
        spare = 8 if row.date_edited or row.date_retracted else 0
        return min(
            _MAX_PARTS, 1 + 2 * self._bodies[row.id].text.count(PLACEHOLDER) + spare + bool(row.subject)
        )

    def _is_visible(self, message_id: int) -> bool:
        return self._include_deleted or self._filings[message_id].deleted is None

    def _quote(self, guid: str) -> Json:
        target = self._targets.get(guid)
        if target is None or not self._is_visible(target.id):
            return {"missing": True}
        text = one_line(shown_text(target.decode_body().text), 80)
        return omit_empty({"id": target.id, "sender": self._author(target).name, "text": text})

    def _reaction(self, row: MessageRow) -> Json:
        target = self._quote(row.target[0])
        return omit_empty(
            {
                "kind": "vote" if row.associated_message_type == POLL_VOTE else row.tapback or "reacted",
                "emoji": row.associated_message_emoji,
                "removed": row.is_withdrawal,
                "to": None if "missing" in target else target,
            }
        )

    def _responses(self, row: MessageRow) -> Json:
        found: Json = {}
        referring = [other for other in self._referring.get(row.guid, ()) if self._is_visible(other.id)]
        if is_poll(row.balloon_bundle_id) and not row.is_reaction:
            later = [vote for update in referring for vote in self._referring.get(update.guid, ())]
            in_order = sorted([*referring, *later], key=lambda other: (other.date, other.id))
            try:
                found["poll"] = current_poll(row, in_order, self._author)
            except DecodeError:
                found["damaged"] = True
        if referring and (tapbacks := current_tapbacks(referring, self._author, self._attachments)):
            found["tapbacks"] = tapbacks
        if row.thread_originator_guid and not row.is_reaction:
            found["reply_to"] = self._quote(row.thread_originator_guid)
        if row.guid in self._replies and (replies := sum(map(self._is_visible, self._replies[row.guid]))):
            found["replies"] = replies
        return found

    def _state(self, row: MessageRow) -> Json:
        state: Json = {}
        if row.is_from_me and row.error:
            state["send_error"] = row.error
        if not row.is_from_me and not row.is_read and not row.is_reaction:
            state["unread"] = True
        if row.schedule_type == _SCHEDULED and not row.is_sent:
            state["scheduled"] = True
        if (deleted := self._filings[row.id].deleted) is not None:
            state["deleted"] = show_date(deleted) or True
        if parts := self._deleted_parts.get(row.id):
            state["deleted_parts"] = [{"part": part, "text": shown_text(text)} for part, text in parts]
        return state
