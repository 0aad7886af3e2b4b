"""The messages of one export, read a batch at a time, and an account of every row that is not among them."""

import math
from collections.abc import Collection, Iterator
from datetime import UTC, datetime
from itertools import chain

from macwright.core.time_range import TimeRange
from macwright.toolsets.messages.export.counts import ExportCounts
from macwright.toolsets.messages.export.stream import ChatStream
from macwright.toolsets.messages.people.directory import Conversation
from macwright.toolsets.messages.queries.read_chat import named_conversation
from macwright.toolsets.messages.results.chat import describe_chat
from macwright.toolsets.messages.results.message import describe_messages, standalone_rows
from macwright.toolsets.messages.results.message_types import AppleMessage
from macwright.toolsets.messages.service import MessageHistory
from macwright.toolsets.messages.store.dates import between, in_nanoseconds
from macwright.toolsets.messages.store.messages import messages_by_id
from macwright.toolsets.messages.store.timeline import NO_CHAT, rows_in_no_chat

_BATCH_ROWS = 500
_DATE = in_nanoseconds("message.date")


class Selection:
    """The rows of one conversation or of all, between two dates.

    They are listed in a table, `selected`, so that memory does not grow with the history.
    """

    def __init__(
        self, history: MessageHistory, only: Conversation | None, dates: TimeRange, include_deleted: bool
    ) -> None:
        """`history` must be on a private copy of the database."""
        self.db = history.db
        self.as_of = datetime.now(UTC)
        self.only = only
        self.dates = dates
        self._history = history
        self._include_deleted = include_deleted
        self._exported = 0
        self._attached = 0

        no_chat = named_conversation(history, None, NO_CHAT)
        assert no_chat
        conversations = [only] if only else [*history.directory.conversations, no_chat]
        self._conversations = {conversation.id: conversation for conversation in conversations}
        self._list_rows()
        self._in_database = self._count_messages() if only else self.db.value("SELECT count(*) FROM message")

        self._outside_dates = 0
        if dates:
            stored = between(dates.after, dates.before)
            self._outside_dates = self._leave_out("date NOT BETWEEN ? AND ?", stored[0], stored[-1])
        self._recently_deleted = 0 if include_deleted else self._leave_out("is_deleted")
        self.db.rows("CREATE INDEX selected_in_order ON selected (conversation, date, id)")
        self._total = self.db.value("SELECT count(*) FROM selected")

    def chats(self, *, with_guids: bool = False) -> ChatStream:
        """Each chat that has something to export, the most recently active first. It can be read once."""
        sql = f"""SELECT conversation FROM selected GROUP BY 1
                  ORDER BY conversation = {NO_CHAT}, max(date) DESC, conversation"""
        for (chat_id,) in self.db.rows(sql):
            messages = self._messages(chat_id, with_guids)
            if first := next(messages, None):
                yield describe_chat(self._conversations[chat_id]), chain([first], messages)

    def counts(self) -> ExportCounts:
        """What became of each row. It is complete once `chats` has been read to the end."""
        return {
            "exported": self._exported,
            "in_database": self._in_database,
            "attached": self._attached,
            "repeated": self._total - self._count_messages(),
            "outside_dates": self._outside_dates,
            "recently_deleted": self._recently_deleted,
        }

    def size_of(self, chat_id: int) -> int:
        """How many of a chat's rows are selected."""
        return int(self.db.value("SELECT count(*) FROM selected WHERE conversation = ?", [chat_id]))

    def date_of(self, message_id: int, chat_id: int) -> int | None:
        """A message's date, or None if it is not among those selected of this chat."""
        sql = "SELECT date FROM selected WHERE id = ? AND conversation = ?"
        date: int | None = self.db.value(sql, [message_id, chat_id])
        return date

    def has_all(self, guids: Collection[str]) -> bool:
        """Whether a row with each of these GUIDs is selected."""
        sql = """SELECT guid FROM message
                 WHERE guid IN (?) AND EXISTS (SELECT 1 FROM selected WHERE id = message.ROWID)"""
        return set(guids) <= {guid for (guid,) in self.db.rows_among(sql, guids)}

    def _list_rows(self) -> None:
        db = self.db
        db.rows("CREATE TEMP TABLE chosen (chat_id INTEGER PRIMARY KEY, conversation INTEGER)")
        for conversation in self._conversations.values():
            for chat_id in conversation.chat_ids - {NO_CHAT}:
                db.rows("INSERT INTO chosen VALUES (?, ?)", [chat_id, conversation.id])
        db.rows("""CREATE TEMP TABLE selected (
                       id INTEGER, conversation INTEGER, date INTEGER, is_deleted INTEGER,
                       PRIMARY KEY (id, conversation)) WITHOUT ROWID""")

        def add(links: str, is_deleted: str) -> None:
            # Sorted first, so that both tables are gone through once, in order.
            db.rows(f"""INSERT OR IGNORE INTO selected
                        SELECT message.ROWID, conversation, {_DATE}, {is_deleted}
                        FROM (SELECT message_id, conversation FROM {links} ORDER BY 1 LIMIT -1)
                        CROSS JOIN message ON message.ROWID = message_id""")

        add("chosen CROSS JOIN chat_message_join USING (chat_id)", "0")
        in_a_chat = """SELECT 1 FROM chat_message_join AS live JOIN chat ON chat.ROWID = live.chat_id
                       WHERE live.message_id = deleted.message_id"""
        deleted = "chat_recoverable_message_join AS deleted JOIN chosen USING (chat_id)"
        add(f"{deleted} WHERE NOT EXISTS ({in_a_chat})", "1")
        if NO_CHAT in self._conversations:
            links = f"(SELECT message_id, chat_id AS conversation FROM ({rows_in_no_chat(True)}))"
            add(links, "message.ROWID IN (SELECT ifnull(message_id, 0) FROM chat_recoverable_message_join)")

    def _count_messages(self) -> int:
        """A message that is in two chats counts once."""
        return int(self.db.value("SELECT count(*) FROM (SELECT DISTINCT id FROM selected)"))

    def _leave_out(self, condition: str, *parameters: int) -> int:
        """Drop the rows that meet a condition, and return how many messages they were."""
        before = self._count_messages()
        self.db.rows(f"DELETE FROM selected WHERE {condition}", parameters)
        return before - self._count_messages()

    def _messages(self, chat_id: int, with_guids: bool) -> Iterator[AppleMessage]:
        for ids in self._batches(chat_id):
            rows = standalone_rows(self._history, messages_by_id(self.db, ids))
            self._attached += len(ids) - len(rows)
            messages = describe_messages(
                self._history, rows, name_chats=False, include_deleted=self._include_deleted
            )
            for row, message in zip(rows, messages, strict=True):
                if with_guids:
                    message["guid"] = row.guid
                yield message
                self._exported += 1
                if row is rows[-1] or "attachments" in message:  # One file can take as long as a batch.
                    self.db.call.progress(self._exported + self._attached, self._total, "Exporting")

    def _batches(self, chat_id: int) -> Iterator[list[int]]:
        sql = """SELECT date, id FROM selected WHERE conversation = ? AND (date, id) > (?, ?)
                 ORDER BY date, id LIMIT ?"""
        last = (-math.inf, 0)
        while batch := self.db.rows(sql, [chat_id, *last, _BATCH_ROWS]):
            yield [message_id for _, message_id in batch]
            last = batch[-1]
