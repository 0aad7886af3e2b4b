"""Reading a conversation a page at a time."""

from dataclasses import dataclass, replace

from macwright.core.cursors import make_cursor, read_cursor
from macwright.core.errors import ToolError
from macwright.core.results import count_fitting
from macwright.core.time_range import TimeRange
from macwright.toolsets.messages.people.directory import Conversation
from macwright.toolsets.messages.people.lookup import conversation_with_id
from macwright.toolsets.messages.queries.get_message import find_message_row
from macwright.toolsets.messages.results.chat import describe_chat
from macwright.toolsets.messages.results.message import describe_messages, standalone_rows
from macwright.toolsets.messages.results.message_types import AppleMessage
from macwright.toolsets.messages.results.tool_types import ChatPage
from macwright.toolsets.messages.service import MessageHistory
from macwright.toolsets.messages.store.chats import ChatRow
from macwright.toolsets.messages.store.dates import EARLIEST, LATEST, between
from macwright.toolsets.messages.store.messages import MessageRow, chat_links, messages_by_id
from macwright.toolsets.messages.store.timeline import NO_CHAT, Position, Timeline

_NO_CONVERSATION = Conversation((ChatRow(NO_CHAT, "", "", "Messages in no chat", None, 0),), ())
# Tapbacks take no place on a page, so fetching a few more rows often saves a second query.
_SPARE_ROWS = 8


@dataclass(frozen=True)
class PageRange:
    """The part of a conversation between two positions, and which end to read first. A cursor encodes one."""

    chat_id: int
    low: Position
    high: Position
    from_oldest: bool
    include_deleted: bool
    dates: TimeRange
    """What the first page was asked for, which every page reports."""

    @classmethod
    def decode(cls, cursor: str) -> "PageRange":
        (chat_id, low_date, low_id, high_date, high_id), flags = read_cursor("read", cursor, 5)
        return cls(
            chat_id,
            Position(low_date, low_id),
            Position(high_date, high_id),
            from_oldest=flags[:1] == b"\1",
            include_deleted=flags[1:2] == b"\1",
            dates=TimeRange.from_bytes(flags[2:]),
        )

    def encode(self) -> str:
        flags = bytes([self.from_oldest, self.include_deleted])
        return make_cursor("read", (self.chat_id, *self.low, *self.high), flags + self.dates.to_bytes())

    def before(self, position: Position) -> "PageRange":
        """The part before `position`, to be read backwards from there."""
        return replace(self, high=min(position, self.high), from_oldest=False)

    def after(self, position: Position) -> "PageRange":
        """The part after `position`, to be read forwards from there."""
        return replace(self, low=max(position, self.low), from_oldest=True)

    def beyond(self, position: Position) -> "PageRange":
        """What is left once it has been read as far as `position`."""
        return self.after(position) if self.from_oldest else self.before(position)


class ChatReader:
    """Reads pages of one conversation."""

    def __init__(self, history: MessageHistory, conversation: Conversation, include_deleted: bool) -> None:
        self._history = history
        self._chat = describe_chat(conversation)
        self._timeline = Timeline(history.db, conversation.chat_ids, include_deleted)

    def page_range(self, dates: TimeRange, *, from_oldest: bool, before_id: int | None) -> PageRange:
        stored = between(dates.after, dates.before)
        low = Position(stored.start, EARLIEST)
        high = Position(stored.stop - 1, LATEST)
        if before_id is not None:
            high = min(high, self._position_of(before_id))
        return PageRange(self._chat["id"], low, high, from_oldest, self._timeline.include_deleted, dates)

    def read_page(self, page_range: PageRange, limit: int, max_chars: int) -> ChatPage:
        messages, rest = self._read(page_range, limit, max_chars)
        if page_range.from_oldest:
            return self._result(messages, page_range.dates, older=None, newer=rest)
        return self._result(messages[::-1], page_range.dates, older=rest, newer=None)

    def read_around(self, page_range: PageRange, message_id: int, limit: int, max_chars: int) -> ChatPage:
        """A page with this message in the middle."""
        position = self._position_of(message_id)
        from_message_on = page_range.after(Position(position.date, message_id - 1))
        later, newer = self._read(from_message_on, limit - limit // 2, max_chars // 2)
        earlier, older = self._read(page_range.before(position), limit - len(later), max_chars // 2)
        return self._result([*reversed(earlier), *later], page_range.dates, older, newer)

    def _position_of(self, message_id: int) -> Position:
        if position := self._timeline.position_of(message_id):
            return position
        cause = f"Message {message_id} is not in the chat with {self._chat['name']}."
        remedy = "Use an id from this chat; a deleted one needs `include_deleted`."
        raise ToolError("not_found", cause, remedy)

    def _result(
        self, messages: list[AppleMessage], dates: TimeRange, older: PageRange | None, newer: PageRange | None
    ) -> ChatPage:
        page: ChatPage = {"chat": self._chat, "messages": messages}
        if older or newer:
            page["truncated"] = True
        if older:
            page["older"] = older.encode()
        if newer:
            page["newer"] = newer.encode()
        return dates.add_to(page)

    def _read(
        self, page_range: PageRange, limit: int, max_chars: int
    ) -> tuple[list[AppleMessage], PageRange | None]:
        """The messages that fit, in reading order, and the range that is left if it holds any more."""
        rows, positions = self._fetch_rows(page_range, limit)
        messages = describe_messages(
            self._history, rows[:limit], name_chats=False, include_deleted=page_range.include_deleted
        )
        messages = messages[: count_fitting(messages, max_chars, self._chat)]
        if len(messages) == len(rows):
            return messages, None
        if not messages:
            return messages, page_range
        return messages, page_range.beyond(positions[messages[-1]["id"]])

    def _fetch_rows(self, page_range: PageRange, limit: int) -> tuple[list[MessageRow], dict[int, Position]]:
        """Rows in reading order, more than `limit` if the range has that many, and each one's position."""
        db = self._history.db
        rows: list[MessageRow] = []
        positions: dict[int, Position] = {}
        rest = page_range
        while len(rows) <= limit:
            batch_size = limit - len(rows) + _SPARE_ROWS
            batch = self._timeline.between(rest.low, rest.high, batch_size, newest_first=not rest.from_oldest)
            new_ids = [position.id for position in batch if position.id not in positions]
            positions |= {position.id: position for position in batch}
            rows += standalone_rows(self._history, messages_by_id(db, new_ids))
            if len(batch) < batch_size:
                break
            db.call.check()
            rest = rest.beyond(batch[-1])
        return rows, positions


def named_conversation(history: MessageHistory, chat: str | None, chat_id: int | None) -> Conversation | None:
    """The conversation that the arguments name, if any. The id 0 names the messages in no chat."""
    if (chat, chat_id) in ((None, NO_CHAT), (str(NO_CHAT), None)):
        return _NO_CONVERSATION
    return history.conversation(chat, chat_id)


def conversation_of_message(history: MessageHistory, message_id: int | None) -> Conversation:
    """The conversation to read when the caller named none, and may have given a message instead."""
    if message_id is None:
        raise ToolError("invalid_argument", "No chat was named.", "Give `chat`, `chat_id` or `around_id`.")
    row = find_message_row(history.db, message_id)
    for chat_id in chat_links(history.db, [row.id])[row.id].chat_ids:
        if conversation := history.directory.conversation_of(chat_id):
            return conversation
    return _NO_CONVERSATION


def continue_reading(
    history: MessageHistory, cursor: str, named: Conversation | None, limit: int, max_chars: int
) -> ChatPage:
    """The page that a cursor leads to. If the caller also named a conversation, the two must agree."""
    page_range = PageRange.decode(cursor)
    if page_range.chat_id == NO_CHAT:
        conversation = _NO_CONVERSATION
    else:
        conversation = conversation_with_id(history.directory, page_range.chat_id)
    if named and named.id != conversation.id:
        cause = f"`cursor` is for the chat with {conversation.name}, not {named.name}."
        raise ToolError("invalid_argument", cause, "Leave out one of the two.")
    reader = ChatReader(history, conversation, page_range.include_deleted)
    return reader.read_page(page_range, limit, max_chars)
