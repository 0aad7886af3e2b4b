"""Reading a conversation a page at a time, and one message in full."""

from dataclasses import dataclass

from macwright.core.cursors import make_cursor, read_cursor
from macwright.core.errors import ToolError
from macwright.core.results import Json, count_fitting, omit_empty
from macwright.toolsets.messages.people.directory import Conversation
from macwright.toolsets.messages.people.lookup import conversation_with_id
from macwright.toolsets.messages.queries.list_chats import describe_chat
from macwright.toolsets.messages.results.content import show_date
from macwright.toolsets.messages.results.message import describe, without_folded
from macwright.toolsets.messages.service import History
from macwright.toolsets.messages.store import messages
from macwright.toolsets.messages.store.chats import ChatRow
from macwright.toolsets.messages.store.dates import EARLIEST, LATEST
from macwright.toolsets.messages.store.messages import MessageRow
from macwright.toolsets.messages.store.timeline import NO_CHAT, Position, Timeline

_THREAD_LIMIT = 200
UNFILED = Conversation((ChatRow(NO_CHAT, "", "", "Messages in no chat", None, 0),), ())


@dataclass(frozen=True)
class PageRange:
    """A stretch of a conversation, and the end to read it from. A cursor is one of these."""

    chat_id: int
    low: Position
    high: Position
    from_oldest: bool
    include_deleted: bool

    @classmethod
    def of_cursor(cls, cursor: str) -> "PageRange":
        (chat_id, *bounds), flags = read_cursor("read", cursor, 5)
        return cls(
            chat_id, Position(*bounds[:2]), Position(*bounds[2:]), flags[:1] == b"\1", flags[1:] == b"\1"
        )

    def cursor(self) -> str:
        flags = bytes([self.from_oldest, self.include_deleted])
        return make_cursor("read", (self.chat_id, *self.low, *self.high), flags)

    def before(self, position: Position) -> "PageRange":
        return PageRange(self.chat_id, self.low, min(position, self.high), False, self.include_deleted)

    def after(self, position: Position) -> "PageRange":
        return PageRange(self.chat_id, max(position, self.low), self.high, True, self.include_deleted)


class ChatReader:
    def __init__(self, history: History, conversation: Conversation, include_deleted: bool) -> None:
        self._history = history
        self._chat = describe_chat(conversation)
        self._timeline = Timeline(history.db, conversation.chat_ids, include_deleted)

    def window(self, dates: range, *, from_oldest: bool, before_id: int | None) -> PageRange:
        low, high = Position(dates.start, EARLIEST), Position(dates.stop - 1, LATEST)
        if before_id is not None:
            high = min(high, self._position_of(before_id))
        return PageRange(self._chat["id"], low, high, from_oldest, self._timeline.include_deleted)

    def page(self, window: PageRange, limit: int, max_chars: int) -> Json:
        found, rest = self._take(window, limit, max_chars)
        if window.from_oldest:
            return self._result(found, older=None, newer=rest)
        return self._result(found[::-1], older=rest, newer=None)

    def around(self, window: PageRange, message_id: int, limit: int, max_chars: int) -> Json:
        date, _ = position = self._position_of(message_id)
        from_it = window.after(Position(date, message_id - 1))
        later, newer = self._take(from_it, limit - limit // 2, max_chars // 2)
        earlier, older = self._take(window.before(position), limit - len(later), max_chars // 2)
        return self._result([*reversed(earlier), *later], older, newer)

    def _position_of(self, message_id: int) -> Position:
        if position := self._timeline.position_of(message_id):
            return position
        cause = f"Message {message_id} is not in the chat with {self._chat['name']}."
        raise ToolError(
            "not_found", cause, "Use an id from this chat; a deleted one needs `include_deleted`."
        )

    def _result(self, found: list[Json], older: PageRange | None, newer: PageRange | None) -> Json:
        more = omit_empty({"older": older and older.cursor(), "newer": newer and newer.cursor()})
        return {"chat": self._chat, "messages": found, **({"truncated": True, **more} if more else {})}

    def _take(self, window: PageRange, limit: int, max_chars: int) -> tuple[list[Json], PageRange | None]:
        """Messages from the window's reading end, and the window that is left if it holds any more."""
        step = PageRange.after if window.from_oldest else PageRange.before
        rows: list[MessageRow] = []
        positions: dict[int, Position] = {}
        unread = window
        while len(rows) <= limit:
            size = limit - len(rows) + 8
            batch = self._timeline.between(unread.low, unread.high, size, newest_first=not window.from_oldest)
            fresh = [position.id for position in batch if position.id not in positions]
            positions |= {position.id: position for position in batch}
            rows += without_folded(self._history, messages.messages_by_id(self._history.db, fresh))
            if len(batch) < size:
                break
            self._history.db.call.check()
            unread = step(unread, batch[-1])
        found = describe(
            self._history, rows[:limit], name_chats=False, include_deleted=window.include_deleted
        )
        found = found[: count_fitting(found, max_chars, self._chat)]
        if len(found) == len(rows):
            return found, None
        return found, step(window, positions[found[-1]["id"]]) if found else window


def continue_reading(
    history: History, cursor: str, named: Conversation | None, limit: int, max_chars: int
) -> Json:
    window = PageRange.of_cursor(cursor)
    conversation = (
        UNFILED if window.chat_id == NO_CHAT else conversation_with_id(history.directory, window.chat_id)
    )
    if named and named.id != conversation.id:
        cause = f"`cursor` is for the chat with {conversation.name}, not {named.name}."
        raise ToolError("invalid_argument", cause, "Leave out one of the two.")
    return ChatReader(history, conversation, window.include_deleted).page(window, limit, max_chars)


def conversation_holding(history: History, message_id: int | None) -> Conversation:
    if message_id is None:
        raise ToolError("invalid_argument", "No chat was named.", "Give `chat`, `chat_id` or `around_id`.")
    row = message_row(history, message_id)
    for chat_id in messages.chat_links(history.db, [row.id])[row.id].chat_ids:
        if conversation := history.directory.conversation_of(chat_id):
            return conversation
    return UNFILED


def get_message(history: History, message_id: int, *, include_deleted: bool, max_chars: int) -> Json:
    db, row = history.db, message_row(history, message_id)
    if not include_deleted and messages.chat_links(db, [row.id])[row.id].deleted is not None:
        cause = f"Message {message_id} is in Recently Deleted."
        raise ToolError("not_found", cause, "Pass include_deleted=true to see it.")
    (message,) = describe(history, [row], name_chats=True, include_deleted=include_deleted)
    message |= omit_empty(
        {
            "guid": row.guid,
            "date_delivered": show_date(row.date_delivered),
            "date_read": show_date(row.date_read),
        }
    )

    root = row.thread_originator_guid or row.guid
    ids = [first.id for first in messages.messages_by_guid(db, [root]).values()]
    ids += messages.replies_to(db, [root]).get(root, [])
    filings = messages.chat_links(db, ids)
    ids = [other for other in ids if include_deleted or filings[other].deleted is None]
    if len(ids) < 2:
        return {"message": message}
    rows = messages.messages_by_id(db, ids[:_THREAD_LIMIT])
    thread = describe(history, rows, name_chats=False, include_deleted=include_deleted)
    thread = thread[: count_fitting(thread, max_chars, message)]
    note = (
        f"The thread has {len(ids)} messages. Raise `max_chars`, or read the chat around the last one shown."
    )
    more = {"truncated": True, "truncated_note": note} if len(thread) < len(ids) else {}
    return {"message": message, "thread": thread, **more}


def message_row(history: History, message_id: int) -> MessageRow:
    for row in messages.messages_by_id(history.db, [message_id]):
        return row
    raise ToolError("not_found", f"There is no message {message_id}.", "Use an `id` from a search or a chat.")
