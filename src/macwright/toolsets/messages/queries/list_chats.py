"""Listing conversations."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from macwright.core.results import count_fitting
from macwright.core.text import one_line
from macwright.toolsets.messages.people.directory import Conversation
from macwright.toolsets.messages.people.lookup import conversations_about
from macwright.toolsets.messages.queries.needs_reply import Unanswered
from macwright.toolsets.messages.results.chat import describe_chat
from macwright.toolsets.messages.results.message import describe_messages, preview_text
from macwright.toolsets.messages.results.tool_types import ChatList, LastMessage, LeftOut, ListedChat
from macwright.toolsets.messages.service import MessageHistory
from macwright.toolsets.messages.store.chats import (
    LatestRow,
    last_deleted,
    latest_written,
    row_counts,
    unread_counts,
)
from macwright.toolsets.messages.store.dates import EARLIEST, LATEST
from macwright.toolsets.messages.store.messages import messages_by_id
from macwright.toolsets.messages.store.timeline import Position, Timeline

_PREVIEW_CHARS = 120
_MEMBERS_IN_BRIEF = 2
"""One large group would otherwise take the place of ten chats."""
_NO_ROW = 0


@dataclass(frozen=True)
class FoundChats:
    """The conversations that pass the filters, the most recently active first."""

    conversations: Sequence[Conversation]
    latest: Mapping[Conversation, LatestRow]
    left_out: LeftOut


def filter_chats(
    history: MessageHistory,
    query: str | None,
    dates: range,
    *,
    unread_only: bool,
    needs_reply: bool,
    include_junk: bool,
    include_deleted: bool,
) -> FoundChats:
    unanswered = Unanswered(history) if needs_reply else None
    latest = unanswered.by_conversation if unanswered else _latest_rows(history, include_deleted)
    found = sorted(latest, key=lambda conversation: latest[conversation].date, reverse=True)
    if unread_only:
        unread = unread_counts(history.db)
        found = [conversation for conversation in found if _sum_over_chats(unread, conversation)]
    if query:
        matching = conversations_about(history.directory, query)
        found = [conversation for conversation in found if conversation in matching]
    if unanswered:
        found = [each for each in found if latest[each].date in dates]
    else:
        found = [each for each in found if _has_message_within(history, each, latest[each].date, dates)]
    if include_junk or not (unread_only or unanswered):
        return FoundChats(found, latest, {})
    reasons = {each: _why_left_out(history, each, unanswered) for each in found}
    kept = [each for each in found if not reasons[each]]
    return FoundChats(kept, latest, dict(Counter(filter(None, reasons.values()))))


def list_chats(
    history: MessageHistory, found: FoundChats, offset: int, limit: int, max_chars: int, *, is_brief: bool
) -> ChatList:
    """One page of these conversations, each with its counts and its last message."""
    page = found.conversations[offset : offset + limit]
    unread = unread_counts(history.db)
    counts = row_counts(history.db, [chat.id for conversation in page for chat in conversation.chats])
    last_messages = _last_messages(history, [found.latest[conversation].id for conversation in page])
    chats: list[ListedChat] = []
    for conversation in page:
        chat: ListedChat = {
            **describe_chat(conversation),
            "message_count": _sum_over_chats(counts, conversation),
            "unread": _sum_over_chats(unread, conversation),
            "last_message": last_messages.get(found.latest[conversation].id),
        }
        if "filed_as" in chat and chat["last_message"]:
            chat["last_message"].pop("filed_as", None)
        if is_brief and len(chat["participants"]) > _MEMBERS_IN_BRIEF:
            chat["more_participants"] = len(chat["participants"]) - _MEMBERS_IN_BRIEF
            del chat["participants"][_MEMBERS_IN_BRIEF:]
        chats.append(chat)
    chats = chats[: count_fitting(chats, max_chars)]
    result: ChatList = {"chats": chats, "total": len(found.conversations)}
    if found.left_out:
        result["left_out"] = found.left_out
    next_offset = offset + len(chats)
    if next_offset < len(found.conversations):
        result["truncated"] = True
        result["next_offset"] = next_offset
    return result


def _latest_rows(history: MessageHistory, include_deleted: bool) -> dict[Conversation, LatestRow]:
    """The last message of each conversation that has any."""
    by_chat = latest_written(history.db)
    if include_deleted:
        deleted = last_deleted(history.db).items()
        by_chat = {**{chat: LatestRow(False, date, _NO_ROW, chat) for chat, date in deleted}, **by_chat}
    latest = {}
    for conversation in history.directory.conversations:
        if rows := [by_chat[chat.id] for chat in conversation.chats if chat.id in by_chat]:
            latest[conversation] = max(rows)
    return latest


def _why_left_out(
    history: MessageHistory, conversation: Conversation, unanswered: Unanswered | None
) -> str | None:
    """Why a conversation that is unread or unanswered does not need the user, if it does not."""
    if unanswered:
        chat = history.directory.chats[unanswered.by_conversation[conversation].chat_id]
        return chat.filed_as or ("automated" if unanswered.is_from_a_machine(conversation) else None)
    unread = unread_counts(history.db)
    folders = [chat.filed_as for chat in conversation.chats if chat.id in unread]
    return folders[0] if folders and all(folders) else None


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


def _last_messages(history: MessageHistory, ids: list[int]) -> dict[int, LastMessage]:
    rows = messages_by_id(history.db, ids)
    summaries = {}
    for row, message in zip(rows, describe_messages(history, rows, name_chats=False), strict=True):
        summary: LastMessage = {
            "id": message["id"],
            "date": message["date"],
            "sender": message["sender"],
            "preview": one_line(preview_text(message), _PREVIEW_CHARS),
        }
        if "filed_as" in message:
            summary["filed_as"] = message["filed_as"]
        summaries[row.id] = summary
    return summaries
