"""Writes a store as Mail does: rows in an Envelope Index, and a file for each message."""

import plistlib
import re
import sqlite3
import uuid
import zlib
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import datetime
from email.message import EmailMessage
from email.utils import format_datetime, parseaddr
from pathlib import Path
from urllib.parse import quote

# The columns that readers use, of the tables of macOS 26.
_SCHEMA = """
CREATE TABLE IF NOT EXISTS addresses (
    ROWID INTEGER PRIMARY KEY AUTOINCREMENT, address TEXT COLLATE NOCASE, comment TEXT,
    UNIQUE (address, comment)
);
CREATE TABLE IF NOT EXISTS subjects (ROWID INTEGER PRIMARY KEY AUTOINCREMENT, subject TEXT UNIQUE);
CREATE TABLE IF NOT EXISTS summaries (ROWID INTEGER PRIMARY KEY AUTOINCREMENT, summary TEXT UNIQUE);
CREATE TABLE IF NOT EXISTS mailboxes (
    ROWID INTEGER PRIMARY KEY AUTOINCREMENT, url TEXT UNIQUE, source INTEGER
);
CREATE TABLE IF NOT EXISTS message_global_data (
    ROWID INTEGER PRIMARY KEY AUTOINCREMENT, message_id INTEGER UNIQUE, message_id_header TEXT
);
CREATE TABLE IF NOT EXISTS messages (
    ROWID INTEGER PRIMARY KEY AUTOINCREMENT, message_id INTEGER, global_message_id INTEGER, sender INTEGER,
    subject_prefix TEXT, subject INTEGER, summary INTEGER, date_sent INTEGER, date_received INTEGER,
    mailbox INTEGER, flags INTEGER, read INTEGER, flagged INTEGER, deleted INTEGER DEFAULT 0, size INTEGER,
    conversation_id INTEGER
);
CREATE TABLE IF NOT EXISTS recipients (
    ROWID INTEGER PRIMARY KEY, message INTEGER, address INTEGER, type INTEGER, position INTEGER,
    UNIQUE (message, type, position)
);
CREATE TABLE IF NOT EXISTS attachments (
    ROWID INTEGER PRIMARY KEY AUTOINCREMENT, message INTEGER, attachment_id TEXT, name TEXT,
    UNIQUE (message, attachment_id)
);
CREATE TABLE IF NOT EXISTS labels (
    message_id INTEGER, mailbox_id INTEGER, PRIMARY KEY (message_id, mailbox_id)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS messages_conversation_id_index ON messages (conversation_id);
CREATE INDEX IF NOT EXISTS messages_date_received_index ON messages (date_received);
CREATE INDEX IF NOT EXISTS messages_deleted_date_received_index ON messages (deleted, date_received);
CREATE INDEX IF NOT EXISTS messages_global_message_id_mailbox_index ON messages (global_message_id, mailbox);
CREATE INDEX IF NOT EXISTS messages_mailbox_date_received_index ON messages (mailbox, date_received);
CREATE INDEX IF NOT EXISTS messages_sender_index ON messages (sender);
CREATE INDEX IF NOT EXISTS recipients_address_index ON recipients (address);
"""
_ACCOUNTS_SCHEMA = """CREATE TABLE IF NOT EXISTS ZACCOUNT (
    Z_PK INTEGER PRIMARY KEY, ZPARENTACCOUNT INTEGER, ZIDENTIFIER, ZACCOUNTDESCRIPTION, ZUSERNAME
)"""
_DATA_FOLDER = "5D1A7C52-0B7E-4C1B-9A55-6E2F3D8C4B10/Data"
_PREFIX = re.compile(r"(?:(?:Re|Fwd): )*")
_READ = 1 << 0
_FLAGGED = 1 << 4


@dataclass(frozen=True)
class WrittenMailbox:
    """A mailbox that has been added to the store."""

    id: int
    folder: Path


@dataclass(frozen=True)
class WrittenMail:
    """A message that has been added to the store."""

    id: int
    path: Path


@dataclass(frozen=True)
class Envelope:
    """What the Envelope Index records of a message. People are written as `Name <address>`."""

    subject: str
    sender: str
    at: datetime
    to: Sequence[str] = ()
    cc: Sequence[str] = ()
    message_id: str | None = None
    """The Message-ID header. Copies have the same one."""
    is_read: bool = True
    is_flagged: bool = False
    labels: Sequence[WrittenMailbox] = ()
    preview: str | None = None
    attachment_names: Sequence[str] = ()


class MailWriter:
    """Plays Mail's part, under a home folder. Outside a transaction, each change is committed."""

    def __init__(self, home: Path, schema: str = _SCHEMA) -> None:
        self.folder = home / "Library/Mail"
        self._accounts_file = home / "Library/Accounts/Accounts4.sqlite"
        index = self.folder / "V10/MailData/Envelope Index"
        index.parent.mkdir(parents=True, exist_ok=True)
        self.db = sqlite3.connect(index, isolation_level=None, check_same_thread=False)
        self.db.executescript(f"PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF; BEGIN; {schema}; COMMIT")

    def account(self, name: str, address: str) -> str:
        """Add an account, as a child of the one that has its name, and return its id."""
        account_id = str(uuid.uuid5(uuid.NAMESPACE_URL, address)).upper()
        self._accounts_file.parent.mkdir(exist_ok=True)
        with closing(sqlite3.connect(self._accounts_file)) as db, db:
            db.executescript(f"PRAGMA synchronous = OFF; {_ACCOUNTS_SCHEMA}")
            insert = "INSERT INTO ZACCOUNT VALUES (NULL, ?, ?, ?, ?)"
            parent = db.execute(insert, (None, f"parent of {account_id}", name, address)).lastrowid
            db.execute(insert, (parent, account_id, None, None))
        return account_id

    def mailbox(self, account_id: str, path: str, source: WrittenMailbox | None = None) -> WrittenMailbox:
        """With a `source`, it is one of Gmail's labels."""
        row = self._row_of("mailboxes", url=f"imap://{account_id}/{quote(path)}", source=source and source.id)
        folders = (f"{name}.mbox" for name in path.split("/"))
        return WrittenMailbox(row, self.folder.joinpath("V10", account_id, *folders))

    def add(
        self, mailbox: WrittenMailbox, envelope: Envelope, mime: bytes | None, *, is_partial: bool = False
    ) -> WrittenMail:
        """Without `mime`, the message has no file, as before Mail downloads it."""
        rowid = self._add_rows(mailbox, envelope, len(mime or b""))
        name = f"{rowid}.partial.emlx" if is_partial else f"{rowid}.emlx"
        path = mailbox.folder.joinpath(_DATA_FOLDER, *reversed(str(rowid)[:-3]), "Messages", name)
        if mime is not None:
            write_emlx(path, mime, envelope)
        return WrittenMail(rowid, path)

    def deliver(
        self,
        mailbox: WrittenMailbox,
        envelope: Envelope,
        text: str = "",
        html: str | None = None,
        attachments: Mapping[str, tuple[str, bytes]] | None = None,
    ) -> WrittenMail:
        """Compose a message and add it. `attachments` maps each name to a type and its content."""
        attachments = attachments or {}
        message = EmailMessage()
        message["From"] = envelope.sender
        message["To"] = ", ".join(envelope.to)
        message["Subject"] = envelope.subject
        message["Date"] = format_datetime(envelope.at)
        message.set_content(text)
        if html is not None:
            message.add_alternative(html, subtype="html")
        for name, (mime_type, content) in attachments.items():
            length = f"X-Apple-Content-Length: {len(content) * 4 // 3}"
            message.add_attachment(b"", *mime_type.split("/"), filename=name, headers=[length])
        envelope = replace(envelope, attachment_names=list(attachments))
        mail = self.add(mailbox, envelope, message.as_bytes(), is_partial=bool(attachments))
        for number, (name, (_, content)) in enumerate(attachments.items(), 2):
            file = mail.path.parents[1] / f"Attachments/{mail.id}/{number}" / name
            file.parent.mkdir(parents=True)
            file.write_bytes(content)
        return mail

    def remove(self, mail: WrittenMail) -> None:
        self.db.execute("DELETE FROM messages WHERE ROWID = ?", [mail.id])
        mail.path.unlink(missing_ok=True)

    def close(self) -> None:
        self.db.close()

    def _add_rows(self, mailbox: WrittenMailbox, envelope: Envelope, size: int) -> int:
        header = envelope.message_id or f"<{uuid.uuid4()}@example.com>"
        header_hash = zlib.crc32(header.encode()) << 30 ^ zlib.crc32(header[::-1].encode())
        topic = _PREFIX.sub("", envelope.subject, count=1)
        subject = self._row_of("subjects", subject=topic)
        rowid = self._insert(
            "messages",
            message_id=header_hash,
            global_message_id=self._row_of(
                "message_global_data", message_id=header_hash, message_id_header=header
            ),
            sender=self._address(envelope.sender),
            subject_prefix=envelope.subject.removesuffix(topic) or None,
            subject=subject,
            summary=envelope.preview and self._row_of("summaries", summary=envelope.preview),
            date_sent=int(envelope.at.timestamp()),
            date_received=int(envelope.at.timestamp()),
            mailbox=mailbox.id,
            flags=_flags(envelope),
            read=envelope.is_read,
            flagged=envelope.is_flagged,
            size=size,
            conversation_id=subject,
        )
        for kind, people in enumerate((envelope.to, envelope.cc)):
            for position, person in enumerate(people):
                self._insert(
                    "recipients", message=rowid, address=self._address(person), type=kind, position=position
                )
        for number, name in enumerate(envelope.attachment_names, 2):
            self._insert("attachments", message=rowid, attachment_id=str(number), name=name)
        for label in envelope.labels:
            self._insert("labels", message_id=rowid, mailbox_id=label.id)
        return rowid

    def _address(self, person: str) -> int:
        name, address = parseaddr(person)
        return self._row_of("addresses", address=address, comment=name)

    def _row_of(self, table: str, **values: object) -> int:
        """The row with these values, which is added if there is none."""
        where = " AND ".join(f"{name} IS ?" for name in values)
        row = self.db.execute(f"SELECT ROWID FROM {table} WHERE {where}", list(values.values())).fetchone()
        return int(row[0]) if row else self._insert(table, **values)

    def _insert(self, table: str, **values: object) -> int:
        sql = f"INSERT INTO {table} ({', '.join(values)}) VALUES ({', '.join('?' * len(values))})"
        return self.db.execute(sql, list(values.values())).lastrowid or 0


def write_emlx(path: Path, mime: bytes, envelope: Envelope) -> None:
    trailer = plistlib.dumps({"date-received": int(envelope.at.timestamp()), "flags": _flags(envelope)})
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(f"{len(mime):<10}\n".encode() + mime + trailer)


def _flags(envelope: Envelope) -> int:
    return (_READ if envelope.is_read else 0) | (_FLAGGED if envelope.is_flagged else 0)
