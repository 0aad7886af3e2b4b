"""Building messages from rows, as the app shows them: each with its tapbacks, votes and replies."""

from collections.abc import Sequence

from macwright.appdata.errors import DecodeError
from macwright.core.results import omit_empty
from macwright.core.text import one_line
from macwright.toolsets.messages.decode.balloons import is_poll
from macwright.toolsets.messages.decode.body import PLACEHOLDER
from macwright.toolsets.messages.people.directory import Person
from macwright.toolsets.messages.people.kinds import is_with_self
from macwright.toolsets.messages.results.content import add_content, format_date, without_placeholders
from macwright.toolsets.messages.results.events import describe_event
from macwright.toolsets.messages.results.message_types import AppleMessage, MessageReaction, QuotedMessage
from macwright.toolsets.messages.results.reactions import current_poll, current_tapbacks
from macwright.toolsets.messages.service import MessageHistory
from macwright.toolsets.messages.store.attachments import attachments_of, unlinked_attachments
from macwright.toolsets.messages.store.messages import (
    POLL_VOTE,
    MessageRow,
    chat_links,
    deleted_parts,
    messages_by_guid,
    replies_to,
    rows_referring_to,
)
from macwright.toolsets.messages.store.polls import is_poll_update
from macwright.toolsets.messages.store.split_messages import captions_after, links_after, texts_before

_ME = Person("Me", ())
_UNKNOWN = Person("Unknown", ())
_MAX_PARTS = 100
_UNSENT_PARTS_ALLOWED_FOR = 8
_QUOTE_CHARS = 80
_TEXTLESS_PREVIEWS = {
    "unsent": "[unsent]",
    "poll": "[poll]",
    "attachments": "[attachment]",
    "card": "[card]",
    "reaction": "[reaction]",
    "damaged": "[damaged]",
}


def standalone_rows(history: MessageHistory, rows: Sequence[MessageRow]) -> list[MessageRow]:
    """Drop the tapbacks, votes, poll updates and split-off links that are shown on another message.

    One whose target is gone stays, or it would be shown nowhere.
    """
    target_guids = {row.id: row.target[0] for row in rows if row.is_reaction or is_poll_update(row)}
    targets = messages_by_guid(history.db, target_guids.values())
    split_off = texts_before(history.db, rows)
    return [row for row in rows if target_guids.get(row.id) not in targets and row.id not in split_off]


def describe_messages(
    history: MessageHistory, rows: Sequence[MessageRow], *, name_chats: bool, include_deleted: bool = False
) -> list[AppleMessage]:
    """One message for each row, in order. `name_chats` adds `chat_id` and `chat` to each.

    A text and the link that was split off it are one message, which either row gives.
    """
    texts = texts_before(history.db, rows)
    rows = [texts.get(row.id, row) for row in rows]
    links = links_after(history.db, rows)
    builder = _MessageBuilder(history, [*rows, *links.values()], include_deleted)
    messages = [builder.build(row, name_chats) for row in rows]
    for message in messages:
        if link := links.get(message["id"]):
            _add_link(message, builder.build(link, name_chat=False))
    return messages


def preview_text(message: AppleMessage) -> str:
    """What a message says or, if it has no text, what it holds."""
    if text := message.get("text") or message.get("subject") or message.get("transcript"):
        return text
    reaction = message.get("reaction")
    if reaction and (target := reaction.get("to")):
        label = reaction.get("emoji") or reaction["kind"]
        if "removed" in reaction:
            label = f"removed {label}"
        return f"[{label}] {target.get('text', '')}"
    if "event" in message:
        return message["event"]["text"]
    if "card" in message and (title := message["card"].get("title")):
        return title
    return next((preview for field, preview in _TEXTLESS_PREVIEWS.items() if field in message), "[empty]")


def _add_link(message: AppleMessage, link: AppleMessage) -> None:
    message["link_id"] = link["id"]
    text = message.get("text", "")
    url = link.get("text", "")
    if url.removesuffix("/") not in text:
        message["text"] = f"{text}\n{url}" if text else url
    if "links" in link:
        message["links"] = list(dict.fromkeys([*message.get("links", ()), *link["links"]]))
    if "card" in link:
        message["card"] = link["card"]
    if "attachments" in link:
        message["attachments"] = [*message.get("attachments", ()), *link["attachments"]]
    if "tapbacks" in link:
        message["tapbacks"] = [*message.get("tapbacks", ()), *link["tapbacks"]]
    if "replies" in link:
        message["replies"] = message.get("replies", 0) + link["replies"]
    if "unread" in link:
        message["unread"] = True
    if "damaged" in link:
        message["damaged"] = True


class _MessageBuilder:
    """Builds the messages for a batch of rows. All that they refer to is fetched first, in a few queries."""

    def __init__(self, history: MessageHistory, rows: Sequence[MessageRow], include_deleted: bool) -> None:
        db = history.db
        self._directory = history.directory
        self._include_deleted = include_deleted
        self._bodies = {row.id: row.decode_body() for row in rows}

        self._referring = rows_referring_to(db, {row.guid: self._max_part_count(row) for row in rows})
        referring = [row for found in self._referring.values() for row in found]
        # Votes may go to an update rather than to the poll itself.
        self._referring |= rows_referring_to(db, {row.guid: 1 for row in referring if is_poll_update(row)})

        quoted_guids = (row.target[0] if row.is_reaction else row.thread_originator_guid for row in rows)
        self._quoted = messages_by_guid(db, filter(None, quoted_guids))
        self._replies = replies_to(db, (row.guid for row in rows))

        related_ids = [row.id for row in (*referring, *self._quoted.values())]
        self._links = chat_links(db, {*self._bodies, *related_ids}.union(*self._replies.values()))
        sticker_ids = (row.id for row in referring if row.tapback == "sticker")
        self._attachments = attachments_of(db, {*self._bodies, *sticker_ids})
        for row_id, body in self._bodies.items():
            if body.spans:
                self._attachments[row_id] += unlinked_attachments(db, body, self._attachments[row_id])
        self._captions = captions_after(db, rows)
        self._deleted_parts = deleted_parts(db, self._bodies) if include_deleted else {}

    def build(self, row: MessageRow, name_chat: bool) -> AppleMessage:
        author = self._author_of(row)
        message = self._header(row, author, name_chat)
        if row.item_type:
            other = self._directory.person_with(row.other_handle)
            message["event"] = describe_event(row, author.name, other.name if other else "someone")
            return message
        if row.is_reaction:
            message["reaction"] = self._reaction(row)
        # A reaction's text only quotes its target, so it is shown only when the target is gone.
        if "to" not in message.get("reaction", ()):
            add_content(message, row, self._bodies[row.id], self._attachments[row.id], self._directory)
        self._add_responses(message, row)
        self._add_status(message, row)
        return message

    def _header(self, row: MessageRow, author: Person, name_chat: bool) -> AppleMessage:
        """The fields that say where, when and from whom."""
        chat_ids = self._links[row.id].chat_ids
        date = format_date(row.date)
        is_from_me = row.is_mine
        message: AppleMessage
        if name_chat and chat_ids and (chat := self._directory.conversation_of(chat_ids[0])):
            message = {
                "id": row.id,
                "chat_id": chat.id,
                "chat": chat.name,
                "date": date,
                "is_from_me": is_from_me,
                "sender": author.name,
            }
        else:
            message = {"id": row.id, "date": date, "is_from_me": is_from_me, "sender": author.name}
        if author.card_name and author.addresses:
            message["handle"] = self._directory.handles[row.handle_id].address
        if row.service:
            message["service"] = row.service
        if chat_ids and (chat_row := self._directory.chats.get(chat_ids[0])):
            if folder := chat_row.filed_as:
                message["filed_as"] = folder
            if not is_from_me and is_with_self(self._directory, chat_row):
                message["echo"] = True
        return message

    def _author_of(self, row: MessageRow) -> Person:
        if row.is_mine:
            return _ME
        return self._directory.person_with(row.handle_id) or _UNKNOWN

    def _max_part_count(self, row: MessageRow) -> int:
        """An upper bound on how many parts the row has, or had before one was unsent."""
        # Each attachment is a part, and so is any text before, between or after them.
        count = 1 + 2 * self._bodies[row.id].text.count(PLACEHOLDER)
        if row.subject:
            count += 1
        if row.date_edited or row.date_retracted:
            count += _UNSENT_PARTS_ALLOWED_FOR
        return min(_MAX_PARTS, count)

    def _is_visible(self, message_id: int) -> bool:
        return self._include_deleted or self._links[message_id].deleted is None

    def _quote(self, guid: str) -> QuotedMessage | None:
        quoted = self._quoted.get(guid)
        if quoted is None or not self._is_visible(quoted.id):
            return None
        text = one_line(without_placeholders(quoted.decode_body().text), _QUOTE_CHARS)
        quote: QuotedMessage = {"id": quoted.id, "sender": self._author_of(quoted).name, "text": text}
        return omit_empty(quote)

    def _reaction(self, row: MessageRow) -> MessageReaction:
        is_vote = row.associated_message_type == POLL_VOTE
        fields: MessageReaction = {
            "kind": "vote" if is_vote else (row.tapback or "reacted"),
            "emoji": row.associated_message_emoji,
            "removed": row.is_withdrawal,
            "to": self._quote(row.target[0]),
        }
        return omit_empty(fields)

    def _add_responses(self, message: AppleMessage, row: MessageRow) -> None:
        """Add what comes from other rows: votes, tapbacks and the reply thread."""
        referring = [other for other in self._referring.get(row.guid, ()) if self._is_visible(other.id)]
        if is_poll(row.balloon_bundle_id) and not row.is_reaction:
            self._add_poll(message, row, referring)
        if referring and (tapbacks := current_tapbacks(referring, self._author_of, self._attachments)):
            message["tapbacks"] = tapbacks
        if row.thread_originator_guid and not row.is_reaction:
            message["reply_to"] = self._quote(row.thread_originator_guid) or {"missing": True}
        if row.guid in self._replies and (replies := sum(map(self._is_visible, self._replies[row.guid]))):
            message["replies"] = replies

    def _add_poll(self, message: AppleMessage, row: MessageRow, referring: list[MessageRow]) -> None:
        votes_on_updates = [vote for update in referring for vote in self._referring.get(update.guid, ())]
        oldest_first = sorted([*referring, *votes_on_updates], key=lambda other: (other.date, other.id))
        try:
            message["poll"] = current_poll(row, oldest_first, self._author_of)
        except DecodeError:
            message["damaged"] = True
            return
        if "title" not in message["poll"] and (caption := self._captions.get(row.id)):
            message["poll"]["title"] = without_placeholders(caption.decode_body().text)

    def _add_status(self, message: AppleMessage, row: MessageRow) -> None:
        if row.is_from_me and row.error:
            message["send_error"] = row.error
        if not row.is_from_me and not row.is_read and not row.is_reaction:
            message["unread"] = True
        if row.is_scheduled:
            message["scheduled"] = True
        date_deleted = self._links[row.id].deleted
        if date_deleted is not None:
            message["deleted"] = format_date(date_deleted) or True
        if parts := self._deleted_parts.get(row.id):
            message["deleted_parts"] = [
                {"part": part, "text": without_placeholders(text)} for part, text in parts
            ]
