"""Searching what the user has not read. The database has an index of that, so ours is not needed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal

from macwright.appdata.words.query import Words, parse_words
from macwright.core.time_range import TimeRange
from macwright.toolsets.messages.index.query import Filters, Query
from macwright.toolsets.messages.queries.matches import once_each, rows_that_match
from macwright.toolsets.messages.queries.search import (
    fill_page,
    make_query,
    position_in_cursor,
    say_words_finds_more,
)
from macwright.toolsets.messages.results.message import describe_messages
from macwright.toolsets.messages.results.message_types import AppleMessage
from macwright.toolsets.messages.results.tool_types import MessageSearchPage
from macwright.toolsets.messages.service import MessageHistory
from macwright.toolsets.messages.store.chats import UnreadRow, deleted_unread_rows, unread_rows
from macwright.toolsets.messages.store.messages import MessageRow, messages_by_id
from macwright.toolsets.messages.store.source import MessagesDb

_BATCH = 500
_SHORTENED_CHARS = 400
_LONG_FIELDS: tuple[Literal["text", "transcript"], ...] = ("text", "transcript")
_ONLY_UNREAD = "Only unread messages were searched. Leave out `unread` to search them all."


def search_unread(
    history: MessageHistory,
    filters: Filters,
    dates: TimeRange,
    *,
    text: str,
    words: Words,
    cursor: str | None,
    limit: int,
    max_chars: int,
    include_junk: bool,
    shorten_texts: bool,
) -> MessageSearchPage:
    """A page of the unread messages that match, newest first."""
    db = history.db
    query = make_query(text, words)
    all_unread = _unread_within(history, filters)
    unread = _matching(db, all_unread, query, filters)

    left_out: Counter[str] = Counter()
    is_named = filters.chat_ids is not None or filters.handle_ids is not None
    if not include_junk and not is_named:
        chats = history.directory.chats
        folders = {chat_id: chats[chat_id].filed_as for chat_id in {row.chat_id for row in unread}}
        left_out.update(folder for row in unread if (folder := folders[row.chat_id]))
        unread = [row for row in unread if not folders[row.chat_id]]

    page = dates.add_to(MessageSearchPage(messages=[], total=len(unread)))
    if left_out:
        page["left_out"] = dict(left_out)
    as_words = parse_words(text)
    if as_words.required and any(_hits(db, all_unread, query.missed_by_literal(as_words), filters)):
        say_words_finds_more(page)
    elif not unread and query != Query():
        page["note"] = _ONLY_UNREAD
    before = position_in_cursor(cursor)
    rest = [row.id for row in unread if (row.date, row.id) < before]
    rows = messages_by_id(db, rest[: limit + 1])
    messages = describe_messages(
        history, rows[:limit], name_chats=True, include_deleted=filters.include_deleted
    )
    if shorten_texts:
        for message in messages:
            _shorten(message)
    return fill_page(page, messages, rows, dates, max_chars)


def _unread_within(history: MessageHistory, filters: Filters) -> list[UnreadRow]:
    """The unread rows of the chats, senders and dates that the filters name, each once, newest first."""
    rows = unread_rows(history.db)
    if filters.include_deleted:
        rows = sorted([*rows, *deleted_unread_rows(history.db)], reverse=True)
    chat_ids = history.directory.chats if filters.chat_ids is None else filters.chat_ids
    by_id = {
        row.id: row
        for row in rows
        if row.chat_id in chat_ids
        and filters.oldest <= row.date <= filters.before.date
        and (filters.handle_ids is None or row.handle_id in filters.handle_ids)
    }
    return list(by_id.values())


def _matching(db: MessagesDb, unread: Sequence[UnreadRow], query: Query, filters: Filters) -> list[UnreadRow]:
    in_doubt = unread
    if query == Query() and not filters.required:
        in_doubt = [row for row in unread if row.is_bubble]  # Only these can be part of another message.
    ruled_out = {row.id for row in in_doubt} - {row.id for row in _hits(db, in_doubt, query, filters)}
    return [row for row in unread if row.id not in ruled_out]


def _hits(
    db: MessagesDb, unread: Sequence[UnreadRow], query: Query, filters: Filters
) -> Iterator[MessageRow]:
    for start in range(0, len(unread), _BATCH):
        db.call.check()
        ids = [row.id for row in unread[start : start + _BATCH]]
        rows = rows_that_match(db, messages_by_id(db, ids), query, filters)
        yield from once_each(db, rows, query, filters, unread_only=True)


def _shorten(message: AppleMessage) -> None:
    """Cut a long text or transcript, so that one message does not take the place of all the others."""
    for field in _LONG_FIELDS:
        text = message.get(field, "")
        if len(text) > _SHORTENED_CHARS:
            rest = len(text) - _SHORTENED_CHARS
            message[field] = f"{text[:_SHORTENED_CHARS]}… [{rest} more characters in messages_get]"
            message.pop("styles", None)
            message.pop("edits", None)
