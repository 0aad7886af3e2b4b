"""Writes a chat.db the way Messages does: in WAL mode, with bodies archived and `text` left NULL."""

import mimetypes
import sqlite3
import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from macwright.demo.messages.blobs import Run, attributed_body, binary_plist, poll_payload
from macwright.demo.messages.schemas import schema_of

_POLLS = "com.apple.messages.MSMessageExtensionBalloonPlugin:0000000000:com.apple.messages.Polls"
_APPLE_EPOCH = datetime(2001, 1, 1, tzinfo=UTC)
_SECOND = 10**9
"""Dates count nanoseconds."""
_GROUP_STYLE = 43
_DIRECT_STYLE = 45
_POLL_VOTE = 4000


@dataclass(frozen=True)
class WrittenChat:
    """A chat that `ChatWriter` has added."""

    id: int
    guid: str
    service: str
    members: tuple[str, ...]


@dataclass(frozen=True)
class WrittenMessage:
    """A message that `ChatWriter` has added."""

    id: int
    guid: str
    chat: WrittenChat | None
    text: str
    date: int


class ChatWriter:
    """Creates or opens a chat.db, and adds to it. Further keyword arguments set a row's columns."""

    def __init__(self, path: Path, schema: str | None = None) -> None:
        is_new = not path.exists()
        path.parent.mkdir(parents=True, exist_ok=True)
        self.path = path
        self.db = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
        self.db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF")
        if is_new:
            self.db.executescript(f"BEGIN; {schema or schema_of()}; COMMIT")
        self._columns: dict[str, set[str]] = {}

    def close(self) -> None:
        self.db.close()

    def insert(self, table: str, **values: Any) -> int:
        """Add a row and return its ROWID. Columns that this schema lacks are left out."""
        values = {name: value for name, value in values.items() if self._has(table, name)}
        sql = f"INSERT INTO {table} ({', '.join(values)}) VALUES ({', '.join('?' * len(values))})"
        return self.db.execute(sql, list(values.values())).lastrowid or 0

    def update(self, message: WrittenMessage, **values: Any) -> None:
        assignments = ", ".join(f"{name} = ?" for name in values)
        self.db.execute(f"UPDATE message SET {assignments} WHERE ROWID = ?", [*values.values(), message.id])

    def handle(self, address: str, service: str = "iMessage", **columns: Any) -> int:
        """Return the ROWID of a handle, which is added if it is new."""
        known = self.db.execute(
            "SELECT ROWID FROM handle WHERE id = ? AND service = ?", (address, service)
        ).fetchone()
        return int(known[0]) if known else self.insert("handle", id=address, service=service, **columns)

    def chat(
        self, *members: str, service: str = "iMessage", name: str = "", identifier: str = ""
    ) -> WrittenChat:
        """Add a chat. With more than one member it is a group."""
        if len(members) > 1:
            identifier = identifier or f"chat{uuid.uuid4().int % 10**18}"
            guid = f"{service};+;{identifier}"
            style = _GROUP_STYLE
        else:
            identifier = identifier or members[0]
            guid = f"{service};-;{identifier}"
            style = _DIRECT_STYLE
        columns = {"chat_identifier": identifier, "service_name": service, "display_name": name}
        chat_id = self.insert("chat", guid=guid, style=style, **columns)
        for member in members:
            self.insert("chat_handle_join", chat_id=chat_id, handle_id=self.handle(member, service))
        return WrittenChat(chat_id, guid, service, members)

    def say(
        self,
        chat: WrittenChat | None,
        content: str | Sequence[Run] | None,
        by: str | None = None,
        at: datetime | None = None,
        **columns: Any,
    ) -> WrittenMessage:
        """Add a message. `by` is a member's address or "me", and by default the first member."""
        date = _apple_date(at or datetime.now(UTC))
        if not self._has("message", "associated_message_guid"):
            date //= _SECOND  # The oldest schema has dates in seconds.
        service = chat.service if chat else "iMessage"
        address = _handle_address(chat.members if chat else (), by)
        row = {
            "guid": str(uuid.uuid4()).upper(),
            "attributedBody": None if content is None else attributed_body(content),
            "handle_id": self.handle(address, service) if address else 0,
            "service": service,
            "date": date,
            "is_from_me": by == "me",
            "is_sent": by == "me",
            "is_read": True,
            "is_delivered": True,
            **columns,
        }
        text = content if isinstance(content, str) else "".join(text for text, _ in content or ())
        message_id = self.insert("message", **row)
        message = WrittenMessage(message_id, row["guid"], chat, text, row["date"])
        if chat:
            self.file(message, chat)
        return message

    def file(self, message: WrittenMessage, chat: WrittenChat) -> None:
        """Put a message in a chat."""
        self.insert("chat_message_join", chat_id=chat.id, message_id=message.id, message_date=message.date)

    def react(
        self, to: WrittenMessage, kind: int, by: str | None = None, at: datetime | None = None, **more: Any
    ) -> WrittenMessage:
        """Add a tapback. `kind` is its `associated_message_type`."""
        columns = {"associated_message_guid": f"p:0/{to.guid}", "associated_message_type": kind, **more}
        return self.say(to.chat, f"Reacted to “{to.text}”", by, at, **columns)

    def poll(
        self, chat: WrittenChat, options: Sequence[str], by: str | None = None, **more: Any
    ) -> WrittenMessage:
        item = {"orderedPollOptions": [{"optionIdentifier": text, "text": text} for text in options]}
        return self.say(chat, "\ufffd", by, balloon_bundle_id=_POLLS, payload_data=poll_payload(item), **more)

    def vote(
        self, poll: WrittenMessage, options: Sequence[str], by: str, at: datetime | None = None
    ) -> WrittenMessage:
        votes = [{"participantHandle": by, "voteOptionIdentifier": option} for option in options]
        columns = {"balloon_bundle_id": _POLLS, "payload_data": poll_payload({"votes": votes})}
        return self.react(poll, _POLL_VOTE, by, at, associated_message_guid=poll.guid, **columns)

    def attach(self, message: WrittenMessage, name: str, content: bytes | None, **columns: Any) -> int:
        """Add an attachment and return its ROWID. With no content, the file is only in iCloud."""
        guid = str(uuid.uuid4()).upper()
        relative = Path("Attachments", guid[:2].lower(), guid, name)
        if content is not None:
            (self.path.parent / relative).parent.mkdir(parents=True)
            (self.path.parent / relative).write_bytes(content)
        row = {
            "guid": guid,
            "original_guid": guid,
            "filename": f"~/Library/Messages/{relative}",
            "transfer_name": name,
            "mime_type": mimetypes.guess_type(name)[0],
            "total_bytes": len(content or b""),
        }
        attachment_id = self.insert("attachment", **row | columns)
        self.insert("message_attachment_join", message_id=message.id, attachment_id=attachment_id)
        self.update(message, cache_has_attachments=1)
        return attachment_id

    def edit(self, message: WrittenMessage, text: str) -> None:
        """Change a message's text, a minute after it was sent."""
        edited = message.date + 60 * _SECOND
        versions = [(message.date, message.text), (edited, text)]
        history = [{"d": date / _SECOND, "t": attributed_body(said)} for date, said in versions]
        summary = {
            "otr": {"0": {"lo": 0, "le": len(message.text)}},
            "ec": {"0": history},
            "ep": [0],
            "ust": True,
        }
        columns = {"date_edited": edited, "message_summary_info": binary_plist(summary)}
        self.update(message, text=None, attributedBody=attributed_body(text), **columns)

    def unsend(self, message: WrittenMessage) -> None:
        """Unsend a message as macOS 26 does, which leaves `date_retracted` at 0."""
        summary = {"otr": {"0": {"lo": 0, "le": len(message.text)}}, "rp": [0], "ust": True}
        columns = {"date_edited": message.date + _SECOND, "message_summary_info": binary_plist(summary)}
        self.update(message, text=None, attributedBody=None, **columns)

    def delete(self, message: WrittenMessage) -> None:
        """Move a message to Recently Deleted."""
        self.db.execute(
            """INSERT INTO chat_recoverable_message_join (chat_id, message_id, delete_date)
               SELECT chat_id, message_id, ? FROM chat_message_join WHERE message_id = ?""",
            (_apple_date(datetime.now(UTC)), message.id),
        )
        self.db.execute("DELETE FROM chat_message_join WHERE message_id = ?", [message.id])

    def _has(self, table: str, column: str) -> bool:
        if table not in self._columns:
            self._columns[table] = {row[1] for row in self.db.execute(f"PRAGMA table_info({table})")}
        return column in self._columns[table]


def _apple_date(moment: datetime) -> int:
    """Nanoseconds since 2001. It is worked out here, so that a fault in the reader's conversion shows."""
    microseconds = (moment - _APPLE_EPOCH) // timedelta(microseconds=1)
    return microseconds * 1000


def _handle_address(members: Sequence[str], by: str | None) -> str | None:
    """The address whose handle a message's row carries."""
    if by is None:
        return members[0] if members else None
    if by == "me":
        # An outgoing row has the recipient's handle in a direct chat, and none in a group.
        return members[0] if len(members) == 1 else None
    return by
