"""Listing conversations."""

from collections.abc import Mapping

from macwright.core.results import count_fitting
from macwright.core.text import one_line
from macwright.toolsets.messages.people.directory import Conversation
from macwright.toolsets.messages.people.lookup import conversations_about
from macwright.toolsets.messages.results.chat import describe_chat
from macwright.toolsets.messages.results.message import describe_messages, preview_text
from macwright.toolsets.messages.results.tool_types import ChatList, LastMessage, ListedChat
from macwright.toolsets.messages.service import MessageHistory
from macwright.toolsets.messages.store.chats import last_activity, last_deleted, row_counts, unread_counts
from macwright.toolsets.messages.store.dates import EARLIEST, LATEST
from macwright.toolsets.messages.store.messages import MessageRow, messages_by_id
from macwright.toolsets.messages.store.timeline import END, START, Position, Timeline

_PREVIEW_CHARS = 120
# A chat's link to a message can outlive the message, so the latest link is not always enough.
_LATEST_LINKS_TRIED = 20


def filter_chats(
    history: MessageHistory, query: str | None, dates: range, *, unread_only: bool, include_deleted: bool
) -> list[Conversation]:
    """The conversations that pass the filters, the most recently active first."""
    latest = _latest_dates(history, include_deleted)
    found = sorted(latest, key=latest.__getitem__, reverse=True)
    if unread_only:
        unread = unread_counts(history.db)
        found = [conversation for conversation in found if _sum_over_chats(unread, conversation)]
    if query:
        matching = conversations_about(history.directory, query)
        found = [conversation for conversation in found if conversation in matching]
    return [each for each in found if _has_message_within(history, each, latest[each], dates)]


def list_chats(
    history: MessageHistory, conversations: list[Conversation], offset: int, limit: int, max_chars: int
) -> ChatList:
    """One page of these conversations, each with its counts and its last message."""
    page = conversations[offset : offset + limit]
    unread = unread_counts(history.db)
    counts = row_counts(history.db, [chat.id for conversation in page for chat in conversation.chats])
    last_messages = _last_messages(history, page)
    chats: list[ListedChat] = [
        {
            **describe_chat(conversation),
            "message_count": _sum_over_chats(counts, conversation),
            "unread": _sum_over_chats(unread, conversation),
            "last_message": last_messages.get(conversation),
        }
        for conversation in page
    ]
    chats = chats[: count_fitting(chats, max_chars)]
    result: ChatList = {"chats": chats, "total": len(conversations)}
    next_offset = offset + len(chats)
    if next_offset < len(conversations):
        result["truncated"] = True
        result["next_offset"] = next_offset
    return result


def _latest_dates(history: MessageHistory, include_deleted: bool) -> dict[Conversation, int]:
    """The date of the last message in each conversation that has any."""
    by_chat = last_activity(history.db)
    if include_deleted:
        by_chat = {**last_deleted(history.db), **by_chat}
    latest = {}
    for conversation in history.directory.conversations:
        if dates := [by_chat[chat.id] for chat in conversation.chats if chat.id in by_chat]:
            latest[conversation] = max(dates)
    return latest


def _sum_over_chats(by_chat: Mapping[int, int], conversation: Conversation) -> int:
    return sum(by_chat.get(chat.id, 0) for chat in conversation.chats)


def _has_message_within(
    history: MessageHistory, conversation: Conversation, latest: int, dates: range
) -> bool:
    if latest < dates.stop:
        return latest >= dates.start
    low = Position(dates.start, EARLIEST)
    high = Position(dates.stop - 1, LATEST)
    return bool(Timeline(history.db, conversation.chat_ids).between(low, high, 1, newest_first=True))


def _last_messages(
    history: MessageHistory, conversations: list[Conversation]
) -> dict[Conversation, LastMessage]:
    rows = {}
    for conversation in conversations:
        if row := _last_row(history, conversation):
            rows[conversation] = row
    messages = describe_messages(history, list(rows.values()), name_chats=False)
    return {
        conversation: {
            "id": message["id"],
            "date": message["date"],
            "sender": message["sender"],
            "preview": one_line(preview_text(message), _PREVIEW_CHARS),
        }
        for conversation, message in zip(rows, messages, strict=True)
    }


def _last_row(history: MessageHistory, conversation: Conversation) -> MessageRow | None:
    timeline = Timeline(history.db, conversation.chat_ids)
    for position in timeline.between(START, END, _LATEST_LINKS_TRIED, newest_first=True):
        if rows := messages_by_id(history.db, [position.id]):
            return rows[0]
    return None
