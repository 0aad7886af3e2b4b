"""What was sent at once and is stored as two rows: a text and its link, or a poll and its question.

The second row names the first in `reply_to_guid`. So does nearly every row name the one before it, so the two
must also be from one sender, and moments apart.
"""

from collections.abc import Callable, Iterable, Sequence

from macwright.toolsets.messages.decode.balloons import LINK_BUNDLE, is_poll
from macwright.toolsets.messages.store.dates import NANOSECONDS
from macwright.toolsets.messages.store.messages import (
    MessageRow,
    chat_links,
    messages_by_guid,
    messages_by_id,
)
from macwright.toolsets.messages.store.source import MessagesDb

# No index leads to the rows that name a GUID, so only those that arrived this close to it are looked at.
_MAX_ROWS_APART = 4
_LINK_DELAY = 5 * NANOSECONDS
_CAPTION_DELAY = 30 * NANOSECONDS


def links_after(db: MessagesDb, rows: Sequence[MessageRow]) -> dict[int, MessageRow]:
    """The row of the link that was split off each text, by the text's id."""
    texts = [row for row in rows if _is_text(row)]
    candidates = _rows_near(db, texts, f"balloon_bundle_id = '{LINK_BUNDLE}'")
    return _pair(db, texts, candidates, _is_link_of)


def texts_before(db: MessagesDb, rows: Sequence[MessageRow]) -> dict[int, MessageRow]:
    """The text that each link was split off, by the id of the link's row."""
    guids = [_named_guid(row) for row in rows if row.balloon_bundle_id == LINK_BUNDLE and row.reply_to_guid]
    texts = {text.id: text for text in messages_by_guid(db, guids).values()}
    return {link.id: texts[text_id] for text_id, link in links_after(db, list(texts.values())).items()}


def captions_after(db: MessagesDb, rows: Sequence[MessageRow]) -> dict[int, MessageRow]:
    """The row that holds each poll's question, by the poll's id."""
    polls = [row for row in rows if is_poll(row.balloon_bundle_id) and not row.is_reaction]
    return _pair(db, polls, _rows_near(db, polls, "balloon_bundle_id IS NULL"), _is_caption_of)


def _rows_near(db: MessagesDb, rows: Sequence[MessageRow], condition: str) -> list[MessageRow]:
    if not rows or not db.schema.has("message", "reply_to_guid"):
        return []
    spans: list[list[int]] = []
    for row_id in sorted(row.id for row in rows):
        if spans and row_id - _MAX_ROWS_APART <= spans[-1][1]:
            spans[-1][1] = row_id + _MAX_ROWS_APART
        else:
            spans.append([row_id - _MAX_ROWS_APART, row_id + _MAX_ROWS_APART])
    sql = f"""SELECT message.ROWID FROM json_each(?) AS span CROSS JOIN message
              ON message.ROWID BETWEEN json_extract(span.value, '$[0]') AND json_extract(span.value, '$[1]')
              WHERE {condition} AND reply_to_guid IS NOT NULL"""
    return messages_by_id(db, [row_id for (row_id,) in db.rows(sql, [str(spans)])])


def _pair(
    db: MessagesDb,
    firsts: Iterable[MessageRow],
    candidates: Sequence[MessageRow],
    belongs: Callable[[MessageRow, MessageRow], bool],
) -> dict[int, MessageRow]:
    """The earliest candidate that belongs to each first row, and is in its chat."""
    if not candidates:
        return {}
    by_guid = {row.guid: row for row in firsts}
    named = [(by_guid.get(_named_guid(second)), second) for second in candidates]
    pairs = [(first, second) for first, second in named if first and belongs(second, first)]
    links = chat_links(db, {row.id for pair in pairs for row in pair})
    found: dict[int, MessageRow] = {}
    for first, second in pairs:
        if links[first.id] == links[second.id]:
            found.setdefault(first.id, second)
    return found


def _is_link_of(link: MessageRow, text: MessageRow) -> bool:
    is_in_same_thread = link.thread_originator_guid in (None, text.thread_originator_guid)
    # A link that failed, was unsent or was edited has something of its own to show.
    is_intact = not (link.error or link.date_edited or link.date_retracted or link.is_reaction)
    return _follows(link, text, _LINK_DELAY) and is_in_same_thread and is_intact


def _is_caption_of(caption: MessageRow, poll: MessageRow) -> bool:
    return (
        _follows(caption, poll, _CAPTION_DELAY) and _is_text(caption) and not caption.thread_originator_guid
    )


def _follows(second: MessageRow, first: MessageRow, delay: int) -> bool:
    has_same_sender = bool(second.is_from_me) == bool(first.is_from_me) and (
        bool(first.is_from_me) or second.handle_id == first.handle_id
    )
    is_near = abs(second.id - first.id) <= _MAX_ROWS_APART
    return has_same_sender and is_near and 0 <= second.date - first.date <= delay


def _is_text(row: MessageRow) -> bool:
    return bool(row.body or row.text) and not (row.balloon_bundle_id or row.item_type or row.is_reaction)


def _named_guid(row: MessageRow) -> str:
    """The GUID in `reply_to_guid`, which may have a prefix such as `p:0/`."""
    return (row.reply_to_guid or "").rpartition("/")[2]
