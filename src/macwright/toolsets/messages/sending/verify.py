"""Finding a send in the database. A script that ends cleanly proves nothing."""

import time
import unicodedata
from dataclasses import dataclass

from macwright.core.context import CallContext
from macwright.toolsets.messages.sending.outgoing import File, Text
from macwright.toolsets.messages.sending.route import Route
from macwright.toolsets.messages.service import History, Messages
from macwright.toolsets.messages.store.attachments import attachments_of
from macwright.toolsets.messages.store.messages import MessageRow, chat_links, messages_where
from macwright.toolsets.messages.store.timeline import Position

_POLL_SECONDS = 0.1


@dataclass(frozen=True)
class Evidence:
    row: MessageRow | None = None
    chat_id: int | None = None
    stray: MessageRow | None = None
    """An empty outgoing row in no chat, which is all that a failed group send leaves."""

    @property
    def is_sent(self) -> bool:
        return self.row is not None and not self.row.error and bool(self.row.is_sent or self.row.is_delivered)


def await_evidence(
    library: Messages, call: CallContext, route: Route, content: Text | File, since: Position
) -> Evidence:
    deadline = time.monotonic() + library.settings.messages_confirm_seconds
    while True:
        with library.history(call) as history:
            evidence = _look(history, route, content, since)
        if evidence.is_sent or (evidence.row and evidence.row.error) or time.monotonic() >= deadline:
            return evidence
        call.sleep(_POLL_SECONDS)


def _look(history: History, route: Route, content: Text | File, since: Position) -> Evidence:
    db, directory = history.db, history.directory
    # The plus sign keeps SQLite from walking an index of everything ever sent.
    rows = messages_where(db, "ROWID > ? AND +is_from_me ORDER BY ROWID", since.id)
    # iCloud may back-fill an old message with the same words at this very moment.
    rows = [row for row in rows if not (row.is_reaction or row.item_type or 0 < row.date < since.date)]
    filed, attachments = (
        chat_links(db, (row.id for row in rows)),
        attachments_of(db, (row.id for row in rows)),
    )
    stray = None
    for row in rows:
        said, names = (
            _comparable(row.decode_body().text),
            [_comparable(each.name) for each in attachments[row.id]],
        )
        if not (said or names or filed[row.id].chat_ids) and (row.service == "SMS" or not row.is_sent):
            stray = row
        if not (
            said == _comparable(content.body) if isinstance(content, Text) else _is_named(content, names)
        ):
            continue
        # Messages may file it under a sibling chat, or under one that it has only just made.
        for found in filter(None, map(directory.conversation_of, filed[row.id].chat_ids)):
            is_same_chat = route.chat is not None and route.chat.id in found.chat_ids
            is_same_person = not route.is_group and not found.is_group
            if is_same_chat or (is_same_person and directory.person_at(route.recipients[0]) in found.people):
                return Evidence(row, found.id)
    return Evidence(stray=stray)


def _is_named(file: File, names: list[str]) -> bool:
    # Messages may convert a picture, and so change its extension.
    return any(name.rsplit(".", 1)[0] == _comparable(file.path.name).rsplit(".", 1)[0] for name in names)


def _comparable(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())
