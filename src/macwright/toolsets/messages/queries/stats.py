"""Figures about the whole history."""

from macwright.toolsets.messages.results.content import format_date
from macwright.toolsets.messages.results.tool_types import MessagesStats
from macwright.toolsets.messages.service import MessageHistory
from macwright.toolsets.messages.store.chats import last_activity, unread_counts
from macwright.toolsets.messages.store.totals import read_totals


def read_stats(history: MessageHistory) -> MessagesStats:
    totals = read_totals(history.db)
    activity = last_activity(history.db)
    active = [each for each in history.directory.conversations if not each.chat_ids.isdisjoint(activity)]
    return {
        "source": history.db.file.kind,
        "total_messages": totals.rows,
        "total_chats": len(active),
        "group_chats": sum(conversation.is_group for conversation in active),
        "unread_messages": sum(unread_counts(history.db).values()),
        "attachments": totals.attachments,
        "recently_deleted": totals.recently_deleted,
        "by_service": totals.by_service,
        "oldest_message": format_date(totals.oldest),
        "newest_message": format_date(totals.newest),
        "database_bytes": totals.database_bytes,
    }
