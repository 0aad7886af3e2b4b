"""Searching. The index only proposes: each row is checked as it stands now, so no hit is ever stale."""

import time
from collections.abc import Iterator
from itertools import islice
from typing import Literal

from macwright.core.cursors import make_cursor, read_cursor
from macwright.core.errors import ToolError
from macwright.core.results import Json, count_fitting
from macwright.toolsets.messages.index.index import Index
from macwright.toolsets.messages.index.query import Query, candidates
from macwright.toolsets.messages.index.searchable import Trait, fold, searchable_text, traits_of
from macwright.toolsets.messages.people.directory import Conversation
from macwright.toolsets.messages.people.lookup import find_sender
from macwright.toolsets.messages.results.message import describe
from macwright.toolsets.messages.results.reactions import is_poll_update
from macwright.toolsets.messages.service import History
from macwright.toolsets.messages.store.attachments import attachments_of
from macwright.toolsets.messages.store.dates import LATEST
from macwright.toolsets.messages.store.messages import MessageRow, chat_links, messages_by_id
from macwright.toolsets.messages.store.source import MessagesDb
from macwright.toolsets.messages.store.timeline import Position

Content = Literal["attachment", "link", "address", "phone_number", "date"]


def make_query(
    history: History,
    text: str,
    conversation: Conversation | None,
    sender: str | None,
    from_me: bool | None,
    dates: range,
    has: Content | None,
    cursor: str | None,
) -> Query:
    required, forbidden = Trait[has.upper()] if has else Trait(0), Trait.REACTION
    is_me = sender is not None and sender.lower() == "me"
    person = find_sender(history.directory, sender) if sender and not is_me else None
    if is_me or from_me:
        required |= Trait.FROM_ME
    # An outgoing row carries the handle of the person that it went to.
    if person or from_me is False:
        forbidden |= Trait.FROM_ME
    before = Position(dates.stop - 1, LATEST)
    return Query(
        fold(text) if text.strip() else b"",
        dates.start,
        min(before, Position(*read_cursor("search", cursor, 2)[0])) if cursor else before,
        int(required),
        int(forbidden),
        conversation.chat_ids if conversation else None,
        person.handle_ids if person else None,
    )


def matching_rows(
    index: Index, db: MessagesDb, query: Query, *, include_deleted: bool, batch_size: int
) -> Iterator[MessageRow]:
    """Newest first."""
    try:
        index.refresh(db)
    except ToolError as error:
        if error.code != "timeout":
            raise
        remedy = "Call again: what has been indexed is kept, and it carries on from there."
        raise ToolError("timeout", "The history is still being indexed.", remedy) from None
    proposed = candidates(index, db, query)
    while ids := [position.id for position in islice(proposed, batch_size)]:
        db.call.check()
        filed, attachments = chat_links(db, ids), attachments_of(db, ids)
        for row in messages_by_id(db, ids):
            content, filing = (row, row.decode_body(), attachments[row.id]), filed[row.id]
            if (
                (include_deleted or filing.deleted is None)
                and (query.chat_ids is None or not query.chat_ids.isdisjoint(filing.chat_ids))
                and query.allows(traits_of(*content))
                and query.needle in searchable_text(*content)
            ):
                yield row


def search(
    history: History, index: Index, query: Query, limit: int, max_chars: int, *, include_deleted: bool
) -> Json:
    matches = matching_rows(index, history.db, query, include_deleted=include_deleted, batch_size=limit + 1)
    rows = list(islice((row for row in matches if not is_poll_update(row)), limit + 1))
    found = describe(history, rows[:limit], name_chats=True, include_deleted=include_deleted)
    found = found[: count_fitting(found, max_chars)]
    if len(found) == len(rows):
        return {"messages": found}
    last = rows[len(found) - 1]
    return {"messages": found, "truncated": True, "cursor": make_cursor("search", (last.date, last.id))}


def refresh_index(index: Index, db: MessagesDb, *, rebuild: bool) -> Json:
    began = time.monotonic()
    upkeep = index.refresh(db, rebuild=rebuild)
    return {
        "indexed_messages": index.size,
        "index_bytes": index.shelf.size(),
        "path": str(index.shelf.folder),
        "scanned": upkeep.scanned,
        "added": upkeep.added,
        "updated": upkeep.updated,
        "removed": upkeep.removed,
        "rebuilt": rebuild,
        "seconds": round(time.monotonic() - began, 3),
    }
