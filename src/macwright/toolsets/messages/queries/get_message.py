"""Getting one message in full, with its reply thread."""

from macwright.core.errors import ToolError
from macwright.core.results import count_fitting
from macwright.toolsets.messages.results.content import format_date
from macwright.toolsets.messages.results.message import describe_messages
from macwright.toolsets.messages.results.tool_types import MessageWithThread
from macwright.toolsets.messages.service import MessageHistory
from macwright.toolsets.messages.store.messages import (
    MessageRow,
    chat_links,
    messages_by_guid,
    messages_by_id,
    replies_to,
)
from macwright.toolsets.messages.store.source import MessagesDb

_MAX_THREAD_MESSAGES = 200


def get_message(
    history: MessageHistory, message_id: int, *, include_deleted: bool, max_chars: int
) -> MessageWithThread:
    db = history.db
    row = find_message_row(db, message_id)
    if not include_deleted and chat_links(db, [row.id])[row.id].deleted is not None:
        cause = f"Message {message_id} is in Recently Deleted."
        raise ToolError("not_found", cause, "Pass include_deleted=true to see it.")
    (message,) = describe_messages(history, [row], name_chats=True, include_deleted=include_deleted)
    if row.guid:
        message["guid"] = row.guid
    if date_delivered := format_date(row.date_delivered):
        message["date_delivered"] = date_delivered
    if date_read := format_date(row.date_read):
        message["date_read"] = date_read

    thread_ids = _thread_ids(db, row, include_deleted)
    if len(thread_ids) < 2:
        return {"message": message}
    rows = messages_by_id(db, thread_ids[:_MAX_THREAD_MESSAGES])
    thread = describe_messages(history, rows, name_chats=False, include_deleted=include_deleted)
    thread = thread[: count_fitting(thread, max_chars, message)]
    result: MessageWithThread = {"message": message, "thread": thread}
    if len(thread) < len(thread_ids):
        result["truncated"] = True
        result["truncated_note"] = (
            f"The thread has {len(thread_ids)} messages. "
            "Raise `max_chars`, or read the chat around the last one shown."
        )
    return result


def find_message_row(db: MessagesDb, message_id: int) -> MessageRow:
    if rows := messages_by_id(db, [message_id]):
        return rows[0]
    raise ToolError("not_found", f"There is no message {message_id}.", "Use an `id` from a search or a chat.")


def _thread_ids(db: MessagesDb, row: MessageRow, include_deleted: bool) -> list[int]:
    """The ids of the row's thread: its first message, and then the replies in order."""
    first_guid = row.thread_originator_guid or row.guid
    ids = [first.id for first in messages_by_guid(db, [first_guid]).values()]
    ids += replies_to(db, [first_guid]).get(first_guid, [])
    links = chat_links(db, ids)
    return [message_id for message_id in ids if include_deleted or links[message_id].deleted is None]
