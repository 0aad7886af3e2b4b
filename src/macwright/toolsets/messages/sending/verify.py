"""Verifying a send by finding it in the database. A script that ends without an error proves nothing."""

import time
import unicodedata
from dataclasses import dataclass

from macwright.core.context import CallContext
from macwright.toolsets.messages.decode.balloons import LINK_BUNDLE
from macwright.toolsets.messages.people.directory import Conversation, Directory
from macwright.toolsets.messages.sending.outgoing import OutgoingContent, OutgoingText
from macwright.toolsets.messages.sending.route import Route
from macwright.toolsets.messages.service import MessageHistory, Messages
from macwright.toolsets.messages.store.attachments import attachments_of
from macwright.toolsets.messages.store.messages import MessageRow, chat_links, messages_where
from macwright.toolsets.messages.store.timeline import Position

_POLL_SECONDS = 0.1
_MAX_PARTS = 12


@dataclass(frozen=True)
class SendEvidence:
    """What the database shows of one send."""

    row: MessageRow | None = None
    """A new outgoing row with the right content, in the right chat."""
    chat_id: int | None = None
    orphan_row: MessageRow | None = None
    """An empty outgoing row in no chat, which is all that a failed group send leaves."""
    other_parts: tuple[MessageRow, ...] = ()
    """The further rows of a text whose links Messages split off."""

    @property
    def has_error(self) -> bool:
        return any(part.error for part in self._parts)

    @property
    def is_sent(self) -> bool:
        all_went_out = all(part.is_sent or part.is_delivered for part in self._parts)
        return self.row is not None and all_went_out and not self.has_error

    @property
    def _parts(self) -> tuple[MessageRow, ...]:
        return (self.row, *self.other_parts) if self.row else ()


def wait_for_evidence(
    messages: Messages, call: CallContext, route: Route, content: OutgoingContent, since: Position
) -> SendEvidence:
    """Poll until the send shows as sent or failed, or `messages_confirm_seconds` have passed."""
    deadline = time.monotonic() + call.clamp(messages.settings.messages_confirm_seconds)
    while True:
        with messages.history(call) as history:
            evidence = _find_evidence(history, route, content, since)
        if evidence.is_sent or evidence.has_error or time.monotonic() >= deadline:
            return evidence
        call.sleep(_POLL_SECONDS)


def _find_evidence(
    history: MessageHistory, route: Route, content: OutgoingContent, since: Position
) -> SendEvidence:
    db = history.db
    # The plus sign keeps SQLite from walking an index of everything ever sent.
    rows = messages_where(db, "ROWID > ? AND +is_from_me ORDER BY ROWID", since.id)
    # iCloud may back-fill an old message with the same words at this very moment.
    rows = [row for row in rows if not (row.is_reaction or row.item_type or 0 < row.date < since.date)]
    links = chat_links(db, (row.id for row in rows))
    attachments = attachments_of(db, (row.id for row in rows))
    orphan_row = None
    in_chat: list[MessageRow] = []
    for row in rows:
        text = _normalise_text(row.decode_body().text)
        file_names = [attachment.name for attachment in attachments[row.id]]
        chat_ids = links[row.id].chat_ids
        if not (text or file_names or chat_ids) and (row.service == "SMS" or not row.is_sent):
            orphan_row = row
        conversations = filter(None, map(history.directory.conversation_of, chat_ids))
        destinations = [each for each in conversations if _is_destination(history.directory, each, route)]
        if not destinations:
            continue
        if _has_content(text, file_names, content):
            return SendEvidence(row, destinations[0].id)
        in_chat.append(row)
        if isinstance(content, OutgoingText) and (parts := _split_parts(in_chat, content.body)):
            # `row` has an error only if every part does, because only then did nothing go out.
            first, *others = sorted(parts, key=lambda part: (bool(part.error), _is_link(part)))
            return SendEvidence(first, destinations[0].id, other_parts=tuple(others))
    return SendEvidence(orphan_row=orphan_row)


def _split_parts(rows: list[MessageRow], body: str) -> list[MessageRow]:
    """The last few rows, if they are this text with its links split off into rows of their own."""
    for count in range(2, min(len(rows), _MAX_PARTS) + 1):
        parts = rows[-count:]
        links = [_normalise_text(part.decode_body().text) for part in parts if _is_link(part)]
        texts = [part.decode_body().text for part in parts if not _is_link(part)]
        if links and _without_links(body, links) == _normalise_text("".join(texts)).replace(" ", ""):
            return parts
    return []


def _without_links(body: str, links: list[str]) -> str | None:
    """The text without these links or any white space. None if it lacks one of them."""
    rest = _normalise_text(body)
    for link in sorted(links, key=len, reverse=True):
        # The link's row may have a final slash that was not typed.
        typed = link if link in rest else link.removesuffix("/")
        if not typed or typed not in rest:
            return None
        rest = rest.replace(typed, "", 1)
    return rest.replace(" ", "")


def _is_link(row: MessageRow) -> bool:
    return row.balloon_bundle_id == LINK_BUNDLE


def _has_content(normalised_text: str, file_names: list[str], content: OutgoingContent) -> bool:
    if isinstance(content, OutgoingText):
        return normalised_text == _normalise_text(content.body)
    # Messages may convert a picture, and so change its extension.
    return _without_extension(content.path.name) in map(_without_extension, file_names)


def _is_destination(directory: Directory, conversation: Conversation, route: Route) -> bool:
    if route.chat is not None and route.chat.id in conversation.chat_ids:
        return True
    if route.is_group or conversation.is_group:
        return False
    # Messages may put it in another chat with the same person, or in one that it has only just made.
    return directory.person_at(route.recipients[0]) in conversation.people


def _without_extension(file_name: str) -> str:
    return _normalise_text(file_name).rsplit(".", 1)[0]


def _normalise_text(text: str) -> str:
    """The text in Unicode NFC, with each run of white space as one space."""
    return " ".join(unicodedata.normalize("NFC", text).split())
