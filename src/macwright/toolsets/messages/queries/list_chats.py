"""Listing conversations, and figures about the history."""

from collections.abc import Mapping

from macwright.core.results import Json, count_fitting, omit_empty
from macwright.toolsets.messages.people.directory import Conversation
from macwright.toolsets.messages.people.lookup import conversations_about
from macwright.toolsets.messages.results.content import show_date
from macwright.toolsets.messages.results.message import describe, summarise
from macwright.toolsets.messages.service import History
from macwright.toolsets.messages.store.chats import last_activity, last_deleted, row_counts, unread_counts
from macwright.toolsets.messages.store.dates import EARLIEST, LATEST
from macwright.toolsets.messages.store.messages import messages_by_id
from macwright.toolsets.messages.store.timeline import END, START, Position, Timeline
from macwright.toolsets.messages.store.totals import read_totals

_PREVIEW_CHARS = 120


def choose_chats(
    history: History, query: str | None, dates: range, *, unread_only: bool, include_deleted: bool
) -> list[Conversation]:
    """The most recently active first."""
    activity, unread = last_activity(history.db), unread_counts(history.db) if unread_only else {}
    activity = {**last_deleted(history.db), **activity} if include_deleted else activity
    about = conversations_about(history.directory, query) if query else None
    latest = {
        conversation: max(active)
        for conversation in history.directory.conversations
        if (active := [activity[chat.id] for chat in conversation.chats if chat.id in activity])
    }
    return [
        conversation
        for conversation in sorted(latest, key=latest.__getitem__, reverse=True)
        if (not unread_only or _total(unread, conversation))
        and (about is None or conversation in about)
        and _was_active(history, conversation, latest[conversation], dates)
    ]


def list_chats(history: History, wanted: list[Conversation], offset: int, limit: int, max_chars: int) -> Json:
    page = wanted[offset : offset + limit]
    unread = unread_counts(history.db)
    counts = row_counts(history.db, [chat.id for conversation in page for chat in conversation.chats])
    last_messages = _last_messages(history, page)
    chats = [
        {
            **describe_chat(conversation),
            "message_count": _total(counts, conversation),
            "unread": _total(unread, conversation),
            "last_message": last_messages.get(conversation),
        }
        for conversation in page
    ]
    chats = chats[: count_fitting(chats, max_chars)]
    more = (
        {"truncated": True, "next_offset": offset + len(chats)} if offset + len(chats) < len(wanted) else {}
    )
    return {"chats": chats, "total": len(wanted), **more}


def describe_chat(conversation: Conversation) -> Json:
    return {
        "id": conversation.id,
        "name": conversation.name,
        "is_group": conversation.is_group,
        "services": sorted({chat.service_name for chat in conversation.chats if chat.service_name}),
        "participants": [
            omit_empty({"name": person.card_name, "handles": list(person.addresses)})
            for person in conversation.people
        ],
    }


def stats(history: History) -> Json:
    totals, activity = read_totals(history.db), last_activity(history.db)
    active = [found for found in history.directory.conversations if not found.chat_ids.isdisjoint(activity)]
    return {
        "source": history.db.file.kind,
        "total_messages": totals.rows,
        "total_chats": len(active),
        "group_chats": sum(conversation.is_group for conversation in active),
        "unread_messages": sum(unread_counts(history.db).values()),
        "attachments": totals.attachments,
        "recently_deleted": totals.recently_deleted,
        "by_service": totals.by_service,
        "oldest_message": show_date(totals.oldest),
        "newest_message": show_date(totals.newest),
        "database_bytes": totals.database_bytes,
    }


def _total(by_chat: Mapping[int, int], conversation: Conversation) -> int:
    return sum(by_chat.get(chat.id, 0) for chat in conversation.chats)


def _was_active(history: History, conversation: Conversation, latest: int, dates: range) -> bool:
    if latest < dates.stop:
        return latest >= dates.start
    bounds = Position(dates.start, EARLIEST), Position(dates.stop - 1, LATEST)
    return bool(Timeline(history.db, conversation.chat_ids).between(*bounds, 1, newest_first=True))


def _last_messages(history: History, conversations: list[Conversation]) -> dict[Conversation, Json]:
    last = {}
    for conversation in conversations:
        # A few, since a link can outlive its row.
        recent = Timeline(history.db, conversation.chat_ids).between(START, END, 20, newest_first=True)
        rows = (row for position in recent for row in messages_by_id(history.db, [position.id]))
        if row := next(rows, None):
            last[conversation] = row
    described = describe(history, list(last.values()), name_chats=False)
    return {
        conversation: {
            **{field: message[field] for field in ("id", "date", "sender")},
            "preview": summarise(message, _PREVIEW_CHARS),
        }
        for conversation, message in zip(last, described, strict=True)
    }
