"""Searching messages.

The index only suggests candidates. Each is checked against its row as it is now, so no hit is ever stale.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Literal

from macwright.core.cursors import make_cursor, read_cursor
from macwright.core.errors import ToolError
from macwright.core.results import count_fitting
from macwright.core.time_range import TimeRange
from macwright.toolsets.messages.index.index import Index
from macwright.toolsets.messages.index.query import Query, candidates
from macwright.toolsets.messages.index.searchable import Trait, fold, searchable_text, traits_of
from macwright.toolsets.messages.people.directory import Conversation
from macwright.toolsets.messages.people.lookup import find_sender
from macwright.toolsets.messages.results.message import describe_messages
from macwright.toolsets.messages.results.reactions import is_poll_update
from macwright.toolsets.messages.results.tool_types import IndexReport, MessageSearchPage
from macwright.toolsets.messages.service import MessageHistory
from macwright.toolsets.messages.store.attachments import AttachmentRow, attachments_of
from macwright.toolsets.messages.store.dates import LATEST, between
from macwright.toolsets.messages.store.messages import MessageRow, chat_links, messages_by_id
from macwright.toolsets.messages.store.source import MessagesDb
from macwright.toolsets.messages.store.timeline import Position

ContentKind = Literal["attachment", "link", "address", "phone_number", "date"]


def dates_in_cursor(cursor: str | None) -> TimeRange:
    """The dates that the first page used. `24h` would have moved on since."""
    return TimeRange.from_bytes(read_cursor("search", cursor, 2)[1] if cursor else b"")


def make_query(
    history: MessageHistory,
    text: str,
    conversation: Conversation | None,
    sender: str | None,
    from_me: bool | None,
    dates: TimeRange,
    has: ContentKind | None,
    cursor: str | None,
) -> Query:
    """Turn the arguments of `messages_search` into a query for the index."""
    required = Trait[has.upper()] if has else Trait(0)
    forbidden = Trait.REACTION
    sender_is_me = sender is not None and sender.lower() == "me"
    if sender_is_me or from_me:
        required |= Trait.FROM_ME
    if from_me is False:
        forbidden |= Trait.FROM_ME
    handle_ids = None
    if sender and not sender_is_me:
        handle_ids = find_sender(history.directory, sender).handle_ids
        forbidden |= Trait.FROM_ME  # An outgoing row carries its recipient's handle.

    stored = between(dates.after, dates.before)
    before = Position(stored.stop - 1, LATEST)
    if cursor:
        last_shown, _ = read_cursor("search", cursor, 2)
        before = min(before, Position(*last_shown))
    return Query(
        fold(text) if text.strip() else b"",
        stored.start,
        before,
        required=int(required),
        forbidden=int(forbidden),
        chat_ids=conversation.chat_ids if conversation else None,
        handle_ids=handle_ids,
    )


def search(
    history: MessageHistory,
    index: Index,
    query: Query,
    dates: TimeRange,
    limit: int,
    max_chars: int,
    *,
    include_deleted: bool,
) -> MessageSearchPage:
    # One more than the limit tells whether there is another page.
    matches = matching_rows(index, history.db, query, include_deleted=include_deleted, batch_size=limit + 1)
    rows = list(islice((row for row in matches if not is_poll_update(row)), limit + 1))
    messages = describe_messages(history, rows[:limit], name_chats=True, include_deleted=include_deleted)
    messages = messages[: count_fitting(messages, max_chars)]
    if len(messages) == len(rows):
        return dates.add_to(MessageSearchPage(messages=messages))
    last = rows[len(messages) - 1]
    cursor = make_cursor("search", (last.date, last.id), dates.to_bytes())
    return dates.add_to(MessageSearchPage(messages=messages, truncated=True, cursor=cursor))


def matching_rows(
    index: Index, db: MessagesDb, query: Query, *, include_deleted: bool, batch_size: int
) -> Iterator[MessageRow]:
    """Bring the index up to date, and yield the rows that match, newest first."""
    with _explaining_timeout("Call again"):
        index.refresh(db)
    positions = candidates(index, db, query)
    while ids := [position.id for position in islice(positions, batch_size)]:
        db.call.check()
        links = chat_links(db, ids)
        attachments = attachments_of(db, ids)
        for row in messages_by_id(db, ids):
            is_visible = include_deleted or links[row.id].deleted is None
            is_in_chat = query.chat_ids is None or not query.chat_ids.isdisjoint(links[row.id].chat_ids)
            if is_visible and is_in_chat and _content_matches(query, row, attachments[row.id]):
                yield row


def refresh_index(index: Index, db: MessagesDb, *, rebuild: bool) -> IndexReport:
    started = time.monotonic()
    with _explaining_timeout("Call again without `rebuild`"):
        stats = index.refresh(db, rebuild=rebuild)
    return {
        "indexed_messages": index.size,
        "index_bytes": index.disk_cache.size(),
        "path": str(index.disk_cache.folder),
        "scanned": stats.scanned,
        "added": stats.added,
        "updated": stats.updated,
        "removed": stats.removed,
        "rebuilt": rebuild,
        "seconds": round(time.monotonic() - started, 3),
    }


@contextmanager
def _explaining_timeout(how_to_continue: str) -> Iterator[None]:
    try:
        yield
    except ToolError as error:
        if error.code != "timeout":
            raise
        remedy = f"{how_to_continue}: what has been indexed is kept, and it carries on from there."
        raise ToolError("timeout", "The history is still being indexed.", remedy) from None


def _content_matches(query: Query, row: MessageRow, attachments: list[AttachmentRow]) -> bool:
    body = row.decode_body()
    if not query.allows(traits_of(row, body, attachments)):
        return False
    return query.needle in searchable_text(row, body, attachments)
