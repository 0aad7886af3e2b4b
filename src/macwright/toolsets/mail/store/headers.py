"""What the Envelope Index says of a message: its subject, people, attachments and state."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from macwright.toolsets.mail.store.location import Envelope
from macwright.toolsets.mail.store.selection import DATE, id_list

TO, CC, BCC = range(3)


class Person(NamedTuple):
    """An address, with the name that one header gives it."""

    name: str
    address: str

    def __str__(self) -> str:
        if self.name and self.address and self.name != self.address:
            return f"{self.name} <{self.address}>"
        return self.address or self.name


@dataclass(slots=True)
class Headers:
    """One row of `messages`, with the rows that it refers to."""

    id: int
    date: int
    mailbox: int
    subject: str
    sender: Person
    preview: str
    """Mail's own summary of the body. Few messages have one."""
    is_read: bool
    is_flagged: bool
    conversation: int
    copy_key: tuple[int, int]
    """The same for the copies of one message, in whichever mailboxes."""
    recipients: list[tuple[int, Person]] = field(default_factory=list)
    """Each with its kind: TO, CC or BCC."""
    attachment_names: list[str] = field(default_factory=list)
    labels: list[int] = field(default_factory=list)

    def texts(self) -> list[str]:
        """What `words` is matched against, apart from the body."""
        people = [self.sender, *(person for _, person in self.recipients)]
        return [self.subject, *(text for person in people for text in person), *self.attachment_names]

    def addressed(self, kind: int) -> list[str]:
        return [str(person) for each, person in self.recipients if each == kind]


def copy_column(db: Envelope) -> str:
    """The column that copies share. It comes from the Message-ID header, and is 0 if there is none."""
    return "global_message_id" if db.schema.has("messages", "global_message_id") else "message_id"


def read_headers(db: Envelope, ids: Iterable[int]) -> dict[int, Headers]:
    """Those of the messages that still exist."""
    chosen = id_list(ids)
    column = db.schema.column
    rows = db.rows(
        f"""SELECT messages.ROWID, {DATE}, mailbox, {_text(column("messages", "subject_prefix"))},
            {_text("subjects.subject")}, {_text("comment")}, {_text("address")}, {_text("summaries.summary")},
            read, flagged, {db.schema.number("messages", "conversation_id")}, {copy_column(db)},
            messages.subject
        FROM messages
        LEFT JOIN subjects ON subjects.ROWID = messages.subject
        LEFT JOIN addresses ON addresses.ROWID = sender
        LEFT JOIN summaries ON summaries.ROWID = {column("messages", "summary")}
        WHERE messages.ROWID IN {chosen}"""
    )
    found = {}
    for rowid, date, mailbox, prefix, subject, name, address, preview, *state in rows:
        is_read, is_flagged, conversation, shared_id, subject_id = state
        found[rowid] = Headers(
            id=rowid,
            date=date,
            mailbox=mailbox,
            subject=f"{prefix.strip()} {subject}".strip(),
            sender=Person(name, address),
            preview=preview,
            is_read=bool(is_read),
            is_flagged=bool(is_flagged),
            conversation=conversation,
            # Some senders reuse a Message-ID, so the subject must be the same too.
            copy_key=(shared_id, subject_id) if shared_id else (0, rowid),
        )
    _add_related_rows(db, found)
    return found


def _add_related_rows(db: Envelope, found: dict[int, Headers]) -> None:
    chosen = id_list(found)
    for message, kind, name, address in db.rows(
        f"""SELECT message, ifnull(type, {TO}), {_text("comment")}, {_text("addresses.address")}
        FROM recipients JOIN addresses ON addresses.ROWID = recipients.address
        WHERE message IN {chosen} ORDER BY message, position"""
    ):
        found[message].recipients.append((kind, Person(name, address)))
    for message, name in db.rows(
        f"SELECT message, {_text('name')} FROM attachments WHERE message IN {chosen}"
    ):
        found[message].attachment_names.append(name)
    for message, label in db.rows(f"SELECT message_id, mailbox_id FROM labels WHERE message_id IN {chosen}"):
        found[message].labels.append(label)


def _text(column: str) -> str:
    return f"CAST(ifnull({column}, '') AS TEXT)"
