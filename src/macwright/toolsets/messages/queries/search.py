"""Searching messages: from the arguments of `messages_search` to a page of hits."""

import math
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Literal

from macwright.appdata.words.query import Words, parse_words
from macwright.core.cursors import make_cursor, read_cursor
from macwright.core.errors import ToolError
from macwright.core.results import count_fitting
from macwright.core.time_range import TimeRange
from macwright.toolsets.messages.index.index import Index
from macwright.toolsets.messages.index.query import NEVER_HITS, Filters, Query
from macwright.toolsets.messages.index.searchable import Trait, literal_form
from macwright.toolsets.messages.people.directory import Conversation
from macwright.toolsets.messages.people.lookup import find_sender
from macwright.toolsets.messages.queries.matches import STEPS_TO_COUNT, Count, Matches, once_each
from macwright.toolsets.messages.queries.no_matches import explain_no_matches
from macwright.toolsets.messages.results.history_span import history_if_it_matters
from macwright.toolsets.messages.results.message import describe_messages
from macwright.toolsets.messages.results.message_types import AppleMessage
from macwright.toolsets.messages.results.tool_types import IndexReport, MessageSearchPage
from macwright.toolsets.messages.service import MessageHistory
from macwright.toolsets.messages.store.dates import LATEST, between
from macwright.toolsets.messages.store.messages import MessageRow
from macwright.toolsets.messages.store.source import MessagesDb
from macwright.toolsets.messages.store.timeline import END, Position

ContentKind = Literal[
    "attachment", "photo", "video", "audio", "pdf", "link", "address", "phone_number", "date"
]

_WORDS_FINDS_MORE = (
    "`query` is literal. The same text as `words` finds more: it ignores order, accents and the shape of "
    "quotes, and also searches attachments' names and link previews."
)
_NO_LITERAL_MATCH = (
    "No message contains it. A search by `words` says which word failed, and offers spellings."
)


def dates_in_cursor(cursor: str | None) -> TimeRange:
    """The dates that the first page used. `24h` would have moved on since."""
    return TimeRange.from_bytes(read_cursor("search", cursor, 2)[1] if cursor else b"")


def position_in_cursor(cursor: str | None) -> Position:
    """Where the last page ended."""
    return Position(*read_cursor("search", cursor, 2)[0]) if cursor else END


def make_query(text: str, words: Words) -> Query:
    return Query(literal_form(text) if text.strip() else "", words)


def make_filters(
    history: MessageHistory,
    conversation: Conversation | None,
    sender: str | None,
    from_me: bool | None,
    dates: TimeRange,
    has: ContentKind | None,
    *,
    include_deleted: bool,
) -> Filters:
    required = Trait[has.upper()] if has else Trait(0)
    forbidden = Trait(NEVER_HITS)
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
    return Filters(
        stored.start,
        Position(stored.stop - 1, LATEST),
        required=int(required),
        forbidden=int(forbidden),
        chat_ids=conversation.chat_ids if conversation else None,
        handle_ids=handle_ids,
        include_deleted=include_deleted,
    )


def search(
    history: MessageHistory,
    index: Index,
    filters: Filters,
    dates: TimeRange,
    *,
    text: str,
    words: Words,
    cursor: str | None,
    limit: int,
    max_chars: int,
    exact_total: bool,
) -> MessageSearchPage:
    """A page of the messages that contain `text` as it is, and match `words`. Either may be empty."""
    query = make_query(text, words)
    before = position_in_cursor(cursor)
    matches = open_matches(index, history.db, filters)
    # One more than the limit tells whether there is another page.
    found = matches.rows(query, batch_size=limit + 1, before=before)
    rows = list(islice(once_each(history.db, found, query, filters), limit + 1))
    count = Count(len(rows), is_lower_bound=False)
    max_steps = math.inf if exact_total else STEPS_TO_COUNT
    if cursor:
        count = matches.count(query, max_steps=max_steps)
    elif len(rows) > limit:
        older = matches.count(query, before=Position(rows[-1].date, rows[-1].id), max_steps=max_steps)
        count = Count(len(rows) + older.total, older.is_lower_bound)

    page = dates.add_to(MessageSearchPage(messages=[], total=max(count.total, len(rows))))
    if count.is_lower_bound:
        page["total_is_lower_bound"] = True
    if query.literal and _words_finds_more(matches, query, parse_words(text), count):
        say_words_finds_more(page)
    elif words and count == Count(0, is_lower_bound=False):
        explain_no_matches(page, history, index, matches, query)
    elif query.literal and not page["total"]:
        page["note"] = _NO_LITERAL_MATCH
    if span := history_if_it_matters(history.db, dates.after, is_empty=not page["total"]):
        page["history"] = span

    messages = describe_messages(
        history, rows[:limit], name_chats=True, include_deleted=filters.include_deleted
    )
    return fill_page(page, messages, rows, dates, max_chars)


def say_words_finds_more(page: MessageSearchPage) -> None:
    page["words_finds_more"] = True
    page["note"] = _WORDS_FINDS_MORE


def fill_page(
    page: MessageSearchPage,
    messages: list[AppleMessage],
    rows: Sequence[MessageRow],
    dates: TimeRange,
    max_chars: int,
) -> MessageSearchPage:
    """Add the messages that fit, and a cursor if any of `rows` is left."""
    page["messages"] = messages[: count_fitting(messages, max_chars, beside=page)]
    if len(page["messages"]) < len(rows):
        last = rows[len(page["messages"]) - 1]
        page["truncated"] = True
        page["cursor"] = make_cursor("search", (last.date, last.id), dates.to_bytes())
    return page


def open_matches(index: Index, db: MessagesDb, filters: Filters) -> Matches:
    """Bring the index up to date, for a search."""
    with _explaining_timeout("Call again"):
        index.refresh(db)
    return Matches(index, db, filters)


def _words_finds_more(matches: Matches, query: Query, as_words: Words, count: Count) -> bool:
    """Whether the literal text, read as `words`, matches some message that does not contain it."""
    if not as_words.required:
        return False
    missed = query.missed_by_literal(as_words)
    if count.is_lower_bound:  # There are too many hits to look through, so the newest stand for the rest.
        return matches.count(missed, max_steps=0).total > 0
    return matches.exist(missed)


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
